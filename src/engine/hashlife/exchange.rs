//! How threads pass work around within one attempt at a step.
//!
//! A thread that has nothing to do, or waits for a result of some level, offers to take work of up
//! to that level. A thread with enough misses to solve gives half to such an offer, as a *parcel*. Nothing can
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
//!
//! An owner that gets nothing for a while goes to sleep, and its offer stands.

use super::step::BASE_LEVEL;
use crate::pattern::square::{Id, Level};
use crate::platform::sync::{AtomicBool, AtomicU32, Condvar, Mutex, MutexGuard, SharedCounter, spin_loop};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::time::Duration;

const CLOSED: u32 = 0;
const FILLING: u32 = 1;
const DELIVERED: u32 = 2;
// No work is of so low a level that a giver would take one of those states for an offer.
const _: () = assert!(DELIVERED < BASE_LEVEL);

/// The offer of a thread that waits for no result.
pub(super) const IDLE: Level = Level::MAX;

/// Whether other threads use the store at the same time. If not, plain stores can take the place
/// of compare-and-swap, which costs tens of cycles.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sharing {
    Alone,
    Shared,
}

#[derive(Default)]
struct Parcel {
    level: Level,
    misses: Vec<Id>,
}

/// On cache lines of its own, since its owner spins on it.
#[derive(Default)]
#[repr(align(128))]
struct Mailbox {
    state: AtomicU32,
    /// It changes only under the lock.
    is_asleep: AtomicBool,
    parcel: Mutex<Parcel>,
    bell: Condvar,
}

impl Mailbox {
    fn lock(&self) -> MutexGuard<'_, Parcel> {
        self.parcel.lock().expect("no thread panics at a mailbox")
    }

    /// Reserves the mailbox for work of `level`, if it offers to take that.
    fn accept_offer(&self, level: Level) -> bool {
        self.state.fetch_update(Acquire, Relaxed, |offered| (offered >= level).then_some(FILLING)).is_ok()
    }

    /// Takes the lock, so that the owner either sleeps by now or will see what was done before.
    fn wake(&self, lock: MutexGuard<'_, Parcel>) {
        let is_asleep = self.is_asleep.load(Relaxed);
        drop(lock);
        if is_asleep {
            self.bell.notify_one();
        }
    }

    fn sleep(&self, longest: Duration, may_sleep: impl Fn() -> bool) {
        let mut lock = self.lock();
        if may_sleep() {
            self.is_asleep.store(true, Relaxed);
            (lock, _) = self.bell.wait_timeout(lock, longest).expect("no thread panics at a mailbox");
            self.is_asleep.store(false, Relaxed);
        }
        drop(lock);
    }
}

pub(super) struct Exchange {
    mailboxes: Vec<Mailbox>,
    /// How many offers stand. It spares givers a look at every mailbox when there are none.
    offers: SharedCounter,
    /// How many parcels have been given and not finished.
    parcels: SharedCounter,
    halted: AtomicBool,
}

impl Exchange {
    pub fn new(threads: usize) -> Self {
        Self {
            mailboxes: (0..threads).map(|_| Mailbox::default()).collect(),
            offers: SharedCounter::default(),
            parcels: SharedCounter::default(),
            halted: AtomicBool::new(false),
        }
    }

    /// Tells every thread to unwind.
    pub fn halt(&self) {
        if !self.halted.swap(true, Relaxed) {
            self.mailboxes.iter().for_each(|mailbox| mailbox.wake(mailbox.lock()));
        }
    }

    #[inline(always)]
    pub fn is_halted(&self) -> bool {
        self.halted.load(Relaxed)
    }

    /// Helpers touch the store only for a parcel. So while none is out, the first thread is alone until it gives one,
    /// and threads that have nothing to do cost it nothing.
    #[inline(always)]
    pub fn sharing(&self) -> Sharing {
        if self.parcels.0.load(Acquire) == 0 { Sharing::Alone } else { Sharing::Shared }
    }

    /// Hands the misses to a thread that offers to take their level. False if there is none.
    #[inline]
    pub fn give(&self, level: Level, misses: &[Id]) -> bool {
        if self.offers.0.load(Relaxed) == 0 {
            return false;
        }
        let Some(mailbox) = self.mailboxes.iter().find(|mailbox| mailbox.accept_offer(level)) else {
            return false;
        };
        self.offers.0.fetch_sub(1, Relaxed);
        self.parcels.0.fetch_add(1, Relaxed);
        let mut parcel = mailbox.lock();
        parcel.level = level;
        misses.clone_into(&mut parcel.misses);
        mailbox.state.store(DELIVERED, Release);
        mailbox.wake(parcel);
        true
    }

    /// For the taker of a parcel, once it has solved or abandoned all of it.
    pub fn finish_parcel(&self) {
        self.parcels.0.fetch_sub(1, Release);
        let may_wait_for_it =
            |mailbox: &&Mailbox| mailbox.is_asleep.load(Relaxed) && mailbox.state.load(Relaxed) != IDLE;
        self.mailboxes.iter().filter(may_wait_for_it).for_each(|mailbox| mailbox.wake(mailbox.lock()));
    }

    /// Offers to take work of up to `highest` level, until the wait `is_over` or all halt. If a parcel
    /// comes first, puts it in `misses` and returns its level.
    pub fn offer(
        &self,
        thread: usize,
        highest: Level,
        misses: &mut Vec<Id>,
        is_over: impl Fn() -> bool,
    ) -> Option<Level> {
        /// Some tens of microseconds, which is also what it takes to wake up.
        const SPINS: u32 = if cfg!(life_loom) { 1 } else { 2000 };
        /// Nobody says when a single result is there, so a thread that waits for one looks again after this long.
        const NAP: Duration = Duration::from_micros(200);
        let mailbox = &self.mailboxes[thread];
        self.offers.0.fetch_add(1, Relaxed);
        mailbox.state.store(highest, Release);
        let wants_to_withdraw = || is_over() || self.is_halted();
        let mut spins = 0;
        while mailbox.state.load(Acquire) != DELIVERED {
            // That fails if a giver has accepted the offer, and then its work has to be taken.
            if wants_to_withdraw() && mailbox.state.compare_exchange(highest, CLOSED, Relaxed, Relaxed).is_ok() {
                self.offers.0.fetch_sub(1, Relaxed);
                return None;
            }
            if spins < SPINS {
                spins += 1;
                spin_loop();
                continue;
            }
            let longest = if highest == IDLE { Duration::MAX } else { NAP };
            mailbox.sleep(longest, || match mailbox.state.load(Relaxed) {
                DELIVERED => false,
                FILLING => true,
                _ => !wants_to_withdraw(),
            });
        }
        let mut parcel = mailbox.lock();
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
