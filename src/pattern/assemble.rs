//! Building a tree from the bottom up, out of rows of cells or of squares.
//!
//! Every row is a list of runs, so a line of 10^18 cells costs no more than its two ends.

use super::square::{Id, Intern, LATTICE_ORIGIN, LEAF_LEVEL, Level, Root, Squares};
use super::tree::{Builder, Tree, too_deep};
use crate::allowance::Allowance;
use crate::error::Result;
use crate::geometry::{Area, Point};
use crate::kernel::Scale;
use crate::kernel::bits::{Leaf, low_bits};
use crate::limits::MAX_LEVEL;
use crate::platform::threads::on_each;
use num_bigint::BigInt;
use num_traits::ToPrimitive;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// A run: one value repeated in the columns `start..end`.
#[derive(Clone, Copy)]
struct Run<T> {
    start: i64,
    end: i64,
    value: T,
}

/// Merges sorted lists of runs. Calls `emit` for each range of columns in which no list changes its value and at least
/// one list has a run. A list with no run there contributes the default value.
fn zip_runs<T: Copy + Default, const N: usize>(
    mut lists: [&[Run<T>]; N],
    mut emit: impl FnMut(Run<[T; N]>) -> Result<()>,
) -> Result<()> {
    let mut done = i64::MIN;
    while let Some(next) = lists.iter().filter_map(|list| list.first()).map(|run| run.start).min() {
        let mut stretch = Run { start: next.max(done), end: i64::MAX, value: [T::default(); N] };
        for (run, value) in
            lists.iter().zip(&mut stretch.value).filter_map(|(list, value)| Some((list.first()?, value)))
        {
            if run.start <= stretch.start {
                (*value, stretch.end) = (run.value, stretch.end.min(run.end));
            } else {
                stretch.end = stretch.end.min(run.start);
            }
        }
        done = stretch.end;
        for list in lists.iter_mut().filter(|list| list.first().is_some_and(|run| run.end <= done)) {
            *list = &list[1..];
        }
        emit(stretch)?;
    }
    Ok(())
}

/// A sparse, run-length encoded grid of squares of one level. Squares must be placed in reading order.
#[derive(Default)]
pub(crate) struct Mosaic {
    runs: Vec<Run<Id>>,
    /// Each row's number and the index of its first run.
    rows: Vec<(i64, usize)>,
}

impl Mosaic {
    pub fn place(&mut self, [column, row]: Point, id: Id) {
        self.place_run(row, Run { start: column, end: column + 1, value: id });
    }

    /// Appends a run, extending the previous one if it continues it. Empty squares are not stored.
    fn place_run(&mut self, row: i64, run: Run<Id>) {
        if run.value.is_empty() {
            return;
        } else if self.rows.last().is_none_or(|last| last.0 != row) {
            self.rows.push((row, self.runs.len()));
        } else if let Some(last) = self.runs.last_mut().filter(|last| last.end == run.start && last.value == run.value)
        {
            return last.end = run.end;
        }
        self.runs.push(run);
    }

    /// Estimates the peak memory: this level and the level of its parents, which exist at the same time.
    fn bytes(&self) -> u64 {
        2 * (size_of_val(&*self.runs) + size_of_val(&*self.rows)) as u64
    }

    fn rows(&self) -> impl Iterator<Item = (i64, &[Run<Id>])> {
        let ends = self.rows.iter().skip(1).map(|row| row.1).chain([self.runs.len()]);
        self.rows.iter().zip(ends).map(|(&(row, start), end)| (row, &self.runs[start..end]))
    }

    /// Joins squares of `level` into a tree. The square placed at (0, 0) is `origin` squares from
    /// the lattice's origin.
    pub fn into_tree(mut self, mut builder: Builder, mut level: Level, mut origin: [BigInt; 2]) -> Result<Tree> {
        while !self.runs.is_empty() {
            if level > MAX_LEVEL + builder.scale().0 {
                return Err(too_deep());
            }
            // Moved by one, the four squares around the origin share a parent: the root.
            let last = self.offset_if_central(&origin);
            self = self.parents(&mut builder, last.unwrap_or([0, 1].map(|axis| origin[axis].bit(0).into())))?;
            (level, origin) = (level + 1, origin.map(|at| at >> 1));
            if last.is_some() {
                return builder.finish(Root { id: self.runs[0].value, level });
            }
        }
        builder.finish(Root::EMPTY)
    }

    /// Returns the offset that moves the squares to columns and rows 0 and 1, or `None` unless all touch the origin.
    fn offset_if_central(&self, origin: &[BigInt; 2]) -> Option<Point> {
        let offset = [i64::from(origin[0].to_i32()?) + 1, i64::from(origin[1].to_i32()?) + 1];
        let central = |axis: usize, at: i64| matches!(at + offset[axis], 0 | 1);
        let all_central = self.rows.iter().all(|row| central(1, row.0))
            && self.runs.iter().all(|run| central(0, run.start) && central(0, run.end - 1));
        all_central.then_some(offset)
    }

