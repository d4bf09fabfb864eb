//! What bounds a run: a deadline, a cancel flag, memory, and the stated limits on input.

use crate::error::{Error, Result, Stop};
use num_bigint::BigUint;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// A generation has at most this many digits.
pub(crate) const MAX_GENERATION_DIGITS: usize = 10_001;
/// The deepest tree: room for light to travel for the longest run, many times over.
pub(crate) const MAX_LEVEL: u32 = 40_000;
/// The longest number in a file: enough for any coordinate in the deepest tree.
pub(crate) const MAX_DIGITS: usize = 12_100;
/// The largest coordinate of a cell that is listed, as opposed to held in a tree.
pub(crate) const MAX_COORDINATE: i64 = 1 << 62;

/// Refuses a generation that has too many digits.
pub(crate) fn check_generation(generation: &BigUint) -> Result<()> {
    let digits = MAX_GENERATION_DIGITS as u32;
    if generation.bits() > u64::from(3 * digits) && *generation >= BigUint::from(10u8).pow(digits) {
        return Err(Error::TooLarge(format!("a generation can have at most {digits} digits")));
    }
    Ok(())
}

/// Stops work whose lists have outgrown their share of the memory.
pub(crate) fn check_memory(bytes: usize, share: u64) -> Result<(), Stop> {
    if bytes as u64 <= share { Ok(()) } else { Err(Stop::Memory) }
}

/// The default memory limit in bytes: 75% of what is available, a container's limit included.
pub fn default_memory() -> u64 {
    const WHEN_UNKNOWN: u64 = 4 << 30;
    let mut system = sysinfo::System::new();
    system.refresh_memory_specifics(sysinfo::MemoryRefreshKind::nothing().with_ram());
    let machine = Some(system.available_memory()).filter(|&bytes| bytes > 0);
    let container = system.cgroup_limits().map(|limits| limits.total_memory.saturating_sub(limits.rss));
    machine.into_iter().chain(container).min().unwrap_or(WHEN_UNKNOWN) / 4 * 3
}

/// How far a run has come.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The last generation that was completed, or in a soup search the number of soups.
    pub reached: BigUint,
    /// An estimate of the share done, from 0 to 1. It moves within a long step too.
    pub share: f64,
}

type Observer = Arc<dyn Fn(Progress) + Send + Sync>;

/// When to give up on a call, and whom to tell of its progress. The default is never and nobody.
#[derive(Clone, Default)]
pub struct Limits {
    deadline: Option<Instant>,
    cancel: Option<Arc<AtomicBool>>,
    observer: Option<Observer>,
}

impl Limits {
    /// Stops once `timeout` has passed from now, or at an earlier deadline if one is set.
    #[must_use]
    pub fn with_timeout(mut self, timeout: Duration) -> Self {
        self.deadline = self.deadline.into_iter().chain(Instant::now().checked_add(timeout)).min();
        self
    }

    /// Stops soon after `flag` becomes true.
    #[must_use]
    pub fn with_cancel(mut self, flag: Arc<AtomicBool>) -> Self {
        self.cancel = Some(flag);
        self
    }

    /// Calls `observer` about ten times a second while work goes on.
    #[must_use]
    pub fn with_progress(mut self, observer: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        self.observer = Some(Arc::new(observer));
        self
    }

    /// Says whether work has to stop now.
    pub fn check(&self) -> Result<(), Stop> {
        if self.cancel.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            return Err(Stop::Cancelled);
        }
        match self.deadline {
            Some(deadline) if Instant::now() >= deadline => Err(Stop::Timeout),
            _ => Ok(()),
        }
    }

    /// For a part of the work, whose progress would say nothing about the whole.
    pub(crate) fn without_progress(&self) -> Self {
        Self { observer: None, ..self.clone() }
    }

    pub(crate) fn time_left(&self) -> Duration {
        self.deadline.map_or(Duration::MAX, |end| end.saturating_duration_since(Instant::now()))
    }

    pub(crate) fn observer(&self) -> Option<&Observer> {
        self.observer.as_ref()
    }
}

impl fmt::Debug for Limits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Limits").field("deadline", &self.deadline).finish_non_exhaustive()
    }
}
