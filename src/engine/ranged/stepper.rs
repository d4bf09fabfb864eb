//! The field as a run and as analysis use it.

use super::field::RangedField;
use super::job::joined;
use super::rows::Rows;
use crate::allowance::Allowance;
use crate::collections::Map;
use crate::engine::backend::Backend;
use crate::engine::interface::check_reach;
use crate::engine::memory::Claim;
use crate::engine::stepper::{SmallShips, Stepper, Trail};
use crate::engine::tiled::Tiling;
use crate::error::{Result, Stop};
use crate::geometry::{Area, CellList, Point};
use crate::kernel::bits::{Leaf, Tile, set_runs};
use crate::kernel::{Scale, pack_leaf, unpack_leaf};
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::pattern::assemble::{leaf_area, leaves_over};
use crate::pattern::square::Squares;
use crate::pattern::tree::Tree;

/// So many cells take the kernel about as long as one tile of bits takes the other: a tenth of a microsecond.
const CELLS_PER_ACTIVITY: usize = 256;
/// A visit that reads fewer cells is over before another thread has heard of it.
const LEAST_CELLS_FOR_THREADS: usize = 1 << 15;

impl RangedField {
    /// The box of each tile's cells, with its rows.
    fn occupied(&self) -> impl Iterator<Item = (Area, Rows<'_>)> {
        self.atlas.tiles.iter().filter_map(|tile| {
            let layer = &tile.layers[usize::from(self.is_odd)];
            Some((layer.occupied?, self.atlas.rows(tile.position, layer)))
        })
    }

    /// The bytes from a cell on, if it has a tile.
    fn bytes_from(&self, cell: Point) -> Option<&[u8]> {
        let tile = self.atlas.find(self.atlas.position_of(cell))?;
        Some(&tile.layers[usize::from(self.is_odd)].bytes[self.atlas.index_of(cell)..])
    }

    /// Has `draw` put cells in an area of one tile, given the bytes from its corner on and their stride.
    fn add(&mut self, area: Area, draw: impl FnOnce(&mut [u8], usize)) -> Result<(), Stop> {
        let id = self.atlas.find_or_add(self.atlas.position_of(area.start))?;
        let (index, stride, now) = (self.atlas.index_of(area.start), self.atlas.stride(), usize::from(self.is_odd));
        draw(&mut self.atlas.tiles[id].layers[now].bytes[index..], stride);
        if let Some(cells) = self.atlas.cells_within(area, &self.atlas.tiles[id].layers[now]) {
            let occupied = &mut self.atlas.tiles[id].layers[now].occupied;
            *occupied = joined(*occupied, cells);
        }
        Ok(())
    }

    /// Those that may hold cells.
    fn leaf_places(&self) -> impl Iterator<Item = Point> {
        self.occupied().flat_map(|(area, _)| leaves_over(area, self.scale).points())
    }

    /// Sets a bit for each cell, in words of 64 columns. The key of a word is its first cell.
    fn add_to_words(&self, words: &mut Map<Point, u64>) {
        for (area, rows) in self.occupied() {
            for (left, y) in
                area.rows().flat_map(|y| (area.start[0] & !63..area.end[0]).step_by(64).map(move |x| (x, y)))
            {
                let part = area.intersection(Area::sized([left, y], [64, 1]));
                let bits = rows.row(part, y).iter().rfold(0, |bits, &state| bits << 1 | u64::from(state != 0));
                if bits != 0 {
                    *words.entry([left, y]).or_default() |= bits << (part.start[0] - left);
                }
            }
        }
    }
}

fn add_trails(words: Map<Point, u64>, are_alive_now: bool, trails: &mut Vec<Trail>) {
    for ([left, y], bits) in words {
        trails.extend(set_runs(bits).map(|(x, length)| {
            let alive_now = if are_alive_now { u64::MAX >> (64 - length) } else { 0 };
            Trail { y, start: left + x, end: left + x + length, alive_now }
        }));
    }
}

impl Stepper for RangedField {
    fn load(&mut self, pattern: &Pattern) -> Result<()> {
        check_reach(pattern, Backend::Ranged)?;
        let tree = pattern.tree();
        self.replace(pattern.generation().bit(0), |field| {
            tree.for_each_band(&mut |band, leaves| {
                for &(column, leaf) in leaves {
                    let draw = |bytes: &mut [u8], stride| unpack_leaf(tree.cells(leaf), tree.scale, bytes, stride);
                    field.add(leaf_area([column, band], tree.scale), draw)?;
                }
                Ok(())
            })
        })
    }

    fn load_cells(&mut self, cells: &CellList) -> Result<(), Stop> {
        self.replace(false, |field| {
            cells.iter().try_for_each(|(cell, state)| field.add(Area::sized(cell, [1, 1]), |bytes, _| bytes[0] = state))
        })
    }

    fn advance(&mut self, generations: u64, limits: &Limits) -> Result<(), Stop> {
        (0..generations).try_for_each(|_| limits.check().and_then(|()| self.step(limits)))
    }

