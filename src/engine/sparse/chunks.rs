//! One generation of a two-state 3x3 rule, with few hash table updates.
//!
//! The textbook loop updates a count for each of a live cell's eight neighbours. Here the plane is cut into *chunks* of
//! 6x6 cells, and a live cell sets one bit in each chunk that it can affect, which is 1.8 chunks on average. A chunk is
//! a `u64` with a byte for each row, and includes the rim of cells around it:
//!
//! ~~~text
//! bit 0   r r r r r r r r   bit 7      o  one of the chunk's own cells
//!         r o o o o o o r              r  a cell of the rim, which belongs to another chunk
//!         r o o o o o o r
//!              . . .
//! bit 56  r r r r r r r r   bit 63
//! ~~~

use super::universe::Universe;
use crate::collections::Map;
use crate::error::Stop;
use crate::geometry::Point;
use crate::kernel::bits::set_bits;
use crate::rule::Transition;

/// The side of a chunk: the most that fits a `u64` together with the rim.
const SIDE: i64 = 6;
/// The bits of a chunk's own cells.
const OWN_CELLS: u64 = 0x007e_7e7e_7e7e_7e00;
/// The number of cells or chunks between checks of the limits: under a millisecond's worth.
const ITEMS_PER_POLL: usize = 1 << 10;

/// Whether a cell is alive in the next generation, for each 3x3 square around it. Bit 0 of the index is the top-left
/// cell, and bit 8 the bottom-right one.
pub(super) struct Fates([bool; 512]);

impl Fates {
    /// Tabulates a transition. Returns `None` unless it has two states and the 3x3 square.
    pub fn of(transition: &Transition) -> Option<Self> {
        let lives = |square: usize| {
            let share = |bit: i64| transition.share([0, 0], [bit % 3 - 1, bit / 3 - 1], (square >> bit & 1) as u8);
            transition.fate((0..9).map(share).sum()) != 0
        };
        matches!(transition, Transition::Square(_, None)).then(|| Self(std::array::from_fn(lives)))
    }

    /// Returns the generation after `cells`. `poll` is called now and then with the number of table entries made so far.
    pub fn next_cells(
        &self,
        cells: &Map<Point, u8>,
        universe: &Universe,
        poll: impl Fn(usize) -> Result<(), Stop>,
    ) -> Result<Map<Point, u8>, Stop> {
        // Ash has about two cells for each chunk, and denser patterns have more.
        let mut chunks: Map<Point, u64> = Map::with_capacity_and_hasher(cells.len() / 2, Default::default());
        let chunks_near = |coordinate: i64| (coordinate - 1).div_euclid(SIDE)..(coordinate + 1).div_euclid(SIDE) + 1;
        for (index, &cell) in cells.keys().enumerate() {
            if index % ITEMS_PER_POLL == 0 {
                poll(chunks.len())?;
            }
            for [x, y] in universe.with_ghosts(cell) {
                for row in chunks_near(y) {
                    for column in chunks_near(x) {
                        let bit = 8 * (y - SIDE * row + 1) + (x - SIDE * column + 1);
                        *chunks.entry([column, row]).or_default() |= 1 << bit;
                    }
                }
            }
        }
        let mut next = Map::with_capacity_and_hasher(cells.len(), Default::default());
        for (index, (&[column, row], &chunk)) in chunks.iter().enumerate() {
            if index % ITEMS_PER_POLL == 0 {
                poll(chunks.len() + next.len())?;
            }
            for bit in set_bits(self.next_chunk(chunk)) {
                let cell = [SIDE * column + bit % 8 - 1, SIDE * row + bit / 8 - 1];
                if universe.area.contains(cell) {
                    next.insert(cell, 1);
                }
            }
        }
        Ok(next)
    }

    /// Returns the chunk's own cells in the next generation. Empty space stays empty, so only the live cells and their
    /// neighbours are looked up.
    fn next_chunk(&self, chunk: u64) -> u64 {
        let widened = chunk | chunk << 1 | chunk >> 1;
        let candidates = (widened | widened << 8 | widened >> 8) & OWN_CELLS;
        set_bits(candidates).fold(0, |next, bit| {
            // The square's top-left cell is one row and one column before its centre.
            let rows = (chunk >> (bit - 9)) as usize;
            let square = rows & 0o7 | rows >> 5 & 0o70 | rows >> 10 & 0o700;
            next | u64::from(self.0[square]) << bit
        })
    }
}
