//! The quick ways for small patterns and short runs, arrays, and many runs at once.

use crate::common::*;
use crate::engines::random_start;
use crate::toolkit::{Cells, cells_of};
use fastrand::Rng;
use life::{Backend, BigInt, ErrorKind, Limits, Pattern, Rect, RuleString, Settings, Simd, Stop, advance_all};
use std::hash::{DefaultHasher, Hasher};
use std::time::Duration;

/// Up to five objects and blots, near enough to meet.
fn placing(rng: &mut Rng) -> Pattern {
    const OBJECTS: [&str; 5] = ["bo$2bo$3o!", "2o$obo$2bo$2b2o!", "3o!", "bo2bo$o$o3bo$4o!", "b2o$2o$bo!"];
    let (centre, spread) = ([(); 2].map(|()| rng.i64(-70..70) << rng.u32(..9)), rng.i64(4..60));
    (0..rng.usize(1..=5)).fold(Pattern::default(), |all, _| {
        let size = [(); 2].map(|()| rng.i64(1..20));
        let object = if rng.u8(..4) == 0 {
            random_cells(rng, [0, 0], size)
        } else {
            rng.choice(OBJECTS).unwrap().parse().unwrap()
        };
        let turned = object.oriented(life::Orientation::all().nth(rng.usize(..8)).unwrap()).unwrap();
        let [x, y] = centre.map(|at| at + rng.i64(-spread..spread));
        all.union(&turned.shifted(x, y).unwrap()).unwrap()
    })
}

fn check_short_run(seed: u64, pattern: &Pattern, generations: u32) {
    let expected = by_definition(pattern, generations);
    for simd in Simd::available() {
        let settings = Settings::default().with_simd(simd);
        // The second time, all is looked up.
        for _ in 0..2 {
            let advanced = pattern.advanced_with(generations, &settings, &Limits::default()).unwrap();
            assert_eq!((&advanced.pattern, advanced.stop), (&expected, None), "seed {seed}, {simd}");
        }
    }
}

#[test]
fn short_runs_of_life_equal_the_definition_whatever_ran_before() {
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let (pattern, generations) = (placing(rng), rng.u32(0..200));
        assert_eq!(pattern.advanced(generations).unwrap(), by_definition(&pattern, generations), "seed {seed}");
    }
}

#[test]
fn short_runs_equal_the_definition_under_any_rule_and_on_any_grid() {
    for seed in 0..240 {
        let rng = &mut Rng::with_seed(seed);
        let grid = random_grid(rng, "TPKCSM");
        let cells = if seed % 4 == 3 { random_on_grid(rng, grid) } else { placing(rng) };
        check_short_run(seed, &random_start(seed, rng, cells), rng.u32(0..40));
    }
}

#[test]
fn cells_at_the_speed_of_light_meet_across_any_gap() {
    let dot = "o!".parse::<Pattern>().unwrap().with_rule("B1/S".parse().unwrap());
    for gap in 12..52 {
        for [x, y] in [[gap, 0], [0, gap], [gap, gap], [-gap, gap]] {
            check_short_run(gap as u64, &dot.union(&dot.shifted(x, y).unwrap()).unwrap(), 17);
        }
    }
}

#[test]
fn the_largest_islands_grow_at_the_speed_of_light_under_irregular_rules() {
    // A lone cell gives birth on all sides. The second is so irregular that some CPUs look it up.
    for rule in ["B1/S", "MAPdbFlIkpYt5HfavHYMD5hzcS7hsPRxCcQPDRMQYnrLx571dR+RG/OwqPYEXNhEOV4G8zOppZ2LmEWxunJLZm/NQ"] {
        for length in 44..51 {
            for [dx, dy] in [[1, 0], [0, 1], [1, 1]] {
                let line = Pattern::from_cells((0..length).map(|at| (at * dx, at * dy))).unwrap();
                check_short_run(length as u64, &line.with_rule(rule.parse().unwrap()), 8);
            }
        }
    }
}

#[test]
fn a_run_that_outgrows_the_short_ways_goes_on_in_a_simulation() {
    let acorn: Pattern = "bo$3bo$2o2b3o!".parse().unwrap();
    assert_eq!(acorn.advanced(5206u32).unwrap().population(), 633u32.into());
    let exploding = acorn.with_rule("B2/S".parse().unwrap());
    assert_eq!(exploding.advanced(900u32).unwrap(), run(&exploding, &on(Backend::Tiles), 900u32));
}

