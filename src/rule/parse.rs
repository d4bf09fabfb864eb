//! Parses rule strings in every notation that users have: B/S, Hensel, Generations, MAP, Wolfram, ranged and names.

use super::foreign;
use super::hensel;
use super::lattices::Lattice;
use super::names::{self, Named};
use super::ranged;
use super::states::{Definition, Family, Marking, StateRule};
use super::table::{CENTRE, Neighbourhood, TruthTable};
use super::value::Rule;
use super::wolfram::wolfram;
use super::write::{base_of_marks, generations_name, hexagonal_name};
use crate::error::{Error, Result, quoted};
use base64::Engine;
use base64::engine::{GeneralPurpose, general_purpose::NO_PAD};
use std::str::FromStr;

/// The longest string that is parsed as a 3x3 rule. No valid one comes near this length.
const MAX_LENGTH: usize = 1000;
/// The longest string that is parsed as a ranged rule: twice the length of the weights for range 500.
const MAX_RANGED_LENGTH: usize = 1 << 22;

/// What a rule string stands for.
pub(crate) enum Meaning {
    /// A rule that the string defines in some notation.
    Rule(Rule),
    /// A well-known name, or one that ends in `History`, `Super` or `Investigator`. A rule file of that name takes
    /// priority.
    Name(Rule),
    /// A string in no known notation, which can only be the name of a rule file.
    Unknown,
}

