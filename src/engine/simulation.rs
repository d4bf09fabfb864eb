//! The public face of the engines.

use super::auto::Auto;
use super::backend::Backend;
use super::interface::Engine;
use super::periods::PeriodWatch;
use super::settings::Settings;
use super::start::start;
use crate::count::ratio;
use crate::error::{Error, ErrorKind, Result, Stop};
use crate::geometry::Rect;
use crate::limits::{Limits, PROGRESS_INTERVAL, check_generation};
use crate::memory::Claim;
use crate::pattern::fingerprint::Fingerprint;
use crate::pattern::measure::live_count;
use crate::pattern::square::Level;
use crate::pattern::{Pattern, Summary};
use crate::platform::clock::Instant;
use num_bigint::{BigInt, BigUint};
use num_traits::Zero;
use std::fmt;
use std::time::Duration;

/// Every step goes through all levels of the tree. With more than these, a pattern is run near the origin.
const MOST_LEVELS_IN_PLACE: Level = 128;
/// Of memory that is shared, a simulation starts with one part in this many. An engine fills what it gets with caches.
const FIRST_SHARE_DIVISOR: u64 = 4;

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
    /// Where the engine's cell (0, 0) really is.
    offset: [BigInt; 2],
    settings: Settings,
    /// The engine's memory limit.
    memory: u64,
    /// What it holds of memory that is shared.
    claim: Claim,
}

/// The way to one generation, which may be gone in many slices.
pub(crate) struct Journey {
    pub target: BigUint,
    distance: BigUint,
    watch: Option<PeriodWatch>,
}

/// The pattern as an engine gets it, and how far from there it really is.
fn near_origin(pattern: &Pattern, backend: Backend) -> Result<(Pattern, [BigInt; 2])> {
    let is_far = pattern.tree().root.level > MOST_LEVELS_IN_PLACE && has_any_reach(backend, pattern);
    if is_far { pattern.moved_to_origin() } else { Ok((pattern.clone(), Default::default())) }
}

fn has_any_reach(backend: Backend, pattern: &Pattern) -> bool {
    matches!(backend, Backend::Auto | Backend::HashLife | Backend::StreamLife) && pattern.grid().is_none()
}

impl Simulation {
    /// Loads a pattern, or says why the backend cannot hold it.
    pub fn new(pattern: &Pattern, settings: &Settings) -> Result<Self> {
        let settings = settings.resolved();
        let (near, offset) = near_origin(pattern, settings.backend)?;
        let start_within = |memory: u64| -> Result<(Box<dyn Engine>, u64)> {
            let settings = settings.clone().with_memory(memory);
            match settings.backend {
                Backend::Auto => Ok((Box::new(Auto::new(&near, &settings)?), memory)),
                backend => Ok((start(backend, &near, &settings)?, memory)),
            }
        };
        let (engine, memory) = match settings.is_pooled().then(|| start_within(settings.memory() / FIRST_SHARE_DIVISOR))
        {
            Some(Err(error)) if error.kind() == ErrorKind::Memory => start_within(settings.memory()),
            Some(started) => started,
            None => start_within(settings.memory()),
        }?;
        let mut claim = settings.claim();
        claim.set(engine.bytes());
        Ok(Self { engine, blank: pattern.blank(), offset, settings, memory, claim })
    }

    /// Replaces the pattern, keeping the caches if the rule and the grid stay the same. After an
    /// error the simulation is empty.
    pub fn load(&mut self, pattern: &Pattern) -> Result<()> {
        if pattern.rule() == self.blank.rule()
            && pattern.grid() == self.blank.grid()
            && let Ok((near, offset)) = near_origin(pattern, self.settings.backend)
            && self.engine.load(&near).is_ok()
        {
            (self.offset, self.blank) = (offset, pattern.blank());
            return Ok(());
        }
        // The old engine goes first, to make room.
        self.engine = start(Backend::Sparse, &self.blank, &self.settings)?;
        self.claim.set(0);
        *self = Self::new(pattern, &self.settings)?;
        Ok(())
    }

    /// Advances by a number of generations. An early stop is [`Error::Stopped`].
    pub fn advance(&mut self, generations: impl Into<BigUint>, limits: &Limits) -> Result<()> {
        self.advance_to(&(self.generation() + generations.into()), limits)
    }

    /// Advances to a generation, which must not be an earlier one.
    pub fn advance_to(&mut self, target: &BigUint, limits: &Limits) -> Result<()> {
        let mut journey = self.journey_to(target)?;
        while self.generation() < target {
            self.travel(&mut journey, PROGRESS_INTERVAL, limits)?;
            if limits.is_observed() {
                limits.report(self.generation().clone(), self.share_of(&journey));
            }
        }
        Ok(())
    }

    pub(crate) fn journey_to(&self, target: &BigUint) -> Result<Journey> {
        let distance = self.distance_to(target)?;
        let watch = PeriodWatch::for_distance(&distance).filter(|_| has_any_reach(self.settings.backend, &self.blank));
        Ok(Journey { target: target.clone(), distance, watch })
    }