#[test]
fn more_shapes_than_a_thread_keeps_change_no_result() {
    for seed in 0..3000 {
        let soup = random_cells(&mut Rng::with_seed(seed), [0, 0], [12, 12]);
        assert_eq!(
            soup.advanced(80u8).unwrap(),
            run(&soup, &on(Backend::Tiles).with_memory(1 << 26), 80u8),
            "seed {seed}"
        );
    }
}

fn hash_of(pattern: &Pattern) -> u64 {
    let mut hasher = DefaultHasher::new();
    pattern.hash_cells(&mut hasher);
    hasher.finish()
}

#[test]
fn edits_of_small_patterns_equal_those_of_their_lists_of_cells() {
    for seed in 0..400 {
        let rng = &mut Rng::with_seed(seed);
        let first = placing(rng);
        let first = if seed % 2 == 0 { first } else { states::under_a_random_rule(rng, first) };
        let of_cells = |cells: &Cells| {
            Pattern::from_states(first.rule().clone(), cells.iter().map(|(&(x, y), &state)| (x, y, state))).unwrap()
        };
        let [dx, dy] = [(); 2].map(|()| rng.i64(-40..40) << (rng.u32(..3) * 5));
        let ours = cells_of(&first);
        let theirs: Cells = ours.iter().map(|(&(x, y), &state)| ((x + dx, y + dy), state)).collect();
        let second = first.shifted(dx, dy).unwrap();
        assert_eq!(second, of_cells(&theirs), "seed {seed}");

        let both = ours.iter().chain(&theirs).map(|(&cell, &state)| (cell, state)).collect();
        let only = |keeps_shared: bool| {
            ours.clone().into_iter().filter(|(cell, _)| theirs.contains_key(cell) == keeps_shared).collect()
        };
        let union = first.union(&second).unwrap();
        assert_eq!(union, of_cells(&both), "seed {seed}");
        assert_eq!(first.intersection(&second).unwrap(), of_cells(&only(true)), "seed {seed}");
        assert_eq!(first.difference(&second).unwrap(), of_cells(&only(false)), "seed {seed}");

        assert_eq!(union.population(), both.len().into(), "seed {seed}");
        let around = both.keys().map(|&(x, y)| Rect::new(x, y, 1u8, 1u8).unwrap()).reduce(|all, one| all.union(&one));
        assert_eq!(union.bounding_box(), around, "seed {seed}");
    }
}

#[test]
fn the_same_cells_hash_alike_under_any_rule() {
    let under =
        |rule: &str, state: u8| Pattern::from_states(rule.parse().unwrap(), [(0, 0, 1), (40, -3, state)]).unwrap();
    for rule in ["/2/3", "/2/40", "WireWorld"] {
        assert_eq!(hash_of(&under(rule, 1)), hash_of(&under("Life", 1).with_generation(7u8).unwrap()), "{rule}");
        assert_eq!(hash_of(&under(rule, 2)), hash_of(&under("/2/256", 2)), "{rule}");
        assert_ne!(hash_of(&under(rule, 2)), hash_of(&under(rule, 1)), "{rule}");
    }
}

#[test]
fn arrays_hold_the_cells_of_any_window() {
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let rule: RuleString = rng.choice(["Life", "Life", "/2/3", "/2/256", "WireWorld"]).unwrap().parse().unwrap();
        let (width, height) = (rng.i64(1..150), rng.i64(1..70));
        let states: Vec<u8> = (0..width * height).map(|_| rng.u32(..rule.rule.states()) as u8).collect();
        let state = |x: i64, y: i64| match (0..width).contains(&x) && (0..height).contains(&y) {
            true => states[(y * width + x) as usize],
            false => 0,
        };
        let pattern = Pattern::from_array(&rule, width as usize, &states).unwrap();
        let cells = (0..height).flat_map(|y| (0..width).map(move |x| (x, y, state(x, y))));
        assert_eq!(pattern, Pattern::from_states(rule.rule, cells).unwrap(), "seed {seed}");

        let far: BigInt = BigInt::from(rng.i8(-1..=1)) << rng.u32(..100);
        let (left, top, columns, rows) = (rng.i64(-40..80), rng.i64(-40..40), rng.u8(1..150), rng.u8(1..70));
        let window = Rect::new(&far + left, top - &far, columns, rows).unwrap();
        let mut found = vec![0; usize::from(columns) * usize::from(rows)];
        pattern.shifted(far.clone(), -far).unwrap().fill_array(&window, &mut found).unwrap();
        let places = (top..).take(rows.into()).flat_map(|y| (left..).take(columns.into()).map(move |x| (x, y)));
        assert_eq!(found, places.map(|(x, y)| state(x, y)).collect::<Vec<_>>(), "seed {seed}");
    }
}

