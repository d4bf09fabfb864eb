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

    pub fn state(&self, cell: [usize; 2]) -> u8 {
        self.bytes_from(cell)[0]
    }

    pub fn set_state(&mut self, cell: [usize; 2], state: u8) {
        self.bytes_from_mut(cell)[0] = state;
    }

    /// The bytes from a cell on. A few hundred follow the last cell.
    #[inline]
    pub(super) fn bytes_from(&self, [x, y]: [usize; 2]) -> &[u8] {
        &self.cells[MARGIN + y * self.stride + x..]
    }

    #[inline]
    pub(super) fn bytes_from_mut(&mut self, [x, y]: [usize; 2]) -> &mut [u8] {
        &mut self.cells[MARGIN + y * self.stride + x..]
    }
}
