//! Cores and threads.

use super::memory::addressable;
use std::num::NonZero;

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

/// `None` if the system refuses the threads.
pub(crate) fn pool(threads: usize) -> Option<rayon::ThreadPool> {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().ok()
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
