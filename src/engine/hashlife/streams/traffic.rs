//! StreamLife's analysis of a square of Life: which way everything in it moves, and in which lanes.
//!
//! A *lane* is a line of 8x8 patches along which a ship travels. There are four axes:
//!
//! ~~~text
//!   axis 0: SE, NW     axis 1: S, N     axis 2: SW, NE     axis 3: W, E
//!      0 1 2 3           0 1 2 3           0 1 2 3           0 0 0 0       The lane of each patch.
//!     31 0 1 2           0 1 2 3           1 2 3 4           1 1 1 1       Lanes wrap at 32, which can
//!    30 31 0 1           0 1 2 3           2 3 4 5           2 2 2 2       only make two seem closer.
//! ~~~
//!
//! Row y of a [`Block`] is `block[y % 8][y / 8]`, as `kernel::bits` shows.

use super::layers::Layers;
use crate::geometry::Point;
use crate::kernel::bits::{Block, Leaf, set_bits};
use crate::kernel::{Kernel, Span, centre_leaf};
use crate::pattern::square::Level;
use crate::platform::pages::Blank;

/// The period of the glider and of the standard spaceships.
const PERIOD: u32 = 4;
/// How far those ships move in a period, for each heading: SE, S, SW, W, NW, N, NE, E. Heading `h` lies on the axis `h
/// % 4`, and its opposite is four further on.
const HEADINGS: [Point; 8] = [[1, 1], [0, 2], [-1, 1], [-2, 0], [-1, -1], [0, -2], [1, -1], [2, 0]];
const AXES: usize = 4;
/// The headings whose ships go to the second layer, a bit for each: one of every opposite pair.
const SECOND_LAYER: u8 = 0xf0;
/// The width of a square's rim: the border whose cells, a period later, depend on what lies outside the square.
const RIM: i64 = PERIOD as i64;
/// The level of a patch, which is 8 cells wide: one byte in each of 8 rows of the block.
const PATCH_LEVEL: Level = 3;
/// How many lanes an axis has before their numbers wrap: one for each bit of a mask.
const LANES: i64 = u32::BITS as i64;

/// Returns the lane, on each axis, of the patch in a column and row.
fn lanes_of([column, row]: Point) -> [u32; AXES] {
    [column - row, column, column + row, row].map(|lane| lane.rem_euclid(LANES) as u32)
}

/// The motion of a square's cells: the headings that fit all of them, and the lanes that they occupy.
#[derive(Clone, Copy, Blank)]
pub(super) struct Traffic {
    /// A bit for each heading such that, after a period, everything but the rim has simply moved that way.
    headings: u8,
    /// A bit for each lane that holds a cell, on each axis. The masks are valid only if `headings` is not zero.
    lanes: [u32; AXES],
}

impl Traffic {
    /// The traffic of an empty square, which fits every heading.
    pub const EMPTY: Self = Self { headings: u8::MAX, lanes: [0; AXES] };

    /// Finds the traffic of a 64x64 block, by stepping it one period and comparing it with shifted copies of itself.
    #[inline(always)]
    pub fn of_block(kernel: &Kernel, block: &Block) -> Self {
        const WHOLE: Interior = Interior { start: 0, side: 64 };
        let later = kernel.step_block(block, Span::from_even(PERIOD));
        let mut traffic = Self { headings: 0, lanes: [0; AXES] };
        for heading in 0..HEADINGS.len() {
            let mismatched_columns = columns_within(&mismatches(block, &later, heading), const { &WHOLE.rows() });
            traffic.headings |= u8::from(mismatched_columns & WHOLE.columns() == 0) << heading;
        }
        if traffic.has_heading() {
            traffic.mark_lanes(block);
        }
        traffic
    }

    #[inline(always)]
    fn mark_lanes(&mut self, block: &Block) {
        for row in 0..8 {
            let patches = block.iter().fold(0, |band, rows| band | rows[row]).to_le_bytes();
            for column in (0..8).filter(|&column| patches[column] != 0) {
                for (lanes, lane) in self.lanes.iter_mut().zip(lanes_of([column as i64, row as i64])) {
                    *lanes |= 1 << lane;
                }
            }
        }
    }

    /// Combines the traffic of a square's nine overlapping subsquares, which are of `level` and numbered row by row.
    /// `part` gives the traffic of each, and is called no more once no heading is left.
    pub fn of_nine<E>(level: Level, mut part: impl FnMut(usize) -> Result<Self, E>) -> Result<Self, E> {
        /// The four children, by number, column and row. They hold every cell, so they give the lanes.
        const CORNERS: [(usize, Point); 4] = [(0, [0, 0]), (2, [1, 0]), (6, [0, 1]), (8, [1, 1])];
        /// The other five subsquares. They cover the rims of the children, and can only rule out headings.
        const BETWEEN: [usize; 5] = [1, 3, 4, 5, 7];
        // Lanes wrap, so any larger multiple of the number of lanes would give the same offsets.
        let patches_per_side = 1 << (level - PATCH_LEVEL).min(LANES.ilog2());
        let mut whole = Self::EMPTY;
        for (number, corner) in CORNERS {
            let child = part(number)?;
            whole.headings &= child.headings;
            if !whole.has_heading() {
                return Ok(whole);
            }
            let first_lanes = lanes_of(corner.map(|halves| halves * patches_per_side));
            for (axis, first_lane) in first_lanes.into_iter().enumerate() {
                whole.lanes[axis] |= child.lanes[axis].rotate_left(first_lane);
            }
        }
        for number in BETWEEN {
            whole.headings &= part(number)?.headings;
            if !whole.has_heading() {
                break;
            }
        }
        Ok(whole)
    }

