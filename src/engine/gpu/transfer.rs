//! Moving the grid to the device and back.

use super::Gpu;
use super::device::TRANSFER;
use crate::error::Result;
use crate::geometry::Area;
use crate::kernel::bits::low_bits;
use crate::pattern::assemble::leaf_area;
use crate::pattern::square::Squares;
use crate::pattern::tree::{Tree, past_memory};

impl Gpu {
    /// The bits of a row's last word that are on the grid.
    fn last_columns(&self) -> u32 {
        low_bits(i64::from((self.layout.width - 1) % 32 + 1)) as u32
    }

    pub(super) fn upload(&mut self, tree: &Tree) -> Result<()> {
        let (grid, words, width) =
            (&self.grids[self.current], self.layout.words() as usize, self.layout.width as usize);
        self.device.run(|encoder| encoder.clear_buffer(grid, 0, None))?;
        let (mut rows, mut queued) = (Vec::<u32>::new(), 0);
        tree.for_each_band(&mut |band, leaves| {
            let top = leaf_area([0, band]).start[1] - self.area.start[1];
            let (first, end) = (top.max(0), (top + 32).min(self.layout.height.into()));
            rows.clear();
            rows.resize((end - first) as usize * words, 0);
            for (y, row) in (first..).zip(rows.chunks_mut(words)) {
                for &(column, leaf) in leaves {
                    let x = 32 * column - self.area.start[0];
                    let cells = u64::from(tree.cells(leaf).row((y - top) as usize)) << (x & 31);
                    for (word, part) in [(x >> 5, cells as u32), ((x >> 5) + 1, (cells >> 32) as u32)] {
                        row.get_mut(word as usize).into_iter().for_each(|word| *word |= part);
                    }
                }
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
        self.device.read(&self.grids[self.current], 4 * words as u64, |rows| rows.chunks(words).for_each(&mut take))
    }

    /// The population and the box.
    pub(super) fn measure(&mut self) -> Result<(u64, Area)> {
        if let Some(known) = self.measures {
            return Ok(known);
        }
        let (mut shadow, last_columns) = (vec![0u32; self.layout.words() as usize], self.last_columns());
        let (mut population, mut y, mut rows) = (0, 0, None);
        self.for_each_row(|row| {
            let count = row.iter().map(|word| word.count_ones()).sum::<u32>()
                - (row[row.len() - 1] & !last_columns).count_ones();
            shadow.iter_mut().zip(row).for_each(|(all, word)| *all |= word);
            if count > 0 {
                rows = Some([rows.map_or(y, |[top, _]: [i64; 2]| top), y]);
            }
            (population, y) = (population + u64::from(count), y + 1);
        })?;
        let mut columns = (0..i64::from(self.layout.width)).filter(|&x| shadow[x as usize / 32] >> (x % 32) & 1 != 0);
        let (left, right) = (columns.next(), columns.next_back());
        let corners = left.zip(rows).map(|(left, [top, bottom])| [[left, top], [right.unwrap_or(left), bottom]]);
        Ok(*self.measures.insert((population, Area::around(corners.into_iter().flatten()).moved(self.area.start))))
    }

    pub(super) fn download(&self) -> Result<Tree> {
        let (bytes, words) = (self.grids[0].size(), u64::from(self.layout.words()));
        let room = self.memory.checked_sub(bytes).ok_or_else(|| past_memory(self.memory))?;
        let mut cells = Vec::with_capacity(bytes as usize / 4);
        self.for_each_row(|row| cells.extend_from_slice(row))?;
        let word = |at: u64| u64::from(cells.get(at as usize).copied().unwrap_or(0));
        Tree::from_bitmap(self.area, room, |y, n| word(y * words + 2 * n) | word(y * words + 2 * n + 1) << 32)
    }
}
