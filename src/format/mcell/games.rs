//! Translates the rules of MCell's *games*, which are its families of rules, into rule strings and rule tables.

use crate::error::quoted;
use crate::rule::{Edges, map_string};
use std::fmt::Write;
use std::str::FromStr;

/// Why a rule cannot be translated.
type Refusal = String;

/// The first numbers of the rules table that MCell's users keep trails with. Golly reads it as LifeHistory too.
const HISTORICAL_LIFE: &str = "1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2";

/// The rule that does what one of MCell's does.
#[derive(Default)]
pub(super) struct Translation {
    /// The rule's string or name. `None` if MCell's own string is one.
    pub rule: Option<String>,
    /// The text of the rule's file, if it needs one.
    pub rule_file: Option<String>,
    /// The edges of a board that does not wrap, if they are not dead.
    pub walls: Option<Edges>,
    /// Pairs of a state in MCell and the state that it has here, where the two differ.
    renumbering: &'static [(u32, u32)],
    /// Whether all odd states count as neighbours.
    counts_odd_states: bool,
}

impl Translation {
    fn of(rule: String) -> Self {
        Self { rule: Some(rule), ..Self::default() }
    }

    /// Makes a rule table from its transitions. Its name has their checksum, so that different tables differ in name.
    fn of_table(states: usize, neighbourhood: &str, symmetries: &str, transitions: &str) -> Self {
        let mut checksum = flate2::Crc::new();
        checksum.update(transitions.as_bytes());
        let name = format!("MCell_{:08x}", checksum.sum());
        let head =
            format!("@RULE {name}\n@TABLE\nn_states:{states}\nneighborhood:{neighbourhood}\nsymmetries:{symmetries}");
        Self { rule_file: Some(format!("{head}\n{transitions}")), ..Self::of(name) }
    }

    /// Returns the state that a cell of the file gets under a rule with so many `states`. A higher one acts as the last
    /// does: with two states it is a live cell's age, and with more it dies in the next generation.
    pub fn state(&self, state: u32, states: u32) -> u32 {
        let state = self.renumbering.iter().find(|pair| pair.0 == state).map_or(state, |pair| pair.1);
        let last = states - 1;
        if state <= last { state } else { last - u32::from(self.counts_odd_states) * ((state - last) % 2) }
    }
}

pub(super) fn translate(game: &str, rule: &str) -> Result<Translation, Refusal> {
    let rule = &rule.split_whitespace().collect::<String>();
    let game_name = game.to_ascii_lowercase();
    let keys: &[&str] = match &*game_name {
        "vote for life" => &["0", "1", "2", "3", "4", "5", "6", "7", "8", "9"],
        "weighted life" => &["NW", "NN", "NE", "WW", "ME", "EE", "SW", "SS", "SE", "HI", "RS", "RB"],
        "weighted generations" => &["WeightedGen", "C", "SW", "PW", "RS", "RB"],
        "general binary" => &["C", "NM", "NN", "S", "B"],
        "cyclic ca" => &["R", "T", "C", "NM", "NN", "GH"],
        _ => &[""],
    };
    if let Some(stray) =
        rule.split([',', '/']).find(|field| !field.is_empty() && !keys.iter().any(|key| field.starts_with(key)))
    {
        return Err(format!("{} is no part of a rule of this game", quoted(stray)));
    }
    match &*game_name {
        "life" | "generations" | "larger than life" => Ok(Translation::default()),
        "vote for life" => Ok(Translation::of(vote(rule))),
        "weighted life" => weighted_life(rule).map(Translation::of),
        "weighted generations" => weighted_generations(rule).map(Translation::of),
        "general binary" => general_binary(rule).map(Translation::of),
        "neumann binary" => neumann_binary(rule),
        "rules table" => rules_table(rule),
        "cyclic ca" if rule.ends_with("/GH") => greenberg_hastings(rule).map(Translation::of),
        _ => Err(format!("MCell's game {} is not supported; give a rule that does the same", quoted(game))),
    }
}

fn number<T: FromStr>(text: &str) -> Result<T, Refusal> {
    text.parse().map_err(|_| format!("the rule has {} where this game takes a small whole number", quoted(text)))
}

/// Returns what follows `key` in each field of the rule that starts with it.
fn fields<'a>(rule: &'a str, key: &str) -> impl Iterator<Item = &'a str> {
    rule.split([',', '/']).filter_map(move |field| field.strip_prefix(key))
}

