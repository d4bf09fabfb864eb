//! The rules that are known by a name.

use super::states::{Variant, wireworld};
use super::value::Rule;
use std::sync::OnceLock;

/// The names of two-state rules, each with its rule string.
const TWO_STATES: &[(&str, &str)] = &[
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
    ("34life", "b34/s34"),
    ("amoeba", "b357/s1358"),
    ("anneal", "b4678/s35678"),
    ("antilife", "b0123478/s01234678"),
    ("assimilation", "b345/s4567"),
    ("bacteria", "b34/s456"),
    ("coagulations", "b378/s235678"),
    ("coral", "b3/s45678"),
    ("dotlife", "b3/s023"),
    ("drighlife", "b367/s23"),
    ("drylife", "b37/s23"),
    ("eightlife", "b3/s238"),
    ("flock", "b3/s12"),
    ("fredkin", "b1357/s02468"),
    ("geology", "b3578/s24678"),
    ("groundedlife", "b35/s23"),
    ("holstein", "b35678/s4678"),
    ("honeylife", "b38/s238"),
    ("htrees", "b1/s012345678"),
    ("iceballs", "b25678/s5678"),
    ("invertamaze", "b028/s0124"),
    ("livefreeordie", "b2/s0"),
    ("longlife", "b345/s5"),
    ("lowdeath", "b368/s238"),
    ("lowlife", "b3/s13"),
    ("mazectric", "b3/s1234"),
    ("move", "b368/s245"),
    ("pedestrianlife", "b38/s23"),
    ("pseudolife", "b357/s238"),
    ("serviettes", "b234/s"),
    ("stains", "b3678/s235678"),
    ("vote", "b5678/s45678"),
    ("walledcities", "b45678/s2345"),
    ("justfriends", "b2-a/s12"),
    ("leaplife", "b2n3/s23-q"),
    ("salad", "b2i34c/s2-i3"),
    ("snowflakes", "b2ci3ai4c8/s02ae3eijkq4iz5ar6i7e"),
    ("tlife", "b3/s2-i34q"),
    ("tdrylife", "b37/s2-i34q"),
    ("thighlife", "b36/s2-i34q"),
];

/// The names of Generations and Larger than Life rules, each with its rule string.
const OTHERS: &[(&str, &str)] = &[
    ("briansbrain", "/2/3"),
    ("starwars", "345/2/4"),
    ("frogs", "12/34/3"),
    ("sticks", "3456/2/6"),
    ("transers", "345/26/5"),
    ("fireworks", "2/13/21"),
    ("bloomerang", "234/34678/24"),
    ("caterpillars", "124567/378/4"),
    ("lava", "12345/45678/8"),
    ("banners", "2367/3457/5"),
    ("belzhab", "23/23/8"),
    ("bombers", "345/24/25"),
    ("cooties", "23/2/8"),
    ("faders", "2/2/25"),
    ("nova", "45678/2478/25"),
    ("prairieonfire", "345/34/6"),
    ("spirals", "2/234/5"),
    ("swirl", "23/34/8"),
    ("worms", "3467/25/6"),
    ("boscosrule", "5,34,45,34,58"),
    ("bosco", "5,34,45,34,58"),
    ("bugs", "5,34,45,34,58"),
    ("bugsmovie", "10,123,170,123,212"),
    ("majority", "4,41,81,41,81"),
    ("waffle", "7,75,170,100,200"),
    ("gnarl", "R1,C0,M1,S1..1,B1..1,NN"),
];

/// The result of looking up a rule's name.
pub(super) enum Named {
    /// A rule string, which has yet to be parsed.
    Spelt(&'static str),
    /// A rule that is defined in code and has no rule string but its name.
    Built(Rule),
}

/// Lists the names that stand for rule strings, in lower case and without spaces.
pub(crate) fn well_known_names() -> impl Iterator<Item = &'static str> {
    TWO_STATES.iter().chain(OTHERS).map(|known| known.0)
}

fn without_punctuation(name: &str) -> String {
    name.replace(['\'', '\u{2019}', '-', '_'], "").replace('&', "and")
}

fn look_up(list: &[(&str, &'static str)], name: &str) -> Option<&'static str> {
    let name = without_punctuation(name);
    list.iter().find(|known| known.0 == name).map(|known| known.1)
}

/// Returns the rule string of the two-state rule with this name. `name` is in lower case, without spaces.
pub(super) fn with_two_states(name: &str) -> Option<&'static str> {
    look_up(TWO_STATES, name)
}

/// Looks up any named rule that `with_two_states` does not know. `name` is in lower case, without spaces.
pub(super) fn of_another_family(name: &str) -> Option<Named> {
    // Rules that are defined in code are cached, since a decision diagram takes milliseconds to build.
    static BUILT: [OnceLock<Rule>; 4] = [const { OnceLock::new() }; 4];
    let (number, variant) = match &*without_punctuation(name) {
        "wireworld" => (0, None),
        "jvn29" => (1, Some(Variant::JvN29)),
        "nobili32" | "jvn32" => (2, Some(Variant::Nobili32)),
        "hutton32" | "modjvn32" => (3, Some(Variant::Hutton32)),
        _ => return look_up(OTHERS, name).map(Named::Spelt),
    };
    let rule = BUILT[number].get_or_init(|| Rule::of_diagram(variant.map_or_else(wireworld, Variant::rule)));
    Some(Named::Built(rule.clone()))
}
