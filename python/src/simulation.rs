//! One run in many steps.

use crate::arguments::{Value, count};
use crate::errors::{Outcome, stopped};
use crate::keywords::{Keywords, Options};
use crate::pattern::Pattern;
use crate::rect::Rect;
use crate::work::{BRIEF, IS_TOLD_OF_PROGRESS, Work, in_place, is_light};
use life::{BigUint, Limits, Stop};
use pyo3::prelude::*;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, TryLockError, TryLockResult};
use std::time::Instant;

/// A pattern that is being advanced. It keeps its caches from step to step, and can be looked at without a copy.
///
/// The options are `backend`, `threads` and `memory`, as for `Pattern.advanced`. After a limit or Ctrl-C it stands at
/// an exact generation, from which it can go on.
#[pyclass(module = "life", frozen)]
pub struct Simulation {
    shared: Arc<Shared>,
    /// Whether the last call was brief. The next is then tried on the caller's thread.
    was_brief: AtomicBool,
}

struct Shared {
    simulation: Mutex<life::Simulation>,
    /// The one in which it was last locked.
    process: AtomicU32,
}

impl Shared {
    fn try_lock(&self) -> TryLockResult<MutexGuard<'_, life::Simulation>> {
        self.simulation.try_lock().inspect(|_| self.process.store(std::process::id(), Relaxed))
    }

    /// Waits for the calls of other threads, unless that would be for ever.
    fn lock(&self, may_wait: bool, limits: &Limits) -> life::Result<MutexGuard<'_, life::Simulation>> {
        let refusal = loop {
            match self.try_lock() {
                Ok(simulation) => return Ok(simulation),
                Err(TryLockError::Poisoned(_)) => break "had a fault in an earlier call",
                Err(_) if !may_wait => break "is being advanced; to look at it on the way, advance it in steps",
                Err(_) => std::thread::sleep(BRIEF),
            }
            // By now, a thread of this process that has locked it has said so.
            if self.process.load(Relaxed) != std::process::id() {
                break "was in use when this process was forked";
            }
            limits.check()?;
        };
        Err(life::Error::Invalid(format!("the simulation {refusal}")))
    }
}

impl Simulation {
    /// `None` unless a call is likely to be brief, and need not wait for another.
    fn briefly<T: Send>(
        &self,
        py: Python<'_>,
        job: impl FnOnce(&mut life::Simulation) -> T + Send,
    ) -> Outcome<Option<T>> {
        let began = Instant::now();
        let lock = || self.shared.try_lock().ok().filter(|_| self.was_brief.load(Relaxed));
        let done = py.detach(|| in_place(|| Ok(lock().map(|mut simulation| job(&mut simulation)))));
        self.was_brief.fetch_and(began.elapsed() < BRIEF, Relaxed);
        done
    }

    fn at_length<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: Work,
        job: impl FnOnce(&mut life::Simulation, &Limits) -> life::Result<T> + Send + 'static,
    ) -> Outcome<T> {
        let (shared, may_wait, began) = (Arc::clone(&self.shared), !IS_TOLD_OF_PROGRESS.get(), Instant::now());
        let done = work.run(py, move |_, limits| job(&mut *shared.lock(may_wait, limits)?, limits));
        self.was_brief.store(began.elapsed() < BRIEF, Relaxed);
        done
    }

    fn look<T: Send + 'static>(&self, py: Python<'_>, job: fn(&mut life::Simulation) -> life::Result<T>) -> Outcome<T> {
        match self.briefly(py, job)? {
            Some(outcome) => Ok(outcome?),
            None => self.at_length(py, Work::default(), move |simulation, _| job(simulation)),
        }
    }

    /// `target` turns the generation that it stands at into the one to go to.
    fn go(
        &self,
        py: Python<'_>,
        options: Option<&Options<'_>>,
        target: impl Fn(&BigUint) -> BigUint + Send + Sync + 'static,
    ) -> Outcome<()> {
        let mut work = Work::default().limited(Keywords::new(options))?;
        let limits = work.brief_limits();
        let first_try = self.briefly(py, |simulation| {
            let target = target(simulation.generation());
            (simulation.advance_to(&target, &limits), target)
        })?;
        let mut fixed_target = None;
        match first_try {
            Some((Err(error), target)) if error.stop().is_some() => {
                (fixed_target, work) = (Some(target), work.after_brief())
            }
            Some((outcome, _)) => return Ok(outcome?),
            None => {}
        }
        let stop: Option<(Stop, life::Pattern)> = self.at_length(py, work, move |simulation, limits| {
            let target = fixed_target.unwrap_or_else(|| target(simulation.generation()));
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
        let generations = count(generations)?;
        self.go(py, options, move |now| now + &generations)
    }

    /// Advances to a generation, which must not be an earlier one. The options are `timeout` and `progress`.
    #[pyo3(signature = (generation, **options))]
    fn advance_to(&self, py: Python<'_>, generation: &Value<'_>, options: Option<&Options<'_>>) -> Outcome<()> {
        let generation = count(generation)?;
        self.go(py, options, move |_| generation.clone())
    }

    /// Replaces the pattern, and keeps the caches if the rule and the grid stay the same.
    fn load(&self, py: Python<'_>, pattern: &Pattern) -> Outcome<()> {
        let pattern = pattern.cells.clone();
        self.at_length(py, Work::default(), move |simulation, _| simulation.load(&pattern))
    }

    /// The last generation that was completed.
    #[getter]
    fn generation(&self, py: Python<'_>) -> Outcome<BigUint> {
        self.look(py, |simulation| Ok(simulation.generation().clone()))
    }

    /// The number of live cells.
    #[getter]
    fn population(&self, py: Python<'_>) -> Outcome<BigUint> {
        self.look(py, life::Simulation::population)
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

    /// A copy of the pattern as it stands.
    #[getter]
    fn pattern(&self, py: Python<'_>) -> Outcome<Pattern> {
        Ok(self.look(py, life::Simulation::pattern)?.into())
    }

    fn __repr__(&self, py: Python<'_>) -> Outcome<String> {
        Ok(format!("<life.Simulation at generation {}, on {}>", self.generation(py)?, self.backend(py)?))
    }
}
