//! A caller's deadline and cancel flag, and its callbacks for progress and notices.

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
    /// An estimate of the fraction done, from 0 to 1. The estimate also advances within a long step.
    pub share: f64,
    /// The current stage, if the work has several. A comparison of backends gives the backend's name.
    pub stage: Option<&'static str>,
}

/// A message for the user that is delivered while work goes on, since the end may be hours away.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notice {
    /// Information that needs no action, such as that a run resumes from its checkpoint.
    Note(String),
    /// A warning that something differs from what the user may expect.
    Warning(String),
}

type Callback<T> = Arc<dyn Fn(T) + Send + Sync>;

/// The deadline and cancel flag of a call, and its callbacks for progress and notices. The default has none of them.
#[derive(Clone, Default)]
pub struct Limits {
    deadline: Option<Instant>,

    /// The time at which the work counts as cancelled. Unlike a deadline, it is not shared out among the parts of a job.
    cancelled_at: Option<Instant>,
    /// The end of a grace period, during which neither the deadline nor the flags stop the work.
    end_of_grace: Option<Instant>,
    /// The flags and callbacks, behind one pointer so that a clone is cheap. `None` stands for none of them.
    hooks: Option<Arc<Hooks>>,
}

#[derive(Clone, Default)]
struct Hooks {
    cancel: Option<Arc<AtomicBool>>,
    /// A second, internal cancel flag, which is set when the result of the work is no longer needed.
    abandon: Option<Arc<AtomicBool>>,
    on_progress: Option<Callback<Progress>>,
    on_notice: Option<Callback<Notice>>,
}

impl Limits {
    fn hooks(&self) -> &Hooks {
        static NONE: Hooks = Hooks { cancel: None, abandon: None, on_progress: None, on_notice: None };
        self.hooks.as_deref().unwrap_or(&NONE)
    }

    fn hooks_mut(&mut self) -> &mut Hooks {
        Arc::make_mut(self.hooks.get_or_insert_default())
    }

    /// Stops once `timeout` has passed from now, or at an earlier deadline if one is set.
    #[must_use]
    pub fn with_timeout(mut self, timeout: Duration) -> Self {
        /// Longer than any run, and short enough to be added to the clock on every system.
        const CENTURY: Duration = Duration::from_secs(100 * 365 * 24 * 3600);
        let deadlines = [self.deadline, Some(Instant::now() + timeout.min(CENTURY))];
        self.deadline = deadlines.into_iter().flatten().min();
        self
    }

    /// Sets a timeout like [`with_timeout`](Self::with_timeout), but only if there is no deadline yet.
    #[must_use]
    pub fn with_default_timeout(self, timeout: Duration) -> Self {
        if self.deadline.is_some() { self } else { self.with_timeout(timeout) }
    }

    /// Stops soon after `flag` becomes true.
    #[must_use]
    pub fn with_cancel(mut self, flag: Arc<AtomicBool>) -> Self {
        self.hooks_mut().cancel = Some(flag);
        self
    }

    /// Cancels the work once `time` has passed from now. Until then the work cannot tell, so it gives the result that it
    /// would without this. A front end uses it to try a job briefly before starting a thread for it.
    #[doc(hidden)]
    #[must_use]
    pub fn cancelled_after(self, time: Duration) -> Self {
        Self { cancelled_at: Some(Instant::now() + time), ..self }
    }

    /// Calls `observer` about ten times a second while work goes on.
    #[must_use]
    pub fn with_progress(mut self, observer: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        self.hooks_mut().on_progress = Some(Arc::new(observer));
        self
    }

    /// Calls `listener` with each notice as it arises.
    #[must_use]
    pub fn with_notices(mut self, listener: impl Fn(Notice) + Send + Sync + 'static) -> Self {
        self.hooks_mut().on_notice = Some(Arc::new(listener));
        self
    }

