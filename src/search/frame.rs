//! One generation of a small two-state pattern on the unbounded plane, for searches that run millions of them.
//!
//! ~~~text
//!  0 1         62 63          The plane is cut into squares of 62x62 cells. Each lies in the middle of a block, whose rim
//!  +-+----------+-+           stays empty. Nearly all runs fit the *home* block at (0, 0), and then a step is one call of
//!  | |   home   | | far ...   the kernel. The *far* blocks exist only while they have cells.
//!  +-+----------+-+
//! ~~~

use crate::geometry::{Area, Point, minus, plus};
use crate::kernel::bits::{Block, low_bits, set_bits};
use crate::kernel::{Kernel, Span};
use std::collections::BTreeMap;

/// The side of the square of cells that a block owns.
const PITCH: i64 = 62;
/// The bits of a row that its block owns.
const OWNED: u64 = u64::MAX >> 2 << 1;
pub(super) const EMPTY_BLOCK: Block = [[0; 8]; 8];
pub(super) const FULL_BLOCK: Block = [[u64::MAX; 8]; 8];
/// The cells that the home block owns.
pub(super) const HOME: Area = Area { start: [1, 1], end: [PITCH + 1, PITCH + 1] };
/// The cell at which a pattern's middle has the most room in the home block.
const MIDDLE: Point = [32, 32];

/// The live cells around a cell and the cell itself: the cell at (dx, dy) from it is bit `4 + 3 * dy + dx`. That is a half
/// turn from the index of a truth table, which makes no difference to an isotropic rule.
pub(super) type Square = usize;

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Frame {
    pub home: Block,
    /// The other blocks with their top-left corners, in the order of those.
    far: Vec<(Point, Block)>,
}

/// Returns the offset that moves the middle of an area to that of the home block.
pub(super) fn centring(area: Area) -> Point {
    minus(MIDDLE, [0, 1].map(|axis| area.start[axis] + area.size()[axis] / 2))
}

/// Returns the cells of a block's row from the column `x` on. Either coordinate may lie outside the block.
#[inline(always)]
pub(super) fn bits_of(block: &Block, [x, y]: Point) -> u64 {
    let row = if (0..64).contains(&y) { block[y as usize % 8][y as usize / 8] } else { 0 };
    match x {
        0..64 => row >> x,
        -63..0 => row << -x,
        _ => 0,
    }
}

/// Returns the cells that are in a block or next to one that is.
#[inline(always)]
pub(super) fn dilated(block: &Block) -> Block {
    let mut wide = [[0; 8]; 10];
    for (wide, row) in wide[1..].as_flattened_mut().iter_mut().zip(block.as_flattened()) {
        *wide = row | row << 1 | row >> 1;
    }
    for band in 0..7 {
        (wide[0][band + 1], wide[9][band]) = (wide[8][band], wide[1][band + 1]);
    }
    let (wide, mut all) = (wide.as_flattened(), EMPTY_BLOCK);
    for (at, row) in all.as_flattened_mut().iter_mut().enumerate() {
        *row = wide[at] | wide[at + 8] | wide[at + 16];
    }
    all
}

/// Combines two blocks row by row.
#[inline(always)]
pub(super) fn merged(first: &Block, second: &Block, combine: impl Fn(u64, u64) -> u64) -> Block {
    let mut block = *first;
    for (row, &other) in block.as_flattened_mut().iter_mut().zip(second.as_flattened()) {
        *row = combine(*row, other);
    }
    block
}

/// Returns a bit for each row of a block that has any cells.
#[inline(always)]
fn occupied_rows(block: &Block) -> u64 {
    let mut bands = [0u64; 8];
    for (k, rows) in block.iter().enumerate() {
        for (band, &row) in bands.iter_mut().zip(rows) {
            *band |= u64::from(row != 0) << k;
        }
    }
    (0..8).fold(0, |rows, band| rows | bands[band] << (8 * band))
}

