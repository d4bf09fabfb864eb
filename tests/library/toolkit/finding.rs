//! Finding and replacing.

use super::*;
use life::analysis::{Found, Search};
use life::{BigUint, ErrorKind};
use std::collections::BTreeSet;

fn run(search: Search, pattern: &Pattern) -> Found {
    search.run(pattern, &settings(), &Limits::default()).unwrap()
}

/// Each cell within the grid, if there is one.
fn wrapped(cells: &Cells, like: &Pattern) -> Cells {
    mapped(cells, |x, y| like.grid().map_or((x, y), |grid| grid.resolve(x, y).unwrap()))
}

/// Tries every form with its first cell on every cell.
fn brute_force(phases: &[Cells], pattern: &Pattern) -> BTreeSet<Cells> {
    let cells = cells_of(pattern);
    let state = |x: i64, y: i64| {
        let cell = pattern.grid().map_or(Some((x, y)), |grid| grid.resolve(x, y));
        cell.and_then(|cell| cells.get(&cell))
    };
    let is_hexagonal = pattern.rule().has_hexagonal_cells();
    let steps = |&(dx, dy): &(i64, i64)| dx.abs().max(dy.abs()).max(if is_hexagonal { (dx - dy).abs() } else { 0 });
    let offsets = (0..25).map(|at| (at % 5 - 2, at / 5 - 2));
    let halo: Vec<_> = offsets.filter(|offset| steps(offset) <= if is_hexagonal { 2 } else { 1 }).collect();
    let mut copies = BTreeSet::new();
    for form in phases.iter().flat_map(|phase| TURNS.map(|(_, turn)| mapped(phase, turn))) {
        let &(first_x, first_y) = form.keys().next().unwrap();
        for (x, y) in cells.keys() {
            let copy = mapped(&form, |column, row| (column - first_x + x, row - first_y + y));
            let mut around = copy.keys().flat_map(|(x, y)| halo.iter().map(move |(dx, dy)| (x + dx, y + dy)));
            if around.all(|(x, y)| state(x, y) == copy.get(&(x, y))) {
                copies.insert(wrapped(&copy, pattern));
            }
        }
    }
    copies
}

fn turn_named(name: &str) -> fn(i64, i64) -> (i64, i64) {
    TURNS.iter().find(|turn| turn.0 == name).unwrap().1
}

/// Scatters copies of the phases and stray cells, and checks the search and both kinds of replacement.
fn check(rng: &mut Rng, needle: &Pattern, period: u64, blank: &Pattern, is_exact: bool) -> usize {
    let phases = history(needle, period - 1);
    let (width, height) = size(&phases[0]);
    let reach = blank.grid().map_or(3 * width.max(height) + 40, |_| 100);
    let mut cells = Cells::new();
    for number in 0..14 {
        let place = (rng.i64(-reach..reach), rng.i64(-reach..reach));
        let turn = if is_exact && number % 2 == 0 { TURNS[0] } else { rng.choice(TURNS).unwrap() };
        let copy = with_corner(&mapped(rng.choice(&phases).unwrap(), turn.1), place);
        let (x, y) = rng.choice(copy.keys().copied()).unwrap();
        let stray = Cells::from([((x + rng.i64(-2..=2), y + rng.i64(-2..=2)), 1)]);
        cells.extend(
            wrapped(&copy, blank).into_iter().chain(wrapped(&stray, blank).into_iter().filter(|_| number % 3 == 0)),
        );
    }
    let pattern = pattern_of(&cells, blank);
    let search = if is_exact { Search::new(needle).exact() } else { Search::new(needle) };
    let found = run(search.clone(), &pattern);
    let poses = found.matches.unwrap();
    let place_of = |pose: &life::analysis::Pose| (i64::try_from(&pose.x).unwrap(), i64::try_from(&pose.y).unwrap());
    let turned = |phases: &[Cells], pose: &life::analysis::Pose| {
        mapped(&phases[pose.phase as usize], turn_named(&pose.orientation.to_string()))
    };
    let copies: Vec<Cells> =
        poses.iter().map(|it| wrapped(&with_corner(&turned(&phases, it), place_of(it)), blank)).collect();
    let mut expected = brute_force(&phases, &pattern);
    expected.retain(|copy| !is_exact || with_corner(copy, corner(&phases[0])) == phases[0]);
    assert_eq!(copies.iter().cloned().collect::<BTreeSet<_>>(), expected, "{needle} in {pattern}");
    assert_eq!(found.count, expected.len().into());

    let corner_of_new = [rng.i64(-50..9), rng.i64(-9..9)];
    let new = pattern_of(&cells_of(&random_cells(rng, corner_of_new, [5, 4])), needle);
    let new_phases = history(&new, period - 1);
    for is_rigid in [false, true] {
        let mut expected = cells.clone();
        expected.retain(|cell, _| !copies.iter().any(|copy| copy.contains_key(cell)));
        for pose in &poses {
            let stamp = turned(&new_phases, pose);
            let (from, to) = (corner(&if is_rigid { turned(&phases, pose) } else { stamp.clone() }), place_of(pose));
            expected.extend(wrapped(&mapped(&stamp, |x, y| (x - from.0 + to.0, y - from.1 + to.1)), blank));
        }
        let replacing = search.clone().replacing_with(&new);
        let replaced = run(if is_rigid { replacing.rigid() } else { replacing }, &pattern).pattern;
        assert!(cells_of(&replaced).keys().eq(expected.keys()), "{new} for {needle} in {pattern}");
    }
    copies.len()
}

