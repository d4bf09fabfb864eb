//! The interface that analysis uses for many small runs, which advance a few generations at a time and read the cells
//! in between. A `Simulation` costs too much to load and to read for that.

use crate::error::{Result, Stop};
use crate::geometry::{Area, CellList, Point};
use crate::kernel::bits::{low_bits, set_runs};
use crate::limits::Limits;
use crate::memory::Capped;
use crate::pattern::Pattern;
use crate::pattern::tree::Tree;

/// Takes a bitmap's top-left cell and its rows.
pub(crate) type BitmapVisitor<'a> = &'a mut dyn FnMut(Point, &[u64]) -> Result<(), Stop>;

/// A single-threaded engine for one rule that is cheap to load and to read. Keep each call short: only the steppers of
/// slow rules check the limits during a call.
pub(crate) trait Stepper: Send {
    /// Replaces the cells.
    fn load(&mut self, pattern: &Pattern) -> Result<()>;

    /// Replaces the cells, at an even generation. A cell may be listed twice.
    fn load_cells(&mut self, cells: &CellList) -> Result<(), Stop>;

    fn advance(&mut self, generations: u64, limits: &Limits) -> Result<(), Stop>;

    fn population(&self) -> u64;

    /// The smallest area that holds the live cells, if there are any.
    fn bounds(&self) -> Option<Area>;

    /// Returns the state of a cell. Beyond the edge of a grid, the result may be the state of a cell inside it.
    fn state(&self, cell: Point) -> u8;

    /// Returns the coordinates of the live cells, in any order.
    fn places(&self) -> Vec<Point>;

    /// The live cells in reading order.
    fn cells(&self) -> CellList {
        let mut cells = self.places();
        cells.sort_unstable_by_key(|&[x, y]| (y, x));
        let states = if self.has_states() { cells.iter().map(|&cell| self.state(cell)).collect() } else { Vec::new() };
        CellList { cells, states }
    }

    /// Returns whether the rule has more than two states.
    fn has_states(&self) -> bool;

    fn tree(&self) -> Result<Tree>;

    /// Calls `each` with disjoint bitmaps that cover the live cells, each with its top-left cell. A bitmap is rows of
    /// cells at the rule's scale. In every call and at every generation, the plane is cut into bitmaps in the same way.
    fn for_each_bitmap(&mut self, each: BitmapVisitor) -> Result<(), Stop>;

    /// Adds the cells that live now or within the next `generations` to `trails`, in any order, without advancing.
    /// Returns how many generations it looked ahead, which may be fewer. Works on the unbounded plane only.
    fn look_ahead(&mut self, generations: u64, trails: &mut Capped<Vec<Trail>>) -> Result<u64, Stop>;

    /// Adds the cells that live within the next `generations` to `trails`, with `alive_now` zero. It advances through
    /// all but at most the last few generations, and returns how many it advanced. Works on the unbounded plane only.
    fn sweep(&mut self, generations: u64, trails: &mut Capped<Vec<Trail>>, limits: &Limits) -> Result<u64, Stop>;

    /// Removes an escaping ship, if one can be found cheaply: a group of cells whose bounding box is 3x3 and that is
    /// far enough ahead of all other cells. Returns the number of cells removed. `lead_of` gets the group's shape, with
    /// the cell (x, y) as bit `3 * y + x`, and returns the lead that the shape needs, or `None` if it may not be
    /// removed. Works on the unbounded plane only.
    fn remove_leader(&mut self, _lead_of: &dyn Fn(usize) -> Option<Lead>) -> Option<u64> {
        None
    }

    /// A measure of the memory that the cells take, which is the same on every machine.
    fn size(&self) -> usize;

    /// The part of [`size`](Self::size) that is changing, and so a measure of what a step costs.
    fn activity(&self) -> usize;
}

/// A horizontal run of cells that live at some time during a look-ahead or a sweep. It bridges gaps of one cell, across
/// which cells are linked under every rule, so that vertical stripes do not take a trail for each cell.
#[derive(Clone, Copy)]
pub(crate) struct Trail {
    pub y: i64,
    /// The first column of the run.
    pub start: i64,
    /// The column after the last, at most 64 beyond `start`.
    pub end: i64,
    /// Bit i is set if the cell in column `start + i` lives now.
    pub alive_now: u64,
}

/// Adds a trail for each run of the cells `ever_alive` in a row that starts at the cell (`left`, `y`).
#[inline]
pub(super) fn add_trails(
    [left, y]: Point,
    ever_alive: u64,
    alive_now: u64,
    trails: &mut Capped<Vec<Trail>>,
) -> Result<(), Stop> {
    set_runs(ever_alive | ever_alive << 1 & ever_alive >> 1).try_for_each(|(x, length)| {
        trails.push(Trail { y, start: left + x, end: left + x + length, alive_now: alive_now >> x & low_bits(length) })
    })
}

/// How far the centre of a group of cells has to be ahead of every other cell.
#[derive(Clone, Copy)]
pub(crate) struct Lead {
    /// A diagonal direction, such as `[1, -1]` for north-east.
    pub heading: Point,
    /// The distance along the heading, in x+y or x-y.
    pub distance: i64,
}
