//! Work sharing between the threads of one attempt at a step.
//!
//! A thread that is idle offers to take work of any level. One that waits for a result of some level offers to take
//! work of up to that level. A thread with enough misses to solve gives half of them to such an offer, as a *task*.
//! Nothing can deadlock: a waiting thread holds misses only above the level that it waits at, and a task only ever
//! needs results from below its own level.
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
//! An owner that gets nothing for a while stops spinning and goes to sleep. Its offer stays open.

use super::step::BASE_LEVEL;
use crate::pattern::square::{Id, Level};
use crate::platform::sync::{AtomicBool, AtomicU32, Condvar, Mutex, MutexGuard, SharedCounter, spin_loop};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::time::Duration;

const CLOSED: u32 = 0;
const FILLING: u32 = 1;
const DELIVERED: u32 = 2;
// An offer is stored as its level, so these states must be below every level at which there is work.
const _: () = assert!(DELIVERED < BASE_LEVEL);

/// The level that an idle thread offers, which accepts any work.
pub(super) const IDLE: Level = Level::MAX;

/// Whether other threads use the store at the same time. If not, plain stores can take the place
/// of compare-and-swap, which costs tens of cycles.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sharing {
    Alone,
    Shared,
}

/// Claimed misses of one level, which one thread hands to another to solve.
#[derive(Default)]
struct Task {
    level: Level,
    misses: Vec<Id>,
}

/// Where one thread offers to take work, and receives it. It has cache lines of its own, since its owner spins on it.
#[derive(Default)]
#[repr(align(128))]
struct Mailbox {
    /// `CLOSED`, `FILLING`, `DELIVERED`, or the highest level on offer.
    state: AtomicU32,
    /// Whether the owner is waiting on `wakeup`. It changes only under the lock.
    is_asleep: AtomicBool,
    task: Mutex<Task>,
    wakeup: Condvar,
}

impl Mailbox {
    fn lock(&self) -> MutexGuard<'_, Task> {
        self.task.lock().expect("no thread panics at a mailbox")
    }

    /// Reserves the mailbox for work of `level`, if its owner offers to take that. Returns whether it did.
    fn accept_offer(&self, level: Level) -> bool {
        self.state.fetch_update(Acquire, Relaxed, |offered| (offered >= level).then_some(FILLING)).is_ok()
    }

    /// Wakes the owner if it is asleep. Holding the lock ensures that the owner is either asleep already, or will see
    /// the caller's earlier writes before it decides to sleep.
    fn wake(&self, lock: MutexGuard<'_, Task>) {
        let is_asleep = self.is_asleep.load(Relaxed);
        drop(lock);
        if is_asleep {
            self.wakeup.notify_one();
        }
    }

    /// Sleeps until woken, for at most `longest`, unless `may_sleep` returns false under the lock.
    fn sleep(&self, longest: Duration, may_sleep: impl Fn() -> bool) {
        let mut lock = self.lock();
        if may_sleep() {
            self.is_asleep.store(true, Relaxed);
            (lock, _) = self.wakeup.wait_timeout(lock, longest).expect("no thread panics at a mailbox");
            self.is_asleep.store(false, Relaxed);
        }
        drop(lock);
    }
}

/// The mailboxes of all threads of one attempt, and the flag that halts them.
pub(super) struct Exchange {
    mailboxes: Vec<Mailbox>,
    /// How many offers are open. When there are none, a giver need not check every mailbox.
    offers: SharedCounter,
    /// How many tasks have been given and not finished.
    tasks: SharedCounter,
    halted: AtomicBool,
}

