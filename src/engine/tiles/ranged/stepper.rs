//! The [`Stepper`] and [`Tiling`] implementations of the field of large tiles, for analysis and for long runs.

use super::field::RangedField;
use super::layer::{Layer, StripPart};
use crate::allowance::Allowance;
use crate::collections::Map;
use crate::engine::backend::Backend;
use crate::engine::interface::check_reach;
use crate::engine::stepper::{BitmapVisitor, Stepper, Trail, add_trails};
use crate::engine::tiles::tiling::Tiling;
use crate::error::{Result, Stop};
use crate::geometry::{Area, CellList, Point, plus};
use crate::kernel::Scale;
use crate::kernel::bits::{Leaf, Tile, set_bits};
use crate::limits::Limits;
use crate::memory::{Capped, Claim};
use crate::pattern::Pattern;
use crate::pattern::assemble::{leaf_area, leaves_over};
use crate::pattern::square::Squares;
use crate::pattern::tree::Tree;

/// The cells in one unit of activity. The ranged kernel takes about as long for them as the bit kernel takes for one
/// tile: a tenth of a microsecond.
const CELLS_PER_ACTIVITY: usize = 256;
/// A visit that reads fewer cells than this is over before another thread could start on it.
const LEAST_CELLS_FOR_THREADS: usize = 1 << 15;

impl RangedField {
    /// Returns the bounding box and the current layer of each non-empty tile.
    fn occupied(&self) -> impl Iterator<Item = (Area, &Layer)> {
        let layers = self.atlas.tiles.iter().map(|tile| &tile.layers[usize::from(self.is_odd)]);
        layers.filter_map(|layer| Some((layer.occupied?, layer)))
    }

    /// Returns the columns that may hold cells, each with its layer.
    fn columns(&self) -> impl Iterator<Item = (StripPart, &Layer)> {
        self.occupied().flat_map(|(area, layer)| layer.columns(area).map(move |column| (column, layer)))
    }

    /// Returns each non-empty row of each strip: its leftmost cell, and a word with a bit set for each non-empty cell.
    fn words(&self) -> impl Iterator<Item = (Point, u32)> {
        self.columns().flat_map(|(column, layer)| {
            let left = column.area.start[0] - i64::from(column.shift);
            column.area.rows().map(move |y| [left, y]).zip(layer.silhouette(column)).filter(|&(_, bits)| bits != 0)
        })
    }

    /// Returns the current layer of the tile that holds a cell, if that tile exists.
    fn layer_at(&self, cell: Point) -> Option<&Layer> {
        Some(&self.atlas.find(self.atlas.position_of(cell))?.layers[usize::from(self.is_odd)])
    }

    /// Returns the current layer of the tile that holds a cell, creating the tile if necessary.
    fn layer_for(&mut self, cell: Point) -> Result<&mut Layer, Stop> {
        let id = self.atlas.find_or_add(self.atlas.position_of(cell))?;
        Ok(&mut self.atlas.tiles[id].layers[usize::from(self.is_odd)])
    }

    fn add_leaf(&mut self, place: Point, leaf: &Leaf) -> Result<(), Stop> {
        let (scale, area) = (self.scale, leaf_area(place, self.scale));
        let layer = self.layer_for(area.start)?;
        if scale == Scale::BIT {
            // Such a leaf is as wide as a strip.
            layer.columns(area).for_each(|column| layer.rows_mut(column, 0).copy_from_slice(&leaf.rows()));
            layer.cover(area);
        } else {
            leaf.cells(scale).for_each(|(cell, state)| layer.add(plus(area.start, cell.map(|at| at as i64)), state));
        }
        Ok(())
    }

    /// Returns the column and row of each leaf that may hold cells.
    fn leaf_places(&self) -> impl Iterator<Item = Point> {
        self.occupied().flat_map(|(area, _)| leaves_over(area, self.scale).points())
    }
}

