//! [`Simulation`], the public interface to all backends.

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

/// A pattern whose tree has more levels than this is moved near the origin to be run, since every step goes through all
/// levels.
const MOST_LEVELS_IN_PLACE: Level = 128;
/// A simulation starts with the free memory of a shared pool divided by this. It does not take all, since an engine
/// fills whatever it gets with caches.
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
    /// An empty pattern that carries the rule and the grid.
    blank: Pattern,
    /// The pattern's coordinates of the engine's cell (0, 0).
    offset: [BigInt; 2],
    settings: Settings,
    /// The engine's memory limit.
    memory: u64,
    /// The share of the memory pool that this simulation holds.
    claim: Claim,
}

/// The state of an advance to one target generation, which may be spread over many time slices.
pub(crate) struct PendingAdvance {
    pub target: BigUint,
    /// The number of generations from the start of the advance to `target`.
    distance: BigUint,
    /// The detector of periods that can be skipped, or `None` if none is being looked for.
    watch: Option<PeriodWatch>,
}

/// Returns the pattern to give to the engine, moved near the origin if its tree is very deep, and the offset that moves
/// it back.
fn near_origin(pattern: &Pattern, backend: Backend) -> Result<(Pattern, [BigInt; 2])> {
    let is_far = pattern.tree().root.level > MOST_LEVELS_IN_PLACE && has_unbounded_coordinates(backend, pattern);
    if is_far { pattern.moved_to_origin() } else { Ok((pattern.clone(), Default::default())) }
}

/// Returns whether the backend runs this pattern with coordinates of any size: HashLife or its kin, on the plane.
fn has_unbounded_coordinates(backend: Backend, pattern: &Pattern) -> bool {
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
        let divisor = if settings.is_pooled() { FIRST_SHARE_DIVISOR } else { 1 };
        let (engine, memory) = match start_within(settings.memory() / divisor) {
            Err(error) if settings.is_pooled() && error.kind() == ErrorKind::Memory => start_within(settings.memory()),
            started => started,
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
        let mut pending = self.begin_advance(target)?;
        while self.generation() < target {
            self.advance_slice(&mut pending, PROGRESS_INTERVAL, limits)?;
            if limits.is_observed() {
                limits.report(self.generation().clone(), self.share_of(&pending));
            }
        }
        Ok(())
    }

    /// Prepares an advance to `target`, to be run by [`advance_slice`](Self::advance_slice).
    pub(crate) fn begin_advance(&self, target: &BigUint) -> Result<PendingAdvance> {
        let distance = self.distance_to(target)?;
        let watch = PeriodWatch::for_distance(&distance)
            .filter(|_| has_unbounded_coordinates(self.settings.backend, &self.blank));
        Ok(PendingAdvance { target: target.clone(), distance, watch })
    }

    /// Advances towards the target for about `slice`. If a period has just been detected, it also runs
    /// through that period and tries to skip the rest. No work is lost between two calls.
    pub(crate) fn advance_slice(
        &mut self,
        pending: &mut PendingAdvance,
        slice: Duration,
        limits: &Limits,
    ) -> Result<()> {
        let PendingAdvance { target, watch, .. } = pending;
        let until_look = watch.as_ref().map(|watch| watch.next_look.saturating_duration_since(Instant::now()));
        self.work(target, limits, until_look.map_or(slice, |until_look| until_look.min(slice)))?;
        if let Some(period) = watch.as_mut().map(|watch| watch.look(&mut *self.engine)).transpose()?.flatten() {
            let has_skipped = self.skip_periods(&period, target, limits)?;
            *watch = PeriodWatch::for_distance(&(&*target - self.generation())).filter(|_| has_skipped);
        }
        Ok(())
    }

    /// Returns an estimate of the fraction of the advance that is done, from 0 to 1.
    pub(crate) fn share_of(&self, pending: &PendingAdvance) -> f64 {
        let left = ratio(&(&pending.target - self.generation()), &pending.distance);
        ((1.0 - left).max(0.0) + self.engine.work_in_flight(&pending.distance)).min(1.0)
    }

    /// Advances towards `target` for about `slice` at most. If the engine runs out of memory and a shared pool has
    /// more, this doubles the engine's limit for the next call instead of failing.
    fn work(&mut self, target: &BigUint, limits: &Limits, slice: Duration) -> Result<()> {
        limits.check()?;
        let pause = limits.next_pause(slice);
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

    /// Runs one `period`. If that gives the same cells again, possibly moved, skips all whole periods that remain
    /// before `target`. Returns whether it skipped.
    fn skip_periods(&mut self, period: &BigUint, target: &BigUint, limits: &Limits) -> Result<bool> {
        /// The spare memory needed, in multiples of the pattern's size. Two copies of the pattern and a moved one are
        /// held beside the engine, with the working memory to build them.
        const SPARE_MEMORY_FACTOR: u64 = 8;
        let end = self.generation() + period;
        if &end + period > *target {
            return Ok(false);
        }
        let before = self.cells_in_engine()?;
        if before.tree().bytes() * SPARE_MEMORY_FACTOR > self.spare_memory() {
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

    /// Returns a copy of the pattern in the engine's coordinates, without `offset`.
    fn cells_in_engine(&mut self) -> Result<Pattern> {
        Ok(self.blank.evolved(self.engine.tree()?, self.generation().clone()))
    }

    /// Converts a bounding box from the engine's coordinates to the pattern's.
    fn with_offset(&self, bounds: Option<Rect>) -> Option<Rect> {
        if self.offset.iter().all(Zero::is_zero) {
            return bounds;
        }
        bounds.map(|bounds| bounds.moved(&self.offset))
    }

    /// Returns the number of generations to `target`, or an error if it is in the past or too large.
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
        Ok(self.with_offset(bounds))
    }

    /// Returns the pattern's generation, population and bounding box, found without copying the cells.
    pub fn summary(&mut self) -> Result<Summary> {
        let states = Summary::has_states(self.blank.rule()).then(|| self.engine.state_counts()).transpose()?;
        let population = match &states {
            Some(counts) if self.blank.rule().hides_marks() => live_count(counts),
            _ => self.population()?,
        };
        let bounding_box = self.bounding_box()?;
        Ok(Summary { states, ..Summary::new(&self.blank, self.generation().clone(), population, bounding_box) })
    }

    /// A copy of the pattern as it stands.
    pub fn pattern(&mut self) -> Result<Pattern> {
        let [dx, dy] = self.offset.clone();
        self.cells_in_engine()?.shifted(dx, dy)
    }

    pub(crate) fn fingerprint(&mut self) -> Result<Fingerprint> {
        let Fingerprint { shape, bounding_box } = self.engine.fingerprint()?;
        Ok(Fingerprint { shape, bounding_box: self.with_offset(bounding_box) })
    }

    /// Returns the bytes of the memory limit that the engine is not using.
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
