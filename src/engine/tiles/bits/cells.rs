//! Getting cells into a field and out of it. Leaves are 32 cells wide and tiles 48, so each of one
//! kind is put together from parts of the other.

use super::atlas::{MISSING, TileId};
use super::field::Field;
use super::layout::Phase;
use crate::allowance::Allowance;
use crate::engine::tiles::tiling::check_loadable;
use crate::error::{Result, Stop};
use crate::geometry::{Area, CellList, Point, minus};
use crate::kernel::bits::{Leaf, Tile, low_bits};
use crate::pattern::Pattern;
use crate::pattern::assemble::{leaf_area, leaves_over};
use crate::pattern::square::Squares;
use crate::pattern::tree::Tree;

/// A tile touches at most three leaves along each axis.
const MOST_LEAVES_PER_TILE: u64 = 9;

/// Takes the columns of `part` from a row that starts at the column `from`, and puts them in a row
/// that starts at the column `to`.
fn moved_columns(row: u64, part: Area, from: i64, to: i64) -> u64 {
    let [left, _] = part.start;
    let [width, _] = part.size();
    (row >> (left - from) & low_bits(width)) << (left - to)
}

impl Field {
    /// Replaces the field's cells with those of a pattern.
    pub(super) fn load_pattern(&mut self, pattern: &Pattern) -> Result<()> {
        check_loadable(pattern, self.atlas.limit() * MOST_LEAVES_PER_TILE)?;
        let tree = pattern.tree();
        self.clear(pattern.generation().bit(0));
        tree.for_each_band(&mut |band, leaves| {
            for &(column, leaf) in leaves {
                self.add_leaf(leaf_area([column, band], tree.scale).magnified(tree.scale.0), tree.cells(leaf))?;
            }
            Ok(())
        })
    }

    /// Draws a leaf that covers `area`, in bits, into the tiles that it overlaps.
    fn add_leaf(&mut self, area: Area, leaf: &Leaf) -> Result<(), Stop> {
        let [leaf_left, leaf_top] = area.start;
        for (position, part) in self.phase.positions_over(area) {
            let [tile_left, tile_top] = self.phase.area(position).start;
            let row = |y: i64| moved_columns(leaf.row((y - leaf_top) as usize).into(), part, leaf_left, tile_left);
            if part.rows().any(|y| row(y) != 0) {
                let id = self.atlas.find_or_add(position)?;
                let tile = self.atlas.tile_mut(id, self.phase);
                for y in part.rows() {
                    *tile.row_mut((y - tile_top) as usize) |= row(y);
                }
            }
        }
        Ok(())
    }

    /// Replaces the cells, at an even generation.
    pub(super) fn load_list(&mut self, cells: &CellList) -> Result<(), Stop> {
        self.clear(false);
        let scale = self.kernel.scale();
        // The last cell's tile, which mostly holds the next cell too.
        let mut area = Area::EMPTY;
        let mut id = MISSING;
        for (cell, state) in cells.iter() {
            if !area.contains(cell) {
                let position = self.position_of(cell);
                area = self.cells_at(self.phase, position);
                id = self.atlas.find_or_add(position)?;
            }
            let tile = self.atlas.tile_mut(id, self.phase);
            scale.draw(minus(cell, area.start).map(|at| at as usize), state, |y, bits| *tile.row_mut(y) |= bits);
        }
        Ok(())
    }

    /// Returns the position of the tile that holds a cell in the current phase.
    #[inline]
    pub(super) fn position_of(&self, cell: Point) -> Point {
        self.phase.position_of(cell.map(|at| at << self.kernel.scale().0))
    }

    /// Returns the area that the tile of `phase` at a position covers, in cells rather than bits.
    #[inline]
    pub(super) fn cells_at(&self, phase: Phase, position: Point) -> Area {
        phase.area(position).reduced(self.kernel.scale().0)
    }

    /// The cells at a position, without ghosts.
    pub(super) fn tile_at(&self, position: Point) -> Tile {
        self.without_ghosts(self.atlas.find(position))
    }

    fn without_ghosts(&self, id: TileId) -> Tile {
        let position = self.atlas.position(id);
        let tile = self.atlas.tile(id, self.phase);
        match &self.boundary {
            Some(boundary) if boundary.is_near(position) => {
                boundary.blend(self.phase.area(position), tile, &Tile::EMPTY)
            }
            _ => *tile,
        }
    }

    /// The positions that hold cells, each with its cells without ghosts.
    pub(super) fn occupied(&self) -> impl Iterator<Item = (Point, Tile)> + '_ {
        let all = self.atlas.ids().map(|id| (self.atlas.position(id), self.without_ghosts(id)));
        all.filter(|(_, tile)| !tile.is_empty())
    }

    /// Returns the bounding box of each non-empty tile's cells.
    fn occupied_areas(&self) -> impl Iterator<Item = Area> + '_ {
        self.occupied().map(|(position, tile)| {
            let shadows = [tile.occupied_columns(), tile.occupied_rows()];
            Area::around_shadows(shadows).moved(self.phase.area(position).start).reduced(self.kernel.scale().0)
        })
    }

    pub(super) fn count_cells(&self) -> u64 {
        match self.boundary {
            Some(_) => self.occupied().map(|(_, tile)| self.kernel.population(&[tile])).sum(),
            // Free ids have empty tiles, so all can be counted in one sweep.
            None => self.kernel.population(&self.atlas.cells[self.phase][1..self.atlas.sites.len()]),
        }
    }

    pub(super) fn bounding_area(&self) -> Option<Area> {
        self.occupied_areas().reduce(Area::union)
    }

    pub(super) fn to_tree(&self) -> Result<Tree> {
        let scale = self.kernel.scale();
        let mut leaves: Vec<Point> = self.occupied_areas().flat_map(|area| leaves_over(area, scale).points()).collect();
        leaves.sort_unstable_by_key(|&[column, row]| (row, column));
        leaves.dedup();
        leaves.shrink_to_fit();
        // `EXPORT_BYTES` has set the memory aside.
        let leaves = leaves.into_iter().map(|place| (place, self.leaf(leaf_area(place, scale).magnified(scale.0))));
        Tree::from_leaves(scale, leaves, &Allowance::unlimited())
    }

    /// Assembles the leaf that covers `area`, in bits, from the tiles that it overlaps.
    fn leaf(&self, area: Area) -> Leaf {
        let [leaf_left, leaf_top] = area.start;
        let mut leaf = Leaf::EMPTY;
        for (position, part) in self.phase.positions_over(area) {
            let [tile_left, tile_top] = self.phase.area(position).start;
            let tile = self.tile_at(position);
            for y in part.rows() {
                let row = moved_columns(tile.row((y - tile_top) as usize), part, tile_left, leaf_left);
                *leaf.row_mut((y - leaf_top) as usize) |= row as u32;
            }
        }
        leaf
    }
}
