//! Measuring a quadtree: population, state counts and bounding box. Each visits a distinct square only once, a level at
//! a time.

use super::square::{Id, LATTICE_ORIGIN, LEAF_LEVEL, Level, Root, Squares, within_leaf};
use crate::collections::Map;
use crate::geometry::Rect;
use num_bigint::{BigInt, BigUint, Sign};
use std::collections::BTreeMap;
use std::ops::{AddAssign, Mul};

/// Propagates a weight from the root down, and returns the weight of each distinct leaf. A square that occurs in
/// several places gets the sum of their weights. `inherit` computes a child's weight from its parent's weight, the
/// child's level and the child's corner.
pub(super) fn weigh_leaves<W: AddAssign>(
    squares: &impl Squares,
    root: Root,
    weight: W,
    mut inherit: impl FnMut(&W, Level, usize) -> W,
) -> Map<Id, W> {
    let (mut parents, mut children) = (Map::from_iter([(root.id, weight)]), Map::<Id, W>::default());
    for level in (LEAF_LEVEL..root.level).rev() {
        children.reserve(parents.len());
        for (parent, weight) in parents.drain() {
            for (corner, child) in squares.children(parent).into_iter().enumerate().filter(|child| !child.1.is_empty())
            {
                let share = inherit(&weight, level, corner);
                match children.entry(child) {
                    hashbrown::hash_map::Entry::Occupied(sum) => *sum.into_mut() += share,
                    hashbrown::hash_map::Entry::Vacant(slot) => drop(slot.insert(share)),
                }
            }
        }
        std::mem::swap(&mut parents, &mut children);
    }
    parents
}

/// Returns the sum of `value` over the non-empty leaves, each counted as often as it occurs.
fn sum_over_leaves(squares: &impl Squares, root: Root, value: impl Fn(Id) -> u32) -> BigUint {
    fn sum<N>(squares: &impl Squares, root: Root, value: impl Fn(Id) -> u32) -> N
    where
        N: AddAssign + Clone + From<u32> + Mul<Output = N> + std::iter::Sum,
    {
        let counts = weigh_leaves(squares, root, N::from(1), |count, _, _| count.clone());
        counts.into_iter().map(|(leaf, count)| count * N::from(value(leaf))).sum()
    }
    if root.level < 64 { sum::<u128>(squares, root, value).into() } else { sum(squares, root, value) }
}

pub(crate) fn population(squares: &impl Squares, root: Root) -> BigUint {
    sum_over_leaves(squares, root, |leaf| squares.cells(leaf).population(squares.scale()))
}

/// Returns the number of cells in each state that occurs, from 1 up.
pub(crate) fn state_counts(squares: &impl Squares, root: Root) -> BTreeMap<u8, BigUint> {
    // Leaves that occur equally often are added up first, since big numbers are slow.
    let mut leaves: Vec<_> =
        weigh_leaves(squares, root, BigUint::from(1u8), |count, _, _| count.clone()).into_iter().collect();
    leaves.sort_unstable_by(|a, b| a.1.cmp(&b.1));
    let mut counts = BTreeMap::<u8, BigUint>::new();
    for group in leaves.chunk_by(|a, b| a.1 == b.1) {
        let mut in_group = [0u64; 256];
        for (leaf, _) in group {
            squares.cells(*leaf).cells(squares.scale()).for_each(|(_, state)| in_group[usize::from(state)] += 1);
        }
        for (state, count) in (0..=u8::MAX).zip(in_group).filter(|&(_, count)| count > 0) {
            *counts.entry(state).or_default() += &group[0].1 * count;
        }
    }
    counts
}

/// Counts the non-empty leaves (squares of 32x32 bits), each as often as it occurs.
pub(crate) fn occupied_leaves(squares: &impl Squares, root: Root) -> BigUint {
    sum_over_leaves(squares, root, |_| 1)
}

pub(super) fn state_at(squares: &impl Squares, root: Root, cell: [BigInt; 2]) -> u8 {
    let scale = squares.scale();
    let [x, y] = [0, 1].map(|axis| (&cell[axis] - root_corner(root.level - scale.0, axis)) << scale.0);
    let is_outside = |offset: &BigInt| offset.sign() == Sign::Minus || offset.bits() > root.level.into();
    if is_outside(&x) || is_outside(&y) {
        return 0;
    }
    let mut square = root.id;
    for level in (LEAF_LEVEL..root.level).rev() {
        let corner = usize::from(x.bit(level.into())) + 2 * usize::from(y.bit(level.into()));
        square = squares.children(square)[corner];
    }
    let [x, y] = [x, y].map(|at| within_leaf(&at) as usize >> scale.0);
    squares.cells(square).state(scale, x, y)
}

pub(crate) fn bounding_box(squares: &impl Squares, root: Root) -> Option<Rect> {
    let scale = squares.scale().0;
    let bound = |last: bool| {
        [0, 1].map(|axis| (edge_offset(squares, root, axis, last) >> scale) + root_corner(root.level - scale, axis))
    };
    (!root.id.is_empty()).then(|| Rect { min: bound(false), max: bound(true) })
}

/// Returns the coordinate on `axis` of the top-left cell of a root that is 2^`size` cells wide.
pub(crate) fn root_corner(size: Level, axis: usize) -> BigInt {
    (BigInt::from(-1) << (size - 1)) + LATTICE_ORIGIN[axis]
}

/// Returns the offset along `axis` of the first set bit, or the `last`, from the root's corner. Each level gives one
/// binary digit of the offset, and only the squares along that edge of the pattern are visited.
fn edge_offset(squares: &impl Squares, root: Root, axis: usize, last: bool) -> BigInt {
    let mut offset = BigInt::ZERO;
    let (mut edge, mut next) = (vec![root.id], Vec::new());
    for level in (LEAF_LEVEL..root.level).rev() {
        for half in [last, !last] {
            let corners = [0, 2 >> axis].map(|corner| corner + (usize::from(half) << axis));
            next.extend(
                edge.iter()
                    .flat_map(|&id| corners.map(|corner| squares.children(id)[corner]))
                    .filter(|id| !id.is_empty()),
            );
            if !next.is_empty() {
                offset.set_bit(level.into(), half);
                break;
            }
        }
        next.sort_unstable();
        next.dedup();
        std::mem::swap(&mut edge, &mut next);
        next.clear();
    }
    let shadow = edge.iter().fold(0, |shadow, &leaf| shadow | squares.cells(leaf).shadows()[axis]);
    offset + if last { shadow.ilog2() } else { shadow.trailing_zeros() }
}

/// Returns the number of live cells of a History or Super pattern, which is the total of its odd states.
pub(crate) fn live_count(state_counts: &BTreeMap<u8, BigUint>) -> BigUint {
    state_counts.iter().filter(|(state, _)| *state % 2 == 1).map(|(_, count)| count).sum()
}
