//! How fast a pattern plays.

use num_bigint::BigUint;
use std::fmt;
use std::time::Duration;

/// The time between frames. Thirty frames a second look smooth.
const FRAME: Duration = Duration::from_millis(33);
/// The first level that steps in every frame: 2^5 a second would be more than one a frame.
const EVERY_FRAME: u32 = 5;
/// The highest level: about 10^1200 generations a frame, which leaves hours of play before the generation limit.
const FASTEST: u32 = 4000;

/// A playback speed, from one generation a second to 2^k a frame. Each speed is twice the one before. The default is 16
/// a second.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pace {
    level: u32,
}

impl Default for Pace {
    fn default() -> Self {
        Self { level: EVERY_FRAME - 1 }
    }
}

impl Pace {
    /// Returns the speed doubled `times` times, or halved if that is negative, clamped to the range of speeds.
    #[must_use]
    pub fn doubled(self, times: i32) -> Self {
        Self { level: self.level.saturating_add_signed(times).min(FASTEST) }
    }

    /// The generations in one step.
    pub fn generations(self) -> BigUint {
        BigUint::from(1u8) << self.level.saturating_sub(EVERY_FRAME)
    }

    /// The time from one step to the next.
    pub fn interval(self) -> Duration {
        if self.level >= EVERY_FRAME { FRAME } else { Duration::from_secs(1) / (1 << self.level) }
    }
}

/// Formats the speed like `16 a second`, `8 a frame` or `2^40 a frame`.
impl fmt::Display for Pace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.level.checked_sub(EVERY_FRAME) {
            None => write!(f, "{} a second", 1 << self.level),
            Some(exponent @ 0..10) => write!(f, "{} a frame", 1 << exponent),
            Some(exponent) => write!(f, "2^{exponent} a frame"),
        }
    }
}
