//! Abandons a pass through a period early if, at its speed so far, it would exceed the time limit.

use crate::error::Stop;
use crate::limits::Limits;
use crate::platform::clock::Instant;
use std::time::Duration;

/// How long a pass runs before its speed is used to predict whether the rest fits the remaining time.
const TIME_TO_JUDGE_PACE: Duration = Duration::from_millis(200);

/// Times a known number of steps, and fails early if they would not finish within the limits.
pub(crate) struct Pace {
    began: Instant,
    taken: u64,
    total: u64,
}

impl Pace {
    pub fn new(steps: u64) -> Self {
        Self { began: Instant::now(), taken: 0, total: steps }
    }

    /// Counts a finished step. Fails with a timeout if the steps to come would not fit the time that is left.
    pub fn step(&mut self, limits: &Limits) -> Result<(), Stop> {
        limits.check()?;
        self.taken += 1;
        let time = self.began.elapsed();
        let seconds_to_come = time.as_secs_f64() / self.taken as f64 * self.total.saturating_sub(self.taken) as f64;
        let is_too_slow = time > TIME_TO_JUDGE_PACE && seconds_to_come > limits.time_left().as_secs_f64();
        if is_too_slow { Err(Stop::Timeout) } else { Ok(()) }
    }
}
