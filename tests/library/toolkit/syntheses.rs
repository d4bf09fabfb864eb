//! Collisions of three gliders, slow salvos, rewinding, and the way from a soup to a reaction.

use super::{cells_of, history, load, settings};
use crate::common::{by_definition, random_cells};
use fastrand::Rng;
use life::analysis::{Collider, Collisions, Condition, Isolator, Search, census};
use life::run::Run;
use life::{Limits, Pattern};
use std::collections::BTreeSet;

fn run(collider: Collider) -> Collisions {
    collider.run(&settings(), &Limits::default()).unwrap()
}

fn three_gliders() -> Collider {
    let glider = load("glider");
    Collider::new(&glider, &glider).and(&glider)
}

type Cells = Vec<(i64, i64)>;

/// A glider's cells from generation `-BEFORE` on.
type Flight = Vec<Cells>;
/// The generations before a first meeting in which gliders can pass near each other.
const BEFORE: usize = 40;

fn pattern(flights: &[&Flight], time: usize) -> Pattern {
    Pattern::from_cells(flights.iter().flat_map(|flight| flight[time].iter().copied())).unwrap()
}

/// Returns whether the next generation of some gliders is not what each becomes alone.
fn clash(flights: &[&Flight], time: usize) -> bool {
    let is_near = |ours: &Cells, theirs: &Cells| {
        ours.iter().any(|a| theirs.iter().any(|b| (a.0 - b.0).abs() <= 2 && (a.1 - b.1).abs() <= 2))
    };
    let mut pairs = (0..flights.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    pairs.any(|(a, b)| is_near(&flights[a][time], &flights[b][time])) && {
        let [now, next] = [time, time + 1].map(|time| pattern(flights, time));
        let is_whole = |pattern: &Pattern| pattern.population() == (5 * flights.len()).into();
        !is_whole(&now) || !is_whole(&next) || !now.advanced(1u8).unwrap().same_cells(&next)
    }
}

#[test]
fn three_gliders_that_meet_at_once_are_those_of_a_plain_enumeration() {
    let flight = |start: &Pattern| -> Flight {
        (0..=BEFORE + 1).map(|time| start.advanced(time).unwrap().cells().unwrap()).collect()
    };
    let mut shapes = Vec::new();
    for (turn, phase) in
        ["same", "rot90", "rot180", "rot270"].iter().flat_map(|turn| (0..4).map(move |phase| (turn, phase)))
    {
        shapes.push(flight(&load(&format!("glider@gen{phase},{turn}"))));
    }
    let at = |shape: &Flight, (x, y): (i64, i64)| -> Flight {
        let first = shape[BEFORE][0];
        shape
            .iter()
            .map(|cells| cells.iter().map(|cell| (cell.0 - first.0 + x, cell.1 - first.1 + y)).collect())
            .collect()
    };
    let is_free = |flights: &[&Flight]| !(0..BEFORE).rev().any(|time| clash(flights, time));
    let mut expected = BTreeSet::new();
    // One of the three has a common neighbour with each of the others, and a turn makes it the first.
    for first in shapes[..4].iter().map(|shape| at(shape, (0, 0))) {
        let places = || (-7..=7).flat_map(|x| (-5..=5).map(move |y| (x, y)));
        let others = shapes.iter().flat_map(|shape| places().map(|place| at(shape, place)));
        let is_near = |other: &Flight| {
            other[BEFORE].iter().any(|a| first[BEFORE].iter().any(|b| (a.0 - b.0).abs() <= 2 && (a.1 - b.1).abs() <= 2))
        };
        let near: Vec<Flight> = others.filter(|other| is_near(other) && is_free(&[&first, other])).collect();
        for (second, third) in
            near.iter().enumerate().flat_map(|(number, a)| near[..number].iter().map(move |b| (a, b)))
        {
            let all = [&first, second, third];
            let next = pattern(&all, BEFORE).advanced(1u8).unwrap();
            let takes_part = |one: usize| {
                let rest: Vec<&Flight> = (0..3).filter(|&other| other != one).map(|other| all[other]).collect();
                let apart = pattern(&rest, BEFORE).advanced(1u8).unwrap();
                let alone = pattern(&[all[one]], BEFORE + 1);
                !apart.union(&alone).unwrap().same_cells(&next) || !apart.intersection(&alone).unwrap().is_empty()
            };
            if (0..3).all(takes_part) && is_free(&[second, third]) && is_free(&all) {
                expected.insert(pattern(&all, BEFORE).symmetric_key().unwrap());
            }
        }
    }
    let found = run(three_gliders().with_delay(0));
    let keys = |start: &Pattern| {
        (0..60u8).map(|time| start.advanced(time).unwrap().symmetric_key().unwrap()).collect::<Vec<_>>()
    };
    let hits: Vec<Vec<u8>> = found
        .collisions
        .iter()
        .filter_map(|it| keys(&it.pattern).into_iter().find(|key| expected.contains(key)))
        .collect();
    assert_eq!(
        (hits.iter().collect::<BTreeSet<_>>().len(), hits.len()),
        (expected.len(), hits.len().min(expected.len()))
    );
    assert_eq!(found.ways as usize, expected.len());
}

#[test]
fn three_gliders_make_what_lifewiki_says_and_come_from_infinity() {
    let all = run(three_gliders());
    for name in ["pentadecathlon", "lwss", "pulsar", "bi-pond"] {
        let code = life::analysis::apgcode(&load(name), &settings(), &Limits::default()).unwrap().unwrap();
        let is_clean = |way: &&life::analysis::Collision| match &way.objects[..] {
            [only] => only.apgcode == code || name == "bi-pond" && (only.name, only.count) == (Some("pond"), 2),
            _ => false,
        };
        let way = all.collisions.iter().find(is_clean).unwrap_or_else(|| panic!("{name}"));
        let placed =
            [&way.placing].into_iter().chain(&way.further_placings).map(|placing| load(&format!("glider@{placing}")));
        assert!(placed.fold(load("glider"), |all, glider| all.union(&glider).unwrap()).same_cells(&way.pattern));
        let far = way.pattern.rewound(200u8, &settings(), &Limits::default()).unwrap();
        assert!(by_definition(&far, 200u8).same_cells(&way.pattern));
    }
    // Luka Okanishi's synthesis of the switch engine, which is not stabilised and so settles.
    let switch_engine = load("obo$b2o$bo6bo$7bo$7b3o$11b2o$11bobo$11bo!");
    let ash = census(&switch_engine, &settings(), &Limits::default()).unwrap().objects;
    assert!(all.collisions.iter().any(|way| way.objects == ash), "a switch engine");
}

#[test]
fn no_cell_counts_for_two_products_however_they_are_spelled() {
    for spellings in
        [["bi-block", "bi-block@rot90", "bi-block@5,5"], ["traffic-light", "traffic-light@gen1", "traffic-light@2,0"]]
    {
        let first = load(spellings[0]);
        let rles = spellings.map(|second| {
            let found = run(three_gliders().with_delay(0).making(&first).making(&load(second))).collisions;
            for way in &found {
                let search = life::analysis::Search::new(&first).after(way.lifespan.clone().unwrap() + 100u8);
                assert!(search.run(&way.pattern, &settings(), &Limits::default()).unwrap().count >= 2u8.into());
            }
            found.into_iter().map(|way| way.rle).collect::<Vec<_>>()
        });
        assert!(!rles[0].is_empty() && rles[0] == rles[1] && rles[0] == rles[2]);
    }
}

#[test]
fn shards_of_collisions_add_up() {
    let rles =
        |collider: Collider| run(collider.with_delay(2)).collisions.into_iter().map(|way| way.rle).collect::<Vec<_>>();
    let mut parts = ["1/2", "2/2"].map(|shard| rles(three_gliders().with_shard(shard.parse().unwrap()))).concat();
    let mut whole = rles(three_gliders());
    [&mut parts, &mut whole].into_iter().for_each(|all| all.sort());
    assert_eq!(parts, whole);
}

#[test]
fn a_slow_salvo_is_the_shortest_and_leaves_its_product() {
    let salvos = |product: &str, ships| {
        run(Collider::new(&load("glider"), &load("block")).slowly(ships).making(&load(product)).cleanly())
    };
    // One glider moves a block by (2, 1), and makes no lone beehive.
    assert!(salvos("block", 3).collisions.iter().all(|way| way.further_placings.is_empty()));
    assert!(salvos("beehive", 1).collisions.is_empty());
    let found = salvos("beehive", 4).collisions;
    assert!(!found.is_empty());
    for way in found {
        let left = way.pattern.advanced(way.lifespan.unwrap()).unwrap();
        assert_eq!(left.symmetric_key().unwrap(), load("beehive").symmetric_key().unwrap());
        assert!(salvos("beehive", way.further_placings.len() as u32).collisions.is_empty());
    }
}

#[test]
fn only_periodic_objects_that_have_not_met_are_rewound() {
    let rewound = |pattern: &Pattern, generations: u64| pattern.rewound(generations, &settings(), &Limits::default());
    let fleet = ["glider", "lwss@gen1,30,-20", "pulsar@-40,30"]
        .map(load)
        .into_iter()
        .reduce(|a, b| a.union(&b).unwrap())
        .unwrap();
    assert!(by_definition(&rewound(&fleet, 77).unwrap(), 77u8).same_cells(&fleet));
    let behind = load("glider").union(&load("block@-10,-10")).unwrap();
    assert!(rewound(&behind, 8).is_ok());
    for pattern in [behind, load("r-pentomino")] {
        assert!(rewound(&pattern, 80).unwrap_err().to_string().contains("search parent"));
    }
}

fn first_generation(soup: &Pattern, condition: Condition, bound: u64) -> Option<u64> {
    let report = Run::by(bound).until(condition).execute(soup.clone().into(), &settings(), &Limits::default()).unwrap();
    report.met.unwrap().then(|| report.summary.generation.try_into().unwrap())
}

#[test]
fn a_wait_for_an_object_or_a_state_ends_where_a_look_at_every_generation_does() {
    for seed in 0..30 {
        let rng = &mut Rng::with_seed(seed);
        let rule = ["B3/S23", "345/2/4", "LifeHistory"][seed as usize % 3].parse().unwrap();
        let soup = random_cells(rng, [0, 0], [8, 8]).with_rule(rule);
        let (generations, state, cell) =
            (history(&soup, 70), rng.u8(..soup.rule().states().min(3) as u8), (rng.i64(-6..14), rng.i64(-6..14)));
        let expected = generations.iter().position(|cells| cells.get(&cell).copied().unwrap_or(0) == state);
        let condition = format!("state:{state}:{},{}", cell.0, cell.1).parse().unwrap();
        assert_eq!(first_generation(&soup, condition, 70), expected.map(|at| at as u64), "seed {seed}");
        let count = |generation: u64| {
            Search::new(&load("block")).after(generation).run(&soup, &settings(), &Limits::default()).unwrap().count
        };
        let expected = (0..=70).find(|&generation| count(generation) > 0u8.into());
        assert_eq!(first_generation(&soup, Condition::Contains(load("block")), 70), expected, "seed {seed}");
    }
    assert_eq!(first_generation(&load("r-pentomino"), Condition::Contains(load("pulsar")), 1 << 60), None);
    // The glider is untouched beside the block only in passing, long after all has settled.
    let pair = load("glider").union(&load("block@0,9")).unwrap();
    assert_eq!(
        first_generation(
            &pair.rewound(4000u32, &settings(), &Limits::default()).unwrap(),
            Condition::Contains(pair),
            1 << 60
        ),
        Some(4000)
    );
}

#[test]
fn a_touching_copy_needs_only_its_own_cells() {
    for seed in 0..20 {
        let (soup, needle) = (random_cells(&mut Rng::with_seed(seed), [-40, 20], [70, 50]), load("2o$b2o$o!"));
        let (cells, own) = (cells_of(&soup), needle.cells().unwrap());
        let expected =
            cells.keys().filter(|(x, y)| own.iter().all(|(dx, dy)| cells.contains_key(&(x + dx, y + dy)))).count();
        assert_eq!(
            Search::new(&needle).exact().touching().run(&soup, &settings(), &Limits::default()).unwrap().count,
            expected.into()
        );
    }
}

#[test]
fn an_isolated_part_is_of_the_run_and_makes_the_object_in_its_place() {
    for (soup, name) in [("acorn", "mango"), ("soup:k_bench42", "integral-sign"), ("r-pentomino", "loaf")] {
        let part = Isolator::new(&load(name)).run(&load(soup), &settings(), &Limits::default()).unwrap().unwrap();
        assert!(part.pattern.difference(&load(soup).advanced(part.generation.clone()).unwrap()).unwrap().is_empty());
        let lead = &part.appears - &part.generation;
        let made =
            Search::new(&load(name)).after(lead.clone()).run(&part.pattern, &settings(), &Limits::default()).unwrap();
        assert!(lead >= 10u8.into() && part.population < 60 && made.matches.unwrap().contains(&part.pose), "{name}");
    }
    assert!(Isolator::new(&load("pulsar")).run(&load("acorn"), &settings(), &Limits::default()).unwrap().is_none());
}

#[test]
fn a_wait_for_a_state_sees_a_live_background_and_ends_once_the_ships_have_left() {
    let wait = |pattern: &Pattern, text: &str| first_generation(pattern, text.parse().unwrap(), 1 << 60);
    assert_eq!(wait(&load("glider").with_rule("B03/S23".parse().unwrap()), "state:1:50,50"), Some(1));
    let leaving = load("bo$2bo$3o!").union(&load("block@-20,0")).unwrap();
    assert_eq!([wait(&leaving, "state:1:-5,-5"), wait(&leaving, "state:0:-20,0")], [None, None]);
    let arrival = history(&leaving, 1300).iter().position(|cells| cells.contains_key(&(300, 301)));
    assert_eq!(wait(&leaving, "state:1:300,301"), Some(arrival.unwrap() as u64));
}
