//! Choosing the engine by measuring.
//!
//! A bounded grid goes to tiles, or to a GPU that pays. On the plane HashLife starts, since only it
//! can finish most long runs. At doubling intervals a challenger may get a trial on a copy of the
//! pattern, for a small share of the time, and takes over if it is clearly faster.

use super::{Backend, Engine, Settings};
use crate::error::{Error, Result, Stop};
use crate::geometry::Rect;
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::pattern::fingerprint::Fingerprint;
use crate::pattern::tree::Tree;
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use std::time::{Duration, Instant};

/// Times are in seconds. Nothing is reviewed before this much has passed.
const FIRST_REVIEW: f64 = 0.003;
/// How much faster a challenger has to be.
const MARGIN: f64 = 1.25;
/// What it costs to hand one occupied leaf to another engine and get that going.
const HANDOVER_PER_LEAF: f64 = 0.5e-6;
/// The least that tiles take for one occupied leaf and one generation, when nearly all sleeps.
const TILES_PER_LEAF: f64 = 1e-10;
/// HashLife starts slowly and gains speed, so nothing challenges it for this long, unless it is in chaos.
const PATIENCE: f64 = 1.0;
/// Overlap alone lets its memo answer 44% of the smallest squares. Below this, little else repeats.
const CHAOS: f64 = 0.5;
/// Where the kernel is slow, its calls are all that counts, and HashLife has to spare more of them.
const CHAOS_WITH_CIRCUITS: f64 = 0.62;
/// In chaos it keeps a pattern for this share of its patience, or of its outlook if that is less.
const PATIENCE_IN_CHAOS: f64 = 0.025;
/// The most leaf-generations a second that a thread of HashLife does without help from repeats.
const CHAOS_PACE: f64 = 1e8;
/// StreamLife is tried once HashLife has taken this long.
const SLOW: f64 = 2.0;

pub(super) fn start(pattern: &Pattern, settings: &Settings) -> Result<Box<dyn Engine>> {
    let first = if pattern.grid().is_some() { Backend::Tiles } else { Backend::HashLife };
    Ok(Box::new(Auto {
        leader: Runner::new(super::start(first, pattern, settings)?),
        trial: None,
        blank: pattern.evolved(Tree::default(), BigUint::ZERO),
        settings: settings.clone(),
        origin: pattern.generation().clone(),
        elapsed: 0.0,
        next_review: FIRST_REVIEW,
        refused: Vec::new(),
        calls_ended: false,
    }))
}

fn float(number: &BigUint) -> f64 {
    number.to_f64().unwrap_or(f64::INFINITY)
}

/// An engine with a record of its progress.
struct Runner {
    engine: Box<dyn Engine>,
    spent: f64,
    covered: f64,
    /// Time spent and generations covered, at growing intervals.
    marks: Vec<(f64, f64)>,
}

impl Runner {
    fn new(engine: Box<dyn Engine>) -> Self {
        Self { engine, spent: 0.0, covered: 0.0, marks: vec![(0.0, 0.0)] }
    }

    /// Runs for at most `seconds`, and returns how long it took.
    fn run(&mut self, target: &BigUint, limits: &Limits, seconds: f64, pause: Instant) -> Result<f64> {
        let (began, from) = (Instant::now(), self.engine.generation().clone());
        self.engine.advance(target, limits, pause.min(began + Duration::from_secs_f64(seconds.clamp(0.0, 1.0))))?;
        let taken = began.elapsed().as_secs_f64();
        (self.spent, self.covered) = (self.spent + taken, self.covered + float(&(self.engine.generation() - from)));
        if self.marks.last().is_some_and(|mark| self.spent > 1.1 * mark.0) {
            self.marks.push((self.spent, self.position()));
        }
        Ok(taken)
    }

    fn position(&self) -> f64 {
        self.covered + self.engine.lead(&1u8.into())
    }

    /// Generations a second, over about the later half of its time.
    fn speed(&self) -> f64 {
        let (time, position) = self.marks.iter().rfind(|mark| mark.0 <= 0.6 * self.spent).copied().unwrap_or_default();
        let speed = (self.position() - position).max(0.0) / (self.spent - time);
        if speed.is_nan() { f64::INFINITY } else { speed }
    }
}

struct Trial {
    challenger: Runner,
    budget: f64,
}

