//! The public face of the engines.

use super::{Backend, Engine, Settings, start};
use crate::count::ratio;
use crate::error::{Error, Result};
use crate::geometry::Rect;
use crate::limits::{Limits, Progress, check_generation};
use crate::pattern::Pattern;
use crate::pattern::fingerprint::Fingerprint;
use crate::pattern::tree::Tree;
use num_bigint::BigUint;
use std::fmt;
use std::time::{Duration, Instant};

/// How often an engine comes up to have its limits checked and its progress shown.
const SLICE: Duration = Duration::from_millis(100);

/// A pattern that is being advanced. It keeps its caches between calls, and after any early stop
/// it stands at an exact generation, from which it can go on.
///
/// ```
/// use life::{Limits, Pattern, Settings, Simulation};
///
/// let acorn: Pattern = "bo$3bo$2o2b3o!".parse()?;
/// let mut simulation = Simulation::new(&acorn, &Settings::default())?;
/// simulation.advance(1_000_000_000u64, &Limits::default())?;
/// assert_eq!(simulation.population()?, 633u32.into());
/// # Ok::<(), life::Error>(())
/// ```
pub struct Simulation {
    engine: Box<dyn Engine>,
    /// The rule and the grid, without cells.
    blank: Pattern,
    settings: Settings,
}

impl Simulation {
    /// Loads a pattern, or says why the backend cannot hold it.
    pub fn new(pattern: &Pattern, settings: &Settings) -> Result<Self> {
        let settings = settings.resolved();
        let engine = start(settings.backend, pattern, &settings)?;
        Ok(Self { engine, blank: pattern.evolved(Tree::default(), BigUint::ZERO), settings })
    }

    /// Replaces the pattern, keeping the caches if the rule and the grid stay the same. After an
    /// error the simulation is empty.
    pub fn load(&mut self, pattern: &Pattern) -> Result<()> {
        if (pattern.rule(), pattern.grid()) == (self.blank.rule(), self.blank.grid())
            && self.engine.load(pattern).is_ok()
        {
            return Ok(());
        }
        self.engine = start(Backend::Sparse, &self.blank, &self.settings)?;
        Self::new(pattern, &self.settings).map(|new| *self = new)
    }

    /// Advances by a number of generations. An early stop is [`Error::Stopped`].
    pub fn advance(&mut self, generations: impl Into<BigUint>, limits: &Limits) -> Result<()> {
        self.advance_to(&(self.generation() + generations.into()), limits)
    }

    /// Advances to a generation, which must not be an earlier one.
    pub fn advance_to(&mut self, target: &BigUint, limits: &Limits) -> Result<()> {
        check_generation(target)?;
        let first = self.generation().clone();
        if *target < first {
            return Err(Error::Invalid(format!(
                "the pattern is at generation {first}, and cannot go back to {target}"
            )));
        }
        while self.generation() < target {
            limits.check()?;
            self.engine.advance(target, limits, Instant::now() + SLICE.min(limits.time_left()))?;
            if let Some(observer) = limits.observer() {
                let (generation, whole) = (self.generation().clone(), target - &first);
                let share = ratio(&(&generation - &first), &whole) + self.engine.lead(&whole);
                observer(Progress { reached: generation, share: share.min(1.0) });
            }
        }
        Ok(())
    }

    /// The last generation that was completed.
    pub fn generation(&self) -> &BigUint {
        self.engine.generation()
    }

    /// The backend that holds the pattern now. It is never [`Backend::Auto`].
    pub fn backend(&self) -> Backend {
        self.engine.backend()
    }

    /// The number of live cells, found without copying them.
    pub fn population(&mut self) -> Result<BigUint> {
        self.engine.population()
    }

    /// The smallest rectangle that holds the live cells, if there are any.
    pub fn bounding_box(&mut self) -> Result<Option<Rect>> {
        self.engine.bounding_box()
    }

    /// A copy of the pattern as it stands.
    pub fn pattern(&mut self) -> Result<Pattern> {
        Ok(self.blank.evolved(self.engine.tree()?, self.generation().clone()))
    }

    pub(crate) fn fingerprint(&mut self) -> Result<Fingerprint> {
        self.engine.fingerprint()
    }
}

impl fmt::Debug for Simulation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Simulation")
            .field("backend", &self.backend())
            .field("generation", self.generation())
            .finish_non_exhaustive()
    }
}
