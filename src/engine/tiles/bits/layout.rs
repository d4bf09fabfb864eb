//! The geometry of tiles: which cells each covers, and which tiles are read to step it.
//!
//! There are two lattices of tiles, or *phases*. The shifted one lies eight cells right of and below
//! the aligned one. A visit reads all cells from one phase and writes them to the other. Along x:
//!
//! ~~~text
//! cell        0   8                  48  56  64             96  104
//! aligned     |------- tile 0 -------|------- tile 1 -------|
//! window      |=============================|
//! shifted         |------- tile 0 -------|------- tile 1 -------|
//! ~~~
//!
//! The kernel steps a *window* of 64x64 cells. Eight generations spoil a rim of eight, which leaves
//! exactly one tile of the other phase. Since the phases are staggered, the window lies in two tiles
//! along each axis: four in all, where a tile with a rim on every side would need nine.
//!
//! A *position* is a tile's column and row, and holds one tile of each phase. Shifted tile 0 comes
//! from aligned tiles 0 and 1, as drawn. Aligned tile 1 comes from shifted tiles 0 and 1. So a
//! position's window takes in its neighbours east and south from the aligned phase, and those west
//! and north from the shifted one.

use crate::geometry::{Area, Point};
use crate::kernel::bits::Tile;
use std::ops::{Index, IndexMut};

/// The number of other positions that a window reads: the next along x, the next along y, and the one diagonally
/// between those. Every array of neighbours has that order.
pub(super) const NEIGHBOURS: usize = 3;

/// One of the two staggered lattices of tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Phase {
    Aligned,
    Shifted,
}

impl Phase {
    pub const BOTH: [Self; 2] = [Self::Aligned, Self::Shifted];

    #[inline(always)]
    pub fn other(self) -> Self {
        match self {
            Self::Aligned => Self::Shifted,
            Self::Shifted => Self::Aligned,
        }
    }

    /// Returns how many cells right and down this phase's tiles lie from the aligned ones.
    #[inline(always)]
    fn offset(self) -> i64 {
        match self {
            Self::Aligned => 0,
            Self::Shifted => Tile::HALO,
        }
    }

    /// Returns the position of one of the [`NEIGHBOURS`] that a position's window includes when it reads this phase.
    pub fn neighbour(self, [column, row]: Point, neighbour: usize) -> Point {
        let [across, down] = [[1, 0], [0, 1], [1, 1]][neighbour];
        match self {
            Self::Aligned => [column + across, row + down],
            Self::Shifted => [column - across, row - down],
        }
    }

    /// The cells of the tile at a position.
    #[inline]
    pub fn area(self, position: Point) -> Area {
        Area::sized(position.map(|at| at * Tile::SIDE + self.offset()), [Tile::SIDE; 2])
    }

    /// The position of the tile that holds a cell.
    #[inline]
    pub fn position_of(self, cell: Point) -> Point {
        cell.map(|at| (at - self.offset()).div_euclid(Tile::SIDE))
    }

    /// The positions of the tiles that an area touches, each with the part that it holds.
    pub fn positions_over(self, cells: Area) -> impl Iterator<Item = (Point, Area)> {
        let first = self.position_of(cells.start);
        let last = self.position_of(cells.end.map(|end| end - 1));
        let positions = Area { start: first, end: last.map(|at| at + 1) };
        positions.points().map(move |position| (position, self.area(position).intersection(cells)))
    }
}

/// One value for each phase.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct ByPhase<T>(pub [T; 2]);

impl<T> ByPhase<T> {
    /// Returns the value of the phase `read` for reading, and the value of the other phase for writing.
    pub fn read_and_write(&mut self, read: Phase) -> (&T, &mut T) {
        let [aligned, shifted] = &mut self.0;
        match read {
            Phase::Aligned => (aligned, shifted),
            Phase::Shifted => (shifted, aligned),
        }
    }
}

impl<T> Index<Phase> for ByPhase<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, phase: Phase) -> &T {
        &self.0[phase as usize]
    }
}

impl<T> IndexMut<Phase> for ByPhase<T> {
    #[inline(always)]
    fn index_mut(&mut self, phase: Phase) -> &mut T {
        &mut self.0[phase as usize]
    }
}
