//! Collisions.

use super::*;
use life::ErrorKind;
use life::analysis::{Collider, Collision, census};
use std::collections::BTreeSet;

fn all(collider: Collider) -> Vec<Collision> {
    collider.run(&settings(), &Limits::default()).unwrap().collisions
}

#[test]
fn two_gliders_collide_as_the_life_lexicon_says() {
    let collider = Collider::new(&load("glider"), &load("glider"));
    let collisions = all(collider.clone());
    let is_head_on = |it: &&Collision| it.placing.to_string().contains("rot180");
    assert_eq!((collisions.len(), collisions.iter().filter(is_head_on).count()), (71, 33));
    let (honey_farm, traffic_light) = ("7o!@gen20", "3o$bo!@gen20");
    let products = [
        ("xs0_0", 28),
        ("block", 6),
        (honey_farm, 5),
        ("blinker", 3),
        (traffic_light, 3),
        ("glider", 2),
        ("xs8_6996", 2),
    ];
    for (product, ways) in products.into_iter().chain(["beehive", "boat", "loaf", "eater"].map(|name| (name, 1))) {
        assert_eq!(all(collider.clone().making(&load(product)).cleanly()).len(), ways, "{product}");
    }
    let has_a_loaf = |it: &&Collision| it.objects.iter().any(|object| object.name == Some("loaf"));
    assert_eq!(all(collider.making(&load("loaf"))).len(), collisions.iter().filter(has_a_loaf).count());
    for collision in collisions {
        let placed = load("glider").union(&load(&format!("glider@{}", collision.placing))).unwrap();
        assert!(placed.same_cells(&collision.pattern));
        let census = census(&load(&collision.rle), &settings(), &Limits::default()).unwrap();
        assert_eq!((census.lifespan, census.objects), (collision.lifespan, collision.objects));
    }
}

/// The cells just before two objects first act on each other, in the least of their orientations.
fn first_contact(alone: [&[Cells]; 2], like: &Pattern) -> Option<Cells> {
    let both = |time: usize| -> Cells { alone[0][time].clone().into_iter().chain(alone[1][time].clone()).collect() };
    let are_near = |time: usize| {
        alone[0][time].keys().any(|a| alone[1][time].keys().any(|b| (a.0 - b.0).abs().max((a.1 - b.1).abs()) <= 2))
    };
    let times = 0..alone[0].len() - 1;
    let time = times
        .filter(|&time| are_near(time))
        .find(|&time| history(&pattern_of(&both(time), like), 1)[1] != both(time + 1))?;
    TURNS.iter().map(|(_, turn)| with_corner(&mapped(&both(time), turn), (0, 0))).min()
}

#[test]
fn the_ways_are_those_that_trying_every_start_finds() {
    const LONG_ENOUGH: u64 = 170;
    for (rule, other, period) in
        [("B3/S23", "block", 1), ("B3/S23", "blinker", 2), ("B36/S23", "boat", 1), ("B3/S23", "lwss", 4)]
    {
        let (glider, other) = (under(rule, "glider"), under(rule, other));
        let flight = history(&glider, LONG_ENOUGH);
        let mut expected = BTreeSet::new();
        for phase in history(&other, period - 1) {
            for (_, turn) in TURNS {
                let course = history(&pattern_of(&mapped(&phase, turn), &other), LONG_ENOUGH);
                // It is near the glider halfway through.
                let (middle, target) = (corner(&course[85]), corner(&flight[85]));
                for (x, y) in (-11..=9).flat_map(|x| (-11..=9).map(move |y| (x, y))) {
                    let by = (target.0 - middle.0 + x, target.1 - middle.1 + y);
                    let course: Vec<Cells> =
                        course.iter().map(|cells| mapped(cells, |x, y| (x + by.0, y + by.1))).collect();
                    expected.extend(first_contact([&flight, &course], &glider));
                }
            }
        }
        let contact = |collision: &Collision| {
            let second = collision.pattern.difference(&glider).unwrap();
            first_contact([&flight, &history(&second, LONG_ENOUGH)], &glider).unwrap()
        };
        let found: Vec<Cells> = all(Collider::new(&glider, &other)).iter().map(contact).collect();
        assert_eq!(found.len(), expected.len(), "{other}");
        assert_eq!(found.into_iter().collect::<BTreeSet<_>>(), expected, "{other}");
    }
}

#[test]
fn a_stamp_collection_holds_every_collision_apart() {
    let found = Collider::new(&load("glider"), &load("block")).run(&settings(), &Limits::default()).unwrap();
    let collection = found.stamp_collection(&settings()).unwrap();
    let listed = life::analysis::objects(&collection, 0u8, None, &settings(), &Limits::default()).unwrap().objects;
    assert_eq!(listed.iter().map(|object| &object.population).sum::<life::BigUint>(), (6 * 9u8).into());
}

#[test]
fn what_cannot_collide_is_refused() {
    let refusal = |first: Pattern, second: Pattern| {
        Collider::new(&first, &second).run(&settings(), &Limits::default()).unwrap_err().kind()
    };
    assert_eq!(refusal(load("block"), load("blinker")), ErrorKind::Invalid);
    assert_eq!(refusal(load("glider"), load("gosper")), ErrorKind::Invalid);
    assert_eq!(refusal(load("glider"), Pattern::default()), ErrorKind::Invalid);
    assert_eq!(refusal(load("glider"), load("bug")), ErrorKind::DifferentRules);
    assert_eq!(refusal(under("B02/S", "glider"), under("B02/S", "block")), ErrorKind::Unsupported);
}
