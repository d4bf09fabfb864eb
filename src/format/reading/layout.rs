//! Where the cells of a file end up: on which grid, and how far from where its reader put them.

use super::options::ReadOptions;
use crate::error::{Error, Result};
use crate::geometry::Rect;
use crate::rule::{Edges, Grid};
use num_bigint::{BigInt, BigUint};
use num_traits::{ToPrimitive, Zero};

/// Where a file puts the cell that its reader calls (0, 0).
pub(crate) enum Position {
    At([BigInt; 2]),
    /// The size in the header of an RLE without `Pos`. The pattern starts at the origin, or is centred on a grid.
    ByHeader([BigUint; 2]),
}

/// The size, position and grid that a file gives for its pattern.
pub(crate) struct Layout {
    /// The pattern as written, dead margins included, where the format has them.
    pub rectangle: Option<Rect>,
    pub position: Position,
    /// The file's own grid.
    pub grid: Option<Grid>,
}

impl Layout {
    /// Returns the grid that the options and the file choose, and the shift that puts the cells where they belong on
    /// it. `bounds` gives the cells' bounding box.
    pub fn place(
        &self,
        options: &ReadOptions,
        bounds: impl Fn() -> Option<Rect>,
    ) -> Result<(Option<Grid>, [BigInt; 2])> {
        let centring = |side: &BigUint| -BigInt::from(side / 2u8);
        let rectangle = || self.rectangle.clone().or_else(&bounds);
        let grid = self.chosen_grid(options, rectangle)?;
        let shift = match (&self.position, grid) {
            (_, Some(_)) if self.grid.is_none() => rectangle()
                .map(|rect| [0, 1].map(|axis| centring(&rect.side(axis)) - &rect.min[axis]))
                .unwrap_or_default(),
            (Position::At(position), _) => position.clone(),
            (Position::ByHeader(_), None) => Default::default(),
            (Position::ByHeader(size), Some(grid)) => {
                let fits = |side: &BigUint, room: u64| !side.is_zero() && (room == 0 || *side <= room.into());
                match fits(&size[0], grid.width()) && fits(&size[1], grid.height()) {
                    true => size.each_ref().map(centring),
                    false => grid.corner().map(BigInt::from),
                }
            }
        };
        Ok((grid, shift))
    }

    /// Adjusts the `shift` onto a grid that the file lacks, by one cell if needed, so that every triangular cell still
    /// points the same way. Returns `None` if the cells within `bounds` have no room for that.
    pub fn keeping_triangles(&self, shift: &[BigInt; 2], grid: &Grid, bounds: Option<Rect>) -> Option<[BigInt; 2]> {
        let in_file = if let Position::At([x, y]) = &self.position { x + y } else { BigInt::ZERO };
        let flips = (&shift[0] + &shift[1] - in_file - grid.corner().iter().sum::<i64>()).bit(0);
        let Some(bounds) = bounds.filter(|_| flips) else {
            return Some(shift.clone());
        };
        let beside = [[1, 0], [-1, 0], [0, 1], [0, -1]].map(|step| [0, 1].map(|axis| &shift[axis] + step[axis]));
        beside.into_iter().find(|by| grid.holds(&bounds.moved(by)))
    }

    /// Returns the file's grid with the options' grid, edges and size applied. `rectangle` gives the size if neither
    /// does.
    fn chosen_grid(&self, options: &ReadOptions, rectangle: impl Fn() -> Option<Rect>) -> Result<Option<Grid>> {
        let ReadOptions { grid, edges, grid_size, .. } = *options;
        let base = grid.unwrap_or(self.grid);
        if edges.is_none() && grid_size.is_none() {
            return Ok(base);
        }
        let of_rectangle = || rectangle().map(|rect| [0, 1].map(|axis| rect.side(axis).to_u64().unwrap_or(u64::MAX)));
        let size = grid_size.or(base.map(|grid| [grid.width(), grid.height()])).or_else(of_rectangle);
        let [width, height] =
            size.ok_or_else(|| Error::Invalid("an empty pattern has no size; give the grid one".into()))?;
        match base {
            Some(base) if edges.is_none_or(|edges| edges == base.edges()) => base.resized(width, height).map(Some),
            _ => Grid::new(edges.unwrap_or(Edges::Torus), width, height).map(Some),
        }
    }
}
