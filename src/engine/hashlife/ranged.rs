//! The base case under a wide rule: a square is unpacked to a sheet with a byte for each cell, is stepped there, and
//! its centre is interned again.

use crate::kernel::bits::Leaf;
use crate::kernel::{Parity, RangedKernel, Scale, Sheet, Span, Strip};
use crate::limits::Limits;
use crate::pattern::square::{Id, Intern, LATTICE_ORIGIN, LEAF_LEVEL, Level, Squares};

/// Computes the result of a square of `level` after `span`. The span must be so short that no signal crosses more than
/// a quarter of the square.
pub(in crate::engine) fn ranged_result<S: Intern>(
    kernel: &RangedKernel,
    sheet: &mut Sheet,
    store: &mut S,
    (square, level): (Id, Level),
    span: Span,
) -> Result<Id, S::Full> {
    let side = 1 << (level - store.scale().0);
    sheet.clear([side; 2]);
    draw(kernel, store, square, level, [0, 0], sheet);
    // Every square starts an even distance from the lattice's origin, on both axes.
    let is_odd_corner = LATTICE_ORIGIN.iter().sum::<i64>() % 2 != 0;
    for generation in 0..span.generations {
        let parity = Parity { is_odd_generation: span.from_odd != (generation % 2 == 1), is_odd_corner };
        kernel.step(sheet, parity, &Limits::default()).expect("there are no limits");
    }
    let rim_left = side / 4 - span.generations as usize * kernel.reach as usize;
    read(kernel, store, level - 1, [rim_left; 2], sheet)
}

/// Returns the top-left corners of the four children of a square of `level`, given the square's own.
fn corners(store: &impl Squares, level: Level, [x, y]: [usize; 2]) -> [[usize; 2]; 4] {
    let half = 1 << (level - 1 - store.scale().0);
    [[x, y], [x + half, y], [x, y + half], [x + half, y + half]]
}

/// Draws a square on the sheet, with its top-left corner at `corner`.
fn draw(kernel: &RangedKernel, store: &impl Squares, square: Id, level: Level, corner: [usize; 2], sheet: &mut Sheet) {
    if square.is_empty() {
        return;
    }
    if level > LEAF_LEVEL {
        let children = store.children(square).into_iter().zip(corners(store, level, corner));
        return children.for_each(|(child, corner)| draw(kernel, store, child, level - 1, corner, sheet));
    }
    let leaf = store.cells(square);
    match store.scale() {
        Scale::BIT => kernel.draw(sheet, Strip { corner, plane: 0 }, &leaf.rows(), u32::MAX),
        scale => leaf.cells(scale).for_each(|([x, y], state)| sheet.set_state([corner[0] + x, corner[1] + y], state)),
    }
}

/// Interns the square of `level` whose top-left corner is at `corner` on the sheet, and returns its id.
fn read<S: Intern>(
    kernel: &RangedKernel,
    store: &mut S,
    level: Level,
    corner: [usize; 2],
    sheet: &Sheet,
) -> Result<Id, S::Full> {
    if level > LEAF_LEVEL {
        let [nw, ne, sw, se] =
            corners(store, level, corner).map(|corner| read(kernel, store, level - 1, corner, sheet));
        return store.node([nw?, ne?, sw?, se?]);
    }
    let leaf = match store.scale() {
        Scale::BIT => {
            let mut rows = [0; Leaf::SIDE as usize];
            kernel.read(sheet, Strip { corner, plane: 0 }, &mut rows);
            Leaf::from_rows(|y| rows[y])
        }
        scale => Leaf::from_states(scale, |x, y| sheet.state([corner[0] + x, corner[1] + y])),
    };
    store.leaf(&leaf)
}