/// Calls `lives` with the column and the square of each `wanted` cell in an owned row of a block, unless the square is empty.
/// Returns the cells for which that gave true.
#[inline(always)]
fn map_row(block: &Block, y: i64, wanted: u64, mut lives: impl FnMut(i64, Square) -> bool) -> u64 {
    let (above, level, below) = (bits_of(block, [0, y - 1]), bits_of(block, [0, y]), bits_of(block, [0, y + 1]));
    let (columns, mut living) = (above | level | below, 0);
    for x in set_bits((columns | columns << 1 | columns >> 1) & wanted & OWNED) {
        let square = (above >> (x - 1) & 7) | (level >> (x - 1) & 7) << 3 | (below >> (x - 1) & 7) << 6;
        living |= u64::from(lives(x, square as Square)) << x;
    }
    living
}

#[inline(always)]
fn without_rim(mut block: Block) -> Block {
    block.as_flattened_mut().iter_mut().for_each(|row| *row &= OWNED);
    (block[0][0], block[7][7]) = (0, 0);
    block
}

impl Frame {
    pub const EMPTY: Self = Self { home: EMPTY_BLOCK, far: Vec::new() };

    pub fn of(cells: impl IntoIterator<Item = Point>) -> Self {
        let mut frame = Self::EMPTY;
        cells.into_iter().for_each(|cell| frame.add(cell));
        frame
    }

    #[inline(always)]
    pub fn add(&mut self, cell: Point) {
        let (block, [x, y]) = if HOME.contains(cell) { (&mut self.home, cell) } else { self.far_block_of(cell) };
        block[y as usize % 8][y as usize / 8] |= 1 << x;
    }

    /// Returns the far block that owns a cell, which is made if need be, and the cell's place in it.
    #[inline(never)]
    fn far_block_of(&mut self, cell: Point) -> (&mut Block, Point) {
        let corner = cell.map(|at| (at - 1).div_euclid(PITCH) * PITCH);
        let index = self.far.binary_search_by_key(&corner, |far| far.0).unwrap_or_else(|index| {
            self.far.insert(index, (corner, EMPTY_BLOCK));
            index
        });
        (&mut self.far[index].1, minus(cell, corner))
    }

    fn blocks(&self) -> impl Iterator<Item = (Point, &Block)> {
        [([0, 0], &self.home)].into_iter().chain(self.far.iter().map(|(corner, block)| (*corner, block)))
    }

    pub fn block_count(&self) -> usize {
        1 + self.far.len()
    }

    /// Returns the bytes that the far blocks take.
    pub fn far_bytes(&self) -> usize {
        size_of_val(&*self.far)
    }

    /// Returns whether all cells are in the home block.
    #[inline(always)]
    pub fn is_at_home(&self) -> bool {
        self.far.is_empty()
    }

    /// Returns 64 cells of a row, from the cell `first` on.
    #[inline(always)]
    pub fn bits(&self, first: Point) -> u64 {
        let mut bits = bits_of(&self.home, first);
        for (corner, block) in &self.far {
            bits |= bits_of(block, minus(first, *corner));
        }
        bits
    }

    /// Calls `each` with the number and the cells of each row of a box. The bits beyond its width mean nothing.
    #[inline(always)]
    pub fn for_each_row(&self, corner @ [x, y]: Point, [width, height]: Point, mut each: impl FnMut(usize, u64)) {
        if (1..=PITCH + 1 - width).contains(&x) && (1..=PITCH + 1 - height).contains(&y) {
            for number in 0..height as usize {
                let y = y as usize + number;
                each(number, self.home[y % 8][y / 8 % 8] >> x);
            }
        } else {
            for dy in 0..height {
                each(dy as usize, self.bits(plus(corner, [0, dy])));
            }
        }
    }

    /// Returns the 16x16 cells from a top-left `corner` on, with a word for each row.
    #[inline(always)]
    pub fn window(&self, corner: Point) -> [u16; 16] {
        let mut rows = [0; 16];
        self.for_each_row(
            corner,
            [16, 16],
            #[inline(always)]
            |y, row| rows[y] = row as u16,
        );
        rows
    }

