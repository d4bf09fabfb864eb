//! What an instruction set gives the kernel, and how work is compiled for each.

use super::logic::Logic;

/// The lowest bit of each of a word's bytes.
const LOW_BITS: u64 = u64::MAX / 0xff;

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

    /// Sets bit `plane` of each byte whose own bit in `bits` is set.
    #[inline(always)]
    fn add_plane(bits: u32, plane: u32, bytes: &mut [u8; 32]) {
        for (bits, eight) in bits.to_le_bytes().into_iter().zip(bytes.as_chunks_mut().0) {
            // Byte i keeps bit i of its copy, which the sum then carries into its top bit.
            let spread = ((u64::from(bits) * LOW_BITS) & 0x8040_2010_0804_0201) + 0x7f * LOW_BITS;
            *eight = (u64::from_le_bytes(*eight) | (spread >> 7 & LOW_BITS) << plane).to_le_bytes();
        }
    }

    /// Bit `plane` of each byte.
    #[inline(always)]
    fn plane_of(bytes: &[u8; 32], plane: u32) -> u32 {
        // The product has the lowest bit of byte i as bit i of its top byte.
        let bits =
            |&eight| ((u64::from_le_bytes(eight) >> plane & LOW_BITS).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u32;
        bytes.as_chunks().0.iter().rfold(0, |higher, eight| higher << 8 | bits(eight))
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
