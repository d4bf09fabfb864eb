//! Rectangles of cells within rows of bytes.

use crate::geometry::{Area, Point};

/// So many columns are compared at once. As many bytes have to follow a rectangle's last cell.
pub(super) const STRIP: usize = 32;

/// Rows that start a `stride` apart, from the cell `corner` on.
#[derive(Clone, Copy)]
pub(super) struct Rows<'a> {
    pub bytes: &'a [u8],
    pub stride: usize,
    pub corner: Point,
}

impl<'a> Rows<'a> {
    /// The bytes from a cell on.
    #[inline]
    pub fn bytes_from(self, [x, y]: Point) -> &'a [u8] {
        &self.bytes[(y - self.corner[1]) as usize * self.stride + (x - self.corner[0]) as usize..]
    }

    #[inline]
    pub fn row(self, area: Area, y: i64) -> &'a [u8] {
        &self.bytes_from([area.start[0], y])[..area.size()[0] as usize]
    }

    /// Copies an area to the start of rows that start a `stride` apart.
    pub fn copy(self, area: Area, target: &mut [u8], stride: usize) {
        for (y, row) in area.rows().zip(target.chunks_mut(stride)) {
            let cells = self.row(area, y);
            row[..cells.len()].copy_from_slice(cells);
        }
    }

    /// The smallest box that holds the cells of `area` in which the two differ. It looks from the sides inwards, so it
    /// ends soon where all has changed.
    pub fn differences(self, other: Self, area: Area) -> Option<Area> {
        let differs = |&y: &i64| self.row(area, y) != other.row(area, y);
        let rows = area.rows().find(differs)?..area.rows().rfind(differs)? + 1;
        let columns_that_differ = |left: i64| {
            let mut differences = [0; STRIP];
            for y in rows.clone() {
                let [ours, theirs] = [self, other].map(|rows| &rows.bytes_from([left, y])[..STRIP]);
                (0..STRIP).for_each(|x| differences[x] |= ours[x] ^ theirs[x]);
            }
            (left..area.end[0].min(left + STRIP as i64)).filter(move |x| differences[(x - left) as usize] != 0)
        };
        let strips = (0..(area.size()[0] as usize).div_ceil(STRIP)).map(|strip| area.start[0] + (strip * STRIP) as i64);
        let mut columns = strips.flat_map(columns_that_differ);
        let first = columns.next()?;
        Some(Area { start: [first, rows.start], end: [columns.next_back().unwrap_or(first) + 1, rows.end] })
    }
}
