//! The *sheet*: one tall column of 32 cells' width, with its rows sorted as those of a [`Strip`] are. A batch is stepped
//! on one.
//!
//! ~~~text
//!        lane 0   lane 1   lane 2  ...
//! [0]    row 0    row 4    row 8          The rows above those of [0] are those of [3], one lane earlier.
//!  :                                      The rows below those of [3] are those of [0], one lane later.
//! [3]    row 3    row 7    row 11
//! ~~~
#![allow(clippy::needless_range_loop)]

#[cfg(target_arch = "x86_64")]
use super::machine_code::Layout;
use super::strip::{Strip, WIDEST_VECTOR};
use super::vector::Vector;
use bytemuck::Zeroable;

/// The rows of a group, and so the registers that are stepped together.
pub(super) const ROWS: usize = Strip::RIM;
/// The most lanes that a sheet's windows take. It is a power of two, so that a mask can replace a bounds check, and
/// small enough that a sheet stays in the L1 cache.
pub(super) const LANES: usize = 512;

/// The words of one of the four rows. A vector may start in the last lane, and its step reads the vector after it.
const STRIDE: usize = LANES + 2 * WIDEST_VECTOR;

#[derive(Zeroable)]
#[repr(C, align(64))]
pub(super) struct Sheet(pub [[u32; STRIDE]; ROWS]);

impl Sheet {
    #[inline(always)]
    pub fn load<V: Vector>(&self, lane: usize) -> [V; ROWS] {
        let mut rows = [V::splat(0); ROWS];
        for row in 0..ROWS {
            rows[row] = V::load_words(&self.0[row][lane % LANES..]);
        }
        rows
    }

    #[inline(always)]
    pub fn store<V: Vector>(&mut self, lane: usize, rows: [V; ROWS]) {
        for row in 0..ROWS {
            rows[row].store_words(&mut self.0[row][lane % LANES..]);
        }
    }

    /// Returns the first row of the vector after the one at `lane`.
    #[inline(always)]
    pub fn first_row_after<V: Vector>(&self, lane: usize) -> V {
        V::load_words(&self.0[0][lane % LANES + V::WORDS..])
    }

    /// Copies the first `lanes` of `other`.
    #[inline]
    pub fn copy_from(&mut self, other: &Self, lanes: usize) {
        self.0.iter_mut().zip(&other.0).for_each(|(ours, theirs)| ours[..lanes].copy_from_slice(&theirs[..lanes]));
    }

    /// Returns where generated code finds the rows of one vector, and those above and below it, from its first word on.
    #[cfg(target_arch = "x86_64")]
    pub fn layout() -> Layout {
        let bytes = |words: &usize| words * size_of::<u32>();
        let own: [usize; ROWS] = std::array::from_fn(|row| row * STRIDE);
        let rows = [&[own[ROWS - 1] - 1], &own[..], &[own[0] + 1]].concat();
        Layout { spacing: 1, rows: rows.iter().map(bytes).collect(), next_rows: own.iter().map(bytes).collect() }
    }
}
