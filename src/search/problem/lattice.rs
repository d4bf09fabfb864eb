//! Builds a problem from a block of cells in space and time.
//!
//! A cell has a *slot* for each generation and each state but 0, which is on if the cell has that state. Slots that have
//! to be equal, by a symmetry or a period, become one variable. Under a Generations rule, each dying state is the same
//! variable as the state before it, a generation earlier.

use super::value::{Comparison, Literal, OFF, ON, Problem, Relation, Step, Variable};
use crate::analysis::objects::disjoint_sets::DisjointSets;
use crate::error::{Error, Result};
use crate::geometry::{Area, Orientation, Point, minus, plus};
use crate::memory::Claim;
use crate::rule::TruthTable;

/// The most slots in a problem. A problem of this size takes a second to build, and no method would solve it.
const MOST_SLOTS: i64 = 1 << 22;
/// The memory of a slot, with its step and with their copies in a solver.
const BYTES_PER_SLOT: usize = 256;
/// The slots of the two constants come first.
const CONSTANTS: usize = 2;

/// A rule as the searches see it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::search) struct CellRule {
    /// The tables for the steps from generation 0 and from generation 1. They see only cells in state 1.
    pub tables: [TruthTable; 2],
    /// Above 2, the rule is a Generations rule.
    pub states: u32,
}

impl CellRule {
    pub fn is_symmetric_under(&self, turn: Orientation) -> bool {
        self.tables.iter().all(|table| table.turned(turn) == *table)
    }
}

/// Returns the number of slots of a lattice, or fails if they are too many.
pub(in crate::search) fn check_size(rule: CellRule, area: Area, last_generation: usize) -> Result<usize> {
    let [width, height] = area.size();
    let factors = [width, height, last_generation as i64 + 1, i64::from(rule.states) - 1];
    match factors.into_iter().try_fold(1, i64::checked_mul) {
        Some(slots @ ..=MOST_SLOTS) => Ok(slots as usize),
        _ => Err(Error::TooLarge("a search can have at most 2^22 cells in all its generations and states".into())),
    }
}

/// The slots of a block of cells, before they become variables.
pub(super) struct Lattice {
    rule: CellRule,
    /// Cells outside this area are empty in every generation.
    area: Area,
    last_generation: usize,
    /// The axis along which the variables are ordered first: 1 for row by row, and 0 for column by column.
    major_axis: usize,
    equal_slots: DisjointSets,
}

impl Lattice {
    pub fn new(
        rule: CellRule,
        area: Area,
        last_generation: usize,
        major_axis: usize,
        claim: &mut Claim,
    ) -> Result<Self> {
        let slots = check_size(rule, area, last_generation)?;
        claim.raise_to(slots * BYTES_PER_SLOT)?;
        Ok(Self { rule, area, last_generation, major_axis, equal_slots: DisjointSets::new(CONSTANTS + slots) })
    }

    fn live_states(&self) -> impl Iterator<Item = u8> + use<> {
        1..=(self.rule.states - 1) as u8
    }

    fn slot(&self, cell: Point, generation: usize, state: u8) -> usize {
        if !self.area.contains(cell) {
            return OFF as usize;
        }
        let (offset, minor_axis) = (minus(cell, self.area.start), 1 - self.major_axis);
        let number = (offset[self.major_axis] * self.area.size()[minor_axis] + offset[minor_axis]) as usize;
        let states = self.rule.states as usize - 1;
        CONSTANTS + (number * (self.last_generation + 1) + generation) * states + usize::from(state) - 1
    }

    /// Returns the cells of the area, in the order of their variables.
    pub fn cells(&self) -> Vec<Point> {
        let mut cells: Vec<Point> = self.area.points().collect();
        cells.sort_by_key(|cell| cell[self.major_axis]);
        cells
    }

    /// Gives a cell a state in one generation.
    pub fn fix(&mut self, cell: Point, generation: usize, state: u8) {
        for other in self.live_states() {
            self.equal_slots.join(self.slot(cell, generation, other), if other == state { ON } else { OFF } as usize);
        }
    }

    /// Empties all cells of a generation that lie outside `area`.
    pub fn confine(&mut self, generation: usize, area: Area) {
        self.area.points().filter(|&cell| !area.contains(cell)).for_each(|cell| self.fix(cell, generation, 0));
    }

    /// Makes two cells, each in some generation, have the same state.
    pub fn equate(&mut self, (cell, generation): (Point, usize), (other, other_generation): (Point, usize)) {
        for state in self.live_states() {
            self.equal_slots.join(self.slot(cell, generation, state), self.slot(other, other_generation, state));
        }
    }

