//! What a thread keeps from one attempt at a step to the next.

use super::intern::Desk;
use super::lookups::Lookups;
use crate::kernel::Sheet;
use crate::kernel::bits::Leaf;
use crate::pattern::square::{Id, Quad};

/// On cache lines of its own, since its thread writes it all the time.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct ThreadState {
    pub desk: Desk,
    /// The misses that it has solved since this was last taken, weighted by their time.
    pub work: usize,
    pub unfinished: Unfinished,
    /// Since this was last taken.
    pub base_hits: HitRate,
    /// The frames that no call is using.
    #[allow(clippy::vec_box, reason = "frames are moved in and out at every call")]
    pub spare_frames: Vec<Box<Frame>>,
    /// The squares that are about to be looked up.
    pub quads: Vec<Quad>,
    /// What the kernel made of one batch.
    pub kernel_results: Vec<Leaf>,
    /// For the kernel of a ranged rule.
    pub sheet: Sheet,
}

/// What a thread notes as it unwinds from an attempt that was broken off.
#[derive(Default)]
pub(super) struct Unfinished {
    /// The nodes of every batch on its stack. A collection keeps them with their results.
    pub in_flight: Vec<Id>,
    pub found_store_full: bool,
    /// An estimate of how much of the step is done. Each call that unwinds turns the share of the call
    /// below it into a share of its own work.
    pub share_done: f64,
}

/// How often lookups have found their result.
#[derive(Clone, Copy, Default)]
pub(super) struct HitRate {
    pub lookups: usize,
    pub misses: usize,
}

impl HitRate {
    /// Adds what each thread has seen in one attempt, and lets the earlier ones fade. One thread's rate would not
    /// do, since it also finds what the others have solved.
    pub fn follow(&mut self, threads: impl Iterator<Item = Self>) {
        /// A few milliseconds' worth.
        const RECENT_LOOKUPS: usize = 1 << 16;
        let fading = self.lookups.div_ceil(RECENT_LOOKUPS).max(1);
        *self = Self { lookups: self.lookups / fading, misses: self.misses / fading };
        for thread in threads {
            self.lookups += thread.lookups;
            self.misses += thread.misses;
        }
    }

    pub fn share(self) -> f64 {
        1.0 - self.misses as f64 / self.lookups.max(1) as f64
    }
}

/// The lists of one call of the recursion, which are kept for their allocations.
#[derive(Default)]
pub(super) struct Frame {
    /// Of the nine squares of each miss, and of its four.
    pub halves: [Lookups; 2],
    /// Ids that are needed only for a moment.
    pub ids: Vec<Id>,
}
