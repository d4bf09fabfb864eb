//! Steps a band by table lookup, 64 cells at once, with AVX-512 VBMI. This is faster than a circuit for a rule whose
//! table is nearly random.
#![allow(clippy::needless_range_loop)]

use super::circuit::BAND_ROWS;
use super::lookup::LookupTable;
use super::simd::Machine;
use super::vector::Vector;
use std::arch::x86_64::*;

/// A lookup table for use with VBMI. A value of this type exists only if the CPU has the instructions.
#[derive(Clone)]
pub(super) struct VbmiLookup(LookupTable);

impl VbmiLookup {
    /// Returns `None` unless `machine` is AVX-512 and the CPU also has VBMI.
    pub fn new(table: LookupTable, machine: Machine) -> Option<Self> {
        (matches!(machine, Machine::Avx512(_)) && is_x86_feature_detected!("avx512vbmi")).then_some(Self(table))
    }

    /// Takes a band with the row above and the row below it, and returns the band's next generation.
    #[inline(always)]
    pub fn step<V: Vector, const ROWS: usize>(&self, rows: &[V]) -> [V; ROWS] {
        let mut lanes = [[0; 8]; BAND_ROWS + 2];
        for y in 0..ROWS + 2 {
            rows[y].store(&mut lanes[y]);
        }
        // SAFETY: `new` found the instructions.
        unsafe { step_by_lookup::<ROWS>(&mut lanes, &self.0.0) };
        let mut next = [V::splat(0); ROWS];
        for y in 0..ROWS {
            next[y] = V::load(&lanes[y + 1]);
        }
        next
    }
}

/// Steps the band in each of eight lanes by one generation. Each row is spread over 64 bytes, each holding a cell and the two beside it, and
/// all 64 outcomes are looked up at once.
#[target_feature(enable = "avx512f,avx512bw,avx512vbmi")]
fn step_by_lookup<const ROWS: usize>(rows: &mut [[u64; 8]; BAND_ROWS + 2], lookup: &[u8; 64]) {
    let west_of_each: [u8; 64] = std::array::from_fn(|x| (x as u8).wrapping_sub(1));
    // SAFETY: both arrays are a vector long.
    let (table, starts) =
        unsafe { (_mm512_loadu_si512(lookup.as_ptr().cast()), _mm512_loadu_si512(west_of_each.as_ptr().cast())) };
    let bits = _mm512_set1_epi64(i64::from_le_bytes([1, 2, 4, 8, 16, 32, 64, 128]));
    let triples = |row: u64| {
        _mm512_and_si512(_mm512_multishift_epi64_epi8(starts, _mm512_set1_epi64(row as i64)), _mm512_set1_epi8(7))
    };
    for lane in 0..8 {
        let (mut above, mut middle) = (triples(rows[0][lane]), triples(rows[1][lane]));
        for y in 1..=ROWS {
            let below = triples(rows[y + 1][lane]);
            let outcomes = _mm512_permutexvar_epi8(_mm512_or_si512(_mm512_slli_epi64::<3>(above), middle), table);
            rows[y][lane] = _mm512_test_epi8_mask(outcomes, _mm512_shuffle_epi8(bits, below));
            (above, middle) = (middle, below);
        }
    }
}
