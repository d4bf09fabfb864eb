//! HashLife's recursion at its plainest, with a record of each square's centre through its step.
//!
//! ~~~text
//! the nine half-size     their centres make four       their results make four
//! squares of a square    squares, whose records   +    more, whose records
//!                        cover the first half          cover the second half
//! ~~~
//!
//! It has a store of its own, so that the backend pays nothing for records.

use super::topic::Topic;
use crate::allowance::Allowance;
use crate::collections::{Container, Map};
use crate::engine::hashlife::{Base, BaseKernel, Step, Tag, ranged_result};
use crate::engine::settings::Settings;
use crate::error::Result;
use crate::kernel::bits::Leaf;
use crate::kernel::{Sheet, Span};
use crate::limits::{Limits, MAX_LEVEL, PROGRESS_INTERVAL};
use crate::pattern::Pattern;
use crate::pattern::square::{EMPTY_QUAD, Id, Intern, LEAF_LEVEL, Level, Quad, Root, Squares, four_of_nine};
use crate::pattern::tree::{Builder, Tree, too_deep};
use crate::platform::clock::Instant;
use crate::platform::stack::deeper;
use num_bigint::BigUint;

pub(super) struct Memo<T: Topic> {
    base: Base,
    sheet: Sheet,
    store: Builder,
    results: Map<(Id, Tag), Id>,
    records: Map<(Id, Tag), T::Record>,
}

impl<T: Topic> Memo<T> {
    /// For a pattern that HashLife supports.
    pub fn new(pattern: &Pattern, settings: &Settings) -> Result<Self> {
        Ok(Self {
            base: Base::new(pattern.rule(), settings.simd)?,
            sheet: Sheet::default(),
            store: Builder::within(&Allowance::unlimited(), pattern.tree().scale),
            results: Map::default(),
            records: Map::default(),
        })
    }

    pub fn bytes(&self) -> u64 {
        // The lists of the store double as they grow.
        2 * self.store.bytes() + self.results.peak_bytes() + self.records.peak_bytes()
    }

    pub fn forget(&mut self) {
        self.store = Builder::within(&Allowance::unlimited(), self.store.scale());
        self.results = Map::default();
        self.records = Map::default();
    }

    /// The pattern 2^`exponent` generations later, and what happened on the way. If it is stopped, it keeps what it has
    /// learned. Under a rule that alternates, only a single generation may start at an odd one.
    pub fn span(
        &mut self,
        topic: &mut T,
        from: &Pattern,
        exponent: u32,
        memory: u64,
        limits: &Limits,
    ) -> Result<(Pattern, T::Account)> {
        let from_odd = from.rule().alternates() && from.generation().bit(0);
        let step = Step { exponent: exponent + self.base.doublings, from_odd };
        // The pattern lies in the central quarter, and light must stay within the central half.
        let level = (from.tree().root.level + 2).max(step.exponent + 3).max(self.base.level);
        if level > MAX_LEVEL + self.store.scale().0 {
            return Err(too_deep());
        }
        let allowance = Allowance::new(Some(memory), limits, None);
        allowance.check_memory(self.bytes() + topic.bytes() + 3 * from.tree().bytes())?;
        let root = from.tree().add_to(&mut self.store)?;
        let root = self.store.padded(root, level)?;
        let generation = from.generation();
        let mut walk = Walk { memo: self, topic, step, allowance, generation, last_report: Instant::now() };
        let (record, id) = (walk.record(root.id, level)?, walk.result(root.id, level)?);
        let account = topic.account(&mut self.store, record, level - 1, exponent)?;
        let end = self.store.shrunk(Root { id, level: level - 1 })?;
        Ok((from.evolved(Tree::copied(&self.store, end), generation + (BigUint::from(1u8) << exponent)), account))
    }
}

/// One step under way.
struct Walk<'a, T: Topic> {
    memo: &'a mut Memo<T>,
    topic: &'a mut T,
    step: Step,
    allowance: Allowance,
    generation: &'a BigUint,
    last_report: Instant,
}

