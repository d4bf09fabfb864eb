//! The clauses that make a cell follow from its 3x3 square.
//!
//! Under a totalistic rule they are about sums, which neighbouring squares share. Three cells in a line are a pair that
//! starts at an even coordinate, and one more:
//!
//! ~~~text
//! a a c      The block `a` is in four squares, and `a` with `b` in two.
//! a a c      The rule's clauses are about those six cells and the three of `c`.
//! b b c
//! ~~~
//!
//! Under any other rule they are a cover of its truth table by prime implicants.

use super::formula::{Count, Formula, SatLiteral, TRUE, at_least, literal};
use crate::collections::Map;
use crate::error::Stop;
use crate::rule::TruthTable;
use crate::search::backtrack::implications::{ASSIGNMENTS, Implication, PLACES, Value, WEIGHTS, digit};
use crate::search::problem::value::{OFF, Step, Variable};
use std::ops::{Range, RangeInclusive};

/// The cells of a square.
const CELLS: usize = 9;

pub(super) enum StepEncoder {
    Sums(SumEncoder),
    /// The clauses, each as the places of a step with the values that satisfy it.
    Direct(Vec<Vec<(usize, bool)>>),
}

impl StepEncoder {
    pub fn new(table: &TruthTable) -> Self {
        table
            .by_count()
            .map_or_else(|| Self::Direct(prime_cover(table)), |outcomes| Self::Sums(SumEncoder::new(outcomes)))
    }

    pub fn encode(&mut self, step: &Step, formula: &mut Formula) -> Result<(), Stop> {
        match self {
            Self::Sums(encoder) => encoder.encode(step, formula),
            Self::Direct(clauses) => clauses.iter().try_for_each(|clause| {
                let at_place =
                    |&(place, value): &(usize, bool)| literal(*step.square.get(place).unwrap_or(&step.next), value);
                formula.add(&clause.iter().map(at_place).collect::<Vec<_>>())
            }),
        }
    }
}

/// Returns few short clauses that together forbid every wrong step.
fn prime_cover(table: &TruthTable) -> Vec<Vec<(usize, bool)>> {
    let implications = Implication::of_step(table);
    let known_places =
        |assignment| (0..PLACES).filter(move |&place| digit(assignment, place) != Value::Unknown as usize);
    let is_conflict = |assignment: usize| implications[assignment] == Implication::CONFLICT;
    let is_prime = |&assignment: &usize| {
        let without = |place: usize| assignment - digit(assignment, place) * WEIGHTS[place] as usize;
        is_conflict(assignment) && !known_places(assignment).any(|place| is_conflict(without(place)))
    };
    let clause_of =
        |assignment| known_places(assignment).map(|it| (it, digit(assignment, it) == Value::Off as usize)).collect();
    let mut primes: Vec<Vec<(usize, bool)>> = (0..ASSIGNMENTS).filter(is_prime).map(clause_of).collect();
    // A clause is left out if others forbid all that it does, longest first. A whole step has a bit for each place.
    primes.sort_by_key(|clause| std::cmp::Reverse(clause.len()));
    let forbidden_by = |clause: &[(usize, bool)]| -> Vec<usize> {
        (0..1 << PLACES).filter(|step| clause.iter().all(|&(place, value)| (step >> place & 1 != 0) != value)).collect()
    };
    let mut covers = [0u32; 1 << PLACES];
    primes.iter().flat_map(|clause| forbidden_by(clause)).for_each(|step| covers[step] += 1);
    primes.retain(|clause| {
        let steps = forbidden_by(clause);
        let is_needed = steps.iter().any(|&step| covers[step] == 1);
        steps.iter().for_each(|&step| covers[step] -= u32::from(!is_needed));
        is_needed
    });
    primes
}

/// A statement of a totalistic rule: with these totals of all nine cells, and this centre if any, the next state is this.
struct Case {
    totals: RangeInclusive<usize>,
    centre: Option<bool>,
    next: bool,
}

pub(super) struct SumEncoder {
    cases: Vec<Case>,
    /// The highest total that the cases tell from the one below it.
    most: usize,
    /// The sum of each block of cells that has one, by its variables.
    sums: Map<Vec<Variable>, Count>,
}

