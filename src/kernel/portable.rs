//! The kernel's vector type for any CPU: a plain `u64`, which holds one row of 64 cells.

use super::logic::Logic;
use super::vector::{SimdRoutine, Vector};

#[inline(never)]
pub(super) fn run<R: SimdRoutine>(routine: R) -> R::Output {
    routine.run::<u64, 8, 4>()
}

#[rustfmt::skip]
impl Logic for u64 {
    #[inline(always)] fn and(self, other: Self) -> Self { self & other }
    #[inline(always)] fn or(self, other: Self) -> Self { self | other }
    #[inline(always)] fn xor(self, other: Self) -> Self { self ^ other }
    #[inline(always)] fn and_not(self, other: Self) -> Self { self & !other }
}

#[rustfmt::skip]
impl Vector for u64 {
    const LANES: usize = 1;
    #[inline(always)] fn splat(row: u64) -> Self { row }
    #[inline(always)] fn load(rows: &[u64]) -> Self { rows[0] }
    #[inline(always)] fn store(self, rows: &mut [u64]) { rows[0] = self }
    #[inline(always)] fn shift_left(self, bits: u32) -> Self { self << bits }
    #[inline(always)] fn shift_right(self, bits: u32) -> Self { self >> bits }
    #[inline(always)] fn lanes_before(self, previous: Self) -> Self { previous }
    #[inline(always)] fn lanes_after(self, next: Self) -> Self { next }
}
