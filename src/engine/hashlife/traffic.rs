//! Which way everything in a square of Life moves, and in which lanes.

use crate::geometry::Point;
use crate::kernel::bits::{Block, Leaf, set_bits};
use crate::kernel::{Kernel, Span, centre_leaf};
use crate::pattern::square::Level;

/// How far a glider or a standard spaceship goes in four generations: SE, S, SW, W, NW, N, NE, E.
/// Heading `h ^ 4` is the opposite of `h`, and both lie on the axis `h % 4`.
const HEADINGS: [Point; 8] = [[1, 1], [0, 2], [-1, 1], [-2, 0], [-1, -1], [0, -2], [1, -1], [2, 0]];
const SECOND_LAYER: u8 = 0xf0;
/// The rim of a square, in which four generations leave nothing certain.
const RIM: i64 = 4;

/// The lane, on each axis, of the 8x8 block in a column and row. Lanes wrap at 32.
fn lanes_of([column, row]: Point) -> [u32; 4] {
    [column - row, column, column + row, row].map(|lane| lane.rem_euclid(32) as u32)
}

#[derive(Clone, Copy, bytemuck::Zeroable)]
pub(super) struct Traffic {
    /// A bit for each heading in which all but the rim has simply moved after four generations.
    headings: u8,
    /// For each axis, a bit for each lane that holds a cell. Only valid with some heading.
    lanes: [u32; 4],
}

impl Traffic {
    pub const EMPTY: Self = Self { headings: u8::MAX, lanes: [0; 4] };

    #[inline(always)]
    pub fn of_block(kernel: &Kernel, block: &Block) -> Self {
        const INTERIOR: Block = inner_rows(0, 64);
        let later = kernel.step_block(block, Span::from_even(4));
        let mut traffic = Self { headings: 0, lanes: [0; 4] };
        for heading in 0..8 {
            traffic.headings |=
                u8::from(columns_within(&strays(block, &later, heading), &INTERIOR) & inner_columns(0, 64) == 0)
                    << heading;
        }
        for row in (0..8).filter(|_| traffic.headings != 0) {
            let band = block.iter().fold(0, |band, rows| band | rows[row]).to_le_bytes();
            for column in (0..8).filter(|&column| band[column] != 0) {
                let lanes = lanes_of([column as i64, row as i64]);
                (0..4).for_each(|axis| traffic.lanes[axis] |= 1 << lanes[axis]);
            }
        }
        traffic
    }

    /// Joins the nine overlapping squares of `level`, asking for as few as it can.
    pub fn of_nine<E>(level: Level, mut part: impl FnMut(usize) -> Result<Self, E>) -> Result<Self, E> {
        let blocks = 1 << (level - 3).min(5);
        let mut whole = Self::EMPTY;
        for at in [0, 2, 6, 8, 1, 3, 4, 5, 7] {
            let part = part(at)?;
            whole.headings &= part.headings;
            if whole.is_none() {
                break;
            } else if at % 2 == 0 && at != 4 {
                let offsets = lanes_of([at as i64 % 3 / 2 * blocks, at as i64 / 6 * blocks]);
                (0..4).for_each(|axis| whole.lanes[axis] |= part.lanes[axis].rotate_left(offsets[axis]));
            }
        }
        Ok(whole)
    }

    /// Whether something here is not a ship, or ships go different ways.
    pub fn is_none(self) -> bool {
        self.headings == 0
    }

    pub fn belongs_to_second_layer(self) -> bool {
        self.headings & SECOND_LAYER != 0
    }

    /// Whether the two move in opposite directions in lanes too far apart to touch.
    ///
    /// They start at least 9 rows or columns apart, or 10 in x+y or x-y. In three generations of
    /// Life each spreads at most 3 rows or columns, or 2 in x+y or x-y, so no cell has neighbours
    /// from both. After the fourth each has only slid along its lanes, and the argument repeats.
    pub fn passes(self, other: Self) -> bool {
        set_bits((self.headings & other.headings.rotate_left(4)).into()).any(|heading| {
            let (axis, widen) =
                (heading as usize % 4, |lanes: u32| lanes | lanes.rotate_left(1) | lanes.rotate_right(1));
            let near = widen(self.lanes[axis]);
            let near = if axis % 2 == 0 { widen(near) } else { near };
            near & other.lanes[axis] == 0
        })
    }
}

const fn inner_columns(left: i64, side: i64) -> u64 {
    ((1 << (side - 2 * RIM)) - 1) << (left + RIM)
}

/// A mask of the rows of a square that are not on its rim.
const fn inner_rows(top: i64, side: i64) -> Block {
    let (mut mask, mut y) = ([[0; 8]; 8], top + RIM);
    while y < top + side - RIM {
        mask[y as usize % 8][y as usize / 8] = u64::MAX;
        y += 1;
    }
    mask
}

#[inline(always)]
fn columns_within(block: &Block, mask: &Block) -> u64 {
    block.as_flattened().iter().zip(mask.as_flattened()).fold(0, |columns, (row, mask)| columns | row & mask)
}

/// Where `later` is not `now`, moved in a heading. The outermost two rows are arbitrary.
#[inline(always)]
fn strays(now: &Block, later: &Block, heading: usize) -> Block {
    let ([dx, dy], mut strays) = (HEADINGS[heading], *later);
    for (k, rows) in strays.iter_mut().enumerate() {
        // Row 8 * lane + k - dy is in another register, and maybe in the next lane or the last.
        let from = k as i64 - dy;
        let sources = &now.as_flattened()[(from.rem_euclid(8) * 8 + from.div_euclid(8)) as usize..][..8];
        rows.iter_mut().zip(sources).for_each(|(row, source)| *row ^= source << dx.max(0) >> (-dx).max(0));
    }
    strays
}

/// Steps a block, and gives each quarter of the centre to the layer that its surroundings, as they
/// were up to eight generations before the end, belong to.
#[inline(always)]
pub(super) fn step_and_sort(kernel: &Kernel, block: &Block, generations: u32) -> [Leaf; 2] {
    const HALVES: [Block; 2] = [inner_rows(8, 32), inner_rows(24, 32)];
    let step = |block: &Block, generations: u32| kernel.step_block(block, Span::from_even(generations));
    let earlier = step(block, generations.saturating_sub(8));
    let later = step(&earlier, 4);
    let last = if generations >= 8 { step(&later, 4) } else { step(block, generations) };
    let mut second = [0; 2];
    for heading in (0..8).filter(|heading| SECOND_LAYER >> heading & 1 != 0) {
        let strays = strays(&earlier, &later, heading);
        for (mask, half) in second.iter_mut().zip(&HALVES) {
            let columns = columns_within(&strays, half);
            *mask |= u32::from(columns & inner_columns(8, 32) == 0) * 0xffff
                + u32::from(columns & inner_columns(24, 32) == 0) * 0xffff_0000;
        }
    }
    let (centre, mask) = (centre_leaf(&last), Leaf::from_rows(|y| second[y / 16]));
    [centre.merged(&mask, |cells, mask| cells & !mask), centre.merged(&mask, |cells, mask| cells & mask)]
}
