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

/// The lowest magnification. At this one, every pattern lies within two dots each way.
pub(super) const MIN_MAGNIFICATION: i32 = -(MAX_LEVEL as i32);
/// The widths of a cell on a [fine](Camera::fine) screen, by magnification. Whole numbers keep the cells sharp.
pub(super) const FINE_WIDTHS: [u32; 12] = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64];
/// The number of fractional bits in a [`Point`], which makes it far finer than a pixel.
pub(super) const POINT_BITS: u32 = 16;

/// A cell anywhere on the plane: (x, y).
pub type Cell = (BigInt, BigInt);

/// A position on the plane in fixed point, in units of 2^-[`POINT_BITS`] of a cell.
pub(super) type Point = [BigInt; 2];

/// Shows the plane as *dots*, at a magnification of m:
///
/// | m | A dot is |
/// |---|---|
/// | above 0 | one cell, drawn 2^m pixels wide, or in smaller steps on a [fine](Self::fine) screen |
/// | 0 or below | one pixel, which holds a square of cells 2^-m wide |
#[derive(Clone, Debug)]
pub struct Camera {
    /// The point of the plane that lies in the middle of the screen.
    pub(super) focus: Point,
    pub(super) magnification: i32,
    /// The highest magnification allowed.
    pub(super) closest: i32,
    /// The width and the height of the screen, in pixels.
    pub(super) size: (u32, u32),
    /// The settings of a fine screen, or `None` for a screen of whole dots, like a terminal.
    pub(super) fine: Option<FineScreen>,
}

/// The settings of a screen that can show part of a dot, like a browser's canvas.
#[derive(Clone, Copy, Debug)]
pub(super) struct FineScreen {
    /// The width of the smallest dot, in pixels.
    pub grain: u32,
    /// The horizontal and the vertical margin that fitting a rectangle leaves on each side, in pixels.
    pub margins: [u32; 2],
    pub has_hexagons: bool,
}

impl Camera {
    /// Creates a camera for a screen of `width` by `height` pixels. It starts at the origin, at `closest`, which is the
    /// highest magnification that it allows.
    pub fn new(width: u32, height: u32, closest: u8) -> Self {
        let (focus, closest) = (middle_of(&Rect::origin()), closest.into());
        Self { focus, magnification: closest, closest, size: (width, height), fine: None }
    }

    /// Changes the size of the screen, keeping the centre and the magnification.
    pub fn resize(&mut self, width: u32, height: u32) {
        self.size = (width, height);
    }

    /// Returns the magnification: m in the table at [`Camera`].
    pub fn magnification(&self) -> i32 {
        self.magnification
    }

    /// The width and the height of a dot, in pixels.
    pub fn dot_size(&self) -> (u32, u32) {
        /// The distance between rows of regular hexagons, as a fraction of their width: sqrt(3) / 2.
        const HEXAGON_ROW_SPACING: f64 = 0.866;
        let steps = self.magnification.max(0) as u32;
        let Some(screen) = self.fine else {
            let side = 2u32.saturating_pow(steps);
            return (side, side);
        };
        let width = FINE_WIDTHS[steps as usize] * screen.grain;
        (width, if screen.has_hexagons { (f64::from(width) * HEXAGON_ROW_SPACING).round() as u32 } else { width })
    }

    /// The columns and the rows of whole dots on the screen.
    pub fn dots(&self) -> (u32, u32) {
        let (width, height) = self.dot_size();
        (self.size.0 / width, self.size.1 / height)
    }

    /// Returns the column and the row of the dot that shows a cell, or `None` if it is off the screen.
    pub fn dot_of(&self, cell: &Cell) -> Option<(u32, u32)> {
        let (columns, rows) = self.dots();
        let [column, row] = self.window().place_of(cell).map(|place| place.to_u32());
        Some((column.filter(|&column| column < columns)?, row.filter(|&row| row < rows)?))
    }

    /// Returns a cell that a dot shows. When dots hold many cells, it has the same offset within its dot as the centre
    /// cell has within the middle dot.
    pub fn cell_at(&self, column: u32, row: u32) -> Cell {
        let (columns, rows) = self.dots();
        self.moved(&self.centre(), i64::from(column) - i64::from(columns / 2), i64::from(row) - i64::from(rows / 2))
    }

    /// The columns and the rows of the dots that show part of a rectangle.
    pub fn dots_over(&self, rect: &Rect) -> [Range<u32>; 2] {
        self.window().dots_over(rect)
    }

