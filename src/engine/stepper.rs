//! What analysis needs of an engine: many small runs, a few generations at a time, with a look at
//! the cells in between. A `Simulation` costs too much to load and to read for that.

use crate::error::{Result, Stop};
use crate::geometry::{Area, CellList, Point};
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::pattern::tree::Tree;

/// Holds cells under one rule, on one thread. Keep each call short, since only a slow rule looks at the limits within one.
pub(crate) trait Stepper: Send {
    /// Replaces the cells.
    fn load(&mut self, pattern: &Pattern) -> Result<()>;

    /// Replaces the cells, at an even generation. A cell may be listed twice.
    fn load_cells(&mut self, cells: &CellList) -> Result<(), Stop>;

    fn advance(&mut self, generations: u64, limits: &Limits) -> Result<(), Stop>;

    fn population(&self) -> u64;

    /// The smallest area that holds the live cells, if there are any.
    fn bounds(&self) -> Option<Area>;

    /// Beyond the edge of a grid, it may be that of a cell within.
    fn state(&self, cell: Point) -> u8;

    /// The live cells in any order.
    fn places(&self) -> Vec<Point>;

    /// The live cells in reading order.
    fn cells(&self) -> CellList {
        let mut cells = self.places();
        cells.sort_unstable_by_key(|&[x, y]| (y, x));
        let states = if self.has_states() { cells.iter().map(|&cell| self.state(cell)).collect() } else { Vec::new() };
        CellList { cells, states }
    }

    fn has_states(&self) -> bool;

    fn tree(&self) -> Result<Tree>;

    /// Passes on the live cells as disjoint bitmaps, each with its top-left cell. A bitmap is rows of cells at the rule's
    /// scale. In every call and at every generation, the plane is cut into bitmaps in the same way.
    fn for_each_bitmap(&mut self, each: &mut dyn FnMut(Point, &[u64])) -> Result<(), Stop>;

    /// Adds the cells that live now or within the next `generations` to `trails`, in any order. It
    /// may look less far ahead, and returns how far it did. No time passes. For the unbounded plane
    /// only.
    fn look_ahead(&mut self, generations: u64, trails: &mut Vec<Trail>) -> Result<u64, Stop>;

    /// Adds the cells that live within the next `generations` to `trails`, none as living now. It advances through all
    /// but the last few, and returns by how many. `may_hold` is asked often, with the bytes that it holds. For the
    /// unbounded plane only.
    fn sweep(
        &mut self,
        generations: u64,
        trails: &mut Vec<Trail>,
        limits: &Limits,
        may_hold: &mut dyn FnMut(usize) -> Result<(), Stop>,
    ) -> Result<u64, Stop>;

    /// Removes one ship that leads all other cells, if it finds one at little cost. For the
    /// unbounded plane only.
    fn remove_leading_ship(&mut self, ships: &SmallShips) -> bool;

    /// A measure of the memory that the cells take, which is the same on every machine.
    fn size(&self) -> usize;

    /// The part of [`size`](Self::size) that is changing, and so a measure of what a step costs.
    fn activity(&self) -> usize;
}

/// Cells side by side in one row, each of which lives at some time in a look ahead.
#[derive(Clone, Copy)]
pub(crate) struct Trail {
    pub y: i64,
    /// The first column, and the one after the last. They are at most 64 apart.
    pub start: i64,
    pub end: i64,
    /// Bit i is set if the cell in column `start + i` lives now.
    pub alive_now: u64,
}

/// Diagonal ships that fit a 3x3 square, and when one counts as leading.
pub(crate) struct SmallShips {
    /// Each ship's heading, as in `[1, -1]`, by its cells. The cell (x, y) is bit `3 * y + x`.
    pub headings: [Option<Point>; 512],
    /// How far its centre must be ahead of every other cell, in x+y or x-y along its heading.
    pub lead: i64,
}
