//! The squares and the memo, with the memory that they may use together.

use super::memo::{Memo, NEWEST, Stamp};
use super::sizes::{Part, Sizes};
use super::squares::SquareStore;
use super::step::{ShortTags, Tag};
use super::table::Packing;
use crate::error::Stop;

/// Small, since a new page costs more than the work that a small job does in it.
pub(super) const FIRST_CAPACITY: Sizes = Sizes { leaves: 256, nodes: 512, index: 768, memo: 1024 };
/// Under a cap like this, remembering a third more is worth longer probes.
const TIGHT_MEMORY: u64 = 512 << 20;
/// A typical memo entry with its share of the other parts.
const BYTES_PER_RESULT: usize = 64;

/// The time from one collection to the next, measured by the growth of the memo.
#[derive(Clone, Copy, Default)]
pub(super) struct Epoch {
    /// The entries that the last collection kept.
    pub entries_at_start: usize,
    /// How many more there will probably be at the next.
    pub expected_gain: usize,
}

pub(super) struct Store {
    pub squares: SquareStore,
    pub memo: Memo,
    pub short_tags: ShortTags,
    pub epoch: Epoch,
    /// The bytes that the squares and the memo may take.
    budget: usize,
    /// How many threads may fetch new pages.
    threads: usize,
}

impl Store {
    /// It has no budget yet. `memory` only says how densely to pack.
    pub fn new(memory: u64, threads: usize) -> Result<Self, Stop> {
        let packing = if memory <= TIGHT_MEMORY { Packing::Dense } else { Packing::Loose };
        Ok(Self {
            squares: SquareStore::with_capacity(FIRST_CAPACITY, packing).ok_or(Stop::Memory)?,
            memo: Memo::with_capacity(FIRST_CAPACITY.memo, packing).ok_or(Stop::Memory)?,
            short_tags: ShortTags::default(),
            epoch: Epoch::default(),
            budget: 0,
            threads,
        })
    }

    pub fn budget(&self) -> usize {
        self.budget
    }

    pub fn set_budget(&mut self, bytes: usize) {
        self.budget = bytes;
        // Until there has been a collection, the next is expected when the budget is used up.
        if self.epoch.entries_at_start == 0 {
            self.epoch.expected_gain = bytes / BYTES_PER_RESULT;
        }
    }

    pub fn capacity(&self) -> Sizes {
        let SquareStore { leaves, nodes, index } = &self.squares;
        Sizes {
            leaves: leaves.capacity(),
            nodes: nodes.capacity(),
            index: index.capacity(),
            memo: self.memo.capacity(),
        }
    }

    /// With what threads have been allotted, or have reserved, and not yet filled.
    pub fn used(&self) -> Sizes {
        let SquareStore { leaves, nodes, index } = &self.squares;
        Sizes { leaves: leaves.used(), nodes: nodes.used(), index: index.used(), memo: self.memo.used() }
    }

    /// What each part would take at a capacity.
    pub fn bytes_for(&self, capacity: Sizes) -> Sizes {
        Sizes {
            leaves: self.squares.leaves.bytes_for(capacity.leaves),
            nodes: self.squares.nodes.bytes_for(capacity.nodes),
            index: self.squares.index.bytes_for(capacity.index),
            memo: self.memo.bytes_for(capacity.memo),
        }
    }

    pub fn bytes(&self) -> Sizes {
        self.bytes_for(self.capacity())
    }

    /// `None` if the system has no memory.
    pub fn grow_part(&mut self, part: Part, capacity: usize) -> Option<()> {
        match part {
            Part::Leaves => self.squares.leaves.grow(capacity),
            Part::Nodes => self.squares.nodes.grow(capacity),
            Part::Index => self.squares.index.grow(capacity, self.threads),
            Part::Memo => self.memo.grow(capacity, self.threads),
        }
    }

    /// Cuts the memo down to a capacity, half full at most. Reservations in the memo lapse.
    pub fn shrink_memo(&mut self, capacity: usize) {
        let capacity = capacity.max(FIRST_CAPACITY.memo);
        // It keeps every so many, since dropping those of one end would leave the rest too dense to probe.
        let stride = (2 * self.memo.used()).div_ceil(capacity).max(1);
        let mut seen = 0;
        self.memo.shrink(capacity, |_| {
            seen += 1;
            seen % stride == 0
        });
    }

    /// Forgets the results of all short steps, so that their tags are free again. Reservations in the
    /// memo lapse.
    pub fn forget_short_steps(&mut self) {
        self.memo.retain(|entry| entry.key.tag == Tag::FULL);
        self.short_tags = ShortTags::default();
    }

    /// The stamp for entries that are used now: the epoch is cut into equal parts, numbered from 1.
    pub fn stamp(&self) -> Stamp {
        let gained = self.memo.used().saturating_sub(self.epoch.entries_at_start);
        let parts_passed = usize::from(NEWEST) * gained / self.epoch.expected_gain.max(1);
        (parts_passed + 1).min(NEWEST.into()) as Stamp
    }
}
