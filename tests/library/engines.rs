//! Every engine and instruction set against the plain definition, and against published figures.

use crate::common::*;
use fastrand::Rng;
use life::{Backend, BigInt, BigUint, Limits, Pattern, Settings, Simd, Simulation, parse_count};

/// Advances in random pieces, which must not matter.
pub fn run_in_pieces(rng: &mut Rng, pattern: &Pattern, settings: &Settings, mut generations: u32) -> Pattern {
    let mut simulation = Simulation::new(pattern, settings).unwrap();
    while generations > 0 {
        let piece = if rng.bool() { generations } else { rng.u32(0..=generations) };
        simulation.advance(piece, &Limits::default()).unwrap();
        generations -= piece;
    }
    run(&simulation.pattern().unwrap(), settings, 0u8)
}

/// At an early generation under a random rule, which has two states for most seeds, and more for every third.
pub fn random_start(seed: u64, rng: &mut Rng, cells: Pattern) -> Pattern {
    let pattern =
        if seed % 3 == 2 { states::under_a_random_rule(rng, cells) } else { cells.with_rule(random_rule(rng)) };
    pattern.with_generation(rng.u8(..4)).unwrap()
}

fn check_against_definition(seed: u64, rng: &mut Rng, cells: Pattern, generations: u32) {
    let pattern = random_start(seed, rng, cells);
    let expected = by_definition(&pattern, generations);
    assert_eq!(run_in_pieces(rng, &pattern, &on(Backend::Sparse), generations), expected, "seed {seed}, sparse");
    for backend in [Backend::HashLife, Backend::Tiles, Backend::StreamLife, Backend::Auto]
        .into_iter()
        .filter(|backend| backend.supports(&pattern))
    {
        for simd in Simd::available() {
            let settings = on(backend).with_simd(simd).with_threads(rng.usize(1..=3));
            assert_eq!(
                run_in_pieces(rng, &pattern, &settings, generations),
                expected,
                "seed {seed}, {backend}, {simd}"
            );
        }
    }
}

#[test]
fn engines_equal_the_definition_on_the_plane() {
    for seed in 0..210 {
        let rng = &mut Rng::with_seed(seed);
        let reach = 1 << rng.u32(3..59);
        let (corner, size, generations) =
            ([(); 2].map(|()| rng.i64(-reach..reach)), [(); 2].map(|()| rng.i64(1..50)), rng.u32(0..70));
        let pattern = random_cells(rng, corner, size);
        check_against_definition(seed, rng, pattern, generations);
    }
}

#[test]
fn tiles_equal_the_definition_on_every_kind_of_grid() {
    for seed in 0..600 {
        let rng = &mut Rng::with_seed(seed);
        let grid = random_grid(rng, "TTPKKCSM");
        let (pattern, generations) = (random_on_grid(rng, grid), rng.u32(0..50));
        check_against_definition(seed, rng, pattern, generations);
    }
}

#[test]
fn sleeping_tiles_wake_and_cycles_are_jumped_exactly() {
    for seed in 0..40 {
        let rng = &mut Rng::with_seed(seed);
        let grid = random_grid(rng, "TPKCSM");
        let sides = [grid.width(), grid.height()].map(|side| if side == 0 { 9 } else { side as i64 });
        let pattern = random_cells(rng, sides.map(|side| -(side / 2)), sides.map(|side| side.min(9)))
            .with_grid(Some(grid))
            .unwrap();
        let pattern = if seed % 4 == 0 && grid.rect().is_some() && sides[0] * sides[1] < 300 {
            pattern.with_rule("B0123478/S0123467".parse().unwrap())
        } else {
            pattern
        };
        let generations = rng.u32(1500..3000);
        assert_eq!(
            run_in_pieces(rng, &pattern, &on(Backend::Tiles), generations),
            by_definition(&pattern, generations),
            "seed {seed}"
        );
    }
}

#[test]
fn tiles_with_states_sleep_wake_and_jump_cycles_exactly() {
    for seed in 0..40 {
        let rng = &mut Rng::with_seed(seed);
        let grid = ["T17,13", "P25,9", "K14*,19", "C12,12", "S13"][seed as usize % 5].parse().unwrap();
        let (cells, generations) = (random_on_grid(rng, grid), rng.u32(500..1000));
        let pattern = states::under_a_random_rule(rng, cells);
        assert_eq!(
            run_in_pieces(rng, &pattern, &on(Backend::Tiles), generations),
            by_definition(&pattern, generations),
            "seed {seed}"
        );
    }
}

