//! The class `Simulation`, which keeps one engine alive across many calls.

use crate::arguments::{Value, count};
use crate::errors::{Outcome, stopped};
use crate::keywords::{Keywords, Options};
use crate::numbers::natural;
use crate::pattern::Pattern;
use crate::rect::Rect;
use crate::work::{BRIEF, IN_PROGRESS_CALLBACK, Work, is_light, on_caller_thread};
use life::{BigUint, Limits, Stop};
use pyo3::prelude::*;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, TryLockError, TryLockResult};
use std::time::Instant;

/// A pattern that is advanced in many steps. A Simulation keeps its caches from step to step, and gives its population
/// and bounding box without copying the pattern.
///
/// The options are `backend`, `threads` and `memory`, as for `Pattern.advanced`. After a limit or Ctrl-C it holds an
/// exact generation, and can be advanced further.
#[pyclass(module = "life", frozen)]
pub struct Simulation {
    shared: Arc<Shared>,
    /// Whether the last call was brief. The next is then tried on the caller's thread.
    was_brief: AtomicBool,
}

/// The state that the Python object shares with background threads.
struct Shared {
    simulation: Mutex<life::Simulation>,
    /// The id of the process that last locked `simulation`, which detects a lock inherited through `fork`.
    process: AtomicU32,
}

impl Shared {
    fn try_lock(&self) -> TryLockResult<MutexGuard<'_, life::Simulation>> {
        self.simulation.try_lock().inspect(|_| self.process.store(std::process::id(), Relaxed))
    }

    /// Locks the simulation, waiting for other threads' calls. Fails if the wait could never end: inside a progress
    /// callback (`may_wait` is false), or after a fork. Also fails if an earlier call panicked.
    fn lock(&self, may_wait: bool, limits: &Limits) -> life::Result<MutexGuard<'_, life::Simulation>> {
        let refusal = loop {
            match self.try_lock() {
                Ok(simulation) => return Ok(simulation),
                Err(TryLockError::Poisoned(_)) => break "had a fault in an earlier call",
                Err(_) if !may_wait => break "is being advanced; to look at it on the way, advance it in steps",
                Err(_) => std::thread::sleep(BRIEF),
            }
            // By now, a thread of this process that holds the lock has stored the process id.
            if self.process.load(Relaxed) != std::process::id() {
                break "was in use when this process was forked";
            }
            limits.check()?;
        };
        Err(life::Error::Invalid(format!("the simulation {refusal}")))
    }
}

impl Simulation {
    /// Runs `job` on the caller's thread. Returns `None`, without running it, if the last call was slow or another
    /// thread holds the lock.
    fn try_on_caller_thread<T: Send>(
        &self,
        py: Python<'_>,
        job: impl FnOnce(&mut life::Simulation) -> T + Send,
    ) -> Outcome<Option<T>> {
        let began = Instant::now();
        let lock = || self.shared.try_lock().ok().filter(|_| self.was_brief.load(Relaxed));
        let done = py.detach(|| on_caller_thread(|| Ok(lock().map(|mut simulation| job(&mut simulation)))));
        self.was_brief.fetch_and(began.elapsed() < BRIEF, Relaxed);
        done
    }