    /// Goes on for about a `slice` of time, or through one period if it has just seen one. No work is lost between two calls.
    pub(crate) fn travel(&mut self, journey: &mut Journey, slice: Duration, limits: &Limits) -> Result<()> {
        let Journey { target, watch, .. } = journey;
        let until_look = watch.as_ref().map(|watch| watch.next_look.saturating_duration_since(Instant::now()));
        self.work(target, limits, until_look.map_or(slice, |until_look| until_look.min(slice)))?;
        if let Some(period) = watch.as_mut().map(|watch| watch.look(&mut *self.engine)).transpose()?.flatten() {
            let has_skipped = self.skip_periods(&period, target, limits)?;
            *watch = PeriodWatch::for_distance(&(&*target - self.generation())).filter(|_| has_skipped);
        }
        Ok(())
    }

    /// An estimate of how much of it is done.
    pub(crate) fn share_of(&self, journey: &Journey) -> f64 {
        let left = ratio(&(&journey.target - self.generation()), &journey.distance);
        ((1.0 - left).max(0.0) + self.engine.work_in_flight(&journey.distance)).min(1.0)
    }

    /// Works towards `target` for about a `slice` of time at most.
    fn work(&mut self, target: &BigUint, limits: &Limits, slice: Duration) -> Result<()> {
        limits.check()?;
        let pause = Instant::now() + slice.min(limits.time_left());
        if !self.settings.is_pooled() {
            return self.engine.advance(target, limits, pause);
        }
        self.set_memory(self.memory.min(self.claim.most()));
        self.claim.set(self.memory);
        let outcome = self.engine.advance(target, limits, pause);
        self.claim.set(self.engine.bytes());
        match outcome {
            Err(Error::Stopped(Stop::Memory)) if self.memory < self.claim.most() => {
                self.set_memory((2 * self.memory + 1).min(self.claim.most()));
                Ok(())
            }
            outcome => outcome,
        }
    }

    fn set_memory(&mut self, bytes: u64) {
        if std::mem::replace(&mut self.memory, bytes) != bytes {
            self.engine.set_memory(bytes);
        }
    }

    /// Runs one `period`. If that gives the same cells again, it skips all others before `target`, and says so.
    fn skip_periods(&mut self, period: &BigUint, target: &BigUint, limits: &Limits) -> Result<bool> {
        /// Two copies of the pattern and a moved one are held beside the engine, with the means to make them.
        const MEMORY_PER_COPY: u64 = 8;
        let end = self.generation() + period;
        if &end + period > *target {
            return Ok(false);
        }
        let before = self.cells_in_engine()?;
        if before.tree().bytes() * MEMORY_PER_COPY > self.spare_memory() {
            return Ok(false);
        }
        while *self.generation() < end {
            self.work(&end, limits, PROGRESS_INTERVAL)?;
        }
        let after = self.cells_in_engine()?;
        let Some(displacement) = before.offset_of_repeat(&after)? else {
            return Ok(false);
        };
        let periods = (target - &end) / period;
        self.engine.load(&after.with_generation(end + &periods * period)?)?;
        let periods = BigInt::from(periods);
        self.offset = [0, 1].map(|axis| &self.offset[axis] + &displacement[axis] * &periods);
        Ok(true)
    }

    fn cells_in_engine(&mut self) -> Result<Pattern> {
        Ok(self.blank.evolved(self.engine.tree()?, self.generation().clone()))
    }

    /// From the engine's coordinates to the real ones.
    fn in_place(&self, bounds: Option<Rect>) -> Option<Rect> {
        if self.offset.iter().all(Zero::is_zero) {
            return bounds;
        }
        bounds.map(|bounds| bounds.moved(&self.offset))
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
        if self.blank.rule().hides_marks() {
            Ok(live_count(&self.engine.state_counts()?))
        } else {
            self.engine.population()
        }
    }

    /// The smallest rectangle that holds the live cells, if there are any.
    pub fn bounding_box(&mut self) -> Result<Option<Rect>> {
        let hides_marks = self.blank.rule().hides_marks();
        let bounds = if hides_marks { self.cells_in_engine()?.bounding_box() } else { self.engine.bounding_box()? };
        Ok(self.in_place(bounds))
    }

    /// Its generation, population and bounding box, found without copying the cells.
    pub fn summary(&mut self) -> Result<Summary> {
        let population = self.population()?;
        let bounding_box = self.bounding_box()?;
        let states = Summary::has_states(self.blank.rule()).then(|| self.engine.state_counts()).transpose()?;
        Ok(Summary { states, ..Summary::new(self.blank.rule(), self.generation().clone(), population, bounding_box) })
    }

    /// A copy of the pattern as it stands.
    pub fn pattern(&mut self) -> Result<Pattern> {
        let [dx, dy] = self.offset.clone();
        self.cells_in_engine()?.shifted(dx, dy)
    }

    pub(crate) fn fingerprint(&mut self) -> Result<Fingerprint> {
        let Fingerprint { shape, bounding_box } = self.engine.fingerprint()?;
        Ok(Fingerprint { shape, bounding_box: self.in_place(bounding_box) })
    }

    /// What the memory limit leaves beside the engine.
    pub(crate) fn spare_memory(&self) -> u64 {
        self.memory.saturating_sub(self.engine.bytes())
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