#[test]
fn states_survive_threads_and_a_tight_memory_cap() {
    for (seed, rule) in [(1, "345/2/4"), (2, "2/13/21"), (3, "Nobili32"), (4, "WireWorld")] {
        let rng = &mut Rng::with_seed(seed);
        let cells = random_cells(rng, [-70, -200], [300, 300]);
        let pattern = states::with_random_states(rng, &cells, rule.parse().unwrap());
        let expected = by_definition(&pattern, 24u8);
        for settings in [on(Backend::Tiles), on(Backend::HashLife), on(Backend::HashLife).with_memory(12 << 20)] {
            assert_eq!(run(&pattern, &settings.with_threads(3), 24u8), expected, "{rule}");
        }
    }
}

#[test]
fn a_glider_on_a_torus_is_home_after_whole_laps() {
    let glider = builtin("glider.cells").with_grid(Some("T60,40".parse().unwrap())).unwrap();
    let laps = parse_count("480e16").unwrap();
    assert!(run(&glider, &on(Backend::Auto), laps + 9u8).same_cells(&by_definition(&glider, 9u8)));
}

#[test]
fn many_threads_equal_the_definition_on_large_patterns() {
    for (seed, grid) in
        [(1, None), (2, Some("T2101+7,1703")), (3, Some("K2100*+1,1703")), (4, Some("P2101,1703")), (5, Some("S2100"))]
    {
        let rng = &mut Rng::with_seed(seed);
        // Thin dust with some life in it, spread over thousands of tiles.
        let spots: Vec<_> = (0..2500).map(|_| (rng.i64(-1050..1047), rng.i64(-851..848))).collect();
        let cells =
            spots.iter().flat_map(|&(x, y)| [(x + 1, y), (x + 2, y), (x, y + 1), (x + 1, y + 1), (x + 1, y + 2)]);
        let pattern = Pattern::from_cells(cells).unwrap().with_grid(grid.map(|grid| grid.parse().unwrap())).unwrap();
        let expected = by_definition(&pattern, 27u8);
        for backend in [Backend::Tiles, Backend::HashLife].into_iter().filter(|backend| backend.supports(&pattern)) {
            for threads in [2, 5] {
                assert_eq!(
                    run(&pattern, &on(backend).with_threads(threads), 27u8),
                    expected,
                    "seed {seed}, {backend}, {threads} threads"
                );
            }
        }
    }
}

#[test]
fn the_gun_and_the_acorn_reach_their_known_populations() {
    let gun = run(&builtin("gosper.rle"), &on(Backend::Auto), 1_000_000_000u32);
    assert_eq!(gun.population(), 166_666_713u32.into());
    assert_eq!(gun.bounding_box(), life::Rect::new(0, 0, 250_000_018u32, 250_000_005u32));
    assert_eq!(run(&builtin("acorn.rle"), &on(Backend::Auto), 1_000_000_000u32).population(), 633u32.into());
    for generations in ["10^100", "10^1000"].map(|text| parse_count(text).unwrap()) {
        assert_eq!(
            run(&builtin("gosper.rle"), &on(Backend::Auto), generations.clone()).population(),
            (generations + 278u32) / 6u8
        );
    }
}

#[test]
fn steps_of_far_apart_sizes_do_not_mix_in_the_memo() {
    // The distant block keeps the root above every step, so that all of them take a tag.
    let far = builtin("block.cells").shifted(-(BigInt::from(1) << 1100u32), 0).unwrap();
    let glider = builtin("glider.cells");
    let mut simulation = Simulation::new(&glider.union(&far).unwrap(), &on(Backend::HashLife)).unwrap();
    for exponent in [3u32, 259, 1027, 3, 35, 259, 4] {
        simulation.advance(BigUint::from(1u8) << exponent, &Limits::default()).unwrap();
        let distance = simulation.generation() / 4u8;
        assert!(
            simulation
                .pattern()
                .unwrap()
                .same_cells(&glider.shifted(distance.clone(), distance).unwrap().union(&far).unwrap()),
            "2^{exponent}"
        );
    }
}

#[test]
fn the_deepest_run_overflows_no_stack() {
    let (glider, generations) = (builtin("glider.cells"), parse_count("2^33000").unwrap());
    let moved = run(&glider, &on(Backend::HashLife), generations.clone());
    assert!(moved.same_cells(&glider.shifted(&generations / 4u8, &generations / 4u8).unwrap()));
    assert_eq!(*read(written(&moved, life::format::Format::Macrocell)).unwrap().pattern(), moved);
}

