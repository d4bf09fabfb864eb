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
    #[inline(always)] fn load_words(words: &[u32]) -> Self { Self::from(words[1]) << 32 | Self::from(words[0]) }
    #[inline(always)] fn store_words(self, words: &mut [u32]) { (words[0], words[1]) = (self as u32, (self >> 32) as u32) }
    #[inline(always)] fn shift_words_left(self, bits: u32) -> Self { self << bits & Self::splat_word(u32::MAX << bits) }
    #[inline(always)] fn shift_words_right(self, bits: u32) -> Self { self >> bits & Self::splat_word(u32::MAX >> bits) }
    #[inline(always)] fn words_before(self, previous: Self) -> Self { self << 32 | previous >> 32 }
    #[inline(always)] fn words_after(self, next: Self) -> Self { self >> 32 | next << 32 }
    #[inline(always)] fn occupied_words(self) -> u32 { u32::from(self as u32 != 0) | u32::from(self >> 32 != 0) << 1 }
    #[inline(always)] fn select_words(chosen: u32) -> Self { Self::load_words(&[chosen & 1, chosen >> 1 & 1].map(u32::wrapping_neg)) }
}
