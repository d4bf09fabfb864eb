//! Runs the work of a call. Small work stays on the calling thread. Long work gets a background thread, while the
//! calling thread waits without the GIL and watches for Ctrl-C.

use crate::arguments::{self, Value, parsed, positive, seconds};
use crate::callbacks;
use crate::errors::{Error, Failure, Outcome, bad_input, warn};
use crate::keywords::Keywords;
use life::{Backend, Limits, Notice, Progress, Settings, Simd};
use pyo3::prelude::*;
use pyo3::types::PyCFunction;
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// How often a waiting caller looks for signals and for progress.
const POLL: Duration = Duration::from_millis(100);
/// How long Ctrl-C waits for work to stop. What has not stopped by then ends in the background.
const WAIT_FOR_STOP: Duration = Duration::from_millis(400);
/// The background thread's stack size: as much as a program's main thread has.
const STACK_BYTES: usize = 8 << 20;
/// How long a run may use the caller's thread before it moves to a background thread. Starting a thread takes longer
/// than most small calls do.
pub const BRIEF: Duration = Duration::from_millis(5);

/// Returns whether any edit of the pattern takes only milliseconds, and so is not worth a thread.
pub fn is_small(pattern: &life::Pattern) -> bool {
    pattern.bytes() <= 256 << 10
}

/// Returns whether the pattern is small and any engine also loads it in milliseconds. The population is checked too,
/// since a small quadtree can hold any number of cells.
pub fn is_light(pattern: &life::Pattern) -> bool {
    is_small(pattern) && pattern.population().bits() <= 16
}

fn fault() -> Failure {
    Error::new_err("life has a fault, which it has described on stderr; please report it").into()
}

/// Runs a brief job on the caller's thread, and turns a panic into a Python exception.
pub fn on_caller_thread<T>(job: impl FnOnce() -> life::Result<T>) -> Outcome<T> {
    Ok(catch_unwind(AssertUnwindSafe(job)).map_err(|_| fault())??)
}

thread_local! {
    /// Whether this thread is inside a `progress` callback. The call that is reporting cannot end until the callback
    /// returns, so the callback must not wait for it.
    pub static IN_PROGRESS_CALLBACK: Cell<bool> = const { Cell::new(false) };
}

/// The settings of one call: its backend, resources, timeout and progress callback.
#[derive(Default)]
pub struct Work {
    pub settings: Settings,
    pub threads: Option<usize>,
    /// Whether the GPU backend was asked for. It takes a second to start, so such a call is never brief.
    pub wants_gpu: bool,
    timeout: Option<Duration>,
    progress: Option<Py<PyAny>>,
    /// Whether the work writes files, so that Python must wait for it before exiting.
    saves: bool,
}

impl Work {
    /// Consumes `backend`, `threads`, `memory`, `timeout` and `progress`, and rejects any keyword that is left.
    pub fn of(mut keywords: Keywords<'_, '_>) -> Outcome<Self> {
        Self::engine(&mut keywords)?.limited(keywords)
    }

    /// Consumes the keywords of [`of`](Self::of) except `backend`, for work that picks its own. Rejects any others.
    pub fn without_backend(mut keywords: Keywords<'_, '_>) -> Outcome<Self> {
        Self::resources(&mut keywords)?.limited(keywords)
    }

    /// Consumes the keywords `backend`, `threads` and `memory`.
    pub fn engine(keywords: &mut Keywords<'_, '_>) -> Outcome<Self> {
        let mut work = Self::resources(keywords)?;
        let backend = keywords.take("backend", parsed)?.unwrap_or_default();
        work.settings = work.settings.with_backend(backend);
        work.wants_gpu = backend == Backend::Gpu;
        Ok(work)
    }

    fn resources(keywords: &mut Keywords<'_, '_>) -> Outcome<Self> {
        let (threads, memory) = (keywords.take("threads", positive)?, keywords.take("memory", arguments::bytes)?);
        let settings = simd()?.into_iter().fold(Settings::default(), Settings::with_simd);
        let settings = threads.into_iter().fold(settings, Settings::with_threads);
        let settings = memory.into_iter().fold(settings, Settings::with_memory);
        Ok(Self { settings, threads, ..Self::default() })
    }