impl Exchange {
    pub fn new(threads: usize) -> Self {
        Self {
            mailboxes: (0..threads).map(|_| Mailbox::default()).collect(),
            offers: SharedCounter::default(),
            tasks: SharedCounter::default(),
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

    /// Returns whether other threads may be using the store. Helpers touch it only during a task. So while no task is
    /// out, the first thread is alone until it gives one, and idle helpers cost it nothing.
    #[inline(always)]
    pub fn sharing(&self) -> Sharing {
        if self.tasks.0.load(Acquire) == 0 { Sharing::Alone } else { Sharing::Shared }
    }

    /// Hands the misses to a thread that offers to take their level. Returns false if there is no such thread.
    #[inline]
    pub fn give(&self, level: Level, misses: &[Id]) -> bool {
        if self.offers.0.load(Relaxed) == 0 {
            return false;
        }
        let Some(mailbox) = self.mailboxes.iter().find(|mailbox| mailbox.accept_offer(level)) else {
            return false;
        };
        self.offers.0.fetch_sub(1, Relaxed);
        self.tasks.0.fetch_add(1, Relaxed);
        let mut task = mailbox.lock();
        task.level = level;
        misses.clone_into(&mut task.misses);
        mailbox.state.store(DELIVERED, Release);
        mailbox.wake(task);
        true
    }

    /// Reports that the calling thread has solved or abandoned all of its task, and wakes the threads that may be
    /// waiting for one of its results.
    pub fn finish_task(&self) {
        self.tasks.0.fetch_sub(1, Release);
        let may_wait_for_it =
            |mailbox: &&Mailbox| mailbox.is_asleep.load(Relaxed) && mailbox.state.load(Relaxed) != IDLE;
        self.mailboxes.iter().filter(may_wait_for_it).for_each(|mailbox| mailbox.wake(mailbox.lock()));
    }

    /// Offers to take work of levels up to `highest`, and waits. If a task arrives, puts it in `misses` and returns its
    /// level. Returns `None` if `is_over` becomes true or the attempt halts first.
    pub fn offer(
        &self,
        thread: usize,
        highest: Level,
        misses: &mut Vec<Id>,
        is_over: impl Fn() -> bool,
    ) -> Option<Level> {
        /// How long to spin before sleeping: some tens of microseconds, which is also what it takes to wake up.
        const SPINS: u32 = if cfg!(life_loom) { 1 } else { 2000 };
        /// Solving a single node wakes nobody, so a thread that waits for a result checks again after this long.
        const RECHECK_INTERVAL: Duration = Duration::from_micros(200);
        /// How long an idle thread sleeps before it checks again. What it waits for changes only every few milliseconds.
        const IDLE_RECHECK_INTERVAL: Duration = Duration::from_millis(1);
        let mailbox = &self.mailboxes[thread];
        self.offers.0.fetch_add(1, Relaxed);
        mailbox.state.store(highest, Release);
        let wants_to_withdraw = || is_over() || self.is_halted();
        let mut spins = 0;
        while mailbox.state.load(Acquire) != DELIVERED {
            // Withdrawing fails if a giver has accepted the offer, and then its task has to be taken.
            if wants_to_withdraw() && mailbox.state.compare_exchange(highest, CLOSED, Relaxed, Relaxed).is_ok() {
                self.offers.0.fetch_sub(1, Relaxed);
                return None;
            }
            if spins < SPINS {
                spins += 1;
                spin_loop();
                continue;
            }
            let longest = if highest == IDLE { IDLE_RECHECK_INTERVAL } else { RECHECK_INTERVAL };
            mailbox.sleep(longest, || match mailbox.state.load(Relaxed) {
                DELIVERED => false,
                FILLING => true,
                _ => !wants_to_withdraw(),
            });
        }
        let mut task = mailbox.lock();
        std::mem::swap(misses, &mut task.misses);
        mailbox.state.store(CLOSED, Relaxed);
        Some(task.level)
    }
}

/// A guard that halts all threads when it is dropped, so that even a panic in one leaves no other waiting.
pub(super) struct HaltOnExit<'a>(pub &'a Exchange);

impl Drop for HaltOnExit<'_> {
    fn drop(&mut self) {
        self.0.halt();
    }
}
