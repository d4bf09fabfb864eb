//! The search by rows, on ships of many speeds that small seeds become under random rules.

use super::{canonical, canonical_set, lively_rule, run, ship};
use crate::common::random_cells;
use fastrand::Rng;
use life::search::{Method, Outcome, Wanted};
use life::{Pattern, Rule};
use std::collections::BTreeMap;

/// A ship that moves up or down.
struct KnownShip {
    pattern: Pattern,
    period: u32,
    distance: u32,
    /// The box that holds the generations of one period.
    size: [u32; 2],
}

impl KnownShip {
    /// Returns the ship that a pattern is, if it is one that is slower than light and has a period of up to 8.
    fn of(pattern: Pattern) -> Option<Self> {
        let (key, step) = (pattern.key().unwrap(), 1 + usize::from(pattern.rule().has_b0()));
        let later = |generations: u32| pattern.advanced(generations).unwrap();
        let period = (0..=8).step_by(step).skip(1).find(|&period| later(period).key().unwrap() == key)?;
        let (first, last) = (pattern.bounding_box()?, later(period).bounding_box()?);
        let distance = u32::try_from((last.y_min() - first.y_min()).magnitude()).unwrap();
        (first.x_min() == last.x_min() && (1..period).contains(&distance)).then_some(())?;
        let cells = (0..period).flat_map(|generation| later(generation).cells().unwrap());
        let bounds = Pattern::from_cells(cells).unwrap().bounding_box()?;
        let size = [bounds.width(), bounds.height()].map(|side| side.try_into().unwrap());
        Some(Self { pattern, period, distance, size })
    }
}

/// Returns an isotropic rule with few births, under which a seed seldom explodes.
fn sparse_rule(rng: &mut Rng) -> Rule {
    let counts = ["1ce", "2ceakin", "3ceakinyqjr", "4ceakinyqjrtwz", "5ceakinyqjr"];
    let mut some = |counts: &[&str], share: f32| -> String {
        let one = |all: &&str| {
            let letters: String = all[1..].chars().filter(|_| rng.f32() < share).collect();
            if letters.is_empty() { letters } else { format!("{}{letters}", &all[..1]) }
        };
        counts.iter().map(one).collect()
    };
    format!("B{}/S{}", some(&counts[1..], 0.4), some(&counts, 0.35)).parse().unwrap()
}

/// Returns up to `most` ships for each distance and period, each under another rule.
fn known_ships(rules: u64, most: usize) -> BTreeMap<[u32; 2], Vec<KnownShip>> {
    let mut ships: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for seed in 0..rules {
        let rng = &mut Rng::with_seed(seed);
        let rule = if seed % 4 == 0 { lively_rule(rng) } else { sparse_rule(rng) };
        let seeds =
            (0..40).filter(|_| rule.states() == 2).map(|_| random_cells(rng, [0, 0], [3, 3]).with_rule(rule.clone()));
        let mut found = seeds.filter_map(|seed| KnownShip::of(seed.advanced(4u8).unwrap()));
        if let Some(known) = found.find(|known| known.size[0] * known.size[1] * known.period <= 200) {
            let alike = ships.entry([known.distance, known.period]).or_default();
            alike.push(known);
            alike.truncate(most);
        }
    }
    ships
}

#[test]
fn rows_find_known_ships_and_all_that_backtracking_does() {
    let ships = known_ships(12_000, 6);
    for speed in [[1, 2], [1, 3], [1, 4], [2, 4], [2, 6], [2, 8]] {
        assert!(ships.contains_key(&speed), "no ship of {speed:?} is among {:?}", ships.keys());
    }
    // Random seeds seldom give a ship above c/2.
    let fast = "x = 0, y = 0, rule = B2acn3ceyqjr4eiqwz/S1ce2k3akq4cqrtw\n2bo$2bo2$2bo$2bo$obobo$bobo$2bo!";
    let fast = KnownShip::of(fast.parse().unwrap()).unwrap();
    for KnownShip { pattern, period, distance, size: [width, height] } in ships.into_values().flatten().chain([fast]) {
        let search = ship(&format!("{distance}c/{period}")).with_rule(pattern.rule().clone());
        assert_eq!(run(&search.clone().with_width(width)).outcome(), Outcome::Found, "{pattern}");
        for symmetry in ["asymmetric", "odd", "even", "gutter"] {
            let search = search.clone().with_size(width, height).with_symmetry(symmetry.parse().unwrap());
            let search = search.wanting(Wanted::All);
            let Ok(by_rows) = search.run(&Default::default(), &Default::default()) else { continue };
            let by_cells = run(&search.with_method(Method::Backtracking));
            assert!(canonical_set(&by_rows, period) == canonical_set(&by_cells, period), "{symmetry}: {pattern}");
            let is_listed = canonical_set(&by_rows, period).contains(&canonical(&pattern, period));
            assert!(is_listed || symmetry != "asymmetric" || !super::is_one_object(&pattern), "{pattern}");
        }
    }
}

#[test]
fn wide_rows_find_the_ships_that_narrow_ones_do() {
    for KnownShip { pattern, period, distance, size: [_, height] } in known_ships(1000, 2).into_values().flatten() {
        let search = ship(&format!("{distance}c/{period}")).with_rule(pattern.rule().clone());
        // Each width from 7 on has tables of another size.
        for width in (7..=12).filter(|&width| period <= 4 && height <= 4 && (width <= 10 || period == 2)) {
            assert_eq!(run(&search.clone().with_width(width)).outcome(), Outcome::Found, "{width}: {pattern}");
        }
    }
}
