//! The rotations and reflections of the square lattice and of the hexagonal one.
//!
//! ~~~text
//! a b .       a b      A hexagonal rule leaves out two corners of the 3x3 square, which shears the lattice.
//! f * c      f * c     A sixth of a turn takes each letter to the next.
//! . e d       e d
//! ~~~

use super::area::Point;
use super::rect::Rect;
use crate::error::{Error, Result, quoted};
use serde_with::SerializeDisplay;
use std::fmt;
use std::ops::{Neg, Sub};
use std::str::FromStr;

/// One of the eight symmetries of a square, or of the twelve of a hexagon. Rotations are clockwise, with y growing
/// down.
///
/// A square's symmetries are named `same`, `rot90`, `rot180`, `rot270`, `flipx`, `flipy`, `swap` and
/// `antiswap`. A hexagon shares `same`, `rot180`, `swap` and `antiswap`. Its other rotations are `rot60`, `rot120`,
/// `rot240` and `rot300`, and its other reflections are `swap` followed by one of those: `swap60` to `swap300`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, SerializeDisplay)]
pub struct Orientation {
    /// Whether x and y change places, which happens first.
    pub(crate) swap: bool,
    /// Whether x, and whether y, is negated after the swap.
    pub(crate) negate: [bool; 2],
    /// The number of 60-degree rotations applied last: 0, 1 or 2. The symmetries of a square have none.
    pub(crate) sixths: u8,
}

impl Orientation {
    /// Leaves a pattern as it is.
    pub const SAME: Self = Self::of_square(false, [false, false]);
    /// A quarter turn: (x, y) goes to (-y, x).
    pub const ROT_90: Self = Self::of_square(true, [true, false]);
    /// A half turn: (x, y) goes to (-x, -y).
    pub const ROT_180: Self = Self::of_square(false, [true, true]);
    /// Three quarter turns: (x, y) goes to (y, -x).
    pub const ROT_270: Self = Self::of_square(true, [false, true]);
    /// Left and right change places: (x, y) goes to (-x, y).
    pub const FLIP_X: Self = Self::of_square(false, [true, false]);
    /// Top and bottom change places: (x, y) goes to (x, -y).
    pub const FLIP_Y: Self = Self::of_square(false, [false, true]);
    /// The reflection in the falling diagonal: (x, y) goes to (y, x).
    pub const SWAP_XY: Self = Self::of_square(true, [false, false]);
    /// The reflection in the rising diagonal: (x, y) goes to (-y, -x).
    pub const SWAP_XY_FLIP: Self = Self::of_square(true, [true, true]);
    /// A sixth of a turn on the hexagonal lattice: (x, y) goes to (x - y, x).
    pub const ROT_60: Self = Self::SAME.then_sixths(1);

    /// Every orientation with its name, starting with the eight of a square. Where several give the same cells, reports
    /// name the first.
    const NAMED: [(Self, &str); 16] = [
        (Self::SAME, "same"),
        (Self::ROT_90, "rot90"),
        (Self::ROT_180, "rot180"),
        (Self::ROT_270, "rot270"),
        (Self::FLIP_X, "flipx"),
        (Self::FLIP_Y, "flipy"),
        (Self::SWAP_XY, "swap"),
        (Self::SWAP_XY_FLIP, "antiswap"),
        (Self::ROT_60, "rot60"),
        (Self::SAME.then_sixths(2), "rot120"),
        (Self::ROT_180.then_sixths(1), "rot240"),
        (Self::ROT_180.then_sixths(2), "rot300"),
        (Self::SWAP_XY.then_sixths(1), "swap60"),
        (Self::SWAP_XY.then_sixths(2), "swap120"),
        (Self::SWAP_XY_FLIP.then_sixths(1), "swap240"),
        (Self::SWAP_XY_FLIP.then_sixths(2), "swap300"),
    ];

