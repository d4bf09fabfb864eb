//! A caller's deadline and cancel flag, and who is told of progress.

use crate::error::Stop;
use crate::platform::clock::Instant;
use num_bigint::BigUint;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// How often long work reports its progress: as often as a person can read it.
pub(crate) const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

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

/// What the user should be told while work goes on, since its end may be hours away.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notice {
    /// All is well, as when a run goes on from its checkpoint.
    Note(String),
    /// Something is not as the user may think.
    Warning(String),
}

type Observer<T> = Arc<dyn Fn(T) + Send + Sync>;

/// When to give up on a call, and whom to tell of its progress. The default is never and nobody.
#[derive(Clone, Default)]
pub struct Limits {
    deadline: Option<Instant>,
    cancel: Option<Arc<AtomicBool>>,
    /// For work that is no longer needed.
    abandon: Option<Arc<AtomicBool>>,
    /// Before this, none of them stops anything.
    end_of_grace: Option<Instant>,
    observer: Option<Observer<Progress>>,
    listener: Option<Observer<Notice>>,
}

impl Limits {
    /// Stops once `timeout` has passed from now, or at an earlier deadline if one is set.
    #[must_use]
    pub fn with_timeout(mut self, timeout: Duration) -> Self {
        /// Longer than any run, and short enough to be added to the clock on every system.
        const CENTURY: Duration = Duration::from_secs(100 * 365 * 24 * 3600);
        let deadlines = [self.deadline, Some(Instant::now() + timeout.min(CENTURY))];
        self.deadline = deadlines.into_iter().flatten().min();
        self
    }

    /// Like [`with_timeout`](Self::with_timeout), but only if there is no deadline yet.
    #[must_use]
    pub fn with_default_timeout(self, timeout: Duration) -> Self {
        if self.deadline.is_some() { self } else { self.with_timeout(timeout) }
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

    /// Calls `listener` with each notice as it arises.
    #[must_use]
    pub fn with_notices(mut self, listener: impl Fn(Notice) + Send + Sync + 'static) -> Self {
        self.listener = Some(Arc::new(listener));
        self
    }

    /// Says whether work has to stop now.
    pub fn check(&self) -> Result<(), Stop> {
        let stop = if self.cancel.iter().chain(&self.abandon).any(|flag| flag.load(Ordering::Relaxed)) {
            Stop::Cancelled
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Stop::Timeout
        } else {
            return Ok(());
        };
        if self.end_of_grace.is_some_and(|end| Instant::now() < end) { Ok(()) } else { Err(stop) }
    }

    /// For parts of the work that stop as cancelled once `flag` is true, too.
    pub(crate) fn abandoned_by(self, flag: Arc<AtomicBool>) -> Self {
        Self { abandon: Some(flag), ..self }
    }

    /// For putting away the result of work that began at some time, which is worth doing even if that was stopped.
    pub(crate) fn with_grace_after(&self, began: Instant) -> Self {
        /// Short enough to wait for after Ctrl-C.
        const LEAST: Duration = Duration::from_secs(2);
        /// Longer work has larger results, and more to lose.
        const SHARE_OF_WORK: f64 = 0.1;
        let grace = LEAST.max(began.elapsed().mul_f64(SHARE_OF_WORK));
        Self { end_of_grace: Some(Instant::now() + grace), ..self.clone() }
    }

    pub(crate) fn note(&self, message: String) {
        self.listener.iter().for_each(|listener| listener(Notice::Note(message.clone())));
    }

    pub(crate) fn warn(&self, message: String) {
        self.listener.iter().for_each(|listener| listener(Notice::Warning(message.clone())));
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

// Nothing in it changes after it is made, so a panic cannot leave it half changed.
impl std::panic::UnwindSafe for Limits {}
impl std::panic::RefUnwindSafe for Limits {}

impl fmt::Debug for Limits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Limits").field("deadline", &self.deadline).finish_non_exhaustive()
    }
}