/// Why a string did not parse.
enum ParseError {
    Unknown,
    Invalid(String),
    /// The string is in the notation of this family, which does not run here.
    Foreign(&'static str),
    /// The string is a name of both these rules.
    Ambiguous([&'static str; 2]),
}

impl ParseError {
    fn about(self, text: &str) -> Error {
        let text = quoted(text.trim());
        match self {
            Self::Unknown => {
                Error::Unsupported(format!("{text} is an unknown rule, or a rule table that needs its file"))
            }
            Self::Invalid(reason) => Error::Invalid(format!("{text} is not a valid rule: {reason}")),
            Self::Foreign(family) => {
                Error::Unsupported(format!("{text} is of a family that is not supported: {family} rules"))
            }
            Self::Ambiguous([first, second]) => {
                Error::Invalid(format!("{text} is the name of two rules; write `{first}` or `{second}`"))
            }
        }
    }
}

impl FromStr for Rule {
    type Err = Error;

    /// Reads a rule without a grid suffix.
    /// [`ReadOptions::find_rule`](crate::format::ReadOptions::find_rule) knows suffixes and rule files.
    fn from_str(text: &str) -> Result<Self> {
        match parse_rule(text)? {
            Meaning::Rule(rule) | Meaning::Name(rule) => Ok(rule),
            Meaning::Unknown => Err(ParseError::Unknown.about(text)),
        }
    }
}

/// Splits a string that ends in `History`, `Super` or `Investigator` into its base rule and that family.
fn split_marks(text: &str) -> Option<(&str, Family)> {
    let lower = text.to_ascii_lowercase();
    let base_of = |family: Family| lower.strip_suffix(&family.ending().to_ascii_lowercase());
    Family::ALL.into_iter().find_map(|family| Some((&text[..base_of(family)?.len()], family)))
}

/// Builds the History, Super or Investigator rule that extends the two-state rule string `base`.
fn with_marks(base: &str, family: Family) -> Result<Rule, ParseError> {
    // A hyphen may join a name to the ending, as in `Life-History`.
    let base = match names::look_up(base).or_else(|| names::look_up(base.strip_suffix('-')?)) {
        Some(Named::Spelt(string)) => string,
        Some(Named::Ambiguous(strings)) => return Err(ParseError::Ambiguous(strings)),
        _ => base,
    };
    let plain = Rule::of_table(parse_two_states(base)?);
    if plain.alternates() {
        return Err(ParseError::Invalid("marks need a background that does not flash".into()));
    }
    // Marks act on all the neighbours that the string names, even on those that its table ignores.
    let (neighbourhood, usual) = (written_neighbourhood(base), base_of_marks(&plain));
    let spelling = if written_neighbourhood(&usual) == neighbourhood { &usual } else { base };
    let definition = Definition::Marked(Marking { family, neighbourhood, leaves_trails: true });
    let state_rule = StateRule::new(format!("{spelling}{}", family.ending()), family.states(), definition);
    Ok(Rule::of_table(plain.tables()[0]).with_states(StateRule { colours: family.colours(), ..state_rule }))
}

/// Returns the neighbourhood that a valid two-state rule string names, even if the rule ignores some of it.
fn written_neighbourhood(text: &str) -> Neighbourhood {
    if is_map(text) {
        return map_neighbourhood(&text[3..]).unwrap_or(Neighbourhood::Moore);
    }
    split_ending(&text.to_ascii_lowercase()).1
}

/// Parses a rule string without a grid suffix, ignoring whitespace. Does not look for rule files.
pub(crate) fn parse_rule(text: &str) -> Result<Meaning> {
    let compact: String = text.split_whitespace().collect();
    let lower = compact.to_ascii_lowercase();
    if compact.len() > if ranged::is_ranged(&lower) { MAX_RANGED_LENGTH } else { MAX_LENGTH } {
        return Err(ParseError::Unknown.about(text));
    }
    let outcome = match parse_notation(&compact) {
        // Trying the notations first spares most files the indexing of the names.
        Ok(rule) if rule.marking().is_none() => Ok(Meaning::Rule(rule)),
        in_notation => match names::look_up(text) {
            // Golly ships a rule file for Life, but never uses it for that name.
            Some(Named::Spelt(string)) if lower == "life" => parse_notation(string).map(Meaning::Rule),
            Some(Named::Spelt(string)) => parse_notation(string).map(Meaning::Name),
            Some(Named::Ambiguous(strings)) => Err(ParseError::Ambiguous(strings)),
            Some(Named::Built(rule)) => Ok(Meaning::Name(rule)),
            None => in_notation.map(Meaning::Name),
        },
    };
    match outcome {
        Err(ParseError::Unknown) => Ok(Meaning::Unknown),
        outcome => outcome.map_err(|fault| fault.about(text)),
    }
}

/// Parses a rule string that has no whitespace and is not a mere name.
fn parse_notation(text: &str) -> Result<Rule, ParseError> {
    let outcome =
        split_marks(text).map_or_else(|| parse_with_any_states(text), |(base, family)| with_marks(base, family));
    outcome.map_err(|fault| foreign::family_of(&text.to_ascii_lowercase()).map_or(fault, ParseError::Foreign))
}

/// Parses a rule with a suffix for triangles or the tripod into its HROT string and its own spelling.
fn on_another_lattice(lower: &str) -> Option<[String; 2]> {
    let (text, lattice) = Lattice::split(lower).filter(|_| !is_map(lower))?;
    let (base, states) = split_generations(text).unwrap_or((text.into(), "2"));
    lattice.spellings(split_sides(&base, |c| c.is_ascii_digit() || "xyz".contains(c))?, states)
}

/// Parses a ranged, Generations or two-state rule.
fn parse_with_any_states(text: &str) -> Result<Rule, ParseError> {
    let lower = text.to_ascii_lowercase();
    let (hrot, own_spelling) = match on_another_lattice(&lower) {
        Some([hrot, spelling]) => (hrot, Some(spelling)),
        None => (lower, None),
    };
    if ranged::is_ranged(&hrot) {
        let (rule, spelling) = ranged::parse(&hrot).map_err(ParseError::Invalid)?;
        let (states, spelling) = (rule.states(), own_spelling.unwrap_or(spelling));
        return Ok(Rule { spelling: Some(spelling.into()), ..with_dying_states(Rule::of_ranged(rule), states) });
    } else if let Some(number) = wolfram_number(&hrot) {
        return number.map(wolfram);
    } else if is_map(text) && map_neighbourhood(&text[3..]).is_ok_and(|it| it == Neighbourhood::Hexagonal) {
        return map(&text[3..], true).map(Rule::of_table);
    }
    let Some((base, states)) = split_generations(text) else {
        // Catch a missing slash: read as an isotropic rule, `B2/S345C4` would list the count 4 twice.
        if let Some((base, states)) = text.rsplit_once('C')
            && let Some((_, survival)) = base.rsplit_once('S')
            && states.starts_with(|count: char| count.is_ascii_digit() && survival.contains(count))
            && !is_map(text)
            && parse_two_states(text).is_ok()
        {
            return Err(ParseError::Invalid(format!("for a Generations rule, put a slash before the C{states}")));
        }
        return parse_two_states(text).map(|table| keep_hexagonal_letters(text, Rule::of_table(table)));
    };
    let table = if is_map(&base) { map(&base[3..], false) } else { birth_and_survival(&base.to_ascii_lowercase()) }?;
    match states.parse() {
        Ok(2..=256) if table.get(0) => Err(ParseError::Invalid("a Generations rule cannot have B0".into())),
        Ok(states @ 2..=256) => Ok(keep_hexagonal_letters(&base, with_dying_states(Rule::of_table(table), states))),
        _ => Err(ParseError::Invalid(format!("a Generations rule has 2 to 256 states, not {states}"))),
    }
}

/// Extends a two-state rule to a Generations rule with `states` states. With two states, the rule is unchanged.
fn with_dying_states(rule: Rule, states: u32) -> Rule {
    if states == 2 {
        return rule;
    }
    let name = generations_name(&rule.table, states);
    rule.with_states(StateRule::new(name, states, Definition::Generations))
}

/// Keeps hexagonal letters as the rule's spelling if `text` used them. The same rule given as MAP stays MAP, which is
/// the only form of it that Golly reads.
fn keep_hexagonal_letters(text: &str, rule: Rule) -> Rule {
    let has_letters =
        !is_map(text) && written_neighbourhood(text) == Neighbourhood::Hexagonal && rule.neighbourhood().is_none();
    Rule { spelling: has_letters.then(|| hexagonal_name(&rule.table, rule.states()).into()), ..rule }
}

fn is_map(text: &str) -> bool {
    text.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("map"))
}

/// Splits a Generations rule into its two-state rule and its number of states. Takes `345/2/4H`, `B2/S345/C4`,
/// `G4/B2/S345`, `g4b2s345` and `MAP.../4`.
fn split_generations(text: &str) -> Option<(String, &str)> {
    fn number(text: &str) -> Option<(&str, &str)> {
        let digits = text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len());
        (digits > 0).then(|| text.split_at(digits))
    }
    if let Some((states, base)) = text.strip_prefix(['g', 'G']).and_then(number) {
        return Some((base.strip_prefix('/').unwrap_or(base).into(), states));
    }
    let (base, last) = text.rsplit_once('/')?;
    let (states, ending) = number(last.strip_prefix(['c', 'C', 'g', 'G']).unwrap_or(last))?;
    // The data of a MAP rule can end in a slash and digits too.
    let has_both_sides = if is_map(text) { map(&text[3..], false).is_err() } else { base.contains('/') };
    (has_both_sides && matches!(ending, "" | "h" | "H" | "v" | "V")).then(|| (format!("{base}{ending}"), states))
}

/// Returns the number of a Wolfram rule, or `None` if the string, which is in lower case, is not meant as one.
fn wolfram_number(text: &str) -> Option<Result<u8, ParseError>> {
    let digits = text.strip_prefix('w').filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))?;
    Some(digits.parse().map_err(|_| ParseError::Invalid("a Wolfram rule needs a number from 0 to 255".into())))
}