struct Auto {
    leader: Runner,
    trial: Option<Trial>,
    /// The rule and the grid, without cells.
    blank: Pattern,
    settings: Settings,
    /// The generation that was loaded.
    origin: BigUint,
    elapsed: f64,
    next_review: f64,
    /// The backends that could not hold this pattern.
    refused: Vec<Backend>,
    /// Whether a target was reached before.
    calls_ended: bool,
}

impl Auto {
    fn pattern(&mut self) -> Result<Pattern> {
        Ok(self.blank.evolved(self.leader.engine.tree()?, self.generation().clone()))
    }

    /// Decides whether to try another backend, with about `remaining` generations to go.
    fn review(&mut self, remaining: f64) -> Result<()> {
        self.next_review = 2.0 * self.elapsed;
        let speed = self.leader.speed();
        let outlook = remaining / speed;
        if self.blank.grid().is_some() {
            return self.review_grid(outlook);
        } else if outlook < self.elapsed / 8.0 || speed > 1e8 {
            return Ok(());
        }
        let (backend, spent) = (self.backend(), self.leader.spent);
        let least_reuse = if self.blank.rule().tables()[0].by_count().is_some() { CHAOS } else { CHAOS_WITH_CIRCUITS };
        let is_chaos = self.leader.engine.reuse() < least_reuse && spent > PATIENCE_IN_CHAOS * outlook.min(PATIENCE);
        if backend == Backend::HashLife && !is_chaos && spent < PATIENCE {
            return Ok(());
        }
        let leaves = float(&self.leader.engine.occupied_leaves()?);
        let handover = leaves * HANDOVER_PER_LEAF;
        let is_streams_turn = spent > SLOW && spent.log2() as u32 % 3 != 2 && self.blank.rule().is_life();
        let (challenger, budget) = match backend {
            // Tiles step a quarter as many blocks, unless repeats at a higher level spare HashLife those.
            Backend::HashLife
                if is_chaos
                    && outlook > 4.0 * handover
                    && leaves * speed < CHAOS_PACE * self.settings.threads() as f64 =>
            {
                return self.hand_over(Backend::Tiles);
            }
            Backend::HashLife if is_streams_turn && outlook > self.elapsed => (Backend::StreamLife, self.elapsed / 5.0),
            Backend::HashLife if leaves * TILES_PER_LEAF * speed < 1.0 => (Backend::Tiles, self.elapsed / 20.0),
            Backend::Tiles => (Backend::HashLife, (self.elapsed / 2.0).min(outlook / 50.0)),
            Backend::StreamLife if outlook > 4.0 * self.elapsed => (Backend::HashLife, self.elapsed / 20.0),
            _ => return Ok(()),
        };
        if budget > 4.0 * handover { self.begin_trial(challenger, budget) } else { Ok(()) }
    }

    #[cfg(feature = "gpu")]
    fn review_grid(&mut self, outlook: f64) -> Result<()> {
        use super::gpu::{Adapters, Gpu};
        /// Finding a device and compiling for it take a good part of a second.
        const WORTH_A_GPU: f64 = 3.0;
        let cells = self.blank.grid().map_or(0.0, |grid| grid.width() as f64 * grid.height() as f64);
        let is_dense = cells < 8192.0 * float(&self.leader.engine.occupied_leaves()?);
        let is_candidate = self.backend() == Backend::Tiles
            && Backend::Gpu.supports(&self.blank)
            && !self.refused.contains(&Backend::Gpu);
        if is_candidate && is_dense && cells > 1e6 && outlook > WORTH_A_GPU {
            self.refused.push(Backend::Gpu);
            let settings = self.spare_settings();
            let gpu = Gpu::new(&self.pattern()?, &settings, Adapters::HardwareOnly);
            self.trial = gpu.ok().map(|gpu| Trial { challenger: Runner::new(Box::new(gpu)), budget: 0.2 });
        } else if self.backend() == Backend::Gpu && outlook > 8.0 * self.elapsed.max(WORTH_A_GPU) {
            // A settled grid sleeps on tiles, and there its cycle can be found.
            return self.begin_trial(Backend::Tiles, self.elapsed / 4.0);
        }
        Ok(())
    }

    #[cfg(not(feature = "gpu"))]
    fn review_grid(&mut self, _: f64) -> Result<()> {
        Ok(())
    }