#[test]
fn periodic_needles_are_found_in_every_phase_and_orientation() {
    let needles = [
        ("glider", 4),
        ("block", 1),
        ("blinker", 2),
        ("lwss", 4),
        ("pentadecathlon", 15),
        ("acorn", 1),
        ("gosper", 1),
        ("wireworld@gen30", 6),
    ];
    for (seed, (name, period)) in (0..).zip(needles) {
        let needle = load(name);
        let found = check(&mut Rng::with_seed(seed), &needle, period, &pattern_of(&Cells::new(), &needle), false);
        assert!((4..=14).contains(&found), "{name}: {found}");
    }
}

#[test]
fn needles_of_any_size_and_states_are_found_as_given() {
    let mut total = 0;
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let sides = [(); 2].map(|()| rng.choice([1, 2, 3, 7, 15, 29, 30, 31, 33, 70]).unwrap());
        let scattered =
            (0..6).map(|_| (rng.i64(0..sides[0]), rng.i64(0..sides[1]))).chain([(0, sides[1] - 1), (sides[0] - 1, 0)]);
        let cells = Pattern::from_cells(scattered.collect::<Vec<_>>()).unwrap();
        let needle = if seed % 2 == 0 { cells.clone() } else { under_a_random_rule(rng, cells.clone()) };
        // A search leaves out marks, which the tests of marks cover.
        let has_marks = ["History", "Super"].iter().any(|ending| needle.rule_string().ends_with(ending));
        let needle = if has_marks { cells } else { needle };
        total += check(rng, &needle, 1, &pattern_of(&Cells::new(), &needle), true);
    }
    assert!(total > 200, "{total}");
}

#[test]
fn copies_across_joined_edges_count_once() {
    for (seed, grid) in (0..).zip(["T40,30", "T41+7,33", "T0,25", "K40*,36", "C44,40"]) {
        let blank = Pattern::default().with_grid(Some(grid.parse().unwrap())).unwrap();
        assert!(check(&mut Rng::with_seed(seed), &load("glider"), 4, &blank, false) > 2, "{grid}");
    }
    let lap = load("glider").with_grid(Some("T8,6".parse().unwrap())).unwrap();
    for generations in 0..50u8 {
        assert_eq!(run(Search::new(&load("glider")).after(generations), &lap).count, 1u8.into());
    }
}

#[test]
fn a_flashing_background_leaves_only_the_phases_that_it_can_have() {
    let oscillator = under("B0/S", "o!");
    let count = |generations: u8| run(Search::new(&oscillator).after(generations), &oscillator);
    assert_eq!([0, 1].map(|generations| count(generations).matches.unwrap()[0].phase), [0, 1]);
    let odd_cells_at_an_even_time = oscillator.advanced(1u8).unwrap().with_generation(0u8).unwrap();
    assert_eq!(run(Search::new(&oscillator), &odd_cells_at_an_even_time).count, BigUint::ZERO);
}

#[test]
fn a_stream_of_any_length_is_counted_and_replaced_but_not_listed() {
    let (glider, gun) = (Search::new(&load("glider")).after(life::parse_count("3e30").unwrap()), load("gosper"));
    let cleared = run(glider.clone().counting_only().replacing_with(&Pattern::default()), &gun);
    assert_eq!(cleared.count, life::parse_count("1e29").unwrap());
    assert!(cleared.pattern.same_cells(&gun));
    assert_eq!(glider.run(&gun, &settings(), &Limits::default()).unwrap_err().kind(), ErrorKind::TooLarge);
    let nothing = Search::new(&Pattern::default()).run(&gun, &settings(), &Limits::default());
    assert_eq!(nothing.unwrap_err().kind(), ErrorKind::Invalid);
}
