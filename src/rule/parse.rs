//! Rule strings, in every spelling that users have.

use super::hensel;
use super::table::{CENTRE, Neighbourhood, TruthTable};
use super::value::Rule;
use crate::error::{Error, Result, quoted};
use base64::Engine;
use base64::engine::{GeneralPurpose, general_purpose::NO_PAD};
use std::str::FromStr;

/// The cell states that a file may use under its rule. Odd states are alive.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum States {
    #[default]
    Two,
    History,
    Super,
}

impl States {
    /// Whether a cell in `state` is alive, or why the state cannot be run.
    pub fn is_alive(self, state: u64) -> Result<bool, String> {
        let highest = match self {
            Self::Two => 1,
            Self::History => 6,
            Self::Super => 25,
        };
        match state {
            _ if state > highest => {
                Err(format!("this cell has state {state}, but the rule has only 0 to {highest}; check the file's rule"))
            }
            6 => Err("state 6 kills its neighbours, which no two-state rule can do; remove those cells".into()),
            _ => Ok(state % 2 == 1),
        }
    }
}

const NAMES: [(&str, &str); 12] = [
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

/// No rule string comes near this length.
const MAX_LENGTH: usize = 1000;

enum Fault {
    Family(&'static str),
    Invalid(String),
}

const UNKNOWN: Fault = Fault::Family("a rule table or unknown rule");

impl FromStr for Rule {
    type Err = Error;

    /// Reads a rule without a grid suffix. A [`RuleString`](crate::RuleString) can have one.
    fn from_str(text: &str) -> Result<Self> {
        parse_with_states(text).map(|(rule, _)| rule)
    }
}

/// Reads a rule, and the states that a `History` or `Super` ending adds to it.
pub(crate) fn parse_with_states(text: &str) -> Result<(Rule, States)> {
    let compact: String = text.split_whitespace().collect();
    let lower = compact.to_ascii_lowercase();
    let (plain, states) = [("history", States::History), ("super", States::Super)]
        .into_iter()
        .find_map(|(ending, states)| Some((lower.strip_suffix(ending)?, states)))
        .unwrap_or((&lower, States::Two));
    let table = match plain {
        _ if plain.len() > MAX_LENGTH => Err(UNKNOWN),
        _ if plain.starts_with("map") => map(&compact[3..plain.len()]),
        _ => named_or_numbered(plain),
    };
    let text = quoted(text.trim());
    match table {
        Ok(table) => Ok((Rule { table }, states)),
        Err(Fault::Invalid(reason)) => Err(Error::Invalid(format!("{text} is not a valid rule: {reason}"))),
        Err(Fault::Family(family)) => Err(Error::Unsupported(format!(
            "{text} is {family}; only two-state rules on the 3x3 neighbourhood, such as B3/S23, are supported"
        ))),
    }
}

fn named_or_numbered(text: &str) -> Result<TruthTable, Fault> {
    let name = text.replace(['\'', '\u{2019}', '-', '_'], "").replace('&', "and");
    let text = NAMES.iter().find(|known| known.0 == name).map_or(text, |known| known.1);
    let starts_numbered =
        |letter: char| text.strip_prefix(letter).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    let is_count = |part: &str| part.trim_start_matches(['c', 'g']).parse::<u32>().is_ok();
    let parts: Vec<&str> = text.split('/').collect();
    if starts_numbered('r') || text.split(',').filter(|part| part.parse::<u32>().is_ok()).count() == 5 {
        Err(Fault::Family("a Larger than Life rule"))
    } else if starts_numbered('g') || parts.len() == 3 && is_count(parts[2].trim_end_matches(['h', 'v'])) {
        Err(Fault::Family("a Generations rule"))
    } else if starts_numbered('w') {
        match text[1..].parse::<u8>() {
            Ok(number) if number % 2 == 0 => Ok(TruthTable::wolfram(number)),
            _ => Err(Fault::Invalid("a Wolfram rule needs an even number from 0 to 254".into())),
        }
    } else {
        birth_and_survival(text)
    }
}

fn birth_and_survival(text: &str) -> Result<TruthTable, Fault> {
    let (text, neighbours) = [('h', Neighbourhood::Hexagonal), ('v', Neighbourhood::VonNeumann)]
        .into_iter()
        .find_map(|(ending, neighbours)| Some((text.strip_suffix(ending)?, neighbours)))
        .unwrap_or((text, Neighbourhood::Moore));
    let sides = split_sides(text).ok_or(UNKNOWN)?;
    let [birth, survival] = sides.map(|side| conditions(side, neighbours));
    let sides = [birth?, survival?];
    Ok(TruthTable::from_fn(|index| {
        let count = (index & neighbours.mask()).count_ones() as usize;
        sides[usize::from(index & CENTRE != 0)].iter().any(|condition| condition.holds(count, index))
    }))
}

/// The birth side and the survival side, without their letters.
fn split_sides(text: &str) -> Option<[&str; 2]> {
    let is_marker = |c: char| c == 'b' || c == 's';
    let (first, second) = match text.split_once(['/', '_']) {
        Some(sides) => sides,
        None if text.starts_with(is_marker) => text.split_at(text[1..].find(is_marker).map_or(text.len(), |at| at + 1)),
        None => return None,
    };
    let birth_first = first.starts_with('b') || second.starts_with('s');
    let (birth, survival) = if birth_first { (first, second) } else { (second, first) };
    let sides = [birth.strip_prefix('b').unwrap_or(birth), survival.strip_prefix('s').unwrap_or(survival)];
    let plausible = |side: &str| {
        side.chars().next().is_none_or(|c| c.is_ascii_digit())
            && side.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
    };
    sides.iter().all(|side| plausible(side)).then_some(sides)
}

/// A digit with its letters, as in `3-ak`.
struct Condition<'a> {
    count: usize,
    negated: bool,
    letters: &'a str,
}

impl Condition<'_> {
    fn holds(&self, count: usize, index: usize) -> bool {
        let is_listed = || hensel::letter(index).is_some_and(|letter| self.letters.contains(letter));
        self.count == count && (self.letters.is_empty() || is_listed() != self.negated)
    }
}