impl<T: Topic> Walk<'_, T> {
    fn check(&mut self) -> Result<()> {
        let limits = self.allowance.limits();
        limits.check()?;
        if limits.is_observed() && self.last_report.elapsed() > PROGRESS_INTERVAL {
            limits.report(self.generation.clone(), 0.0);
            self.last_report = Instant::now();
        }
        self.allowance.check_memory(self.memo.bytes() + self.topic.bytes())
    }

    /// The four squares whose centres make up that of `square`: now, or halfway through a full step.
    fn inner_squares(&mut self, square: Id, level: Level, is_halfway: bool) -> Result<Quad> {
        let store = &self.memo.store;
        let quads = store.sixteen(store.children(square)).nine();
        let mut nine = [Id::EMPTY; 9];
        for (part, quad) in nine.iter_mut().zip(quads) {
            *part = if is_halfway {
                let half_size = self.memo.store.node(quad)?;
                deeper(|| self.result(half_size, level - 1))?
            } else {
                self.memo.store.centre(quad, level - 1)?
            };
        }
        let mut four = EMPTY_QUAD;
        for (inner, quad) in four.iter_mut().zip(four_of_nine(&nine)) {
            *inner = self.memo.store.node(quad)?;
        }
        Ok(four)
    }

    fn result(&mut self, square: Id, level: Level) -> Result<Id> {
        let key = (square, self.step.tag_at(level));
        if square.is_empty() {
            return Ok(Id::EMPTY);
        } else if let Some(&result) = self.memo.results.get(&key) {
            return Ok(result);
        }
        self.check()?;
        let result = if level == self.memo.base.level {
            self.base_result(square, self.memo.base.span(self.step))?
        } else {
            let mut quarters = self.inner_squares(square, level, self.step.is_full_at(level))?;
            for quarter in &mut quarters {
                *quarter = deeper(|| self.result(*quarter, level - 1))?;
            }
            self.memo.store.node(quarters)?
        };
        self.memo.results.insert(key, result);
        Ok(result)
    }

    fn base_result(&mut self, square: Id, span: Span) -> Result<Id> {
        let Memo { base, sheet, store, .. } = self.memo;
        match &base.kernel {
            BaseKernel::Bits(kernel) => store.leaf(&kernel.step_leaves(store.leaves(store.children(square)), span)),
            BaseKernel::Ranged(kernel) => ranged_result(kernel, sheet, store, (square, base.level), span),
        }
    }

    fn record(&mut self, square: Id, level: Level) -> Result<T::Record> {
        let key = (square, self.step.tag_at(level));
        if square.is_empty() {
            return Ok(T::Record::default());
        } else if let Some(&record) = self.memo.records.get(&key) {
            return Ok(record);
        }
        self.check()?;
        let record = if level == self.memo.base.level {
            self.base_record(square)?
        } else if self.step.is_full_at(level) {
            let halves = [self.inner_record(square, level, false)?, self.inner_record(square, level, true)?];
            self.topic.then(&mut self.memo.store, halves, &self.allowance)?
        } else {
            self.inner_record(square, level, false)?
        };
        self.memo.records.insert(key, record);
        Ok(record)
    }

    fn inner_record(&mut self, square: Id, level: Level, is_halfway: bool) -> Result<T::Record> {
        let mut quarters = [T::Record::default(); 4];
        for (quarter, inner) in quarters.iter_mut().zip(self.inner_squares(square, level, is_halfway)?) {
            *quarter = deeper(|| self.record(inner, level - 1))?;
        }
        self.topic.beside(&mut self.memo.store, quarters, &self.allowance)
    }

    fn base_record(&mut self, square: Id) -> Result<T::Record> {
        let Memo { base, store, .. } = self.memo;
        let (whole, level) = (base.span(self.step), base.level);
        let spans = (1..=whole.generations).map(|generations| Span { generations, ..whole });
        if let BaseKernel::Bits(kernel) = &base.kernel {
            // These frames are many, and are kept out of the store.
            let quad = store.leaves(store.children(square));
            let later = spans.map(|span| kernel.step_leaves(quad, span));
            let frames: Vec<Leaf> = std::iter::once(Leaf::within(quad, 16, 16)).chain(later).collect();
            return self.topic.of_frames(store, &frames);
        }
        let mut frames = vec![store.centre(store.children(square), level)?];
        for span in spans {
            frames.push(self.base_result(square, span)?);
        }
        self.record_of_frames(&frames, level - 1)
    }

    fn record_of_frames(&mut self, frames: &[Id], level: Level) -> Result<T::Record> {
        if level == LEAF_LEVEL {
            let leaves: Vec<Leaf> = frames.iter().map(|&leaf| *self.memo.store.cells(leaf)).collect();
            return self.topic.of_frames(&mut self.memo.store, &leaves);
        }
        let mut quarters = [T::Record::default(); 4];
        for (corner, quarter) in quarters.iter_mut().enumerate() {
            let parts: Vec<Id> = frames.iter().map(|&frame| self.memo.store.children(frame)[corner]).collect();
            *quarter = self.record_of_frames(&parts, level - 1)?;
        }
        self.topic.beside(&mut self.memo.store, quarters, &self.allowance)
    }
}
