//! The symmetry that a search demands of each generation.

use crate::analysis::Symmetry;
use crate::error::{Error, Result, quoted};
use crate::geometry::{Motion, Orientation};
use serde_with::{DeserializeFromStr, SerializeDisplay};
use std::fmt;
use std::str::FromStr;

/// The names that ship searches use, with Catagolue's names for the same symmetries.
const ALIASES: [(&str, &str); 4] = [("asymmetric", "C1"), ("odd", "D2_+1"), ("even", "D2_+2"), ("gutter", "D2_+1")];

/// A symmetry by Catagolue's name, such as `C2_4` or `D2_x`, or by the name that ship searches use: `asymmetric`, `odd`,
/// `even` or `gutter`. A pattern with more symmetry has it too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, SerializeDisplay, DeserializeFromStr)]
pub struct SearchSymmetry {
    symmetry: Symmetry,
    /// Whether the cells on the mirror's axis stay empty.
    pub(in crate::search) has_gutter: bool,
}

impl SearchSymmetry {
    /// Returns the four symmetries that an orthogonal ship can have.
    pub(in crate::search) fn of_ships() -> [Self; 4] {
        ALIASES.map(|(alias, _)| alias.parse().expect("an alias names a symmetry"))
    }

    /// Returns the group, transposed from a soup's so that a single mirror is upright, as that of a ship that moves up is.
    fn group(self) -> impl Iterator<Item = Motion> {
        let transpose = Motion { orientation: Orientation::SWAP_XY, offset: [0, 0] };
        let group = self.symmetry.group().expect("a shape was refused when it was parsed");
        group.into_iter().map(move |motion| transpose.after(motion).after(transpose))
    }

    /// Returns the group about the origin, with the identity first.
    pub(in crate::search) fn motions(self) -> Vec<Motion> {
        self.group().collect()
    }

    /// Returns the rotations and reflections, with the identity first.
    pub(in crate::search) fn orientations(self) -> Vec<Orientation> {
        self.group().map(|motion| motion.orientation).collect()
    }

    /// Returns whether a symmetric pattern's side along an axis is odd, or `None` if it can be either.
    pub(in crate::search) fn has_odd_side(self, axis: usize) -> Option<bool> {
        let reverses_axis = |motion: &Motion| !motion.orientation.swap && motion.orientation.negate[axis];
        self.group().find(reverses_axis).map(|motion| motion.offset[axis] == 0)
    }

    /// Returns the largest box within `size` that has the symmetry about its centre.
    pub(in crate::search) fn box_within(self, size: [i64; 2]) -> [i64; 2] {
        let is_square = self.group().any(|motion| motion.orientation.swap);
        [0, 1].map(|axis| {
            let side = if is_square { size[0].min(size[1]) } else { size[axis] };
            side - i64::from(self.has_odd_side(axis) == Some(side % 2 == 0))
        })
    }
}

impl FromStr for SearchSymmetry {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let alias = ALIASES.iter().find(|(alias, _)| alias.eq_ignore_ascii_case(name.trim()));
        let symmetry =
            alias.map_or(name.trim(), |alias| alias.1).parse::<Symmetry>().ok().filter(|it| it.group().is_some());
        let names = "asymmetric, odd, even, gutter, C1, C2_1, C2_2, C2_4, C4_1, C4_4, D2_x, D2_+1, D2_+2, D4_+1, D4_+2, \
                     D4_+4, D4_x1, D4_x4, D8_1, D8_4";
        let symmetry =
            symmetry.ok_or_else(|| Error::Invalid(format!("{} is not one of the symmetries {names}", quoted(name))))?;
        Ok(Self { symmetry, has_gutter: alias == ALIASES.last() })
    }
}

impl fmt::Display for SearchSymmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match Self::of_ships().iter().position(|other| other == self) {
            Some(alias) => f.pad(ALIASES[alias].0),
            None => self.symmetry.fmt(f),
        }
    }
}
