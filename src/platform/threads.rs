//! Thread pools, and helpers for running work on several threads.

use super::memory::addressable;
use super::reading::{LastReading, recent};
use std::num::NonZero;
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// The address space that a thread's stack takes, which is Rust's default.
const STACK_BYTES: u64 = 2 << 20;

/// Returns how many cores this process may use.
pub(crate) fn cores() -> usize {
    thread_local! {
        static CORES: LastReading<usize> = const { LastReading::new(None) };
    }
    recent(&CORES, || std::thread::available_parallelism().map_or(1, NonZero::get))
}

/// Returns `threads`, capped so that their stacks fit in a small part of the remaining address space, but at least 1.
pub(crate) fn affordable(threads: usize) -> usize {
    /// Stacks may take one part in this many of the addressable memory.
    const DIVISOR: u64 = 4;
    (addressable(threads as u64 * STACK_BYTES * DIVISOR) / (STACK_BYTES * DIVISOR)).max(1) as usize
}

/// A thread pool whose threads start when they are first needed, and sleep while there is no work.
#[derive(Default)]
pub(crate) struct Pool {
    /// The pool and the id of the process that started it, or `None` if the system refused the threads.
    started: OnceLock<Option<(rayon::ThreadPool, u32)>>,
}

impl Pool {
    /// Returns the pool, which the first call starts with `threads` threads. Returns `None` if the system refused them,
    /// or if this process is the child of a `fork` and so does not have them.
    pub fn get(&self, threads: usize) -> Option<&rayon::ThreadPool> {
        let start = || Some((rayon::ThreadPoolBuilder::new().num_threads(threads).build().ok()?, std::process::id()));
        let (pool, process) = self.started.get_or_init(start).as_ref()?;
        (*process == std::process::id()).then_some(pool)
    }
}

/// Runs `work` on `threads` threads at once, passing each its number, and returns the results. Number 0 is the calling
/// thread, so `work` runs at least once even if the system refuses all other threads.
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

/// The calling thread plus a pool of helper threads. If the helpers cannot be started, the calling thread works alone.
pub(crate) struct ThreadPool {
    helpers: usize,
    pool: Pool,
}

impl ThreadPool {
    pub fn new(threads: usize) -> Self {
        Self { helpers: threads - 1, pool: Pool::default() }
    }

    /// Runs `own` on this thread and returns its result, while the helpers run `help` on each of the `parts`. The
    /// caller must not rely on `help` being run, since there may be no helpers.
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

    /// Runs a parallel loop over `0..len`, in chunks that the threads claim one after another. It is tuned for work of
    /// a few nanoseconds an element. `work` gets a chunk, and `true` if no other thread takes part in the loop.
    pub fn divide(&self, len: usize, work: impl Fn(Range<usize>, bool) + Sync) {
        /// The number of elements in a chunk, which is enough to be worth waking a thread for.
        const CHUNK_LEN: usize = 1 << 15;
        let helpers = self.helpers.min(len.saturating_sub(CHUNK_LEN) / CHUNK_LEN);
        let next = AtomicUsize::new(0);
        let process_chunks = || {
            let starts = std::iter::repeat_with(|| next.fetch_add(CHUNK_LEN, Relaxed));
            starts
                .take_while(|&start| start < len)
                .for_each(|start| work(start..len.min(start + CHUNK_LEN), helpers == 0));
        };
        self.beside(0..helpers, |_| process_chunks(), process_chunks);
    }
}