    pub(crate) const fn of_square(swap: bool, negate: [bool; 2]) -> Self {
        Self { swap, negate, sixths: 0 }
    }

    const fn then_sixths(self, sixths: u8) -> Self {
        Self { sixths, ..self }
    }

    /// The eight symmetries of a square, with [`SAME`](Self::SAME) first.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        Self::NAMED.into_iter().take(8).map(|named| named.0)
    }

    /// The twelve symmetries of a hexagon, with [`SAME`](Self::SAME) first.
    pub fn all_hexagonal() -> impl Iterator<Item = Self> + Clone {
        Self::NAMED.into_iter().map(|named| named.0).filter(|turn| turn.negate[0] == turn.negate[1])
    }

    /// Returns the symmetry of a hexagon that looks most like this symmetry of a square on the screen.
    pub(crate) fn on_hexagons(self) -> Self {
        match self {
            Self::ROT_90 => Self::ROT_60,
            Self::ROT_270 => Self::ROT_180.then_sixths(2),
            Self::FLIP_X => Self::SWAP_XY.then_sixths(1),
            Self::FLIP_Y => Self::SWAP_XY_FLIP.then_sixths(1),
            shared => shared,
        }
    }

    /// Turns a cell about the cell (0, 0).
    #[inline]
    pub(crate) fn apply(self, cell: Point) -> Point {
        self.apply_to(cell)
    }

    /// Turns a cell as [`apply`](Self::apply) does, with coordinates of any numeric type.
    #[inline]
    pub(crate) fn apply_to<T: Clone + Neg<Output = T> + Sub<Output = T>>(self, [x, y]: [T; 2]) -> [T; 2] {
        let [x, y] = if self.swap { [y, x] } else { [x, y] };
        let cell = [if self.negate[0] { -x } else { x }, if self.negate[1] { -y } else { y }];
        (0..self.sixths).fold(cell, |[x, y], _| [x.clone() - y, x])
    }

    pub(crate) fn inverse(self) -> Self {
        Self::taking(self.apply(Self::PROBE), Self::PROBE)
    }

    /// Returns the orientation that does `first` and then this. Both must be a square's, or both a hexagon's.
    pub(crate) fn after(self, first: Self) -> Self {
        Self::taking(Self::PROBE, self.apply(first.apply(Self::PROBE)))
    }

    /// No two orientations take this cell to the same place.
    const PROBE: Point = [1, 3];

    fn taking(from: Point, to: Point) -> Self {
        Self::NAMED
            .into_iter()
            .map(|named| named.0)
            .find(|it| it.apply(from) == to)
            .expect("the orientations form groups")
    }
}

impl fmt::Display for Orientation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Self::NAMED.iter().find(|named| named.0 == *self).expect("every orientation has a name").1)
    }
}

impl FromStr for Orientation {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let named = Self::NAMED.iter().find(|named| named.1.eq_ignore_ascii_case(name.trim()));
        named.map(|named| named.0).ok_or_else(|| Error::Invalid(format!("{} is not {ORIENTATION_NAMES}", quoted(name))))
    }
}

/// The valid orientation names, as error messages list them.
pub(crate) const ORIENTATION_NAMES: &str = "same, rot90, rot180, rot270, flipx, flipy, swap or antiswap, or on hexagons \
                                            rot60, rot120, rot240, rot300, swap60, swap120, swap240 or swap300";

impl Rect {
    /// The smallest rectangle that holds this one once it is turned about the cell (0, 0).
    pub(crate) fn turned(&self, orientation: Orientation) -> Self {
        let Self { min, max } = self;
        let corners = [[min, min], [max, min], [min, max], [max, max]].map(|[x, y]| [x[0].clone(), y[1].clone()]);
        let cells =
            corners.map(|corner| orientation.apply_to(corner)).map(|cell| Self { min: cell.clone(), max: cell });
        cells.into_iter().reduce(|all, cell| all.union(&cell)).expect("there are four corners")
    }
}
