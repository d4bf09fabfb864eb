//! Running the leader and its challengers, and moving the pattern between them.

use super::decide::{Choice, Circumstances, Measurements, decide, wins_trial};
use super::timed::{Clock, TimedEngine};
use crate::count::to_float;
use crate::engine::backend::Backend;
use crate::engine::interface::Engine;
use crate::engine::parked::Parked;
use crate::engine::settings::Settings;
use crate::engine::start::start;
use crate::error::{Error, Result, Stop};
use crate::geometry::Rect;
use crate::kernel::{Kernel, Scale};
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::pattern::fingerprint::Fingerprint;
use crate::pattern::tree::Tree;
use crate::platform::clock::Instant;
use num_bigint::BigUint;
use std::collections::BTreeMap;

/// The seconds until the first review. A shorter run is over before a change of engine could pay.
const FIRST_REVIEW: f64 = 0.003;
/// An engine's time up to a review, or to the end of its trial, is cut into this many slices, so that there are
/// readings to compute its speed from.
const SLICES: f64 = 4.0;
/// A challenger needs more than the memory limit divided by this, or its trial would only measure thrashing.
const LEAST_MEMORY_DIVISOR: u64 = 4;

/// A factory that starts an engine. Tests pass one that makes fake engines.
pub(super) type EngineFactory = Box<dyn Fn(Backend, &Pattern, &Settings) -> Result<Box<dyn Engine>> + Send>;

/// A challenger that is running on a copy of the pattern.
struct Trial {
    challenger: TimedEngine,
    /// How long the challenger may work in all.
    seconds: f64,
}

/// The `auto` backend, which wraps the leading engine and replaces it when another is faster.
pub(in crate::engine) struct Auto {
    leader: TimedEngine,
    trial: Option<Trial>,
    /// An empty pattern with the run's rule and grid.
    blank: Pattern,
    circumstances: Circumstances,
    settings: Settings,
    /// The generation that was loaded.
    first_generation: BigUint,
    /// The seconds that all engines have worked.
    elapsed: f64,
    /// The value of `elapsed` at which the next review is due.
    next_review: f64,
    /// The backends that are not to be started again.
    ruled_out: Vec<Backend>,
    /// Whether an earlier target was reached, which shows that the caller advances in pieces.
    has_reached_a_target: bool,
    start: EngineFactory,
    clock: Clock,
}

impl Auto {
    pub fn new(pattern: &Pattern, settings: &Settings) -> Result<Self> {
        Self::with_parts(pattern, settings, Box::new(start), Box::new(Instant::now))
    }

    /// Starts `auto` with a given engine factory and clock, which tests replace.
    pub(super) fn with_parts(
        pattern: &Pattern,
        settings: &Settings,
        start: EngineFactory,
        clock: Clock,
    ) -> Result<Self> {
        let circumstances = Circumstances {
            grid_cells: pattern.grid().map(|grid| grid.width() as f64 * grid.height() as f64),
            kernel: Kernel::kind_for(pattern.rule()),
            can_use_streamlife: Backend::StreamLife.supports(pattern),
            threads: settings.threads(),
        };
        Ok(Self {
            leader: TimedEngine::new(start(Backend::Auto, pattern, settings)?),
            trial: None,
            blank: pattern.blank(),
            circumstances,
            settings: settings.clone(),
            first_generation: pattern.generation().clone(),
            elapsed: 0.0,
            next_review: FIRST_REVIEW,
            ruled_out: Vec::new(),
            has_reached_a_target: false,
            start,
            clock,
        })
    }

    /// Copies the current pattern out of the leader.
    fn pattern(&mut self) -> Result<Pattern> {
        Ok(self.blank.evolved(self.leader.engine.tree()?, self.generation().clone()))
    }

    /// Estimates how many more generations the run will take. A caller who advances in small pieces is expected to go
    /// on for as many generations as it has run so far.
    fn expected_generations(&self, target: &BigUint) -> f64 {
        let asked_for = to_float(&(target - self.generation()));
        let so_far = to_float(&(self.generation() - &self.first_generation));
        if self.has_reached_a_target { asked_for.max(so_far) } else { asked_for }
    }

