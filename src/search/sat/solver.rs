//! Asks the SAT solver for one solution of a problem after another.

use super::formula::{Count, Formula, SatLiteral, at_least, literal};
use super::steps::StepEncoder;
use crate::analysis::Shard;
use crate::collections::split_mix;
use crate::error::Stop;
use crate::geometry::CellList;
use crate::limits::Limits;
use crate::memory::Claim;
use crate::search::problem::value::{ON, Problem, Relation, Variable};

pub(in crate::search) struct SatSearch<'a> {
    problem: &'a Problem,
    formula: Formula,
    /// The count of each of the problem's populations, once there is a limit on them.
    populations: Vec<Count>,
}

impl<'a> SatSearch<'a> {
    /// Encodes a problem. A `seed` changes the order of the clauses, and so which solution comes first.
    pub fn new(problem: &'a Problem, seed: Option<u64>, claim: Claim, limits: &Limits) -> Result<Self, Stop> {
        let mut formula = Formula::new(problem.variables, claim, limits);
        let mut steps: Vec<_> = (0..).zip(&problem.steps).collect();
        if let Some(seed) = seed {
            steps.sort_unstable_by_key(|&(number, _)| split_mix(split_mix(seed) ^ number));
        }
        let mut encoders = [None, None];
        for (_, step) in steps {
            let table = if problem.tables[0] == problem.tables[1] { 0 } else { step.table };
            encoders[table]
                .get_or_insert_with(|| StepEncoder::new(&problem.tables[table]))
                .encode(step, &mut formula)?;
        }
        for clause in &problem.clauses {
            formula.add(&clause.iter().map(|&(variable, value)| literal(variable, value)).collect::<Vec<_>>())?;
        }
        for comparison in problem.comparisons.iter().filter(|comparison| comparison.relation == Relation::Differs) {
            let mut some_pair_differs = Vec::new();
            for &[own, other] in &comparison.pairs {
                let differs = formula.new_variable();
                for value in [false, true] {
                    formula.add(&[-differs, literal(own, value), literal(other, value)])?;
                }
                some_pair_differs.push(differs);
            }
            formula.add(&some_pair_differs)?;
        }
        Ok(Self { problem, formula, populations: Vec::new() })
    }

    /// Returns the variables of generation 0 that are not constants.
    fn unknowns(&self) -> impl Iterator<Item = Variable> + use<'a> {
        self.problem.first_generation.iter().map(|&(.., variable)| variable).filter(|&variable| variable > ON)
    }

    /// Keeps only a shard's solutions. Some cells in the middle are read as a number, whose remainder gives the shard.
    pub fn keep_to(&mut self, shard: Shard) -> Result<(), Stop> {
        /// The most cells that are read. Each of their values that is left out takes a clause.
        const MOST_CELLS: usize = 12;
        let cells = (shard.shard_count().next_power_of_two().ilog2() as usize).min(MOST_CELLS);
        let cells: Vec<Variable> = self.unknowns().skip(self.unknowns().count() / 2).take(cells).collect();
        for number in (0..1 << cells.len()).filter(|&number| shard.sibling_with(number) != shard) {
            let differs = |(bit, &cell): (usize, &Variable)| literal(cell, number >> bit & 1 == 0);
            self.formula.add(&cells.iter().enumerate().map(differs).collect::<Vec<_>>())?;
        }
        Ok(())
    }

    /// Leaves out all solutions with more than `cells` cells. The limit may only fall.
    pub fn limit_population(&mut self, cells: u32) -> Result<(), Stop> {
        if self.problem.populations.iter().any(|variables| variables.len() <= cells as usize) {
            return Ok(());
        }
        let too_many = cells as usize + 1;
        for variables in &self.problem.populations[self.populations.len()..] {
            self.populations.push(self.formula.total(variables, too_many)?);
        }
        self.formula.add(&self.populations.iter().map(|count| -at_least(count, too_many)).collect::<Vec<_>>())
    }

    /// Returns a solution that has not been returned before, or `None` if there is no other.
    pub fn next_solution(&mut self) -> Result<Option<CellList>, Stop> {
        self.formula.limits.check()?;
        match self.formula.solver.solve() {
            None => return Err(self.formula.limits.check().err().unwrap_or(Stop::Cancelled)),
            Some(false) => return Ok(None),
            Some(true) => {}
        }
        let is_on = |variable| self.formula.solver.value(literal(variable, true)) == Some(true);
        let cells = self.problem.cells(is_on);
        let is_another: Vec<SatLiteral> = self.unknowns().map(|variable| literal(variable, !is_on(variable))).collect();
        self.formula.add(&is_another)?;
        Ok(Some(cells))
    }
}
