//! How threads pass work around within one attempt at a step.
//!
//! A thread that has nothing to do, or waits for a result of some level, offers to take work of up
//! to that level. A thread with several misses to solve gives half to such an offer. Nothing can
//! deadlock: a waiting thread holds misses only above the level that it waits at, and work only
//! ever needs results from below its own level.
//!
//! Each thread has a mailbox, with these states:
//!
//! ~~~text
//!         its owner offers            a giver takes it            the giver has filled it
//! CLOSED -----------------> a level ------------------> FILLING ------------------------> DELIVERED
//!   ^ ^------------------------'                                                              |
//!   |    the owner withdraws                                                                  |
//!   '-------------------------------------------------------------- the owner takes the work -'
//! ~~~

use super::memo::Miss;
use super::step::BASE_LEVEL;
use crate::pattern::square::Level;
use crate::platform::sync::{AtomicBool, AtomicU32, Mutex, SharedCounter, spin_loop, yield_now};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

const CLOSED: u32 = 0;
const FILLING: u32 = 1;
const DELIVERED: u32 = 2;
// No work is of so low a level that a giver would take one of those states for an offer.
const _: () = assert!(DELIVERED < BASE_LEVEL);

#[derive(Default)]
struct Parcel {
    level: Level,
    misses: Vec<Miss>,
}

/// On cache lines of its own, since its owner spins on it.
#[derive(Default)]
#[repr(align(128))]
struct Mailbox {
    state: AtomicU32,
    /// The state says whose turn it is, so nobody ever waits for this lock.
    parcel: Mutex<Parcel>,
}

impl Mailbox {
    /// Reserves the mailbox for work of `level`, if it offers to take that.
    fn accept_offer(&self, level: Level) -> bool {
        self.state.fetch_update(Acquire, Relaxed, |offered| (offered >= level).then_some(FILLING)).is_ok()
    }
}

pub(super) struct Exchange {
    mailboxes: Vec<Mailbox>,
    /// How many offers stand. It spares givers a look at every mailbox when there are none.
    offers: SharedCounter,
    halted: AtomicBool,
}

impl Exchange {
    pub fn new(threads: usize) -> Self {
        Self {
            mailboxes: (0..threads).map(|_| Mailbox::default()).collect(),
            offers: SharedCounter::default(),
            halted: AtomicBool::new(false),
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

    /// Hands the misses to a thread that offers to take their level. False if there is none.
    #[inline]
    pub fn give(&self, level: Level, misses: &[Miss]) -> bool {
        if self.offers.0.load(Relaxed) == 0 {
            return false;
        }
        let Some(mailbox) = self.mailboxes.iter().find(|mailbox| mailbox.accept_offer(level)) else {
            return false;
        };
        self.offers.0.fetch_sub(1, Relaxed);
        let mut parcel = mailbox.parcel.lock().expect("no thread panics at a mailbox");
        parcel.level = level;
        misses.clone_into(&mut parcel.misses);
        drop(parcel);
        mailbox.state.store(DELIVERED, Release);
        true
    }

    /// Offers to take work of up to `highest` level, until the wait `is_over` or all halt. If some
    /// comes first, puts it in `misses` and returns its level.
    pub fn offer(
        &self,
        thread: usize,
        highest: Level,
        misses: &mut Vec<Miss>,
        is_over: impl Fn() -> bool,
    ) -> Option<Level> {
        /// Work usually comes within microseconds. After that, others may need the core.
        const SPINS: u32 = 2000;
        let mailbox = &self.mailboxes[thread];
        self.offers.0.fetch_add(1, Relaxed);
        mailbox.state.store(highest, Release);
        let mut spins = 0;
        while mailbox.state.load(Acquire) != DELIVERED {
            let wants_to_withdraw = is_over() || self.is_halted();
            // That fails if a giver has accepted the offer, and then its work has to be taken.
            if wants_to_withdraw && mailbox.state.compare_exchange(highest, CLOSED, Relaxed, Relaxed).is_ok() {
                self.offers.0.fetch_sub(1, Relaxed);
                return None;
            }
            if spins < SPINS {
                spins += 1;
                spin_loop();
            } else {
                yield_now();
            }
        }
        let mut parcel = mailbox.parcel.lock().expect("no thread panics at a mailbox");
        std::mem::swap(misses, &mut parcel.misses);
        mailbox.state.store(CLOSED, Relaxed);
        Some(parcel.level)
    }
}

/// Halts all threads when one leaves, so that even a panic leaves nobody waiting.
pub(super) struct HaltOnExit<'a>(pub &'a Exchange);

impl Drop for HaltOnExit<'_> {
    fn drop(&mut self) {
        self.0.halt();
    }
}
