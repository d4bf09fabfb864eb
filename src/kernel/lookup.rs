//! Steps any two-state rule by table lookup. This is slower than a compiled circuit, but is ready in a microsecond.
#![allow(clippy::needless_range_loop)]

use super::circuit::BAND_ROWS;
use super::vector::{LOW_BITS, Vector};
use crate::rule::TruthTable;

/// A rule's truth table as 64 bytes. Bit `below` of byte `8 * above + middle` is the outcome, where each of the three
/// is a *triple*: a row of three cells, with west as its lowest bit.
#[derive(Clone)]
pub(super) struct LookupTable(pub [u8; 64]);

impl LookupTable {
    pub fn new(table: &TruthTable) -> Self {
        // A table's index has west as the highest bit of a row.
        let mirrored = |row: usize| row & 2 | row >> 2 | (row & 1) << 2;
        let outcome =
            |byte: usize, below: usize| table.get(mirrored(byte / 8) << 6 | mirrored(byte % 8) << 3 | mirrored(below));
        Self(std::array::from_fn(|byte| (0..8).map(|below| u8::from(outcome(byte, below)) << below).sum()))
    }

    /// Returns the next generation of a band, given its rows with the one above and the one below. Each of eight passes
    /// handles one bit of every byte, so the cells are never unpacked.
    #[inline(always)]
    pub fn step<V: Vector, const ROWS: usize>(&self, rows: &[V]) -> [V; ROWS] {
        let mut next = [V::splat(0); ROWS];
        for bit in 0..8 {
            let mut triples = [V::splat(0); BAND_ROWS + 2];
            for y in 0..ROWS + 2 {
                let from_west = if bit == 0 { rows[y].west() } else { rows[y].shift_right(bit - 1) };
                triples[y] = from_west.and(V::splat(0b111 * LOW_BITS));
            }
            for y in 0..ROWS {
                let lives = V::look_up(&self.0, triples[y].shift_left(3).or(triples[y + 1]), triples[y + 2]);
                next[y] = next[y].or(lives.and(V::splat(LOW_BITS << bit)));
            }
        }
        next
    }
}
