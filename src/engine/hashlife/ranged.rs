//! The base case under a rule with a range: a square goes to a sheet of bytes, and its centre comes back.

use super::intern::{Interner, StoreFull};
use crate::kernel::{Parity, RangedKernel, Sheet, Span, pack_leaf, unpack_leaf};
use crate::limits::Limits;
use crate::pattern::square::{Id, Intern, LATTICE_ORIGIN, LEAF_LEVEL, Level, Squares};

/// The result of a square of `level`, after a span in which nothing crosses more than a quarter of it.
pub(super) fn result(
    kernel: &RangedKernel,
    sheet: &mut Sheet,
    interner: &mut Interner<'_>,
    (square, level): (Id, Level),
    span: Span,
) -> Result<Id, StoreFull> {
    let side = 1 << (level - interner.scale().0);
    sheet.clear([side; 2]);
    draw(interner, square, level, [0, 0], sheet);
    // Every square starts an even way from the lattice's origin, on both axes.
    let is_odd_corner = LATTICE_ORIGIN.iter().sum::<i64>() % 2 != 0;
    for generation in 0..span.generations {
        let parity = Parity { is_odd_generation: span.from_odd != (generation % 2 == 1), is_odd_corner };
        kernel.step(sheet, parity, &Limits::default()).expect("there are no limits");
    }
    let rim_left = side / 4 - span.generations as usize * kernel.reach as usize;
    read(interner, level - 1, [rim_left; 2], sheet)
}

/// Those of the children of a square of `level`.
fn corners(store: &impl Squares, level: Level, [x, y]: [usize; 2]) -> [[usize; 2]; 4] {
    let half = 1 << (level - 1 - store.scale().0);
    [[x, y], [x + half, y], [x, y + half], [x + half, y + half]]
}

fn draw(store: &impl Squares, square: Id, level: Level, corner: [usize; 2], sheet: &mut Sheet) {
    if square.is_leaf() {
        let stride = sheet.stride();
        unpack_leaf(store.cells(square), store.scale(), sheet.bytes_from_mut(corner), stride);
    } else if !square.is_empty() {
        for (child, corner) in store.children(square).into_iter().zip(corners(store, level, corner)) {
            draw(store, child, level - 1, corner, sheet);
        }
    }
}

fn read(interner: &mut Interner<'_>, level: Level, corner: [usize; 2], sheet: &Sheet) -> Result<Id, StoreFull> {
    if level == LEAF_LEVEL {
        return interner.leaf(&pack_leaf(interner.scale(), sheet.bytes_from(corner), sheet.stride()));
    }
    let [nw, ne, sw, se] = corners(interner, level, corner).map(|corner| read(interner, level - 1, corner, sheet));
    interner.node([nw?, ne?, sw?, se?])
}
