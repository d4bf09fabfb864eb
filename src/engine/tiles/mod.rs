//! Bit tiles, for chaos and for bounded grids, where little repeats.

mod atlas;
mod boundary;
mod cells;
mod cycle;
mod field;

pub(crate) use field::Field;

use super::{Backend, Engine, Settings};
use crate::error::{Result, Stop};
use crate::geometry::{Area, Rect};
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::pattern::tree::Tree;
use cycle::Cycle;
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use std::time::Instant;

/// Threads pay from this many active tiles.
const PARALLEL_TILES: usize = 768;
/// How many tiles to step between looks at the clock.
const TILES_PER_POLL: usize = 1024;

pub(super) struct Tiles {
    field: Field,
    cycle: Cycle,
    generation: BigUint,
    settings: Settings,
    pool: Option<rayon::ThreadPool>,
}

impl Tiles {
    pub fn new(pattern: &Pattern, settings: &Settings) -> Result<Self> {
        let field = Field::new(pattern.rule(), pattern.grid(), settings.simd, settings.memory())?;
        let mut engine =
            Self { field, cycle: Cycle::default(), generation: BigUint::ZERO, settings: settings.clone(), pool: None };
        engine.load(pattern)?;
        Ok(engine)
    }

    fn run(&mut self, target: &BigUint, pause: Instant) -> Result<(), Stop> {
        while self.generation < *target {
            if let Some(period) = self.cycle.period {
                self.generation = target - (target - &self.generation) % period;
            }
            let remaining = (target - &self.generation).to_u64().unwrap_or(u64::MAX);
            let (mut done, mut work, mut outcome) = (0, 0, Ok(()));
            while done < remaining && work < TILES_PER_POLL && outcome.is_ok() {
                let generations = (remaining - done).min(self.field.longest_visit().into()) as u32;
                outcome = self.field.visit(generations).map(|()| {
                    (done, work) = (done + u64::from(generations), work + self.field.activity() + 1);
                    self.cycle.observe(&self.field, generations, remaining - done);
                });
            }
            self.generation += done;
            if outcome.is_err() || Instant::now() >= pause {
                return outcome;
            }
        }
        Ok(())
    }
}

impl Engine for Tiles {
    fn backend(&self) -> Backend {
        Backend::Tiles
    }

    fn load(&mut self, pattern: &Pattern) -> Result<()> {
        (self.cycle, self.generation) = (Cycle::default(), pattern.generation().clone());
        self.field.load(pattern)
    }

    fn generation(&self) -> &BigUint {
        &self.generation
    }

    fn advance(&mut self, target: &BigUint, _: &Limits, pause: Instant) -> Result<()> {
        self.field.is_parallel = self.settings.threads() > 1 && self.field.activity() >= PARALLEL_TILES;
        if !self.field.is_parallel {
            return Ok(self.run(target, pause)?);
        }
        // The whole slice runs in the pool, whose threads then stay awake from visit to visit.
        let pool = self.pool.take().map_or_else(|| self.settings.thread_pool(), Ok)?;
        let outcome = pool.install(|| self.run(target, pause));
        self.pool = Some(pool);
        Ok(outcome?)
    }

    fn bytes(&self) -> u64 {
        self.field.bytes() + self.cycle.bytes()
    }

    fn set_memory(&mut self, bytes: u64) {
        self.field.set_memory(bytes);
    }

    fn tree(&mut self) -> Result<Tree> {
        if 2 * self.field.atlas.sites.len() > self.field.atlas.limit {
            self.cycle.forget_snapshot();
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
        Ok((2 * self.field.atlas.len()).into())
    }
}
