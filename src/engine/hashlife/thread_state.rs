//! What a thread keeps from one attempt at a step to the next.

use super::memo::{MemoKey, MemoSlot, Miss};
use super::squares::Allotments;
use crate::kernel::bits::Leaf;
use crate::pattern::square::{Id, Quad};

/// On cache lines of its own, since its thread writes it all the time.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct ThreadState {
    pub allotments: Allotments,
    /// How many memo entries it has reserved room for and not yet claimed.
    pub memo_room: usize,
    pub unfinished: Unfinished,
    pub base_hits: HitRate,
    /// The frames that no call is using.
    #[allow(clippy::vec_box, reason = "frames are moved in and out at every call")]
    pub spare_frames: Vec<Box<Frame>>,
    /// What the kernel made of one batch.
    pub kernel_results: Vec<Leaf>,
}

/// What a thread notes as it unwinds from an attempt that was broken off.
#[derive(Default)]
pub(super) struct Unfinished {
    /// The squares of every batch on its stack. A collection keeps their results, unless the memo
    /// has to shrink.
    pub in_flight: Vec<MemoKey>,
    pub found_store_full: bool,
    /// The memo entries that it could not reserve room for.
    pub memo_wanted: usize,
    /// An estimate of how much of the step is done. Each call that unwinds turns the share of the call
    /// below it into a share of its own work.
    pub share_done: f64,
}

/// How often lookups have lately found their result.
#[derive(Clone, Copy, Default)]
pub(super) struct HitRate {
    lookups: usize,
    misses: usize,
}

impl HitRate {
    #[inline]
    pub fn record(&mut self, lookups: usize, misses: usize) {
        /// Both counts are halved past this, so that they tell of the last few milliseconds.
        const RECENT_LOOKUPS: usize = 1 << 17;
        let halvings = usize::from(self.lookups > RECENT_LOOKUPS);
        self.lookups = (self.lookups + lookups) >> halvings;
        self.misses = (self.misses + misses) >> halvings;
    }

    pub fn share(self) -> f64 {
        1.0 - self.misses as f64 / self.lookups.max(1) as f64
    }
}

/// The lists of one call of the recursion, which are kept for their allocations.
#[derive(Default)]
pub(super) struct Frame {
    /// The squares of the batch that are not empty. It may be longer than this batch needs.
    pub queries: Vec<Query>,
    /// Those for which this call has claimed an entry.
    pub misses: Vec<Miss>,
    /// Those whose results were not there yet, whoever works on them.
    pub awaited: Vec<Awaited>,
    /// For each miss, its nine overlapping half-size squares.
    pub nines: Vec<Quad>,
    /// For each miss, the four squares that the results of the nine make.
    pub fours: Vec<Quad>,
    /// The results of `nines`, and later of `fours`.
    pub results: Vec<Id>,
}

/// A square to look up.
#[derive(Clone, Copy, Default)]
pub(super) struct Query {
    /// Where it is in the batch.
    pub position: u32,
    pub hash: u32,
}

/// A result that is still to come.
#[derive(Clone, Copy)]
pub(super) struct Awaited {
    /// Where its square is in the batch.
    pub position: u32,
    pub slot: MemoSlot,
}
