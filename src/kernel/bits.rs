//! The bitmaps that the kernel steps.
//!
//! Bit x of a row is column x. Rows are interleaved: `[k][lane]` holds row `8 * lane + k`.
//!
//! ~~~text
//!         lane 0   lane 1   lane 2  ...  lane 7
//! [0]     row 0    row 8    row 16       row 56     With `[k]` in a register, the rows above
//! [1]     row 1    row 9    row 17       row 57     and below all of its rows are the whole
//!  :                                                registers `[k - 1]` and `[k + 1]`. Only
//! [7]     row 7    row 15   row 23       row 63     `[0]` and `[7]` need a permute.
//! ~~~
//!
//! A lane therefore holds a *band* of eight consecutive rows. A block has eight bands, a tile six and a leaf four.
//! Every instruction set uses this one layout.

use crate::collections::split_mix;
use bytemuck::{Pod, Zeroable};

/// A bitmap of 64x64 cells, which is the unit that the kernel steps.
pub(crate) type Block = [[u64; 8]; 8];

/// Returns a mask of the `count` lowest bits, for any count from 0 to 64.
pub(crate) fn low_bits(count: i64) -> u64 {
    u64::MAX.checked_shr(64 - count as u32).unwrap_or(0)
}

/// Returns the positions of the set bits, lowest first.
pub(crate) fn set_bits(mut word: u64) -> impl Iterator<Item = i64> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros())?;
        word &= word - 1;
        Some(i64::from(bit))
    })
}

/// Returns the runs of consecutive set bits as (start, length), lowest first.
pub(crate) fn set_runs(mut word: u64) -> impl Iterator<Item = (i64, i64)> {
    std::iter::from_fn(move || {
        let start = (word != 0).then(|| word.trailing_zeros())?;
        let length = (word >> start).trailing_ones();
        word &= word.wrapping_add(1 << start);
        Some((i64::from(start), i64::from(length)))
    })
}

/// A bitmap of 32x32 cells, which is the smallest square of a quadtree.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(16))]
pub(crate) struct Leaf(pub [[u32; 4]; 8]);

impl Leaf {
    pub const SIDE: i64 = 32;
    pub const EMPTY: Self = Self([[0; 4]; 8]);

    #[inline(always)]
    pub fn from_rows(mut row: impl FnMut(usize) -> u32) -> Self {
        let mut leaf = Self::EMPTY;
        for y in 0..32 {
            *leaf.row_mut(y) = row(y);
        }
        leaf
    }

    #[inline(always)]
    pub fn row(&self, y: usize) -> u32 {
        self.0[y % 8][y / 8]
    }

    /// Returns the rows in plain order, from top to bottom.
    pub fn rows(&self) -> [u32; 32] {
        std::array::from_fn(|y| self.row(y))
    }

    #[inline(always)]
    pub fn row_mut(&mut self, y: usize) -> &mut u32 {
        &mut self.0[y % 8][y / 8]
    }

    #[inline(always)]
    pub fn words(&self) -> &[u64; 16] {
        bytemuck::cast_ref(self)
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.words().iter().fold(0, |any, word| any | word) == 0
    }

    /// Returns `[columns, rows]`: masks with a bit set for each column, and for each row, that holds a live cell.
    pub fn shadows(&self) -> [u32; 2] {
        (0..32).fold([0, 0], |[columns, rows], y| [columns | self.row(y), rows | u32::from(self.row(y) != 0) << y])
    }

    /// Cuts a leaf out of the 64x64 square of four leaves (NW, NE, SW, SE), with its top-left cell at (`x`, `y`).
    #[inline(always)]
    pub fn within(quad: [&Self; 4], x: u32, y: usize) -> Self {
        Self::from_rows(|row| {
            let (half, row) = ((row + y) / 32 * 2, (row + y) % 32);
            ((u64::from(quad[half].row(row)) | u64::from(quad[half + 1].row(row)) << 32) >> x) as u32
        })
    }

    /// Combines two leaves row by row with a bitwise `operation`.
    #[inline(always)]
    pub fn merged(&self, other: &Self, operation: impl Fn(u32, u32) -> u32) -> Self {
        Self(std::array::from_fn(|k| std::array::from_fn(|lane| operation(self.0[k][lane], other.0[k][lane]))))
    }

