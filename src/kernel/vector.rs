//! The two traits that make the kernel generic over instruction sets: [`Vector`] is what an instruction set provides,
//! and [`SimdRoutine`] is code that is compiled once for each.

use super::logic::Logic;

/// The lowest bit of each of a word's bytes.
pub(super) const LOW_BITS: u64 = u64::MAX / 0xff;
/// A word in whose byte i only bit i is set.
pub(super) const ONE_BIT_EACH: u64 = 0x8040_2010_0804_0201;

/// A SIMD register whose lanes each hold a row of 64 cells.
pub(super) trait Vector: Logic {
    const LANES: usize;
    /// The number of *words*. Strips use a vector as twice as many rows of 32 cells, the lower half of each lane first.
    const WORDS: usize = 2 * Self::LANES;
    /// Whether the instruction set has three-input gates. With those, row sums are cheapest in binary.
    const HAS_THREE_INPUT_GATES: bool = false;
    fn splat(row: u64) -> Self;
    /// Loads the first `LANES` rows.
    fn load(rows: &[u64]) -> Self;
    fn store(self, rows: &mut [u64]);
    /// Moves the cells east, to higher bits.
    fn shift_left(self, bits: u32) -> Self;
    fn shift_right(self, bits: u32) -> Self;
    /// Moves each lane up by one: lane i gets lane i - 1, and the first lane gets the last lane of `previous`.
    fn lanes_before(self, previous: Self) -> Self;
    /// Moves each lane down by one: lane i gets lane i + 1, and the last lane gets the first lane of `next`.
    fn lanes_after(self, next: Self) -> Self;

    /// Loads the first `WORDS` words.
    fn load_words(words: &[u32]) -> Self;
    fn store_words(self, words: &mut [u32]);
    /// Shifts each word by itself.
    fn shift_words_left(self, bits: u32) -> Self;
    fn shift_words_right(self, bits: u32) -> Self;
    /// Does what `lanes_before` does, by one word.
    fn words_before(self, previous: Self) -> Self;
    /// Does what `lanes_after` does, by one word.
    fn words_after(self, next: Self) -> Self;
    /// Returns a bit for each word that is not zero.
    fn occupied_words(self) -> u32;
    /// Returns a vector in which word i is all ones if bit i of `chosen` is set, and else zero.
    fn select_words(chosen: u32) -> Self;

    #[inline(always)]
    fn splat_word(word: u32) -> Self {
        Self::splat(u64::from(word) << 32 | u64::from(word))
    }

    #[inline(always)]
    fn splat_each(outcomes: &[[u64; 2]; 10]) -> [[Self; 2]; 10] {
        let mut vectors = [[Self::splat(0); 2]; 10];
        for total in 0..10 {
            vectors[total] = [Self::splat(outcomes[total][0]), Self::splat(outcomes[total][1])];
        }
        vectors
    }

    /// Looks up one bit of `table` for each byte of a vector. A byte of the result is all ones if bit `bit` of
    /// `table[byte]` is set, and else zero. Each byte of `byte` must be below 64, and each of `bit` below 8.
    #[inline(always)]
    fn look_up(table: &[u8; 64], byte: Self, bit: Self) -> Self {
        let (mut bytes, mut bits) = ([0u64; 8], [0u64; 8]);
        byte.store(&mut bytes);
        bit.store(&mut bits);
        let pairs = bytemuck::bytes_of_mut(&mut bytes).iter_mut().zip(bytemuck::bytes_of(&bits));
        for (byte, bit) in pairs.take(8 * Self::LANES) {
            *byte = (table[usize::from(*byte)] >> bit & 1) * u8::MAX;
        }
        Self::load(&bytes)
    }

    /// Unpacks 32 bits into a bit plane: sets bit `plane` of byte i wherever bit i of `bits` is set.
    #[inline(always)]
    fn add_plane(bits: u32, plane: u32, bytes: &mut [u8; 32]) {
        for (bits, eight) in bits.to_le_bytes().into_iter().zip(bytes.as_chunks_mut().0) {
            // Copy the bits to all eight bytes. Byte i keeps only bit i, which the addition carries into its top bit.
            let spread = ((u64::from(bits) * LOW_BITS) & ONE_BIT_EACH) + 0x7f * LOW_BITS;
            *eight = (u64::from_le_bytes(*eight) | (spread >> 7 & LOW_BITS) << plane).to_le_bytes();
        }
    }

    /// Packs a bit plane: bit i of the result is bit `plane` of byte i.
    #[inline(always)]
    fn plane_of(bytes: &[u8; 32], plane: u32) -> u32 {
        // The product has the lowest bit of byte i as bit i of its top byte.
        let bits =
            |&eight| ((u64::from_le_bytes(eight) >> plane & LOW_BITS).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u32;
        bytes.as_chunks().0.iter().rfold(0, |higher, eight| higher << 8 | bits(eight))
    }

    /// Returns each cell's neighbour to the west.
    #[inline(always)]
    fn west(self) -> Self {
        self.shift_left(1)
    }

    #[inline(always)]
    fn east(self) -> Self {
        self.shift_right(1)
    }
}

/// A piece of code, with its arguments, that is generic over the vector type. `Machine::run` calls the copy of it that
/// is compiled for the chosen instruction set.
pub(super) trait SimdRoutine {
    type Output;
    /// Runs the routine with the vector type `V`. A block's eight lanes take `GROUPS` vectors, and half a block takes
    /// `HALF`, which is at least 1.
    fn run<V: Vector, const GROUPS: usize, const HALF: usize>(self) -> Self::Output;
}
