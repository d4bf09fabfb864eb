//! The [`Tiling`] implementation of the field of bit tiles, which long runs use.

use super::field::{Field, LARGE_VISIT};
use super::layout::Phase;
use crate::engine::backend::Backend;
use crate::engine::tiles::tiling::Tiling;
use crate::error::Stop;
use crate::geometry::Point;
use crate::kernel::bits::Tile;
use crate::limits::Limits;
use crate::memory::Claim;

/// An estimate of the non-empty leaves per tile. A tile has the area of 2.25 leaves, and some of those are empty.
const LEAVES_PER_TILE: usize = 2;

impl Tiling for Field {
    const BACKEND: Backend = Backend::Tiles;
    type Piece = Tile;

    fn longest_visit(&self) -> u32 {
        self.generations_per_visit()
    }

    fn visit_within(&mut self, generations: u32, _: &Limits) -> Result<(), Stop> {
        self.visit(generations)
    }

    fn is_worth_threads(&self) -> bool {
        self.active_tiles() > LARGE_VISIT
    }

    fn set_parallel(&mut self, is_parallel: bool) {
        self.is_parallel = is_parallel;
    }

    fn fraction_skipped(&self) -> f64 {
        1.0 - self.active_tiles() as f64 / self.atlas.len().max(1) as f64
    }

    fn bytes(&self) -> u64 {
        self.atlas.bytes()
    }

    fn set_claim(&mut self, claim: Claim) {
        self.atlas.claim = claim;
    }

    fn is_over_half_full(&self) -> bool {
        2 * self.atlas.sites.len() as u64 > self.atlas.limit()
    }

    fn occupied_leaves(&self) -> usize {
        LEAVES_PER_TILE * self.atlas.len()
    }

    fn is_shifted(&self) -> bool {
        self.phase != Phase::Aligned
    }

    fn pieces(&self) -> impl Iterator<Item = (Point, Tile)> {
        self.occupied()
    }

    fn piece_at(&self, position: Point) -> Tile {
        self.tile_at(position)
    }
}
