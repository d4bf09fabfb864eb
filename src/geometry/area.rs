//! Points and rectangles with `i64` coordinates.

use super::rect::Rect;
use num_bigint::BigInt;
use std::ops::Range;

/// The `[x, y]` of a cell that is near enough to the origin for `i64`, or an offset between two cells.
pub(crate) type Point = [i64; 2];

pub(crate) fn plus([x, y]: Point, [dx, dy]: Point) -> Point {
    [x + dx, y + dy]
}

/// Returns the offset from the second point to the first.
pub(crate) fn minus([x, y]: Point, [from_x, from_y]: Point) -> Point {
    [x - from_x, y - from_y]
}

/// A rectangle with `i64` coordinates, from `start` up to but not including `end`. It may be empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Area {
    pub start: Point,
    pub end: Point,
}

impl Area {
    pub const EMPTY: Self = Self { start: [0, 0], end: [0, 0] };

    pub fn sized(start: Point, size: [i64; 2]) -> Self {
        Self { start, end: plus(start, size) }
    }

    /// Returns the square of all offsets from `-reach` to `reach` on both axes.
    pub fn within(reach: i64) -> Self {
        Self::sized([0, 0], [1, 1]).grown(reach)
    }

    /// Returns the bounding box of some cells.
    pub fn around(cells: impl IntoIterator<Item = Point>) -> Self {
        let areas = cells.into_iter().map(|cell| Self::sized(cell, [1, 1]));
        areas.reduce(Self::union).unwrap_or(Self::EMPTY)
    }

    /// Returns the bounding box of a bitmap, given masks of its occupied columns and of its occupied rows. The bitmap
    /// must not be empty.
    #[inline]
    pub fn around_shadows(shadows: [u64; 2]) -> Self {
        Self {
            start: shadows.map(|bits| bits.trailing_zeros().into()),
            end: shadows.map(|bits| i64::from(bits.ilog2()) + 1),
        }
    }

    pub fn size(self) -> [i64; 2] {
        minus(self.end, self.start)
    }

    /// Returns the number of cells in the area.
    pub fn cells(self) -> i64 {
        self.size().iter().product()
    }

    pub fn columns(self) -> Range<i64> {
        self.start[0]..self.end[0]
    }

    pub fn rows(self) -> Range<i64> {
        self.start[1]..self.end[1]
    }

    /// Lists all points of the area, in reading order.
    pub fn points(self) -> impl Iterator<Item = Point> {
        self.rows().flat_map(move |y| self.columns().map(move |x| [x, y]))
    }

    pub fn is_empty(self) -> bool {
        self.start[0] >= self.end[0] || self.start[1] >= self.end[1]
    }

    pub fn contains(self, [x, y]: Point) -> bool {
        self.columns().contains(&x) && self.rows().contains(&y)
    }

    pub fn intersection(self, other: Self) -> Self {
        Self {
            start: [0, 1].map(|axis| self.start[axis].max(other.start[axis])),
            end: [0, 1].map(|axis| self.end[axis].min(other.end[axis])),
        }
    }

    /// Returns the bounding box of two areas. An empty area gets no special treatment, and counts by its corners.
    pub fn union(self, other: Self) -> Self {
        Self {
            start: [0, 1].map(|axis| self.start[axis].min(other.start[axis])),
            end: [0, 1].map(|axis| self.end[axis].max(other.end[axis])),
        }
    }

    pub fn grown(self, margin: i64) -> Self {
        Self { start: self.start.map(|at| at - margin), end: self.end.map(|at| at + margin) }
    }

    /// Returns the area with its coordinates multiplied by 2^`halvings`.
    pub fn magnified(self, halvings: u32) -> Self {
        Self { start: self.start.map(|at| at << halvings), end: self.end.map(|at| at << halvings) }
    }

    /// Returns the area with its coordinates divided by 2^`doublings`, rounded outwards.
    pub fn reduced(self, doublings: u32) -> Self {
        Self { start: self.start.map(|at| at >> doublings), end: self.end.map(|at| ((at - 1) >> doublings) + 1) }
    }

    pub fn moved(self, by: Point) -> Self {
        Self { start: plus(self.start, by), end: plus(self.end, by) }
    }

    /// Returns the area in coordinates relative to `origin`.
    pub fn seen_from(self, origin: Point) -> Self {
        Self { start: minus(self.start, origin), end: minus(self.end, origin) }
    }

    /// Converts a [`Rect`]. Returns `None` if its coordinates do not fit in `i64`.
    pub fn of_rect(rect: &Rect) -> Option<Self> {
        let point = |[x, y]: &[BigInt; 2]| Some([i64::try_from(x).ok()?, i64::try_from(y).ok()?]);
        Some(Self { start: point(&rect.min)?, end: point(&rect.grown(1).max)? })
    }

    /// Converts to a [`Rect`]. Returns `None` if the area is empty.
    pub fn to_rect(self) -> Option<Rect> {
        let rect = || Rect { min: self.start.map(BigInt::from), max: self.end.map(|at| (at - 1).into()) };
        (!self.is_empty()).then(rect)
    }
}