/// Returns the numbers in the fields that start with `key`. A field may list several, with semicolons.
fn numbers(rule: &str, key: &str) -> Result<Vec<i32>, Refusal> {
    let items = fields(rule, key).flat_map(|field| field.split(';')).filter(|item| !item.is_empty());
    items.map(|item| number::<i16>(item).map(i32::from)).collect()
}

fn single(rule: &str, key: &str, default: i32) -> Result<i32, Refusal> {
    Ok(numbers(rule, key)?.last().copied().unwrap_or(default))
}

/// Spells a rule of the 3x3 square as MAP, with dying states if there are more than two. `lives` gets the square's cells
/// in reading order.
fn as_map(states: i32, lives: impl Fn([bool; 9]) -> bool) -> String {
    let map = map_string(lives);
    if states > 2 { format!("{map}/{states}") } else { map }
}

/// Translates the totals, with the cell itself, at which a cell lives: `46789`.
fn vote(rule: &str) -> String {
    as_map(2, |square| rule.contains(char::from(b'0' + square.into_iter().map(u8::from).sum::<u8>())))
}

/// Translates a weight for each cell of the square, the states, and the totals: `NW1,NN2,...,HI0,RS5,RB3`.
fn weighted_life(rule: &str) -> Result<String, Refusal> {
    let keys = ["NW", "NN", "NE", "WW", "ME", "EE", "SW", "SS", "SE"];
    let weights: Vec<i32> =
        keys.iter().map(|&key| single(rule, key, (key != "ME").into())).collect::<Result<_, _>>()?;
    let (births, survivals) = (numbers(rule, "RB")?, numbers(rule, "RS")?);
    Ok(as_map(single(rule, "HI", 0)?, |square| {
        // MCell takes a negative total as 0, at which it lets no cell be born.
        let total =
            square.into_iter().zip(&weights).map(|(is_alive, weight)| weight * i32::from(is_alive)).sum::<i32>().max(0);
        if square[4] { survivals.contains(&total) } else { total > 0 && births.contains(&total) }
    }))
}

/// Translates a weight for each state and each neighbour, and the totals: `C4,SW0;2;0;1,PW1;1;1;1;1;1;1;1,RS6;7,RB4`.
fn weighted_generations(rule: &str) -> Result<String, Refusal> {
    let states = single(rule, "C", 2)?.clamp(2, 16);
    let (mut of_states, mut of_places) = (numbers(rule, "SW")?, numbers(rule, "PW")?);
    if of_states.iter().chain(&of_places).any(|weight| !(0..16).contains(weight)) {
        return Err("weights from 0 to 15 are supported".into());
    }
    of_states.resize(states as usize, 0);
    of_places.resize(8, 1);
    of_places.insert(4, 0);
    let highest_total = of_places.iter().sum::<i32>() * of_states.iter().max().unwrap_or(&0);
    let totals = |key: &str| -> Result<String, Refusal> {
        let possible = numbers(rule, key)?.into_iter().filter(|total| (0..=highest_total).contains(total));
        Ok(possible.map(|total| total.to_string()).collect::<Vec<_>>().join(","))
    };
    let places: String = of_places.iter().map(|weight| format!("{weight:02x}")).collect();
    let weights: String = of_states.iter().map(|weight| format!("{weight:x}")).collect();
    Ok(format!("R1,C{states},S{},B{},NW{places},{weights}", totals("RS")?, totals("RB")?))
}

/// Translates two lists with a bit for each arrangement of neighbours, run-length encoded: `C0,NM,S3ab4a,B7ab`.
fn general_binary(rule: &str) -> Result<String, Refusal> {
    let bits = |key: &str| -> Result<Vec<bool>, Refusal> {
        let mut bits = Vec::new();
        for run in fields(rule, key).take(1).flat_map(|runs| runs.split_inclusive(['a', 'b'])) {
            let count = run.trim_end_matches(['a', 'b']);
            let count: u16 = if count.is_empty() { 1 } else { number(count)? };
            bits.resize((bits.len() + usize::from(count)).min(256), run.ends_with('b'));
        }
        Ok(bits)
    };
    let lists = [bits("B")?, bits("S")?];
    // The neighbours' places in reading order, clockwise from the north, which is the lowest bit.
    let ring: &[usize] = if fields(rule, "NN").next().is_some() { &[1, 5, 7, 3] } else { &[1, 2, 5, 8, 7, 6, 3, 0] };
    Ok(as_map(single(rule, "C", 0)?, |square| {
        let index = ring.iter().rfold(0, |index, &place| index << 1 | usize::from(square[place]));
        lists[usize::from(square[4])].get(index) == Some(&true)
    }))
}