    /// Turns the slots into variables, and applies the rule to each cell of each generation but the last for which
    /// `has_step` is true.
    pub fn with_steps(mut self, has_step: impl Fn(Point, usize) -> bool) -> ProblemBuilder {
        let cells = self.cells();
        let stepped =
            cells.iter().flat_map(|&cell| (0..self.last_generation).map(move |generation| (cell, generation)));
        let stepped: Vec<(Point, usize)> = stepped.filter(|&(cell, generation)| has_step(cell, generation)).collect();
        for &(cell, generation) in &stepped {
            for state in self.live_states().skip(2) {
                self.equal_slots.join(self.slot(cell, generation + 1, state), self.slot(cell, generation, state - 1));
            }
        }
        let mut sets = std::mem::replace(&mut self.equal_slots, DisjointSets::new(0));
        let is_contradictory = sets.root(OFF as usize) == sets.root(ON as usize);
        let variable_of_slot: Vec<Variable> = sets.into_set_numbers().into_iter().map(|set| set as Variable).collect();
        let problem = Problem {
            variables: CONSTANTS.max(variable_of_slot.iter().max().map_or(0, |&last| last as usize + 1)),
            tables: self.rule.tables,
            steps: Vec::new(),
            clauses: if is_contradictory { vec![Vec::new()] } else { Vec::new() },
            comparisons: Vec::new(),
            populations: Vec::new(),
            first_generation: Vec::new(),
            has_states: self.rule.states > 2,
        };
        let mut builder = ProblemBuilder { lattice: self, variable_of_slot, problem };
        stepped.into_iter().for_each(|(cell, generation)| builder.add_step(cell, generation));
        cells.into_iter().for_each(|cell| builder.add_first_cell(cell));
        builder
    }
}

/// A problem that has its variables and steps, and can get further constraints.
pub(super) struct ProblemBuilder {
    lattice: Lattice,
    variable_of_slot: Vec<Variable>,
    problem: Problem,
}

impl ProblemBuilder {
    fn variable(&self, cell: Point, generation: usize, state: u8) -> Variable {
        self.variable_of_slot[self.lattice.slot(cell, generation, state)]
    }

    /// Returns the variables of all states of a cell.
    fn variables(&self, (cell, generation): (Point, usize)) -> impl Iterator<Item = Variable> {
        self.lattice.live_states().map(move |state| self.variable(cell, generation, state))
    }

    fn new_variable(&mut self) -> Variable {
        self.problem.variables += 1;
        self.problem.variables as Variable - 1
    }

    fn add_clause(&mut self, literals: impl IntoIterator<Item = Literal>) {
        let is_false = |&literal: &Literal| literal == (OFF, true) || literal == (ON, false);
        let literals: Vec<Literal> = literals.into_iter().filter(|literal| !is_false(literal)).collect();
        if literals.iter().all(|&(variable, _)| variable > ON) {
            self.problem.clauses.push(literals);
        }
    }

    /// Makes `result` true exactly if all the `conditions` hold.
    fn define_as_all_of(&mut self, result: Variable, conditions: &[Literal]) {
        conditions.iter().for_each(|&condition| self.add_clause([(result, false), condition]));
        self.add_clause(conditions.iter().map(|&(variable, value)| (variable, !value)).chain([(result, true)]));
    }

    fn add_step(&mut self, centre: Point, generation: usize) {
        let alive =
            |place: usize| self.variable(plus(centre, [place as i64 % 3 - 1, place as i64 / 3 - 1]), generation, 1);
        let (square, lives) = (std::array::from_fn(alive), self.variable(centre, generation + 1, 1));
        let mut next = lives;
        if self.problem.has_states {
            // The table says what becomes of a cell that is not dying. A live cell that it kills starts to die.
            next = self.new_variable();
            let not_dying = self.variables((centre, generation)).skip(1).map(|dying| (dying, false));
            let conditions: Vec<Literal> = not_dying.chain([(next, true)]).collect();
            self.define_as_all_of(lives, &conditions);
            self.define_as_all_of(self.variable(centre, generation + 1, 2), &[(square[4], true), (lives, false)]);
        }
        if square != [OFF; 9] || next != OFF {
            self.problem.steps.push(Step { square, next, centre, table: generation % 2 });
        }
    }

    /// Lists a cell of generation 0, and gives it at most one state. Later generations then have only one too.
    fn add_first_cell(&mut self, cell: Point) {
        let mut has_lower_state = OFF;
        for state in self.lattice.live_states() {
            let variable = self.variable(cell, 0, state);
            if variable == OFF {
                continue;
            }
            self.problem.first_generation.push((cell, state, variable));
            self.add_clause([(has_lower_state, false), (variable, false)]);
            has_lower_state = match has_lower_state {
                OFF => variable,
                lower => {
                    let [neither, either] = [(); 2].map(|()| self.new_variable());
                    self.define_as_all_of(neither, &[(lower, false), (variable, false)]);
                    self.define_as_all_of(either, &[(neither, false)]);
                    either
                }
            };
        }
    }

    pub fn cells(&self) -> Vec<Point> {
        self.lattice.cells()
    }

    /// Compares some cells, each in a generation, with their `image`s. An image of `None` is an empty cell.
    pub fn compare(
        &mut self,
        cells: impl Iterator<Item = (Point, usize)>,
        relation: Relation,
        image: impl Fn((Point, usize)) -> Option<(Point, usize)>,
    ) {
        let outside = (self.lattice.area.end, 0);
        let pairs = cells.flat_map(|cell| self.variables(cell).zip(self.variables(image(cell).unwrap_or(outside))));
        let pairs = pairs.filter(|(own, other)| own != other).map(Into::into).collect();
        self.problem.comparisons.push(Comparison { pairs, relation });
    }

    /// Returns the problem, whose population is the least of the first `generations`.
    pub fn finish(mut self, generations: usize) -> Problem {
        let cells = self.cells();
        let all_of = |generation| {
            cells.iter().flat_map(|&cell| self.variables((cell, generation))).filter(|&it| it != OFF).collect()
        };
        self.problem.populations = (0..generations).map(all_of).collect();
        self.problem
    }
}