impl Stepper for RangedField {
    fn load(&mut self, pattern: &Pattern) -> Result<()> {
        check_reach(pattern, Backend::Ranged)?;
        let tree = pattern.tree();
        self.replace(pattern.generation().bit(0), |field| {
            tree.for_each_band(&mut |band, leaves| {
                Ok(leaves.iter().try_for_each(|&(column, leaf)| field.add_leaf([column, band], tree.cells(leaf)))?)
            })
        })
    }

    fn load_cells(&mut self, cells: &CellList) -> Result<(), Stop> {
        self.replace(false, |field| {
            cells.iter().try_for_each(|(cell, state)| field.layer_for(cell).map(|layer| layer.add(cell, state)))
        })
    }

    fn advance(&mut self, generations: u64, limits: &Limits) -> Result<(), Stop> {
        (0..generations).try_for_each(|_| limits.check().and_then(|()| self.step(limits)))
    }

    fn population(&self) -> u64 {
        self.columns()
            .flat_map(|(column, layer)| layer.silhouette(column))
            .map(|bits| u64::from(bits.count_ones()))
            .sum()
    }

    fn bounds(&self) -> Option<Area> {
        self.occupied().map(|(area, _)| area).reduce(Area::union)
    }

    fn state(&self, cell: Point) -> u8 {
        self.layer_at(cell).map_or(0, |layer| layer.state(cell))
    }

    fn places(&self) -> Vec<Point> {
        let in_word = |([left, y], bits): (Point, u32)| set_bits(bits.into()).map(move |x| [left + x, y]);
        self.words().flat_map(in_word).collect()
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

    fn for_each_bitmap(&mut self, each: BitmapVisitor) -> Result<(), Stop> {
        for (place, leaf) in self.pieces() {
            let corner = leaf_area(place, self.scale).start;
            each(corner, &std::array::from_fn::<_, { Leaf::SIDE as usize }, _>(|y| leaf.row(y).into()))?;
        }
        Ok(())
    }

    /// Adds only the cells that live now, and so returns 0.
    fn look_ahead(&mut self, _: u64, trails: &mut Capped<Vec<Trail>>) -> Result<u64, Stop> {
        self.words().try_for_each(|(first_cell, bits)| add_trails(first_cell, bits.into(), bits.into(), trails))?;
        Ok(0)
    }

    fn sweep(&mut self, generations: u64, trails: &mut Capped<Vec<Trail>>, limits: &Limits) -> Result<u64, Stop> {
        let mut envelope = Capped::<Map<Point, u32>>::new(trails.new_claim());
        for _ in 0..generations {
            self.advance(1, limits)?;
            for (first_cell, bits) in self.words() {
                *envelope.with_room(1)?.entry(first_cell).or_default() |= bits;
            }
        }
        envelope.iter().try_for_each(|(&first_cell, &bits)| add_trails(first_cell, bits.into(), 0, trails))?;
        Ok(generations)
    }

    /// Returns the number of 48x48 bit tiles that would have the area of the tiles' bounding boxes.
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
        self.tiles_stepped > 1 && self.work >= LEAST_CELLS_FOR_THREADS
    }

    fn set_parallel(&mut self, is_parallel: bool) {
        self.is_parallel = is_parallel;
    }

    fn fraction_skipped(&self) -> f64 {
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

    fn pieces(&self) -> impl Iterator<Item = (Point, Leaf)> {
        self.leaf_places().map(|place| (place, self.piece_at(place))).filter(|(_, leaf)| !leaf.is_empty())
    }

    fn piece_at(&self, place: Point) -> Leaf {
        let area = leaf_area(place, self.scale);
        let Some((layer, column)) =
            self.layer_at(area.start).and_then(|layer| Some((layer, layer.columns(area).next()?)))
        else {
            return Leaf::EMPTY;
        };
        if self.scale == Scale::BIT {
            return Leaf::from_rows(|y| layer.rows(column, 0)[y]);
        }
        let rows = layer.silhouette(column).enumerate();
        let cells = rows.flat_map(|(y, bits)| set_bits((bits >> column.shift).into()).map(move |x| [x, y as i64]));
        Leaf::from_cells(
            self.scale,
            cells.map(|cell| (cell.map(|at| at as usize), layer.state(plus(area.start, cell)))),
        )
    }
}
