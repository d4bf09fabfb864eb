//! The *atlas*: the arena of large tiles, with a hash map from positions to ids.
//!
//! Each leaf of a tree lies within one tile. The origin is in the middle of a tile, so that a small pattern is not cut
//! in four.

use super::boxes::Boxes;
use super::layer::Layer;
use crate::collections::Map;
use crate::error::Stop;
use crate::geometry::{Area, Point, minus};
use crate::kernel::Scale;
use crate::memory::Claim;
use crate::pattern::square::LATTICE_ORIGIN;
use crate::rule::Rule;

/// The least side of a tile. Larger tiles spend less on their halos, but at this size the kernel's scratch buffer still
/// fits the L2 cache.
const LEAST_SIDE: i64 = 256;
/// A tile's side is at least this many times the rule's reach, so that the halo adds at most 60% to its area.
const SIDE_PER_REACH: i64 = 8;

pub(super) struct Tile {
    pub position: Point,
    /// The tile's cells in the latest even and the latest odd generation.
    pub layers: [Layer; 2],
    /// The boxes that the next visit has to step.
    pub due: Boxes,
}

pub(super) struct Atlas {
    /// All tiles, indexed by id. A tile that is not listed in `ids` is empty, and can be reused.
    pub tiles: Vec<Tile>,
    ids: Map<Point, usize>,
    /// The free list: the ids of the tiles that can be reused.
    unused: Vec<usize>,
    /// The base-2 logarithm of a tile's side.
    level: u32,
    /// The number of bits in a cell's state.
    planes: u32,
    /// The memory of one tile, including its share of the tree when the pattern is exported.
    bytes_per_tile: usize,
    /// The memory of the kernel and its scratch buffers.
    other_bytes: usize,
    pub claim: Claim,
}

impl Atlas {
    pub fn new(rule: &Rule, claim: Claim) -> Self {
        /// The memory of an exported leaf: 128 bytes, plus its share of the nodes and the index, in lists that grow by
        /// doubling.
        const BYTES_PER_LEAF: usize = 512;
        let side = (LEAST_SIDE.max(SIDE_PER_REACH * rule.reach()) as usize).next_power_of_two();
        let planes = (rule.states() - 1).ilog2() + 1;
        Self {
            tiles: Vec::new(),
            ids: Map::default(),
            unused: Vec::new(),
            level: side.ilog2(),
            planes,
            bytes_per_tile: 2 * Layer::bytes(side, planes)
                + (side / Scale::of(rule).leaf_side()).pow(2) * BYTES_PER_LEAF,
            other_bytes: 0,
            claim,
        }
    }

    pub fn side(&self) -> usize {
        1 << self.level
    }

    /// Returns the top-left cell of the tile at position (0, 0).
    fn corner(&self) -> Point {
        LATTICE_ORIGIN.map(|at| at - (1 << (self.level - 1)))
    }

    pub fn len(&self) -> usize {
        self.ids.len()
    }

    /// Returns the memory in use, including what is reserved for exporting the pattern.
    pub fn bytes(&self) -> usize {
        self.tiles.len() * self.bytes_per_tile + self.other_bytes
    }

    /// Reserves at least `bytes` for the kernel and its scratch buffers, in addition to the tiles.
    pub fn reserve(&mut self, bytes: usize) -> Result<(), Stop> {
        self.claim.raise_to(self.bytes() + bytes.saturating_sub(self.other_bytes))?;
        self.other_bytes = self.other_bytes.max(bytes);
        Ok(())
    }

    pub fn area(&self, position: Point) -> Area {
        Area::sized(position, [1, 1]).magnified(self.level).moved(self.corner())
    }

    pub fn position_of(&self, cell: Point) -> Point {
        minus(cell, self.corner()).map(|at| at >> self.level)
    }

    /// Returns the positions of the tiles that an area touches.
    pub fn positions_over(&self, area: Area) -> impl Iterator<Item = Point> + use<> {
        area.seen_from(self.corner()).reduced(self.level).points()
    }

    pub fn find(&self, position: Point) -> Option<&Tile> {
        self.ids.get(&position).map(|&id| &self.tiles[id])
    }

    pub fn find_or_add(&mut self, position: Point) -> Result<usize, Stop> {
        if let Some(&id) = self.ids.get(&position) {
            return Ok(id);
        }
        if self.unused.is_empty() {
            self.claim.raise_to(self.bytes() + self.bytes_per_tile)?;
            let layers = [(); 2].map(|()| Layer::new(self.side(), self.planes));
            let tile = Tile { position, layers, due: Boxes::default() };
            self.unused.push(self.tiles.len());
            self.tiles.push(tile);
        }
        let id = self.unused.pop().expect("one was just made");
        let corner = self.area(position).start;
        self.tiles[id].position = position;
        self.tiles[id].layers.iter_mut().for_each(|layer| layer.corner = corner);
        self.ids.insert(position, id);
        Ok(id)
    }

    pub fn remove_if_empty(&mut self, id: usize) {
        let Tile { position, layers, .. } = &self.tiles[id];
        if layers.iter().all(|layer| layer.occupied.is_none()) {
            self.ids.remove(position);
            self.unused.push(id);
        }
    }

    /// Removes all tiles, and keeps their memory for reuse.
    pub fn clear(&mut self) {
        for (_, id) in std::mem::take(&mut self.ids) {
            self.tiles[id].layers.iter_mut().for_each(Layer::clear);
            self.tiles[id].due = Boxes::default();
            self.unused.push(id);
        }
    }
}
