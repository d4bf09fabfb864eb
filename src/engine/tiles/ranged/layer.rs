//! One generation of one tile, as bits. With a byte for each cell, tiles would overflow the CPU's cache.
//!
//! ~~~text
//! strip 0    strip 1
//! +--------+--------+     A tile is cut into *strips* of 32 columns. The rows of a strip lie one after another,
//! | word 0 | word 4 |     a word each, and bit x is column x.
//! | word 1 | word 5 |
//! | word 2 | word 6 |     That is one *plane*, which has one bit of each cell's state. With more than
//! | word 3 | word 7 |     two states, more planes follow.
//! +--------+--------+
//! ~~~

use crate::geometry::{Area, Point};
use crate::kernel::bits::low_bits;

/// The width of a strip, in columns.
const STRIP: i64 = u32::BITS as i64;
/// How many rows are copied at a time between a tile and the kernel, which works on a buffer with a byte for each
/// cell. This many rows of that buffer stay in the L1 cache while one strip after another is copied.
pub(super) const BLOCK_ROWS: usize = 64;

/// One generation of one tile. Its methods take the coordinates of the universe, not of the tile.
#[derive(Default)]
pub(super) struct Layer {
    words: Box<[u32]>,
    /// The tile's top-left cell.
    pub corner: Point,
    side: usize,
    /// The number of bits in a cell's state.
    pub planes: u32,
    /// The bounding box of the non-empty cells, or `None` if there are none. It can be too large between `cover` and
    /// `tighten`.
    pub occupied: Option<Area>,
}

/// The part of an area that lies in one strip.
#[derive(Clone, Copy)]
pub(super) struct StripPart {
    pub area: Area,
    /// The index of the bit that holds the leftmost cell, in each row's word.
    pub shift: u32,
    /// The bits of each row's word that lie in the area.
    pub mask: u32,
    /// The index of the top row's word in the first plane.
    first_word: usize,
}

impl StripPart {
    /// Splits `area` into its parts in each strip of the tile that has this corner and side.
    #[inline]
    fn all_in(area: Area, corner: Point, side: usize) -> impl Iterator<Item = Self> {
        let Area { start: [left, top], end: [right, bottom] } = area.seen_from(corner);
        (left / STRIP..(right - 1) / STRIP + 1).map(move |strip| {
            let (start, end) = (left.max(strip * STRIP), right.min((strip + 1) * STRIP));
            let shift = (start % STRIP) as u32;
            Self {
                area: Area { start: [start, top], end: [end, bottom] }.moved(corner),
                shift,
                mask: (low_bits(end - start) << shift) as u32,
                first_word: strip as usize * side + top as usize,
            }
        })
    }

    /// Returns the bounding box of the set bits within the mask, if any. `rows` has a word for each row of the column.
    #[inline]
    pub fn box_of(self, rows: &[u32]) -> Option<Area> {
        let columns = rows.iter().fold(0, |columns, row| columns | row) & self.mask;
        let has_cells = |row: &u32| row & self.mask != 0;
        let last = [columns.checked_ilog2()? as usize, rows.iter().rposition(has_cells)?];
        let first = [columns.trailing_zeros() as usize, rows.iter().position(has_cells)?];
        let [left, top] = self.area.start;
        Some(
            Area::around([first, last].map(|cell| cell.map(|at| at as i64))).moved([left - i64::from(self.shift), top]),
        )
    }
}

impl Layer {
    pub fn bytes(side: usize, planes: u32) -> usize {
        side * side / 8 * planes as usize
    }

    pub fn new(side: usize, planes: u32) -> Self {
        let words = vec![0; Self::bytes(side, planes) / size_of::<u32>()].into();
        Self { words, corner: [0, 0], side, planes, occupied: None }
    }

    /// Splits an area of the tile into its parts in each strip.
    pub fn columns(&self, area: Area) -> impl Iterator<Item = StripPart> + use<> {
        StripPart::all_in(area, self.corner, self.side)
    }

    /// Splits an area of the tile into columns of at most [`BLOCK_ROWS`] rows each, in reading order.
    pub fn blocks(&self, area: Area) -> impl Iterator<Item = StripPart> + use<> {
        let (corner, side) = (self.corner, self.side);
        area.rows().step_by(BLOCK_ROWS).flat_map(move |top| {
            let band = Area::sized([area.start[0], top], [area.size()[0], BLOCK_ROWS as i64]);
            StripPart::all_in(band.intersection(area), corner, side)
        })
    }

    fn words_of(&self, column: StripPart, plane: u32) -> std::ops::Range<usize> {
        let first = column.first_word + plane as usize * self.side * (self.side / STRIP as usize);
        first..first + column.area.size()[1] as usize
    }

    /// Returns a column's words in one plane. They also hold the strip's cells outside the column's mask.
    #[inline]
    pub fn rows(&self, column: StripPart, plane: u32) -> &[u32] {
        &self.words[self.words_of(column, plane)]
    }

    #[inline]
    pub fn rows_mut(&mut self, column: StripPart, plane: u32) -> &mut [u32] {
        let words = self.words_of(column, plane);
        &mut self.words[words]
    }

    /// Returns a word for each row of the column, with a bit set for each non-empty cell.
    #[inline]
    pub fn silhouette(&self, column: StripPart) -> impl Iterator<Item = u32> {
        let (words, plane_size) = (self.words_of(column, 0), self.words.len() / self.planes as usize);
        words.map(move |word| {
            (0..self.planes as usize).fold(0, |any, plane| any | self.words[word + plane * plane_size]) & column.mask
        })
    }

    fn column_of(&self, cell: Point) -> StripPart {
        self.columns(Area::sized(cell, [1, 1])).next().expect("it has a cell")
    }

    pub fn state(&self, cell: Point) -> u8 {
        let column = self.column_of(cell);
        (0..self.planes).map(|plane| u8::from(self.rows(column, plane)[0] & column.mask != 0) << plane).sum()
    }

    /// Sets a cell to `state`. The cell must be empty, or have that state already.
    pub fn add(&mut self, cell: Point, state: u8) {
        let column = self.column_of(cell);
        for plane in (0..self.planes).filter(|plane| state >> plane & 1 == 1) {
            self.rows_mut(column, plane)[0] |= column.mask;
        }
        self.cover(column.area);
    }

    /// Widens `occupied` to include `area`.
    pub fn cover(&mut self, area: Area) {
        self.occupied = Some(self.occupied.map_or(area, |occupied| occupied.union(area)));
    }

    /// Shrinks `occupied` to the exact bounding box of the cells.
    pub fn tighten(&mut self) {
        let columns = self.occupied.into_iter().flat_map(|area| self.columns(area));
        let boxes = columns.flat_map(|column| (0..self.planes).map(move |plane| (column, plane)));
        self.occupied = boxes.filter_map(|(column, plane)| column.box_of(self.rows(column, plane))).reduce(Area::union);
    }

    pub fn clear(&mut self) {
        let Some(occupied) = self.occupied.take() else {
            return;
        };
        for column in self.columns(occupied) {
            (0..self.planes).for_each(|plane| self.rows_mut(column, plane).fill(0));
        }
    }
}
