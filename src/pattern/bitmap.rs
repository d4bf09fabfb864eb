//! Patterns from and to packed rows of bits, as `numpy.packbits` and PBM files have them.
//!
//! ~~~text
//! .O.......O    0b0100_0000, 0b01_000000     The leftmost cell is a byte's highest bit.
//! ..O.......    0b0010_0000, 0b00_000000     Each row starts a new byte.
//! ~~~

use super::square::{LATTICE_ORIGIN, Squares};
use super::tree::Tree;
use super::value::Pattern;
use crate::allowance::Allowance;
use crate::error::{Error, Result};
use crate::geometry::{Area, Rect};
use crate::kernel::bits::Leaf;
use num_traits::ToPrimitive;

/// The size limit of [`Pattern::to_bitmap`]: 2 GiB, or 2^34 cells.
const MAX_BYTES: usize = 1 << 31;

impl Pattern {
    /// A pattern from rows of `width` cells, with its top-left cell at (0, 0). A byte holds eight
    /// cells, the leftmost as its highest bit, and each row starts a new byte.
    ///
    /// ```
    /// let glider = life::Pattern::from_bitmap(3, &[0b010_00000, 0b001_00000, 0b111_00000])?;
    /// assert_eq!(glider, "bo$2bo$3o!".parse()?);
    /// # Ok::<(), life::Error>(())
    /// ```
    pub fn from_bitmap(width: usize, rows: &[u8]) -> Result<Self> {
        let row_bytes = width.div_ceil(8);
        if rows.is_empty() {
            return Ok(Self::default());
        } else if !rows.len().is_multiple_of(row_bytes) {
            let bytes = rows.len();
            return Err(Error::Invalid(format!(
                "{bytes} bytes are not whole rows of {width} cells, {row_bytes} bytes each"
            )));
        }
        let word = |y: u64, n: u64| {
            let rest_of_row = &rows[y as usize * row_bytes..][8 * n as usize..row_bytes];
            let used = rest_of_row.len().min(8);
            let mut bytes = [0; 8];
            bytes[..used].copy_from_slice(&rest_of_row[..used]);
            u64::from_be_bytes(bytes).reverse_bits()
        };
        let area = Area::sized([0, 0], [width as i64, (rows.len() / row_bytes) as i64]);
        Ok(Tree::from_bitmap(area, &Allowance::default(), word)?.into())
    }

    /// Returns the cells of `window`, packed as [`from_bitmap`](Self::from_bitmap) takes them. A bitmap of more than 2
    /// GiB is an error.
    pub fn to_bitmap(&self, window: &Rect) -> Result<Vec<u8>> {
        let row_bytes = (window.width() + 7u8) / 8u8;
        let bytes = (&row_bytes * window.height()).to_usize().filter(|&bytes| bytes <= MAX_BYTES);
        let (Some(bytes), Some(row_bytes)) = (bytes, row_bytes.to_usize()) else {
            return Err(Error::TooLarge("a bitmap can take at most 2 GiB; give a smaller window".into()));
        };
        // With the window's corner on a leaf's corner, a row of a leaf is four whole bytes.
        let to_lattice = [0, 1].map(|axis| LATTICE_ORIGIN[axis] - &window.min[axis]);
        let tree = self
            .true_cells(&Allowance::default())?
            .cropped(window)?
            .silhouette()?
            .shifted(&to_lattice, &Allowance::default())?;
        let mut bitmap = vec![0; bytes];
        tree.for_each_band(&mut |band, leaves| {
            let rows = bitmap[(band * Leaf::SIDE) as usize * row_bytes..].chunks_mut(row_bytes);
            for (y, row) in rows.take(Leaf::SIDE as usize).enumerate() {
                for &(column, leaf) in leaves {
                    let cells = tree.cells(leaf).row(y).reverse_bits().to_be_bytes();
                    for (byte, cells) in row[4 * column as usize..].iter_mut().zip(cells) {
                        *byte = cells;
                    }
                }
            }
            Ok(())
        })?;
        Ok(bitmap)
    }
}
