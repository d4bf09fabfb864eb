//! The classes that `identify` and `census` put patterns in.

use serde_with::SerializeDisplay;
use std::fmt;

/// How a pattern behaves in the long run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, SerializeDisplay)]
#[non_exhaustive]
pub enum Kind {
    /// It stops changing.
    StillLife,
    /// It repeats in place.
    Oscillator,
    /// It repeats in another place.
    Spaceship,
    /// A gun or a puffer. This rests on evidence, not on proof.
    LinearGrowth,
    /// A breeder or a spacefiller. This rests on evidence too.
    QuadraticGrowth,
    /// No cell is left.
    Dies,
    /// It ends as periodic objects that never meet again.
    Settles,
    /// A limit was reached first.
    #[default]
    Unknown,
}

impl Kind {
    pub(crate) fn of_growth(degree: usize) -> Self {
        if degree == 1 { Self::LinearGrowth } else { Self::QuadraticGrowth }
    }
}

/// The name in JSON: `still_life`, `linear_growth` and so on.
impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::StillLife => "still_life",
            Self::Oscillator => "oscillator",
            Self::Spaceship => "spaceship",
            Self::LinearGrowth => "linear_growth",
            Self::QuadraticGrowth => "quadratic_growth",
            Self::Dies => "dies",
            Self::Settles => "settles",
            Self::Unknown => "unknown",
        })
    }
}
