//! A ship's speed, with its period.

use crate::error::{Error, Result, quoted};
use crate::geometry::Point;
use serde_with::{DeserializeFromStr, SerializeDisplay};
use std::fmt;
use std::str::FromStr;

/// How far a ship moves in its period. It is not in lowest terms: `2c/4` is two cells in a period of 4, and `c/2` is one
/// in a period of 2.
///
/// It is written as `2c/5`, as `c/4d` or `c/4 diagonal`, or as `(2,1)c/6`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, SerializeDisplay, DeserializeFromStr)]
pub struct Speed {
    /// The distance along the main direction, which is at least 1.
    pub(in crate::search) along: u32,
    /// The distance across that direction, which is at most `along`.
    pub(in crate::search) across: u32,
    pub(in crate::search) period: u32,
}

impl Speed {
    /// Returns the speed of a pattern that moves by `displacement` in a period, or `None` if it stays.
    pub(in crate::search) fn of(displacement: Point, period: u32) -> Option<Self> {
        let [dx, dy] = displacement.map(|distance| distance.unsigned_abs() as u32);
        (dx + dy > 0).then_some(Self { along: dx.max(dy), across: dx.min(dy), period })
    }

    /// Returns the same speed with another period, as `c/2` with 4 is `2c/4`. Fails unless the ship then moves by whole
    /// cells.
    pub fn with_period(self, period: u32) -> Result<Self> {
        let scaled = |distance: u32| {
            let product = u64::from(distance) * u64::from(period);
            u32::try_from(product / u64::from(self.period)).ok().filter(|_| product % u64::from(self.period) == 0)
        };
        match (scaled(self.along), scaled(self.across)) {
            (Some(along @ 1..), Some(across)) => Ok(Self { along, across, period }),
            _ => Err(Error::Invalid(format!("at {self}, a ship does not move by whole cells in {period} generations"))),
        }
    }

    fn parse(text: &str) -> Option<Self> {
        let text: String = text.to_ascii_lowercase().split_whitespace().collect();
        let (distance, rest) = text.split_once('c')?;
        let digits = rest.trim_end_matches(|letter: char| letter.is_ascii_alphabetic());
        let period = if digits.is_empty() { 1 } else { digits.strip_prefix('/')?.parse().ok()? };
        let straight = || if distance.is_empty() { Some(1) } else { distance.parse().ok() };
        let pair = distance.strip_prefix('(').and_then(|pair| pair.strip_suffix(')')?.split_once(','));
        let [first, second]: [u32; 2] = match (pair, &rest[digits.len()..]) {
            (Some((first, second)), "" | "oblique") => [first.parse().ok()?, second.parse().ok()?],
            (None, "" | "o" | "orthogonal") => [straight()?, 0],
            (None, "d" | "diagonal") => [straight()?; 2],
            _ => return None,
        };
        let speed = Self { along: first.max(second), across: first.min(second), period };
        (speed.along > 0 && period > 0).then_some(speed)
    }
}

impl FromStr for Speed {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let advice = "write one like c/3, 2c/5, c/4d or (2,1)c/6";
        Self::parse(text).ok_or_else(|| Error::Invalid(format!("{} is not a speed; {advice}", quoted(text))))
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { along, across, period } = *self;
        let factor = if along == 1 { String::new() } else { along.to_string() };
        match across {
            0 => write!(f, "{factor}c/{period} orthogonal"),
            _ if across == along => write!(f, "{factor}c/{period} diagonal"),
            _ => write!(f, "({along},{across})c/{period}"),
        }
    }
}
