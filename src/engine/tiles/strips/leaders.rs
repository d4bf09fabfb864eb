//! Finds and removes a *leader*: a small ship that is so far ahead of all other cells that nothing can catch it.

use super::cells::{corner_of, rows_of};
use super::field::StripField;
use crate::engine::stepper::Lead;
use crate::geometry::{Point, plus};
use crate::kernel::bits::{set_bits, set_runs};
use crate::kernel::strip::{Groups, Strip};

/// The side of a leader's bounding box.
const SIDE: usize = 3;
/// The most groups that change in a visit to a lone leader: it moves by one cell.
const MOST_CHANGED_GROUPS: i64 = 2;

/// A group of cells whose bounding box is 3x3.
struct Candidate {
    /// The centre of the box, within its strip.
    centre: Point,
    /// The cell (x, y) of the box is bit `3 * y + x`.
    shape: usize,
}

impl StripField {
    /// Does the work of `Stepper::remove_leader`. It finds only a ship that is alone in its groups of one strip.
    pub(super) fn remove_one_leader(&mut self, lead_of: &dyn Fn(usize) -> Option<Lead>) -> Option<u64> {
        for job in &self.jobs {
            let id = job.id as usize;
            for (first, length) in set_runs(job.changed.anywhere.into()).filter(|run| run.1 <= MOST_CHANGED_GROUPS) {
                let groups = ((1 << length) - 1) << first;
                if let Some(Candidate { centre, shape }) = Candidate::in_groups(&self.atlas.strips[id], groups)
                    && let Some(lead) = lead_of(shape)
                    && self.leads(id, groups, centre, lead)
                {
                    set_bits(groups.into()).for_each(|group| self.atlas.strips[id].clear_group(group as usize));
                    // No other cell ever had the ship as a neighbour, so the changes that `jobs` has are still all.
                    return Some(shape.count_ones().into());
                }
            }
        }
        None
    }

    /// Returns whether the cell `centre` of a strip is as far ahead as `lead` asks, of all cells outside its `groups`.
    fn leads(&self, id: usize, groups: Groups, centre: Point, Lead { heading, distance }: Lead) -> bool {
        let furthest_allowed = along(heading, plus(corner_of(self.atlas.positions[id]), centre)) - distance;
        (1..).zip(self.atlas.all()).all(|(other_id, (position, strip))| {
            let limit = furthest_allowed - along(heading, corner_of(position));
            let foremost_corner = [0, 1].map(|axis| [Strip::WIDTH, Strip::HEIGHT][axis] as i64 * heading[axis].max(0));
            along(heading, foremost_corner) <= limit || {
                let others = self.kernel.extent(strip).anywhere & !(if other_id == id { groups } else { 0 });
                set_bits(others.into()).all(|group| along(heading, foremost_in(strip, group, heading)) <= limit)
            }
        })
    }
}

impl Candidate {
    /// Returns the cells of some groups of a strip, if their bounding box is 3x3.
    fn in_groups(strip: &Strip, groups: Groups) -> Option<Self> {
        let columns = set_bits(groups.into()).fold(0, |columns, group| columns | strip.columns_of(group as usize));
        let left = set_bits(columns.into()).next().filter(|&left| columns >> left == (1 << SIDE) - 1)?;
        let mut live_rows = rows_of(groups).filter(|&y| strip.row(y) != 0);
        let top = live_rows.next().filter(|top| live_rows.last() == Some(top + SIDE - 1))?;
        let shape: u32 = (0..SIDE).map(|y| strip.row(top + y) >> left << (SIDE * y)).sum();
        Some(Self { centre: [left + 1, top as i64 + 1], shape: shape as usize })
    }
}

/// How far a cell is along a diagonal heading: x+y for south-east.
fn along([dx, dy]: Point, [x, y]: Point) -> i64 {
    dx * x + dy * y
}

/// Returns the corner, towards `heading`, of the box that spans a group's rows and its occupied columns.
fn foremost_in(strip: &Strip, group: i64, heading: Point) -> Point {
    let (columns, rows) = (strip.columns_of(group as usize), Strip::RIM as i64);
    let x = if heading[0] > 0 { columns.ilog2() } else { columns.trailing_zeros() };
    [x.into(), group * rows + if heading[1] > 0 { rows - 1 } else { 0 }]
}
