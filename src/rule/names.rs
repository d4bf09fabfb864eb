//! The rules that are known by a name.

use super::states::{Variant, wireworld};
use super::value::Rule;
use crate::collections::Map;
use std::sync::{LazyLock, OnceLock};

/// A name and its rule string on each line: the names that LifeViewer knows, and those in Golly's help. A rule of a
/// family that does not run here has only as much of its string as shows the family.
const LIST: &str = include_str!("names.tsv");

/// The lines of [`LIST`], by the [`key`] of their names.
static BY_KEY: LazyLock<Map<String, Vec<(&str, &str)>>> = LazyLock::new(|| {
    let mut by_key = Map::<_, Vec<_>>::default();
    entries().for_each(|entry| by_key.entry(key(entry.0)).or_default().push(entry));
    by_key
});

/// The result of looking up a rule's name.
pub(super) enum Named {
    /// A rule string, which has yet to be parsed.
    Spelt(&'static str),
    /// The strings of two rules that both go by the name.
    Ambiguous([&'static str; 2]),
    /// A rule that is defined in code and has no rule string but its name.
    Built(Rule),
}

fn entries() -> impl Iterator<Item = (&'static str, &'static str)> {
    LIST.lines().filter_map(|line| line.split_once('\t'))
}

/// Lists the names that stand for rule strings.
pub(crate) fn well_known_names() -> impl Iterator<Item = &'static str> {
    entries().map(|entry| entry.0)
}

impl Rule {
    /// Returns the names that stand for this rule.
    pub(crate) fn names(&self) -> Vec<&'static str> {
        static BY_STRING: LazyLock<Vec<(&str, String)>> = LazyLock::new(|| {
            // A wide rule takes long to parse, and is displayed as it is written.
            let spelt = |text: &str| {
                if text.contains(',') { Some(text.into()) } else { Some(text.parse::<Rule>().ok()?.to_string()) }
            };
            entries().filter_map(|(name, text)| Some((name, spelt(text)?))).collect()
        });
        let own = self.to_string();
        BY_STRING.iter().filter(|entry| entry.1 == own).map(|entry| entry.0).collect()
    }
}

/// Returns a name in lower case, without spaces, apostrophes and the hyphens between words. Other hyphens count, since
/// `Conway--` is not `Conway`.
fn key(name: &str) -> String {
    let letters: Vec<char> = name
        .to_lowercase()
        .replace('&', "and")
        .chars()
        .filter(|&c| !c.is_whitespace() && !"'\u{2019}_".contains(c))
        .collect();
    let is_in_word = |at: usize| letters.get(at).is_some_and(|c| c.is_alphanumeric());
    let joins_words = |at: usize| letters[at] == '-' && is_in_word(at.wrapping_sub(1)) && is_in_word(at + 1);
    (0..letters.len()).filter(|&at| !joins_words(at)).map(|at| letters[at]).collect()
}

/// Looks up a name. Its case and its spaces matter only where they tell two rules apart, as in `HexLife` and `Hex Life`.
pub(super) fn look_up(name: &str) -> Option<Named> {
    // Rules that are defined in code are cached, since a decision diagram takes milliseconds to build.
    static BUILT: [OnceLock<Rule>; 4] = [const { OnceLock::new() }; 4];
    let key = key(name);
    let (number, variant) = match &*key {
        // This name is in so many files that it should not wait for the list to be indexed.
        "life" => return Some(Named::Spelt("B3/S23")),
        "wireworld" => (0, None),
        "jvn29" => (1, Some(Variant::JvN29)),
        "nobili32" | "jvn32" => (2, Some(Variant::Nobili32)),
        "hutton32" | "modjvn32" => (3, Some(Variant::Hutton32)),
        _ => {
            let mut alike = BY_KEY.get(&key)?.clone();
            if alike.iter().any(|entry| entry.0 == name.trim()) {
                alike.retain(|entry| entry.0 == name.trim());
            }
            let first = alike[0].1;
            let other = alike.iter().find(|entry| entry.1 != first);
            return Some(other.map_or(Named::Spelt(first), |other| Named::Ambiguous([first, other.1])));
        }
    };
    let rule = BUILT[number].get_or_init(|| Rule::of_diagram(variant.map_or_else(wireworld, Variant::rule)));
    Some(Named::Built(rule.clone()))
}

#[test]
fn every_name_is_of_a_rule_or_says_why_not() {
    let refusals: Vec<String> =
        entries().filter_map(|entry| Some(entry.0.parse::<Rule>().err()?.to_string())).collect();
    let count = |words: &str| refusals.iter().filter(|refusal| refusal.contains(words)).count();
    assert_eq!(["two rules", "Margolus", "partitioned", "alternat"].map(count), [6, 15, 14, 11], "{refusals:#?}");
    assert_eq!(refusals.len(), 46);
}
