//! The tables in `tests/known`, and other published answers.

use crate::common::*;
use life::analysis::{Identity, Kind, Object, SoupCensus, SoupSearch, Symmetry, census, identify};
use life::{Backend, BigUint, Limits, Pattern, Series, Stop};
use std::time::Duration;

fn pattern(rle: &str, rule: &str) -> Pattern {
    rle.parse::<Pattern>().unwrap().with_rule(rule.parse().unwrap())
}

fn identity(pattern: &Pattern) -> Identity {
    identify(pattern, &on(Backend::Auto), &patiently()).unwrap()
}

/// Only so that a fault fails the test and does not hang it.
fn patiently() -> Limits {
    Limits::default().with_timeout(Duration::from_secs(120))
}

fn census_of(pattern: &Pattern) -> life::analysis::Census {
    census(pattern, &on(Backend::Auto), &patiently()).unwrap()
}

fn spelt(objects: &[Object]) -> String {
    let counts: Vec<String> = objects.iter().map(|object| format!("{}={}", object.apgcode, object.count)).collect();
    if counts.is_empty() { "-".into() } else { counts.join(" ") }
}

fn or_dash(value: Option<impl ToString>) -> String {
    value.map_or("-".into(), |value| value.to_string())
}

#[test]
fn known_objects_are_identified() {
    for row in table(&project("tests/known/objects.tsv")) {
        let found = identity(&pattern(&row["rle"], &row["rule"]));
        let moves = found.displacement.as_ref().map(|(dx, dy)| (dx.magnitude(), dy.magnitude()));
        let (long, short) = moves.map(|(dx, dy)| (dx.max(dy), dx.min(dy))).unzip();
        let heat = found.heat.map(|heat| format!("{heat:.2}"));
        let answers = [
            found.kind.to_string(),
            or_dash(found.period),
            or_dash(long),
            or_dash(short),
            or_dash(found.apgcode),
            or_dash(heat),
        ];
        assert_eq!(
            answers,
            ["kind", "period", "dx", "dy", "apgcode", "heat"].map(|key| row[key].clone()),
            "{}",
            row["name"]
        );
        assert_eq!(found.proved, found.kind != Kind::LinearGrowth);
    }
}

#[test]
fn known_methuselahs_have_their_lifespan_and_census() {
    for row in table(&project("tests/known/methuselahs.tsv")) {
        let found = census_of(&row["rle"].parse().unwrap());
        let answers = [or_dash(found.lifespan), or_dash(found.population), spelt(&found.objects)];
        assert_eq!(answers, ["lifespan", "final_population", "census"].map(|key| row[key].clone()), "{}", row["name"]);
    }
}

#[test]
fn known_soups_have_their_census_alone_and_in_a_search() {
    for row in table(&project("tests/known/soups.tsv")) {
        let (seed, symmetry) = (&row["seed"], row["symmetry"].parse::<Symmetry>().unwrap());
        let soup = Pattern::from_cells(symmetry.soup(seed)).unwrap();
        assert_eq!(
            [soup.population().to_string(), spelt(&census_of(&soup).objects)],
            [&*row["population"], &row["census"]],
            "{seed}"
        );
        let (prefix, digit) = seed.split_at(seed.len() - 1);
        let shard = format!("{}/10", digit.parse::<u8>().unwrap() + 1).parse().unwrap();
        let search = SoupSearch::new(prefix, 10).with_symmetry(symmetry).with_shard(shard);
        assert_eq!(
            spelt(&search.run(&on(Backend::Auto), &Limits::default()).unwrap().objects()),
            row["census"],
            "{seed}"
        );
    }
}