    #[inline(always)]
    pub fn population(&self) -> u32 {
        let mut population = 0;
        for number in 0..=self.far.len() {
            for row in self.far.get(number).map_or(&self.home, |far| &far.1).as_flattened() {
                population += row.count_ones();
            }
        }
        population
    }

    /// Returns the live cells in reading order.
    pub fn cells(&self) -> Vec<Point> {
        let mut cells = Vec::new();
        for (corner, block) in self.blocks() {
            for y in set_bits(occupied_rows(block)) {
                cells.extend(set_bits(bits_of(block, [0, y])).map(|x| plus(corner, [x, y])));
            }
        }
        cells.sort_unstable_by_key(|&[x, y]| (y, x));
        cells
    }

    /// Returns whether every live cell's neighbours are all owned by the home block.
    #[inline(always)]
    fn is_well_inside(&self) -> bool {
        let columns = self.home.as_flattened().iter().fold(0, |all, row| all | row);
        self.is_at_home() && (columns & (1 << 1 | 1 << PITCH)) | self.home[1][0] | self.home[6][7] == 0
    }

    /// Returns each block that owns a live cell or a neighbour of one, with the cells of other blocks in its rim.
    #[inline(never)]
    fn padded_blocks(&self) -> BTreeMap<Point, Block> {
        let mut padded: BTreeMap<Point, Block> = self.blocks().map(|(corner, block)| (corner, *block)).collect();
        for (corner, block) in self.blocks() {
            let columns = block.as_flattened().iter().fold(0, |all, row| all | row);
            for offset @ [dx, dy] in
                Area::within(1).points().map(|it| it.map(|at| at * PITCH)).filter(|&it| it != [0, 0])
            {
                let reaches_across = dx == 0 || columns & 1 << if dx < 0 { 1 } else { PITCH } != 0;
                for y in (1.max(dy)..=PITCH.min(63 + dy)).filter(|_| reaches_across) {
                    if let row @ 1.. = bits_of(block, [dx, y]) {
                        let y = (y - dy) as usize;
                        padded.entry(plus(corner, offset)).or_insert(EMPTY_BLOCK)[y % 8][y / 8] |= row;
                    }
                }
            }
        }
        padded
    }

    /// Advances by one generation, under a rule without B0.
    #[inline(always)]
    pub fn step(&mut self, kernel: &Kernel) {
        if self.is_well_inside() {
            kernel.step_in_place(&mut self.home);
        } else {
            self.step_all_blocks(kernel);
        }
    }

    #[inline(never)]
    fn step_all_blocks(&mut self, kernel: &Kernel) {
        let padded = self.padded_blocks();
        self.far.clear();
        for (corner, block) in padded {
            self.set_block(corner, without_rim(kernel.step_block(&block, Span::from_even(1))));
        }
    }

    /// Sets the home block, or adds a far one that comes after the others.
    #[inline(always)]
    fn set_block(&mut self, corner: Point, block: Block) {
        if corner == [0, 0] {
            self.home = block;
        } else if block != EMPTY_BLOCK {
            self.far.push((corner, block));
        }
    }

    /// Calls `lives` with every cell whose square is not empty, and with that square. In the home block, only the cells of
    /// `wanted` count. Returns the cells for which it gave true.
    #[inline(always)]
    pub fn map_squares(&self, wanted: &Block, mut lives: impl FnMut(Point, Square) -> bool) -> Self {
        let padded: Vec<_> =
            if self.is_well_inside() { Vec::new() } else { self.padded_blocks().into_iter().collect() };
        let mut living = Self::EMPTY;
        for number in 0..padded.len().max(1) {
            let (corner, block) = padded.get(number).map_or(([0, 0], &self.home), |(corner, block)| (*corner, block));
            let (rows, is_home, mut next) = (occupied_rows(block), corner == [0, 0], EMPTY_BLOCK);
            for y in set_bits((rows | rows << 1 | rows >> 1) & OWNED) {
                next[y as usize % 8][y as usize / 8] = map_row(
                    block,
                    y,
                    if is_home { bits_of(wanted, [0, y]) } else { u64::MAX },
                    #[inline(always)]
                    |x, square| lives(plus(corner, [x, y]), square),
                );
            }
            living.set_block(corner, next);
        }
        living
    }

