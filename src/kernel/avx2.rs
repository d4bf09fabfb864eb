//! The kernel's vector type for AVX2, which holds four rows of 64 cells in a register.

use super::logic::Logic;
use super::vector::{ONE_BIT_EACH, SimdRoutine, Vector};
use std::arch::x86_64::*;

/// Proof that this CPU has AVX2, POPCNT and BMI2: `detect` is the only way to get one.
#[derive(Clone, Copy)]
pub(super) struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        (is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt") && is_x86_feature_detected!("bmi2"))
            .then_some(Self(()))
    }

    /// Runs a routine that is compiled with these instructions enabled.
    #[inline]
    pub fn run<R: SimdRoutine>(self, routine: R) -> R::Output {
        #[target_feature(enable = "avx2,popcnt,bmi2")]
        fn enabled<R: SimdRoutine>(routine: R) -> R::Output {
            routine.run::<Rows, 2, 1>()
        }
        // SAFETY: `self` exists only if `detect` found what `enabled` needs.
        unsafe { enabled(routine) }
    }
}

// SAFETY, for every block below: the type is private and only `Avx2::run` hands it to a routine, so the CPU has the
// instructions. Loads and stores check the slice's length first.
#[derive(Clone, Copy)]
struct Rows(__m256i);

#[rustfmt::skip]
impl Logic for Rows {
    #[inline(always)] fn and(self, other: Self) -> Self { Self(unsafe { _mm256_and_si256(self.0, other.0) }) }
    #[inline(always)] fn or(self, other: Self) -> Self { Self(unsafe { _mm256_or_si256(self.0, other.0) }) }
    #[inline(always)] fn xor(self, other: Self) -> Self { Self(unsafe { _mm256_xor_si256(self.0, other.0) }) }
    #[inline(always)] fn and_not(self, other: Self) -> Self { Self(unsafe { _mm256_andnot_si256(other.0, self.0) }) }
}

#[rustfmt::skip]
impl Vector for Rows {
    const LANES: usize = 4;
    #[inline(always)] fn splat(row: u64) -> Self { Self(unsafe { _mm256_set1_epi64x(row as i64) }) }
    #[inline(always)] fn load(rows: &[u64]) -> Self { Self(unsafe { _mm256_loadu_si256(rows[..4].as_ptr().cast()) }) }
    #[inline(always)] fn store(self, rows: &mut [u64]) { unsafe { _mm256_storeu_si256(rows[..4].as_mut_ptr().cast(), self.0) } }
    #[inline(always)] fn shift_left(self, bits: u32) -> Self { Self(unsafe { _mm256_sll_epi64(self.0, _mm_cvtsi32_si128(bits as i32)) }) }
    #[inline(always)] fn shift_right(self, bits: u32) -> Self { Self(unsafe { _mm256_srl_epi64(self.0, _mm_cvtsi32_si128(bits as i32)) }) }
    #[inline(always)] fn lanes_before(self, previous: Self) -> Self { Self(unsafe { _mm256_permute4x64_epi64::<0x93>(_mm256_blend_epi32::<0xc0>(self.0, previous.0)) }) }
    #[inline(always)] fn lanes_after(self, next: Self) -> Self { Self(unsafe { _mm256_permute4x64_epi64::<0x39>(_mm256_blend_epi32::<0x03>(self.0, next.0)) }) }
    #[inline(always)] fn load_words(words: &[u32]) -> Self { Self(unsafe { _mm256_loadu_si256(words[..8].as_ptr().cast()) }) }
    #[inline(always)] fn store_words(self, words: &mut [u32]) { unsafe { _mm256_storeu_si256(words[..8].as_mut_ptr().cast(), self.0) } }
    #[inline(always)] fn shift_words_left(self, bits: u32) -> Self { Self(unsafe { _mm256_sll_epi32(self.0, _mm_cvtsi32_si128(bits as i32)) }) }
    #[inline(always)] fn shift_words_right(self, bits: u32) -> Self { Self(unsafe { _mm256_srl_epi32(self.0, _mm_cvtsi32_si128(bits as i32)) }) }
    #[inline(always)] fn words_before(self, previous: Self) -> Self { Self(unsafe { _mm256_alignr_epi8::<12>(self.0, _mm256_permute2x128_si256::<0x21>(previous.0, self.0)) }) }
    #[inline(always)] fn words_after(self, next: Self) -> Self { Self(unsafe { _mm256_alignr_epi8::<4>(_mm256_permute2x128_si256::<0x21>(self.0, next.0), self.0) }) }
    #[inline(always)] fn occupied_words(self) -> u32 { unsafe { _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpeq_epi32(self.0, _mm256_setzero_si256()))) as u32 ^ 0xff } }
    #[inline(always)] fn select_words(chosen: u32) -> Self { Self(unsafe { _mm256_srai_epi32::<31>(_mm256_sllv_epi32(_mm256_set1_epi32(chosen as i32), _mm256_setr_epi32(31, 30, 29, 28, 27, 26, 25, 24))) }) }

    #[inline(always)]
    fn look_up(table: &[u8; 64], byte: Self, bit: Self) -> Self {
        let [a, b, c, d]: [__m128i; 4] = bytemuck::cast(*table);
        unsafe {
            // A shuffle reads 16 bytes by the low four bits of an index, and a blend chooses by its top bit.
            let (is_odd_quarter, is_upper_half) = (_mm256_slli_epi64::<3>(byte.0), _mm256_slli_epi64::<2>(byte.0));
            let lower = _mm256_blendv_epi8(_mm256_shuffle_epi8(_mm256_broadcastsi128_si256(a), byte.0), _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(b), byte.0), is_odd_quarter);
            let upper = _mm256_blendv_epi8(_mm256_shuffle_epi8(_mm256_broadcastsi128_si256(c), byte.0), _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(d), byte.0), is_odd_quarter);
            let mask = _mm256_shuffle_epi8(Self::splat(ONE_BIT_EACH).0, bit.0);
            Self(_mm256_cmpeq_epi8(_mm256_and_si256(_mm256_blendv_epi8(lower, upper, is_upper_half), mask), mask))
        }
    }

    #[inline(always)]
    fn add_plane(bits: u32, plane: u32, bytes: &mut [u8; 32]) {
        const EACH_BYTE: i64 = 0x0101_0101_0101_0101;
        unsafe {
            let own_byte = _mm256_setr_epi64x(0, EACH_BYTE, 2 * EACH_BYTE, 3 * EACH_BYTE);
            let own_bit = Self::splat(ONE_BIT_EACH).0;
            let copies = _mm256_shuffle_epi8(_mm256_set1_epi32(bits as i32), own_byte);
            let is_set = _mm256_cmpeq_epi8(_mm256_and_si256(copies, own_bit), own_bit);
            let added = _mm256_and_si256(is_set, _mm256_set1_epi8(1 << plane));
            *bytes = bytemuck::cast(_mm256_or_si256(bytemuck::cast(*bytes), added));
        }
    }

    #[inline(always)]
    fn plane_of(bytes: &[u8; 32], plane: u32) -> u32 {
        unsafe { _mm256_movemask_epi8(_mm256_sll_epi16(bytemuck::cast(*bytes), _mm_cvtsi32_si128(7 - plane as i32))) as u32 }
    }
}
