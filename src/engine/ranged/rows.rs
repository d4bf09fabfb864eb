//! Rectangles of cells within rows of bytes.

use crate::geometry::{Area, Point};

/// So many columns are compared or copied at once. As many bytes have to follow a rectangle's last cell.
const STRIP: usize = 32;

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
        let ([width, height], source) = (area.size().map(|side| side as usize), self.bytes_from(area.start));
        if width > STRIP {
            for y in 0..height {
                target[y * stride..][..width].copy_from_slice(&source[y * self.stride..][..width]);
            }
            return;
        }
        // A call for each row would cost more than its few cells.
        let mask = first_columns(width);
        for y in 0..height {
            let (new, old) = (strip(source, y * self.stride), strip(target, y * stride));
            let blend: Strip = std::array::from_fn(|word| new[word] & mask[word] | old[word] & !mask[word]);
            target[y * stride..][..STRIP].copy_from_slice(bytemuck::bytes_of(&blend));
        }
    }

    /// The smallest box that holds the cells of `area` in which the two differ. It looks from the sides inwards, so it
    /// ends soon where much has changed.
    pub fn differences(self, other: Self, area: Area) -> Option<Area> {
        let differs = |&y: &i64| self.row(area, y) != other.row(area, y);
        let (top, bottom) = (area.rows().find(differs)?, area.rows().rfind(differs)?);
        let area = Area { start: [area.start[0], top], end: [area.end[0], bottom + 1] };
        let strips = (0..(area.size()[0] as usize).div_ceil(STRIP)).map(|number| {
            let left = area.start[0] + (number * STRIP) as i64;
            Area { start: [left, top], end: [area.end[0].min(left + STRIP as i64), area.end[1]] }
        });
        let left = strips.clone().find_map(|strip| self.columns_that_differ(other, strip, 0).next())?;
        let right =
            strips.rev().find_map(|strip| self.columns_that_differ(other, strip, strip.size()[0] - 1).next_back())?;
        Some(Area { start: [left, top], end: [right + 1, bottom + 1] })
    }

    /// In an area that is at most a strip wide. Once the `outermost` is found to differ, others may be missed.
    #[inline]
    fn columns_that_differ(self, other: Self, area: Area, outermost: i64) -> impl DoubleEndedIterator<Item = i64> {
        /// In chaos, one look is mostly enough.
        const ROWS_PER_LOOK: usize = 8;
        let (ours, theirs) = (self.bytes_from(area.start), other.bytes_from(area.start));
        let mut differences: Strip = [0; _];
        for y in 0..area.size()[1] as usize {
            let (ours, theirs) = (strip(ours, y * self.stride), strip(theirs, y * other.stride));
            differences = std::array::from_fn(|word| differences[word] | ours[word] ^ theirs[word]);
            if y % ROWS_PER_LOOK == ROWS_PER_LOOK - 1 && bytemuck::bytes_of(&{ differences })[outermost as usize] != 0 {
                break;
            }
        }
        let differences: [u8; STRIP] = bytemuck::cast(differences);
        area.columns().filter(move |x| differences[(x - area.start[0]) as usize] != 0)
    }
}

type Strip = [u64; STRIP / 8];

#[inline(always)]
fn strip(bytes: &[u8], start: usize) -> Strip {
    bytemuck::pod_read_unaligned(&bytes[start..start + STRIP])
}

/// All bits of so many bytes.
fn first_columns(count: usize) -> Strip {
    bytemuck::cast(std::array::from_fn::<u8, STRIP, _>(|x| if x < count { u8::MAX } else { 0 }))
}
