//! Which part of the plane the screen shows, and how large.

use life::render::Raster;
use life::{BigInt, BigUint, Rect};
use num_traits::ToPrimitive;

/// A dot of 2^this cells holds a quarter of any pattern.
pub const MAX_ZOOM: u32 = 40_000;

pub type Cell = (BigInt, BigInt);

/// What one character shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// Half of a cell.
    Large,
    /// Two cells, one above the other.
    HalfBlocks,
    /// Two by four dots of 2^this cells each.
    Braille(u32),
}

impl Scale {
    pub fn closer(self) -> Self {
        match self {
            Self::Large | Self::HalfBlocks => Self::Large,
            Self::Braille(zoom) => zoom.checked_sub(1).map_or(Self::HalfBlocks, Self::Braille),
        }
    }

    pub fn further(self) -> Self {
        match self {
            Self::Large => Self::HalfBlocks,
            Self::HalfBlocks => Self::Braille(0),
            Self::Braille(zoom) => Self::Braille((zoom + 1).min(MAX_ZOOM)),
        }
    }

    pub fn zoom(self) -> u32 {
        if let Self::Braille(zoom) = self { zoom } else { 0 }
    }

    /// The first dot of a character, or with a size in characters, the size in dots.
    pub fn dots(self, (column, row): (u16, u16)) -> (u32, u32) {
        let (column, row) = (u32::from(column), u32::from(row));
        match self {
            Self::Large => (column / 2, row),
            Self::HalfBlocks => (column, 2 * row),
            Self::Braille(_) => (2 * column, 4 * row),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Camera {
    pub centre: Cell,
    pub scale: Scale,
    /// In characters.
    pub size: (u16, u16),
}

impl Camera {
    pub fn dots(&self) -> (u32, u32) {
        self.scale.dots(self.size)
    }

    /// The top-left dot.
    pub fn corner(&self) -> Cell {
        let ((x, y), (columns, rows)) =
            (Raster::dot_of(&self.centre.0, &self.centre.1, self.scale.zoom()), self.dots());
        (x - columns / 2, y - rows / 2)
    }

    /// The dot on the screen that shows a cell.
    pub fn dot_of(&self, cell: &Cell) -> Option<(u32, u32)> {
        let ((x, y), (left, top), (columns, rows)) =
            (Raster::dot_of(&cell.0, &cell.1, self.scale.zoom()), self.corner(), self.dots());
        (x - left).to_u32().zip((y - top).to_u32()).filter(|&(x, y)| x < columns && y < rows)
    }

    /// The cell that is as far into a dot of the screen as the centre is into its own.
    pub fn cell_at(&self, (column, row): (u32, u32)) -> Cell {
        let (columns, rows) = self.dots();
        self.offset(&self.centre, (i64::from(column) - i64::from(columns / 2), i64::from(row) - i64::from(rows / 2)))
    }

    /// A cell, moved by a number of dots.
    pub fn offset(&self, cell: &Cell, (right, down): (i64, i64)) -> Cell {
        (&cell.0 + (BigInt::from(right) << self.scale.zoom()), &cell.1 + (BigInt::from(down) << self.scale.zoom()))
    }

    pub fn visible(&self) -> Option<Rect> {
        let ((x, y), (columns, rows)) = (self.cell_at((0, 0)), self.dots());
        Rect::new(x, y, BigUint::from(columns) << self.scale.zoom(), BigUint::from(rows) << self.scale.zoom())
    }

    /// Centres on a rectangle, as close as shows all of it.
    pub fn fit(&mut self, rect: &Rect) {
        self.centre = ((rect.x_min() + rect.x_max() + 1) >> 1, (rect.y_min() + rect.y_max() + 1) >> 1);
        let corners = [(rect.x_min().clone(), rect.y_min().clone()), (rect.x_max().clone(), rect.y_max().clone())];
        let too_close = (rect.width().max(rect.height()).bits() as u32).checked_sub(20);
        self.scale = too_close.map_or(Scale::Large, Scale::Braille);
        for _ in 0..32 {
            if corners.iter().all(|corner| self.dot_of(corner).is_some()) {
                break;
            }
            self.scale = self.scale.further();
        }
    }
}