    /// Returns an error with the reason if the work has to stop now.
    pub fn check(&self) -> Result<(), Stop> {
        let now = self.deadline.or(self.cancelled_at).map(|_| Instant::now());
        let has_passed = |time: Option<Instant>| time.is_some() && now >= time;
        let stop = if has_passed(self.cancelled_at) {
            // No grace period applies, since the job is only going to be started again.
            return Err(Stop::Cancelled);
        } else if self.hooks().cancel.iter().chain(&self.hooks().abandon).any(|flag| flag.load(Ordering::Relaxed)) {
            Stop::Cancelled
        } else if has_passed(self.deadline) {
            Stop::Timeout
        } else {
            return Ok(());
        };
        if self.end_of_grace.is_some_and(|end| Instant::now() < end) { Ok(()) } else { Err(stop) }
    }

    /// Adds a second cancel flag, so that a subtask can be cancelled without setting the caller's flag.
    pub(crate) fn abandoned_by(mut self, flag: Arc<AtomicBool>) -> Self {
        self.hooks_mut().abandon = Some(flag);
        self
    }

    /// Returns a copy with a grace period that starts now, for saving the result of work that started at `began`. The
    /// result is worth saving even if that work was stopped.
    pub(crate) fn with_grace_after(&self, began: Instant) -> Self {
        /// The shortest grace period, which is short enough to wait for after Ctrl-C.
        const LEAST: Duration = Duration::from_secs(2);
        /// The grace period as a fraction of the time worked. Longer work has larger results, and more to lose.
        const SHARE_OF_WORK: f64 = 0.1;
        let grace = LEAST.max(began.elapsed().mul_f64(SHARE_OF_WORK));
        Self { end_of_grace: Some(Instant::now() + grace), ..self.clone() }
    }

    pub(crate) fn note(&self, message: String) {
        self.hooks().on_notice.iter().for_each(|on_notice| on_notice(Notice::Note(message.clone())));
    }

    pub(crate) fn warn(&self, message: String) {
        self.hooks().on_notice.iter().for_each(|on_notice| on_notice(Notice::Warning(message.clone())));
    }

    /// Returns a copy that reports no progress, for a subtask whose progress would say nothing about the whole.
    pub(crate) fn without_progress(&self) -> Self {
        let mut limits = self.clone();
        if self.is_observed() {
            limits.hooks_mut().on_progress = None;
        }
        limits
    }

    pub(crate) fn time_left(&self) -> Duration {
        self.deadline.map_or(Duration::MAX, |end| end.saturating_duration_since(Instant::now()))
    }

    /// Returns the time at which work that looks at the limits only in its pauses should pause, at most `slice` from
    /// now.
    pub(crate) fn next_pause(&self, slice: Duration) -> Instant {
        self.deadline.into_iter().chain(self.cancelled_at).fold(Instant::now() + slice, Instant::min)
    }

    /// Returns a copy for a subtask, whose progress from 0 to 1 is reported as the range `shares` of the whole, under
    /// the name `stage`.
    pub(crate) fn for_part(&self, shares: Range<f64>, stage: Option<&'static str>) -> Self {
        let Some(on_progress) = self.hooks().on_progress.clone() else {
            return self.clone();
        };
        self.clone().with_progress(move |progress| {
            let share = shares.start + progress.share * (shares.end - shares.start);
            on_progress(Progress { reached: progress.reached, share, stage });
        })
    }

    /// Returns whether a progress callback is set.
    pub(crate) fn is_observed(&self) -> bool {
        self.hooks().on_progress.is_some()
    }

    pub(crate) fn report(&self, reached: BigUint, share: f64) {
        if let Some(on_progress) = &self.hooks().on_progress {
            on_progress(Progress { reached, share: share.min(1.0), stage: None });
        }
    }
}

// A `Limits` is immutable once built, so a panic cannot leave it half changed.
impl std::panic::UnwindSafe for Limits {}
impl std::panic::RefUnwindSafe for Limits {}

impl fmt::Debug for Limits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Limits").field("deadline", &self.deadline).finish_non_exhaustive()
    }
}
