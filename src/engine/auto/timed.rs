//! Measuring an engine's speed as it runs.

use crate::count::to_float;
use crate::engine::interface::Engine;
use crate::error::Result;
use crate::limits::Limits;
use crate::platform::clock::{Instant, SLOWNESS};
use num_bigint::BigUint;
use std::time::Duration;

/// A reading is kept only at this many times the time of the last one, so that a run of years has a few hundred.
const READING_RATIO: f64 = 1.1;
/// Speed is measured from the last reading before this fraction of the time so far. An engine's start, with its empty
/// caches, says little about its future.
const SPEED_FROM: f64 = 0.6;

/// How many generations an engine had advanced after some seconds of work.
#[derive(Clone, Copy, Default)]
struct Reading {
    seconds: f64,
    generations: f64,
}

/// A source of the current time. Tests pass one that moves only when their engines work.
pub(super) type Clock = Box<dyn Fn() -> Instant + Send>;

/// An engine with a record of its progress over time.
pub(super) struct TimedEngine {
    pub engine: Box<dyn Engine>,
    /// How long the engine has worked. Like all times in `auto`, this is in the seconds that native code would take:
    /// the real time divided by [`SLOWNESS`].
    pub seconds: f64,
    /// The engine's speed at the last review in which it was the leader, or 0.
    pub speed_at_review: f64,
    /// The generations that the engine has completed in that time.
    generations: f64,
    /// Samples of the engine's progress, oldest first.
    readings: Vec<Reading>,
}

impl TimedEngine {
    pub fn new(engine: Box<dyn Engine>) -> Self {
        Self { engine, seconds: 0.0, speed_at_review: 0.0, generations: 0.0, readings: vec![Reading::default()] }
    }

    /// Advances towards `target` for about `seconds`, or until `pause`. Returns the seconds that it took.
    pub fn run(
        &mut self,
        target: &BigUint,
        limits: &Limits,
        seconds: f64,
        pause: Instant,
        clock: &Clock,
    ) -> Result<f64> {
        let began = clock();
        let from = self.engine.generation().clone();
        let until_pause = pause.saturating_duration_since(began).as_secs_f64();
        self.engine.advance(target, limits, began + Duration::from_secs_f64(until_pause.min(seconds * SLOWNESS)))?;
        let taken = (clock() - began).as_secs_f64() / SLOWNESS;
        self.seconds += taken;
        self.generations += to_float(&(self.engine.generation() - from));
        if self.readings.last().is_some_and(|last| self.seconds > READING_RATIO * last.seconds) {
            self.readings.push(self.reading());
        }
        Ok(taken)
    }

    /// Returns the progress so far, including the finished part of a step in flight.
    fn reading(&self) -> Reading {
        Reading { seconds: self.seconds, generations: self.generations + self.engine.work_in_flight(&1u8.into()) }
    }

    /// Returns the engine's generations a second, over about the later half of its time.
    pub fn speed(&self) -> f64 {
        let now = self.reading();
        if now.generations.is_infinite() {
            // The count has overflowed a float, so no difference can be taken.
            return f64::INFINITY;
        }
        let earlier = self.readings.iter().rfind(|reading| reading.seconds <= SPEED_FROM * now.seconds);
        let earlier = earlier.copied().unwrap_or_default();
        let speed = (now.generations - earlier.generations).max(0.0) / (now.seconds - earlier.seconds);
        // The speed is NaN if no time has passed yet.
        if speed.is_nan() { f64::INFINITY } else { speed }
    }
}
