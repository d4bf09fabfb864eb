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

/// In seconds. A shorter run is over before a change of engine could pay.
const FIRST_REVIEW: f64 = 0.003;
/// An engine's time up to a review or a verdict is cut into this many slices, so that there are
/// readings to take its speed from.
const SLICES: f64 = 4.0;
/// A challenger needs at least this part of the memory, or it would only show how it thrashes.
const LEAST_MEMORY_DIVISOR: u64 = 4;

/// How engines come about. Tests give made-up ones.
pub(super) type Starter = Box<dyn Fn(Backend, &Pattern, &Settings) -> Result<Box<dyn Engine>> + Send>;

struct Trial {
    challenger: TimedEngine,
    /// How long the challenger may work in all.
    seconds: f64,
}

pub(in crate::engine) struct Auto {
    leader: TimedEngine,
    trial: Option<Trial>,
    /// The rule and the grid, without cells.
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
    has_reached_a_target: bool,
    start: Starter,
    clock: Clock,
}

impl Auto {
    pub fn new(pattern: &Pattern, settings: &Settings) -> Result<Self> {
        Self::with_parts(pattern, settings, Box::new(start), Box::new(Instant::now))
    }

    pub(super) fn with_parts(pattern: &Pattern, settings: &Settings, start: Starter, clock: Clock) -> Result<Self> {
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

    fn pattern(&mut self) -> Result<Pattern> {
        Ok(self.blank.evolved(self.leader.engine.tree()?, self.generation().clone()))
    }

    /// A caller who advances in small pieces is expected to go on for as long again.
    fn expected_generations(&self, target: &BigUint) -> f64 {
        let asked_for = to_float(&(target - self.generation()));
        let so_far = to_float(&(self.generation() - &self.first_generation));
        if self.has_reached_a_target { asked_for.max(so_far) } else { asked_for }
    }

    fn review(&mut self, target: &BigUint) -> Result<()> {
        self.next_review = 2.0 * self.elapsed;
        let cell_side = Scale::of(self.blank.rule()).side() as f64;
        let mut measurements = Measurements {
            circumstances: self.circumstances,
            can_try_gpu: Backend::Gpu.supports(&self.blank) && !self.ruled_out.contains(&Backend::Gpu),
            elapsed: self.elapsed,
            remaining: self.expected_generations(target) * cell_side,
            leader: self.backend(),
            leader_seconds: self.leader.seconds,
            leader_speed: self.leader.speed() * cell_side,
            reuse: self.leader.engine.reuse(),
            occupied_leaves: None,
        };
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

    fn begin_trial(&mut self, backend: Backend, seconds: f64) -> Result<()> {
        if self.ruled_out.contains(&backend) {
            return Ok(());
        }
        // The leader needs room for a copy of the pattern too, which is at most as large as itself.
        let mut settings = self.settings.with_memory_less(2 * self.leader.engine.bytes());
        if backend == Backend::Gpu {
            // It keeps its cells in memory of its own. It gets one trial, since it is slow to find and to set
            // up, and its speed does not depend on the cells.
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

    /// Gives the challenger one slice. The trial is put back only if it is to go on.
    fn continue_trial(&mut self, mut trial: Trial, target: &BigUint, limits: &Limits, pause: Instant) -> Result<()> {
        let challenger = &mut trial.challenger;
        match challenger.run(target, limits, trial.seconds / SLICES, pause, &self.clock) {
            Ok(taken) => self.elapsed += taken,
            Err(stop @ Error::Stopped(Stop::Timeout | Stop::Cancelled)) => return Err(stop),
            // A challenger that fails has only lost.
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

    /// A GPU that has failed still holds an earlier generation.
    fn fall_back_on_tiles(&mut self, failure: Error, limits: &Limits) -> Result<()> {
        self.hand_over(Backend::Tiles)?;
        if self.backend() != Backend::Tiles {
            return Err(failure);
        }
        limits.warn(format!("the GPU has failed; tiles go on from generation {}", self.generation()));
        Ok(())
    }

    /// A tree may hold what tiles cannot, or StreamLife beside its caches.
    fn fall_back_on_hashlife(&mut self) -> Result<()> {
        let exhausted = self.backend();
        if exhausted != Backend::HashLife && Backend::HashLife.supports(&self.blank) {
            self.hand_over(Backend::HashLife)?;
            self.ruled_out.push(exhausted);
        }
        if self.backend() == exhausted { Err(Stop::Memory.into()) } else { Ok(()) }
    }

    /// Changes the backend without a trial. The old one goes first, to make room, and comes back if
    /// the new one does not start.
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
                // It has held this pattern within the limit, so only the system can refuse it now.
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
            // A challenger may have passed a target that is nearer than the last one.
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
