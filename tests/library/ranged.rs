//! Larger than Life, HROT and isotropic hexagonal rules.

use crate::common::ranged::random_ranged_rule;
use crate::common::states::with_random_states;
use crate::common::*;
use crate::engines::run_in_pieces;
use fastrand::Rng;
use life::analysis::{Kind, census, identify};
use life::format::{Document, Format, ReadOptions};
use life::{Backend, BigUint, Error, Limits, Pattern, Rule, Settings, Simd, Simulation, Stop};
use std::collections::BTreeSet;
use std::time::Duration;

const BOSCOS_RULE: &str = "R5,C0,M1,S34..58,B34..45,NM";

fn rule(text: &str) -> Rule {
    text.parse().unwrap_or_else(|error| panic!("{error}"))
}

fn under(text: &str, cells: impl IntoIterator<Item = (i64, i64)>) -> Pattern {
    Pattern::from_cells(cells).unwrap().with_rule(rule(text))
}

#[test]
fn every_notation_gives_one_rule_and_keeps_its_form() {
    for text in ["5,34,45,34,58", "r5b34t45s34t58", "Bosco's Rule", "bosco", " r5, c2, m1, s34-58, b34-45 "] {
        assert_eq!(rule(text).to_string(), BOSCOS_RULE, "{text}");
    }
    for text in ["R5,C0,M0,S33..57,B34..45,NM", "R5,C2,S33-57,B34-45"] {
        assert_eq!((rule(text), rule(text).to_string()), (rule(BOSCOS_RULE), text.into()));
    }
    let spellings = [
        ("r2,c1,s9,4-5,6,b5-6,n#", "R2,C2,S4-6,9,B5-6,N#"),
        ("R2,C3,S,B,NM", "R2,C3,S,B"),
        ("g4r2b3t5s4t9", "R2,C4,M1,S4..9,B3..5,NM"),
        ("R1,C3,S1,B2,nW1A1101111,012l", "R1,C3,S1,B2,NW1a1101111,012L"),
        ("r2b000060s0003c0z", "R2,C2,S0,7-10,B6-7"),
        ("Waffle", "R7,C0,M1,S100..200,B75..170,NM"),
        ("Waffle", "R7,C0,M1,S100..200,B75..170,NM"),
        ("Bugsmovie", "R10,C0,M1,S123..212,B123..170,NM"),
        ("b2o/s2m34h", "B2o/S2m34H"),
        ("B2-p/S2omp3-oH", "B2om/S23mpH"),
        ("B2omp/S34H", "B2/S34H"),
        ("B2o/S2m34/C5H", "2m34/2o/5H"),
    ];
    for (text, spelling) in spellings {
        assert_eq!((rule(text).to_string(), rule(text)), (spelling.into(), rule(spelling)), "{text}");
    }
    assert_eq!([rule("R1,C2,S2-3,B3"), rule("R1,C4,S3-5,B2")], [Rule::default(), rule("Star Wars")]);
    assert_ne!(rule("R2,C2,S2-3,B3"), Rule::default());
}

#[test]
fn a_bad_string_names_its_part_and_the_range_allowed() {
    let refusals = [
        ("R0,C2,S2,B3", "range R must be from 1 to 500, not 0"),
        ("R501,C2,S2,B3", "range R must be from 1 to 500, not 501"),
        ("R251,C2,S2,B3,NL", "of NL must be from 1 to 250"),
        ("R51,C2,S2,B3,NG", "of NG must be from 1 to 50"),
        ("R99999999999999999999,C2,S2,B3", "range R takes a whole number"),
        ("R2,C257,S2,B3", "C must be from 0 to 256"),
        ("R2,C0,M2,S2..3,B3..3,NM", "M must be 0 or 1"),
        ("r2b60s3c0", "hex digits"),
        ("R2,C0,M1,S5..3,B3..3,NM", "S goes from 5 down to 3"),
        ("R2,C0,M1,S2..3,B3..26,NM", "B must be from 0 to 25, not 26"),
        ("R2,C2,S25,B3", "S must be from 0 to 24, not 25"),
        ("R2,C2,S2,B13,NN", "B must be from 0 to 12"),
        ("R2,C0,M1,S3,5,B4,NN", "one interval each"),
        ("R2,C2,S2-,B3", "S lacks a number"),
        ("R2,C2,S2", "lacks its B part"),
        ("R2,C2,B3,S2", "expected the S part"),
        ("R2,C2,S2,B3,NQ", "one of M N C"),
        ("R2,C2,S2,B3,N", "one of M N C"),
        ("R2,C2,S2,B3,N\u{e9}", "one of M N C"),
        ("R2,C2,S2,B3,X", "only N"),
        ("R2,C2,S2,B3,N@fff", "6 hex digits, not 3"),
        ("R1,C2,S2,B3,N@fg", "not 'g'"),
        ("R1,C2,S2,B3,NW111", "9 or 18 hex digits"),
        ("R1,C3,S2,B3,NW111111111,01", "each of the 3 states"),
        ("R2,C3,S2,B0", "B0"),
        ("5,34,45,34", "five numbers"),
        ("r5b34t45s34", "r5b34t45s34t58"),
        ("R2,C2,S2,B3History", "3x3"),
        ("B2a/S3H", "it has omp"),
        ("B1o/S3H", "it has none"),
    ];
    for (text, reason) in refusals {
        let message = text.parse::<Rule>().unwrap_err().to_string();
        assert!(message.contains(reason), "{text}: {message}");
    }
}

