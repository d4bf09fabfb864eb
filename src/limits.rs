//! What bounds a run: a deadline, a cancel flag, memory, and the stated limits on input.

use crate::error::{Error, Result, Stop};
use crate::platform::clock::Instant;
use num_bigint::BigUint;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// A generation has at most this many digits.
pub(crate) const MAX_GENERATION_DIGITS: usize = 10_001;
/// The deepest tree: room for light to travel for the longest run, many times over.
pub(crate) const MAX_LEVEL: u32 = 40_000;
/// The longest number in a file: enough for any coordinate in the deepest tree.
pub(crate) const MAX_DIGITS: usize = 12_100;
/// The largest coordinate of a cell that is listed, as opposed to held in a tree.
pub(crate) const MAX_COORDINATE: i64 = 1 << 62;

/// How often long work reports its progress: as often as a person can read it.
pub(crate) const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

/// Refuses a generation that has too many digits.
pub(crate) fn check_generation(generation: &BigUint) -> Result<()> {
    let digits = MAX_GENERATION_DIGITS as u32;
    // A digit takes over three bits. That spares ordinary numbers the power of ten.
    let may_be_too_long = generation.bits() > u64::from(3 * digits);
    if may_be_too_long && *generation >= BigUint::from(10u8).pow(digits) {
        return Err(Error::TooLarge(format!("a generation can have at most {digits} digits")));
    }
    Ok(())
}

/// Stops work whose lists have outgrown their share of the memory.
pub(crate) fn check_memory(bytes: usize, share: u64) -> Result<(), Stop> {
    if bytes as u64 <= share { Ok(()) } else { Err(Stop::Memory) }
}

/// How far a run has come.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The last generation that was completed, or in a soup search the number of soups.
    pub reached: BigUint,
    /// An estimate of the share done, from 0 to 1. It moves within a long step too.
    pub share: f64,
    /// In work of several stages, the one under way. In a comparison it is the backend's name.
    pub stage: Option<&'static str>,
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
        let deadlines = [self.deadline, Instant::now().checked_add(timeout)];
        self.deadline = deadlines.into_iter().flatten().min();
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

    /// For a part of the work that takes it from one share of the whole to another.
    pub(crate) fn for_part(&self, shares: Range<f64>, stage: Option<&'static str>) -> Self {
        let Some(observer) = self.observer.clone() else {
            return self.clone();
        };
        self.clone().with_progress(move |progress| {
            let share = shares.start + progress.share * (shares.end - shares.start);
            observer(Progress { reached: progress.reached, share, stage });
        })
    }

    /// Whether anybody would get a report.
    pub(crate) fn is_observed(&self) -> bool {
        self.observer.is_some()
    }

    pub(crate) fn report(&self, reached: BigUint, share: f64) {
        if let Some(observer) = &self.observer {
            observer(Progress { reached, share: share.min(1.0), stage: None });
        }
    }
}

impl fmt::Debug for Limits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Limits").field("deadline", &self.deadline).finish_non_exhaustive()
    }
}
