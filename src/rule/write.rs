//! Formats a rule as its canonical string, which is used for display and in saved files.

use super::hensel;
use super::table::{CENTRE, Neighbourhood, TruthTable};
use super::value::Rule;
use base64::Engine;
use std::fmt;

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(name) = self.spelling.as_deref().or(self.state_rule.as_ref().map(|more| &*more.name)) {
            return f.write_str(name);
        }
        let table = &self.table;
        if let (Some(neighbourhood), Some(births), Some(survivals)) =
            (self.neighbourhood(), self.births(), self.survivals())
        {
            let digits = |counts: Vec<u32>| counts.iter().map(u32::to_string).collect::<String>();
            return write!(f, "B{}/S{}{}", digits(births), digits(survivals), neighbourhood.ending());
        }
        if self.is_isotropic() {
            let [births, survivals] = hensel_notation(table, Neighbourhood::Moore);
            return write!(f, "B{births}/S{survivals}");
        }
        let number: u8 = (0..8).map(|above| u8::from(table.get(above << 6)) << above).sum();
        if number.is_multiple_of(2) && *table == TruthTable::wolfram(number) {
            return write!(f, "W{number}");
        }
        f.write_str(&as_map(table))
    }
}

impl Rule {
    /// Returns the rule as a file spells it: as MAP in place of hexagonal letters, which Golly does not read.
    pub(crate) fn for_a_file(&self) -> Self {
        let has_letters = self.ranged().is_none() && self.spelling.as_ref().is_some_and(|it| it.ends_with('H'));
        Self { spelling: self.spelling.clone().filter(|_| !has_letters), ..self.clone() }
    }

    /// Returns whether the rule is spelt in a notation that LifeViewer reads and Golly does not.
    pub(crate) fn is_spelt_for_lifeviewer(&self) -> bool {
        let name = self.to_string();
        let is_odd_wolfram = name.strip_prefix('W').and_then(|it| it.parse::<u8>().ok()).is_some_and(|it| it % 2 == 1);
        is_odd_wolfram || self.ranged().is_some() && !name.starts_with('R')
    }
}

impl Rule {
    /// Returns the rule in each notation that can express it, with that notation's name.
    pub(crate) fn spellings(&self) -> Vec<(&'static str, String)> {
        let (base, states) = (Self::of_table(self.table).to_string(), self.states());
        let (sides, ending) = base.split_at(base.trim_end_matches(['H', 'V']).len());
        let [count, prefix, short_count] = match states {
            2 => Default::default(),
            _ => [format!("/C{states}"), format!("g{states}"), format!("/{states}")],
        };
        let mut all = Vec::new();
        if let Some((births, survivals)) = sides.strip_prefix('B').and_then(|sides| sides.split_once("/S")) {
            all.push(("B/S", format!("B{births}/S{survivals}{count}{ending}")));
            all.push(("S/B", format!("{survivals}/{births}{short_count}{ending}")));
            all.push(("Catagolue", format!("{prefix}b{births}s{survivals}{}", ending.to_lowercase())));
        }
        if let Some((births, survivals)) = self.births().zip(self.survivals()) {
            let list = |counts: Vec<u32>| counts.iter().map(u32::to_string).collect::<Vec<_>>().join(",");
            let shape = [("H", ",NH"), ("V", ",NN")].iter().find(|it| it.0 == ending).map_or("", |it| it.1);
            all.push(("HROT", format!("R1,C{states},S{},B{}{shape}", list(survivals), list(births))));
        }
        all.push(("MAP", as_map(&self.table) + &short_count));
        all.retain(|(_, text)| text.parse::<Self>().is_ok_and(|rule| rule == *self));
        all
    }
}

/// Formats a table as a MAP rule: its 512 bits in base64.
fn as_map(table: &TruthTable) -> String {
    let byte = |at: usize| (0..8).fold(0, |byte, bit| byte << 1 | u8::from(table.get(at * 8 + bit)));
    let bytes: [u8; 64] = std::array::from_fn(byte);
    format!("MAP{}", base64::engine::general_purpose::STANDARD_NO_PAD.encode(bytes))
}

/// Formats a Generations rule as survivals/births/states, as in `345/2/4`, which is the only form that Golly reads.
pub(super) fn generations_name(table: &TruthTable, states: u32) -> String {
    let base = Rule::of_table(*table).to_string();
    let (sides, ending) = base.split_at(base.trim_end_matches(['H', 'V']).len());
    match sides.strip_prefix('B').and_then(|sides| sides.split_once("/S")) {
        Some((birth, survival)) => format!("{survival}/{birth}/{states}{ending}"),
        None => format!("{}/{states}", as_map(table)),
    }
}

/// Formats an isotropic hexagonal rule with its letters.
pub(super) fn hexagonal_name(table: &TruthTable, states: u32) -> String {
    let [births, survivals] = hensel_notation(table, Neighbourhood::Hexagonal);
    if states == 2 { format!("B{births}/S{survivals}H") } else { format!("{survivals}/{births}/{states}H") }
}

/// Returns the part of a rule's name before an ending such as `History`. Golly knows Life's variants only as `Life...`,
/// and takes no Wolfram rule there, so that is written as MAP.
pub(super) fn base_of_marks(base: &Rule) -> String {
    match base.to_string() {
        _ if base.is_life() => "Life".into(),
        wolfram if wolfram.starts_with('W') => as_map(&base.table),
        name => name,
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Rule({self})")
    }
}

/// Returns the births and the survivals of an isotropic rule in Hensel notation. Each count gets the letters that it
/// includes, or `-` and those that it excludes if that is shorter.
fn hensel_notation(table: &TruthTable, neighbours: Neighbourhood) -> [String; 2] {
    let condition = |centre: usize, count: usize| {
        let letters = |lives: bool| -> String {
            let shapes = hensel::shapes(neighbours, count);
            shapes.filter(|shape| table.get(shape.1 | centre) == lives).map(|shape| shape.0).collect()
        };
        let (with, without) = (letters(true), letters(false));
        let has_count = |index: &usize| index & !neighbours.mask() == 0 && index.count_ones() as usize == count;
        match (0..=neighbours.mask()).filter(has_count).any(|index| table.get(index | centre)) {
            false => String::new(),
            true if without.is_empty() => count.to_string(),
            true if without.len() + 1 < with.len() => format!("{count}-{without}"),
            true => format!("{count}{with}"),
        }
    };
    let counts = 0..=neighbours.mask().count_ones() as usize;
    [0, CENTRE].map(|centre| counts.clone().map(|count| condition(centre, count)).collect())
}

/// Spells as MAP the rule under which a cell is alive next if `lives` says so of its 3x3 square, in reading order.
pub(crate) fn map_string(lives: impl Fn([bool; 9]) -> bool) -> String {
    as_map(&TruthTable::from_fn(|index| lives(std::array::from_fn(|place| index >> (8 - place) & 1 != 0))))
}