    /// Returns whether, apart from the rim, the square holds only ships that all go one way.
    pub fn has_heading(self) -> bool {
        self.headings != 0
    }

    pub fn belongs_to_second_layer(self) -> bool {
        self.headings & SECOND_LAYER != 0
    }

    /// Returns whether two layers move in opposite directions, in lanes too far apart to touch.
    ///
    /// The layers then start at least 9 rows or columns apart, or 10 in x+y or x-y. In three generations of Life each
    /// spreads at most 3 rows or columns, or 2 in x+y or x-y, so no cell has neighbours from both. After the fourth
    /// each has only slid along its lanes, and the argument repeats.
    pub fn passes(self, other: Self) -> bool {
        let widened = |lanes: u32| lanes | lanes.rotate_left(1) | lanes.rotate_right(1);
        let against_other = other.headings.rotate_left(AXES as u32);
        set_bits((self.headings & against_other).into()).any(|heading| {
            let axis = heading as usize % AXES;
            // Diagonal lanes overlap their neighbours, so it takes two empty ones to part them.
            let is_diagonal = axis.is_multiple_of(2);
            let beside = widened(self.lanes[axis]);
            let too_near = if is_diagonal { widened(beside) } else { beside };
            too_near & other.lanes[axis] == 0
        })
    }
}

/// The range of rows or columns that a square covers within a block. The masks made from it leave out the square's rim.
#[derive(Clone, Copy)]
struct Interior {
    start: i64,
    side: i64,
}

impl Interior {
    /// Returns a mask of the interior columns.
    const fn columns(self) -> u64 {
        ((1 << (self.side - 2 * RIM)) - 1) << (self.start + RIM)
    }

    /// Returns a block in which the interior rows are all ones.
    const fn rows(self) -> Block {
        let mut mask = [[0; 8]; 8];
        let mut y = self.start + RIM;
        while y < self.start + self.side - RIM {
            mask[y as usize % 8][y as usize / 8] = u64::MAX;
            y += 1;
        }
        mask
    }
}

/// Returns a bit for each column in which `block` has a cell within the mask `rows`.
#[inline(always)]
fn columns_within(block: &Block, rows: &Block) -> u64 {
    block.as_flattened().iter().zip(rows.as_flattened()).fold(0, |columns, (row, mask)| columns | row & mask)
}

/// Returns the cells in which `later` differs from `now` moved by one period in `heading`. The outermost two rows are
/// arbitrary.
#[inline(always)]
fn mismatches(now: &Block, later: &Block, heading: usize) -> Block {
    let [dx, dy] = HEADINGS[heading];
    let mut mismatches = *later;
    for (k, rows) in mismatches.iter_mut().enumerate() {
        // In the interleaved layout, the rows `dy` above those of `[k]` are all in one other register.
        // If that wraps round, they are also one band up or down.
        let register = (k as i64 - dy).rem_euclid(8);
        let band_shift = (k as i64 - dy).div_euclid(8);
        let sources = &now.as_flattened()[(8 * register + band_shift) as usize..][..8];
        for (row, source) in rows.iter_mut().zip(sources) {
            *row ^= source << dx.max(0) >> (-dx).max(0);
        }
    }
    mismatches
}

/// Steps a block, and splits its centre into layers. A quarter of the centre goes to the second layer if all its
/// surroundings moved in one of that layer's headings, during a period shortly before the end.
#[inline(always)]
pub(super) fn step_and_split(kernel: &Kernel, block: &Block, generations: u32) -> Layers<Leaf> {
    /// The surroundings of the first and the second half of the centre, on either axis.
    const HALVES: [Interior; 2] = [Interior { start: 8, side: 32 }, Interior { start: 24, side: 32 }];
    const ROWS_OF_HALVES: [Block; 2] = [HALVES[0].rows(), HALVES[1].rows()];
    const WEST_HALF: u32 = 0x0000_ffff;
    const EAST_HALF: u32 = 0xffff_0000;

    let step = |block: &Block, generations: u32| kernel.step_block(block, Span::from_even(generations));
    // Measure the motion a period before the end. Any later, the unknown cells beyond the block's edge would have
    // affected the surroundings.
    let earlier = step(block, generations.saturating_sub(2 * PERIOD));
    let later = step(&earlier, PERIOD);
    let last = if generations >= 2 * PERIOD { step(&later, PERIOD) } else { step(block, generations) };

    // For the northern and the southern half of the centre, the columns that go to the second layer.
    let mut second_columns = [0; 2];
    for heading in (0..HEADINGS.len()).filter(|heading| SECOND_LAYER >> heading & 1 != 0) {
        let mismatches = mismatches(&earlier, &later, heading);
        for (columns, rows) in second_columns.iter_mut().zip(&ROWS_OF_HALVES) {
            let mismatched_columns = columns_within(&mismatches, rows);
            *columns |= u32::from(mismatched_columns & HALVES[0].columns() == 0) * WEST_HALF;
            *columns |= u32::from(mismatched_columns & HALVES[1].columns() == 0) * EAST_HALF;
        }
    }
    let centre = centre_leaf(&last);
    let second = Leaf::from_rows(|y| second_columns[y / 16]);
    [centre.merged(&second, |cells, second| cells & !second), centre.merged(&second, |cells, second| cells & second)]
}
