//! A constraint satisfaction problem over Boolean variables.

use crate::geometry::{CellList, Point};
use crate::rule::TruthTable;

/// The number of a variable. The first two are constants, and the others are in a good order to be decided in.
pub(in crate::search) type Variable = u32;
pub(in crate::search) const OFF: Variable = 0;
pub(in crate::search) const ON: Variable = 1;

/// A variable with the value that it needs to satisfy a clause.
pub(in crate::search) type Literal = (Variable, bool);

/// The constraint that a cell follows from the 3x3 square around it in the generation before.
#[derive(Clone, Copy)]
pub(in crate::search) struct Step {
    /// The square's cells, in reading order.
    pub square: [Variable; 9],
    pub next: Variable,
    /// The square's centre, by which the SAT encoding finds the sums that squares share.
    #[cfg_attr(not(feature = "sat"), expect(dead_code, reason = "backtracking needs no positions"))]
    pub centre: Point,
    /// The index of the step's truth table.
    pub table: usize,
}

/// How two lists of variables have to compare, as binary numbers whose first digit is the highest.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::search) enum Relation {
    Differs,
    /// The first is at most the second. This only leaves out images of other solutions, so a solver may ignore it.
    AtMost,
}

/// A constraint on two lists of variables, which are given in pairs.
pub(in crate::search) struct Comparison {
    pub pairs: Vec<[Variable; 2]>,
    pub relation: Relation,
}

pub(in crate::search) struct Problem {
    /// The number of variables, with the two constants.
    pub variables: usize,
    pub tables: [TruthTable; 2],
    pub steps: Vec<Step>,
    /// Lists of literals of which at least one has to hold.
    pub clauses: Vec<Vec<Literal>>,
    pub comparisons: Vec<Comparison>,
    /// The variables of all cells and states, for each of some generations. A solution's population is that of the
    /// generation with the fewest that are on.
    pub populations: Vec<Vec<Variable>>,
    /// The cells of generation 0, each with a state and the variable that gives it that state. They decide all other
    /// variables.
    pub first_generation: Vec<(Point, u8, Variable)>,
    pub has_states: bool,
}

impl Problem {
    /// Returns the cells of a solution's generation 0.
    pub fn cells(&self, is_on: impl Fn(Variable) -> bool) -> CellList {
        let mut list = CellList::default();
        for &(cell, state, _) in self.first_generation.iter().filter(|&&(.., variable)| is_on(variable)) {
            list.cells.push(cell);
            list.states.extend(self.has_states.then_some(state));
        }
        list
    }
}
