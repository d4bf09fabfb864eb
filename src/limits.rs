//! What bounds a run: a deadline, a cancel flag, and the stated limits on input.

use crate::error::{Error, Result, Stop};
use crate::platform::clock::Instant;
use crate::platform::stack;
use num_bigint::BigUint;
use std::fmt;
use std::io::{self, Read, Write};
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// A generation has at most this many digits.
pub(crate) const MAX_GENERATION_DIGITS: usize = if stack::CAN_GROW { 10_001 } else { 401 };
/// The deepest tree: room for light to travel for the longest run, many times over.
pub(crate) const MAX_LEVEL: u32 = if stack::CAN_GROW { 40_000 } else { 1400 };
/// The longest number in a file: enough for any coordinate in the deepest tree.
pub(crate) const MAX_DIGITS: usize = 12_100;
/// The largest coordinate of a cell that is listed, as opposed to held in a tree.
pub(crate) const MAX_COORDINATE: i64 = 1 << 62;

/// How often long work reports its progress: as often as a person can read it.
pub(crate) const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

/// A few milliseconds of spelling cells or of unpacking.
const BYTES_PER_CHECK: u64 = 256 << 10;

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

    /// A stream that stops at these limits.
    pub(crate) fn watch<S>(&self, stream: S) -> Watched<'_, S> {
        self.watch_after(BYTES_PER_CHECK, stream)
    }

    /// The same, but its first `bytes` always pass.
    pub(crate) fn watch_after<S>(&self, bytes: u64, stream: S) -> Watched<'_, S> {
        Watched { stream, limits: self, bytes_until_check: bytes.max(BYTES_PER_CHECK) }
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

/// For work whose end nobody knows, progress is the share of the time that has passed.
pub(crate) struct TimeBar<'a> {
    limits: &'a Limits,
    began: Instant,
    last_report: Instant,
}

impl<'a> TimeBar<'a> {
    pub fn start(limits: &'a Limits) -> Self {
        Self { limits, began: Instant::now(), last_report: Instant::now() }
    }

    /// Reports if that is due.
    pub fn report(&mut self, reached: &BigUint) {
        if self.last_report.elapsed() > PROGRESS_INTERVAL {
            let taken = self.began.elapsed();
            self.limits.report(reached.clone(), taken.div_duration_f64(taken.saturating_add(self.limits.time_left())));
            self.last_report = Instant::now();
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

/// A stream that looks at the limits after every so many bytes. A short one is never stopped.
pub(crate) struct Watched<'a, S> {
    stream: S,
    limits: &'a Limits,
    bytes_until_check: u64,
}

impl<S> Watched<'_, S> {
    fn pass(&mut self, transfer: impl FnOnce(&mut S) -> io::Result<usize>) -> io::Result<usize> {
        if self.bytes_until_check == 0 {
            self.limits.check().map_err(io::Error::other)?;
            self.bytes_until_check = BYTES_PER_CHECK;
        }
        let bytes = transfer(&mut self.stream)?;
        self.bytes_until_check = self.bytes_until_check.saturating_sub(bytes as u64);
        Ok(bytes)
    }
}

impl<S: Read> Read for Watched<'_, S> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.pass(|stream| stream.read(buffer))
    }
}

impl<S: Write> Write for Watched<'_, S> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.pass(|stream| stream.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }
}
