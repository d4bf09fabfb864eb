//! The field as a backend: long runs, on threads, with jumps once everything repeats.

use super::field::Field;
use super::repeats::RepeatFinder;
use crate::engine::backend::Backend;
use crate::engine::interface::Engine;
use crate::engine::settings::Settings;
use crate::error::{Result, Stop};
use crate::geometry::{Area, Rect};
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::pattern::tree::Tree;
use crate::platform::clock::Instant;
use crate::platform::threads;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

/// Threads pay from this many active tiles.
const PARALLEL_TILES: usize = 768;
/// How many tiles to step between looks at the clock: a few tenths of a millisecond.
const TILES_PER_POLL: usize = 1024;
/// A tile is 2.25 leaves large, and some of those are empty.
const LEAVES_PER_TILE: usize = 2;

pub(in crate::engine) struct Tiles {
    field: Field,
    repeats: RepeatFinder,
    generation: BigUint,
    /// How many are to be started once the field is large enough.
    threads: usize,
    /// From then on, unless the system refused them.
    pool: Option<rayon::ThreadPool>,
}

impl Tiles {
    pub fn new(pattern: &Pattern, settings: &Settings) -> Result<Self> {
        let mut engine = Self {
            field: Field::new(pattern.rule(), pattern.grid(), settings)?,
            repeats: RepeatFinder::default(),
            generation: BigUint::ZERO,
            threads: settings.threads(),
            pool: None,
        };
        engine.load(pattern)?;
        Ok(engine)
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
        let is_large = self.field.active_tiles() >= PARALLEL_TILES;
        if is_large && self.threads > 1 && self.pool.is_none() {
            self.pool = threads::pool(self.threads);
            // The system is not asked again.
            self.threads = 1;
        }
        self.field.is_parallel = is_large && self.pool.is_some();
        let Some(pool) = self.pool.take_if(|_| is_large) else {
            return Ok(self.run(target, pause)?);
        };
        // The whole slice runs in the pool, whose threads then stay awake from visit to visit.
        let outcome = pool.install(|| self.run(target, pause));
        self.pool = Some(pool);
        Ok(outcome?)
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
