//! Parses the five notations of ranged rules, and writes their canonical spellings.
//!
//! ~~~text
//! Larger than Life   R5,C0,M1,S34..58,B34..45,NM
//! Evans              5,34,45,34,58                    These two are spelt as Larger than Life,
//! Catagolue          r5b34t45s34t58                   which is what Golly saves.
//! HROT               R5,C2,S33-57,B34-45
//! HROT in hex        r2b000060s0003c0z               Spelt as HROT.
//! ~~~

use super::counts::Counts;
use super::shapes::{Neighbours, neighbours};
use super::value::RangedRule;
use crate::error::quoted;

/// Returns whether `text`, which is in lower case, is meant as a ranged rule. It may still be invalid.
pub(in crate::rule) fn is_ranged(text: &str) -> bool {
    fn after_number(text: &str, letter: char) -> Option<&str> {
        let digits = text.strip_prefix(letter)?;
        Some(digits.trim_start_matches(|c: char| c.is_ascii_digit())).filter(|rest| rest.len() < digits.len())
    }
    let without_states = after_number(text, 'g').unwrap_or(text);
    let is_catagolues = after_number(without_states, 'r').is_some_and(|rest| rest.starts_with('b'));
    let is_evanss = text.bytes().all(|byte| byte.is_ascii_digit() || byte == b',');
    is_catagolues || (text.contains(',') && (text.starts_with('r') || is_evanss))
}

/// Returns the rule and its canonical spelling, or a message that says what is wrong. `text` is in lower case, without
/// spaces.
pub(in crate::rule) fn parse(text: &str) -> Result<(RangedRule, String), String> {
    let parsed = match text.contains(',') {
        true if text.starts_with('r') => larger_than_life_or_hrot(text),
        true => evans(text),
        false if text.contains('t') => catagolue(text),
        false => hexadecimal(text),
    }?;
    Ok((parsed.rule()?, parsed.spelling()))
}

/// The fields of a rule string, in whichever notation, before they are checked against each other.
struct ParsedRule<'a> {
    range: i64,
    states: u32,
    /// Whether a cell counts itself: `true` for `M1`, `false` for `M0`, and `None` for HROT, which has no M.
    counts_itself: Option<bool>,
    births: Counts,
    survivals: Counts,
    /// The text after the `N`.
    neighbourhood: &'a str,
}

/// Quotes a part of the rule string for an error message, in upper case as rules are usually written.
fn quoted_in_upper_case(part: &str) -> String {
    quoted(&part.to_ascii_uppercase())
}

/// Parses a whole number. `part` names it in the error message.
fn number(text: &str, part: &str) -> Result<i64, String> {
    /// The most digits in a number, which is more than any part of a rule allows.
    const MOST_DIGITS: usize = 12;
    let is_plain = text.bytes().all(|byte| byte.is_ascii_digit()) && text.len() <= MOST_DIGITS;
    text.parse().ok().filter(|_| is_plain).ok_or_else(|| match text {
        "" => format!("{part} lacks a number"),
        _ => format!("{part} takes a whole number of up to {MOST_DIGITS} digits, not {}", quoted_in_upper_case(text)),
    })
}

fn interval([first, last]: [&str; 2], part: &str) -> Result<[i64; 2], String> {
    match [number(first, part)?, number(last, part)?] {
        [first, last] if first > last => {
            Err(format!("{part} goes from {first} down to {last}; put the lower count first"))
        }
        ends => Ok(ends),
    }
}

/// Parses the number of states after the `C`. `C0`, `C1` and `C2` all mean two states.
fn states(text: &str) -> Result<u32, String> {
    match number(text, "C")? {
        states @ ..=256 => Ok(states.max(2) as u32),
        states => Err(format!("the number of states C must be from 0 to 256, not {states}")),
    }
}

impl<'a> ParsedRule<'a> {
    /// Parses the five numbers of Evans's and Catagolue's notations: the range, the least and the greatest count for a
    /// birth, and the least and the greatest for survival.
    fn from_five_numbers([range, birth @ .., first, last]: [&str; 5], states: u32) -> Result<Self, String> {
        Ok(Self {
            range: number(range, "the range")?,
            states,
            counts_itself: Some(true),
            births: [interval(birth, "B")?].into_iter().collect(),
            survivals: [interval([first, last], "S")?].into_iter().collect(),
            neighbourhood: "m",
        })
    }

