//! Random Larger than Life and HROT rules.

use fastrand::Rng;
use life::Rule;

const SHAPES: &str = "MNC2+X*#BDHA3LG";

fn hex(rng: &mut Rng, digits: i64) -> String {
    (0..digits).map(|_| rng.digit(16)).collect()
}

/// What follows the `N`.
fn neighbourhood(rng: &mut Rng, range: i64, states: u32) -> String {
    let ending = ["", "", "L", "H"][rng.usize(..4)];
    let weights = rng.i64(1..=2) * (2 * range + 1).pow(2);
    match rng.u8(..8) {
        0 => format!("@{}{ending}", hex(rng, range * (range + 1))),
        1 => format!("W{}{ending}", hex(rng, weights)),
        2 => format!("W{},{}{ending}", hex(rng, weights), hex(rng, states.into())),
        _ => char::from(rng.choice(SHAPES.bytes()).unwrap()).into(),
    }
}

/// The greatest count, as the refusal of a greater one names it.
fn most(range: i64, states: u32, neighbourhood: &str) -> i64 {
    let refusal =
        format!("R{range},C{states},S,B999999999999,N{neighbourhood}").parse::<Rule>().unwrap_err().to_string();
    refusal.rsplit_once("from 0 to ").and_then(|(_, rest)| rest.split(',').next()?.parse().ok()).unwrap()
}

/// A few intervals, or a great many. They lean to the low counts that a soup has.
fn counts(rng: &mut Rng, least: i64, most: i64) -> String {
    let intervals = [1, 1, 2, 3, 200][rng.usize(..5)];
    let mut interval = || {
        let first = rng.i64(least..=least.max(most / 2));
        format!("{}-{}", first.min(most), (first + rng.i64(0..=most / 2 / intervals)).min(most))
    };
    (0..intervals).map(|_| interval()).collect::<Vec<_>>().join(",")
}

/// In any neighbourhood. One in six has B0, and one in three has more states.
pub fn random_ranged_rule(rng: &mut Rng, range: i64) -> Rule {
    loop {
        let states = [2, 2, 2, 2, rng.u32(3..=16), rng.u32(17..=256)][rng.usize(..6)];
        let neighbourhood = neighbourhood(rng, range, states);
        let most = most(range, states, &neighbourhood);
        let b0 = if rng.u8(..4) == 0 { "0," } else { "" };
        let on_full_plane = if rng.u8(..3) == 0 { format!(",{most}") } else { String::new() };
        let (survivals, births) = (counts(rng, 0, most), counts(rng, 1, most));
        match format!("R{range},C{states},S{survivals}{on_full_plane},B{b0}{births},N{neighbourhood}").parse() {
            Ok(rule) => return rule,
            Err(error) => assert!(error.to_string().contains("B0"), "{error}"),
        }
    }
}
