//! What is there now, and the ash of what has not settled.

use super::*;
use life::analysis::{Kind, Object, PlacedObject, census, objects};
use life::format::ReadOptions;
use life::{BigUint, ErrorKind};
use std::time::Duration;

fn listed(pattern: &Pattern, generations: impl Into<BigUint>) -> Vec<PlacedObject> {
    objects(pattern, generations, None, &settings(), &Limits::default()).unwrap().objects
}

fn names(objects: &[PlacedObject]) -> Vec<&str> {
    objects.iter().map(|object| object.name.unwrap_or(&object.apgcode)).collect()
}

fn counted(objects: &[Object]) -> Vec<(u64, &str)> {
    objects.iter().map(|object| (object.count, object.name.unwrap_or(&object.apgcode))).collect()
}

#[test]
fn the_objects_of_ash_are_those_of_its_census_and_their_placings_make_it_again() {
    let mut compared = 0;
    for (seed, rule) in (0..24).zip(["B3/S23", "B36/S23", "B3/S2-i34q", "23/3/3", "B2-a/S12"].into_iter().cycle()) {
        let soup = random_cells(&mut Rng::with_seed(seed), [0, 0], [12, 12]).with_rule(rule.parse().unwrap());
        let census = census(&soup, &settings(), &Limits::default().with_timeout(Duration::from_secs(20))).unwrap();
        let generation = census.lifespan.unwrap_or_else(|| panic!("seed {seed} does not settle")) + 200u8;
        let found = listed(&soup, generation.clone());
        for object in &census.objects {
            assert_eq!(
                found.iter().filter(|it| it.apgcode == object.apgcode).count() as u64,
                object.count,
                "seed {seed}"
            );
        }
        let loader = Loader::new(ReadOptions::default().with_rule(soup.rule().clone()));
        let place = |it: &PlacedObject| loader.load(format!("{}@{}", it.apgcode, it.placing().unwrap())).unwrap();
        let mut rebuilt: Vec<_> = found.iter().flat_map(|it| cells_of(place(it).document.pattern())).collect();
        rebuilt.sort_unstable();
        assert!(rebuilt.into_iter().eq(cells_of(&soup.advanced(generation).unwrap())), "seed {seed}");
        compared += found.len();
    }
    assert!(compared > 50, "{compared}");
}

#[test]
fn an_oscillator_stays_whole_in_every_phase_beside_something_active() {
    for (name, period) in [("queen-bee-shuttle", 30), ("pentadecathlon", 15), ("pulsar", 3), ("galaxy", 8)] {
        for phase in 0..period {
            let both = load(&format!("{name}@gen{phase}")).union(&load("r-pentomino@600,600")).unwrap();
            let found = listed(&both, 0u8);
            assert!(found.len() == 2 && found[0].apgcode.starts_with(&format!("xp{period}_")), "{name}: {found:?}");
            assert_eq!((found[1].name, &found[1].x, &found[1].population), (Some("active"), &600.into(), &5u8.into()));
        }
    }
}

#[test]
fn objects_that_have_yet_to_meet_and_those_any_distance_apart_are_listed() {
    assert_eq!(names(&listed(&load("glider").union(&load("block@9,9")).unwrap(), 0u8)), ["glider", "block"]);
    let far = listed(&load("r-pentomino"), life::parse_count("10^40").unwrap());
    assert_eq!((far.len(), names(&far).iter().filter(|&&name| name == "glider").count()), (25, 6));
    assert_eq!(names(&listed(&load("bug"), 1000u32)).len(), 1);
    let refusal = |name: &str| objects(&load(name), 0u8, None, &settings(), &Limits::default()).unwrap_err().kind();
    assert_eq!(refusal("gosper@gen1e12"), ErrorKind::TooLarge);
    assert_eq!(refusal("x=0,y=0,rule=B02/S\no!"), ErrorKind::Unsupported);
}

#[test]
fn a_census_of_growth_tells_what_is_emitted() {
    let partial = |name: &str| {
        let found = census(&load(name), &settings(), &Limits::default()).unwrap();
        assert!(found.kind == Kind::LinearGrowth && found.objects.is_empty());
        found.partial.unwrap()
    };
    let beside_ash = partial(&load("gosper").union(&load("pulsar@-40,0")).unwrap().to_string());
    assert_eq!((counted(&beside_ash.objects), beside_ash.active_population), (vec![(1, "pulsar")], 36u8.into()));
    // As the Life Lexicon has them.
    for (name, period, emits) in
        [("gosper", 30u32, (1, "glider")), ("block-layer", 288, (8, "block")), ("space-rake", 20, (1, "glider"))]
    {
        let partial = partial(name);
        assert_eq!((partial.period, counted(&partial.emits.unwrap())), (Some(period.into()), vec![emits]));
    }
}

#[test]
fn a_long_period_is_found_however_much_lies_elsewhere() {
    let block = |number: i64| {
        [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, y)| (x + number % 100 * 60, y + 500 + number / 100 * 60))
    };
    let field = Pattern::from_cells((0..10_000).flat_map(block)).unwrap();
    // Achim's p144.
    let oscillator = load(
        "2o24b2o$2o24b2o$18b2o$17bo2bo$18b2o$14bo$13bobo$12bo3bo$12bo2bo2$12bo2bo$11bo3bo$12bobo$13bo$8b2o$7bo2bo$8b2o$\
         2o24b2o$2o24b2o!",
    );
    let found = listed(&oscillator.union(&field).unwrap(), 0u8);
    assert_eq!((found.len(), found[0].name), (10_001, Some("Achim's p144")));
}

#[test]
fn a_census_is_the_same_anywhere_on_the_plane() {
    let census_of = |name: &str| census(&load(name), &settings(), &Limits::default());
    let (near, far) = (census_of("r-pentomino@0,0").unwrap(), census_of("r-pentomino@1e30,0").unwrap());
    assert_eq!((far.lifespan, far.objects), (Some(1103u32.into()), near.objects));
    assert_eq!(far.bounding_box.unwrap().x_min() - near.bounding_box.unwrap().x_min(), 10i128.pow(30).into());
}
