//! Converts between rows of 32 bits and the bytes of a sheet. Each bit *plane* of the states is converted separately.

use super::sheet::Sheet;
use crate::kernel::vector::{SimdRoutine, Vector};

/// The position in a sheet of 32 columns of one bit plane.
#[derive(Clone, Copy)]
pub(crate) struct Strip {
    /// The cell that corresponds to bit 0 of the first row.
    pub corner: [usize; 2],
    pub plane: u32,
}

/// The routine behind `RangedKernel::draw`.
pub(super) struct Draw<'a> {
    pub sheet: &'a mut Sheet,
    pub strip: Strip,
    pub rows: &'a [u32],
    pub mask: u32,
}

impl SimdRoutine for Draw<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector, const GROUPS: usize, const HALF: usize>(self) {
        let Self { sheet, strip: Strip { corner, plane }, rows, mask } = self;
        let (stride, shift) = (sheet.stride, mask.trailing_zeros());
        let cells = sheet.bytes_from_mut(corner);
        for y in 0..rows.len() {
            V::add_plane(
                (rows[y] & mask) >> shift,
                plane,
                cells[y * stride..].first_chunk_mut().expect("a margin follows"),
            );
        }
    }
}

/// The routine behind `RangedKernel::read`.
pub(super) struct Read<'a> {
    pub sheet: &'a Sheet,
    pub strip: Strip,
    pub rows: &'a mut [u32],
}

impl SimdRoutine for Read<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector, const GROUPS: usize, const HALF: usize>(self) {
        let Self { sheet, strip: Strip { corner, plane }, rows } = self;
        let cells = sheet.bytes_from(corner);
        for y in 0..rows.len() {
            rows[y] = V::plane_of(cells[y * sheet.stride..].first_chunk().expect("a margin follows"), plane);
        }
    }
}
