//! The tiles that exist.
//!
//! Each leaf of a tree is within one tile. The origin is in the middle of one, so that a small pattern is not cut in four.

use super::boxes::Boxes;
use super::layer::Layer;
use crate::collections::Map;
use crate::error::Stop;
use crate::geometry::{Area, Point, minus};
use crate::kernel::Scale;
use crate::memory::Claim;
use crate::pattern::square::LATTICE_ORIGIN;
use crate::rule::Rule;

/// A larger tile has less rim to count, but the sheet of this one still fits the L2 cache.
const LEAST_SIDE: i64 = 256;
/// With this many times the reach for a side, a tile and its rim are at most 1.6 times its size.
const SIDE_PER_REACH: i64 = 8;

pub(super) struct Tile {
    pub position: Point,
    /// For even and for odd generations.
    pub layers: [Layer; 2],
    /// What the next visit has to step.
    pub due: Boxes,
}

pub(super) struct Atlas {
    /// Those that are not listed in `ids` are empty, and can be used again.
    pub tiles: Vec<Tile>,
    ids: Map<Point, usize>,
    unused: Vec<usize>,
    /// A tile's side is 2^this.
    level: u32,
    planes: u32,
    /// What a tile takes, with its share of the tree that is handed back.
    bytes_per_tile: usize,
    /// What the kernel and its sheets take.
    other_bytes: usize,
    pub claim: Claim,
}

impl Atlas {
    pub fn new(rule: &Rule, claim: Claim) -> Self {
        /// A leaf of 128 bytes, with its share of the nodes and of the index, in lists that double.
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

    /// Of the tile at position (0, 0).
    fn corner(&self) -> Point {
        LATTICE_ORIGIN.map(|at| at - (1 << (self.level - 1)))
    }

    pub fn len(&self) -> usize {
        self.ids.len()
    }

    /// With what is set aside for handing the pattern back.
    pub fn bytes(&self) -> usize {
        self.tiles.len() * self.bytes_per_tile + self.other_bytes
    }

    /// Makes room for at least so many bytes beside the tiles.
    pub fn set_aside(&mut self, bytes: usize) -> Result<(), Stop> {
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

    /// Those of the tiles that an area touches.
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

    /// Empties it, and keeps its memory.
    pub fn clear(&mut self) {
        for (_, id) in std::mem::take(&mut self.ids) {
            self.tiles[id].layers.iter_mut().for_each(Layer::clear);
            self.tiles[id].due = Boxes::default();
            self.unused.push(id);
        }
    }
}
