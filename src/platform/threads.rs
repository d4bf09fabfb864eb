//! Cores and threads.

use super::memory::addressable;
use std::num::NonZero;
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// The addresses that a thread's stack takes: Rust's default.
const STACK_BYTES: u64 = 2 << 20;

/// How many cores this process may use.
pub(crate) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, NonZero::get)
}

/// As many of `threads` as have room for their stacks, in a small part of the addresses that are left.
pub(crate) fn affordable(threads: usize) -> usize {
    const DIVISOR: u64 = 4;
    (addressable(threads as u64 * STACK_BYTES * DIVISOR) / (STACK_BYTES * DIVISOR)).max(1) as usize
}

/// Threads that start when they are first needed, and sleep between jobs.
#[derive(Default)]
pub(crate) struct Pool {
    /// With the process that has them.
    started: OnceLock<Option<(rayon::ThreadPool, u32)>>,
}

impl Pool {
    /// The first call says how many. `None` if the system refuses them, or if a `fork` has left them behind.
    pub fn get(&self, threads: usize) -> Option<&rayon::ThreadPool> {
        let start = || Some((rayon::ThreadPoolBuilder::new().num_threads(threads).build().ok()?, std::process::id()));
        let (pool, process) = self.started.get_or_init(start).as_ref()?;
        (*process == std::process::id()).then_some(pool)
    }
}

/// Runs `work` on each of so many threads at once, and gives it the thread's number. Number 0 is this thread, so the
/// work is done even if the system refuses all others.
pub(crate) fn on_each<T: Send>(threads: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let work = &work;
    std::thread::scope(|scope| {
        let start = |number: usize| std::thread::Builder::new().spawn_scoped(scope, move || work(number)).ok();
        let others: Vec<_> = (1..threads).map_while(start).collect();
        let own = work(0);
        let joined = others.into_iter().map(|other| other.join().unwrap_or_else(|it| std::panic::resume_unwind(it)));
        std::iter::once(own).chain(joined).collect()
    })
}

/// This thread and some helpers. Where those cannot be had, this thread works alone.
pub(crate) struct Crew {
    helpers: usize,
    pool: Pool,
}

impl Crew {
    pub fn new(threads: usize) -> Self {
        Self { helpers: threads - 1, pool: Pool::default() }
    }

    /// Runs `own` on this thread, while a helper runs `help` for each of the `parts`. Nothing may depend on those,
    /// since there may be no helpers.
    pub fn beside<P: Send, T>(
        &self,
        parts: impl Iterator<Item = P>,
        help: impl Fn(P) + Sync,
        own: impl FnOnce() -> T,
    ) -> T {
        let mut parts = parts.peekable();
        let Some(pool) = parts.peek().and_then(|_| self.pool.get(self.helpers)) else {
            return own();
        };
        let help = &help;
        pool.in_place_scope(|scope| {
            parts.for_each(|part| scope.spawn(move |_| help(part)));
            own()
        })
    }

    /// Cuts `0..len` into stretches, which the threads take in turn. It is for work of some nanoseconds an element.
    /// `work` is told whether no other thread can be at it.
    pub fn divide(&self, len: usize, work: impl Fn(Range<usize>, bool) + Sync) {
        /// Long enough to be worth waking a thread for.
        const STRETCH: usize = 1 << 15;
        let helpers = self.helpers.min(len.saturating_sub(STRETCH) / STRETCH);
        let next = AtomicUsize::new(0);
        let take_turns = || {
            let starts = std::iter::repeat_with(|| next.fetch_add(STRETCH, Relaxed));
            starts
                .take_while(|&start| start < len)
                .for_each(|start| work(start..len.min(start + STRETCH), helpers == 0));
        };
        self.beside(0..helpers, |_| take_turns(), take_turns);
    }
}
