//! Rotations, reflections and translations.

use super::area::{Area, Point, plus};
use crate::error::{Error, Result, quoted};
use crate::serialize::serialize_as_text;
use std::fmt;
use std::str::FromStr;

/// One of the eight symmetries of a square. Rotations are clockwise, with y growing down.
///
/// It is read from and displayed as `same`, `rot90`, `rot180`, `rot270`, `flipx`, `flipy`, `swap` or `antiswap`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Orientation {
    /// Whether x and y change places, which happens first.
    pub(crate) swap: bool,
    /// Whether x, and whether y, then changes its sign.
    pub(crate) negate: [bool; 2],
}

impl Orientation {
    /// Leaves a pattern as it is.
    pub const SAME: Self = Self { swap: false, negate: [false, false] };
    /// A quarter turn: (x, y) goes to (-y, x).
    pub const ROT_90: Self = Self { swap: true, negate: [true, false] };
    /// A half turn: (x, y) goes to (-x, -y).
    pub const ROT_180: Self = Self { swap: false, negate: [true, true] };
    /// Three quarter turns: (x, y) goes to (y, -x).
    pub const ROT_270: Self = Self { swap: true, negate: [false, true] };
    /// Left and right change places: (x, y) goes to (-x, y).
    pub const FLIP_X: Self = Self { swap: false, negate: [true, false] };
    /// Top and bottom change places: (x, y) goes to (x, -y).
    pub const FLIP_Y: Self = Self { swap: false, negate: [false, true] };
    /// The reflection in the falling diagonal: (x, y) goes to (y, x).
    pub const SWAP_XY: Self = Self { swap: true, negate: [false, false] };
    /// The reflection in the rising diagonal: (x, y) goes to (-y, -x).
    pub const SWAP_XY_FLIP: Self = Self { swap: true, negate: [true, true] };

    /// All eight, with [`SAME`](Self::SAME) first.
    pub fn all() -> impl Iterator<Item = Self> {
        let unswapped = [Self::SAME, Self::FLIP_X, Self::FLIP_Y, Self::ROT_180];
        let swapped = [Self::SWAP_XY, Self::ROT_90, Self::ROT_270, Self::SWAP_XY_FLIP];
        unswapped.into_iter().chain(swapped)
    }

    /// With their names. Where several give the same cells, reports name the first.
    const NAMED: [(Self, &str); 8] = [
        (Self::SAME, "same"),
        (Self::ROT_90, "rot90"),
        (Self::ROT_180, "rot180"),
        (Self::ROT_270, "rot270"),
        (Self::FLIP_X, "flipx"),
        (Self::FLIP_Y, "flipy"),
        (Self::SWAP_XY, "swap"),
        (Self::SWAP_XY_FLIP, "antiswap"),
    ];

    /// All eight, with the rotations first.
    pub(crate) fn by_preference() -> impl Iterator<Item = Self> + Clone {
        Self::NAMED.into_iter().map(|named| named.0)
    }

    pub(crate) fn apply(self, [x, y]: Point) -> Point {
        let [x, y] = if self.swap { [y, x] } else { [x, y] };
        [if self.negate[0] { -x } else { x }, if self.negate[1] { -y } else { y }]
    }

    pub(crate) fn inverse(self) -> Self {
        if self.swap { Self { swap: true, negate: [self.negate[1], self.negate[0]] } } else { self }
    }
}

impl fmt::Display for Orientation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Self::NAMED.iter().find(|named| named.0 == *self).expect("all eight have a name").1)
    }
}

impl FromStr for Orientation {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let named = Self::NAMED.iter().find(|named| named.1.eq_ignore_ascii_case(name.trim()));
        let names = "same, rot90, rot180, rot270, flipx, flipy, swap or antiswap";
        named.map(|named| named.0).ok_or_else(|| Error::Invalid(format!("{} is not {names}", quoted(name))))
    }
}

serialize_as_text!(Orientation);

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
        // Each of the eight orientations takes (1, 2) to another place.
        let probe = self.orientation.apply(first.orientation.apply([1, 2]));
        let orientation = Orientation { swap: probe[0].abs() == 2, negate: probe.map(|at| at < 0) };
        Self { orientation, offset: self.apply(first.offset) }
    }
}