    /// Consumes `timeout` and `progress`, and rejects any keyword that is left.
    pub fn limited(self, mut keywords: Keywords<'_, '_>) -> Outcome<Self> {
        let timeout = keywords.take("timeout", seconds)?;
        let progress = keywords.take("progress", |callback: &Value<'_>| {
            callback.getattr("__call__").map_err(|_| pyo3::exceptions::PyTypeError::new_err("a function is needed"))?;
            Ok(callback.clone().unbind())
        })?;
        keywords.finish()?;
        Ok(Self { timeout, progress, ..self })
    }

    /// Sets a default timeout, for work that may never end by itself.
    pub fn or_timeout(self, default: Duration) -> Self {
        Self { timeout: self.timeout.or(Some(default)), ..self }
    }

    /// Marks the work as writing files, so that Python waits for it before exiting.
    pub fn saving(self) -> Self {
        Self { saves: true, ..self }
    }

    /// Returns the limits for a first attempt on the caller's thread.
    pub fn brief_limits(&self) -> Limits {
        Limits::default().with_timeout(self.timeout.map_or(BRIEF, |timeout| timeout.min(BRIEF)))
    }

    /// Subtracts the time of the first attempt on the caller's thread from the timeout.
    pub fn after_brief(self) -> Self {
        Self { timeout: self.timeout.map(|timeout| timeout.saturating_sub(BRIEF)), ..self }
    }

    /// Runs a `job` that changes nothing but its result. If it `may_be_brief`, it is first tried on the caller's thread,
    /// where it finds the caches that earlier calls have filled. If that takes longer than [`BRIEF`], it starts over on a
    /// background thread.
    pub fn try_briefly<T: Send + 'static>(
        self,
        py: Python<'_>,
        may_be_brief: bool,
        job: impl Fn(&Settings, &Limits) -> life::Result<T> + Send + Sync + 'static,
    ) -> Outcome<T> {
        if !may_be_brief || self.wants_gpu {
            return self.run(py, job);
        }
        let notices = Arc::new(Mutex::new(Vec::new()));
        let (began, heard) = (Instant::now(), notices.clone());
        let limits = self.timeout.into_iter().fold(Limits::default(), Limits::with_timeout).cancelled_after(BRIEF);
        let limits = limits.with_notices(move |it| heard.lock().unwrap_or_else(PoisonError::into_inner).push(it));
        let outcome = py.detach(|| on_caller_thread(|| Ok(job(&self.settings, &limits))))?;
        // After that time the job may have been cancelled, and its result may lack details without saying so.
        if began.elapsed() >= BRIEF {
            return self.after_brief().run(py, job);
        }
        let notices = std::mem::take(&mut *notices.lock().unwrap_or_else(PoisonError::into_inner));
        notices.into_iter().try_for_each(|notice| tell(py, notice))?;
        Ok(outcome?)
    }

    /// Runs a `job` that asks about `pattern`, by [`try_briefly`](Self::try_briefly).
    pub fn ask<T: Send + 'static>(
        self,
        py: Python<'_>,
        pattern: &life::Pattern,
        job: impl Fn(&life::Pattern, &Settings, &Limits) -> life::Result<T> + Send + Sync + 'static,
    ) -> Outcome<T> {
        let cells = pattern.clone();
        self.try_briefly(py, is_light(pattern), move |settings, limits| job(&cells, settings, limits))
    }

    /// Runs `job` on a background thread, and waits for its result.
    pub fn run<T: Send + 'static>(
        self,
        py: Python<'_>,
        job: impl FnOnce(&Settings, &Limits) -> life::Result<T> + Send + 'static,
    ) -> Outcome<T> {
        self.start(job)?.wait(py)
    }

    pub fn start<T: Send + 'static>(
        self,
        job: impl FnOnce(&Settings, &Limits) -> life::Result<T> + Send + 'static,
    ) -> Outcome<Running<T>> {
        let Self { mut settings, timeout, progress, saves, .. } = self;
        if settings.given_memory().is_none()
            && let Some(bytes) = Python::attach(memory_in_dask_worker)?
        {
            settings = settings.with_memory(bytes);
        }
        let (sender, messages) = channel();
        let cancel = Arc::new(AtomicBool::new(false));
        let (for_notices, latest) = (sender.clone(), Arc::new(Mutex::new(None)));
        let stops = timeout.into_iter().fold(Limits::default(), Limits::with_timeout).with_cancel(cancel.clone());
        let mut limits = stops.clone().with_notices(move |notice| drop(for_notices.send(Message::Notice(notice))));
        if progress.is_some() {
            let latest = latest.clone();
            limits =
                limits.with_progress(move |now| *latest.lock().unwrap_or_else(PoisonError::into_inner) = Some(now));
        }
        let thread = std::thread::Builder::new().name("life".into()).stack_size(STACK_BYTES).spawn(move || {
            let _ = sender.send(Message::End(catch_unwind(AssertUnwindSafe(|| job(&settings, &limits)))));
        });
        let thread = thread.map_err(|error| Error::new_err(format!("cannot start a thread: {error}")))?;
        Ok(Running { stops, thread, messages, cancel, progress, latest, saves })
    }
}