    /// Calls `each` with every cell whose square is not empty, and with that square. In the home block, only the cells of
    /// `wanted` count.
    #[inline(always)]
    pub fn for_each_square(&self, wanted: &Block, mut each: impl FnMut(Point, Square)) {
        self.map_squares(
            wanted,
            #[inline(always)]
            |cell, square| {
                each(cell, square);
                false
            },
        );
    }

    /// Calls `each` with every `wanted` cell of an `area` whose square is not empty, and with that square. The home block must
    /// own the whole area, and the frame must be at home.
    #[inline(always)]
    pub fn for_each_square_in(&self, area: Area, wanted: &Block, mut each: impl FnMut(Point, Square)) {
        let columns = low_bits(area.size()[0]) << area.start[0];
        for y in area.start[1]..area.end[1] {
            map_row(
                &self.home,
                y,
                columns & bits_of(wanted, [0, y]),
                #[inline(always)]
                |x, square| {
                    each([x, y], square);
                    false
                },
            );
        }
    }
}

/// Some live cells with the dead ones around them.
pub(super) struct Target {
    /// Each cell with its state. Live and dead ones alternate at first, which rules out most places soonest.
    pub probes: Vec<(Point, bool)>,
}

impl Target {
    pub fn new(cells: &[Point]) -> Self {
        let own = Frame::of(cells.iter().copied());
        let halo = Frame::of(cells.iter().flat_map(|&cell| Area::within(1).moved(cell).points())).cells();
        let dead = halo.into_iter().filter(|&cell| own.bits(cell) & 1 == 0);
        let mut probes: Vec<(usize, Point, bool)> = (0..).zip(cells).map(|(rank, &cell)| (rank, cell, true)).collect();
        probes.extend((1..).zip(dead).map(|(rank, cell)| (rank, cell, false)));
        probes.sort_by_key(|probe| probe.0);
        Self { probes: probes.into_iter().map(|(_, cell, is_alive)| (cell, is_alive)).collect() }
    }

    pub fn is_at(&self, corner: Point, frame: &Frame) -> bool {
        self.probes.iter().all(|&(cell, is_alive)| (frame.bits(plus(corner, cell)) & 1 != 0) == is_alive)
    }

    /// Returns whether a cell is one of the target's live cells.
    pub fn has(&self, cell: Point) -> bool {
        self.probes.contains(&(cell, true))
    }

    /// Returns a live cell, unless there is none.
    pub fn first_cell(&self) -> Option<Point> {
        self.probes.first().map(|probe| probe.0)
    }
}

#[test]
fn a_frame_steps_as_the_plain_engine_does_across_the_edges_of_blocks() {
    for (seed, rule) in (0..12).zip(["B3/S23", "B2/S", "B2-a3/S12"].into_iter().cycle()) {
        let (rng, rule): (_, crate::Rule) = (&mut fastrand::Rng::with_seed(seed), rule.parse().unwrap());
        let corner = [(); 2].map(|()| rng.i64(-1..=1) * PITCH - rng.i64(..8).rem_euclid(8));
        let cells: Vec<Point> = Area::sized(corner, [9, 9]).points().filter(|_| rng.bool()).collect();
        let (mut frame, kernel) = (Frame::of(cells.clone()), Kernel::new(&rule, None).unwrap());
        (0..90).for_each(|_| frame.step(&kernel));
        let start = crate::Pattern::from_cells(cells.into_iter().map(Into::into)).unwrap().with_rule(rule);
        let sparse = crate::Settings::default().with_backend(crate::Backend::Sparse);
        let expected = start.advanced_with(90u8, &sparse, &Default::default()).unwrap().pattern.cells().unwrap();
        assert_eq!(frame.cells(), expected.into_iter().map(Point::from).collect::<Vec<_>>(), "seed {seed}");
    }
}