    /// Checks the fields and builds the rule.
    fn rule(&self) -> Result<RangedRule, String> {
        let Neighbours { mask, is_triangular, own_weight, multipliers, m_applies } =
            neighbours(self.neighbourhood, self.range, self.states)?;
        let counts_itself = m_applies && self.counts_itself == Some(true);
        let multipliers = multipliers.unwrap_or_else(|| (0..self.states).map(|state| (state == 1).into()).collect());
        // The amount by which a live cell's own weight in the mask exceeds what the rule string counts it as.
        let own_surplus = mask.weight([0, 0]) - own_weight - i64::from(counts_itself);
        let [negative, positive] = mask.sums();
        // Under `M0`, Golly accepts the same highest count as under `M1`, which is one more than can occur.
        let tolerance = i64::from(m_applies && self.counts_itself == Some(false));
        let most = (positive - own_surplus) * i64::from(*multipliers.iter().max().unwrap_or(&1)) + tolerance;
        for (part, counts) in [("S", &self.survivals), ("B", &self.births)] {
            if let Some(&[_, count]) = counts.intervals().last().filter(|last| last[1] > most) {
                return Err(format!("with this range and neighbourhood, {part} must be from 0 to {most}, not {count}"));
            }
        }
        // Shift the values and the totals so that state 0 has the value 0, and so empty space has the total 0.
        let empty_space = (negative + positive) * i64::from(multipliers[0]);
        let values = multipliers.iter().map(|multiplier| multiplier - multipliers[0]).collect();
        let lives = [self.births.plus(-empty_space), self.survivals.plus(own_surplus - empty_space)];
        let rule = RangedRule::new(mask, is_triangular, values, lives);
        if rule.has_b0() && self.states > 2 {
            return Err("a rule with more than two states cannot give birth in empty space, as B0 does".into());
        }
        Ok(rule)
    }

    /// Returns the canonical rule string: Larger than Life notation if the rule has an M, and otherwise HROT.
    fn spelling(&self) -> String {
        let Self { range, states, neighbourhood, .. } = *self;
        // Hex digits stay in lower case.
        let (letter, data) = neighbourhood.split_at(1);
        let neighbourhood = format!(",N{}{}", letter.to_ascii_uppercase(), data.replace('h', "H").replace('l', "L"));
        if let (Some(counts_itself), [[s_first, s_last]], [[b_first, b_last]]) =
            (self.counts_itself, self.survivals.intervals(), self.births.intervals())
        {
            let (states, middle) = (if states == 2 { 0 } else { states }, u8::from(counts_itself));
            return format!("R{range},C{states},M{middle},S{s_first}..{s_last},B{b_first}..{b_last}{neighbourhood}");
        }
        let list = |counts: &Counts| {
            let item =
                |&[first, last]: &[i64; 2]| if first < last { format!("{first}-{last}") } else { first.to_string() };
            counts.intervals().iter().map(item).collect::<Vec<_>>().join(",")
        };
        let (survivals, births) = (list(&self.survivals), list(&self.births));
        format!("R{range},C{states},S{survivals},B{births}{}", if letter == "m" { "" } else { &neighbourhood })
    }
}

fn evans(text: &str) -> Result<ParsedRule<'_>, String> {
    let numbers = text.split(',').collect::<Vec<_>>().try_into();
    let malformed = |_| "write five numbers: the range, the least and the most for a birth, and those for survival";
    ParsedRule::from_five_numbers(numbers.map_err(malformed)?, 2)
}

