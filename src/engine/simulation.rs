//! The public face of the engines.

use super::auto::Auto;
use super::backend::Backend;
use super::interface::Engine;
use super::settings::Settings;
use super::start::start;
use crate::count::ratio;
use crate::error::{Error, Result};
use crate::geometry::Rect;
use crate::limits::{Limits, PROGRESS_INTERVAL, check_generation};
use crate::pattern::fingerprint::Fingerprint;
use crate::pattern::{Pattern, Summary};
use crate::platform::clock::Instant;
use num_bigint::BigUint;
use std::fmt;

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
        let engine = match settings.backend {
            Backend::Auto => Box::new(Auto::new(pattern, &settings)?),
            backend => start(backend, pattern, &settings)?,
        };
        Ok(Self { engine, blank: pattern.blank(), settings })
    }

    /// Replaces the pattern, keeping the caches if the rule and the grid stay the same. After an
    /// error the simulation is empty.
    pub fn load(&mut self, pattern: &Pattern) -> Result<()> {
        let is_alike = pattern.rule() == self.blank.rule() && pattern.grid() == self.blank.grid();
        if is_alike && self.engine.load(pattern).is_ok() {
            return Ok(());
        }
        // The old engine goes first, to make room.
        self.engine = start(Backend::Sparse, &self.blank, &self.settings)?;
        *self = Self::new(pattern, &self.settings)?;
        Ok(())
    }

    /// Advances by a number of generations. An early stop is [`Error::Stopped`].
    pub fn advance(&mut self, generations: impl Into<BigUint>, limits: &Limits) -> Result<()> {
        self.advance_to(&(self.generation() + generations.into()), limits)
    }

    /// Advances to a generation, which must not be an earlier one.
    pub fn advance_to(&mut self, target: &BigUint, limits: &Limits) -> Result<()> {
        let first = self.generation().clone();
        let distance = self.distance_to(target)?;
        while self.generation() < target {
            limits.check()?;
            let pause = Instant::now() + PROGRESS_INTERVAL.min(limits.time_left());
            self.engine.advance(target, limits, pause)?;
            if limits.is_observed() {
                let completed = ratio(&(self.generation() - &first), &distance);
                limits.report(self.generation().clone(), completed + self.engine.work_in_flight(&distance));
            }
        }
        Ok(())
    }

    /// The generations from here to `target`, or why it cannot go there.
    pub(crate) fn distance_to(&self, target: &BigUint) -> Result<BigUint> {
        check_generation(target)?;
        let now = self.generation();
        if target < now {
            return Err(Error::Invalid(format!("the pattern is at generation {now}, and cannot go back to {target}")));
        }
        Ok(target - now)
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

    /// Its generation, population and bounding box, found without copying the cells.
    pub fn summary(&mut self) -> Result<Summary> {
        let population = self.population()?;
        let bounding_box = self.bounding_box()?;
        Ok(Summary::new(self.blank.rule(), self.generation().clone(), population, bounding_box))
    }

    /// A copy of the pattern as it stands.
    pub fn pattern(&mut self) -> Result<Pattern> {
        Ok(self.blank.evolved(self.engine.tree()?, self.generation().clone()))
    }

    pub(crate) fn fingerprint(&mut self) -> Result<Fingerprint> {
        self.engine.fingerprint()
    }

    /// What the memory limit leaves beside the engine.
    pub(crate) fn spare_memory(&self) -> u64 {
        self.settings.memory().saturating_sub(self.engine.bytes())
    }
}

impl Pattern {
    /// The pattern some generations later, by a [`Simulation`] with default settings and no limits.
    ///
    /// ```
    /// let glider: life::Pattern = "bo$2bo$3o!".parse()?;
    /// assert!(glider.advanced(4u32)?.same_cells(&glider.shifted(1, 1)?));
    /// # Ok::<(), life::Error>(())
    /// ```
    pub fn advanced(&self, generations: impl Into<BigUint>) -> Result<Self> {
        let mut simulation = Simulation::new(self, &Settings::default())?;
        simulation.advance(generations, &Limits::default())?;
        simulation.pattern()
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
