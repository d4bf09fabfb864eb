//! The clauses in a SAT solver, with the unary counters that many of them share.

use crate::error::Stop;
use crate::limits::Limits;
use crate::memory::Claim;
use crate::search::problem::value::{OFF, ON, Variable};

/// A variable's number, which is negative if it is negated.
pub(super) type SatLiteral = i32;
/// The problem's variables keep their numbers, so its constant `ON` is a variable that a clause makes true.
pub(super) const TRUE: SatLiteral = ON as SatLiteral;
pub(super) const FALSE: SatLiteral = -TRUE;

/// A number in unary: the literal at index k is true if the number is more than k.
pub(super) type Count = Vec<SatLiteral>;

/// The solver's memory for each clause, with its watches, its copy during a collection and its share of the variables.
const BYTES_PER_CLAUSE: usize = 320;
/// The solver's memory for the clauses that it learns, of which it keeps some tens of thousands.
const BYTES_FOR_LEARNING: usize = 16 << 20;

pub(super) fn literal(variable: Variable, value: bool) -> SatLiteral {
    let when_on = if variable == OFF { FALSE } else { variable as SatLiteral };
    if value { when_on } else { -when_on }
}

/// Returns the literal that says that a count is at least `number`.
pub(super) fn at_least(count: &[SatLiteral], number: usize) -> SatLiteral {
    number.checked_sub(1).map_or(TRUE, |index| count.get(index).copied().unwrap_or(FALSE))
}

/// Stops the solver at the limits.
pub(super) struct Terminator(Limits);

impl cadical::Callbacks for Terminator {
    fn terminate(&mut self) -> bool {
        self.0.check().is_err()
    }
}

pub(super) struct Formula {
    pub solver: cadical::Solver<Terminator>,
    last_variable: SatLiteral,
    clauses: usize,
    claim: Claim,
    pub limits: Limits,
}

impl Formula {
    pub fn new(variables: usize, claim: Claim, limits: &Limits) -> Self {
        let mut solver = cadical::Solver::new();
        solver.set_callbacks(Some(Terminator(limits.clone())));
        solver.reserve(variables as SatLiteral);
        solver.add_clause([TRUE]);
        Self { solver, last_variable: variables as SatLiteral, clauses: 0, claim, limits: limits.clone() }
    }

    pub fn new_variable(&mut self) -> SatLiteral {
        self.last_variable += 1;
        self.last_variable
    }

    pub fn add(&mut self, clause: &[SatLiteral]) -> Result<(), Stop> {
        /// The clauses between two looks at the limits: about a millisecond's worth.
        const CLAUSES_PER_POLL: usize = 1 << 12;
        if clause.contains(&TRUE) {
            return Ok(());
        }
        if self.clauses.is_multiple_of(CLAUSES_PER_POLL) {
            self.limits.check()?;
            self.claim.raise_to(BYTES_FOR_LEARNING + (self.clauses + CLAUSES_PER_POLL) * BYTES_PER_CLAUSE)?;
        }
        self.clauses += 1;
        self.solver.add_clause(clause.iter().copied().filter(|&literal| literal != FALSE));
        Ok(())
    }

    /// Returns the sum of two counts, which is counted only up to `most`.
    pub fn sum(&mut self, first: &[SatLiteral], second: &[SatLiteral], most: usize) -> Result<Count, Stop> {
        if first.is_empty() || second.is_empty() {
            return Ok([first, second].concat());
        }
        let sum: Count = (0..most.min(first.len() + second.len())).map(|_| self.new_variable()).collect();
        for (i, j) in (0..=first.len()).flat_map(|i| (0..=second.len()).map(move |j| (i, j))) {
            if i + j <= sum.len() {
                self.add(&[-at_least(first, i), -at_least(second, j), at_least(&sum, i + j)])?;
            }
            if i + j < sum.len() {
                self.add(&[at_least(first, i + 1), at_least(second, j + 1), -at_least(&sum, i + j + 1)])?;
            }
        }
        Ok(sum)
    }

    /// Returns the number of some variables that are on, which is counted only up to `most`.
    pub fn total(&mut self, variables: &[Variable], most: usize) -> Result<Count, Stop> {
        if variables.len() < 2 {
            return Ok(variables.iter().filter(|&&it| it != OFF).map(|&it| literal(it, true)).collect());
        }
        let (first, second) = variables.split_at(variables.len() / 2);
        let (first, second) = (self.total(first, most)?, self.total(second, most)?);
        self.sum(&first, &second, most)
    }
}
