//! Edits of a tree against the same edits of a list of cells.

use crate::common::*;
use fastrand::Rng;
use life::{Pattern, Rect};
use std::collections::BTreeSet;

#[test]
fn edits_of_the_tree_equal_edits_of_its_cells() {
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let mut near = || [(); 2].map(|()| rng.i64(-100..100));
        let (corners, [left, top], sizes) =
            ([near(), near()], near(), [near(), near(), near()].map(|size| size.map(|side| side.abs() + 1)));
        let [a, b] = [0, 1].map(|at| random_cells(rng, corners[at], sizes[at]));
        let [ours, theirs] = [&a, &b].map(|pattern| BTreeSet::from_iter(pattern.cells().unwrap()));
        let check = |edited: life::Result<Pattern>, cells: Vec<(i64, i64)>| {
            let edited = edited.unwrap();
            assert_eq!(BTreeSet::from_iter(edited.cells().unwrap()), BTreeSet::from_iter(cells.clone()), "seed {seed}");
            assert!(edited.same_cells(&Pattern::from_cells(cells).unwrap()), "seed {seed}");
        };
        check(a.union(&b), ours.union(&theirs).copied().collect());
        check(a.xor(&b), ours.symmetric_difference(&theirs).copied().collect());
        let [dx, dy] = [(); 2].map(|()| rng.i64(..) >> rng.u32(3..64));
        check(a.shifted(dx, dy), ours.iter().map(|(x, y)| (x + dx, y + dy)).collect());
        let [width, height] = sizes[2];
        let inside =
            ours.iter().copied().filter(|(x, y)| (left..left + width).contains(x) && (top..top + height).contains(y));
        check(a.cropped(&Rect::new(left, top, width as u64, height as u64).unwrap()), inside.collect());
        let (xs, ys): (BTreeSet<i64>, BTreeSet<i64>) = ours.iter().copied().unzip();
        if let (Some(x_min), Some(x_max), Some(y_min), Some(y_max)) = (xs.first(), xs.last(), ys.first(), ys.last()) {
            assert_eq!(
                a.bounding_box(),
                Rect::new(*x_min, *y_min, x_max.abs_diff(*x_min) + 1, y_max.abs_diff(*y_min) + 1)
            );
            check(a.flipped(), ours.iter().map(|&(x, y)| (x_min + x_max - x, y)).collect());
            check(a.rotated(), ours.iter().map(|(x, y)| (x_min + y_max - y, y_min + x - x_min)).collect());
            assert!(!a.same_cells(&a.shifted(0, 32).unwrap()));
        }
        assert_eq!(a.population(), ours.len().into());
    }
}
