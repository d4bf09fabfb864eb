//! Getting cells into a field of strips and out of it.
//!
//! The rows of strips start where rows of leaves do. So a leaf covers one quarter of the height of two strips side by side:
//!
//! ~~~text
//! column   0           24          48          72          96
//! strips   |-----------|-----------|-----------|-----------|
//! leaves   |---------------|---------------|---------------|
//! ~~~

use super::atlas::MISSING;
use super::field::StripField;
use crate::allowance::Allowance;
use crate::engine::tiles::tiling::check_loadable;
use crate::error::{Result, Stop};
use crate::geometry::{Area, CellList, Point, minus, plus};
use crate::kernel::Scale;
use crate::kernel::bits::{Leaf, set_bits};
use crate::kernel::strip::Strip;
use crate::pattern::Pattern;
use crate::pattern::assemble::leaf_area;
use crate::pattern::square::{LATTICE_ORIGIN, Squares};
use crate::pattern::tree::Tree;

const SIZE: [i64; 2] = [Strip::WIDTH as i64, Strip::HEIGHT as i64];
/// The top-left cell of the strip at the position (0, 0). Patterns mostly lie near row 0, and one that is long and flat would
/// take twice as many strips if their edge ran there.
const ORIGIN: Point = [LATTICE_ORIGIN[0], LATTICE_ORIGIN[1] - SIZE[1] / 2];
pub(super) const QUARTER_ROWS: usize = Strip::GROUPS_PER_QUARTER * Strip::RIM;
/// A strip touches at most two leaves in each of its quarters.
const MOST_LEAVES_PER_STRIP: u64 = 8;

/// Returns the top-left cell of the strip at a position.
#[inline]
pub(super) fn corner_of([column, row]: Point) -> Point {
    plus([column * SIZE[0], row * SIZE[1]], ORIGIN)
}

/// Returns the position of the strip that holds a cell, and the cell's column and row within it.
#[inline]
fn locate(cell: Point) -> (Point, [usize; 2]) {
    let [x, y] = minus(cell, ORIGIN);
    ([x.div_euclid(SIZE[0]), y.div_euclid(SIZE[1])], [x.rem_euclid(SIZE[0]) as usize, y.rem_euclid(SIZE[1]) as usize])
}

/// Returns the first row of each quarter in which some of the `groups` lie.
pub(super) fn quarters_with(groups: u32) -> impl Iterator<Item = usize> {
    let has_groups = move |top: &usize| groups >> (top / Strip::RIM) & ((1 << Strip::GROUPS_PER_QUARTER) - 1) != 0;
    (0..Strip::HEIGHT).step_by(QUARTER_ROWS).filter(has_groups)
}

/// Returns the rows of some `groups`, from the top.
pub(super) fn rows_of(groups: u32) -> impl Iterator<Item = usize> {
    set_bits(groups.into()).flat_map(|group| Strip::RIM * group as usize..Strip::RIM * (group as usize + 1))
}

impl StripField {
    /// Replaces the field's cells with those of a pattern.
    pub(super) fn load_pattern(&mut self, pattern: &Pattern) -> Result<()> {
        check_loadable(pattern, self.atlas.limit() * MOST_LEAVES_PER_STRIP)?;
        let tree = pattern.tree();
        self.clear(pattern.generation().bit(0));
        tree.for_each_band(&mut |band, leaves| {
            Ok(leaves.iter().try_for_each(|&(column, leaf)| self.add_leaf([column, band], tree.cells(leaf)))?)
        })
    }

    /// Draws the leaf whose column and row are `place` into its two strips.
    fn add_leaf(&mut self, place: Point, leaf: &Leaf) -> Result<(), Stop> {
        let (west, [left, top]) = locate(leaf_area(place, Scale::BIT).start);
        let columns = u64::from(leaf.0.as_flattened().iter().fold(0, |all, row| all | row));
        for side in 0..2 {
            let part = |row: u64| (row << left >> (side * Strip::WIDTH)) as u32 & ((1 << Strip::WIDTH) - 1);
            if part(columns) != 0 {
                let id = self.atlas.find_or_add(plus(west, [side as i64, 0]))?;
                let strip = &mut self.atlas.strips[id as usize];
                strip.add_leaf(top / QUARTER_ROWS, &leaf.merged(leaf, |row, _| part(row.into())));
            }
        }
        Ok(())
    }

