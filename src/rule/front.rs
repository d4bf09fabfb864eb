//! How fast the front of a pattern can advance into empty space, which limits the speed of ships.

use super::table::TruthTable;
use crate::geometry::{Area, Point, plus};

/// The most cells whose arrangements are all tried, which takes under a millisecond.
const MOST_CELLS: usize = 10;

/// Returns whether `normal`·(x, y), at its highest over the live cells, may gain `distance` or more in a generation for
/// each of the `tables`. False is a proof: it tries every pattern that could do so at the origin.
pub(crate) fn may_advance(tables: &[TruthTable], normal: Point, distance: i64) -> bool {
    let is_behind = |&[x, y]: &Point| normal[0] * x + normal[1] * y <= -distance;
    let behind: Vec<Point> = Area::within(tables.len() as i64).points().filter(is_behind).collect();
    let reaches_origin = |arrangement: u32| {
        lives(tables, [0, 0], &|cell| {
            behind.iter().position(|&it| it == cell).is_some_and(|bit| arrangement >> bit & 1 != 0)
        })
    };
    behind.len() > MOST_CELLS || (0..1 << behind.len()).any(reaches_origin)
}

/// Returns whether a cell is alive after a generation for each of the `tables`.
fn lives(tables: &[TruthTable], cell: Point, starts_alive: &dyn Fn(Point) -> bool) -> bool {
    let Some((last, earlier)) = tables.split_last() else {
        return starts_alive(cell);
    };
    let square = Area::within(1).points().map(|offset| lives(earlier, plus(cell, offset), starts_alive));
    last.get(square.fold(0, |index, is_alive| index << 1 | usize::from(is_alive)))
}
