//! Patterns from and to arrays with a byte for each cell, row after row, as NumPy holds them.

use super::assemble::{leaf_area, leaves_over};
use super::square::Squares;
use super::tree::Tree;
use super::value::Pattern;
use crate::allowance::Allowance;
use crate::error::{Error, Result};
use crate::geometry::{Area, Point, Rect, minus};
use crate::kernel::Scale;
use crate::kernel::bits::{Leaf, set_bits};
use crate::rule::{RuleString, check_state};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// A mask of the lowest bit of each byte.
const ONES: u64 = u64::MAX / 0xff;

/// A lookup table that expands a byte into eight bytes of 0 or 1, starting with its lowest bit.
static UNPACKED: [[u8; 8]; 256] = {
    let (mut table, mut at) = ([[0; 8]; 256], 0);
    while at < 256 * 8 {
        table[at / 8][at % 8] = ((at / 8) >> (at % 8) & 1) as u8;
        at += 1;
    }
    table
};

impl Pattern {
    /// Builds a pattern from rows of `width` states. The first cell goes to (0, 0), or to the top-left cell of the
    /// rule's grid if it has one. A state that the rule lacks is an error. On a finite grid, an array holds the true cells
    /// even if a B0 rule has made the background alive.
    ///
    /// ```
    /// let glider = life::Pattern::from_array(&"Life".parse()?, 3, &[0, 1, 0, 0, 0, 1, 1, 1, 1])?;
    /// assert_eq!(glider, "bo$2bo$3o!".parse()?);
    ///
    /// let mut last_row = [0; 4];
    /// glider.fill_array(&"0,2,4x1".parse()?, &mut last_row)?;
    /// assert_eq!(last_row, [1, 1, 1, 0]);
    /// # Ok::<(), life::Error>(())
    /// ```
    pub fn from_array(rule: &RuleString, width: usize, states: &[u8]) -> Result<Self> {
        if !states.len().is_multiple_of(width) {
            return Err(Error::Invalid(format!("{} states are not whole rows of {width} cells", states.len())));
        }
        let corner = rule.grid.map_or([0, 0], |grid| grid.corner());
        let area = Area::sized(corner, [width, states.len() / width.max(1)].map(|side| side as i64));
        let (tree, may_lack_a_state) = match Scale::of(&rule.rule) {
            scale if states.is_empty() => (Tree::empty(scale), false),
            Scale::BIT => packed(area, states)?,
            scale => (with_states(scale, area, states)?, true),
        };
        if may_lack_a_state {
            let highest = states.iter().copied().max().unwrap_or(0);
            check_state(highest.into(), rule.rule.states()).map_err(Error::Invalid)?;
        }
        Self::of_tree(tree, rule.rule.clone(), &Allowance::default())?
            .with_grid(rule.grid)?
            .true_cells(&Allowance::default())
    }

    /// Writes the cells of `window` to `states`, which has a byte for each and must hold zeros. Empty space is not
    /// written, so it takes no memory in a fresh array.
    pub fn fill_array(&self, window: &Rect, states: &mut [u8]) -> Result<()> {
        if window.width() * window.height() != states.len().into() {
            return Err(Error::Invalid(format!("the window {window} does not have {} cells", states.len())));
        }
        let allowance = &Allowance::default();
        self.true_cells(allowance)?.fill_with_states(window, states, allowance)
    }

    /// Does what [`fill_array`](Self::fill_array) does, with the cells as they are stored, even under B0 on a grid.
    pub(crate) fn fill_with_states(&self, window: &Rect, states: &mut [u8], allowance: &Allowance) -> Result<()> {
        let mut part = self.without_grid().within(Some(window), allowance)?;
        let is_near = |area: &Area| area.start.iter().all(|&at| i32::try_from(at).is_ok());
        let area = match Area::of_rect(window).filter(is_near) {
            Some(area) => area,
            None => {
                let back = window.min.each_ref().map(|at| -at);
                part = part.moved(&back, allowance)?;
                Area::of_rect(&window.moved(&back)).expect("it is no larger than the array")
            }
        };
        let tree = part.tree();
        tree.for_each_band(&mut |band, leaves| {
            for y in leaf_area([0, band], tree.scale).rows().filter(|y| area.rows().contains(y)) {
                let row = &mut states[index_in(area, [area.start[0], y])..][..area.size()[0] as usize];
                for &(column, leaf) in leaves {
                    let [left, top] = leaf_area([column, band], tree.scale).start;
                    write_row(tree.cells(leaf), tree.scale, (y - top) as usize, left - area.start[0], row);
                }
            }
            Ok(())
        })
    }
}

/// Returns the index of `cell` in a row-major array that covers `area`.
fn index_in(area: Area, cell: Point) -> usize {
    let [x, y] = minus(cell, area.start);
    (y * area.size()[0] + x) as usize
}

/// Builds a two-state tree from a byte for each cell. Also returns whether any byte was above 1.
fn packed(area: Area, states: &[u8]) -> Result<(Tree, bool)> {
    /// Multiplying by this constant gathers the lowest bit of each of eight bytes into the highest byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let (width, has_stray_bits) = (area.size()[0] as usize, AtomicBool::new(false));
    let pack = |cells: &[u8; 64]| {
        let eights = cells.as_chunks::<8>().0.iter().map(|&eight| u64::from_le_bytes(eight));
        let (word, any) =
            eights.rfold((0, 0), |(word, any), eight| (word << 8 | eight.wrapping_mul(GATHER) >> 56, any | eight));
        if any & !ONES != 0 {
            has_stray_bits.store(true, Relaxed);
        }
        word
    };
    let word = |y: u64, n: u64| {
        let rest_of_row = &states[y as usize * width..][64 * n as usize..width];
        match rest_of_row.first_chunk() {
            Some(cells) => pack(cells),
            None => pack(&std::array::from_fn(|x| rest_of_row.get(x).copied().unwrap_or(0))),
        }
    };
    let tree = Tree::from_bitmap(area, &Allowance::default(), word)?;
    Ok((tree, has_stray_bits.into_inner()))
}

/// Builds a tree of more than two states from a byte for each cell of `area`.
fn with_states(scale: Scale, area: Area, states: &[u8]) -> Result<Tree> {
    let leaf = |place: Point| {
        let whole = leaf_area(place, scale);
        let cell = |cell: Point| (minus(cell, whole.start).map(|at| at as usize), states[index_in(area, cell)]);
        (place, Leaf::from_cells(scale, whole.intersection(area).points().map(cell)))
    };
    Tree::from_leaves(scale, leaves_over(area, scale).points().map(leaf), &Allowance::default())
}

/// Unpacks row `y` of a leaf into `row`, with the leaf's first column at index `left`. The leaf may overhang `row`, but
/// its live cells must not.
#[inline]
fn write_row(leaf: &Leaf, scale: Scale, y: usize, left: i64, row: &mut [u8]) {
    let occupied = leaf.occupied(scale, y);
    let whole = usize::try_from(left).ok().and_then(|left| row[left..].first_chunk_mut::<32>());
    if let Some(whole) = whole.filter(|_| scale == Scale::BIT && occupied != 0) {
        for (eight, bits) in whole.as_chunks_mut().0.iter_mut().zip(occupied.to_le_bytes()) {
            *eight = UNPACKED[usize::from(bits)];
        }
        return;
    }
    for x in set_bits(occupied).map(|bit| bit >> scale.0) {
        row[(left + x) as usize] = leaf.state(scale, x as usize, y);
    }
}
