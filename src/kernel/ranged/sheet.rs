//! A rectangle of cells, a byte each, that the kernel steps.
//!
//! ~~~text
//! | margin | row 0 ..... | row 1 ..... | ... | margin |    Rows start a stride apart. What lies in the margins
//!          <-- stride -->                                  and between the rows makes no difference.
//! ~~~
//!
//! A generation takes a rim as wide as the rule's reach off every side. What is left starts at row 0 again.

use super::lanes::BAND;
use super::rings::{CacheLine, RUN};
use crate::kernel::Scale;
use crate::kernel::bits::Leaf;

/// The stream is read in whole bands, so it starts before the first cell and ends after the last.
pub(super) const MARGIN: usize = BAND;

/// It keeps its memory from one use to the next.
#[derive(Default)]
pub(crate) struct Sheet {
    pub(super) cells: Vec<u8>,
    /// The next generation by each of the rule's masks.
    pub(super) next: [Vec<u8>; 2],
    pub(super) rings: Vec<CacheLine>,
    pub(super) size: [usize; 2],
    pub(super) stride: usize,
}

/// A rising diagonal looks back a stride less one, which has to be a whole run.
pub(super) fn stride_for(width: usize) -> usize {
    width.max(RUN + 1)
}

/// Of one generation.
pub(super) fn sheet_bytes(stride: usize, height: usize) -> usize {
    2 * MARGIN + stride * height
}

/// Unlike a `Vec` that grows, it neither doubles nor holds two copies. What it held may be lost.
pub(super) fn make_room<T: bytemuck::Zeroable>(list: &mut Vec<T>, len: usize) {
    if list.len() < len {
        *list = Vec::new();
        *list = bytemuck::zeroed_vec(len);
    }
}

impl Sheet {
    /// Makes it an empty rectangle of this width and height.
    pub fn clear(&mut self, size: [usize; 2]) {
        (self.size, self.stride) = (size, stride_for(size[0]));
        make_room(&mut self.cells, sheet_bytes(self.stride, size[1]));
        self.cells[MARGIN..][..self.stride * size[1]].fill(0);
    }

    pub fn stride(&self) -> usize {
        self.stride
    }

    /// The bytes from a cell on. A few hundred follow the last cell.
    #[inline]
    pub fn bytes_from(&self, [x, y]: [usize; 2]) -> &[u8] {
        &self.cells[MARGIN + y * self.stride + x..]
    }

    #[inline]
    pub fn bytes_from_mut(&mut self, [x, y]: [usize; 2]) -> &mut [u8] {
        &mut self.cells[MARGIN + y * self.stride + x..]
    }
}

/// The lowest bit of each of a word's bytes.
const LOW_BITS: u64 = u64::MAX / 0xff;

/// Draws a leaf into empty rows of bytes that start a `stride` apart.
pub(crate) fn unpack_leaf(leaf: &Leaf, scale: Scale, cells: &mut [u8], stride: usize) {
    if scale != Scale::BIT {
        return leaf.cells(scale).for_each(|([x, y], state)| cells[y * stride + x] = state);
    }
    for y in (0..Leaf::SIDE as usize).filter(|&y| leaf.row(y) != 0) {
        let words = leaf.row(y).to_le_bytes().map(|bits| {
            // Byte i keeps bit i of its copy, which the sum then carries into its top bit.
            let spread = (u64::from(bits) * LOW_BITS) & 0x8040_2010_0804_0201;
            ((spread + 0x7f * LOW_BITS) >> 7 & LOW_BITS).to_le_bytes()
        });
        cells[y * stride..][..Leaf::SIDE as usize].copy_from_slice(words.as_flattened());
    }
}

/// The leaf at the start of rows of bytes that start a `stride` apart.
pub(crate) fn pack_leaf(scale: Scale, cells: &[u8], stride: usize) -> Leaf {
    if scale != Scale::BIT {
        return Leaf::from_states(scale, |x, y| cells[y * stride + x]);
    }
    Leaf::from_rows(|y| {
        let words = cells[y * stride..][..Leaf::SIDE as usize].as_chunks().0;
        // The product has the lowest bit of byte i as bit i of its top byte.
        let bits = |word: usize| (u64::from_le_bytes(words[word]).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
        u32::from_le_bytes(std::array::from_fn(bits))
    })
}
