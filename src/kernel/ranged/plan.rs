//! How a cell's total follows from that of the cell above it.
//!
//! ~~~text
//!                 . . - . .
//! . . 1 . .       . - . - .       The *change* of a mask is the mask less itself a row higher. Here
//! . 1 1 1 .       - . . . -       it is four diagonal lines.
//! 1 1 1 1 1       + . . . +
//! . 1 1 1 .       . + . + .       A line is read by two *taps* on a table of prefix sums in its
//! . . 1 . .       . . + . .       direction. A cell in no line is one tap on the values themselves.
//! ~~~

use crate::collections::Map;
use crate::geometry::{Area, Point, minus, plus};
use crate::rule::Mask;

/// A number for each cell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Table {
    /// It fills up a term.
    Zeros,
    Values,
    /// Prefix sums of the values, to the east, south, south-east and south-west.
    Across,
    Down,
    Falling,
    Rising,
}
pub(super) const TABLES: usize = 6;

/// Each table of prefix sums, with its step and what it costs to make, in taps.
pub(super) const DIRECTIONS: [(Table, Point, i64); 4] =
    [(Table::Across, [1, 0], 14), (Table::Falling, [1, 1], 4), (Table::Rising, [-1, 1], 4), (Table::Down, [0, 1], 4)];

#[derive(Clone, Copy)]
pub(super) struct Tap {
    pub table: Table,
    /// How far it is west and north of the mask's south-east corner.
    pub back: Point,
}

/// The weight, times two taps less two others.
pub(super) struct Term {
    pub weight: i64,
    pub added: [Tap; 2],
    pub taken: [Tap; 2],
}

pub(super) struct Plan {
    /// Their sum is the change of the total.
    pub terms: Vec<Term>,
    pub is_tapped: [bool; TABLES],
    /// The sum of the positive weights in the change, which the negative ones cancel.
    pub gain: i64,
}

/// Weights in a straight line, from `first` on.
struct Line {
    first: Point,
    length: i64,
    weight: i64,
}

/// The weights of a change that have no taps yet, and their offsets in reading order.
struct Untapped {
    weights: Map<Point, i64>,
    offsets: Vec<Point>,
}

impl Untapped {
    /// Those that are worth two taps.
    fn lines(&self, step: Point) -> Vec<Line> {
        let line_from = |&first: &Point| {
            let weight = *self.weights.get(&first)?;
            let is_alike = |offset: &Point| self.weights.get(offset) == Some(&weight);
            let onward = std::iter::successors(Some(first), |&offset| Some(plus(offset, step)));
            let length = if is_alike(&minus(first, step)) { 0 } else { onward.take_while(is_alike).count() as i64 };
            (length > 2).then_some(Line { first, length, weight })
        };
        self.offsets.iter().filter_map(line_from).collect()
    }
}

impl Plan {
    pub fn new(mask: &Mask) -> Self {
        let change = |offset: Point| mask.weight(offset) - mask.weight(plus(offset, [0, 1]));
        let offsets: Vec<Point> = Area::within(mask.reach + 1).points().filter(|&offset| change(offset) != 0).collect();
        let gain = offsets.iter().map(|&offset| change(offset).max(0)).sum();
        let mut untapped =
            Untapped { weights: offsets.iter().map(|&offset| (offset, change(offset))).collect(), offsets };

        let tap = |table: Table, offset: Point| Tap { table, back: minus([mask.reach; 2], offset) };
        let mut taps: Vec<(i64, Tap)> = Vec::new();
        for (table, step, cost) in DIRECTIONS {
            let lines = untapped.lines(step);
            if lines.iter().map(|line| line.length - 2).sum::<i64>() <= cost {
                continue;
            }
            for Line { first, length, weight } in lines {
                let along = |steps: i64| plus(first, step.map(|at| at * steps));
                taps.extend([(weight, tap(table, along(length - 1))), (-weight, tap(table, along(-1)))]);
                (0..length).for_each(|steps| _ = untapped.weights.remove(&along(steps)));
            }
        }
        let single = |&offset: &Point| Some((*untapped.weights.get(&offset)?, tap(Table::Values, offset)));
        taps.extend(untapped.offsets.iter().filter_map(single));

        let mut is_tapped = [false; TABLES];
        taps.iter().for_each(|(_, tap)| is_tapped[tap.table as usize] = true);
        Self { terms: terms(taps), is_tapped, gain }
    }
}

/// There is at least one.
fn terms(mut taps: Vec<(i64, Tap)>) -> Vec<Term> {
    const NOTHING: Tap = Tap { table: Table::Zeros, back: [0, 0] };
    taps.sort_by_key(|&(weight, _)| (weight.abs(), weight));
    let mut terms = Vec::new();
    for alike in taps.chunk_by(|a, b| a.0.abs() == b.0.abs()) {
        let (taken, added) = alike.split_at(alike.partition_point(|&(weight, _)| weight < 0));
        for first in (0..taken.len().max(added.len())).step_by(2) {
            let pair = |taps: &[(i64, Tap)]| [first, first + 1].map(|at| taps.get(at).map_or(NOTHING, |tap| tap.1));
            terms.push(Term { weight: alike[0].0.abs(), added: pair(added), taken: pair(taken) });
        }
    }
    if terms.is_empty() {
        terms.push(Term { weight: 1, added: [NOTHING; 2], taken: [NOTHING; 2] });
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