    /// Replaces the cells, at an even generation.
    pub(super) fn load_list(&mut self, cells: &CellList) -> Result<(), Stop> {
        self.clear(false);
        // The last cell's strip, which mostly holds the next cell too.
        let (mut area, mut id) = (Area::EMPTY, MISSING);
        for &cell in &cells.cells {
            if !area.contains(cell) {
                let (position, _) = locate(cell);
                (area, id) = (Area::sized(corner_of(position), SIZE), self.atlas.find_or_add(position)?);
            }
            let [x, y] = minus(cell, area.start);
            self.atlas.strips[id as usize].add_to_row(y as usize, 1 << x);
        }
        Ok(())
    }

    pub(super) fn is_alive(&self, cell: Point) -> bool {
        let (position, [x, y]) = locate(cell);
        self.atlas.strip_at(position).row(y) >> x & 1 != 0
    }

    /// Returns each strip that has live cells, with its top-left cell and the groups that have them.
    pub(super) fn occupied(&self) -> impl Iterator<Item = (Point, &Strip, u32)> {
        let all =
            self.atlas.all().map(|(position, strip)| (corner_of(position), strip, self.kernel.extent(strip).anywhere));
        all.filter(|&(.., groups)| groups != 0)
    }

    pub(super) fn bounding_area(&self) -> Option<Area> {
        let mut bounds: Option<Area> = None;
        for (position, strip) in self.atlas.all() {
            let whole = Area::sized(corner_of(position), SIZE);
            if bounds.is_some_and(|bounds| bounds.union(whole) == bounds) {
                continue;
            }
            let groups = self.kernel.extent(strip).anywhere;
            if groups == 0 {
                continue;
            }
            let columns = (0..Strip::GROUPS).fold(0, |columns, group| columns | strip.columns_of(group));
            let live_rows = |group: u32| rows_of(1 << group).filter(|&y| strip.row(y) != 0).map(|y| y as i64);
            let start = [columns.trailing_zeros().into(), live_rows(groups.trailing_zeros()).next()?];
            let last = [columns.ilog2().into(), live_rows(groups.ilog2()).last()?];
            let area = Area { start, end: plus(last, [1, 1]) }.moved(whole.start);
            bounds = Some(bounds.map_or(area, |bounds| bounds.union(area)));
        }
        bounds
    }

    pub(super) fn to_tree(&self) -> Result<Tree> {
        // Each leaf's row comes before its column, so that sorting gives the reading order.
        let mut places: Vec<Point> = Vec::new();
        for (corner, _, groups) in self.occupied() {
            let [left, top] = minus(corner, LATTICE_ORIGIN);
            let columns = left.div_euclid(Leaf::SIDE)..=(left + SIZE[0] - 1).div_euclid(Leaf::SIDE);
            for row in quarters_with(groups).map(|y| (top + y as i64).div_euclid(Leaf::SIDE)) {
                places.extend(columns.clone().map(|column| [row, column]));
            }
        }
        places.sort_unstable();
        places.dedup();
        places.shrink_to_fit();
        // `EXPORT_BYTES` has set the memory aside.
        let leaves = places.into_iter().map(|[row, column]| ([column, row], self.leaf([column, row])));
        Tree::from_leaves(Scale::BIT, leaves.filter(|(_, leaf)| !leaf.is_empty()), &Allowance::unlimited())
    }

    /// Assembles the leaf whose column and row are `place` from its two strips.
    fn leaf(&self, place: Point) -> Leaf {
        let (position, [left, top]) = locate(leaf_area(place, Scale::BIT).start);
        let part = |side: i64| self.atlas.strip_at(plus(position, [side, 0])).leaf(top / QUARTER_ROWS);
        part(0).merged(&part(1), |west, east| west >> left | east << (Strip::WIDTH - left))
    }
}