    /// Moves the squares by (`dx`, `dy`) and joins each 2x2 group into a node. Returns the mosaic of those nodes.
    fn parents(&self, builder: &mut Builder, [dx, dy]: Point) -> Result<Self> {
        let mut parents = Self::default();
        let mut corners: [Vec<Run<Id>>; 4] = Default::default();
        let mut rows = self.rows().map(|(row, runs)| (row + dy, runs)).peekable();
        while let Some((row, runs)) = rows.next() {
            for (run, east) in runs.iter().flat_map(|run| [(run, 0), (run, 1)]) {
                let [start, end] = [run.start, run.end].map(|column| (column + dx + 1 - east) >> 1);
                if start < end {
                    corners[((row & 1) * 2 + east) as usize].push(Run { start, end, value: run.value });
                }
            }
            if rows.peek().is_none_or(|next| next.0 >> 1 != row >> 1) {
                zip_runs(corners.each_ref().map(Vec::as_slice), |Run { start, end, value }| {
                    builder.node(value).map(|value| parents.place_run(row >> 1, Run { start, end, value }))
                })?;
                corners.iter_mut().for_each(Vec::clear);
            }
        }
        Ok(parents)
    }
}

/// A tree builder that takes runs of live cells in reading order.
pub(crate) struct Rows {
    builder: Builder,
    leaves: Mosaic,
    /// The number of the band (row of leaves) that is being filled.
    band: i64,
    /// The 32 bit rows of the current band, each as runs of 32-bit words, one word for each leaf.
    words: [Vec<Run<u32>>; 32],
}

impl Rows {
    pub fn within(allowance: &Allowance, scale: Scale) -> Self {
        Self {
            builder: Builder::within(allowance, scale),
            leaves: Mosaic::default(),
            band: 0,
            words: Default::default(),
        }
    }

    /// Adds `length` cells in one state from (`x`, `y`) eastwards.
    #[inline]
    pub fn add(&mut self, [x, y]: Point, length: i64, state: u8) -> Result<()> {
        let scale = self.builder.scale();
        let (leaf_size, within) = (LEAF_LEVEL - scale.0, scale.leaf_side() as i64 - 1);
        let [column, end_column] = [x, x + length].map(|at| at >> leaf_size);
        let in_first = low_bits(length.min(within + 1) << scale.0) << ((x & within) << scale.0);
        let in_last = low_bits(((x + length) & within) << scale.0);
        let y = y - LATTICE_ORIGIN[1];
        self.move_to_band(y >> leaf_size)?;
        for number in 0..scale.rows_used() {
            let row = ((y & within) << scale.0) as usize + number;
            let bits = scale.first_bits() * scale.part_of(state, number);
            self.add_words(row, Run { start: column, end: column + 1, value: (bits & in_first) as u32 })?;
            if end_column > column {
                self.add_words(row, Run { start: column + 1, end: end_column, value: bits as u32 })?;
                self.add_words(row, Run { start: end_column, end: end_column + 1, value: (bits & in_last) as u32 })?;
            }
        }
        Ok(())
    }

    /// Adds a live cell for each set bit, with bit 0 at (`x`, `y`). For two states only.
    #[inline]
    pub fn add_bits(&mut self, [x, y]: Point, bits: u64) -> Result<()> {
        let in_words = u128::from(bits) << (x & 31);
        let y = y - LATTICE_ORIGIN[1];
        self.move_to_band(y >> 5)?;
        (0..3).try_for_each(|word| {
            let start = (x >> 5) + word;
            self.add_words((y & 31) as usize, Run { start, end: start + 1, value: (in_words >> (32 * word)) as u32 })
        })
    }

    #[inline(always)]
    fn move_to_band(&mut self, band: i64) -> Result<()> {
        if band != self.band {
            self.finish_band()?;
            self.band = band;
        }
        Ok(())
    }

    /// Appends a run of words to a bit row of the band. A run may start in the same column as the row's last run only
    /// if both are single words, which are then merged.
    #[inline(always)]
    fn add_words(&mut self, row: usize, run: Run<u32>) -> Result<()> {
        if run.start == run.end || run.value == 0 {
            return Ok(());
        }
        let words = &mut self.words[row];
        match words.last_mut() {
            Some(last) if last.start == run.start => last.value |= run.value,
            _ => words.push(run),
        }
        if words.len() == words.capacity() {
            self.builder.check(self.words.iter().map(|row| size_of_val(&**row) as u64).sum())?;
        }
        Ok(())
    }

