//! The kernel's vector type for WebAssembly's `simd128`, which holds two rows of 64 cells in a register. A module is
//! built either with these instructions or without them, so nothing is detected at run time.

use super::logic::Logic;
use super::vector::{SimdRoutine, Vector};
use std::arch::wasm32::*;

#[inline(never)]
pub(super) fn run<R: SimdRoutine>(routine: R) -> R::Output {
    routine.run::<Rows, 4, 2>()
}

#[derive(Clone, Copy)]
struct Rows(v128);

// WebAssembly's bitwise select becomes three instructions on x86-64, so only two-input gates are used.
#[rustfmt::skip]
impl Logic for Rows {
    #[inline(always)] fn and(self, other: Self) -> Self { Self(v128_and(self.0, other.0)) }
    #[inline(always)] fn or(self, other: Self) -> Self { Self(v128_or(self.0, other.0)) }
    #[inline(always)] fn xor(self, other: Self) -> Self { Self(v128_xor(self.0, other.0)) }
    #[inline(always)] fn and_not(self, other: Self) -> Self { Self(v128_andnot(self.0, other.0)) }
}

#[rustfmt::skip]
impl Vector for Rows {
    const LANES: usize = 2;
    #[inline(always)] fn splat(row: u64) -> Self { Self(u64x2_splat(row)) }
    #[inline(always)] fn load(rows: &[u64]) -> Self { Self(bytemuck::pod_read_unaligned(bytemuck::cast_slice(&rows[..2]))) }
    #[inline(always)] fn store(self, rows: &mut [u64]) { bytemuck::cast_slice_mut(&mut rows[..2]).copy_from_slice(bytemuck::bytes_of(&self.0)) }
    #[inline(always)] fn shift_left(self, bits: u32) -> Self { Self(u64x2_shl(self.0, bits)) }
    #[inline(always)] fn shift_right(self, bits: u32) -> Self { Self(u64x2_shr(self.0, bits)) }
    #[inline(always)] fn lanes_before(self, previous: Self) -> Self { Self(u64x2_shuffle::<1, 2>(previous.0, self.0)) }
    #[inline(always)] fn lanes_after(self, next: Self) -> Self { Self(u64x2_shuffle::<1, 2>(self.0, next.0)) }
    #[inline(always)] fn load_words(words: &[u32]) -> Self { Self(bytemuck::pod_read_unaligned(bytemuck::cast_slice(&words[..4]))) }
    #[inline(always)] fn store_words(self, words: &mut [u32]) { bytemuck::cast_slice_mut(&mut words[..4]).copy_from_slice(bytemuck::bytes_of(&self.0)) }
    #[inline(always)] fn shift_words_left(self, bits: u32) -> Self { Self(u32x4_shl(self.0, bits)) }
    #[inline(always)] fn shift_words_right(self, bits: u32) -> Self { Self(u32x4_shr(self.0, bits)) }
    #[inline(always)] fn words_before(self, previous: Self) -> Self { Self(u32x4_shuffle::<3, 4, 5, 6>(previous.0, self.0)) }
    #[inline(always)] fn words_after(self, next: Self) -> Self { Self(u32x4_shuffle::<1, 2, 3, 4>(self.0, next.0)) }
    #[inline(always)] fn occupied_words(self) -> u32 { u32x4_bitmask(u32x4_ne(self.0, u32x4_splat(0))).into() }
    #[inline(always)] fn select_words(chosen: u32) -> Self { Self(u32x4_ne(v128_and(u32x4_splat(chosen), u32x4(1, 2, 4, 8)), u32x4_splat(0))) }
}
