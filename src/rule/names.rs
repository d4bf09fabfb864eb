//! The rules that are known by a name.

use super::states::{StateRule, Variant, wireworld};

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

const GENERATIONS: [(&str, &str); 9] = [
    ("briansbrain", "/2/3"),
    ("starwars", "345/2/4"),
    ("frogs", "12/34/3"),
    ("sticks", "3456/2/6"),
    ("transers", "345/26/5"),
    ("fireworks", "2/13/21"),
    ("bloomerang", "234/34678/24"),
    ("caterpillars", "124567/378/4"),
    ("lava", "12345/45678/8"),
];

pub(super) enum Named {
    Spelt(&'static str),
    Built(StateRule),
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
pub(super) fn with_more_states(name: &str) -> Option<Named> {
    Some(Named::Built(match &*without_punctuation(name) {
        "wireworld" => wireworld(),
        "jvn29" => Variant::JvN29.rule(),
        "nobili32" | "jvn32" => Variant::Nobili32.rule(),
        "hutton32" | "modjvn32" => Variant::Hutton32.rule(),
        _ => return look_up(&GENERATIONS, name).map(Named::Spelt),
    }))
}