    /// Runs `job` on a background thread, and records whether it was brief.
    fn in_background<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: Work,
        job: impl FnOnce(&mut life::Simulation, &Limits) -> life::Result<T> + Send + 'static,
    ) -> Outcome<T> {
        let (shared, may_wait, began) = (Arc::clone(&self.shared), !IN_PROGRESS_CALLBACK.get(), Instant::now());
        let done = work.run(py, move |_, limits| job(&mut *shared.lock(may_wait, limits)?, limits));
        self.was_brief.store(began.elapsed() < BRIEF, Relaxed);
        done
    }

    /// Runs a query on the caller's thread if it is likely to be brief, and otherwise on a background thread.
    fn look<T: Send + 'static>(&self, py: Python<'_>, job: fn(&mut life::Simulation) -> life::Result<T>) -> Outcome<T> {
        match self.try_on_caller_thread(py, job)? {
            Some(outcome) => Ok(outcome?),
            None => self.in_background(py, Work::default(), move |simulation, _| job(simulation)),
        }
    }

    /// Advances by `generations`, or to that generation if `is_absolute`. Starts on the caller's thread if the
    /// last call was brief, and moves to a background thread if that takes too long.
    fn go(
        &self,
        py: Python<'_>,
        options: Option<&Options<'_>>,
        mut generations: BigUint,
        is_absolute: bool,
    ) -> Outcome<()> {
        let mut work = Work::default().limited(Keywords::new(options))?;
        let limits = work.brief_limits();
        let target = move |now: &BigUint, generations: &BigUint| {
            if is_absolute { generations.clone() } else { now + generations }
        };
        let first_try = self.try_on_caller_thread(py, |simulation| {
            let target = target(simulation.generation(), &generations);
            let outcome = simulation.advance_to(&target, &limits);
            // Other threads may advance the simulation before the rest is done, so that is kept as a distance.
            if !is_absolute {
                generations = target - simulation.generation();
            }
            outcome
        })?;
        match first_try {
            Some(Err(error)) if error.stop().is_some() => work = work.after_brief(),
            Some(outcome) => return Ok(outcome?),
            None => {}
        }
        let stop: Option<(Stop, life::Pattern)> = self.in_background(py, work, move |simulation, limits| {
            let target = target(simulation.generation(), &generations);
            match simulation.advance_to(&target, limits) {
                // After Ctrl-C, nobody waits for a copy.
                Err(life::Error::Stopped(stop @ (Stop::Timeout | Stop::Memory))) => {
                    Ok(Some((stop, simulation.pattern()?)))
                }
                outcome => outcome.map(|()| None),
            }
        })?;
        stop.map_or(Ok(()), |(stop, pattern)| Err(stopped(stop, Some(pattern), None)))
    }
}

#[pymethods]
impl Simulation {
    #[new]
    #[pyo3(signature = (pattern, **options))]
    fn new(py: Python<'_>, pattern: &Pattern, options: Option<&Options<'_>>) -> Outcome<Self> {
        let mut keywords = Keywords::new(options);
        let work = Work::engine(&mut keywords)?;
        keywords.finish()?;
        let (start, was_brief) = (pattern.cells.clone(), is_light(&pattern.cells).into());
        let simulation = work.run(py, move |settings, _| life::Simulation::new(&start, settings))?;
        let shared = Shared { simulation: Mutex::new(simulation), process: std::process::id().into() };
        Ok(Self { shared: Arc::new(shared), was_brief })
    }

    /// Advances by a number of generations. The options are `timeout` and `progress`.
    #[pyo3(signature = (generations, **options))]
    fn advance(&self, py: Python<'_>, generations: &Value<'_>, options: Option<&Options<'_>>) -> Outcome<()> {
        self.go(py, options, count(generations)?, false)
    }

    /// Advances to a generation, which must not be an earlier one. The options are `timeout` and `progress`.
    #[pyo3(signature = (generation, **options))]
    fn advance_to(&self, py: Python<'_>, generation: &Value<'_>, options: Option<&Options<'_>>) -> Outcome<()> {
        self.go(py, options, count(generation)?, true)
    }

    /// Replaces the pattern, and keeps the caches if the rule and the grid stay the same.
    fn load(&self, py: Python<'_>, pattern: &Pattern) -> Outcome<()> {
        let pattern = pattern.cells.clone();
        self.in_background(py, Work::default(), move |simulation, _| simulation.load(&pattern))
    }

    /// The last generation that was completed.
    #[getter]
    fn generation(&self, py: Python<'_>) -> Outcome<Py<PyAny>> {
        Ok(natural(py, &self.look(py, |simulation| Ok(simulation.generation().clone()))?)?)
    }

    /// The number of live cells.
    #[getter]
    fn population(&self, py: Python<'_>) -> Outcome<Py<PyAny>> {
        Ok(natural(py, &self.look(py, life::Simulation::population)?)?)
    }

    /// The smallest Rect that holds the live cells, or None if there are none.
    #[getter]
    fn bounding_box(&self, py: Python<'_>) -> Outcome<Option<Rect>> {
        Ok(self.look(py, life::Simulation::bounding_box)?.map(Rect))
    }

    /// The name of the backend that holds the pattern now.
    #[getter]
    fn backend(&self, py: Python<'_>) -> Outcome<String> {
        self.look(py, |simulation| Ok(simulation.backend().to_string()))
    }

    /// A copy of the pattern at the current generation.
    #[getter]
    fn pattern(&self, py: Python<'_>) -> Outcome<Pattern> {
        Ok(self.look(py, life::Simulation::pattern)?.into())
    }

    fn __repr__(&self, py: Python<'_>) -> Outcome<String> {
        Ok(format!("<life.Simulation at generation {}, on {}>", self.generation(py)?, self.backend(py)?))
    }
}
