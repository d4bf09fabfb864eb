//! A cache of small shapes, each stored once regardless of its position, with what it becomes in the next generations.
//!
//! ~~~text
//! shapes   | rows, futures | rows, futures | ...    A shape's rows are words, with its leftmost column in bit 0.
//!             |      |                              Its future after 1 to 8 generations is a list of islands, whose
//! rows     | w w w | w w | ...                      areas count from its own top-left corner.
//!                    |
//! parts    | island island | island | ...
//! ~~~

use crate::geometry::{Area, Point, plus};
use crate::kernel::bits::{Block, Tile, low_bits, set_runs};
use crate::kernel::{Kernel, Span};
use hashbrown::HashTable;
use std::hash::{BuildHasher, BuildHasherDefault};
use std::ops::Range;

/// The most generations of one step.
pub(super) const STRIDE: i64 = Tile::HALO;
/// The border around a shape in a block: room to grow, plus the outermost cells, which the kernel does not step
/// correctly.
const MARGIN: i64 = STRIDE + 1;
/// The largest width or height of a shape that fits a block with its margins.
pub(super) const WIDEST: i64 = u64::BITS as i64 - 2 * MARGIN;
/// Two shapes with this many empty rows or columns between them are independent: within a step, no cell depends on
/// both.
pub(super) const APART: i64 = 2 * STRIDE;

/// A shape at a position.
#[derive(Clone, Copy)]
pub(super) struct Island {
    /// The shape's index in [`Shapes`].
    shape: u32,
    /// The bounding box of the island's cells.
    pub area: Area,
}

impl Island {
    #[inline]
    pub fn moved(&self, by: Point) -> Self {
        Self { shape: self.shape, area: self.area.moved(by) }
    }
}

struct Shape {
    /// The shape's range of `Shapes::rows`.
    rows: Range<u32>,
    /// `futures[n - 1]` is the range of `Shapes::parts` that the shape becomes in n generations, or else [`UNKNOWN`].
    futures: [Range<u32>; STRIDE as usize],
}

/// Marks a future that has not been computed.
const UNKNOWN: Range<u32> = u32::MAX..u32::MAX;

pub(super) struct Shapes {
    kernel: Kernel,
    shapes: Vec<Shape>,
    rows: Vec<u64>,
    parts: Vec<Island>,
    /// A hash table of the shapes. An entry is the hash of a shape's rows, and the shape's index.
    index: HashTable<(u64, u32)>,
}

fn slice<'a, T>(list: &'a [T], range: &Range<u32>) -> &'a [T] {
    &list[range.start as usize..range.end as usize]
}

/// Returns where the first run of [`APART`] or more clear bits between two set ones starts, if there is one.
fn gap_in(occupied: u64) -> Option<i64> {
    let between = !occupied & low_bits(occupied.ilog2().into()) & !low_bits(occupied.trailing_zeros().into());
    set_runs(between).find_map(|(start, length)| (length >= APART).then_some(start))
}

impl Shapes {
    /// Creates an empty cache. The rule must have two states and not alternate.
    pub fn new(kernel: Kernel) -> Self {
        Self { kernel, shapes: Vec::new(), rows: Vec::new(), parts: Vec::new(), index: HashTable::new() }
    }

    pub fn bytes(&self) -> usize {
        let index = self.index.len() * size_of::<(u64, u32)>();
        size_of_val(&*self.shapes) + size_of_val(&*self.rows) + size_of_val(&*self.parts) + index
    }

    /// Empties the cache, which makes all existing islands invalid.
    pub fn clear(&mut self) {
        self.shapes.clear();
        self.rows.clear();
        self.parts.clear();
        self.index.clear();
    }

    pub fn rows_of(&self, island: &Island) -> &[u64] {
        slice(&self.rows, &self.shapes[island.shape as usize].rows)
    }

    /// Interns the shape of `rows`, and returns it as an island at `area`. The cells must touch all four sides of the
    /// area.
    pub fn island(&mut self, rows: &[u64], area: Area) -> Island {
        let hash = BuildHasherDefault::<ahash::AHasher>::default().hash_one(rows);
        let is_it = |&(its_hash, shape): &(u64, u32)| {
            its_hash == hash && slice(&self.rows, &self.shapes[shape as usize].rows) == rows
        };
        if let Some(&(_, shape)) = self.index.find(hash, is_it) {
            return Island { shape, area };
        }
        let (shape, first_row) = (self.shapes.len() as u32, self.rows.len() as u32);
        self.rows.extend(rows);
        self.shapes.push(Shape { rows: first_row..self.rows.len() as u32, futures: [UNKNOWN; STRIDE as usize] });
        self.index.insert_unique(hash, (hash, shape), |entry| entry.0);
        Island { shape, area }
    }

    /// Splits up to 64 rows at every gap of [`APART`] empty rows or columns, and adds the pieces to `islands`. Only the
    /// cells in the mask `columns` count. `corner` is the position of bit 0 of the first row.
    pub fn cut(&mut self, rows: &[u64], columns: u64, corner: Point, islands: &mut Vec<Island>) {
        let occupied_columns = rows.iter().fold(0, |any, row| any | row) & columns;
        if occupied_columns == 0 {
            return;
        }
        let occupied_rows = rows.iter().rfold(0, |below, row| below << 1 | u64::from(row & columns != 0));
        if let Some(x) = gap_in(occupied_columns) {
            self.cut(rows, columns & low_bits(x), corner, islands);
            self.cut(rows, columns & !low_bits(x), corner, islands);
        } else if let Some(y) = gap_in(occupied_rows) {
            let (above, below) = rows.split_at(y as usize);
            self.cut(above, columns, corner, islands);
            self.cut(below, columns, plus(corner, [0, y]), islands);
        } else {
            let area = Area::around_shadows([occupied_columns, occupied_rows]);
            let mut trimmed = [0; 64];
            for (trimmed, y) in trimmed.iter_mut().zip(area.rows()) {
                *trimmed = (rows[y as usize] & columns) >> area.start[0];
            }
            islands.push(self.island(&trimmed[..area.size()[1] as usize], area.moved(corner)));
        }
    }

    /// Returns the islands that `island` becomes after `generations`, positioned relative to its top-left corner. The
    /// island may be up to [`WIDEST`] cells on a side, and `generations` from 1 to [`STRIDE`].
    #[inline]
    pub fn future(&mut self, island: &Island, generations: u32) -> &[Island] {
        let slot = generations as usize - 1;
        if self.shapes[island.shape as usize].futures[slot] == UNKNOWN {
            self.shapes[island.shape as usize].futures[slot] = self.step(island, generations);
        }
        slice(&self.parts, &self.shapes[island.shape as usize].futures[slot])
    }

    /// Computes a future with the kernel, appends its islands to `parts`, and returns their range.
    #[inline(never)]
    fn step(&mut self, island: &Island, generations: u32) -> Range<u32> {
        let mut block = Block::default();
        for (y, row) in (MARGIN as usize..).zip(self.rows_of(island)) {
            block[y % 8][y / 8] = row << MARGIN;
        }
        let block = self.kernel.step_block(&block, Span::from_even(generations));
        let rows: [u64; 64] = std::array::from_fn(|y| block[y % 8][y / 8]);
        let reached = &rows[..(island.area.size()[1] + 2 * MARGIN) as usize];
        let mut parts = std::mem::take(&mut self.parts);
        let first = parts.len() as u32;
        self.cut(reached, u64::MAX, [-MARGIN; 2], &mut parts);
        self.parts = parts;
        first..self.parts.len() as u32
    }
}
