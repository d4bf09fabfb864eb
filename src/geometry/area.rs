//! Cells and rectangles in machine integers.

use super::rect::Rect;
use num_bigint::BigInt;
use std::ops::Range;

/// A cell near enough to the origin to be listed: `[x, y]`.
pub(crate) type Point = [i64; 2];

pub(crate) fn plus([x, y]: Point, [dx, dy]: Point) -> Point {
    [x + dx, y + dy]
}

/// The first cell, as seen from the second.
pub(crate) fn minus([x, y]: Point, [from_x, from_y]: Point) -> Point {
    [x - from_x, y - from_y]
}

/// A rectangle in machine integers, from `start` up to but not including `end`. It may be empty.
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

    /// The square of the offsets that are at most `reach` on both axes.
    pub fn within(reach: i64) -> Self {
        Self::sized([0, 0], [1, 1]).grown(reach)
    }

    /// The smallest area that holds the cells.
    pub fn around(cells: impl IntoIterator<Item = Point>) -> Self {
        let areas = cells.into_iter().map(|cell| Self::sized(cell, [1, 1]));
        areas.reduce(Self::union).unwrap_or(Self::EMPTY)
    }

    /// The same for a bitmap, given a bit for each column and for each row that holds a cell. It must hold one.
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

    /// How many cells it has.
    pub fn cells(self) -> i64 {
        self.size().iter().product()
    }

    pub fn columns(self) -> Range<i64> {
        self.start[0]..self.end[0]
    }

    pub fn rows(self) -> Range<i64> {
        self.start[1]..self.end[1]
    }

    /// All of its points, in reading order.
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

    pub fn union(self, other: Self) -> Self {
        Self {
            start: [0, 1].map(|axis| self.start[axis].min(other.start[axis])),
            end: [0, 1].map(|axis| self.end[axis].max(other.end[axis])),
        }
    }

    pub fn grown(self, margin: i64) -> Self {
        Self { start: self.start.map(|at| at - margin), end: self.end.map(|at| at + margin) }
    }

    /// In units that are 2^`halvings` times as small.
    pub fn magnified(self, halvings: u32) -> Self {
        Self { start: self.start.map(|at| at << halvings), end: self.end.map(|at| at << halvings) }
    }

    /// What it touches, in units that are 2^`doublings` times as large.
    pub fn reduced(self, doublings: u32) -> Self {
        Self { start: self.start.map(|at| at >> doublings), end: self.end.map(|at| ((at - 1) >> doublings) + 1) }
    }

    pub fn moved(self, by: Point) -> Self {
        Self { start: plus(self.start, by), end: plus(self.end, by) }
    }

    /// The same area in coordinates that count from `origin`.
    pub fn seen_from(self, origin: Point) -> Self {
        Self { start: minus(self.start, origin), end: minus(self.end, origin) }
    }

    /// `None` if it is too far out.
    pub fn of_rect(rect: &Rect) -> Option<Self> {
        let point = |[x, y]: &[BigInt; 2]| Some([i64::try_from(x).ok()?, i64::try_from(y).ok()?]);
        Some(Self { start: point(&rect.min)?, end: point(&rect.grown(1).max)? })
    }

    pub fn to_rect(self) -> Option<Rect> {
        let rect = || Rect { min: self.start.map(BigInt::from), max: self.end.map(|at| (at - 1).into()) };
        (!self.is_empty()).then(rect)
    }
}
