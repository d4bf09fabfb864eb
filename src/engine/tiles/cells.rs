//! Getting cells into a field and out of it.

use super::atlas::{self, Number};
use super::field::Field;
use crate::engine::{Backend, check_reach};
use crate::error::{Result, Stop};
use crate::geometry::{Area, Point};
use crate::kernel::bits::{Leaf, Tile, low_bits, set_bits};
use crate::pattern::assemble::{leaf_area, leaves_over};
use crate::pattern::square::Squares;
use crate::pattern::tree::Tree;
use crate::pattern::{Pattern, measure};

/// The columns of `part` in a row that starts at the column `from`, in a row that starts at `to`.
fn moved(row: u64, part: Area, from: i64, to: i64) -> u64 {
    (row >> (part.start[0] - from) & low_bits(part.size()[0])) << (part.start[0] - to)
}

impl Field {
    pub fn load(&mut self, pattern: &Pattern) -> Result<()> {
        check_reach(pattern, Backend::Tiles)?;
        let tree = pattern.tree();
        // A tile touches at most nine leaves.
        if measure::occupied_leaves(tree, tree.root) / 9u8 > self.atlas.limit.into() {
            return Err(Stop::Memory.into());
        }
        self.clear(pattern.generation().bit(0));
        tree.for_each_band(&mut |band, leaves| {
            let mut paint = |&(column, leaf)| self.paint(leaf_area([column, band]), |y| tree.cells(leaf).row(y).into());
            Ok(leaves.iter().try_for_each(&mut paint)?)
        })
    }

    /// Replaces the cells, at an even generation.
    pub fn load_cells(&mut self, cells: impl IntoIterator<Item = Point>) -> Result<(), Stop> {
        self.clear(false);
        let (mut square, mut number) = (Area::around([]), 0);
        for cell in cells {
            if !square.contains(cell) {
                let place = atlas::place_of(cell, self.phase);
                (square, number) = (atlas::area(place, self.phase), self.atlas.find_or_add(place)?);
            }
            *self.atlas.cells[self.phase][number as usize].row_mut((cell[1] - square.start[1]) as usize) |=
                1 << (cell[0] - square.start[0]);
        }
        Ok(())
    }

    /// The live cells in reading order.
    pub fn cells(&self) -> Vec<Point> {
        let mut cells = Vec::new();
        for (place, tile) in self.occupied() {
            let [left, top] = atlas::area(place, self.phase).start;
            set_bits(tile.occupied_rows())
                .for_each(|y| cells.extend(set_bits(tile.row(y as usize)).map(|x| [left + x, top + y])));
        }
        cells.sort_unstable_by_key(|&[x, y]| (y, x));
        cells
    }

    /// For the unbounded plane only.
    pub fn contains(&self, cell: Point) -> bool {
        let place = atlas::place_of(cell, self.phase);
        let [left, top] = atlas::area(place, self.phase).start;
        self.atlas.cells[self.phase][self.atlas.find(place) as usize].row((cell[1] - top) as usize) >> (cell[0] - left)
            & 1
            != 0
    }

    fn paint(&mut self, area: Area, row: impl Fn(usize) -> u64) -> Result<(), Stop> {
        for (place, part) in atlas::places_over(area, self.phase) {
            let corner = atlas::area(place, self.phase).start;
            let bits = |y: i64| moved(row((y - area.start[1]) as usize), part, area.start[0], corner[0]);
            if (part.start[1]..part.end[1]).any(|y| bits(y) != 0) {
                let number = self.atlas.find_or_add(place)?;
                let tile = &mut self.atlas.cells[self.phase][number as usize];
                (part.start[1]..part.end[1]).for_each(|y| *tile.row_mut((y - corner[1]) as usize) |= bits(y));
            }
        }
        Ok(())
    }

    /// A tile's cells without ghosts.
    pub(super) fn tile(&self, number: Number) -> Tile {
        let (place, cells) = (self.atlas.sites[number as usize].place, &self.atlas.cells[self.phase][number as usize]);
        match self.boundary.as_ref().filter(|boundary| boundary.is_near(place)) {
            Some(boundary) => boundary.blend(atlas::area(place, self.phase), cells, &Tile::EMPTY),
            None => *cells,
        }
    }

    /// The tiles that hold cells, by their place.
    pub fn occupied(&self) -> impl Iterator<Item = (Point, Tile)> + '_ {
        self.atlas
            .numbers()
            .map(|number| (self.atlas.sites[number as usize].place, self.tile(number)))
            .filter(|tile| !tile.1.is_empty())
    }

    /// The smallest area around each tile's cells.
    fn occupied_areas(&self) -> impl Iterator<Item = Area> + '_ {
        self.occupied().map(|(place, tile)| {
            let shadows = [tile.difference(&Tile::EMPTY).iter().fold(0, |all, band| all | band), tile.occupied_rows()];
            let local = Area {
                start: shadows.map(|bits| bits.trailing_zeros().into()),
                end: shadows.map(|bits| i64::from(bits.ilog2()) + 1),
            };
            local.moved(atlas::area(place, self.phase).start)
        })
    }

    pub fn population(&self) -> u64 {
        match self.boundary {
            Some(_) => self.occupied().map(|tile| self.kernel.population(&[tile.1])).sum(),
            None => self.kernel.population(&self.atlas.cells[self.phase][1..self.atlas.sites.len()]),
        }
    }

    pub fn bounds(&self) -> Option<Area> {
        self.occupied_areas().reduce(Area::union)
    }

    pub fn tree(&self) -> Result<Tree> {
        let mut places = Vec::new();
        for leaves in self.occupied_areas().map(leaves_over) {
            places.extend(
                (leaves.start[1]..leaves.end[1])
                    .flat_map(|row| (leaves.start[0]..leaves.end[0]).map(move |column| [row, column])),
            );
        }
        places.sort_unstable();
        places.dedup();
        places.shrink_to_fit();
        Tree::from_leaves(
            places.into_iter().map(|[row, column]| ([column, row], self.leaf(leaf_area([column, row])))),
            u64::MAX,
        )
    }

    fn leaf(&self, area: Area) -> Leaf {
        let mut leaf = Leaf::EMPTY;
        for (place, part) in atlas::places_over(area, self.phase) {
            let (tile, corner) = (self.tile(self.atlas.find(place)), atlas::area(place, self.phase).start);
            for y in part.start[1]..part.end[1] {
                *leaf.row_mut((y - area.start[1]) as usize) |=
                    moved(tile.row((y - corner[1]) as usize), part, corner[0], area.start[0]) as u32;
            }
        }
        leaf
    }
}