impl SumEncoder {
    /// `outcomes` is indexed by the centre and then by the number of its live neighbours.
    fn new(outcomes: [[bool; 9]; 2]) -> Self {
        let mut cases: Vec<Case> = Vec::new();
        for (centre, next) in [None, Some(false), Some(true)].into_iter().flat_map(|it| [(it, false), (it, true)]) {
            let gives_next = |total: usize, alive: bool| {
                outcomes[usize::from(alive)]
                    .get(total.wrapping_sub(alive.into()))
                    .is_none_or(|&outcome| outcome == next)
            };
            let holds =
                |&total: &usize| [false, true].into_iter().all(|it| centre == Some(!it) || gives_next(total, it));
            let totals: Vec<usize> = (0..=CELLS).filter(holds).collect();
            for run in totals.chunk_by(|lower, higher| lower + 1 == *higher) {
                let totals = run[0]..=run[run.len() - 1];
                let is_impossible =
                    totals == (CELLS..=CELLS) && centre == Some(false) || totals == (0..=0) && centre == Some(true);
                if !is_impossible
                    && !cases.iter().any(|case| case.centre.is_none() && case.next == next && case.totals == totals)
                {
                    cases.push(Case { totals, centre, next });
                }
            }
        }
        let bounds = cases.iter().flat_map(|case| [*case.totals.start(), (case.totals.end() + 1) % (CELLS + 1)]);
        Self { most: bounds.max().unwrap_or(0).max(1), cases, sums: Map::default() }
    }

    /// Splits the three columns or rows of a step's square into the pair that starts at an even coordinate, and the other.
    fn split(step: &Step, axis: usize) -> [Range<usize>; 2] {
        if step.centre[axis] % 2 == 0 { [1..3, 0..1] } else { [0..2, 2..3] }
    }

    /// Returns the sum of a block of a step's square.
    fn sum(
        &mut self,
        step: &Step,
        columns: Range<usize>,
        rows: Range<usize>,
        formula: &mut Formula,
    ) -> Result<Count, Stop> {
        let places = rows.clone().flat_map(|y| columns.clone().map(move |x| 3 * y + x));
        let variables: Vec<Variable> = places.map(|place| step.square[place]).filter(|&it| it != OFF).collect();
        if variables.len() < 2 {
            return formula.total(&variables, self.most);
        } else if let Some(sum) = self.sums.get(&variables) {
            return Ok(sum.clone());
        }
        let halves = |pair: &Range<usize>| [pair.start..pair.start + 1, pair.start + 1..pair.end];
        let parts = match (columns.len(), rows.len()) {
            (_, 3) => Self::split(step, 1).map(|rows| (columns.clone(), rows)),
            (2, _) => halves(&columns).map(|columns| (columns, rows.clone())),
            _ => halves(&rows).map(|rows| (columns.clone(), rows)),
        };
        let [first, second] = parts.map(|(columns, rows)| self.sum(step, columns, rows, formula));
        let sum = formula.sum(&first?, &second?, self.most)?;
        self.sums.insert(variables, sum.clone());
        Ok(sum)
    }

    fn encode(&mut self, step: &Step, formula: &mut Formula) -> Result<(), Stop> {
        let [six, three] = Self::split(step, 0).map(|columns| self.sum(step, columns, 0..3, formula));
        let (six, three) = (six?, three?);
        // The ways in which the two sums can make a total.
        let shares_of = |total: usize| {
            let in_three = (0..=three.len().min(total)).filter(|in_three| total - in_three <= six.len());
            in_three.map(|in_three| [total - in_three, in_three]).collect::<Vec<_>>()
        };
        for Case { totals, centre, next } in &self.cases {
            let has_upper_bound = *totals.end() < CELLS.min(six.len() + three.len());
            let highest = if has_upper_bound { shares_of(*totals.end()) } else { vec![[CELLS; 2]] };
            let other_centre = centre.map_or(-TRUE, |alive| literal(step.square[4], !alive));
            for low in shares_of(*totals.start()) {
                for high in highest.iter().filter(|high| low[0] <= high[0] && low[1] <= high[1]) {
                    let is_outside: [SatLiteral; 4] = [
                        -at_least(&six, low[0]),
                        -at_least(&three, low[1]),
                        at_least(&six, high[0] + 1),
                        at_least(&three, high[1] + 1),
                    ];
                    formula.add(&[&is_outside[..], &[other_centre, literal(step.next, *next)]].concat())?;
                }
            }
        }
        Ok(())
    }
}