fn conditions(side: &str, neighbours: Neighbourhood) -> Result<Vec<Condition<'_>>, Fault> {
    let digits = side.bytes().filter(u8::is_ascii_digit).map(|digit| usize::from(digit - b'0'));
    let tails = side.split(|c: char| c.is_ascii_digit()).skip(1);
    let most = neighbours.mask().count_ones() as usize;
    let condition = |(count, tail): (usize, _)| {
        let (negated, letters) = str::strip_prefix(tail, '-').map_or((false, tail), |letters| (true, letters));
        let invalid = |reason: String| Err(Fault::Invalid(reason));
        if count > most {
            invalid(format!("a cell has at most {most} neighbours, not {count}"))
        } else if neighbours == Neighbourhood::Hexagonal && !tail.is_empty() {
            Err(Fault::Family("a hexagonal non-totalistic rule"))
        } else if neighbours == Neighbourhood::VonNeumann && !tail.is_empty() {
            invalid("a von Neumann rule takes no letters".into())
        } else if negated && letters.is_empty() {
            invalid(format!("letters must follow `{count}-`"))
        } else if let Some(stray) = letters.chars().find(|&c| hensel::shapes(count).all(|shape| shape.0 != c)) {
            let known: String = hensel::shapes(count).map(|shape| shape.0).collect();
            invalid(format!(
                "{count} has no letter `{stray}` (it has {})",
                if known.is_empty() { "none" } else { &known }
            ))
        } else {
            Ok(Condition { count, negated, letters })
        }
    };
    digits.zip(tails).map(condition).collect()
}

/// Reads a table in base64. It has a bit for each state of the cell and of the neighbours that its
/// length implies, in the order of their indices.
fn map(data: &str) -> Result<TruthTable, Fault> {
    let data = data.strip_suffix("==").unwrap_or(data);
    let neighbours = match data.len() {
        86 => Neighbourhood::Moore,
        22 => Neighbourhood::Hexagonal,
        6 => Neighbourhood::VonNeumann,
        length => return Err(Fault::Invalid(format!("MAP takes 86, 22 or 6 base64 characters, not {length}"))),
    };
    let decoder = GeneralPurpose::new(&base64::alphabet::STANDARD, NO_PAD.with_decode_allow_trailing_bits(true));
    let bytes = decoder.decode(data).map_err(|_| Fault::Invalid("MAP data must be base64".into()))?;
    Ok(TruthTable::from_fn(|index| {
        let used = (0..9).rev().filter(|bit| (neighbours.mask() | CENTRE) >> bit & 1 != 0);
        let entry = used.fold(0, |entry, bit| entry << 1 | index >> bit & 1);
        bytes.get(entry / 8).is_some_and(|byte| byte >> (7 - entry % 8) & 1 != 0)
    }))
}