#[test]
fn symmetric_soups_have_catagolues_populations() {
    let populations = [
        ("C2_1", 275u32),
        ("C2_4", 276),
        ("C4_1", 537),
        ("C4_4", 552),
        ("D2_+1", 268),
        ("D2_x", 140),
        ("D4_+1", 521),
        ("D4_+2", 536),
        ("D4_x1", 537),
        ("D8_1", 529),
        ("D8_4", 560),
        ("1x256", 138),
    ];
    for (name, population) in populations {
        let cells = name.parse::<Symmetry>().unwrap().soup("n_GcpqZ62YqD3310086454");
        assert_eq!(Pattern::from_cells(cells).unwrap().population(), population.into(), "{name}");
    }
}

#[test]
fn a_search_is_the_same_on_any_threads_and_in_shards() {
    let (search, limits) = (SoupSearch::new("k_bench", 100), Limits::default());
    let whole = search.run(&on(Backend::Auto).with_threads(3), &limits).unwrap();
    let expected = "xs4_33=623 xp2_7=618 xs6_696=409 xq4_153=191 xs7_2596=103 xs5_253=84 xs6_356=59 xs8_6996=19 xs4_252=18 xs7_25ac=6 xp2_7e=3 xp2_318c=1 xq4_6frc=1 xs8_35ac=1 xs9_31ego=1";
    assert_eq!(spelt(&whole.objects()), expected);
    let shards = ["3/3", "1/3", "2/3"]
        .map(|shard| search.clone().with_shard(shard.parse().unwrap()).run(&on(Backend::Auto), &limits).unwrap());
    let shards = shards.map(|shard| SoupCensus::from_json(shard.to_json().as_bytes()).unwrap());
    assert_eq!(SoupCensus::merge(shards.clone()).unwrap().to_json(), whole.to_json());
    let partial = SoupCensus::merge(shards[..2].to_vec()).unwrap();
    assert_eq!((partial.is_complete(), partial.missing_shards()), (false, vec!["2/3".parse().unwrap()]));
    assert!(
        SoupCensus::merge([partial.clone(), shards[0].clone()]).unwrap_err().to_string().contains("3/3 is there twice")
    );
    assert!(SoupCensus::merge([partial, whole]).unwrap_err().to_string().contains("different searches"));
}

#[test]
fn a_search_equals_the_sum_of_its_soups_censuses() {
    let mut totals = std::collections::BTreeMap::new();
    for number in 0..150 {
        let objects =
            census_of(&Pattern::from_cells(Symmetry::default().soup(&format!("sum{number}"))).unwrap()).objects;
        objects.into_iter().for_each(|object| *totals.entry(object.apgcode).or_insert(0) += object.count);
    }
    let search = SoupSearch::new("sum", 150).run(&on(Backend::Auto), &Limits::default()).unwrap();
    assert_eq!(
        search
            .objects()
            .into_iter()
            .map(|object| (object.apgcode, object.count))
            .collect::<std::collections::BTreeMap<_, _>>(),
        totals
    );
}

#[test]
fn soups_that_never_settle_are_listed() {
    let search = SoupSearch::new("s", 1)
        .with_rule("B1/S012345678".parse().unwrap())
        .run(&on(Backend::Auto), &Limits::default())
        .unwrap();
    let unsettled: Vec<_> = search.unsettled().into_iter().map(|soup| (soup.seed, soup.reason)).collect();
    assert_eq!(
        (search.soups(), unsettled, search.objects()),
        (1, vec![("s0".into(), life::analysis::Unsettled::OutOfBudget)], vec![])
    );
}

