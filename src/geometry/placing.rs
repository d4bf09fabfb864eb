//! Steps that advance, turn and move a pattern, as they are written after `@`.

use super::orientation::{ORIENTATION_NAMES, Orientation};
use super::rect::parse_coordinate;
use crate::count::parse_count;
use crate::error::{Error, Result, quoted};
use num_bigint::{BigInt, BigUint};
use num_traits::Zero;
use serde::Serialize;
use serde_with::{DisplayFromStr, SerializeDisplay, serde_as};
use std::fmt;
use std::str::FromStr;

/// A list of steps that advance, turn and move a pattern. The steps are written with commas between them, and applied
/// from left to right.
///
/// | Step | Does |
/// |---|---|
/// | `genN` | Advances N generations |
/// | `gen-N` | Goes back N generations: see [`Pattern::rewound`](crate::Pattern::rewound) |
/// | An [`Orientation`] | Rotates or reflects the pattern. The bounding box keeps its top-left corner |
/// | `X,Y` | Puts that corner at (X, Y) |
///
/// ```
/// let placing: life::analysis::Placing = "gen1,10,-3".parse()?;
/// let blinker = placing.apply(&"3o!".parse()?, &Default::default(), &Default::default())?;
/// assert_eq!(blinker.cells()?, [(10, -3), (10, -2), (10, -1)]);
/// # Ok::<(), life::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, SerializeDisplay)]
pub struct Placing(pub(crate) Vec<Step>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    Advance(BigUint),
    Rewind(BigUint),
    Turn(Orientation),
    MoveTo([BigInt; 2]),
}

impl Placing {
    /// The placing that puts the top-left corner of the bounding box at (`x`, `y`).
    pub fn at(x: impl Into<BigInt>, y: impl Into<BigInt>) -> Self {
        Self(vec![Step::MoveTo([x.into(), y.into()])])
    }

    /// The placing that changes nothing.
    pub(crate) fn same() -> Self {
        Self(vec![Step::Turn(Orientation::SAME)])
    }
}

impl FromStr for Placing {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut words = text.split(',').map(str::trim);
        let mut steps = Vec::new();
        while let Some(word) = words.next() {
            let lower = word.to_ascii_lowercase();
            steps.push(if let Some(count) = lower.strip_prefix("gen-") {
                Step::Rewind(parse_count(count)?)
            } else if let Some(count) = lower.strip_prefix("gen") {
                Step::Advance(parse_count(count)?)
            } else if is_number(word) {
                let lone = || Error::Invalid(format!("{} needs a second number: write a place as X,Y", quoted(word)));
                let y = words.next().filter(|y| is_number(y)).ok_or_else(lone)?;
                Step::MoveTo([coordinate(word)?, coordinate(y)?])
            } else {
                Step::Turn(word.parse().map_err(|_| {
                    let fault = if word.is_empty() { "a step is missing".into() } else { quoted(word) + " is no step" };
                    Error::Invalid(format!("{fault}; after `@` write genN, X,Y, {ORIENTATION_NAMES}"))
                })?)
            });
        }
        Ok(Self(steps))
    }
}

fn is_number(word: &str) -> bool {
    word.trim_start_matches(['-', '+']).starts_with(|c: char| c.is_ascii_digit())
}

fn coordinate(word: &str) -> Result<BigInt> {
    // `gen1,000,000` must not be read as one generation and the place (0, 0).
    if word.len() == 3 && word.starts_with('0') {
        return Err(Error::Invalid("commas separate the steps after `@`; write 1000000, 1_000_000 or 1e6".into()));
    }
    parse_coordinate(word.strip_prefix('+').unwrap_or(word))
}

impl fmt::Display for Placing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spell = |step: &Step| match step {
            Step::Advance(generations) => format!("gen{generations}"),
            Step::Rewind(generations) => format!("gen-{generations}"),
            Step::Turn(orientation) => orientation.to_string(),
            Step::MoveTo([x, y]) => format!("{x},{y}"),
        };
        f.pad(&self.0.iter().map(spell).collect::<Vec<_>>().join(","))
    }
}

/// The position, orientation and phase of a copy of a pattern. The copy is `PATTERN@genPHASE,ORIENTATION,X,Y`.
#[serde_as]
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Pose {
    /// The leftmost column of the copy.
    #[serde_as(as = "DisplayFromStr")]
    pub x: BigInt,
    /// The top row of the copy.
    #[serde_as(as = "DisplayFromStr")]
    pub y: BigInt,
    /// How the pattern is turned, once it has been advanced.
    pub orientation: Orientation,
    /// The generations by which the pattern is advanced.
    #[serde_as(as = "DisplayFromStr")]
    pub phase: u64,
}

impl Pose {
    pub(crate) fn new([x, y]: [impl Into<BigInt>; 2], orientation: Orientation, phase: u64) -> Self {
        Self { x: x.into(), y: y.into(), orientation, phase }
    }

    /// Returns the steps that make the copy, leaving out a phase of 0 and an unchanged orientation.
    pub fn placing(&self) -> Placing {
        let steps = [
            (!self.phase.is_zero()).then(|| Step::Advance(self.phase.into())),
            (self.orientation != Orientation::SAME).then_some(Step::Turn(self.orientation)),
            Some(Step::MoveTo([self.x.clone(), self.y.clone()])),
        ];
        Placing(steps.into_iter().flatten().collect())
    }
}

/// Serializes a [`Pose`] as the text of its placing, and reads that again.
pub(crate) mod as_placing {
    use super::{Orientation, Placing, Pose, Step};
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(pose: &Pose, serializer: S) -> Result<S::Ok, S::Error> {
        pose.placing().serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Pose, D::Error> {
        let placing: Placing = String::deserialize(deserializer)?.parse().map_err(D::Error::custom)?;
        let mut pose = Pose::new([0, 0], Orientation::SAME, 0);
        for step in placing.0.iter().cloned() {
            match step {
                Step::Advance(phase) => pose.phase = u16::try_from(phase).unwrap_or(0).into(),
                Step::Rewind(_) => {}
                Step::Turn(orientation) => pose.orientation = orientation,
                Step::MoveTo(corner) => [pose.x, pose.y] = corner,
            }
        }
        if pose.placing() == placing { Ok(pose) } else { Err(D::Error::custom("a placing is not that of a pose")) }
    }
}
