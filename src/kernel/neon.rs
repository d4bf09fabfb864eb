//! The kernel's vector type for NEON, which holds two rows of 64 cells in a register and has a bitwise select.

use super::logic::Logic;
use super::vector::{SimdRoutine, Vector};
use std::arch::aarch64::*;

/// Proof that this CPU has NEON: `detect` is the only way to get one.
#[derive(Clone, Copy)]
pub(super) struct Neon(());

impl Neon {
    pub fn detect() -> Option<Self> {
        std::arch::is_aarch64_feature_detected!("neon").then_some(Self(()))
    }

    /// Runs a routine that is compiled with NEON enabled.
    #[inline]
    pub fn run<R: SimdRoutine>(self, routine: R) -> R::Output {
        #[target_feature(enable = "neon")]
        fn enabled<R: SimdRoutine>(routine: R) -> R::Output {
            routine.run::<Rows, 4, 2>()
        }
        // SAFETY: `self` exists only if `detect` found what `enabled` needs.
        unsafe { enabled(routine) }
    }
}

// SAFETY, for every block below: the type is private and only `Neon::run` hands it to a routine, so the CPU has the
// instructions. Loads and stores check the slice's length first.
#[derive(Clone, Copy)]
struct Rows(uint64x2_t);

#[rustfmt::skip]
impl Logic for Rows {
    #[inline(always)] fn and(self, other: Self) -> Self { Self(unsafe { vandq_u64(self.0, other.0) }) }
    #[inline(always)] fn or(self, other: Self) -> Self { Self(unsafe { vorrq_u64(self.0, other.0) }) }
    #[inline(always)] fn xor(self, other: Self) -> Self { Self(unsafe { veorq_u64(self.0, other.0) }) }
    #[inline(always)] fn and_not(self, other: Self) -> Self { Self(unsafe { vbicq_u64(self.0, other.0) }) }
    #[inline(always)] fn select(self, set: Self, clear: Self) -> Self { Self(unsafe { vbslq_u64(self.0, set.0, clear.0) }) }
    #[inline(always)] fn majority(self, b: Self, c: Self) -> Self { self.xor(b).select(c, b) }
}

#[rustfmt::skip]
impl Vector for Rows {
    const LANES: usize = 2;
    const HAS_THREE_INPUT_GATES: bool = true;
    #[inline(always)] fn splat(row: u64) -> Self { Self(unsafe { vdupq_n_u64(row) }) }
    #[inline(always)] fn load(rows: &[u64]) -> Self { Self(unsafe { vld1q_u64(rows[..2].as_ptr()) }) }
    #[inline(always)] fn store(self, rows: &mut [u64]) { unsafe { vst1q_u64(rows[..2].as_mut_ptr(), self.0) } }
    #[inline(always)] fn shift_left(self, bits: u32) -> Self { Self(unsafe { vshlq_u64(self.0, vdupq_n_s64(bits.into())) }) }
    #[inline(always)] fn shift_right(self, bits: u32) -> Self { Self(unsafe { vshlq_u64(self.0, vdupq_n_s64(-i64::from(bits))) }) }
    #[inline(always)] fn lanes_before(self, previous: Self) -> Self { Self(unsafe { vextq_u64::<1>(previous.0, self.0) }) }
    #[inline(always)] fn lanes_after(self, next: Self) -> Self { Self(unsafe { vextq_u64::<1>(self.0, next.0) }) }
    #[inline(always)] fn load_words(words: &[u32]) -> Self { Self(unsafe { vreinterpretq_u64_u32(vld1q_u32(words[..4].as_ptr())) }) }
    #[inline(always)] fn store_words(self, words: &mut [u32]) { unsafe { vst1q_u32(words[..4].as_mut_ptr(), vreinterpretq_u32_u64(self.0)) } }
    #[inline(always)] fn shift_words_left(self, bits: u32) -> Self { Self(unsafe { vreinterpretq_u64_u32(vshlq_u32(vreinterpretq_u32_u64(self.0), vdupq_n_s32(bits as i32))) }) }
    #[inline(always)] fn shift_words_right(self, bits: u32) -> Self { Self(unsafe { vreinterpretq_u64_u32(vshlq_u32(vreinterpretq_u32_u64(self.0), vdupq_n_s32(-(bits as i32)))) }) }
    #[inline(always)] fn words_before(self, previous: Self) -> Self { Self(unsafe { vreinterpretq_u64_u32(vextq_u32::<3>(vreinterpretq_u32_u64(previous.0), vreinterpretq_u32_u64(self.0))) }) }
    #[inline(always)] fn words_after(self, next: Self) -> Self { Self(unsafe { vreinterpretq_u64_u32(vextq_u32::<1>(vreinterpretq_u32_u64(self.0), vreinterpretq_u32_u64(next.0))) }) }
    #[inline(always)] fn occupied_words(self) -> u32 { unsafe { vaddvq_u32(vandq_u32(vtstq_u32(vreinterpretq_u32_u64(self.0), vreinterpretq_u32_u64(self.0)), vld1q_u32([1, 2, 4, 8].as_ptr()))) } }
    #[inline(always)] fn select_words(chosen: u32) -> Self { Self(unsafe { vreinterpretq_u64_u32(vtstq_u32(vdupq_n_u32(chosen), vld1q_u32([1, 2, 4, 8].as_ptr()))) }) }

    #[inline(always)]
    fn look_up(table: &[u8; 64], byte: Self, bit: Self) -> Self {
        unsafe {
            let outcomes = vqtbl4q_u8(vld1q_u8_x4(table.as_ptr()), vreinterpretq_u8_u64(byte.0));
            Self(vreinterpretq_u64_u8(vtstq_u8(outcomes, vshlq_u8(vdupq_n_u8(1), vreinterpretq_s8_u64(bit.0)))))
        }
    }
}