    /// Gathers the measurements, asks [`decide`], and carries out its choice.
    fn review(&mut self, target: &BigUint) -> Result<()> {
        self.next_review = 2.0 * self.elapsed;
        let cell_side = Scale::of(self.blank.rule()).side() as f64;
        let mut measurements = Measurements {
            circumstances: self.circumstances,
            can_try_gpu: Backend::Gpu.supports(&self.blank) && !self.ruled_out.contains(&Backend::Gpu),
            elapsed: self.elapsed,
            remaining: self.expected_generations(target) * cell_side,
            is_in_pieces: self.has_reached_a_target,
            leader: self.backend(),
            leader_seconds: self.leader.seconds,
            leader_speed: self.leader.speed() * cell_side,
            earlier_speed: self.leader.speed_at_review * cell_side,
            reuse: self.leader.engine.reuse(),
            occupied_leaves: None,
        };
        self.leader.speed_at_review = self.leader.speed();
        loop {
            match decide(&measurements) {
                Choice::CountLeaves => {
                    measurements.occupied_leaves = Some(to_float(&self.leader.engine.occupied_leaves()?));
                }
                Choice::Stay => return Ok(()),
                Choice::HandOver(backend) => return self.hand_over(backend),
                Choice::Trial { challenger, seconds } => return self.begin_trial(challenger, seconds),
            }
        }
    }

    /// Starts a challenger on a copy of the pattern. Does nothing if the backend is ruled out, would have too little
    /// memory or fails to start.
    fn begin_trial(&mut self, backend: Backend, seconds: f64) -> Result<()> {
        if self.ruled_out.contains(&backend) {
            return Ok(());
        }
        // The leader needs room for a copy of the pattern too, which is at most as large as itself.
        let mut settings = self.settings.with_memory_less(2 * self.leader.engine.bytes());
        if backend == Backend::Gpu {
            // A GPU keeps its cells in its own memory. It gets only one trial, since it is slow to find and to set up,
            // and its speed does not depend on the cells.
            settings = self.settings.clone();
            self.ruled_out.push(backend);
        } else if settings.memory() <= self.settings.memory() / LEAST_MEMORY_DIVISOR {
            return Ok(());
        }
        let pattern = self.pattern()?;
        if let Ok(engine) = (self.start)(backend, &pattern, &settings) {
            self.trial = Some(Trial { challenger: TimedEngine::new(engine), seconds });
        }
        Ok(())
    }

    /// Runs the challenger for one slice, and puts the trial back in `self.trial` if it is to go on. A challenger that
    /// wins becomes the leader.
    fn continue_trial(&mut self, mut trial: Trial, target: &BigUint, limits: &Limits, pause: Instant) -> Result<()> {
        let challenger = &mut trial.challenger;
        match challenger.run(target, limits, trial.seconds / SLICES, pause, &self.clock) {
            Ok(taken) => self.elapsed += taken,
            Err(stop @ Error::Stopped(Stop::Timeout | Stop::Cancelled)) => return Err(stop),
            // A challenger that fails just loses its trial, and the run goes on.
            Err(_) => return Ok(()),
        }
        let has_arrived = challenger.engine.generation() == target;
        if challenger.seconds < trial.seconds && !has_arrived {
            self.trial = Some(trial);
        } else if wins_trial(challenger.speed(), self.leader.speed(), has_arrived) {
            challenger.engine.set_memory(self.settings.memory());
            self.leader = trial.challenger;
        }
        Ok(())
    }

    /// Runs the leader for one slice, and falls back on another backend if it runs out of memory or loses its device.
    fn continue_leader(&mut self, target: &BigUint, limits: &Limits, pause: Instant) -> Result<()> {
        let until_review = self.next_review - self.elapsed;
        let slice = until_review.min(self.next_review / SLICES).max(FIRST_REVIEW / SLICES);
        match self.leader.run(target, limits, slice, pause, &self.clock) {
            Ok(taken) => self.elapsed += taken,
            Err(Error::Stopped(Stop::Memory)) => self.fall_back_on_hashlife()?,
            Err(failure @ Error::Device(_)) => self.fall_back_on_tiles(failure, limits)?,
            Err(error) => return Err(error),
        }
        self.has_reached_a_target |= self.generation() == target;
        Ok(())
    }

