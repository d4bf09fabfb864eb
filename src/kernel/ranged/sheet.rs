//! A rectangle of cells, a byte each, that the kernel steps.
//!
//! ~~~text
//! | margin | row 0 ..... | row 1 ..... | ... | margin |    Rows start a stride apart. What lies in the margins
//!          <-- stride -->                                  and between the rows makes no difference.
//! ~~~
//!
//! Each generation removes a rim as wide as the rule's reach from every side. What remains starts at row 0 again.

use super::lanes::CHUNK;
use super::rings::{CacheLine, RUN};

/// The padding before and after the cells. It is needed because the stream is read in whole chunks, which can start
/// before the first cell and end after the last.
pub(super) const MARGIN: usize = CHUNK;

/// The cells that the ranged kernel steps, with its scratch space. A sheet keeps its allocations between uses.
#[derive(Default)]
pub(crate) struct Sheet {
    pub(super) cells: Vec<u8>,
    /// A buffer for the next generation, for each of the rule's masks.
    pub(super) next: [Vec<u8>; 2],
    /// The memory for a counter's ring buffers.
    pub(super) rings: Vec<CacheLine>,
    pub(super) size: [usize; 2],
    pub(super) stride: usize,
}

/// Returns the stride for rows of `width` cells. The prefix sums of a rising diagonal look back by the stride minus
/// one, which has to be at least [`RUN`].
pub(super) fn stride_for(width: usize) -> usize {
    width.max(RUN + 1)
}

/// Returns the size in bytes of one generation of a sheet, with its margins.
pub(super) fn sheet_bytes(stride: usize, height: usize) -> usize {
    2 * MARGIN + stride * height
}

/// Makes `list` at least `len` long, and may discard its contents. Unlike growing a `Vec`, this neither doubles the
/// capacity nor holds two allocations at once.
pub(super) fn make_room<T: bytemuck::Zeroable>(list: &mut Vec<T>, len: usize) {
    if list.len() < len {
        *list = Vec::new();
        *list = bytemuck::zeroed_vec(len);
    }
}

impl Sheet {
    /// Makes the sheet an empty rectangle of this width and height.
    pub fn clear(&mut self, size: [usize; 2]) {
        (self.size, self.stride) = (size, stride_for(size[0]));
        make_room(&mut self.cells, sheet_bytes(self.stride, size[1]));
        self.cells[MARGIN..][..self.stride * size[1]].fill(0);
    }

    pub fn state(&self, cell: [usize; 2]) -> u8 {
        self.bytes_from(cell)[0]
    }

    pub fn set_state(&mut self, cell: [usize; 2], state: u8) {
        self.bytes_from_mut(cell)[0] = state;
    }

    /// Returns the bytes from a cell to the end of the buffer, which includes the margin after the last cell.
    #[inline]
    pub(super) fn bytes_from(&self, [x, y]: [usize; 2]) -> &[u8] {
        &self.cells[MARGIN + y * self.stride + x..]
    }

    #[inline]
    pub(super) fn bytes_from_mut(&mut self, [x, y]: [usize; 2]) -> &mut [u8] {
        &mut self.cells[MARGIN + y * self.stride + x..]
    }
}
