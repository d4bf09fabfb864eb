//! A plain HashLife recursion that caches, beside each square's result, a *record* of what happens in the square's
//! centre during the step.
//!
//! ~~~text
//! the nine half-size     their centres make four       their results make four
//! squares of a square    squares, whose records   +    more, whose records
//!                        cover the first half          cover the second half
//! ~~~
//!
//! The memo has its own node store, so that the HashLife backend pays nothing for records.

use super::recorder::Recorder;
use crate::allowance::Allowance;
use crate::collections::{Container, Map};
use crate::engine::hashlife::{Base, BaseKernel, Step, Tag, ranged_result};
use crate::engine::settings::Settings;
use crate::error::{Error, Result};
use crate::kernel::bits::Leaf;
use crate::kernel::{Sheet, Span};
use crate::limits::{Limits, MAX_LEVEL, PROGRESS_INTERVAL};
use crate::pattern::Pattern;
use crate::pattern::square::{EMPTY_QUAD, Id, Intern, LEAF_LEVEL, Level, Quad, Root, Squares, four_of_nine};
use crate::pattern::tree::{Builder, Tree, too_deep};
use crate::platform::clock::Instant;
use crate::platform::stack::deeper;
use num_bigint::BigUint;

/// The node store and the caches of results and records, which are kept from span to span.
pub(super) struct Memo<T: Recorder> {
    /// The base case of the recursion: its level and its kernel.
    base: Base,
    /// The scratch buffer of the ranged kernel.
    sheet: Sheet,
    store: Builder,
    /// The centre of each square after a step, keyed by the square and the step's tag.
    results: Map<(Id, Tag), Id>,
    /// The record of each square's centre during a step, with the same keys as `results`.
    records: Map<(Id, Tag), T::Record>,
    /// The number of results past which the work fails as too large.
    pub max_results: usize,
}

impl<T: Recorder> Memo<T> {
    /// Creates an empty memo for the rule of `pattern`, which HashLife must support.
    pub fn new(pattern: &Pattern, settings: &Settings) -> Result<Self> {
        Ok(Self {
            base: Base::new(pattern.rule(), settings.simd)?,
            sheet: Sheet::default(),
            store: Builder::within(&Allowance::unlimited(), pattern.tree().scale),
            results: Map::default(),
            records: Map::default(),
            max_results: usize::MAX,
        })
    }

    pub fn bytes(&self) -> u64 {
        // The lists of the store double as they grow.
        2 * self.store.bytes() + self.results.peak_bytes() + self.records.peak_bytes()
    }

    pub fn clear(&mut self) {
        self.store = Builder::within(&Allowance::unlimited(), self.store.scale());
        self.results = Map::default();
        self.records = Map::default();
    }

    /// Returns the pattern 2^`exponent` generations later, and a summary of the generations on the way. The caches
    /// survive an early stop. Under a rule that alternates, a span from an odd generation must be one generation long.
    pub fn span(
        &mut self,
        recorder: &mut T,
        from: &Pattern,
        exponent: u32,
        memory: u64,
        limits: &Limits,
    ) -> Result<(Pattern, T::Summary)> {
        let (mut recursion, root) = self.begin(recorder, from, exponent, memory, limits)?;
        let record = recursion.record(root.id, root.level)?;
        let end = recursion.end(from, root, exponent)?;
        Ok((end, recorder.summarise(&mut self.store, record, root.level - 1, exponent)?))
    }

    /// Returns the pattern 2^`exponent` generations later, as [`span`](Self::span) does, but records nothing.
    pub fn leap(
        &mut self,
        recorder: &mut T,
        from: &Pattern,
        exponent: u32,
        memory: u64,
        limits: &Limits,
    ) -> Result<Pattern> {
        let (mut recursion, root) = self.begin(recorder, from, exponent, memory, limits)?;
        recursion.end(from, root, exponent)
    }

    /// Adds a pattern to the store, with room around it for a span. Returns the recursion for that span, and its root.
    fn begin<'a>(
        &'a mut self,
        recorder: &'a mut T,
        from: &'a Pattern,
        exponent: u32,
        memory: u64,
        limits: &Limits,
    ) -> Result<(Recursion<'a, T>, Root)> {
        let from_odd = from.rule().alternates() && from.generation().bit(0);
        let step = Step { exponent: exponent + self.base.doublings, from_odd };
        // The pattern lies in the central quarter, and light must stay within the central half.
        let level = (from.tree().root.level + 2).max(step.exponent + 3).max(self.base.level);
        if level > MAX_LEVEL + self.store.scale().0 {
            return Err(too_deep());
        }
        let allowance = Allowance::new(Some(memory), limits, None);
        allowance.check_memory(self.bytes() + recorder.bytes() + 3 * from.tree().bytes())?;
        let root = from.tree().add_to(&mut self.store)?;
        let root = self.store.padded(root, level)?;
        let generation = from.generation();
        Ok((Recursion { memo: self, recorder, step, allowance, generation, last_report: Instant::now() }, root))
    }
}

