//! Moving the grid to the device and back.

use super::device::{Device, TRANSFER};
use super::shader::Layout;
use crate::allowance::Allowance;
use crate::error::Result;
use crate::geometry::Area;
use crate::kernel::bits::low_bits;
use crate::pattern::assemble::leaf_area;
use crate::pattern::square::Squares;
use crate::pattern::tree::Tree;

/// The cells of a grid on the device: rows of whole 32-bit words, with column x as bit x.
pub(super) struct DeviceGrid<'a> {
    pub device: &'a Device,
    pub buffer: &'a wgpu::Buffer,
    pub layout: Layout,
    pub area: Area,
}

/// The population and the bounding box of a grid.
#[derive(Clone, Copy)]
pub(super) struct Measures {
    pub population: u64,
    pub bounds: Area,
}

impl DeviceGrid<'_> {
    /// Returns a mask of the bits in a row's last word that are on the grid.
    fn last_columns(&self) -> u32 {
        low_bits(i64::from((self.layout.width - 1) % 32 + 1)) as u32
    }

    /// Replaces the cells on the device with those of `tree`, a band of 32 rows at a time.
    pub fn upload(&self, tree: &Tree) -> Result<()> {
        let grid = self.buffer;
        let words = self.layout.words() as usize;
        let width = self.layout.width as usize;
        self.device.run(|encoder| encoder.clear_buffer(grid, 0, None))?;
        let mut rows = Vec::<u32>::new();
        let mut queued = 0;
        tree.for_each_band(&mut |band, leaves| {
            let top = leaf_area([0, band], tree.scale).start[1] - self.area.start[1];
            let (first, end) = (top.max(0), (top + 32).min(self.layout.height.into()));
            rows.clear();
            rows.resize((end - first) as usize * words, 0);
            for (y, row) in (first..).zip(rows.chunks_mut(words)) {
                for &(column, leaf) in leaves {
                    let x = 32 * column - self.area.start[0];
                    let cells = u64::from(tree.cells(leaf).row((y - top) as usize)) << (x & 31);
                    for (word, part) in [(x >> 5, cells as u32), ((x >> 5) + 1, (cells >> 32) as u32)] {
                        if let Some(word) = row.get_mut(word as usize) {
                            *word |= part;
                        }
                    }
                }
                // On a torus the spare bits of a row repeat its start.
                for x in (width..32 * words).filter(|_| self.layout.wraps) {
                    row[x / 32] |= (row[x % width / 32] >> (x % width % 32) & 1) << (x % 32);
                }
            }
            self.device.queue.write_buffer(grid, 4 * first as u64 * words as u64, bytemuck::cast_slice(&rows));
            queued += size_of_val(&*rows) as u64;
            if queued > TRANSFER {
                queued = 0;
                self.device.run(|_| ())?;
            }
            Ok(())
        })?;
        self.device.run(|_| ())
    }

    fn for_each_row(&self, mut take: impl FnMut(&[u32])) -> Result<()> {
        let words = self.layout.words() as usize;
        self.device.read(self.buffer, 4 * words as u64, |rows| rows.chunks(words).for_each(&mut take))
    }

    /// Reads the grid back a piece at a time, to count its cells and find their bounding box.
    pub fn measure(&self) -> Result<Measures> {
        let spare_bits = !self.last_columns();
        let mut occupied_columns = vec![0u32; self.layout.words() as usize];
        let mut occupied_rows = Vec::new();
        let mut population = 0;
        let mut y = 0;
        self.for_each_row(|row| {
            let set_bits: u32 = row.iter().map(|word| word.count_ones()).sum();
            let live_cells = set_bits - (row[row.len() - 1] & spare_bits).count_ones();
            for (columns, word) in occupied_columns.iter_mut().zip(row) {
                *columns |= word;
            }
            if live_cells > 0 {
                // Keep only the first and the last occupied row.
                occupied_rows.truncate(1);
                occupied_rows.push(y);
            }
            population += u64::from(live_cells);
            y += 1;
        })?;
        let is_occupied = |x: &i64| occupied_columns[*x as usize / 32] >> (x % 32) & 1 != 0;
        let columns = 0..i64::from(self.layout.width);
        let top_left = columns.clone().find(is_occupied).zip(occupied_rows.first());
        let bottom_right = columns.rev().find(is_occupied).zip(occupied_rows.last());
        let corners = [top_left, bottom_right].into_iter().flatten().map(|(x, &y)| [x, y]);
        Ok(Measures { population, bounds: Area::around(corners).moved(self.area.start) })
    }

    /// Reads the whole grid back from the device, as a tree.
    pub fn download(&self, allowance: &Allowance) -> Result<Tree> {
        let bytes = self.buffer.size();
        let words = u64::from(self.layout.words());
        allowance.check_memory(bytes)?;
        let mut cells = Vec::with_capacity(bytes as usize / 4);
        self.for_each_row(|row| cells.extend_from_slice(row))?;
        let word = |at: u64| u64::from(cells.get(at as usize).copied().unwrap_or(0));
        Tree::from_bitmap(self.area, &allowance.less(bytes), |y, n| {
            word(y * words + 2 * n) | word(y * words + 2 * n + 1) << 32
        })
    }
}
