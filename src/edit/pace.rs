//! How fast a pattern plays.

use crate::error::{Error, Result};
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, ToPrimitive, Zero};
use std::fmt;
use std::time::Duration;

/// The steps a second that count as one in every frame. Thirty frames a second look smooth.
const EVERY_FRAME: u32 = 30;
/// The most steps a second that a screen can show.
const MOST_STEPS: u32 = 60;
/// The steps a second by default, and the next rate below [`EVERY_FRAME`].
const USUAL_STEPS: u32 = 16;
/// The most bits in a step: about 10^1200 generations, which leaves hours of play before the generation limit.
const LONGEST_STEP_BITS: u64 = 4000;

/// A playback speed: so many generations in a step, and so many steps a second. The default is 16 steps of one generation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pace {
    steps_per_second: u32,
    /// A step is `factor` * 2^`twos` * 5^`fives` generations, which holds any that can be typed in a few words.
    factor: u64,
    twos: u32,
    fives: u32,
}

impl Default for Pace {
    fn default() -> Self {
        Self { steps_per_second: USUAL_STEPS, factor: 1, twos: 0, fives: 0 }
    }
}

impl Pace {
    /// Creates a pace of 1 to 60 steps a second. A step is a number of up to 19 digits, times any powers of 2 and of 10.
    pub fn new(generations: &BigUint, steps_per_second: u32) -> Result<Self> {
        if !(1..=MOST_STEPS).contains(&steps_per_second) {
            return Err(Error::Invalid(format!(
                "there can be 1 to {MOST_STEPS} steps a second; larger steps go faster"
            )));
        }
        let twos =
            generations.trailing_zeros().ok_or_else(|| Error::Invalid("a step is 1 generation or more".into()))?;
        if generations.bits() > LONGEST_STEP_BITS {
            return Err(Error::TooLarge(format!("a step must be less than 2^{LONGEST_STEP_BITS} generations")));
        }
        let (mut factor, mut fives) = (generations >> twos, 0);
        while let (fifth, rest) = factor.div_rem(&5u8.into())
            && rest.is_zero()
        {
            (factor, fives) = (fifth, fives + 1);
        }
        let factor =
            factor.to_u64().ok_or_else(|| Error::TooLarge("a step can have at most 19 significant digits".into()))?;
        Ok(Self { steps_per_second, factor, twos: twos as u32, fives })
    }

    /// Returns the speed doubled `times` times, or halved if that is negative, clamped to the range of speeds. Steps get
    /// larger once there is one in every frame.
    #[must_use]
    pub fn doubled(self, times: i32) -> Self {
        let changes = std::iter::successors(Some(self), |pace| if times < 0 { pace.slower() } else { pace.faster() });
        changes.take((times.unsigned_abs() as usize).saturating_add(1)).last().unwrap_or(self)
    }

    fn faster(self) -> Option<Self> {
        if self.steps_per_second < EVERY_FRAME {
            return Some(Self { steps_per_second: (2 * self.steps_per_second).min(EVERY_FRAME), ..self });
        }
        (self.generations().bits() < LONGEST_STEP_BITS).then_some(Self { twos: self.twos + 1, ..self })
    }

    fn slower(self) -> Option<Self> {
        match self.steps_per_second {
            EVERY_FRAME.. if self.twos > 0 => Some(Self { twos: self.twos - 1, ..self }),
            EVERY_FRAME => Some(Self { steps_per_second: USUAL_STEPS, ..self }),
            1 => None,
            steps => Some(Self { steps_per_second: steps / 2, ..self }),
        }
    }

    /// The generations in one step.
    pub fn generations(self) -> BigUint {
        (BigUint::from(5u8).pow(self.fives) * self.factor) << self.twos
    }

    /// The number of steps in a second, if the engine keeps up.
    pub fn steps_per_second(self) -> u32 {
        self.steps_per_second
    }

    /// The time from one step to the next.
    pub fn interval(self) -> Duration {
        Duration::from_secs(1) / self.steps_per_second
    }

    /// Returns the generations in one step as text that [`parse_count`](crate::parse_count) reads, like `30`, `2^40` or `5e9`.
    /// A step that is no such round number has all its digits.
    pub fn step_text(self) -> String {
        /// The lowest powers that are shorter than their digits, or no longer known by them.
        const LEAST_TWOS: u32 = 10;
        const LEAST_TENS: u32 = 5;
        let tens = self.twos.min(self.fives);
        match (self.factor, self.fives) {
            (1, 0) if self.twos >= LEAST_TWOS => format!("2^{}", self.twos),
            _ if tens >= LEAST_TENS => format!("{}e{tens}", self.generations() / BigUint::from(10u8).pow(tens)),
            _ => self.generations().to_string(),
        }
    }
}

/// Formats the speed like `16 a second`, `8 a frame`, `2^40 a frame` or `4 × 30 a second`.
impl fmt::Display for Pace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.steps_per_second {
            EVERY_FRAME => write!(f, "{} a frame", self.step_text()),
            steps if self.generations().is_one() => write!(f, "{steps} a second"),
            steps => write!(f, "{steps} × {} a second", self.step_text()),
        }
    }
}