/// Parses a two-state 3x3 rule: MAP, an even Wolfram number, or births and survivals.
fn parse_two_states(text: &str) -> Result<TruthTable, ParseError> {
    let lower = text.to_ascii_lowercase();
    match wolfram_number(&lower).transpose()? {
        _ if is_map(text) => map(&text[3..], false),
        Some(number) if number % 2 == 0 => Ok(TruthTable::wolfram(number)),
        None if !ranged::is_ranged(&lower) && on_another_lattice(&lower).is_none() => birth_and_survival(&lower),
        _ => Err(ParseError::Invalid("History, Super and Investigator need a two-state rule of the 3x3 square".into())),
    }
}

/// Strips a final `h` or `v` from a lower-case rule. Returns the rest, and the neighbourhood that the ending names.
fn split_ending(text: &str) -> (&str, Neighbourhood) {
    [('h', Neighbourhood::Hexagonal), ('v', Neighbourhood::VonNeumann)]
        .into_iter()
        .find_map(|(ending, neighbours)| Some((text.strip_suffix(ending)?, neighbours)))
        .unwrap_or((text, Neighbourhood::Moore))
}

fn birth_and_survival(text: &str) -> Result<TruthTable, ParseError> {
    let (text, neighbours) = split_ending(text);
    let sides = split_sides(text, |c| c.is_ascii_digit()).ok_or(ParseError::Unknown)?;
    let [birth, survival] = sides.map(|side| conditions(side, neighbours));
    let (sides, letters) = ([birth?, survival?], hensel::letters(neighbours));
    Ok(TruthTable::from_fn(|index| {
        let around = index & neighbours.mask();
        sides[usize::from(index & CENTRE != 0)][around.count_ones() as usize] & shape_bit(letters[around]) != 0
    }))
}

