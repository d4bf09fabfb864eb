//! The kernel's vector type for AVX-512, which holds eight rows of 64 cells in a register and has three-input gates.

use super::logic::{Logic, Total};
use super::vector::{ONE_BIT_EACH, SimdRoutine, Vector};
use std::arch::x86_64::*;

/// Proof that this CPU has AVX-512 VL and BW, as well as what `Avx2` needs: `detect` is the only way to get one.
#[derive(Clone, Copy)]
pub(super) struct Avx512(());

impl Avx512 {
    pub fn detect() -> Option<Self> {
        (is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512bw")
            && super::avx2::Avx2::detect().is_some())
        .then_some(Self(()))
    }

    /// Runs a routine that is compiled with these instructions enabled.
    #[inline]
    pub fn run<R: SimdRoutine>(self, routine: R) -> R::Output {
        #[target_feature(enable = "avx512f,avx512vl,avx512bw,popcnt,bmi2")]
        fn enabled<R: SimdRoutine>(routine: R) -> R::Output {
            routine.run::<Rows, 1, 1>()
        }
        // SAFETY: `self` exists only if `detect` found what `enabled` needs.
        unsafe { enabled(routine) }
    }
}

// SAFETY, for every block below: the type is private and only `Avx512::run` hands it to a routine, so the CPU has the
// instructions. Loads and stores check the slice's length first.
#[derive(Clone, Copy)]
struct Rows(__m512i);

#[rustfmt::skip]
impl Logic for Rows {
    #[inline(always)] fn and(self, other: Self) -> Self { Self(unsafe { _mm512_and_si512(self.0, other.0) }) }
    #[inline(always)] fn or(self, other: Self) -> Self { Self(unsafe { _mm512_or_si512(self.0, other.0) }) }
    #[inline(always)] fn xor(self, other: Self) -> Self { Self(unsafe { _mm512_xor_si512(self.0, other.0) }) }
    #[inline(always)] fn and_not(self, other: Self) -> Self { Self(unsafe { _mm512_andnot_si512(other.0, self.0) }) }
    #[inline(always)] fn parity(self, b: Self, c: Self) -> Self { Self(unsafe { _mm512_ternarylogic_epi64::<0x96>(self.0, b.0, c.0) }) }
    #[inline(always)] fn majority(self, b: Self, c: Self) -> Self { Self(unsafe { _mm512_ternarylogic_epi64::<0xe8>(self.0, b.0, c.0) }) }
    #[inline(always)] fn select(self, set: Self, clear: Self) -> Self { Self(unsafe { _mm512_ternarylogic_epi64::<0xca>(self.0, set.0, clear.0) }) }

    /// Computes Conway's rule in three ternary gates, which were found by trying all circuits of that size.
    #[inline(always)]
    fn life(self, total: Total<Self>) -> Self {
        let Total { one, two_a, two_b, four } = total;
        unsafe {
            let one_or_four_twos = _mm512_ternarylogic_epi64::<0x86>(four.0, two_b.0, two_a.0);
            let alive_with_even_twos = _mm512_ternarylogic_epi64::<0x90>(self.0, two_b.0, two_a.0);
            Self(_mm512_ternarylogic_epi64::<0x18>(alive_with_even_twos, one_or_four_twos, one.0))
        }
    }
}

#[rustfmt::skip]
impl Vector for Rows {
    const LANES: usize = 8;
    const HAS_THREE_INPUT_GATES: bool = true;
    #[inline(always)] fn splat(row: u64) -> Self { Self(unsafe { _mm512_set1_epi64(row as i64) }) }
    #[inline(always)] fn load(rows: &[u64]) -> Self { Self(unsafe { _mm512_loadu_si512(rows[..8].as_ptr().cast()) }) }
    #[inline(always)] fn store(self, rows: &mut [u64]) { unsafe { _mm512_storeu_si512(rows[..8].as_mut_ptr().cast(), self.0) } }
    #[inline(always)] fn shift_left(self, bits: u32) -> Self { Self(unsafe { _mm512_sll_epi64(self.0, _mm_cvtsi32_si128(bits as i32)) }) }
    #[inline(always)] fn shift_right(self, bits: u32) -> Self { Self(unsafe { _mm512_srl_epi64(self.0, _mm_cvtsi32_si128(bits as i32)) }) }
    #[inline(always)] fn lanes_before(self, previous: Self) -> Self { Self(unsafe { _mm512_alignr_epi64::<7>(self.0, previous.0) }) }
    #[inline(always)] fn lanes_after(self, next: Self) -> Self { Self(unsafe { _mm512_alignr_epi64::<1>(next.0, self.0) }) }
    #[inline(always)] fn load_words(words: &[u32]) -> Self { Self(unsafe { _mm512_loadu_si512(words[..16].as_ptr().cast()) }) }
    #[inline(always)] fn store_words(self, words: &mut [u32]) { unsafe { _mm512_storeu_si512(words[..16].as_mut_ptr().cast(), self.0) } }
    #[inline(always)] fn shift_words_left(self, bits: u32) -> Self { Self(unsafe { _mm512_sll_epi32(self.0, _mm_cvtsi32_si128(bits as i32)) }) }
    #[inline(always)] fn shift_words_right(self, bits: u32) -> Self { Self(unsafe { _mm512_srl_epi32(self.0, _mm_cvtsi32_si128(bits as i32)) }) }
    #[inline(always)] fn words_before(self, previous: Self) -> Self { Self(unsafe { _mm512_alignr_epi32::<15>(self.0, previous.0) }) }
    #[inline(always)] fn words_after(self, next: Self) -> Self { Self(unsafe { _mm512_alignr_epi32::<1>(next.0, self.0) }) }
    #[inline(always)] fn occupied_words(self) -> u32 { unsafe { _mm512_test_epi32_mask(self.0, self.0).into() } }
    #[inline(always)] fn select_words(chosen: u32) -> Self { Self(unsafe { _mm512_maskz_set1_epi32(chosen as u16, -1) }) }

    #[inline(always)]
    fn look_up(table: &[u8; 64], byte: Self, bit: Self) -> Self {
        let quarters: [__m128i; 4] = bytemuck::cast(*table);
        unsafe {
            // A shuffle reads 16 bytes, so each quarter of the table overwrites the results of those before it.
            let mut outcomes = _mm512_setzero_si512();
            for (first, quarter) in [0, 16, 32, 48].into_iter().zip(quarters) {
                let is_that_far = _mm512_cmpge_epu8_mask(byte.0, _mm512_set1_epi8(first));
                outcomes = _mm512_mask_shuffle_epi8(outcomes, is_that_far, _mm512_broadcast_i32x4(quarter), byte.0);
            }
            Self(_mm512_movm_epi8(_mm512_test_epi8_mask(outcomes, _mm512_shuffle_epi8(Self::splat(ONE_BIT_EACH).0, bit.0))))
        }
    }
}
