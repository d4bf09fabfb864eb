//! How threads pass work around within one step.
//!
//! A thread that has nothing to do, or waits for a result of some level, offers to take work of up
//! to that level. A thread with several squares to solve gives half to such an offer. Nothing can
//! deadlock: a waiting thread holds claims only above the level that it waits at, and work only
//! ever needs results from below its own level.

use super::evaluate::Miss;
use super::table::Counter;
use crate::pattern::square::Level;
use std::sync::Mutex;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU32};

/// A desk's state is one of these, or the highest level on offer.
const BUSY: Level = 0;
const TAKEN_UP: Level = 1;
const DELIVERED: Level = 2;

#[derive(Default)]
#[repr(align(128))]
struct Desk {
    state: AtomicU32,
    work: Mutex<(Level, Vec<Miss>)>,
}

pub(super) struct Crew {
    desks: Vec<Desk>,
    /// How many offers stand. It spares givers a look at every desk when there are many.
    offers: Counter,
    halted: AtomicBool,
}

impl Crew {
    pub fn new(threads: usize) -> Self {
        Self {
            desks: (0..threads).map(|_| Desk::default()).collect(),
            offers: Counter::default(),
            halted: false.into(),
        }
    }

    /// Tells every thread to unwind.
    pub fn halt(&self) {
        self.halted.store(true, Relaxed);
    }

    #[inline(always)]
    pub fn is_halted(&self) -> bool {
        self.halted.load(Relaxed)
    }

    /// Hands the squares to a thread that offers to take their level, if there is one.
    #[inline]
    pub fn give(&self, level: Level, misses: &[Miss]) -> bool {
        if self.offers.0.load(Relaxed) == 0 {
            return false;
        }
        let take_up = |desk: &&Desk| {
            desk.state.fetch_update(Acquire, Relaxed, |state| (state >= level).then_some(TAKEN_UP)).is_ok()
        };
        let Some(desk) = self.desks.iter().find(take_up) else {
            return false;
        };
        self.offers.0.fetch_sub(1, Relaxed);
        let mut work = desk.work.lock().expect("no thread panics at a desk");
        work.0 = level;
        misses.clone_into(&mut work.1);
        drop(work);
        desk.state.store(DELIVERED, Release);
        true
    }

    /// Offers to take work up to `level` until `is_over`. If some comes first, puts it in `misses`
    /// and returns its level.
    pub fn offer(
        &self,
        thread: usize,
        level: Level,
        misses: &mut Vec<Miss>,
        is_over: impl Fn() -> bool,
    ) -> Option<Level> {
        /// Work usually comes within microseconds. After that, others may need the core.
        const SPINS: u32 = 2000;
        let desk = &self.desks[thread];
        self.offers.0.fetch_add(1, Relaxed);
        desk.state.store(level, Release);
        let mut spins = 0u32;
        while desk.state.load(Acquire) != DELIVERED {
            if (is_over() || self.is_halted()) && desk.state.compare_exchange(level, BUSY, Relaxed, Relaxed).is_ok() {
                self.offers.0.fetch_sub(1, Relaxed);
                return None;
            }
            spins = spins.saturating_add(1);
            if spins < SPINS { std::hint::spin_loop() } else { std::thread::yield_now() }
        }
        let mut work = desk.work.lock().expect("no thread panics at a desk");
        std::mem::swap(misses, &mut work.1);
        desk.state.store(BUSY, Relaxed);
        Some(work.0)
    }
}

/// Halts the crew when a thread leaves, so that even a panic leaves nobody waiting.
pub(super) struct HaltOnExit<'a>(pub &'a Crew);

impl Drop for HaltOnExit<'_> {
    fn drop(&mut self) {
        self.0.halt();
    }
}