fn catagolue(text: &str) -> Result<ParsedRule<'_>, String> {
    let parts = || {
        let (states, rest) = text.split_once('r')?;
        let (range, rest) = rest.split_once('b')?;
        let (births, survivals) = rest.split_once('s')?;
        let (births, survivals) = (births.split_once('t')?, survivals.split_once('t')?);
        Some((states.strip_prefix('g').unwrap_or("2"), [range, births.0, births.1, survivals.0, survivals.1]))
    };
    let (count, numbers) = parts().ok_or("write the range, the births and the survivals as in r5b34t45s34t58")?;
    ParsedRule::from_five_numbers(numbers, states(count)?)
}

/// Parses Catagolue's notation for HROT. The births and the survivals each have a bit for every count from 1, with the
/// lowest last, and a final `z` adds survival at 0.
fn hexadecimal(text: &str) -> Result<ParsedRule<'_>, String> {
    let malformed = "write r5b34t45s34t58, or r and the range with b and s each before r(r + 1) hex digits";
    let (count, rest) = text.split_once('r').ok_or(malformed)?;
    let (range, rest) = rest.split_once('b').ok_or(malformed)?;
    let (births, survivals) = rest.trim_end_matches('z').split_once('s').ok_or(malformed)?;
    let range = number(range, "the range")?;
    let counts = |digits: &str, has_zero: bool| {
        let values: Vec<u32> = digits.chars().rev().map(|digit| digit.to_digit(16)).collect::<Option<_>>()?;
        let is_set = |count: &i64| values[(count - 1) as usize / 4] >> ((count - 1) % 4) & 1 != 0;
        let counts = (1..=4 * values.len() as i64).filter(is_set).chain(has_zero.then_some(0));
        (Some(values.len() as i64) == range.checked_mul(range + 1)).then(|| counts.map(|count| [count; 2]).collect())
    };
    let (births, survivals) = counts(births, false).zip(counts(survivals, text.ends_with('z'))).ok_or(malformed)?;
    let states = states(count.strip_prefix('g').unwrap_or("2"))?;
    Ok(ParsedRule { range, states, counts_itself: None, births, survivals, neighbourhood: "m" })
}

/// Parses the Larger than Life and HROT notations, whose fields each start with a letter.
fn larger_than_life_or_hrot(text: &str) -> Result<ParsedRule<'_>, String> {
    let (text, neighbourhood) = text.split_once(",n").unwrap_or((text, "m"));
    let mut fields = text.split(',').peekable();
    let mut field = |letter: char| fields.next_if(|field| field.starts_with(letter)).map(|field| &field[1..]);
    let range = number(field('r').unwrap_or_default(), "the range R")?;
    let states = field('c').map_or(Ok(2), states)?;
    let counts_itself = match field('m') {
        Some(digit @ ("0" | "1")) => Some(digit == "1"),
        Some(other) => return Err(format!("M must be 0 or 1, not {}", quoted_in_upper_case(other))),
        None => None,
    };
    let mut list = |part: &str| -> Result<Counts, String> {
        let next = fields.next().ok_or_else(|| format!("it lacks its {part} part, as in R2,C2,S4-6,9,B5-6"))?;
        let out_of_place =
            || format!("expected the {part} part, not {}; the order is R, C, M, S, B, N", quoted_in_upper_case(next));
        let first = next.strip_prefix(&part.to_ascii_lowercase()).ok_or_else(out_of_place)?;
        let others = std::iter::from_fn(|| fields.next_if(|field| field.starts_with(|c: char| c.is_ascii_digit())));
        let ends = |item| str::split_once(item, "..").or(item.split_once('-')).unwrap_or((item, item));
        let items = Some(first).filter(|first| !first.is_empty()).into_iter().chain(others);
        items.map(|item| interval(ends(item).into(), part)).collect()
    };
    let (survivals, births) = (list("S")?, list("B")?);
    if counts_itself.is_some() && [&survivals, &births].iter().any(|counts| counts.intervals().len() != 1) {
        return Err("after M, S and B take one interval each, as in S34..58; for lists, leave M out".into());
    }
    match fields.next() {
        Some("") => Err("it ends in a comma".into()),
        Some(stray) => {
            Err(format!("only N and a neighbourhood can follow the B part, not {}", quoted_in_upper_case(stray)))
        }
        None => Ok(ParsedRule { range, states, counts_itself, births, survivals, neighbourhood }),
    }
}
