//! Edits of a tree against the same edits of a list of cells.

use crate::common::*;
use fastrand::Rng;
use life::{Orientation, Pattern, Rect};
use std::collections::{BTreeSet, HashSet};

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
        check(a.intersection(&b), ours.intersection(&theirs).copied().collect());
        check(a.difference(&b), ours.difference(&theirs).copied().collect());
        assert_eq!(BTreeSet::from_iter(a.iter_cells().unwrap()), ours, "seed {seed}");
        for &(x, y) in theirs.iter().take(5) {
            assert_eq!(a.get(x, y), ours.contains(&(x, y)), "seed {seed}");
            check(a.with_cell(x, y, true), ours.iter().copied().chain([(x, y)]).collect());
            check(a.with_cell(x, y, false), ours.iter().copied().filter(|&cell| cell != (x, y)).collect());
        }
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
            check(a.oriented(life::Orientation::FLIP_X), ours.iter().map(|&(x, y)| (x_min + x_max - x, y)).collect());
            check(
                a.oriented(life::Orientation::ROT_90),
                ours.iter().map(|(x, y)| (x_min + y_max - y, y_min + x - x_min)).collect(),
            );
            assert!(!a.same_cells(&a.shifted(0, 32).unwrap()));
        }
        assert_eq!(a.population(), ours.len().into());
    }
}

#[test]
fn each_orientation_moves_a_cell_as_its_name_says() {
    let l_tetromino: Pattern = "o$o$2o!".parse().unwrap();
    let images = [
        (Orientation::SAME, "o$o$2o!"),
        (Orientation::ROT_90, "3o$o!"),
        (Orientation::ROT_180, "2o$bo$bo!"),
        (Orientation::ROT_270, "2bo$3o!"),
        (Orientation::FLIP_X, "bo$bo$2o!"),
        (Orientation::FLIP_Y, "2o$o$o!"),
        (Orientation::SWAP_XY, "3o$2bo!"),
        (Orientation::SWAP_XY_FLIP, "o$3o!"),
    ];
    for (orientation, image) in images {
        assert_eq!(l_tetromino.oriented(orientation).unwrap(), image.parse().unwrap(), "{image}");
    }
    assert_eq!(HashSet::from(images.map(|(orientation, _)| orientation)), Orientation::all().collect());
}

#[test]
fn a_bitmap_has_a_bit_for_each_cell_of_its_window() {
    for seed in 0..50 {
        let rng = &mut Rng::with_seed(seed);
        let pattern = random_cells(rng, [-40, -40], [80, 80]);
        let cells = BTreeSet::from_iter(pattern.cells().unwrap());
        let [left, top, width, height] = [rng.i64(-70..50), rng.i64(-70..50), rng.i64(1..90), rng.i64(1..90)];
        let window = Rect::new(left, top, width as u64, height as u64).unwrap();
        let row_bytes = (width as usize).div_ceil(8);
        let mut bitmap = vec![0u8; row_bytes * height as usize];
        for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
            bitmap[y as usize * row_bytes + x as usize / 8] |=
                u8::from(cells.contains(&(left + x, top + y))) << (7 - x % 8);
        }
        assert!(pattern.to_bitmap(&window).unwrap() == bitmap, "seed {seed}");
        let back = Pattern::from_bitmap(width as usize, &bitmap).unwrap().shifted(left, top).unwrap();
        assert_eq!(back, pattern.cropped(&window).unwrap(), "seed {seed}");
    }
    assert!(Pattern::from_bitmap(9, &[1, 0, 1]).is_err());
}

#[test]
#[allow(clippy::mutable_key_type, reason = "only a cache changes, which the hash leaves out")]
fn equal_patterns_hash_alike_and_display_as_text_that_parses_to_them() {
    let blinker = builtin("blinker.cells");
    let phases: HashSet<Pattern> =
        (0..10u8).map(|time| blinker.advanced(time).unwrap().with_generation(0u8).unwrap()).collect();
    assert_eq!(phases.len(), 2);
    let acorn = builtin("acorn.rle");
    assert_eq!(acorn.advanced(300u32).unwrap(), by_definition(&acorn, 300u32));
    let on_grid = acorn.clone().with_rule_string(&"HighLife:K40*,30".parse().unwrap()).unwrap();
    for pattern in [Pattern::default(), on_grid, builtin("gosper.rle").advanced(u128::MAX).unwrap()] {
        assert_eq!(pattern.to_string().parse::<Pattern>().unwrap(), pattern);
    }
}