/// The offsets of a picture of a mask, whose middle is the cell itself.
fn offsets(picture: &str) -> Vec<(i64, i64)> {
    let rows: Vec<&str> = picture.split(' ').collect();
    let middle = (rows[0].len() as i64 / 2, rows.len() as i64 / 2);
    let cells = rows.iter().zip(0..).flat_map(|(row, y)| row.bytes().zip(0..).map(move |(sign, x)| (sign, x, y)));
    cells.filter(|cell| cell.0 == b'o').map(|(_, x, y)| (x - middle.0, y - middle.1)).collect()
}

fn check_on_every_backend(start: &Pattern, expected: &BTreeSet<(i64, i64)>) {
    for backend in Backend::all().filter(|&backend| backend != Backend::Gpu && backend.supports(start)) {
        let cells = run(start, &on(backend), 1u8).cells().unwrap();
        assert_eq!(BTreeSet::from_iter(cells), *expected, "{} on {backend}", start.rule());
    }
}

#[test]
fn one_cell_gives_birth_to_the_mask_turned_half_round() {
    let masks = [
        ("R2,C2,S,B1", "ooooo ooooo oo.oo ooooo ooooo"),
        ("R2,C2,S,B1,NN", "..o.. .ooo. oo.oo .ooo. ..o.."),
        ("R3,C2,S,B1,NC", "..ooo.. .ooooo. ooooooo ooo.ooo ooooooo .ooooo. ..ooo.."),
        ("R3,C2,S,B1,N2", "...o... .ooooo. .ooooo. ooo.ooo .ooooo. .ooooo. ...o..."),
        ("R2,C2,S,B1,N+", "..o.. ..o.. oo.oo ..o.. ..o.."),
        ("R2,C2,S,B1,NX", "o...o .o.o. ..... .o.o. o...o"),
        ("R2,C2,S,B1,N*", "o.o.o .ooo. oo.oo .ooo. o.o.o"),
        ("R2,C2,S,B1,N#", ".o.o. ooooo .o.o. ooooo .o.o."),
        ("R2,C2,S,B1,NB", ".o.o. o.o.o .o.o. o.o.o .o.o."),
        ("R2,C2,S,B1,ND", "o.o.o .o.o. o...o .o.o. o.o.o"),
        ("R2,C2,S,B1,NH", "ooo.. oooo. oo.oo .oooo ..ooo"),
        ("R2,C2,S,B1,NA", "o.o.. .oo.. oo.oo ..oo. ..o.o"),
        ("R2,C2,S,B1,N3", "..o.. ..o.. oo... ...o. ....o"),
        ("R2,C2,S,B1,N@c01801", "oo... ..... .o.o. ..... ....o"),
        ("R1,C2,S,B1,NW192100030", "o.. o.. ..."),
        ("R1,C2,S,B18,NW129200000000000012", "o.. ... ..o"),
        ("R1,C2,S,B6,NW230000002,03", "o.. ... ..o"),
        // The weights are the products of 1 2 3 2 1.
        ("R2,C2,S,B2,6,NG", ".o.o. o.o.o .o.o. o.o.o .o.o."),
    ];
    for (text, picture) in masks {
        check_on_every_backend(&under(text, [(0, 0)]), &offsets(picture).into_iter().map(|(x, y)| (-x, -y)).collect());
    }
}

