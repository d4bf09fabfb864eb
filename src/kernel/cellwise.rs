//! Steps the multi-state rules that have no bit-sliced form, one cell at a time.
//!
//! These rules use scale 3, where a cell is 8x8 bits and its state is the byte in its first row. So the first register
//! of a block holds all of its 8x8 cells in reading order, and the other seven are empty.
#![allow(clippy::needless_range_loop)]

use super::bits::{Block, Leaf, Tile, TileDifference};
use super::routines::{Trace, Window};
use crate::rule::states::{Definition, Diagram, StateRule};
use crate::rule::{Rule, TruthTable};
use std::sync::Arc;

/// The 8x8 cells of a block: a word for each row, and in it a byte for each cell.
type Rows = [u64; SIDE];
/// The side of a block, in cells.
const SIDE: usize = 8;

/// The cells of a block as bytes, followed by enough padding that adding a `u8` offset needs no bounds check.
type Bytes = [u8; SIDE * SIDE + 256];

/// The kernel for a rule that is evaluated one cell at a time. Its methods match those of `Kernel`.
pub(super) struct Cellwise {
    rule: Arc<StateRule>,
    /// The two-state rule on which a rule with marks (History or Super) is based.
    base: TruthTable,
}

impl Cellwise {
    pub fn new(rule: &Rule, states: &Arc<StateRule>) -> Self {
        Self { rule: states.clone(), base: rule.tables()[0] }
    }

    #[inline(never)]
    pub fn step_leaves(&self, quad: [&Leaf; 4], generations: u32) -> Leaf {
        let row = |y: usize| u64::from(quad[y / 4 * 2].0[0][y % 4]) | u64::from(quad[y / 4 * 2 + 1].0[0][y % 4]) << 32;
        let rows = self.run(std::array::from_fn(row), generations, None);
        let mut leaf = Leaf::EMPTY;
        leaf.0[0] = std::array::from_fn(|y| (rows[y + 2] >> 16) as u32);
        leaf
    }

    #[inline(never)]
    pub fn step_window(
        &self,
        window: Window<'_>,
        generations: u32,
        clip: Option<&Block>,
        tile: &mut Tile,
    ) -> TileDifference {
        let rows = self.run(window.first_rows(), generations, clip.map(|clip| &clip[0]));
        let new = std::array::from_fn(|y| rows[y + 1] >> 8 & Tile::ROW);
        let old = std::mem::replace(&mut tile.0[0], new);
        TileDifference(std::array::from_fn(|y| old[y] ^ new[y]))
    }

    pub fn trace_window(&self, window: Window<'_>, generations: u32) -> Trace {
        let [now, later] = [0, generations].map(|generations| {
            let mut tile = Tile::EMPTY;
            self.step_window(window, generations, None, &mut tile);
            tile
        });
        // A span is at most one generation here, so there are no states between `now` and `later`.
        Trace { now, ever: now.merged(&later, |now, later| now | later) }
    }

    /// Runs up to two generations. Clears the rim, which is no longer valid, and after each generation also clears the
    /// cells that are not set in `clip`.
    #[inline(always)]
    fn run(&self, rows: Rows, generations: u32, clip: Option<&Rows>) -> Rows {
        match &self.rule.definition {
            Definition::Diagram(diagram) if diagram.inputs.len() == 5 => {
                run(rows, generations, clip, diagram_evaluator::<5>(diagram))
            }
            Definition::Diagram(diagram) if diagram.inputs.len() == 9 => {
                run(rows, generations, clip, diagram_evaluator::<9>(diagram))
            }
            _ => run(rows, generations, clip, |bytes, corner| {
                let square = std::array::from_fn(|place| bytes[corner + usize::from(offset(place))]);
                if square == [0; 9] { 0 } else { self.rule.next_state(&self.base, &square) }
            }),
        }
    }
}

/// Returns the offset in bytes from the north-west corner of a 3x3 square to its cell number `place`.
#[inline(always)]
fn offset(place: usize) -> u8 {
    (place / 3 * SIDE + place % 3) as u8
}

/// Returns a function that evaluates a decision diagram: it takes the cells and the index of the north-west corner of a
/// 3x3 square, and returns the next state of the square's centre.
#[inline(always)]
fn diagram_evaluator<const INPUTS: usize>(diagram: &Diagram) -> impl Fn(&Bytes, usize) -> u8 {
    let offsets: [u8; INPUTS] = std::array::from_fn(|input| offset(diagram.inputs[input]));
    let (entries, root) = (&*diagram.entries, diagram.root);
    let mask = entries.len().checked_sub(1).expect("a diagram has a root");
    #[inline(always)]
    move |bytes, corner| {
        let mut node = root;
        for offset in offsets {
            node = entries[(node as usize + usize::from(bytes[corner + usize::from(offset)])) & mask];
        }
        node as u8
    }
}

#[inline(always)]
fn run(mut rows: Rows, generations: u32, clip: Option<&Rows>, next: impl Fn(&Bytes, usize) -> u8) -> Rows {
    assert!(generations <= 2, "no longer span leaves the centre of a block");
    if generations >= 1 {
        rows = step::<1>(&rows, clip, &next);
    }
    if generations == 2 {
        rows = step::<2>(&rows, clip, &next);
    }
    rows
}

/// Runs one generation on all cells that are at least `RIM` from the block's edge. The others become empty.
#[inline(always)]
fn step<const RIM: usize>(rows: &Rows, clip: Option<&Rows>, next: &impl Fn(&Bytes, usize) -> u8) -> Rows {
    let mut bytes: Bytes = [0; _];
    for y in 0..SIDE {
        bytes[y * SIDE..][..SIDE].copy_from_slice(&rows[y].to_le_bytes());
    }
    let mut stepped = [0; SIDE];
    for y in RIM..SIDE - RIM {
        // Empty space stays empty.
        if rows[y - 1] | rows[y] | rows[y + 1] != 0 {
            for x in RIM..SIDE - RIM {
                stepped[y] |= u64::from(next(&bytes, (y - 1) * SIDE + x - 1)) << (8 * x);
            }
        }
        stepped[y] &= clip.map_or(u64::MAX, |clip| clip[y]);
    }
    stepped
}
