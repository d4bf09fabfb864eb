//! The classes that `identify` and `census` put patterns in.

use serde::Serialize;
use std::fmt;

/// How a pattern behaves in the long run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[non_exhaustive]
pub enum Kind {
    /// The pattern stops changing.
    StillLife,
    /// The pattern repeats in place.
    Oscillator,
    /// The pattern repeats in another place.
    Spaceship,
    /// A gun or a puffer. This rests on evidence, not on proof.
    LinearGrowth,
    /// A breeder or a spacefiller. This rests on evidence, not on proof.
    QuadraticGrowth,
    /// No cell is left.
    Dies,
    /// The pattern ends as periodic objects that never meet again.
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
        self.serialize(f)
    }
}
