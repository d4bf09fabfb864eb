//! What a thread keeps from one attempt at a step to the next.

use super::intern::InternState;
use super::lookups::Lookups;
use crate::kernel::Sheet;
use crate::kernel::bits::Leaf;
use crate::pattern::square::{Id, Quad};

/// One thread's scratch buffers and statistics. It has cache lines of its own, since its thread writes it all the time.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct ThreadState {
    pub intern_state: InternState,
    /// The misses that the thread has solved in this attempt, weighted by their cost. The engine takes and resets it.
    pub work: usize,
    pub unfinished: Unfinished,
    /// The thread's lookups and misses at the base level in this attempt. The engine takes and resets them.
    pub base_hits: HitRate,
    /// A pool of the frames that no call is using.
    #[allow(clippy::vec_box, reason = "frames are moved in and out at every call")]
    pub spare_frames: Vec<Box<Frame>>,
    /// The squares that are about to be looked up.
    pub quads: Vec<Quad>,
    /// The leaves that the kernel computed for one batch, before they are interned.
    pub kernel_results: Vec<Leaf>,
    /// The scratch grid for the kernel of a ranged rule.
    pub sheet: Sheet,
}

/// What a thread records as it unwinds from an interrupted attempt.
#[derive(Default)]
pub(super) struct Unfinished {
    /// The nodes of every batch on the thread's stack. A collection keeps them with their results.
    pub in_flight: Vec<Id>,
    pub found_store_full: bool,
    /// An estimate of the fraction of the step that is done. Each call that unwinds converts its callee's fraction into
    /// a fraction of its own work.
    pub share_done: f64,
}

/// Counts of lookups, and of those among them whose result had to be computed.
#[derive(Clone, Copy, Default)]
pub(super) struct HitRate {
    pub lookups: usize,
    pub misses: usize,
}

impl HitRate {
    /// Decays the counts so far, and adds each thread's counts from one attempt. The sum over all threads is needed,
    /// since one thread also finds the results that the others have computed.
    pub fn add_attempt(&mut self, threads: impl Iterator<Item = Self>) {
        /// The old counts are scaled down to at most this many lookups, which is a few milliseconds' worth.
        const RECENT_LOOKUPS: usize = 1 << 16;
        let fading = self.lookups.div_ceil(RECENT_LOOKUPS).max(1);
        *self = Self { lookups: self.lookups / fading, misses: self.misses / fading };
        for thread in threads {
            self.lookups += thread.lookups;
            self.misses += thread.misses;
        }
    }

    /// Returns the fraction of the lookups that found their result.
    pub fn share(self) -> f64 {
        1.0 - self.misses as f64 / self.lookups.max(1) as f64
    }
}

/// The scratch buffers of one call of the recursion. Frames are pooled, so that calls do not allocate.
#[derive(Default)]
pub(super) struct Frame {
    /// The lookups of the recursion's two halves: for the nine subsquares of each miss, and then for the four.
    pub halves: [Lookups; 2],
    /// A scratch list of ids.
    pub ids: Vec<Id>,
}