#[test]
fn an_array_fills_its_grid_and_a_wrong_one_is_refused() {
    let from = |rule: &str, width: usize, states: &[u8]| Pattern::from_array(&rule.parse().unwrap(), width, states);
    assert_eq!(from("Life:T3,2", 3, &[1, 0, 0, 0, 0, 1]).unwrap().cells().unwrap(), [(-1, -1), (1, 0)]);
    assert!(from("Life", 0, &[]).unwrap().is_empty());
    for (rule, width, states) in
        [("Life", 2, &[0, 2][..]), ("/2/3", 1, &[3]), ("Life", 2, &[1]), ("Life", 0, &[1]), ("Life:T1,1", 2, &[1, 1])]
    {
        assert_eq!(from(rule, width, states).unwrap_err().kind(), ErrorKind::Invalid, "{rule} {states:?}");
    }
    assert!(Pattern::default().fill_array(&"0,0,2x2".parse().unwrap(), &mut [0; 3]).is_err());
}

#[test]
fn many_patterns_come_back_in_their_order() {
    let patterns: Vec<_> = (0..500).map(|seed| placing(&mut Rng::with_seed(seed))).collect();
    let expected: Vec<_> = patterns.iter().map(|pattern| by_definition(pattern, 12u8)).collect();
    for (threads, backend) in [(1, Backend::Auto), (3, Backend::Auto), (3, Backend::Tiles)] {
        let found =
            advance_all(patterns.clone(), 12u8, &on(backend).with_threads(threads), &Limits::default()).unwrap();
        assert_eq!(found.into_iter().map(|it| it.pattern).collect::<Vec<_>>(), expected, "{threads}, {backend}");
    }
    assert!(advance_all([], 1u8, &Settings::default(), &Limits::default()).unwrap().is_empty());
}

#[test]
fn of_many_patterns_each_stops_at_an_exact_generation() {
    let exploding = "bo$3bo$2o2b3o!".parse::<Pattern>().unwrap().with_rule("B2/S".parse().unwrap());
    let limits = Limits::default().with_timeout(Duration::from_millis(20));
    let found =
        advance_all(vec![exploding.clone(); 5], 1u64 << 40, &Settings::default().with_threads(2), &limits).unwrap();
    assert_eq!(found.len(), 5);
    for advanced in found {
        assert_eq!(advanced.stop, Some(Stop::Timeout));
        assert_eq!(advanced.pattern, run(&exploding, &on(Backend::Tiles), advanced.pattern.generation().clone()));
    }
}

#[test]
fn of_many_patterns_the_first_that_fails_is_named() {
    let on_torus = Pattern::default().with_grid(Some("T9,9".parse().unwrap())).unwrap();
    let patterns = [Pattern::default(), on_torus.clone(), on_torus];
    let error = advance_all(patterns, 1u8, &on(Backend::HashLife), &Limits::default()).unwrap_err();
    assert!(error.to_string().starts_with("the pattern at index 1: the backend hashlife runs only"), "{error}");
}

#[test]
fn one_that_fails_ends_the_others_that_are_under_way() {
    let exploding = "bo$3bo$2o2b3o!".parse::<Pattern>().unwrap().with_rule("B2/S".parse().unwrap());
    let too_wide = exploding.clone().with_rule("Bosco".parse().unwrap());
    let limits = Limits::default().with_timeout(Duration::from_secs(60));
    let error =
        advance_all([exploding, too_wide], 1u64 << 40, &on(Backend::Tiles).with_threads(2), &limits).unwrap_err();
    assert_eq!((error.kind(), limits.check()), (ErrorKind::Unsupported, Ok(())));
}

#[test]
fn marks_are_no_live_cells_under_two_states() {
    let glider: Pattern = "bo$2bo$3o!".parse().unwrap();
    for name in ["LifeHistory", "LifeSuper"] {
        let with_trail = glider.clone().with_rule(states::with_marks(name)).advanced(8u8).unwrap();
        assert!(with_trail.population() > glider.population());
        assert!(with_trail.with_rule(glider.rule().clone()).same_cells(&glider.shifted(2, 2).unwrap()), "{name}");
    }
}
