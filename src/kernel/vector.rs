//! What an instruction set gives the kernel, and how work is compiled for each.

use super::logic::Logic;

/// A register of rows, each 64 cells wide.
pub(super) trait Vector: Logic {
    const LANES: usize;
    /// Whether it has gates of three inputs, with which sums are cheapest in binary.
    const HAS_WIDE_GATES: bool = false;
    fn splat(row: u64) -> Self;
    /// Loads the first `LANES` rows.
    fn load(rows: &[u64]) -> Self;
    fn store(self, rows: &mut [u64]);
    /// Moves the cells east, to higher bits.
    fn shift_left(self, bits: u32) -> Self;
    fn shift_right(self, bits: u32) -> Self;
    /// Every lane takes the one before it, and the first takes the last of `previous`.
    fn lanes_before(self, previous: Self) -> Self;
    /// Every lane takes the one after it, and the last takes the first of `next`.
    fn lanes_after(self, next: Self) -> Self;

    #[inline(always)]
    fn splat_each(outcomes: &[[u64; 2]; 10]) -> [[Self; 2]; 10] {
        let mut vectors = [[Self::splat(0); 2]; 10];
        for total in 0..10 {
            vectors[total] = [Self::splat(outcomes[total][0]), Self::splat(outcomes[total][1])];
        }
        vectors
    }

    /// Each cell's neighbour to the west.
    #[inline(always)]
    fn west(self) -> Self {
        self.shift_left(1)
    }

    #[inline(always)]
    fn east(self) -> Self {
        self.shift_right(1)
    }
}

/// Work to be compiled for each instruction set.
pub(super) trait Job {
    type Output;
    /// A block's eight lanes take `GROUPS` vectors, and half a block takes `HALF`, which is at least 1.
    fn run<V: Vector, const GROUPS: usize, const HALF: usize>(self) -> Self::Output;
}
