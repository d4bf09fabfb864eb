//! The ways to make one pattern of two, cell by cell.

use crate::kernel::Scale;
use crate::kernel::bits::Leaf;

#[derive(Clone, Copy)]
pub(crate) enum Overlay {
    /// Where both have a cell, the second one's state counts.
    Union,
    /// The cells whose states differ, with the second one's state if it has a cell there.
    Xor,
    /// The first one's cells where the second has any.
    Intersection,
    /// The first one's cells where the second has none.
    Difference,
}

impl Overlay {
    pub(super) fn state(self, ours: u8, theirs: u8) -> u8 {
        match self {
            Self::Xor if ours == theirs => 0,
            Self::Union | Self::Xor if theirs != 0 => theirs,
            Self::Intersection if theirs == 0 => 0,
            Self::Difference if theirs != 0 => 0,
            _ => ours,
        }
    }

    pub(super) fn leaf(self, scale: Scale, ours: &Leaf, theirs: &Leaf) -> Leaf {
        match (scale, self) {
            (Scale::BIT, Self::Union) => ours.merged(theirs, |ours, theirs| ours | theirs),
            (Scale::BIT, Self::Xor) => ours.merged(theirs, |ours, theirs| ours ^ theirs),
            (Scale::BIT, Self::Intersection) => ours.merged(theirs, |ours, theirs| ours & theirs),
            (Scale::BIT, Self::Difference) => ours.merged(theirs, |ours, theirs| ours & !theirs),
            _ => Leaf::from_states(scale, |x, y| self.state(ours.state(scale, x, y), theirs.state(scale, x, y))),
        }
    }
}
