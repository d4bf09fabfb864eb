//! Wolfram's one-dimensional rules, each of whose generations adds a row below the last.
//!
//! Under an odd number, empty space comes alive. As in LifeViewer, the rows then hold the cells that differ from it.

use super::states::{Definition, Diagram, Square, StateRule, place};
use super::table::TruthTable;
use super::value::Rule;

pub(super) fn wolfram(number: u8) -> Rule {
    // The rule for the cells that differ from a background that is alive, and stays so.
    let inverted = !number.reverse_bits();
    match (number % 2 == 1, number >> 7 == 1) {
        (false, _) => Rule::of_table(TruthTable::wolfram(number)),
        (true, true) => {
            Rule { spelling: Some(format!("W{number}").into()), ..Rule::of_table(TruthTable::wolfram(inverted)) }
        }
        (true, false) => Rule::of_diagram(with_flashing_background(number)),
    }
}

/// Returns the rule of an odd number below 128. The rows on a dead background have state 1, and those between them,
/// where the background is alive, have state 2.
fn with_flashing_background(number: u8) -> StateRule {
    let next = |square: &Square| {
        let (above, rest) = square.split_at(3);
        let parent = above.iter().copied().max().unwrap_or(0);
        if parent == 0
            || rest.iter().any(|&state| state != 0)
            || above.iter().any(|&state| state != 0 && state != parent)
        {
            return square[place::CENTRE];
        }
        let differing = above.iter().fold(0, |bits, &state| bits << 1 | u8::from(state != 0));
        let lives = |alive: u8| number >> alive & 1 != 0;
        if parent == 1 { 2 * u8::from(!lives(differing)) } else { lives(7 - differing).into() }
    };
    let diagram = Diagram::from_fn(3, &place::RING, |_, _, state| state, next);
    StateRule::new(format!("W{number}"), 3, Definition::Diagram(diagram))
}
