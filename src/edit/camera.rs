//! Which part of the plane a screen shows, and how large.

use crate::error::Result;
use crate::geometry::Rect;
use crate::limits::MAX_LEVEL;
use crate::pattern::Pattern;
use crate::render::Raster;
use crate::rule::Grid;
use num_bigint::BigInt;
use num_traits::ToPrimitive;
use std::ops::Range;

/// From this far out, every pattern lies within two dots each way.
const FURTHEST: i32 = -(MAX_LEVEL as i32);

/// A cell anywhere on the plane: (x, y).
pub type Cell = (BigInt, BigInt);

/// Shows the plane as *dots*. At a magnification of m, a cell is 2^m pixels wide:
///
/// | m | A dot is |
/// |---|---|
/// | above 0 | one cell, drawn 2^m pixels wide |
/// | 0 or below | one pixel, which holds a square of cells 2^-m wide |
#[derive(Clone, Debug)]
pub struct Camera {
    centre: Cell,
    magnification: i32,
    closest: i32,
    /// In pixels.
    size: (u32, u32),
}

impl Camera {
    /// For a screen of so many pixels. It starts at the origin, at the `closest` magnification that it allows.
    pub fn new(width: u32, height: u32, closest: u8) -> Self {
        Self { centre: Cell::default(), magnification: closest.into(), closest: closest.into(), size: (width, height) }
    }

    /// Keeps the centre and the magnification.
    pub fn resize(&mut self, width: u32, height: u32) {
        self.size = (width, height);
    }

    /// The m of the table above.
    pub fn magnification(&self) -> i32 {
        self.magnification
    }

    /// The columns and the rows of whole dots on the screen.
    pub fn dots(&self) -> (u32, u32) {
        let in_dots = |pixels: u32| pixels.checked_shr(self.magnification.max(0) as u32).unwrap_or(0);
        (in_dots(self.size.0), in_dots(self.size.1))
    }

    /// The dot that shows a cell, by its column and row, if it is on the screen.
    pub fn dot_of(&self, cell: &Cell) -> Option<(u32, u32)> {
        let (columns, rows) = self.dots();
        let [column, row] = self.place_of(cell).map(|place| place.to_u32());
        Some((column.filter(|&column| column < columns)?, row.filter(|&row| row < rows)?))
    }

    /// A cell that a dot shows: the one as far into that dot as the centre is into its own.
    pub fn cell_at(&self, column: u32, row: u32) -> Cell {
        let (columns, rows) = self.dots();
        self.moved(&self.centre, i64::from(column) - i64::from(columns / 2), i64::from(row) - i64::from(rows / 2))
    }

    /// The columns and the rows of the dots that show part of a rectangle.
    pub fn dots_over(&self, rect: &Rect) -> [Range<u32>; 2] {
        let first = self.place_of(&rect.min.clone().into());
        let last = self.place_of(&rect.max.clone().into());
        let on_screen: [u32; 2] = self.dots().into();
        [0, 1].map(|axis| {
            let clamped =
                |place: BigInt| place.clamp(BigInt::ZERO, on_screen[axis].into()).to_u32().unwrap_or_default();
            clamped(first[axis].clone())..clamped(&last[axis] + 1)
        })
    }

    /// The same for a grid, which may be infinite one way.
    pub fn dots_over_grid(&self, grid: &Grid) -> [Range<u32>; 2] {
        let on_screen: [u32; 2] = self.dots().into();
        let is_infinite = [grid.width() == 0, grid.height() == 0];
        let mut dots = self.dots_over(&grid.area().to_rect().expect("a grid has cells"));
        for axis in (0..2).filter(|&axis| is_infinite[axis]) {
            dots[axis] = 0..on_screen[axis];
        }
        dots
    }

    /// The cells on the screen, unless it is too small for a dot.
    pub fn visible(&self) -> Option<Rect> {
        let (columns, rows) = self.dots();
        let last = self.cell_at(columns.checked_sub(1)?, rows.checked_sub(1)?);
        Some(self.whole_dots(&self.cell_at(0, 0), &last))
    }

    /// How dense a pattern is in each dot.
    pub fn raster(&self, pattern: &Pattern) -> Result<Raster> {
        let (columns, rows) = self.dots();
        Raster::new(pattern, &self.top_left_dot(), self.zoom(), columns, rows)
    }

    /// The cells of all dots in the rectangle that has these two cells at opposite corners.
    pub(super) fn whole_dots(&self, corner: &Cell, opposite: &Cell) -> Rect {
        let dot_around = |(x, y): &Cell| Raster::dot_around(x, y, self.zoom());
        dot_around(corner).union(&dot_around(opposite))
    }

    pub(super) fn centre(&self) -> &Cell {
        &self.centre
    }

    pub(super) fn look_at(&mut self, cell: Cell) {
        self.centre = cell;
    }

    pub(super) fn magnify(&mut self, steps: i32) {
        self.magnification = self.magnification.saturating_add(steps).clamp(FURTHEST, self.closest);
    }

    /// Centres on a rectangle, as close as shows all of it.
    pub(super) fn fit(&mut self, rect: &Rect) {
        /// No screen is 2^32 dots wide, so from this many steps in, the whole cannot fit.
        const SEARCHED: i32 = 34;
        self.centre = [0, 1].map(|axis| (&rect.min[axis] + &rect.max[axis] + 1) >> 1u8).into();
        let corners: [Cell; 2] = [rect.min.clone().into(), rect.max.clone().into()];
        // Here a dot is over twice as wide as the rectangle.
        let far_enough = (-(rect.width().max(rect.height()).bits() as i32) - 1).max(FURTHEST);
        for magnification in (far_enough..=self.closest.min(far_enough + SEARCHED)).rev() {
            self.magnification = magnification;
            if corners.iter().all(|corner| self.dot_of(corner).is_some()) {
                break;
            }
        }
    }

    /// A cell, moved by a number of dots.
    pub(super) fn moved(&self, (x, y): &Cell, right: i64, down: i64) -> Cell {
        (x + (BigInt::from(right) << self.zoom()), y + (BigInt::from(down) << self.zoom()))
    }

    /// A dot is 2^this cells wide.
    fn zoom(&self) -> u32 {
        self.magnification.min(0).unsigned_abs()
    }

    /// Among all dots of the plane, as a raster numbers them.
    fn top_left_dot(&self) -> (BigInt, BigInt) {
        let (column, row) = Raster::dot_of(&self.centre.0, &self.centre.1, self.zoom());
        let (columns, rows) = self.dots();
        (column - columns / 2, row - rows / 2)
    }

    /// The column and the row of a cell's dot, which may be off the screen.
    fn place_of(&self, (x, y): &Cell) -> [BigInt; 2] {
        let (column, row) = Raster::dot_of(x, y, self.zoom());
        let (left, top) = self.top_left_dot();
        [column - left, row - top]
    }
}
