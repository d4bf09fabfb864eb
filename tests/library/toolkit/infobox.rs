//! The figures of an infobox, and names.

use super::*;
use life::analysis::{Identity, Symmetry, identify};
use life::source::Builtin;
use life::{BigUint, Rule};
use std::collections::BTreeSet;

fn identity(pattern: &Pattern) -> Identity {
    identify(pattern, &settings(), &Limits::default()).unwrap()
}

/// With their periods.
fn periodic() -> Vec<(Pattern, u64)> {
    let mixed_periods =
        load("blinker").union(&load("pulsar@10,0")).unwrap().union(&load("pentadecathlon@40,0")).unwrap();
    let of_life = [
        ("block", 1),
        ("beacon", 2),
        ("pulsar", 3),
        ("galaxy", 8),
        ("tumbler", 14),
        ("queen-bee-shuttle", 30),
        ("glider", 4),
        ("lwss", 4),
    ];
    let others =
        [(mixed_periods, 30), (load("wireworld@gen30"), 6), (under("B0/S", "o!"), 2), (under("AntiLife", "toad"), 2)];
    of_life.map(|(name, period)| (load(name), period)).into_iter().chain(others).collect()
}

#[test]
fn the_figures_are_those_of_the_phases_as_sets() {
    for (pattern, period) in periodic() {
        let (found, phases) = (identity(&pattern), history(&pattern, period - 1));
        let populations = || phases.iter().map(|phase| BigUint::from(phase.len()));
        assert_eq!((&found.min_population, &found.max_population), (&populations().min(), &populations().max()));
        let ever: Cells = phases.iter().flatten().map(|(&cell, &state)| (cell, state)).collect();
        let bounds = found.bounding_box.unwrap();
        let sides = [bounds.width(), bounds.height()].map(|side| i64::try_from(side).unwrap());
        if found.speed.is_some() {
            assert_eq!(
                sides.map(Some),
                [phases.iter().map(|it| size(it).0).max(), phases.iter().map(|it| size(it).1).max()]
            );
            assert_eq!((found.rotor, found.strict_volatility), (None, None));
            continue;
        }
        assert_eq!(Some(bounds), pattern_of(&ever, &pattern).bounding_box());
        if pattern.rule().to_string() == "B0/S" {
            continue;
        }
        let period_of = |cell: &(i64, i64)| {
            let repeats_after = |&shift: &usize| {
                (0..phases.len()).all(|at| phases[at].get(cell) == phases[(at + shift) % phases.len()].get(cell))
            };
            (1..).find(repeats_after).unwrap() as u64
        };
        let count = |period: u64| ever.keys().filter(|cell| period_of(cell) == period).count();
        assert_eq!(
            (found.stator, found.rotor),
            (Some(count(1).into()), Some((ever.len() - count(1)).into())),
            "{pattern}"
        );
        let at_full_period = if period == 1 { 0 } else { count(period) };
        assert_eq!(found.strict_volatility, Some(at_full_period as f64 / ever.len() as f64), "{pattern}");
    }
}

/// The nine cells of a square, in reading order, are the bits of its number from the highest down.
fn square(number: usize) -> [[bool; 3]; 3] {
    std::array::from_fn(|y| std::array::from_fn(|x| number >> (8 - 3 * y - x) & 1 != 0))
}

/// The same but for the opposite outcome of one square in all its orientations.
fn toggled(rule: &Rule, images: &BTreeSet<usize>) -> Rule {
    const BASE_64: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let bit = |number: usize| number < 512 && rule.next_state(square(number)) != images.contains(&number);
    let digit = |first: usize| {
        BASE_64[(first..first + 6).fold(0, |digit, number| digit << 1 | usize::from(bit(number)))] as char
    };
    format!("MAP{}", (0..512).step_by(6).map(digit).collect::<String>()).parse().unwrap()
}

#[test]
fn an_object_works_under_its_least_and_greatest_rule_and_under_none_a_transition_beyond() {
    let turned = |number: usize, turn: fn(i64, i64) -> (i64, i64)| {
        let cells =
            (0..9).filter(|place| number >> (8 - place) & 1 != 0).map(|place| turn(place % 3 - 1, place / 3 - 1));
        cells.map(|(x, y)| 1usize << (4 - 3 * y - x)).sum()
    };
    let transitions: BTreeSet<BTreeSet<usize>> =
        (0..512).map(|number| TURNS.map(|(_, turn)| turned(number, turn)).into()).collect();
    assert_eq!(transitions.len(), 102);
    for (pattern, period) in
        periodic().into_iter().filter(|(pattern, period)| pattern.rule().states() == 2 && *period <= 8)
    {
        let (found, phases) = (identity(&pattern), history(&pattern, period));
        let works_under = |rule: Rule| {
            let backgrounds = |rule: &Rule| [0, 511].map(|number| rule.has_b0() && rule.next_state(square(number)));
            backgrounds(&rule) == backgrounds(pattern.rule())
                && history(&pattern.clone().with_rule(rule), period) == phases
        };
        for (limit, is_greatest) in [(found.min_rule.unwrap(), false), (found.max_rule.unwrap(), true)] {
            assert!(works_under(limit.clone()), "{pattern} under {limit}");
            for images in
                transitions.iter().filter(|images| limit.next_state(square(*images.first().unwrap())) != is_greatest)
            {
                assert!(!works_under(toggled(&limit, images)), "{pattern} beyond {limit} by {images:?}");
            }
        }
    }
}

#[test]
fn generations_has_ranges_too() {
    let ship = Pattern::from_states("/2/3".parse().unwrap(), [(0, 0, 1), (1, 0, 1), (0, 1, 2), (1, 1, 2)]).unwrap();
    let found = identity(&ship);
    assert_eq!(found.min_rule.unwrap().to_string(), "/2a/3");
    assert_eq!(history(&ship.clone().with_rule(found.max_rule.unwrap()), 3), history(&ship, 3));
}

#[test]
fn a_symmetric_soup_has_its_symmetry() {
    let names = "C1 C2_1 C2_2 C2_4 C4_1 C4_4 D2_x D2_+1 D2_+2 D4_+1 D4_+2 D4_+4 D4_x1 D4_x4 D8_1 D8_4";
    for symmetry in names.split(' ').map(|name| name.parse::<Symmetry>().unwrap()) {
        for turn in ["same", "rot90"] {
            let soup = Loader::default().with_symmetry(symmetry).load(format!("soup:k@{turn}")).unwrap().document;
            // Under this rule it is a still life.
            let frozen = soup.pattern().clone().with_rule("B/S012345678".parse().unwrap());
            assert_eq!(identity(&frozen).symmetry, Some(symmetry));
        }
    }
}

#[test]
fn every_builtin_has_a_name_wherever_it_lies() {
    // A name needs no more than a look.
    for builtin in Builtin::all() {
        let limits = Limits::default().with_timeout(std::time::Duration::from_millis(20));
        let placed = load(&format!("{}@rot90,50,-8", builtin.name()));
        assert!(identify(&placed, &settings(), &limits).unwrap().name.is_some(), "{}", builtin.name());
    }
    for (name, full_name) in
        [("weekender@gen3", "weekender"), ("copperhead@gen1", "copperhead"), ("sir-robin@gen5", "Sir Robin")]
    {
        assert_eq!(identity(&load(name)).name, Some(full_name));
    }
}

#[test]
fn an_object_keeps_its_name_where_it_behaves_alike() {
    let name = |rule: &str, object: &str| identity(&under(rule, object)).name;
    assert_eq!([name("tlife", "block"), name("HighLife", "glider")], [Some("block"), Some("glider")]);
}
