//! The rules that are known by a name.

use super::states::{Variant, wireworld};
use super::value::Rule;
use std::sync::OnceLock;

const TWO_STATES: [(&str, &str); 12] = [
    ("life", "b3/s23"),
    ("conway", "b3/s23"),
    ("conwayslife", "b3/s23"),
    ("highlife", "b36/s23"),
    ("dayandnight", "b3678/s34678"),
    ("seeds", "b2/s"),
    ("lifewithoutdeath", "b3/s012345678"),
    ("maze", "b3/s12345"),
    ("2x2", "b36/s125"),
    ("morley", "b368/s245"),
    ("replicator", "b1357/s1357"),
    ("diamoeba", "b35678/s5678"),
];

/// Generations and Larger than Life.
const OTHERS: [(&str, &str); 16] = [
    ("briansbrain", "/2/3"),
    ("starwars", "345/2/4"),
    ("frogs", "12/34/3"),
    ("sticks", "3456/2/6"),
    ("transers", "345/26/5"),
    ("fireworks", "2/13/21"),
    ("bloomerang", "234/34678/24"),
    ("caterpillars", "124567/378/4"),
    ("lava", "12345/45678/8"),
    ("boscosrule", "5,34,45,34,58"),
    ("bosco", "5,34,45,34,58"),
    ("bugs", "5,34,45,34,58"),
    ("bugsmovie", "10,123,170,123,212"),
    ("majority", "4,41,81,41,81"),
    ("waffle", "7,75,170,100,200"),
    ("gnarl", "R1,C0,M1,S1..1,B1..1,NN"),
];

pub(super) enum Named {
    Spelt(&'static str),
    Built(Rule),
}

/// In lower case, without spaces.
pub(crate) fn well_known_names() -> impl Iterator<Item = &'static str> {
    TWO_STATES.iter().chain(&OTHERS).map(|known| known.0)
}

fn without_punctuation(name: &str) -> String {
    name.replace(['\'', '\u{2019}', '-', '_'], "").replace('&', "and")
}

fn look_up(list: &[(&str, &'static str)], name: &str) -> Option<&'static str> {
    let name = without_punctuation(name);
    list.iter().find(|known| known.0 == name).map(|known| known.1)
}

/// `name` is in lower case, without spaces.
pub(super) fn with_two_states(name: &str) -> Option<&'static str> {
    look_up(&TWO_STATES, name)
}

/// `name` is in lower case, without spaces.
pub(super) fn of_another_family(name: &str) -> Option<Named> {
    // A diagram takes milliseconds to make.
    static BUILT: [OnceLock<Rule>; 4] = [const { OnceLock::new() }; 4];
    let (number, variant) = match &*without_punctuation(name) {
        "wireworld" => (0, None),
        "jvn29" => (1, Some(Variant::JvN29)),
        "nobili32" | "jvn32" => (2, Some(Variant::Nobili32)),
        "hutton32" | "modjvn32" => (3, Some(Variant::Hutton32)),
        _ => return look_up(&OTHERS, name).map(Named::Spelt),
    };
    let rule = BUILT[number].get_or_init(|| Rule::of_diagram(variant.map_or_else(wireworld, Variant::rule)));
    Some(Named::Built(rule.clone()))
}