    /// Turns the words of the current band into leaves, and clears them for the next band.
    fn finish_band(&mut self) -> Result<()> {
        zip_runs(self.words.each_ref().map(Vec::as_slice), |Run { start, end, value }| {
            let value = self.builder.leaf(&Leaf::from_rows(|y| value[y]))?;
            self.leaves.place_run(self.band, Run { start, end, value });
            self.builder.check(self.leaves.bytes())
        })?;
        self.words.iter_mut().for_each(Vec::clear);
        Ok(())
    }

    pub fn finish(mut self) -> Result<Tree> {
        self.finish_band()?;
        self.leaves.into_tree(self.builder, LEAF_LEVEL, Default::default())
    }
}

impl Tree {
    /// Builds from leaves that are given in reading order by their column and row.
    pub fn from_leaves(
        scale: Scale,
        leaves: impl Iterator<Item = (Point, Leaf)>,
        allowance: &Allowance,
    ) -> Result<Self> {
        let (mut builder, mut mosaic) = (Builder::within(allowance, scale), Mosaic::default());
        for (place, leaf) in leaves {
            mosaic.place(place, builder.leaf(&leaf)?);
            builder.check(mosaic.bytes())?;
        }
        mosaic.into_tree(builder, LEAF_LEVEL, Default::default())
    }

    /// Builds a tree from cells in any order. If a cell is given twice, its last state counts.
    pub fn from_states(scale: Scale, mut cells: Vec<(Point, u8)>, allowance: &Allowance) -> Result<Self> {
        cells.sort_by_key(|&([x, y], _)| (y, x));
        let mut rows = Rows::within(allowance, scale);
        for same_cell in cells.chunk_by(|a, b| a.0 == b.0) {
            let (cell, state) = same_cell[same_cell.len() - 1];
            rows.add(cell, 1, state)?;
        }
        rows.finish()
    }

    /// Builds from a bitmap that covers `area`, in parallel if it is large. `word(row, n)` gives
    /// columns 64n to 64n + 63, both counted from the area's corner.
    pub fn from_bitmap(area: Area, allowance: &Allowance, word: impl Fn(u64, u64) -> u64 + Sync) -> Result<Self> {
        /// The leaves that one task makes: enough work to dwarf the cost of starting a thread.
        const LEAVES_PER_TASK: i64 = 1 << 12;
        /// The most tasks that run at once. A single thread stores all leaves, and cannot keep up with more.
        const MAX_TASKS: usize = 16;
        let places = leaves_over(area, Scale::BIT);
        let [width, height] = area.size();
        let band = |band: i64| -> Vec<(Point, Leaf)> {
            let mut leaves: Vec<_> =
                (places.start[0]..places.end[0]).map(|column| ([column, band], Leaf::EMPTY)).collect();
            let top = leaf_area([0, band], Scale::BIT).start[1] - area.start[1];
            for row in top.max(0)..(top + Leaf::SIDE).min(height) {
                let mut pending = 0u128;
                for (n, pair) in (0..).zip(leaves.chunks_mut(2)) {
                    let wanted = (width - 64 * n).clamp(0, 64);
                    if wanted > 0 {
                        pending |= u128::from(word(row as u64, n as u64) & low_bits(wanted)) << (area.start[0] & 31);
                    }
                    for (_, leaf) in pair {
                        *leaf.row_mut((row - top) as usize) = pending as u32;
                        pending >>= 32;
                    }
                }
            }
            leaves
        };
        let bands_per_task = (LEAVES_PER_TASK / places.size()[0].max(1)).max(1) as usize;
        let bands: Vec<i64> = (places.start[1]..places.end[1]).collect();
        let threads = if bands.len() > bands_per_task { allowance.threads().min(MAX_TASKS) } else { 1 };
        let groups = bands.chunks(threads * bands_per_task).map(|group| {
            let tasks: Vec<_> = group.chunks(bands_per_task).map(|bands| (bands, OnceLock::new())).collect();
            let next_task = AtomicUsize::new(0);
            on_each(tasks.len(), |_| {
                while let Some((bands, made)) = tasks.get(next_task.fetch_add(1, Relaxed)) {
                    made.get_or_init(|| bands.iter().map(|&row| band(row)).collect::<Vec<_>>());
                }
            });
            tasks.into_iter().filter_map(|(_, made)| made.into_inner())
        });
        Self::from_leaves(Scale::BIT, groups.flatten().flatten().flatten(), allowance)
    }
}

/// Returns the columns and rows of the leaves that an area of cells touches.
pub(crate) fn leaves_over(area: Area, scale: Scale) -> Area {
    area.seen_from(LATTICE_ORIGIN).reduced(LEAF_LEVEL - scale.0)
}

/// Returns the area of cells covered by the leaf whose column and row are `place`.
pub(crate) fn leaf_area(place: Point, scale: Scale) -> Area {
    let side = scale.leaf_side() as i64;
    Area::sized(place.map(|at| at * side), [side; 2]).moved(LATTICE_ORIGIN)
}
