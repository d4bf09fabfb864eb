//! The squares, their index and the memo, and how they divide the memory that they may use.
//!
//! Threads share the store only while it has room. When a part fills up they all unwind, and it
//! grows or collects behind `&mut`. The step then starts over, and the memo takes it back to where
//! it was in a few lookups a level.

use super::arena::Arena;
use super::intern::{Index, Square};
use super::memo::{Memo, NEWEST, Stamp, Tag};
use crate::error::Stop;
use crate::kernel::bits::Leaf;
use crate::kernel::prefetch;
use crate::pattern::square::{Id, Quad, Squares};

/// An amount for each part of the store: leaves, nodes, index entries and memo entries.
pub(super) type Sizes = [usize; 4];
const MEMO: usize = 3;

/// Small, since a new page costs more than the work that a small job does in it.
const SMALLEST: Sizes = [256, 512, 768, 1024];
/// Under a cap like this, remembering a third more is worth longer probes.
const TIGHT: u64 = 512 << 20;
/// A typical memo entry with its share of the other parts.
const BYTES_PER_RESULT: usize = 64;

pub(super) struct Store {
    pub leaves: Arena<Leaf>,
    pub nodes: Arena<Quad>,
    pub index: Index,
    pub memo: Memo,
    /// The bytes that all four may take.
    pub budget: usize,
    /// The memo's size after the last collection, and how much it is expected to gain by the next.
    pub epoch: (usize, usize),
    /// The exponent and the starting parity that each tag after the first is lent to.
    tags: Vec<(u32, bool)>,
    threads: usize,
}

impl Store {
    fn bytes_for(&self, [leaves, nodes, index, memo]: Sizes) -> Sizes {
        [
            Arena::<Leaf>::bytes_for(leaves),
            Arena::<Quad>::bytes_for(nodes),
            self.index.bytes_for(index),
            self.memo.bytes_for(memo),
        ]
    }

    fn total_bytes(&self, sizes: Sizes) -> usize {
        self.bytes_for(sizes).iter().sum()
    }

    /// It has no budget yet. `memory` only says how densely to pack.
    pub fn new(memory: u64, threads: usize) -> Result<Self, Stop> {
        let is_dense = memory <= TIGHT;
        let [leaves, nodes, index, memo] = SMALLEST;
        let parts = Arena::with_capacity(leaves)
            .zip(Arena::with_capacity(nodes))
            .zip(Index::with_capacity(index, is_dense).zip(Memo::with_capacity(memo, is_dense)));
        let ((leaves, nodes), (index, memo)) = parts.ok_or(Stop::Memory)?;
        Ok(Self { leaves, nodes, index, memo, budget: 0, epoch: (0, 0), tags: Vec::new(), threads })
    }

    pub fn capacity(&self) -> Sizes {
        [self.leaves.capacity(), self.nodes.capacity(), self.index.capacity(), self.memo.capacity()]
    }

    pub fn used(&self) -> Sizes {
        [self.leaves.used(), self.nodes.used(), self.index.used(), self.memo.used()]
    }

    pub fn bytes(&self) -> usize {
        self.total_bytes(self.capacity())
    }

    /// Grows the parts that are nearly full, or would be with `extra`. False if one of them cannot.
    pub fn grow(&mut self, extra: Sizes) -> bool {
        let (used, mut capacity) = (self.used(), self.capacity());
        let needed: Sizes = std::array::from_fn(|part| used[part] + extra[part] + SMALLEST[part] / 2);
        // Near the limit each part gets its share, so that all fill up together.
        let scale = self.budget as f64 / self.total_bytes(needed) as f64;
        for part in 0..4 {
            let old = capacity[part];
            if needed[part] <= old {
                continue;
            }
            // Tables are rehashed as they grow, so they take larger strides than arenas.
            let factor: f64 = match self.bytes_for(capacity)[part] >> 20 {
                megabytes @ 0..8 if megabytes < self.budget >> 27 => 4.0,
                0..128 if part >= 2 => 2.0,
                _ => 1.5,
            };
            let least = needed[part].max(old + old / 32);
            let most = if part < 2 { Id::LIMIT } else { u32::MAX as usize / 2 };
            capacity[part] = ((old as f64 * factor).min(needed[part] as f64 * scale) as usize).max(least).min(most);
            while self.total_bytes(capacity) > self.budget && capacity[part] > least {
                capacity[part] = least.midpoint(capacity[part]);
            }
            if capacity[part] < needed[part]
                || self.total_bytes(capacity) > self.budget
                || self.resize(part, capacity[part]).is_none()
            {
                return false;
            }
        }
        true
    }

    fn resize(&mut self, part: usize, capacity: usize) -> Option<()> {
        match part {
            0 => self.leaves.grow(capacity),
            1 => self.nodes.grow(capacity),
            MEMO => self.memo.grow(capacity, self.threads),
            _ => self.index.grow(capacity, self.threads),
        }
    }

    pub fn bytes_without_memo(&self) -> usize {
        self.bytes_for(self.capacity())[..MEMO].iter().sum()
    }

    /// Cuts the memo down to a capacity, half full at most. Claims on the memo lapse.
    pub fn shrink_memo(&mut self, entries: usize) {
        let entries = entries.max(SMALLEST[MEMO]);
        // Every so many, since dropping those of one end would leave the rest too dense to probe.
        let (stride, mut seen) = ((2 * self.memo.used()).div_ceil(entries).max(1), 0);
        self.memo.retain(entries, |_| {
            seen += 1;
            seen % stride == 0
        });
    }

    /// Guesses when the first collection will come.
    pub fn expect_first_epoch(&mut self) {
        self.epoch = (0, self.budget / BYTES_PER_RESULT);
    }

    /// The stamp for entries that are used now.
    pub fn stamp(&self) -> Stamp {
        let gained = self.memo.used().saturating_sub(self.epoch.0);
        (1 + usize::from(NEWEST) * gained / self.epoch.1.max(1)).min(NEWEST.into()) as Stamp
    }

    /// The tag of a step below the full one, unless all are lent out.
    pub fn tag(&mut self, exponent: u32, from_odd: bool) -> Option<Tag> {
        let at = self.tags.iter().position(|&lent| lent == (exponent, from_odd)).unwrap_or(self.tags.len());
        if at == self.tags.len() && at + 1 < Tag::COUNT {
            self.tags.push((exponent, from_odd));
        }
        (at < self.tags.len()).then_some(Tag(at as u8 + 1))
    }

    /// Forgets the results of all short steps, so that their tags can be lent again. Claims on
    /// the memo lapse.
    pub fn recall_tags(&mut self) {
        self.memo.retain(self.memo.capacity(), |entry| entry.tag == Tag::FULL);
        self.tags.clear();
    }

    #[inline(always)]
    pub fn prefetch<S: Square>(&self, id: Id) {
        let start = S::arena(self).address(id.index());
        prefetch(start);
        if S::IS_LEAF {
            prefetch(start.wrapping_byte_add(64));
        }
    }
}

impl Squares for Store {
    #[inline(always)]
    fn children(&self, node: Id) -> Quad {
        *self.nodes.get(node.index())
    }

    #[inline(always)]
    fn cells(&self, leaf: Id) -> &Leaf {
        self.leaves.get(leaf.index())
    }
}