/// Returns the default memory limit of a call in a Dask worker, which is killed if it passes its own limit. Returns
/// `None` anywhere else.
fn memory_in_dask_worker(py: Python<'_>) -> PyResult<Option<u64>> {
    if !py.import("sys")?.getattr("modules")?.contains("distributed")? {
        return Ok(None);
    }
    let left: Option<u64> = py.import("life._dask")?.call_method0("memory_for_one_task")?.extract()?;
    Ok(left.map(|bytes| bytes.min(life::default_memory())))
}

/// Returns the instruction set that `LIFE_SIMD` names. The variable is read only once.
fn simd() -> Outcome<Option<Simd>> {
    static NAMED: OnceLock<Result<Option<Simd>, String>> = OnceLock::new();
    NAMED.get_or_init(|| Simd::from_environment().map_err(|error| error.to_string())).clone().map_err(bad_input)
}

enum Message<T> {
    Notice(Notice),
    End(std::thread::Result<life::Result<T>>),
}

/// Work under way. Its thread never touches Python, so it cannot trouble an interpreter that is ending.
pub struct Running<T> {
    /// The work's deadline and cancel flag.
    pub stops: Limits,
    thread: JoinHandle<()>,
    messages: Receiver<Message<T>>,
    cancel: Arc<AtomicBool>,
    progress: Option<Py<PyAny>>,
    /// The latest progress report. Reports are not queued, or a slow callback would fall ever further behind.
    latest: Arc<Mutex<Option<Progress>>>,
    saves: bool,
}

impl<T: Send> Running<T> {
    pub fn wait(mut self, py: Python<'_>) -> Outcome<T> {
        loop {
            let messages = &mut self.messages;
            let passed_on = match py.detach(move || messages.recv_timeout(POLL)) {
                Ok(Message::End(Ok(outcome))) => return Ok(outcome?),
                Ok(Message::End(Err(_))) | Err(RecvTimeoutError::Disconnected) => return Err(fault()),
                Ok(Message::Notice(notice)) => tell(py, notice),
                Err(RecvTimeoutError::Timeout) => self.report(py),
            };
            if let Err(error) = passed_on.and_then(|()| py.check_signals()) {
                self.cancel(py)?;
                return Err(error.into());
            }
        }
    }

    fn report(&self, py: Python<'_>) -> PyResult<()> {
        let latest = self.latest.lock().unwrap_or_else(PoisonError::into_inner).take();
        let (Some(callback), Some(Progress { reached, share, stage, .. })) = (&self.progress, latest) else {
            return Ok(());
        };
        let progress = py.import("life._results")?.getattr("Progress")?.call1((reached, share, stage))?;
        let was_in_callback = IN_PROGRESS_CALLBACK.replace(true);
        let outcome = callbacks::call(callback.bind(py), progress);
        IN_PROGRESS_CALLBACK.set(was_in_callback);
        outcome
    }

    /// Asks the work to stop, and waits briefly. If it is still running and writes files, makes Python wait for it at
    /// exit.
    pub fn cancel(self, py: Python<'_>) -> PyResult<()> {
        self.cancel.store(true, Relaxed);
        let thread = self.thread;
        if !ends_within(py, &thread, WAIT_FOR_STOP) && self.saves {
            let wait_for_files = PyCFunction::new_closure(py, None, None, move |arguments, _| {
                while !ends_within(arguments.py(), &thread, POLL) {
                    arguments.py().check_signals()?;
                }
                PyResult::Ok(())
            })?;
            py.import("atexit")?.call_method1("register", (wait_for_files,))?;
        }
        Ok(())
    }
}

fn ends_within(py: Python<'_>, thread: &JoinHandle<()>, time: Duration) -> bool {
    let end = Instant::now() + time;
    py.detach(|| {
        while !thread.is_finished() && Instant::now() < end {
            std::thread::sleep(BRIEF);
        }
        thread.is_finished()
    })
}

/// Passes a warning from the library to Python's `warnings`, and a note to the logger "life".
fn tell(py: Python<'_>, notice: Notice) -> PyResult<()> {
    match notice {
        Notice::Warning(warning) => warn(py, &[warning]),
        Notice::Note(note) => {
            py.import("logging")?.call_method1("getLogger", ("life",))?.call_method1("info", (note,)).map(drop)
        }
        _ => Ok(()),
    }
}
