//! Searches for patterns. "None" is a claim of proof, so every method is held to trying all patterns.

mod brute_force;
mod catalysts;
mod known;
mod long;
mod planted;
mod refusals;
mod rows;
mod rules;

use crate::common::random_rule;
use fastrand::Rng;
use life::search::{Findings, Method, Search};
use life::{Limits, Pattern, Rule, Settings};
use std::collections::BTreeSet;

/// The methods that this build has for a search in a box.
const METHODS: &[Method] = if cfg!(feature = "sat") {
    &[Method::Best, Method::Backtracking, Method::Sat]
} else {
    &[Method::Best, Method::Backtracking]
};

fn run(search: &Search) -> Findings {
    search
        .run(&Settings::default().with_threads(1), &Limits::default())
        .unwrap_or_else(|error| panic!("{search:?}: {error}"))
}

fn ship(speed: &str) -> Search {
    Search::ship(speed.parse().unwrap())
}

/// Returns bytes that are the same for a periodic pattern in any place, phase and orientation.
fn canonical(pattern: &Pattern, period: u32) -> Vec<u8> {
    (0..period).map(|phase| pattern.advanced(phase).unwrap().symmetric_key().unwrap()).min().unwrap()
}

fn canonical_set(findings: &Findings, period: u32) -> BTreeSet<Vec<u8>> {
    let keys: BTreeSet<_> = findings.solutions().iter().map(|solution| canonical(&solution.pattern, period)).collect();
    assert_eq!(keys.len() as u64, findings.count(), "a solution is listed twice");
    keys
}

/// A rule of any family that a search takes. Most have births from two cells, which makes many small ships.
fn lively_rule(rng: &mut Rng) -> Rule {
    let mut letters = |count: &str, all: &str, share: f32| -> String {
        let kept: String = all.chars().filter(|_| rng.f32() < share).collect();
        if kept.is_empty() { kept } else { format!("{count}{kept}") }
    };
    let births = letters("2", "cekin", 0.5) + &letters("3", "ceakinyqjr", 0.5) + &letters("4", "ceakinyqjrtwz", 0.3);
    let survivals = letters("1", "ce", 0.5) + &letters("2", "ceakin", 0.5) + &letters("3", "ceakinyqjr", 0.4);
    let text = match rng.u8(..8) {
        0 | 1 => return random_rule(rng),
        2 => format!("B{}/S{survivals}/C{}", ["2", "2ac3", "2-i3"][rng.usize(..3)], rng.u8(3..5)),
        3 => ["B2/S", "B2/S34H", "B013/S2", "B01346/S023", "B2/S1V", "B36/S125", "B0123478/S01234678"][rng.usize(..7)]
            .into(),
        _ => format!("B{births}/S{survivals}"),
    };
    text.parse().unwrap()
}

/// Returns whether a census sees one object in a pattern. On a background that flashes, every pattern counts as one.
fn is_one_object(pattern: &Pattern) -> bool {
    let flashes = pattern.background_is_alive() != pattern.advanced(1u8).unwrap().background_is_alive();
    let census = || life::analysis::census(pattern, &Settings::default(), &Limits::default()).unwrap();
    flashes || census().objects.iter().map(|object| object.count).sum::<u64>() == 1
}