#[test]
fn odd_triangles_have_the_mask_upside_down() {
    let masks = [("R1,C2,S,B1,NL", "ooooo oo.oo .ooo."), ("R1,C2,S,B1,N@c8L", "oo. ..o ...")];
    for ((text, picture), (x, y)) in masks.into_iter().flat_map(|mask| [(0, 0), (-3, 40)].map(|cell| (mask, cell))) {
        let seers = |parity: i64| {
            let cells = offsets(picture).into_iter().map(move |(dx, dy)| (x - dx, y - dy * (1 - 2 * parity)));
            cells.filter(move |(x, y)| (x + y) & 1 == parity)
        };
        check_on_every_backend(&under(text, [(x, y)]), &seers(0).chain(seers(1)).collect());
    }
    // The top-left cell of this grid is (-3, -2), so here (0, 0) is odd, and sees the cell below it.
    let on_grid = under("R1,C2,S,B1,N@40L", [(0, 1)]).with_grid(Some("P7,5".parse().unwrap())).unwrap();
    check_on_every_backend(&on_grid, &[(0, 0)].into());
}

#[test]
fn a_cell_counts_as_often_as_it_is_reached_round_a_small_grid() {
    for grid in ["T1,1", "M1,1", "K1,1*", "C1,1", "S1"] {
        let cell = |text: &str| under(text, [(0, 0)]).with_grid(Some(grid.parse().unwrap())).unwrap();
        check_on_every_backend(&cell("R3,C2,S48,B"), &[(0, 0)].into());
        check_on_every_backend(&cell("R3,C2,S0-47,B"), &[].into());
    }
    // Beyond a mirror, the second cell out is the second cell in.
    let in_mirror = under("R2,C2,S,B1,N@002000", [(-1, 0)]).with_grid(Some("M5,1".parse().unwrap())).unwrap();
    check_on_every_backend(&in_mirror, &[(-2, 0), (1, 0)].into());
}

/// A cell's fate by the definition, on a torus whose cells are all listed, with the background.
fn literal_step(cells: &BTreeSet<(i64, i64)>, side: i64, lives: impl Fn(bool, usize) -> bool) -> BTreeSet<(i64, i64)> {
    let wrapped = |at: i64| (at + side / 2).rem_euclid(side) - side / 2;
    let all = (0..side * side).map(|number| (wrapped(number), wrapped(number / side)));
    all.filter(|&(x, y)| {
        let around = offsets("ooooo ooooo oo.oo ooooo ooooo").into_iter();
        lives(
            cells.contains(&(x, y)),
            around.filter(|(dx, dy)| cells.contains(&(wrapped(x + dx), wrapped(y + dy)))).count(),
        )
    })
    .collect()
}

#[test]
fn b0_is_kept_as_differences_from_the_background() {
    for most_to_survive in [20, 24] {
        let start = random_cells(&mut Rng::with_seed(1), [-3, -3], [7, 7]).with_grid(Some("T16,16".parse().unwrap()));
        let start = start.unwrap().with_rule(rule(&format!("R2,C2,S14-{most_to_survive},B0-5,11-12")));
        let literal = |pattern: &Pattern| {
            let listed = BTreeSet::from_iter(pattern.cells().unwrap());
            let all = (0..256).map(|number| (number % 16 - 8, number / 16 - 8));
            all.filter(|cell| listed.contains(cell) != pattern.background_is_alive()).collect::<BTreeSet<_>>()
        };
        let lives = |is_alive, count| {
            if is_alive { (14..=most_to_survive).contains(&count) } else { matches!(count, 0..=5 | 11 | 12) }
        };
        let mut expected = literal(&start);
        for generation in 1..5u8 {
            expected = literal_step(&expected, 16, lives);
            assert_eq!(literal(&by_definition(&start, generation)), expected, "{}", start.rule());
        }
    }
}