#[test]
fn mod_volatility_and_speed_are_the_published_ones() {
    let mods = [
        ("blinker.cells", 1u8),
        ("toad.cells", 2),
        ("glider.cells", 2),
        ("pulsar.rle", 3),
        ("tumbler.rle", 7),
        ("queen-bee-shuttle.rle", 15),
    ];
    mods.into_iter()
        .for_each(|(file, modulus)| assert_eq!(identity(&builtin(file)).modulus, Some(modulus.into()), "{file}"));
    for (file, volatility) in
        [("blinker.cells", "0.80"), ("beacon.cells", "0.25"), ("pulsar.rle", "0.73"), ("tumbler.rle", "1.00")]
    {
        assert_eq!(format!("{:.2}", identity(&builtin(file)).volatility.unwrap()), volatility);
    }
    for (file, speed) in
        [("lwss.rle", "c/2 orthogonal"), ("weekender.rle", "2c/7 orthogonal"), ("sir-robin.rle", "(2,1)c/6")]
    {
        assert_eq!(identity(&builtin(file)).speed.unwrap(), speed);
    }
    assert_eq!(identity(&pattern("bo$o$o$bo!", "B2/S")).speed.unwrap(), "c orthogonal");
}

#[test]
fn long_periods_and_late_starts_are_found() {
    assert_eq!(identity(&pattern("36o$36o!", "B36/S125")).period, Some(1022u32.into()));
    assert_eq!(identity(&pattern("56o$56o!", "B36/S125")).period, Some(32766u32.into()));
    for (file, kind, since) in [("diehard.rle", Kind::Dies, 130u32), ("r-pentomino.cells", Kind::Settles, 1103)] {
        let found = identity(&builtin(file));
        assert_eq!((found.kind, found.since), (kind, Some(since.into())));
    }
    let pi = identity(&"3o$obo$obo!".parse().unwrap());
    assert_eq!((pi.kind, pi.since, pi.period), (Kind::Oscillator, Some(173u8.into()), Some(2u8.into())));
}

#[test]
fn a_gun_aimed_at_a_distant_eater_is_not_called_growth() {
    let eater = |distance: i64| builtin("eater.rle").shifted(28 + distance, 14 + distance).unwrap();
    let eats = |eater: &Pattern| {
        let [early, late] =
            [300u32, 330].map(|generations| by_definition(&builtin("gosper.rle").union(eater).unwrap(), generations));
        early.same_cells(&late) && late.union(&builtin("gosper.rle")).unwrap().same_cells(&late)
    };
    let lane = (-8..8).find(|&lane| eats(&eater(10).shifted(lane, 0).unwrap())).unwrap();
    let found = identity(&builtin("gosper.rle").union(&eater(20_010).shifted(lane, 0).unwrap()).unwrap());
    assert_eq!((found.kind, found.period), (Kind::Oscillator, Some(30u8.into())));
}

#[test]
fn only_what_still_holds_is_given_on_a_grid_or_under_b0() {
    let found = identity(&builtin("glider.cells").with_grid(Some("T8,6".parse().unwrap())).unwrap());
    assert_eq!(
        (found.kind, found.period, found.heat, found.apgcode, found.modulus),
        (Kind::Oscillator, Some(96u8.into()), Some(4.0), None, None)
    );
    let flashing = pattern("o!", "B012345678/S");
    let found = identity(&flashing);
    assert!(by_definition(&flashing, 1u8).same_cells(&flashing));
    assert_eq!((found.period, found.heat, found.apgcode), (Some(2u8.into()), None, None));
    assert!(census(&flashing, &on(Backend::Auto), &Limits::default()).is_err());
}