    /// Returns the columns and the rows of the dots that show part of a grid, which may be infinite one way.
    pub fn dots_over_grid(&self, grid: &Grid) -> [Range<u32>; 2] {
        self.window().dots_over_grid(grid)
    }

    /// Returns the rectangle of cells on the screen, or `None` if the screen is too small for one dot.
    pub fn visible(&self) -> Option<Rect> {
        let (columns, rows) = self.dots();
        let last = self.cell_at(columns.checked_sub(1)?, rows.checked_sub(1)?);
        Some(self.whole_dots(&self.cell_at(0, 0), &last))
    }

    /// Returns the density of a pattern in each dot on the screen.
    pub fn raster(&self, pattern: &Pattern) -> Result<Raster> {
        self.window().raster(pattern)
    }

    /// Returns the rectangle with these two cells at opposite corners, widened to whole dots.
    pub(super) fn whole_dots(&self, corner: &Cell, opposite: &Cell) -> Rect {
        let dot_around = |(x, y): &Cell| Raster::dot_around(x, y, self.zoom());
        dot_around(corner).union(&dot_around(opposite))
    }

    pub(super) fn centre(&self) -> Cell {
        cell_of(&self.focus)
    }

    pub(super) fn look_at(&mut self, (x, y): Cell) {
        self.focus = middle_of(&Rect { min: [x.clone(), y.clone()], max: [x, y] });
    }

    pub(super) fn magnify(&mut self, steps: i32) {
        self.magnification = self.magnification.saturating_add(steps).clamp(MIN_MAGNIFICATION, self.closest);
    }

    /// Returns a cell moved by a number of dots.
    pub(super) fn moved(&self, (x, y): &Cell, right: i64, down: i64) -> Cell {
        (x + (BigInt::from(right) << self.zoom()), y + (BigInt::from(down) << self.zoom()))
    }

    /// Returns the base-2 logarithm of a dot's width in cells.
    pub(super) fn zoom(&self) -> u32 {
        self.magnification.min(0).unsigned_abs()
    }

    /// Returns a window of `columns` by `rows` dots around the dot of the centre cell.
    pub(super) fn window_of(&self, (columns, rows): (u32, u32)) -> Window {
        let (x, y) = self.centre();
        let (column, row) = Raster::dot_of(&x, &y, self.zoom());
        Window { corner: (column - columns / 2, row - rows / 2), size: [columns, rows], zoom: self.zoom() }
    }

    fn window(&self) -> Window {
        self.window_of(self.dots())
    }
}

pub(super) fn middle_of(rect: &Rect) -> Point {
    [0, 1].map(|axis| (&rect.min[axis] + &rect.max[axis] + 1) << (POINT_BITS - 1))
}

pub(super) fn cell_of(point: &Point) -> Cell {
    (&point[0] >> POINT_BITS, &point[1] >> POINT_BITS)
}

/// A rectangle of dots.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Window {
    /// The column and the row of the top-left dot, as [`Raster::dot_of`] numbers the dots of the plane.
    corner: (BigInt, BigInt),
    pub size: [u32; 2],
    zoom: u32,
}

impl Window {
    pub fn raster(&self, pattern: &Pattern) -> Result<Raster> {
        Raster::new(pattern, &self.corner, self.zoom, self.size[0], self.size[1])
    }

    /// Returns the column and the row of a cell's dot, counted from the window's corner. It may be outside the window.
    fn place_of(&self, (x, y): &Cell) -> [BigInt; 2] {
        let (column, row) = Raster::dot_of(x, y, self.zoom);
        [column - &self.corner.0, row - &self.corner.1]
    }

    fn dots_over(&self, rect: &Rect) -> [Range<u32>; 2] {
        let first = self.place_of(&rect.min.clone().into());
        let last = self.place_of(&rect.max.clone().into());
        [0, 1].map(|axis| {
            let clamped =
                |place: BigInt| place.clamp(BigInt::ZERO, self.size[axis].into()).to_u32().unwrap_or_default();
            clamped(first[axis].clone())..clamped(&last[axis] + 1)
        })
    }

    pub fn dots_over_grid(&self, grid: &Grid) -> [Range<u32>; 2] {
        let is_infinite = [grid.width() == 0, grid.height() == 0];
        let mut dots = self.dots_over(&grid.area().to_rect().expect("a grid has cells"));
        for axis in (0..2).filter(|&axis| is_infinite[axis]) {
            dots[axis] = 0..self.size[axis];
        }
        dots
    }
}