#[test]
fn hexagonal_letters_name_the_shapes_on_the_ring() {
    const RING: [(usize, usize); 6] = [(1, 0), (2, 1), (2, 2), (1, 2), (0, 1), (0, 0)];
    let shapes = [("2o", "110000"), ("2m", "101000"), ("2p", "100100"), ("3o", "111000"), ("3m", "110100")];
    let shapes = [&shapes[..], &[("3p", "101010"), ("4o", "111100"), ("4m", "111010"), ("4p", "110110")]].concat();
    for (&(name, _), &(other, ring)) in shapes.iter().flat_map(|one| shapes.iter().map(move |other| (one, other))) {
        let rule = rule(&format!("B{name}/SH"));
        for (turn, direction) in (0..6).flat_map(|turn| [(turn, 1), (turn, 5)]) {
            let mut square = [[false, false, true], [false; 3], [false; 3]];
            for (place, digit) in ring.bytes().enumerate() {
                let (x, y) = RING[(turn + direction * place) % 6];
                square[y][x] = digit == b'1';
            }
            assert_eq!(rule.next_state(square), name == other, "B{name} with {other}");
        }
    }
}

/// Says whether anything was left to compare.
fn check_against_definition(seed: u64, rng: &mut Rng, cells: &Pattern, range: i64, generations: u32) -> bool {
    let rule = random_ranged_rule(rng, range);
    let pattern = with_random_states(rng, cells, rule).with_generation(rng.u8(..4)).unwrap();
    let expected = by_definition(&pattern, generations);
    assert!(run(&pattern, &on(Backend::Sparse), generations) == expected, "seed {seed}, sparse");
    let backends = [Backend::Ranged, Backend::HashLife, Backend::Tiles, Backend::Auto];
    for backend in backends.into_iter().filter(|backend| backend.supports(&pattern)) {
        for simd in Simd::available() {
            let settings = on(backend).with_simd(simd).with_threads(rng.usize(1..=3));
            let end = run_in_pieces(rng, &pattern, &settings, generations);
            assert!(end == expected, "seed {seed}, {}, {backend}, {simd}", pattern.rule_string());
        }
    }
    !expected.is_empty()
}

#[test]
fn ranged_and_hashlife_equal_the_definition_on_the_plane() {
    let check = |&seed: &u64| {
        let rng = &mut Rng::with_seed(seed);
        let range = if seed % 16 == 0 { rng.i64(5..=9) } else { rng.i64(1..=4) };
        // Four tiles meet there.
        let far = 128 + (rng.i64(-1..=1) << rng.u32(10..55));
        let (corner, size) = ([(); 2].map(|()| far + rng.i64(-20..8)), [(); 2].map(|()| rng.i64(8..20)));
        let (cells, generations) = (random_cells(rng, corner, size), rng.u32(1..=(12 / range) as u32 + 1));
        check_against_definition(seed, rng, &cells, range, generations)
    };
    assert!((0..160).filter(check).count() > 100);
}

#[test]
fn ranged_equals_the_definition_on_every_kind_of_grid() {
    let check = |&seed: &u64| {
        let rng = &mut Rng::with_seed(seed);
        let grid = random_grid(rng, "TTPKKCSM");
        let sides = [grid.width(), grid.height()].map(|side| if side == 0 { 9 } else { side as i64 });
        let range = if sides[0] * sides[1] < 100 { rng.i64(1..=9) } else { rng.i64(1..=3) };
        // In a corner, so that they cross two edges.
        let size = sides.map(|side| side.min(12));
        let corner = [0, 1].map(|axis| if rng.bool() { 0 } else { sides[axis] - size[axis] } - sides[axis] / 2);
        let (cells, generations) = (random_cells(rng, corner, size).with_grid(Some(grid)).unwrap(), rng.u32(1..6));
        check_against_definition(seed, rng, &cells, range, generations)
    };
    assert!((0..240).filter(check).count() > 120);
}

#[test]
fn boxes_sleep_and_wake_and_cycles_are_jumped_exactly() {
    let rules =
        ["R2,C2,S6-11,B7-9", "R2,C2,S12-24,B13-24", "R2,C2,S3-5,B4-5,NN", "R2,C2,S8-17,B0-3,9-14", "R1,C3,S3-5,B4,NL"];
    for seed in 0..20 {
        let rng = &mut Rng::with_seed(seed);
        let grid = ["T13,11", "P16,9", "K10*,13", "M12,12"][seed as usize % 4].parse().unwrap();
        let pattern = random_on_grid(rng, grid).with_rule(rule(rules[seed as usize % 5]));
        let generations = rng.u32(1100..1300);
        let expected = by_definition(&pattern, generations);
        assert_eq!(run_in_pieces(rng, &pattern, &on(Backend::Ranged), generations), expected, "seed {seed}");
    }
}