/// Translates the number of states, and then the next state for each state of the cell and of its neighbours to the
/// north, east, south and west: `3010112...`.
fn neumann_binary(rule: &str) -> Result<Translation, Refusal> {
    let digits: Vec<usize> = rule.split_inclusive(|_| true).map(number).collect::<Result<_, _>>()?;
    let Some((&states @ 2..=4, outcomes)) = digits.split_first() else {
        return Err("a Neumann binary rule starts with its number of states, from 2 to 4".into());
    };
    let outcome = |index: usize| outcomes.get(index).copied().unwrap_or(0).min(states - 1);
    let translation = if states == 2 {
        let index = |square: [bool; 9]| {
            [4, 1, 5, 7, 3].into_iter().fold(0, |index, place| index << 1 | usize::from(square[place]))
        };
        Translation::of(as_map(2, |square| outcome(index(square)) == 1))
    } else {
        let inputs = |index: usize| (0..5).rev().map(move |place| index / states.pow(place) % states);
        let line =
            |index: usize| inputs(index).map(|state| format!("{state},")).chain([format!("{}\n", outcome(index))]);
        Translation::of_table(states, "vonNeumann", "none", &(0..states.pow(5)).flat_map(line).collect::<String>())
    };
    Ok(Translation { walls: Some(Edges::Mirror), ..translation })
}

/// Translates three switches (1 for Moore's neighbours, whether a cell counts itself, and whether all odd states count),
/// and then for each state its next state at each count from 0 to 9.
fn rules_table(rule: &str) -> Result<Translation, Refusal> {
    if let Some(more_states) = rule.strip_prefix(HISTORICAL_LIFE) {
        let renumbering: &[_] = if more_states.is_empty() { &[] } else { &[(8, 4), (3, 5), (5, 3)] };
        return Ok(Translation { renumbering, ..Translation::of("LifeHistory".into()) });
    }
    let entries: Vec<u8> = rule.split_terminator(',').map(number).collect::<Result<_, _>>()?;
    let Some((&[shape, counts_itself, counts_odd_states], table)) = entries.split_first_chunk() else {
        return Err("a rules table starts with three switches".into());
    };
    let (neighbourhood, neighbours) = if shape == 2 { ("vonNeumann", 4) } else { ("Moore", 8) };
    let counts_odd_states = counts_odd_states == 1;
    // The states past the table die. Two are kept, an odd one and an even one, for the cells of the file that have any.
    let highest_outcome = table.iter().copied().max().map_or(0, usize::from);
    let states =
        (table.len().div_ceil(10).max(2) + 1 + usize::from(counts_odd_states)).max(highest_outcome + 1).min(256);
    let is_counted = |state: usize| if counts_odd_states { state % 2 == 1 } else { state == 1 };
    let mut lines = String::new();
    for (name, counted) in [('a', true), ('d', false)] {
        let members: Vec<String> =
            (0..states).filter(|&state| is_counted(state) == counted).map(|it| it.to_string()).collect();
        (0..neighbours).for_each(|place| _ = writeln!(lines, "var {name}{place}={{{}}}", members.join(",")));
    }
    for (state, count) in (0..states).flat_map(|state| (0..=neighbours).map(move |count| (state, count))).skip(1) {
        let total = count + usize::from(counts_itself == 1 && is_counted(state));
        let ring: String =
            (0..neighbours).map(|place| format!("{}{place},", if place < count { 'a' } else { 'd' })).collect();
        _ = writeln!(lines, "{state},{ring}{}", table.get(10 * state + total).unwrap_or(&0));
    }
    Ok(Translation { counts_odd_states, ..Translation::of_table(states, neighbourhood, "permute", &lines) })
}

/// Translates a range, a threshold and a number of states: `R3/T5/C8/NM/GH`. A cell is born at the threshold or above,
/// and never survives.
fn greenberg_hastings(rule: &str) -> Result<String, Refusal> {
    let (range, threshold) = (i64::from(single(rule, "R", 1)?), single(rule, "T", 1)?);
    let (shape, most) =
        if rule.contains("/NN") { ('N', 2 * range * (range + 1)) } else { ('M', 4 * range * (range + 1)) };
    Ok(format!("R{range},C{},S,B{threshold}-{most},N{shape}", single(rule, "C", 3)?))
}