    fn population(&self) -> u64 {
        let in_row = |row: &[u8]| u64::from(row.iter().map(|&state| u16::from(state != 0)).sum::<u16>());
        self.occupied().map(|(area, rows)| area.rows().map(|y| in_row(rows.row(area, y))).sum::<u64>()).sum()
    }

    fn bounds(&self) -> Option<Area> {
        self.occupied().map(|(area, _)| area).reduce(Area::union)
    }

    fn state(&self, cell: Point) -> u8 {
        self.bytes_from(cell).map_or(0, |bytes| bytes[0])
    }

    fn cells(&self) -> CellList {
        let mut cells = Vec::new();
        for (area, rows) in self.occupied() {
            cells.extend(area.points().filter(|&cell| rows.bytes_from(cell)[0] != 0));
        }
        cells.sort_unstable_by_key(|&[x, y]| (y, x));
        let states = if self.has_states() { cells.iter().map(|&cell| self.state(cell)).collect() } else { Vec::new() };
        CellList { cells, states }
    }

    fn has_states(&self) -> bool {
        self.scale != Scale::BIT
    }

    fn tree(&self) -> Result<Tree> {
        let mut places: Vec<Point> = self.leaf_places().collect();
        places.sort_unstable_by_key(|&[column, row]| (row, column));
        // The atlas has set the memory aside.
        let leaves = places.into_iter().map(|place| (place, self.piece_at(place)));
        Tree::from_leaves(self.scale, leaves, &Allowance::unlimited())
    }

    fn for_each_bitmap(&mut self, each: &mut dyn FnMut(Point, &[u64])) -> Result<(), Stop> {
        for (place, leaf) in self.pieces() {
            each(place, &std::array::from_fn::<_, { Leaf::SIDE as usize }, _>(|y| leaf.row(y).into()));
        }
        Ok(())
    }

    /// It does not look ahead at all.
    fn look_ahead(&mut self, _: u64, trails: &mut Vec<Trail>) -> Result<u64, Stop> {
        let mut words = Map::default();
        self.add_to_words(&mut words);
        add_trails(words, true, trails);
        Ok(0)
    }

    fn sweep(
        &mut self,
        generations: u64,
        trails: &mut Vec<Trail>,
        limits: &Limits,
        may_hold: &mut dyn FnMut(usize) -> Result<(), Stop>,
    ) -> Result<u64, Stop> {
        let mut envelope = Map::default();
        for _ in 0..generations {
            self.advance(1, limits)?;
            self.add_to_words(&mut envelope);
            // While the map grows, it holds its old table beside one of twice the size.
            may_hold(3 * envelope.allocation_size())?;
        }
        add_trails(envelope, false, trails);
        Ok(generations)
    }

    fn remove_leading_ship(&mut self, _: &SmallShips) -> bool {
        false
    }

    /// In tiles of bits that would hold as many cells.
    fn size(&self) -> usize {
        let in_bit_tiles = |area: Area| (area.cells() as usize).div_ceil(Tile::SIDE.pow(2) as usize);
        self.occupied().map(|(area, _)| in_bit_tiles(area)).sum()
    }

    fn activity(&self) -> usize {
        self.work.div_ceil(CELLS_PER_ACTIVITY)
    }
}

impl Tiling for RangedField {
    const BACKEND: Backend = Backend::Ranged;
    type Piece = Leaf;

    fn longest_visit(&self) -> u32 {
        1
    }

    fn visit_within(&mut self, _: u32, limits: &Limits) -> Result<(), Stop> {
        self.step(limits)
    }

    fn is_worth_threads(&self) -> bool {
        self.jobs > 1 && self.work >= LEAST_CELLS_FOR_THREADS
    }

    fn set_parallel(&mut self, is_parallel: bool) {
        self.is_parallel = is_parallel;
    }

    fn share_asleep(&self) -> f64 {
        1.0 - (self.work as f64 / (self.atlas.len().max(1) * self.atlas.side().pow(2)) as f64).min(1.0)
    }

    fn bytes(&self) -> u64 {
        self.atlas.bytes() as u64
    }

    fn set_claim(&mut self, claim: Claim) {
        self.atlas.claim = claim;
    }

    fn is_over_half_full(&self) -> bool {
        2 * self.bytes() > self.atlas.claim.most()
    }

    fn occupied_leaves(&self) -> usize {
        self.leaf_places().count()
    }

    fn is_shifted(&self) -> bool {
        false
    }

    fn pieces(&self) -> impl Iterator<Item = (Point, Leaf)> {
        self.leaf_places().map(|place| (place, self.piece_at(place))).filter(|(_, leaf)| !leaf.is_empty())
    }

    fn piece_at(&self, place: Point) -> Leaf {
        let bytes = self.bytes_from(leaf_area(place, self.scale).start);
        bytes.map_or(Leaf::EMPTY, |bytes| pack_leaf(self.scale, bytes, self.atlas.stride()))
    }
}
