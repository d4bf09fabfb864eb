//! What analysis needs of an engine: many small runs, a few generations at a time, with a look at
//! the cells in between. A `Simulation` costs too much to load and to read for that.

use crate::error::{Result, Stop};
use crate::geometry::{Area, CellList, Point};
use crate::limits::Limits;
use crate::memory::Capped;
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
    fn for_each_bitmap(&mut self, each: &mut dyn FnMut(Point, &[u64]) -> Result<(), Stop>) -> Result<(), Stop>;

    /// Adds the cells that live now or within the next `generations` to `trails`, in any order. It
    /// may look less far ahead, and returns how far it did. No time passes. For the unbounded plane
    /// only.
    fn look_ahead(&mut self, generations: u64, trails: &mut Capped<Vec<Trail>>) -> Result<u64, Stop>;

    /// Adds the cells that live within the next `generations` to `trails`, none as living now. It advances through all
    /// but the last few, and returns by how many. For the unbounded plane only.
    fn sweep(&mut self, generations: u64, trails: &mut Capped<Vec<Trail>>, limits: &Limits) -> Result<u64, Stop>;

    /// Removes one group of cells that fills a 3x3 box and is far enough ahead of all other cells, if such a group can be
    /// found at little cost. Returns how many cells it had. `lead_of` gets the group's shape, with the cell (x, y) as
    /// bit `3 * y + x`, and says which lead that shape needs, if it may be removed at all. For the unbounded plane only.
    fn remove_leader(&mut self, _lead_of: &dyn Fn(usize) -> Option<Lead>) -> Option<u64> {
        None
    }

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

/// How far the centre of a group of cells has to be ahead of every other cell.
#[derive(Clone, Copy)]
pub(crate) struct Lead {
    /// A diagonal direction, such as `[1, -1]` for north-east.
    pub heading: Point,
    /// The distance along the heading, in x+y or x-y.
    pub distance: i64,
}
