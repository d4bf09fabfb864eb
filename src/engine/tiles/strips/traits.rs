//! The field of strips as a [`Stepper`], which analysis uses, and as a [`Tiling`], which long runs use.

use super::cells::{QUARTER_ROWS, quarters_with, rows_of};
use super::field::{JOBS_PER_TASK, LONGEST_VISIT, StripField};
use crate::engine::backend::Backend;
use crate::engine::stepper::{BitmapVisitor, Lead, Stepper, Trail};
use crate::engine::tiles::tiling::Tiling;
use crate::error::{Result, Stop};
use crate::geometry::{Area, CellList, Point, plus};
use crate::kernel::bits::set_bits;
use crate::kernel::strip::Strip;
use crate::limits::Limits;
use crate::memory::{Capped, Claim};
use crate::pattern::Pattern;
use crate::pattern::tree::Tree;

/// Stepping this many groups takes about as long as one unit of activity does in the other fields.
const GROUPS_PER_ACTIVITY: usize = 8;
/// An estimate of the non-empty leaves per strip. A strip has the area of three, and some of those are empty.
const LEAVES_PER_STRIP: usize = 2;

impl StripField {
    /// About how many groups a visit steps now.
    fn awake_groups(&self) -> usize {
        match self.last_visit {
            Some(_) => self.jobs.iter().map(|job| job.awake.count_ones() as usize).sum(),
            None => self.atlas.len() * GROUPS_PER_ACTIVITY,
        }
    }
}

impl Stepper for StripField {
    fn load(&mut self, pattern: &Pattern) -> Result<()> {
        self.load_pattern(pattern)
    }

    fn load_cells(&mut self, cells: &CellList) -> Result<(), Stop> {
        self.load_list(cells)
    }

    fn advance(&mut self, generations: u64, limits: &Limits) -> Result<(), Stop> {
        self.advance_by_visits(generations, limits)
    }

    fn population(&self) -> u64 {
        self.kernel.count_bits(bytemuck::cast_slice(&self.atlas.strips[1..self.atlas.end()]))
    }

    fn bounds(&self) -> Option<Area> {
        self.bounding_area()
    }

    fn state(&self, cell: Point) -> u8 {
        self.is_alive(cell).into()
    }

    fn has_states(&self) -> bool {
        false
    }

    fn places(&self) -> Vec<Point> {
        let mut cells = Vec::new();
        for (corner, strip, groups) in self.occupied() {
            for y in rows_of(groups) {
                cells.extend(set_bits(strip.row(y).into()).map(|x| plus(corner, [x, y as i64])));
            }
        }
        cells
    }

    fn tree(&self) -> Result<Tree> {
        self.to_tree()
    }

    fn for_each_bitmap(&mut self, each: BitmapVisitor) -> Result<(), Stop> {
        for (corner, strip, groups) in self.occupied() {
            for top in quarters_with(groups) {
                let rows: [u64; QUARTER_ROWS] = std::array::from_fn(|y| strip.row(top + y).into());
                each(plus(corner, [0, top as i64]), &rows)?;
            }
        }
        Ok(())
    }

    fn look_ahead(&mut self, generations: u64, trails: &mut Capped<Vec<Trail>>) -> Result<u64, Stop> {
        self.look_ahead_one_visit(generations, trails)
    }

    fn sweep(&mut self, generations: u64, trails: &mut Capped<Vec<Trail>>, limits: &Limits) -> Result<u64, Stop> {
        self.advance_with_trails(generations, trails, limits).map(|()| generations)
    }

    fn remove_leader(&mut self, lead_of: &dyn Fn(usize) -> Option<Lead>) -> Option<u64> {
        self.remove_one_leader(lead_of)
    }

    fn size(&self) -> usize {
        self.atlas.len()
    }

    fn activity(&self) -> usize {
        self.awake_groups().div_ceil(GROUPS_PER_ACTIVITY)
    }
}

impl Tiling for StripField {
    const BACKEND: Backend = Backend::Tiles;
    type Piece = Strip;

    fn longest_visit(&self) -> u32 {
        LONGEST_VISIT
    }

    fn visit_within(&mut self, generations: u32, _: &Limits) -> Result<(), Stop> {
        self.visit(generations)
    }

    fn is_worth_threads(&self) -> bool {
        self.activity() > 4 * JOBS_PER_TASK
    }

    fn set_parallel(&mut self, is_parallel: bool) {
        self.is_parallel = is_parallel;
    }

    fn fraction_skipped(&self) -> f64 {
        1.0 - self.awake_groups() as f64 / (self.atlas.len().max(1) * Strip::GROUPS) as f64
    }

    fn bytes(&self) -> u64 {
        self.atlas.bytes()
    }

    fn set_claim(&mut self, claim: Claim) {
        self.atlas.claim = claim;
    }

    fn is_over_half_full(&self) -> bool {
        2 * self.atlas.end() as u64 > self.atlas.limit()
    }

    fn occupied_leaves(&self) -> usize {
        LEAVES_PER_STRIP * self.atlas.len()
    }

    fn pieces(&self) -> impl Iterator<Item = (Point, Strip)> {
        self.atlas.all().filter(|(_, strip)| !strip.is_empty()).map(|(position, strip)| (position, *strip))
    }

    fn piece_at(&self, position: Point) -> Strip {
        *self.atlas.strip_at(position)
    }
}