#[test]
fn threads_and_stops_change_nothing_on_many_tiles() {
    let soup = random_cells(&mut Rng::with_seed(1), [-150, -300], [500, 420]).with_rule(rule("R2,C2,S6-11,B7-9,NC"));
    let expected = run(&soup, &on(Backend::HashLife).with_threads(1), 40u8);
    for settings in [on(Backend::Ranged), on(Backend::HashLife), on(Backend::HashLife).with_memory(12 << 20)] {
        assert_eq!(run(&soup, &settings.with_threads(3), 40u8), expected);
    }
    let mut simulation = Simulation::new(&soup, &on(Backend::Ranged)).unwrap();
    while simulation.advance_to(&40u8.into(), &Limits::default().with_timeout(Duration::from_micros(300))).is_err() {}
    assert_eq!(simulation.pattern().unwrap(), expected);
    assert!(run(&soup, &on(Backend::Ranged), 1u8) == by_definition(&soup, 1u8));
}

#[test]
fn short_of_memory_ranged_stands_at_an_exact_generation() {
    let seed = under("R9,C2,S,B1", [(0, 0)]);
    let mut simulation = Simulation::new(&seed, &on(Backend::Ranged).with_memory(1 << 20)).unwrap();
    assert!(matches!(simulation.advance(1000u32, &Limits::default()), Err(Error::Stopped(Stop::Memory))));
    let reached = simulation.generation().clone();
    assert!(reached > 5u8.into());
    assert_eq!(simulation.pattern().unwrap(), run(&seed, &on(Backend::HashLife), reached));
}

#[test]
fn a_bug_and_bosco_reach_generation_1e9() {
    // Evans gives the bug the speed 5c/6, and Bosco the period 166.
    let (bug, bosco, far) = (builtin("bug.rle"), builtin("bosco.rle"), 1_000_000_000u32);
    let expected = by_definition(&bug, far % 6).shifted(far / 6 * 5, 0).unwrap();
    assert!(run(&bug, &on(Backend::Auto), far).same_cells(&expected));
    assert!(run(&bosco, &on(Backend::HashLife), far).same_cells(&run(&bosco, &on(Backend::Ranged), far % 166)));
}

#[test]
fn objects_are_identified_and_split_by_the_range() {
    let (settings, limits) = (Settings::default(), Limits::default());
    let [bug, bosco] = ["bug.rle", "bosco.rle"].map(|file| identify(&builtin(file), &settings, &limits).unwrap());
    assert_eq!((bug.kind, bug.speed.as_deref()), (Kind::Spaceship, Some("5c/6 orthogonal")));
    assert_eq!((bosco.kind, bosco.period), (Kind::Oscillator, Some(166u8.into())));

    let block = |left: i64| (0..36).map(move |number| (left + number % 6, number / 6));
    let objects = |cells: Vec<(i64, i64)>, text: &str| -> Vec<(String, u64)> {
        let census = census(&under(text, cells), &settings, &limits).unwrap();
        census.objects.into_iter().map(|object| (object.apgcode[..4].into(), object.count)).collect()
    };
    // These share dead neighbours, and give birth at none.
    assert_eq!(objects(block(0).chain(block(15)).collect(), BOSCOS_RULE), [("xs36".into(), 2)]);
    // These keep each other alive across a gap.
    assert_eq!(objects(vec![(0, 0), (4, 0), (40, 0), (40, 4)], "R4,C2,S1,B9"), [("xs2_".into(), 2)]);
    let flock = builtin("bug.rle").union(&builtin("bug.rle").shifted(0, 40).unwrap()).unwrap();
    let census = census(&flock, &settings, &limits).unwrap();
    assert_eq!((census.objects.len(), census.objects[0].count), (1, 2));
    assert_eq!(Some(&census.objects[0].apgcode), bug.apgcode.as_ref());
}

