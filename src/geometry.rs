//! Rectangles and the rigid motions of the square lattice. x grows right and y grows down.

use num_bigint::{BigInt, BigUint};
use num_traits::Zero;

/// A rectangle of at least one cell, anywhere on the plane. Its bounds are inclusive.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rect {
    pub(crate) min: [BigInt; 2],
    pub(crate) max: [BigInt; 2],
}

impl Rect {
    /// The rectangle whose top-left cell is (`x`, `y`), or `None` if it would hold no cell.
    pub fn new(
        x: impl Into<BigInt>,
        y: impl Into<BigInt>,
        width: impl Into<BigUint>,
        height: impl Into<BigUint>,
    ) -> Option<Self> {
        let (min, size) = ([x.into(), y.into()], [width.into(), height.into()]);
        let max = [0, 1].map(|axis| &min[axis] + BigInt::from(size[axis].clone()) - 1);
        (!size.iter().any(Zero::is_zero)).then_some(Self { min, max })
    }

    /// The leftmost column.
    pub fn x_min(&self) -> &BigInt {
        &self.min[0]
    }

    /// The top row.
    pub fn y_min(&self) -> &BigInt {
        &self.min[1]
    }

    /// The rightmost column.
    pub fn x_max(&self) -> &BigInt {
        &self.max[0]
    }

    /// The bottom row.
    pub fn y_max(&self) -> &BigInt {
        &self.max[1]
    }

    /// The number of columns.
    pub fn width(&self) -> BigUint {
        self.side(0)
    }

    /// The number of rows.
    pub fn height(&self) -> BigUint {
        self.side(1)
    }

    /// The smallest rectangle that holds both.
    #[must_use]
    pub fn union(&self, other: &Self) -> Self {
        Self {
            min: [0, 1].map(|axis| (&self.min[axis]).min(&other.min[axis]).clone()),
            max: [0, 1].map(|axis| (&self.max[axis]).max(&other.max[axis]).clone()),
        }
    }

    /// Just the cell (0, 0): the frame of an empty pattern.
    pub(crate) fn origin() -> Self {
        Self { min: Default::default(), max: Default::default() }
    }

    pub(crate) fn side(&self, axis: usize) -> BigUint {
        (&self.max[axis] - &self.min[axis] + 1u8).into_parts().1
    }
}

/// A cell near enough to the origin to be listed: `[x, y]`.
pub(crate) type Point = [i64; 2];

/// A rectangle in machine integers, from `start` up to but not including `end`. It may be empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Area {
    pub start: Point,
    pub end: Point,
}

impl Area {
    pub fn sized(start: Point, size: [i64; 2]) -> Self {
        Self { start, end: [start[0] + size[0], start[1] + size[1]] }
    }

    /// The smallest area that holds the cells.
    pub fn around(cells: impl IntoIterator<Item = Point>) -> Self {
        let areas = cells.into_iter().map(|cell| Self::sized(cell, [1, 1]));
        areas.reduce(Self::union).unwrap_or(Self::sized([0, 0], [0, 0]))
    }

    pub fn size(self) -> [i64; 2] {
        [0, 1].map(|axis| self.end[axis] - self.start[axis])
    }

    pub fn is_empty(self) -> bool {
        self.start[0] >= self.end[0] || self.start[1] >= self.end[1]
    }

    pub fn contains(self, [x, y]: Point) -> bool {
        (self.start[0]..self.end[0]).contains(&x) && (self.start[1]..self.end[1]).contains(&y)
    }

    pub fn intersection(self, other: Self) -> Self {
        Self {
            start: [0, 1].map(|axis| self.start[axis].max(other.start[axis])),
            end: [0, 1].map(|axis| self.end[axis].min(other.end[axis])),
        }
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            start: [0, 1].map(|axis| self.start[axis].min(other.start[axis])),
            end: [0, 1].map(|axis| self.end[axis].max(other.end[axis])),
        }
    }

    pub fn grown(self, margin: i64) -> Self {
        Self { start: self.start.map(|at| at - margin), end: self.end.map(|at| at + margin) }
    }

    pub fn moved(self, by: Point) -> Self {
        Self::sized([self.start[0] + by[0], self.start[1] + by[1]], self.size())
    }

    pub fn to_rect(self) -> Option<Rect> {
        let rect = || Rect { min: self.start.map(BigInt::from), max: self.end.map(|at| (at - 1).into()) };
        (!self.is_empty()).then(rect)
    }
}

/// One of the eight symmetries of a square: x and y are swapped first, and then negated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Orientation {
    pub swap: bool,
    pub negate: [bool; 2],
}

impl Orientation {
    pub const FLIP_X: Self = Self { swap: false, negate: [true, false] };
    pub const FLIP_Y: Self = Self { swap: false, negate: [false, true] };
    pub const CLOCKWISE: Self = Self { swap: true, negate: [true, false] };

    pub fn all() -> impl Iterator<Item = Self> {
        (0..8).map(|bits| Self { swap: bits & 4 != 0, negate: [bits & 1 != 0, bits & 2 != 0] })
    }

    pub fn apply(self, [x, y]: Point) -> Point {
        let [x, y] = if self.swap { [y, x] } else { [x, y] };
        [if self.negate[0] { -x } else { x }, if self.negate[1] { -y } else { y }]
    }

    fn inverse(self) -> Self {
        if self.swap { Self { swap: true, negate: [self.negate[1], self.negate[0]] } } else { self }
    }
}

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
        let [x, y] = self.orientation.apply(cell);
        [x + self.offset[0], y + self.offset[1]]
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
        let probe = self.orientation.apply(first.orientation.apply([1, 2]));
        let orientation = Orientation { swap: probe[0].abs() == 2, negate: probe.map(|at| at < 0) };
        Self { orientation, offset: self.apply(first.offset) }
    }
}