/// The state of the recursion for one span.
struct Recursion<'a, T: Recorder> {
    memo: &'a mut Memo<T>,
    recorder: &'a mut T,
    step: Step,
    allowance: Allowance,
    generation: &'a BigUint,
    last_report: Instant,
}

impl<T: Recorder> Recursion<'_, T> {
    /// Returns the pattern at the end of the span that starts with `from`, whose padded square is `root`.
    fn end(&mut self, from: &Pattern, root: Root, exponent: u32) -> Result<Pattern> {
        let id = self.result(root.id, root.level)?;
        let end = self.memo.store.shrunk(Root { id, level: root.level - 1 })?;
        Ok(from.evolved(Tree::copied(&self.memo.store, end), self.generation + (BigUint::from(1u8) << exponent)))
    }

    /// Checks the limits and the memory, and reports progress if a report is due.
    fn check(&mut self) -> Result<()> {
        let limits = self.allowance.limits();
        limits.check()?;
        if self.memo.results.len() > self.memo.max_results {
            return Err(Error::TooLarge("the run takes too much work".into()));
        }
        if limits.is_observed() && self.last_report.elapsed() > PROGRESS_INTERVAL {
            limits.report(self.generation.clone(), 0.0);
            self.last_report = Instant::now();
        }
        self.allowance.check_memory(self.memo.bytes() + self.recorder.bytes())
    }

    /// Returns the four squares whose centres make up the centre of `square`: at the start of the step, or halfway
    /// through a full step.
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

    /// Returns the centre of `square` after the step, from the cache if possible.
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

    /// Returns the centre of a base-level square after `span`, computed by the kernel.
    fn base_result(&mut self, square: Id, span: Span) -> Result<Id> {
        let Memo { base, sheet, store, .. } = self.memo;
        match &base.kernel {
            BaseKernel::Bits(kernel) => store.leaf(&kernel.step_leaves(store.leaves(store.children(square)), span)),
            BaseKernel::Ranged(kernel) => ranged_result(kernel, sheet, store, (square, base.level), span),
        }
    }

    /// Returns the record of the centre of `square` during the step, from the cache if possible.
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
            self.recorder.merge_halves(&mut self.memo.store, halves, &self.allowance)?
        } else {
            self.inner_record(square, level, false)?
        };
        self.memo.records.insert(key, record);
        Ok(record)
    }

    /// Returns the merged records of the four [inner squares](Self::inner_squares).
    fn inner_record(&mut self, square: Id, level: Level, is_halfway: bool) -> Result<T::Record> {
        let mut quarters = [T::Record::default(); 4];
        for (quarter, inner) in quarters.iter_mut().zip(self.inner_squares(square, level, is_halfway)?) {
            *quarter = deeper(|| self.record(inner, level - 1))?;
        }
        self.recorder.merge_quarters(&mut self.memo.store, quarters, &self.allowance)
    }

    /// Returns the record of a base-level square, by computing its centre in every generation of the step.
    fn base_record(&mut self, square: Id) -> Result<T::Record> {
        let Memo { base, store, .. } = self.memo;
        let (whole, level) = (base.span(self.step), base.level);
        let spans = (1..=whole.generations).map(|generations| Span { generations, ..whole });
        if let BaseKernel::Bits(kernel) = &base.kernel {
            // These frames are many, and are kept out of the store.
            let quad = store.leaves(store.children(square));
            let later = spans.map(|span| kernel.step_leaves(quad, span));
            let frames: Vec<Leaf> = std::iter::once(Leaf::within(quad, 16, 16)).chain(later).collect();
            return self.recorder.record_from_frames(store, &frames);
        }
        let mut frames = vec![store.centre(store.children(square), level)?];
        for span in spans {
            frames.push(self.base_result(square, span)?);
        }
        self.record_of_frames(&frames, level - 1)
    }

    /// Returns the record of a square of `level`, given its cells at the start and in each later generation.
    fn record_of_frames(&mut self, frames: &[Id], level: Level) -> Result<T::Record> {
        if level == LEAF_LEVEL {
            let leaves: Vec<Leaf> = frames.iter().map(|&leaf| *self.memo.store.cells(leaf)).collect();
            return self.recorder.record_from_frames(&mut self.memo.store, &leaves);
        }
        let mut quarters = [T::Record::default(); 4];
        for (corner, quarter) in quarters.iter_mut().enumerate() {
            let parts: Vec<Id> = frames.iter().map(|&frame| self.memo.store.children(frame)[corner]).collect();
            *quarter = self.record_of_frames(&parts, level - 1)?;
        }
        self.recorder.merge_quarters(&mut self.memo.store, quarters, &self.allowance)
    }
}
