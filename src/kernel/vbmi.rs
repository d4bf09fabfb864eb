//! Steps a block by table lookup, 64 cells at once, with AVX-512 VBMI. This is faster than a circuit for a rule whose
//! table is nearly random.

use super::bits::Block;
use super::lookup::LookupTable;
use super::simd::Machine;
use std::arch::x86_64::*;

/// A lookup table for use with VBMI. A value of this type exists only if the CPU has the instructions.
#[derive(Clone)]
pub(super) struct VbmiLookup(LookupTable);

impl VbmiLookup {
    /// Returns `None` unless `machine` is AVX-512 and the CPU also has VBMI.
    pub fn new(table: LookupTable, machine: Machine) -> Option<Self> {
        (matches!(machine, Machine::Avx512(_)) && is_x86_feature_detected!("avx512vbmi")).then_some(Self(table))
    }

    pub fn step(&self, block: &mut Block) {
        // SAFETY: `new` found the instructions.
        unsafe { step_by_lookup(block, &self.0.0) }
    }
}

/// Steps a block by one generation. Each row is spread over 64 bytes, each holding a cell and the two beside it, and
/// all 64 outcomes are looked up at once.
#[target_feature(enable = "avx512f,avx512bw,avx512vbmi")]
fn step_by_lookup(block: &mut Block, lookup: &[u8; 64]) {
    let west_of_each: [u8; 64] = std::array::from_fn(|x| (x as u8).wrapping_sub(1));
    // SAFETY: both arrays are a vector long.
    let (table, starts) =
        unsafe { (_mm512_loadu_si512(lookup.as_ptr().cast()), _mm512_loadu_si512(west_of_each.as_ptr().cast())) };
    let bits = _mm512_set1_epi64(i64::from_le_bytes([1, 2, 4, 8, 16, 32, 64, 128]));
    let triples = |row: u64| {
        _mm512_and_si512(_mm512_multishift_epi64_epi8(starts, _mm512_set1_epi64(row as i64)), _mm512_set1_epi8(7))
    };
    let (mut above, mut middle) = (_mm512_setzero_si512(), triples(block[0][0]));
    for y in 0..63 {
        let below = triples(block[(y + 1) % 8][(y + 1) / 8]);
        let outcomes = _mm512_permutexvar_epi8(_mm512_or_si512(_mm512_slli_epi64::<3>(above), middle), table);
        block[y % 8][y / 8] = _mm512_test_epi8_mask(outcomes, _mm512_shuffle_epi8(bits, below));
        (above, middle) = (middle, below);
    }
}