    /// Hands over to tiles after the GPU has failed, from the earlier generation of which a copy was kept. Returns
    /// `failure` if tiles cannot start.
    fn fall_back_on_tiles(&mut self, failure: Error, limits: &Limits) -> Result<()> {
        self.hand_over(Backend::Tiles)?;
        if self.backend() != Backend::Tiles {
            return Err(failure);
        }
        limits.warn(format!("the GPU has failed; tiles go on from generation {}", self.generation()));
        Ok(())
    }

    /// Hands over to HashLife after another backend has run out of memory. HashLife may fit a pattern that tiles
    /// cannot, or that StreamLife cannot beside its caches.
    fn fall_back_on_hashlife(&mut self) -> Result<()> {
        let exhausted = self.backend();
        if exhausted != Backend::HashLife && Backend::HashLife.supports(&self.blank) {
            self.hand_over(Backend::HashLife)?;
            self.ruled_out.push(exhausted);
        }
        if self.backend() == exhausted { Err(Stop::Memory.into()) } else { Ok(()) }
    }

    /// Changes the backend without a trial. The old engine is dropped first, to make room, and is started again if the
    /// new one does not start.
    fn hand_over(&mut self, backend: Backend) -> Result<()> {
        if self.ruled_out.contains(&backend) {
            return Ok(());
        }
        let old_backend = self.backend();
        let pattern = self.pattern()?;
        self.leader.engine = Box::new(Parked { pattern: pattern.clone(), backend: old_backend });
        let beside_pattern = self.settings.with_memory_less(pattern.tree().bytes());
        let mut engine = match (self.start)(backend, &pattern, &beside_pattern) {
            Ok(engine) => engine,
            Err(_) => {
                self.ruled_out.push(backend);
                // The old backend has held this pattern within the limit, so only the system can refuse it now.
                let unlimited = self.settings.clone().with_memory(u64::MAX);
                (self.start)(old_backend, &pattern, &unlimited).map_err(|_| Stop::Memory)?
            }
        };
        engine.set_memory(self.settings.memory());
        self.leader = TimedEngine::new(engine);
        Ok(())
    }
}

impl Engine for Auto {
    fn backend(&self) -> Backend {
        self.leader.engine.backend()
    }

    fn load(&mut self, pattern: &Pattern) -> Result<()> {
        self.trial = None;
        self.first_generation = pattern.generation().clone();
        self.leader.engine.load(pattern)
    }

    fn generation(&self) -> &BigUint {
        self.leader.engine.generation()
    }

    fn advance(&mut self, target: &BigUint, limits: &Limits, pause: Instant) -> Result<()> {
        if self.trial.is_none() && self.elapsed >= self.next_review {
            self.review(target)?;
        }
        match self.trial.take() {
            // A challenger that is already past the target, which may be nearer than the last one, is dropped.
            Some(trial) if trial.challenger.engine.generation() <= target => {
                self.continue_trial(trial, target, limits, pause)
            }
            _ => self.continue_leader(target, limits, pause),
        }
    }

    fn work_in_flight(&self, unit: &BigUint) -> f64 {
        self.leader.engine.work_in_flight(unit)
    }

    fn bytes(&self) -> u64 {
        self.leader.engine.bytes()
    }

    fn set_memory(&mut self, bytes: u64) {
        self.settings = self.settings.clone().with_memory(bytes);
        self.leader.engine.set_memory(bytes);
    }

    fn tree(&mut self) -> Result<Tree> {
        self.leader.engine.tree()
    }

    fn population(&mut self) -> Result<BigUint> {
        self.leader.engine.population()
    }

    fn state_counts(&mut self) -> Result<BTreeMap<u8, BigUint>> {
        self.leader.engine.state_counts()
    }

    fn bounding_box(&mut self) -> Result<Option<Rect>> {
        self.leader.engine.bounding_box()
    }

    fn fingerprint(&mut self) -> Result<Fingerprint> {
        self.leader.engine.fingerprint()
    }
}
