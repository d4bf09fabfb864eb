//! A rotation or reflection of the lattice, followed by a translation.

use super::area::{Area, Point, plus};
use super::orientation::Orientation;

/// An orientation about the cell (0, 0), followed by a translation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Motion {
    pub orientation: Orientation,
    pub offset: Point,
}

impl Motion {
    pub fn translation(offset: Point) -> Self {
        Self { orientation: Orientation::default(), offset }
    }

    pub fn apply(self, cell: Point) -> Point {
        plus(self.orientation.apply(cell), self.offset)
    }

    /// The image of an area that is not empty.
    pub fn apply_to_area(self, area: Area) -> Area {
        Area::around([self.apply(area.start), self.apply(area.end.map(|at| at - 1))])
    }

    pub fn inverse(self) -> Self {
        let orientation = self.orientation.inverse();
        Self { orientation, offset: orientation.apply(self.offset).map(|at| -at) }
    }

    /// The motion that does `first` and then `self`.
    pub fn after(self, first: Self) -> Self {
        Self { orientation: self.orientation.after(first.orientation), offset: self.apply(first.offset) }
    }
}