#[test]
fn a_census_gives_ships_boxes_growth_and_the_unknown() {
    let found = census_of(&builtin("r-pentomino.cells"));
    assert_eq!(
        found.bounding_box.map(|bounds| [bounds.width(), bounds.height()]),
        Some([109u8, 51].map(BigUint::from))
    );
    assert_eq!(found.ships.iter().map(|ships| ships.object.count).sum::<u64>(), 6);
    for (file, direction) in [("glider.cells", "SE"), ("lwss.rle", "W"), ("sir-robin.rle", "NNW")] {
        assert_eq!(census_of(&builtin(file)).ships[0].direction, direction);
    }
    let triple = "6b2o$2bobo2bo$bob2obo$bo4b2o$2ob2o$3b2ob2o$2o4bo$bob2obo$o2bobo$2o!";
    assert_eq!(spelt(&census_of(&triple.parse().unwrap()).objects), "xs6_bd=2 xs8_32qk=2 xs4_33=1");
    let far_block = census_of(&"bo$2bo$3o1000001998$1000001996b2o$1000001996b2o!".parse().unwrap());
    assert_eq!(far_block.lifespan, Some(4_000_008_160u64.into()));
    assert_eq!(census_of(&builtin("gosper.rle")).kind, Kind::LinearGrowth);
    let chaos = census(
        &pattern("2o$o!", "B2/S").union(&builtin("acorn.rle")).unwrap(),
        &on(Backend::Auto),
        &Limits::default().with_timeout(Duration::from_millis(50)),
    )
    .unwrap();
    assert_eq!((chaos.kind, chaos.stop, chaos.lifespan), (Kind::Unknown, Some(Stop::Timeout), None));
}

#[test]
fn growth_exponents_are_the_published_ones() {
    for (file, exponent) in [("r-pentomino.cells", 0.0), ("gosper.rle", 0.99), ("max.rle", 2.0)] {
        let (mut series, mut simulation) =
            (Series::default(), life::Simulation::new(&builtin(file), &on(Backend::HashLife)).unwrap());
        for generation in (0..=30_000u32).step_by(300).map(BigUint::from) {
            simulation.advance_to(&generation, &Limits::default()).unwrap();
            series.push(&generation, &simulation.population().unwrap(), None);
        }
        assert!((series.growth_exponent().unwrap() - exponent).abs() < 0.006, "{file}");
    }
}

#[test]
fn a_distant_near_miss_is_skipped_and_a_meeting_past_2_to_the_60_is_refused() {
    let (glider, block) = (builtin("glider.cells"), builtin("block.cells"));
    let misses = (4..12)
        .map(|aside| census_of(&glider.union(&block.shifted(10i64.pow(12) + aside, 10i64.pow(12)).unwrap()).unwrap()));
    let near = (4..12).map(|aside| census_of(&glider.union(&block.shifted(100 + aside, 100).unwrap()).unwrap()));
    for (far, near) in misses.zip(near) {
        let delay = if near.lifespan == Some(0u8.into()) { 0 } else { 4 * (10u64.pow(12) - 100) };
        assert_eq!((far.lifespan, far.objects), (near.lifespan.map(|lifespan| lifespan + delay), near.objects));
    }
    let slow = builtin("copperhead.rle").union(&block.shifted(3, -(1i64 << 59)).unwrap()).unwrap();
    assert!(matches!(census(&slow, &on(Backend::Auto), &patiently()), Err(life::Error::TooLarge(_))));
}

#[test]
fn a_census_of_a_long_period_keeps_to_its_memory() {
    let found =
        census(&pattern("56o$56o!", "B36/S125"), &on(Backend::Auto).with_memory(4 << 20), &patiently()).unwrap();
    assert_eq!((found.kind, found.stop), (Kind::Unknown, Some(Stop::Memory)));
}

#[test]
fn a_census_of_many_objects_needs_memory_for_those_and_not_for_their_box() {
    let row_of = |rle: &str, count: i64, y: i64| {
        let cells = rle.parse::<Pattern>().unwrap().cells().unwrap();
        Pattern::from_cells(
            (0..count).flat_map(|number| cells.iter().map(move |cell| (cell.0 + 30 * number, cell.1 + y))),
        )
        .unwrap()
    };
    let blocks = census(&row_of("2o$2o!", 50_000, 0), &on(Backend::Auto).with_memory(192 << 20), &patiently()).unwrap();
    assert_eq!(spelt(&blocks.objects), "xs4_33=50000");
    let departing = row_of("3o!", 5000, 0).union(&row_of("bo$2bo$3o!", 5000, 30)).unwrap();
    assert_eq!(spelt(&census_of(&departing).objects), "xp2_7=5000 xq4_153=5000");
}