/// Splits a rule such as `b3/s23` or `23/3` into its births and its survivals, without the `b` and the `s`. Each must
/// start with a character that `is_count`.
fn split_sides(text: &str, is_count: fn(char) -> bool) -> Option<[&str; 2]> {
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
        side.chars().next().is_none_or(is_count) && side.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
    };
    sides.iter().all(|side| plausible(side)).then_some(sides)
}

/// Returns the bit that stands for a shape's letter in a set of shapes. Bit 0 is for a count with only one shape.
fn shape_bit(letter: Option<char>) -> u32 {
    1 << letter.map_or(0, |letter| u32::from(letter) % 32)
}

/// Parses the births or the survivals of a rule, such as `23-ak`. Returns, for each count of neighbours, the set of
/// shapes in which a cell lives: see [`shape_bit`].
fn conditions(side: &str, neighbours: Neighbourhood) -> Result<[u32; 9], ParseError> {
    let digits = side.bytes().filter(u8::is_ascii_digit).map(|digit| usize::from(digit - b'0'));
    let tails = side.split(|c: char| c.is_ascii_digit()).skip(1);
    let most = neighbours.mask().count_ones() as usize;
    let mut lives = [0; 9];
    let add_condition = |(count, tail): (usize, _)| {
        let (negated, letters) = str::strip_prefix(tail, '-').map_or((false, tail), |letters| (true, letters));
        let invalid = |reason: String| Err(ParseError::Invalid(reason));
        if count > most {
            invalid(format!("a cell has at most {most} neighbours, not {count}"))
        } else if neighbours == Neighbourhood::VonNeumann && !tail.is_empty() {
            invalid("a von Neumann rule takes no letters".into())
        } else if negated && letters.is_empty() {
            invalid(format!("letters must follow `{count}-`"))
        } else if let Some(stray) =
            letters.chars().find(|&c| hensel::shapes(neighbours, count).all(|shape| shape.0 != c))
        {
            let known: String = hensel::shapes(neighbours, count).map(|shape| shape.0).collect();
            let is_hexagonal_letter = neighbours == Neighbourhood::Moore && "omp".contains(stray);
            let hint = if is_hexagonal_letter { "; a hexagonal rule ends in H" } else { "" };
            invalid(format!(
                "{count} has no letter `{stray}` (it has {}){hint}",
                if known.is_empty() { "none" } else { &known }
            ))
        } else {
            let listed = letters.chars().fold(0, |shapes, letter| shapes | shape_bit(Some(letter)));
            lives[count] |= if negated || letters.is_empty() { !listed } else { listed };
            Ok(())
        }
    };
    digits.zip(tails).try_for_each(add_condition)?;
    Ok(lives)
}

/// Reads a table in base64. It has a bit for each state of the cell and of the neighbours that its
/// length implies, in the order of their indices. With `reverses_rows`, the rows of the square count from the bottom up,
/// as they do in Golly and LifeViewer for a hexagonal rule of two states.
fn map(data: &str, reverses_rows: bool) -> Result<TruthTable, ParseError> {
    let (data, neighbours) = (data.strip_suffix("==").unwrap_or(data), map_neighbourhood(data)?);
    let decoder = GeneralPurpose::new(&base64::alphabet::STANDARD, NO_PAD.with_decode_allow_trailing_bits(true));
    let bytes = decoder.decode(data).map_err(|_| ParseError::Invalid("MAP data must be base64".into()))?;
    Ok(TruthTable::from_fn(|index| {
        let bits = (0..9).rev().map(|bit| if reverses_rows { 6 - bit / 3 * 3 + bit % 3 } else { bit });
        let used = bits.filter(|bit| (neighbours.mask() | CENTRE) >> bit & 1 != 0);
        let entry = used.fold(0, |entry, bit| entry << 1 | index >> bit & 1);
        bytes.get(entry / 8).is_some_and(|byte| byte >> (7 - entry % 8) & 1 != 0)
    }))
}

/// Returns the neighbourhood that the length of a MAP rule's base64 data implies.
fn map_neighbourhood(data: &str) -> Result<Neighbourhood, ParseError> {
    match data.strip_suffix("==").unwrap_or(data).len() {
        86 => Ok(Neighbourhood::Moore),
        22 => Ok(Neighbourhood::Hexagonal),
        6 => Ok(Neighbourhood::VonNeumann),
        length => Err(ParseError::Invalid(format!("MAP takes 86, 22 or 6 base64 characters, not {length}"))),
    }
}
