//! The calls for inner loops: keys, apgcodes, small censuses and many placings.

use super::*;
use life::analysis::{Answer, Ask, Placing, apgcode, census, identify, try_placings};
use life::{BigInt, Stop};

/// The cells with their box's corner at the origin. Equal shapes give equal results.
fn shape(cells: &Cells) -> Cells {
    with_corner(cells, (0, 0))
}

#[test]
fn keys_are_equal_exactly_if_the_shapes_are() {
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        // Sides of about 64 lie on both sides of the limit of a small key.
        let sides = [(); 2].map(|()| [rng.i64(1..4), rng.i64(60..68), rng.i64(1..200)][rng.usize(..3)]);
        let rule = rng.choice(["B3/S23", "B2/S/3", "WireWorld"]).unwrap().parse().unwrap();
        let cells = random_cells(rng, [-30, -40], sides);
        let first = with_random_states(rng, &cells, rule);
        let cells = cells_of(&first);
        let mut others = mapped(&cells, rng.choice(TURNS).unwrap().1);
        if let Some(place) = rng.choice(others.keys().copied()).filter(|_| rng.bool()) {
            others.remove(&place);
        }
        let far = BigInt::from(rng.i64(-99..99)) << rng.u32(..90);
        let second = pattern_of(&others, &first).shifted(far, rng.i64(-99..99)).unwrap();
        let is_turned_copy = |(_, turn): &Turn| shape(&mapped(&cells, turn)) == shape(&others);
        assert_eq!(first.key().unwrap() == second.key().unwrap(), is_turned_copy(&TURNS[0]), "seed {seed}");
        let share_symmetric_key = first.symmetric_key().unwrap() == second.symmetric_key().unwrap();
        assert_eq!(share_symmetric_key, TURNS.iter().any(is_turned_copy), "seed {seed}");
    }
}

#[test]
fn a_symmetric_key_ignores_only_the_symmetries_of_the_rule() {
    let key = |rule: &str, cells: &str| {
        cells.parse::<Pattern>().unwrap().with_rule(rule.parse().unwrap()).symmetric_key().unwrap()
    };
    // Among hexagons, the cells on one diagonal are neighbours, and those on the other are not.
    assert_eq!(key("B2/S34H", "2o!"), key("B2/S34H", "o$bo!"));
    assert_ne!(key("B2/S34H", "bo$o!"), key("B2/S34H", "o$bo!"));
    assert_ne!(key("B3/S23", "2o!"), key("B3/S23", "o$bo!"));
    assert_ne!(key("W110", "2obo!"), key("W110", "ob2o!"));
}

#[test]
fn a_key_tells_triangles_that_point_the_other_way() {
    let rule: life::Rule = "B45/S34L".parse().unwrap();
    let key = |x, y| Pattern::from_states(rule.clone(), [(x, y, 1), (x + 1, y, 1)]).unwrap().key().unwrap();
    assert_eq!(key(0, 0), key(3, 5));
    assert_ne!(key(0, 0), key(3, 4));
}

/// A few cells that settle soon, under one of several rules.
fn small_soup(seed: u64) -> Pattern {
    let rng = &mut Rng::with_seed(seed);
    let rule = ["B3/S23", "B3/S23", "B3/S2-i34q", "B3678/S34678", "B2/S34H", "23/3/3"][seed as usize % 6];
    let (corner, sides) = ([(); 2].map(|()| rng.i64(-99..99)), [(); 2].map(|()| rng.i64(2..7)));
    random_cells(rng, corner, sides).with_rule(rule.parse().unwrap())
}

#[test]
fn small_questions_get_the_answers_of_the_general_search() {
    // Under so low a memory limit, a thread keeps no tools.
    let (general, limits) = (settings().with_memory(60 << 20), &Limits::default());
    for seed in 0..150 {
        let soup = &small_soup(seed);
        let identity = identify(soup, &general, limits).unwrap();
        assert_eq!(identify(soup, &settings(), limits).unwrap(), identity, "seed {seed}");
        assert_eq!(apgcode(soup, &settings(), limits).unwrap(), identity.apgcode, "seed {seed}");
        assert_eq!(census(soup, &settings(), limits).unwrap(), census(soup, &general, limits).unwrap(), "seed {seed}");
    }
}

#[test]
fn a_published_apgcode_comes_back_from_any_phase_and_orientation() {
    for code in ["xs4_33", "xp2_7", "xq4_153", "xp15_4r4z4r4", "xs8_rr", "xp2_318c", "xq4_6frc"] {
        for placing in ["0,0", "gen1,rot90,-99,40", "gen7,antiswap,1e30,5"] {
            let found = apgcode(&load(&format!("{code}@{placing}")), &settings(), &Limits::default());
            assert_eq!(found.unwrap().as_deref(), Some(code), "{placing}");
        }
    }
}

#[test]
fn a_pattern_that_is_advanced_in_many_calls_equals_the_definition() {
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let mut patterns = [any_soup(rng), random_cells(rng, [-50, 9], [90, 60])];
        // A thread keeps the run of its last call, so the two patterns take turns, and one is edited on the way.
        for _ in 0..8 {
            let (pattern, generations) = (&mut patterns[rng.usize(..2)], rng.u8(..3));
            if rng.u8(..4) == 0 {
                *pattern = pattern.with_cell(0, 0, rng.bool()).unwrap();
            }
            let expected = by_definition(pattern, generations);
            *pattern = pattern.advanced(generations).unwrap();
            assert_eq!(*pattern, expected, "seed {seed}");
        }
    }
}

#[test]
fn many_placings_give_what_each_gives_by_the_definition() {
    let (eater, glider) = (load("eater"), load("glider"));
    let places: Vec<_> = (-12..6).flat_map(|x| (-12..6).map(move |y| (x, y))).collect();
    let placings: Vec<_> = places.iter().map(|&(x, y)| Placing::at(x, y)).collect();
    let placed = |&place| pattern_of(&with_corner(&cells_of(&glider), place), &glider);
    let ends: Vec<_> = places.iter().map(|place| by_definition(&eater.union(&placed(place)).unwrap(), 30u8)).collect();
    type Expected = fn(&Pattern) -> Answer;
    let questions: [(Ask, Expected); 4] = [
        (Ask::Pattern, |end| Answer::Pattern(end.clone())),
        (Ask::Population, |end| Answer::Population(end.population())),
        (Ask::BoundingBox, |end| Answer::BoundingBox(end.bounding_box().map(Box::new))),
        (Ask::SymmetricKey, |end| Answer::Key(end.symmetric_key().unwrap())),
    ];
    for ((ask, expected), threads) in questions.into_iter().zip([1, 3, 2, 2]) {
        let found = try_placings(
            &eater,
            &glider,
            placings.clone(),
            30u8,
            ask,
            &settings().with_threads(threads),
            &Limits::default(),
        );
        assert_eq!(found.unwrap(), ends.iter().map(expected).collect::<Vec<_>>(), "{ask:?}");
    }
}

#[test]
fn placings_that_a_limit_cuts_short_are_an_error() {
    let (soup, limits) = (under("B2/S", "acorn"), Limits::default().with_timeout(std::time::Duration::from_millis(20)));
    let found = try_placings(&soup, &soup, [Placing::at(9, 9)], 1u64 << 40, Ask::Population, &settings(), &limits);
    assert_eq!(found.unwrap_err().stop(), Some(Stop::Timeout));
}
