//! Placing, combining and comparing.

use super::*;
use life::analysis::{Operation, Placing, UpTo, combine, diff};
use life::{BigUint, ErrorKind};

#[test]
fn steps_apply_from_left_to_right_as_on_a_set_of_cells() {
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let start = any_soup(rng).with_grid(None).unwrap();
        let (mut expected, mut steps) = (start.clone(), Vec::new());
        for _ in 0..rng.usize(1..5) {
            let (cells, generation) = (cells_of(&expected), expected.generation().clone());
            let (step, cells, generations) = match rng.u8(..3) {
                0 => ("gen2".into(), history(&expected, 2).remove(2), 2u8),
                1 => {
                    let (name, turn) = rng.choice(TURNS).unwrap();
                    (name.into(), with_corner(&mapped(&cells, turn), corner(&cells)), 0)
                }
                _ => {
                    let (x, y) = (rng.i64(-99..99), rng.i64(-99..99));
                    (format!("{x},{y}"), with_corner(&cells, (x, y)), 0)
                }
            };
            steps.push(step);
            expected = pattern_of(&cells, &start).with_generation(generation + generations).unwrap();
        }
        let placing: Placing = steps.join(",").parse().unwrap();
        assert_eq!(placing.to_string(), steps.join(","));
        assert_eq!(placing.apply(&start, &settings(), &Limits::default()).unwrap(), expected, "seed {seed}");
    }
}

#[test]
fn a_quarter_turn_is_clockwise_and_every_source_can_be_placed() {
    assert_eq!(load("3o$o!@ROT90, 5, -1e3").cells().unwrap(), [(5, -1000), (6, -1000), (6, -999), (6, -998)]);
    for name in ["glider", "glider.rle", "xq4_153", "soup:k@b", "random:9x9", "glider@flipx"] {
        assert_eq!(corner(&cells_of(&load(&format!("{name}@gen1,-7,8")))), (-7, 8), "{name}");
    }
}

#[test]
fn a_faulty_placing_names_its_fault() {
    let faults = [
        ("", "missing"),
        ("rot45", "no step"),
        ("5", "second number"),
        ("gen", "whole number"),
        ("gen1,000,000", "commas"),
    ];
    for (steps, reason) in faults {
        let error = Loader::default().load(format!("glider@{steps}")).unwrap_err();
        assert!(error.to_string().contains(reason), "{steps}: {error}");
    }
}

#[test]
fn combining_is_the_operation_on_sets() {
    type Keeps = fn(bool, bool) -> bool;
    let operations: [(Operation, Keeps); 4] = [
        (Operation::Or, |a, b| a || b),
        (Operation::And, |a, b| a && b),
        (Operation::Xor, |a, b| a != b),
        (Operation::Minus, |a, b| a && !b),
    ];
    for (seed, (operation, keeps)) in (0..44).zip(operations.into_iter().cycle()) {
        let rng = &mut Rng::with_seed(seed);
        let corners: Vec<i64> = (0..=seed / 4).map(|_| rng.i64(-35..-15)).collect();
        let parts: Vec<_> = corners.into_iter().map(|at| random_cells(rng, [at, at], [50, 50])).collect();
        let lives = |&(x, y): &(i64, i64)| parts.iter().map(|part| part.get(x, y)).reduce(keeps).unwrap();
        let expected: Vec<_> = (-40..40).flat_map(|y| (-40..40).map(move |x| (x, y))).filter(lives).collect();
        assert_eq!(combine(&parts, operation, &settings(), &Limits::default()).unwrap().cells().unwrap(), expected);
    }
}

#[test]
fn patterns_of_different_rules_grids_or_backgrounds_are_not_combined() {
    let refusal =
        |parts: [Pattern; 2]| combine(&parts, Operation::Or, &settings(), &Limits::default()).unwrap_err().kind();
    assert_eq!(refusal([load("glider"), under("HighLife", "block")]), ErrorKind::DifferentRules);
    let on_torus = |side: u8| load("block").with_grid(Some(format!("T{side},{side}").parse().unwrap())).unwrap();
    assert_eq!(refusal([on_torus(8), on_torus(9)]), ErrorKind::DifferentRules);
    let flashing = under("B02/S1", "glider");
    assert_eq!(refusal([flashing.advanced(1u8).unwrap(), flashing]), ErrorKind::Invalid);
}

#[test]
fn each_level_of_diff_allows_those_before_it_and_gives_the_placing() {
    let levels = [UpTo::Nothing, UpTo::Shift, UpTo::Symmetry, UpTo::Phase];
    for name in ["glider", "loafer", "wireworld@gen30", "bug"] {
        for (least, steps) in ["same", "1e30,-7", "rot90,5,5", "gen1,flipy,-9,1e20"].into_iter().enumerate() {
            let (first, second) = (load(name), load(&format!("{name}@{steps}")));
            for (level, up_to) in levels.into_iter().enumerate() {
                let found = diff(&first, &second, up_to, &settings(), &Limits::default()).unwrap();
                assert_eq!(
                    (found.same, found.difference.is_empty()),
                    (level >= least, level >= least),
                    "{name}@{steps}"
                );
                let placed = found.placing.map(|placing| load(&format!("{name}@{placing}")));
                assert_eq!(placed.is_some_and(|placed| placed.same_cells(&second)), found.same);
            }
        }
    }
    let compare = |first, second| diff(&load(first), &load(second), UpTo::Phase, &settings(), &Limits::default());
    assert!(!compare("lwss", "mwss").unwrap().same);
    assert!(!compare("r-pentomino", "r-pentomino@gen1").unwrap().same, "it has no phases");
}

#[test]
fn diff_counts_the_cells_on_each_side() {
    for seed in 0..30 {
        let rng = &mut Rng::with_seed(seed);
        let first = any_soup(rng);
        let second = first.advanced(2u8).unwrap();
        if first.background_is_alive() == second.background_is_alive() {
            let [ours, theirs] = [&first, &second].map(cells_of);
            let only_in =
                |a: &Cells, b: &Cells| a.iter().filter(|(cell, state)| b.get(cell) != Some(state)).count().into();
            let found = diff(&first, &second, UpTo::Nothing, &settings(), &Limits::default()).unwrap();
            let expected: [BigUint; 2] = [only_in(&ours, &theirs), only_in(&theirs, &ours)];
            assert_eq!([found.only_in_first, found.only_in_second], expected, "seed {seed}");
        }
    }
    let (before, after) = (load("gosper@gen6e12"), load("gosper@gen6e12,gen60"));
    let found = diff(&before, &after, UpTo::Nothing, &settings(), &Limits::default()).unwrap();
    assert_eq!([found.only_in_first, found.only_in_second], [0u8, 10].map(BigUint::from), "two more gliders");
}
