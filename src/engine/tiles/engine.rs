//! The field as a backend: long runs, on threads, with jumps once everything repeats.

use super::field::{Field, LARGE_VISIT};
use super::repeats::RepeatFinder;
use crate::engine::backend::Backend;
use crate::engine::interface::Engine;
use crate::engine::settings::Settings;
use crate::engine::teamwork::Teamwork;
use crate::error::{Result, Stop};
use crate::geometry::{Area, Rect};
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::pattern::tree::Tree;
use crate::platform::clock::Instant;
use crate::platform::threads;
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use std::sync::OnceLock;

/// How many tiles to step between looks at the clock: a few tenths of a millisecond.
const TILES_PER_POLL: usize = 1024;
/// A tile is 2.25 leaves large, and some of those are empty.
const LEAVES_PER_TILE: usize = 2;

pub(in crate::engine) struct Tiles {
    field: Field,
    repeats: RepeatFinder,
    generation: BigUint,
    /// How many tiles this turn has stepped, and one more for each visit.
    work: usize,
    threads: usize,
    teamwork: Teamwork,
    /// Started for the first turn with helpers, unless the system refuses the threads.
    pool: OnceLock<Option<rayon::ThreadPool>>,
}

impl Tiles {
    pub fn new(pattern: &Pattern, settings: &Settings) -> Result<Self> {
        let mut engine = Self {
            field: Field::new(pattern.rule(), pattern.grid(), settings)?,
            repeats: RepeatFinder::default(),
            generation: BigUint::ZERO,
            work: 0,
            threads: settings.threads(),
            teamwork: Teamwork::new(settings.threads()),
            pool: OnceLock::new(),
        };
        engine.load(pattern)?;
        Ok(engine)
    }

    /// Runs with helpers or without, until that is to be decided again.
    fn take_turn(&mut self, target: &BigUint, pause: Instant) -> Result<(), Stop> {
        let began = Instant::now();
        let end = self.teamwork.time_left().map_or(pause, |left| pause.min(began + left));
        let is_helped = self.teamwork.is_helped() && self.field.active_tiles() > LARGE_VISIT;
        let started = std::mem::take(&mut self.pool);
        let pool = is_helped.then(|| started.get_or_init(|| threads::pool(self.threads)).as_ref()).flatten();
        self.field.is_parallel = pool.is_some();
        let outcome = match pool {
            // The whole turn runs in the pool, whose threads then stay awake from visit to visit.
            Some(pool) => pool.install(|| self.run(target, end)),
            None => self.run(target, end),
        };
        self.pool = started;
        self.teamwork.record(std::mem::take(&mut self.work), began.elapsed());
        outcome
    }

    fn run(&mut self, target: &BigUint, pause: Instant) -> Result<(), Stop> {
        while self.generation < *target {
            if let Some(period) = self.repeats.period {
                // Whole periods change nothing.
                self.generation = target - (target - &self.generation) % period;
            }
            let remaining = (target - &self.generation).to_u64().unwrap_or(u64::MAX);
            // A big number is too slow to add to after every visit.
            let mut done = 0;
            let outcome = self.visit_until_poll(remaining, &mut done);
            self.generation += done;
            outcome?;
            if Instant::now() >= pause {
                break;
            }
        }
        Ok(())
    }

    /// Runs up to `remaining` generations, and counts them in `done`.
    fn visit_until_poll(&mut self, remaining: u64, done: &mut u64) -> Result<(), Stop> {
        let mut tiles_stepped = 0;
        while *done < remaining && tiles_stepped < TILES_PER_POLL {
            let generations = (remaining - *done).min(self.field.longest_visit().into()) as u32;
            self.field.visit(generations)?;
            *done += u64::from(generations);
            // A visit of no tiles takes time too.
            tiles_stepped += self.field.active_tiles() + 1;
            self.repeats.observe(&self.field, generations, remaining - *done);
        }
        self.work += tiles_stepped;
        Ok(())
    }
}

impl Engine for Tiles {
    fn backend(&self) -> Backend {
        Backend::Tiles
    }

    fn load(&mut self, pattern: &Pattern) -> Result<()> {
        self.repeats = RepeatFinder::default();
        self.generation = pattern.generation().clone();
        self.field.load_pattern(pattern)
    }

    fn generation(&self) -> &BigUint {
        &self.generation
    }

    fn advance(&mut self, target: &BigUint, _: &Limits, pause: Instant) -> Result<()> {
        while self.generation < *target {
            self.take_turn(target, pause)?;
            if Instant::now() >= pause {
                break;
            }
        }
        Ok(())
    }

    /// The share of the tiles that sleep.
    fn reuse(&self) -> f64 {
        1.0 - self.field.active_tiles() as f64 / self.field.atlas.len().max(1) as f64
    }

    fn bytes(&self) -> u64 {
        self.field.atlas.bytes() + self.repeats.bytes()
    }

    fn set_memory(&mut self, bytes: u64) {
        self.field.atlas.claim = Settings::default().with_memory(bytes).claim();
    }

    fn tree(&mut self) -> Result<Tree> {
        let is_over_half_full = 2 * self.field.atlas.sites.len() as u64 > self.field.atlas.limit();
        if is_over_half_full {
            self.repeats.forget_snapshot();
        }
        self.field.to_tree()
    }

    fn population(&mut self) -> Result<BigUint> {
        Ok(self.field.count_cells().into())
    }

    fn bounding_box(&mut self) -> Result<Option<Rect>> {
        Ok(self.field.bounding_area().and_then(Area::to_rect))
    }

    fn occupied_leaves(&mut self) -> Result<BigUint> {
        Ok((LEAVES_PER_TILE * self.field.atlas.len()).into())
    }
}