    pub fn transposed(&self) -> Self {
        let mut result = Self::EMPTY;
        for y in 0..32 {
            set_bits(self.row(y).into()).for_each(|x| *result.row_mut(x as usize) |= 1 << y);
        }
        result
    }

    #[inline(always)]
    pub fn hash(&self) -> u64 {
        let pairs = self.words().chunks_exact(2).zip(SALTS.chunks_exact(2));
        let sum =
            pairs.fold(0u64, |sum, (pair, salt)| sum.wrapping_add(fold_product(pair[0] ^ salt[0], pair[1] ^ salt[1])));
        fold_product(sum, SALTS[0])
    }
}

impl PartialEq for Leaf {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.words().iter().zip(other.words()).fold(0, |any, (a, b)| any | (a ^ b)) == 0
    }
}

/// Mixes two words quickly for a hash: a folded multiply, which XORs the two halves of their 128-bit product.
#[inline(always)]
pub(crate) fn fold_product(a: u64, b: u64) -> u64 {
    // WebAssembly has no 128-bit product, so the high halves get a 64-bit multiplication of their own.
    if cfg!(target_family = "wasm") {
        return a.wrapping_mul(b) ^ a.rotate_left(32).wrapping_mul(b.rotate_left(32)).rotate_left(32);
    }
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}

/// Random odd words that are XORed into the inputs of a hash. Inputs are mostly zero, which would zero the products.
pub(crate) const SALTS: [u64; 16] = {
    let (mut salts, mut index) = ([0; 16], 0);
    while index < 16 {
        salts[index] = split_mix(index as u64) | 1;
        index += 1;
    }
    salts
};

/// The difference between two tiles. For each band of eight rows, from the top, a word has a bit set for each column in
/// which they differ.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct TileDifference(pub [u64; 6]);

impl TileDifference {
    pub const NONE: Self = Self([0; 6]);

    /// Returns a mask of the columns that differ in any band.
    #[inline(always)]
    pub fn columns(self) -> u64 {
        self.0.iter().fold(0, |columns, band| columns | band)
    }
}

/// A bitmap of 48x48 cells: the centre of a block that is still valid after eight generations.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Tile(pub [[u64; 6]; 8]);

impl Tile {
    pub const SIDE: i64 = 48;
    /// The width of a block's rim around its tile, and so the most generations that one call of the kernel can run.
    pub const HALO: i64 = 8;
    /// The mask of the 48 bits of a row that are in use.
    pub const ROW: u64 = (1 << Self::SIDE) - 1;
    pub const EMPTY: Self = Self([[0; 6]; 8]);

    #[inline(always)]
    pub fn row(&self, y: usize) -> u64 {
        self.0[y % 8][y / 8]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, y: usize) -> &mut u64 {
        &mut self.0[y % 8][y / 8]
    }

    #[inline(always)]
    pub fn changes_from(&self, other: &Self) -> TileDifference {
        let mut bands = [0; 6];
        for (ours, theirs) in self.0.iter().zip(&other.0) {
            for lane in 0..6 {
                bands[lane] |= ours[lane] ^ theirs[lane];
            }
        }
        TileDifference(bands)
    }

    pub fn is_empty(&self) -> bool {
        self.changes_from(&Self::EMPTY) == TileDifference::NONE
    }

    /// Returns a mask with a bit set for each column that holds a live cell.
    #[inline]
    pub fn occupied_columns(&self) -> u64 {
        self.changes_from(&Self::EMPTY).columns()
    }

    /// Returns a mask with a bit set for each row that holds a live cell.
    #[inline]
    pub fn occupied_rows(&self) -> u64 {
        let TileDifference(bands) = self.changes_from(&Self::EMPTY);
        let rows_of = |band: usize| (0..8).map(|k| u64::from(self.0[k][band] != 0) << (8 * band + k)).sum::<u64>();
        (0..6).filter(|&band| bands[band] != 0).map(rows_of).sum()
    }

    /// Combines two tiles row by row with a bitwise `operation`.
    #[inline(always)]
    pub fn merged(&self, other: &Self, operation: impl Fn(u64, u64) -> u64) -> Self {
        let mut merged = *self;
        for (ours, &theirs) in merged.0.as_flattened_mut().iter_mut().zip(other.0.as_flattened()) {
            *ours = operation(*ours, theirs);
        }
        merged
    }
}
