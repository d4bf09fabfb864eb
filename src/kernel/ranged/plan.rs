//! Plans how to compute a cell's total from the total of the cell above it, with few reads.
//!
//! ~~~text
//!                 . . - . .
//! . . 1 . .       . - . - .       The *change* of a mask is the mask less itself a row higher. Here
//! . 1 1 1 .       - . . . -       it is four diagonal lines.
//! 1 1 1 1 1       + . . . +
//! . 1 1 1 .       . + . + .       A line is read by two *taps* on a table of prefix sums in its
//! . . 1 . .       . . + . .       direction. A cell in no line is one tap on the values themselves.
//! ~~~

use crate::geometry::{Point, minus, plus};
use crate::rule::Mask;

/// The tables that a tap can read. Each has one number for each cell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Table {
    /// All zeros, for padding a term that has fewer than four taps.
    Zeros,
    /// The value of each cell's state.
    Values,
    /// Prefix sums of the values, running east.
    Across,
    /// Prefix sums of the values, running south.
    Down,
    /// Prefix sums of the values, running south-east.
    Falling,
    /// Prefix sums of the values, running south-west.
    Rising,
}
pub(super) const TABLES: usize = 6;

/// Each table of prefix sums, with the step from one cell of its lines to the next, and the cost of building it,
/// measured in taps.
pub(super) const DIRECTIONS: [(Table, Point, i64); 4] =
    [(Table::Across, [1, 0], 14), (Table::Falling, [1, 1], 4), (Table::Rising, [-1, 1], 4), (Table::Down, [0, 1], 4)];

/// One read of a table, at a fixed offset from the cell that is being counted.
#[derive(Clone, Copy)]
pub(super) struct Tap {
    pub table: Table,
    /// The distances west and north from the mask's south-east corner to the entry that is read.
    pub back: [i16; 2],
}

/// Four taps with one weight: `weight * (added[0] + added[1] - subtracted[0] - subtracted[1])`.
pub(super) struct Term {
    pub weight: i16,
    pub added: [Tap; 2],
    pub subtracted: [Tap; 2],
}

/// The reads by which one mask is counted.
pub(super) struct Plan {
    /// The terms whose sum is a cell's total minus that of the cell above it.
    pub terms: Vec<Term>,
    /// Whether each [`Table`] is read by some tap, apart from padding.
    pub is_tapped: [bool; TABLES],
    /// The sum of the positive weights in the mask's change. The negative weights have the opposite sum.
    pub gain: i64,
}

/// A straight line of `length` equal weights that starts at `first`.
struct Line {
    first: Point,
    length: i64,
    weight: i16,
}

/// Returns the lines of `change` in the direction `step` that are longer than two cells, and so are worth two taps.
fn lines(change: &Mask, step: Point) -> impl Iterator<Item = Line> {
    change.neighbours().filter_map(move |(first, weight)| {
        let is_alike = |&offset: &Point| change.weight(offset) == weight;
        let onward = std::iter::successors(Some(first), |&offset| Some(plus(offset, step)));
        let length = if is_alike(&minus(first, step)) { 0 } else { onward.take_while(is_alike).count() as i64 };
        (length > 2).then_some(Line { first, length, weight: weight as i16 })
    })
}

impl Plan {
    pub fn new(mask: &Mask) -> Self {
        let change = |offset: Point| (mask.weight(offset) - mask.weight(plus(offset, [0, 1]))) as i16;
        // Weights are erased from `change` as they are given taps.
        let mut change = Mask::from_fn(mask.reach + 1, change);
        let gain = change.sums()[1];

        let tap = |table: Table, offset: Point| Tap { table, back: offset.map(|at| (mask.reach - at) as i16) };
        let mut taps: Vec<(i16, Tap)> = Vec::new();
        for (table, step, cost) in DIRECTIONS {
            let lines: Vec<Line> = lines(&change, step).collect();
            if lines.iter().map(|line| line.length - 2).sum::<i64>() <= cost {
                continue;
            }
            for Line { first, length, weight } in lines {
                let along = |steps: i64| plus(first, step.map(|at| at * steps));
                taps.extend([(weight, tap(table, along(length - 1))), (-weight, tap(table, along(-1)))]);
                (0..length).for_each(|steps| change.erase(along(steps)));
            }
        }
        taps.extend(change.neighbours().map(|(offset, weight)| (weight as i16, tap(Table::Values, offset))));

        let mut is_tapped = [false; TABLES];
        taps.iter().for_each(|(_, tap)| is_tapped[tap.table as usize] = true);
        Self { terms: terms(taps), is_tapped, gain }
    }
}

/// Packs weighted taps into terms. Returns at least one term.
fn terms(mut taps: Vec<(i16, Tap)>) -> Vec<Term> {
    const NOTHING: Tap = Tap { table: Table::Zeros, back: [0, 0] };
    taps.sort_by_key(|&(weight, _)| (weight.abs(), weight));
    let mut terms = Vec::new();
    for alike in taps.chunk_by(|a, b| a.0.abs() == b.0.abs()) {
        let (subtracted, added) = alike.split_at(alike.partition_point(|&(weight, _)| weight < 0));
        for first in (0..subtracted.len().max(added.len())).step_by(2) {
            let pair = |taps: &[(i16, Tap)]| [first, first + 1].map(|at| taps.get(at).map_or(NOTHING, |tap| tap.1));
            terms.push(Term { weight: alike[0].0.abs(), added: pair(added), subtracted: pair(subtracted) });
        }
    }
    if terms.is_empty() {
        terms.push(Term { weight: 1, added: [NOTHING; 2], subtracted: [NOTHING; 2] });
    }
    terms
}

#[test]
fn straight_sides_cost_the_same_at_any_range_and_others_in_proportion_to_it() {
    let terms = |shape: &str, range: u32| {
        let rule: crate::Rule = format!("R{range},C2,S,B1,N{shape}").parse().unwrap();
        Plan::new(&rule.ranged().unwrap().masks[0]).terms.len() as u32
    };
    for shape in ["M", "N", "+", "X", "*", "#", "H", "A", "3", "L"] {
        assert_eq!(terms(shape, 30), terms(shape, 120), "{shape}");
    }
    for shape in ["C", "2", "B", "D", "G"] {
        assert!(terms(shape, 50) <= 5 * 50, "{shape}: {}", terms(shape, 50));
    }
}