#[test]
fn bugs_that_part_slowly_are_proved_to_settle() {
    let faster = "162b3o$161b6o$160b9o$159b2o3b5o$159bo4b5o$159bo4b5o$159b2o3b5o$160b9o$161b6o$162b3o";
    let slower = "4b3o$4b4o$3b7o$2b2o2b5o$bo5b5o$2o6b4o$bo5b5o$2b2o2b5o$3b7o$4b4o$4b3o";
    let pair = read(format!("x = 169, y = 22, rule = Bosco\n{faster}2${slower}!")).unwrap().pattern().clone();
    let census =
        census(&pair, &Settings::default(), &Limits::default().with_timeout(Duration::from_secs(100))).unwrap();
    assert_eq!((census.kind, census.ships.len()), (Kind::Settles, 2));
}

#[test]
fn on_triangles_only_an_even_move_is_a_repeat() {
    // Each cell copies the one west of it, so a cell is itself again on a triangle of its own kind in two steps.
    let cell = under("R1,C2,S,B1,NW020100000L", [(3, 0)]);
    let identity = identify(&cell, &Settings::default(), &Limits::default()).unwrap();
    assert_eq!((identity.period, identity.displacement), (Some(2u8.into()), Some((2.into(), 0.into()))));
    let same_both_ways_up = under("R1,C2,S,B1,N@10L", [(3, 0)]);
    assert_eq!(
        identify(&same_both_ways_up, &Settings::default(), &Limits::default()).unwrap().period,
        Some(1u8.into())
    );
    let far = BigUint::from(1u8) << 200u8;
    for x in [0, 1] {
        let near = under("R1,C2,S1-2,B1,NL", [(x, 0)]);
        let moved = |pattern: &Pattern| pattern.shifted(far.clone(), 0).unwrap();
        assert_eq!(run(&moved(&near), &on(Backend::Auto), 5u8), moved(&by_definition(&near, 5u8)));
    }
}

#[test]
fn files_keep_every_rule_and_its_cells() {
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let (cells, rule) = (random_cells(rng, [-7, 4], [30, 9]), random_ranged_rule(rng, 1 + seed as i64 % 4));
        let pattern = with_random_states(rng, &cells, rule);
        for format in [Format::Rle, Format::Macrocell] {
            let document = read(written(&pattern, format)).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
            assert_eq!((document.pattern(), document.pattern().rule_string()), (&pattern, pattern.rule_string()));
        }
    }
}

#[test]
fn a_backend_that_cannot_run_a_rule_says_which_can() {
    let refusal = |text: &str, backend| Simulation::new(&under(text, [(0, 0)]), &on(backend)).unwrap_err().to_string();
    assert!(refusal(BOSCOS_RULE, Backend::Tiles).ends_with("use auto, sparse, hashlife, ranged"));
    assert!(refusal("R129,C2,S,B9", Backend::HashLife).ends_with("use auto, sparse, ranged"));
    assert!(refusal("B36/S23", Backend::Ranged).ends_with("use auto, sparse, hashlife, tiles"));
}

#[test]
fn a_grid_leaves_every_triangle_the_same_way_up() {
    for position in ["0,0", "4,-1"] {
        let file = format!("#CXRLE Pos={position}\nx = 2, y = 1, rule = R1,C2,S,B1,NL\n2o!");
        let shape = |options: ReadOptions| {
            let end = by_definition(Document::read(file.as_bytes(), &options).unwrap().pattern(), 2u8);
            let cells = end.cells().unwrap();
            cells.iter().map(|(x, y)| (x - cells[0].0, y - cells[0].1)).collect::<Vec<_>>()
        };
        for width in 30..34 {
            assert_eq!(
                shape(ReadOptions::default().with_grid_size(width, 30)),
                shape(ReadOptions::default()),
                "{width}"
            );
        }
    }
}

#[test]
fn analysis_under_a_wide_rule_stops_at_its_limits() {
    let (explosion, began) = (under("R300,C2,S1-9999,B1-9999,NC", [(0, 0)]), std::time::Instant::now());
    let in_time = census(&explosion, &Settings::default(), &Limits::default().with_timeout(Duration::from_millis(100)));
    assert_eq!(in_time.unwrap().stop, Some(Stop::Timeout));
    // Its first 32 generations would take many minutes.
    assert!(began.elapsed() < Duration::from_secs(60));
}