#[test]
fn a_backend_that_cannot_run_a_pattern_names_those_that_can() {
    let on_torus = builtin("glider.cells").with_grid(Some("T9".parse().unwrap())).unwrap();
    assert!(Simulation::new(&on_torus, &on(Backend::HashLife)).unwrap_err().to_string().contains("sparse, tiles"));
    let far = builtin("glider.cells").shifted(i64::MAX, 0).unwrap();
    for backend in [Backend::Sparse, Backend::Tiles] {
        assert!(matches!(Simulation::new(&far, &on(backend)), Err(life::Error::TooLarge(_))));
    }
}

#[test]
fn every_instruction_set_of_this_cpu_is_found() {
    let mut expected = vec![Simd::Portable];
    #[cfg(target_arch = "x86_64")]
    {
        expected.extend(is_x86_feature_detected!("avx2").then_some(Simd::Avx2));
        expected.extend(is_x86_feature_detected!("avx512bw").then_some(Simd::Avx512));
    }
    #[cfg(target_arch = "aarch64")]
    expected.push(Simd::Neon);
    let found: Vec<Simd> = Simd::available().collect();
    assert!(found.len() == expected.len() && expected.iter().all(|simd| found.contains(simd)), "{found:?}");
}

#[test]
fn a_periodic_pattern_skips_its_periods_at_any_distance_from_the_origin() {
    // Without that, these take minutes.
    let limits = Limits::default().with_timeout(std::time::Duration::from_secs(60));
    let far = BigInt::from(10).pow(12_000);
    let cases = [
        ("glider.cells", BigInt::ZERO, "10^9000", 4u8),
        ("lwss.rle", -&far, "3^9000", 4),
        ("blinker.cells", far, "101", 2),
    ];
    for (file, place, generations, period) in cases {
        let (near, generations) = (builtin(file), parse_count(generations).unwrap());
        let (periods, phase) = (BigInt::from(&generations / period), &generations % period);
        let [start, later] = [0, period].map(|time| by_definition(&near, time).bounding_box().unwrap());
        let [dx, dy] = [later.x_min() - start.x_min(), later.y_min() - start.y_min()].map(|step| step * &periods);
        let expected = by_definition(&near, phase).shifted(dx + &place, dy).unwrap();
        let mut simulation = Simulation::new(&near.shifted(place, 0).unwrap(), &on(Backend::Auto)).unwrap();
        simulation.advance(generations.clone(), &limits).unwrap();
        assert!(simulation.pattern().unwrap().same_cells(&expected), "{file}");
        assert_eq!(
            (simulation.generation().clone(), simulation.bounding_box().unwrap()),
            (generations, expected.bounding_box())
        );
    }
}

#[test]
fn strips_equal_the_definition_through_visits_of_every_length() {
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        // The blots lie on corners of strips, and leave sleeping ash between them.
        let blot = |rng: &mut Rng| {
            let corner = [24 * rng.i64(-2..2) - rng.i64(0..12), 64 + 128 * rng.i64(-1..2) - rng.i64(0..12)];
            random_cells(rng, corner, [12, 12])
        };
        let cells = (0..4).fold(Pattern::default(), |all, _| all.union(&blot(rng)).unwrap());
        let rule =
            ["B3/S23", "B36/S125", "B3/S2-i34q", "B0123478/S01234678", "B012345678/S01234567"][seed as usize % 5];
        let mut expected = cells.with_rule(rule.parse().unwrap());
        let simd = rng.choice(Simd::available().collect::<Vec<_>>()).unwrap();
        let mut simulation = Simulation::new(&expected, &on(Backend::Tiles).with_simd(simd)).unwrap();
        for _ in 0..12 {
            // A length comes several times in a row, since a visit skips only what one of its length left as it was.
            let (generations, times) = (rng.u32(1..=6), rng.u32(1..=4));
            (0..times).for_each(|_| simulation.advance(generations, &Limits::default()).unwrap());
            expected = by_definition(&expected, generations * times);
            assert_eq!(simulation.pattern().unwrap(), expected, "seed {seed}, {simd}");
            assert_eq!(simulation.bounding_box().unwrap(), expected.bounding_box(), "seed {seed}");
        }
    }
}

#[test]
fn auto_starts_a_large_soup_on_tiles_and_all_else_on_hashlife() {
    let soup = random_cells(&mut Rng::with_seed(1), [0, 0], [300, 300]);
    let first_backend = |pattern: &Pattern| Simulation::new(pattern, &on(Backend::Auto)).unwrap().backend();
    assert_eq!(first_backend(&soup), Backend::Tiles);
    assert_eq!(first_backend(&builtin("gosper.rle").advanced(100_000u32).unwrap()), Backend::HashLife);
    assert_eq!(first_backend(&soup.cropped(&"0,0,99x99".parse().unwrap()).unwrap()), Backend::HashLife);
}