    /// For an engine beside the leader, which needs room for a copy of the pattern too.
    fn spare_settings(&self) -> Settings {
        self.settings.clone().with_memory(self.settings.memory().saturating_sub(2 * self.leader.engine.bytes()))
    }

    fn begin_trial(&mut self, backend: Backend, budget: f64) -> Result<()> {
        let settings = self.spare_settings();
        if settings.memory() > self.settings.memory() / 4 && !self.refused.contains(&backend) {
            let engine = super::start(backend, &self.pattern()?, &settings);
            self.trial = engine.ok().map(|engine| Trial { challenger: Runner::new(engine), budget });
        }
        Ok(())
    }

    fn run_trial(&mut self, mut trial: Trial, target: &BigUint, limits: &Limits, pause: Instant) -> Result<()> {
        match trial.challenger.run(target, limits, trial.budget / 4.0, pause) {
            Ok(taken) => self.elapsed += taken,
            Err(stop @ Error::Stopped(Stop::Timeout | Stop::Cancelled)) => return Err(stop),
            Err(_) => return Ok(()),
        }
        let Trial { challenger, budget } = &mut trial;
        let has_arrived = challenger.engine.generation() == target;
        if challenger.spent < *budget && !has_arrived {
            self.trial = Some(trial);
        } else if challenger.speed() > self.leader.speed() * if has_arrived { 1.0 } else { MARGIN } {
            challenger.engine.set_memory(self.settings.memory());
            self.leader = trial.challenger;
        }
        Ok(())
    }

    /// Changes the backend without a trial. The old one goes first, to make room.
    fn hand_over(&mut self, backend: Backend) -> Result<()> {
        if self.refused.contains(&backend) {
            return Ok(());
        }
        let (pattern, old) = (self.pattern()?, self.backend());
        let settings = self.settings.clone().with_memory(self.settings.memory().saturating_sub(pattern.tree().bytes()));
        let stand_in = super::start(Backend::Sparse, &self.blank, &settings)?;
        self.leader.engine = stand_in;
        let mut engine = super::start(backend, &pattern, &settings).or_else(|_| {
            self.refused.push(backend);
            super::start(old, &pattern, &self.settings.clone().with_memory(u64::MAX))
        })?;
        engine.set_memory(self.settings.memory());
        self.leader = Runner::new(engine);
        Ok(())
    }
}

impl Engine for Auto {
    fn backend(&self) -> Backend {
        self.leader.engine.backend()
    }

    fn load(&mut self, pattern: &Pattern) -> Result<()> {
        (self.trial, self.origin) = (None, pattern.generation().clone());
        self.leader.engine.load(pattern)
    }

    fn generation(&self) -> &BigUint {
        self.leader.engine.generation()
    }

    fn advance(&mut self, target: &BigUint, limits: &Limits, pause: Instant) -> Result<()> {
        // A caller who advances in small pieces is expected to go on for as long again.
        let remaining = float(&(target - self.generation()));
        let remaining =
            if self.calls_ended { remaining.max(float(&(self.generation() - &self.origin))) } else { remaining };
        if self.trial.is_none() && self.elapsed >= self.next_review {
            self.review(remaining)?;
        }
        if let Some(trial) = self.trial.take().filter(|trial| trial.challenger.engine.generation() <= target) {
            return self.run_trial(trial, target, limits, pause);
        }
        let slice = (self.next_review - self.elapsed).min(self.next_review / 4.0).max(FIRST_REVIEW / 4.0);
        match self.leader.run(target, limits, slice, pause) {
            Ok(taken) => self.elapsed += taken,
            // A tree may hold what tiles or two layers cannot.
            Err(Error::Stopped(Stop::Memory))
                if self.backend() != Backend::HashLife && Backend::HashLife.supports(&self.blank) =>
            {
                let exhausted = self.backend();
                self.hand_over(Backend::HashLife)?;
                self.refused.push(exhausted);
                if self.backend() == exhausted {
                    return Err(Stop::Memory.into());
                }
            }
            Err(error) => return Err(error),
        }
        self.calls_ended |= self.generation() == target;
        Ok(())
    }

    fn lead(&self, unit: &BigUint) -> f64 {
        self.leader.engine.lead(unit)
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

    fn bounding_box(&mut self) -> Result<Option<Rect>> {
        self.leader.engine.bounding_box()
    }

    fn fingerprint(&mut self) -> Result<Fingerprint> {
        self.leader.engine.fingerprint()
    }
}
