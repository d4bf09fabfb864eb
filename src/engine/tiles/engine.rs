//! Runs any kind of tile field as a backend, adding threads and the skipping of whole periods.

use super::repeats::RepeatFinder;
use super::tiling::Tiling;
use crate::engine::backend::Backend;
use crate::engine::interface::Engine;
use crate::engine::settings::Settings;
use crate::engine::thread_tuner::ThreadTuner;
use crate::error::{Result, Stop};
use crate::geometry::{Area, Rect};
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::pattern::tree::Tree;
use crate::platform::clock::Instant;
use crate::platform::threads::Pool;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

/// The activity (about the number of tiles stepped) between reads of the clock: a few tenths of a millisecond.
const ACTIVITY_PER_POLL: usize = 1024;

/// The engine of the `tiles` and `ranged` backends, which differ in the field `F`.
pub(in crate::engine) struct Tiled<F: Tiling> {
    field: F,
    repeats: RepeatFinder<F>,
    generation: BigUint,
    /// The work done in the thread tuner's current turn: the field's activity, plus one for each visit.
    work: usize,
    threads: usize,
    thread_tuner: ThreadTuner,
    pool: Pool,
}

impl<F: Tiling> Tiled<F> {
    /// Creates an engine and loads `pattern`. `field` must have the pattern's rule and grid.
    pub fn new(field: F, pattern: &Pattern, settings: &Settings) -> Result<Self> {
        let mut engine = Self {
            field,
            repeats: RepeatFinder::new(),
            generation: BigUint::ZERO,
            work: 0,
            threads: settings.threads(),
            thread_tuner: ThreadTuner::new(settings.threads()),
            pool: Pool::default(),
        };
        engine.load(pattern)?;
        Ok(engine)
    }

    /// Advances with or without helper threads, as the thread tuner says, until its turn ends or `pause` is reached.
    fn take_turn(&mut self, target: &BigUint, limits: &Limits, pause: Instant) -> Result<(), Stop> {
        let began = Instant::now();
        let end = self.thread_tuner.time_left().map_or(pause, |left| pause.min(began + left));
        let is_helped = self.thread_tuner.is_helped() && self.field.is_worth_threads();
        let started = std::mem::take(&mut self.pool);
        let pool = is_helped.then(|| started.get(self.threads)).flatten();
        self.field.set_parallel(pool.is_some());
        let outcome = match pool {
            // The whole turn runs in the pool, whose threads then stay awake from visit to visit.
            Some(pool) => pool.install(|| self.run(target, limits, end)),
            None => self.run(target, limits, end),
        };
        self.pool = started;
        self.thread_tuner.record(std::mem::take(&mut self.work), began.elapsed());
        outcome
    }

    /// Advances until `target` or `pause`, skipping whole periods once one is known.
    fn run(&mut self, target: &BigUint, limits: &Limits, pause: Instant) -> Result<(), Stop> {
        while self.generation < *target {
            if let Some(period) = self.repeats.period {
                // Whole periods change nothing.
                self.generation = target - (target - &self.generation) % period;
            }
            let remaining = (target - &self.generation).to_u64().unwrap_or(u64::MAX);
            // A big number is too slow to add to after every visit.
            let mut done = 0;
            let outcome = self.visit_until_poll(remaining, limits, &mut done);
            self.generation += done;
            outcome?;
            if Instant::now() >= pause {
                break;
            }
        }
        Ok(())
    }

    /// Runs visits until `remaining` generations are done or the clock is due to be read. Adds the generations run to
    /// `done`, even if it is stopped.
    fn visit_until_poll(&mut self, remaining: u64, limits: &Limits, done: &mut u64) -> Result<(), Stop> {
        let mut activity = 0;
        while *done < remaining && activity < ACTIVITY_PER_POLL {
            let generations = (remaining - *done).min(self.field.longest_visit().into()) as u32;
            self.field.visit_within(generations, limits)?;
            *done += u64::from(generations);
            // A visit of no tiles takes time too.
            activity += self.field.activity() + 1;
            self.repeats.observe(&self.field, generations, remaining - *done);
        }
        self.work += activity;
        Ok(())
    }
}

impl<F: Tiling> Engine for Tiled<F> {
    fn backend(&self) -> Backend {
        F::BACKEND
    }

    fn load(&mut self, pattern: &Pattern) -> Result<()> {
        self.repeats = RepeatFinder::new();
        self.generation = pattern.generation().clone();
        self.field.load(pattern)
    }

    fn generation(&self) -> &BigUint {
        &self.generation
    }

    fn advance(&mut self, target: &BigUint, limits: &Limits, pause: Instant) -> Result<()> {
        while self.generation < *target {
            self.take_turn(target, limits, pause)?;
            if Instant::now() >= pause {
                break;
            }
        }
        Ok(())
    }

    fn reuse(&self) -> f64 {
        self.field.fraction_skipped()
    }

    fn bytes(&self) -> u64 {
        self.field.bytes() + self.repeats.bytes()
    }

    fn set_memory(&mut self, bytes: u64) {
        self.field.set_claim(Settings::default().with_memory(bytes).claim());
    }

    fn tree(&mut self) -> Result<Tree> {
        if self.field.is_over_half_full() {
            self.repeats.forget_snapshot();
        }
        self.field.tree()
    }

    fn population(&mut self) -> Result<BigUint> {
        Ok(self.field.population().into())
    }

    fn bounding_box(&mut self) -> Result<Option<Rect>> {
        Ok(self.field.bounds().and_then(Area::to_rect))
    }

    fn occupied_leaves(&mut self) -> Result<BigUint> {
        Ok(self.field.occupied_leaves().into())
    }
}
