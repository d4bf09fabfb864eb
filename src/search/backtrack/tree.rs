//! The tree in which each choice is the value of one of the first variables that are still unknown.

use super::implications::{Implication, Value};
use super::propagator::{Network, PerVariable, Propagator};
use crate::search::problem::value::{Comparison, ON, Problem, Relation, Step, Variable};
use crate::search::tree::walk::{Candidate, Choice, Node, Tree, TreeMaker};
use std::sync::Arc;

/// The position of a comparison that holds, whatever the other variables become.
const SATISFIED: u32 = u32::MAX;

/// The number of unknown variables, from the first on, among which the next to be decided is chosen. With 8 or 32 a
/// search takes up to a third longer, and with 1 up to four times as long. Propagating each of them in full, to see what
/// it implies, takes twice as long.
const CANDIDATES: usize = 16;

/// Returns the unknown cells of generation 0 if they are so few that they are best decided first, as in a drawing with a
/// small hole. They fix all other variables, of which most would otherwise be guessed before the hole is reached.
fn deciding_variables(problem: &Problem) -> Vec<Variable> {
    /// Trying all values of this many takes seconds at worst.
    const MOST: usize = 20;
    /// A box of a usual period has fewer variables than this for each of its cells.
    const LEAST_SHARE: usize = 16;
    let unknown: Vec<Variable> = problem.first_generation.iter().map(|it| it.2).filter(|&it| it > ON).collect();
    if unknown.len() <= MOST.min(problem.variables / LEAST_SHARE) { unknown } else { Vec::new() }
}

/// Indexes a problem, and returns a function that makes its tree for each thread.
pub(in crate::search) fn trees(problem: Problem) -> TreeMaker {
    let tables = &problem.tables[..if problem.tables[0] == problem.tables[1] { 1 } else { 2 }];
    let constraint = |step: &Step| {
        (step.table % tables.len(), std::array::from_fn(|place| step.square.get(place).copied().unwrap_or(step.next)))
    };
    let implications = tables.iter().flat_map(Implication::of_step).collect();
    let network = Arc::new(Network::new(problem.variables, implications, problem.steps.iter().map(constraint)));
    let in_clauses =
        (0..).zip(&problem.clauses).flat_map(|(number, clause)| clause.iter().map(move |it| (it.0, number)));
    let in_populations =
        (0..).zip(&problem.populations).flat_map(|(number, all)| all.iter().map(move |&it| (it, number)));
    let indexed = Arc::new(IndexedProblem {
        clauses_of: PerVariable::new(problem.variables, in_clauses.collect()),
        populations_of: PerVariable::new(problem.variables, in_populations.collect()),
        deciding: deciding_variables(&problem),
        problem,
    });
    Box::new(move || Box::new(CellTree::new(indexed.clone(), network.clone())))
}

/// A problem with the numbers of the clauses and the populations that each variable is in.
struct IndexedProblem {
    problem: Problem,
    clauses_of: PerVariable<u32>,
    populations_of: PerVariable<u32>,
    deciding: Vec<Variable>,
}

/// What the tree keeps for each node on the path.
#[derive(Clone, Copy)]
struct Level {
    /// The length of the trail before the node was entered.
    trail_start: usize,
    /// The first variable that is unknown, or the number of variables if all are known.
    first_unknown: Variable,
    /// The variable that the node's choices are for, unless all are known.
    variable: Variable,
}

struct CellTree {
    indexed: Arc<IndexedProblem>,
    propagator: Propagator,
    levels: Vec<Level>,
    /// For each level: how many pairs of each comparison are known to be equal, and then the count of each population.
    counters: Vec<u32>,
    most_cells: u32,
    /// Whether the constraints conflict before any choice.
    is_contradictory: bool,
}

impl CellTree {
    fn new(indexed: Arc<IndexedProblem>, network: Arc<Network>) -> Self {
        let problem = &indexed.problem;
        let constant_cells = problem.populations.iter().map(|all| all.iter().filter(|&&it| it == ON).count() as u32);
        let counters = problem.comparisons.iter().map(|_| 0).chain(constant_cells).collect();
        let mut propagator = Propagator::new(network);
        let is_consistent = (0..problem.clauses.len() as u32)
            .all(|clause| indexed.apply_clause(clause, &mut propagator))
            && indexed.propagate(&mut propagator, 0);
        let mut tree = Self {
            indexed,
            propagator,
            levels: Vec::new(),
            counters,
            most_cells: u32::MAX,
            is_contradictory: !is_consistent,
        };
        tree.count_cells(0);
        tree.levels.push(tree.level(0, ON));
        tree
    }

    #[inline(always)]
    fn counters_per_level(&self) -> usize {
        self.indexed.problem.comparisons.len() + self.indexed.problem.populations.len()
    }

    /// Returns the level of the current node, at which no variable before `from` is unknown. Its choices are for the
    /// candidate that implies the most with either value, so that both subtrees are small.
    #[inline(always)]
    fn level(&self, trail_start: usize, from: Variable) -> Level {
        let end = self.propagator.variables();
        let (mut level, mut best_score) = (Level { trail_start, first_unknown: end, variable: end }, 0);
        for variable in (from..end).filter(|&it| self.propagator.value(it) == Value::Unknown).take(CANDIDATES) {
            level.first_unknown = level.first_unknown.min(variable);
            let [if_off, if_on] = self.propagator.direct_implications(variable);
            let score = (if_off + 1) * (if_on + 1);
            if score > best_score {
                (level.variable, best_score) = (variable, score);
            }
        }
        let deciding = self.indexed.deciding.iter().find(|&&it| self.propagator.value(it) == Value::Unknown);
        Level { variable: deciding.copied().unwrap_or(level.variable), ..level }
    }

    /// Adds the trail's live cells from `trail_start` on to the populations. Returns whether one is within the limit.
    #[inline(always)]
    fn count_cells(&mut self, trail_start: usize) -> bool {
        let first = self.counters.len() - self.indexed.problem.populations.len();
        let counts = &mut self.counters[first..];
        for &variable in
            self.propagator.trail[trail_start..].iter().filter(|&&it| self.propagator.value(it) == Value::On)
        {
            self.indexed.populations_of.of(variable).iter().for_each(|&generation| counts[generation as usize] += 1);
        }
        counts.iter().any(|&count| count <= self.most_cells)
    }

    /// Moves each comparison past the pairs that are now equal. Returns false if one of them fails.
    #[inline(always)]
    fn advance_comparisons(&mut self) -> bool {
        let first = self.counters.len() - self.counters_per_level();
        let comparisons = self.indexed.problem.comparisons.iter().zip(&mut self.counters[first..]);
        for (Comparison { pairs, relation }, position) in comparisons {
            while *position != SATISFIED {
                let Some(pair) = pairs.get(*position as usize) else {
                    *position = SATISFIED;
                    if *relation == Relation::Differs {
                        return false;
                    }
                    break;
                };
                match pair.map(|variable| self.propagator.value(variable)) {
                    [Value::Unknown, _] | [_, Value::Unknown] => break,
                    [own, other] if own == other => *position += 1,
                    [Value::On, _] if *relation == Relation::AtMost => return false,
                    _ => *position = SATISFIED,
                }
            }
        }
        true
    }
}

impl IndexedProblem {
    /// Propagates the steps and the clauses, for the trail from `checked` on. Returns false at a conflict.
    #[inline(always)]
    fn propagate(&self, propagator: &mut Propagator, mut checked: usize) -> bool {
        while propagator.propagate() {
            let Some(&variable) = propagator.trail.get(checked).filter(|_| !self.problem.clauses.is_empty()) else {
                return true;
            };
            if !self.clauses_of.of(variable).iter().all(|&clause| self.apply_clause(clause, propagator)) {
                break;
            }
            checked += 1;
        }
        false
    }

    /// Assigns the last literal of a clause that can still hold, if there is only one. Returns false if there is none.
    fn apply_clause(&self, clause: u32, propagator: &mut Propagator) -> bool {
        let literals = self.problem.clauses[clause as usize].iter();
        let mut possible = literals.filter(|&&(variable, value)| propagator.value(variable) != Value::from(!value));
        match (possible.next(), possible.next()) {
            (None, _) => return false,
            (Some(&(variable, value)), None) if propagator.value(variable) == Value::Unknown => {
                propagator.assign(variable, value.into());
            }
            _ => {}
        }
        true
    }
}

impl Tree for CellTree {
    #[inline(always)]
    fn list_choices(&mut self, choices: &mut Vec<Choice>) {
        if self.is_contradictory {
            return;
        }
        choices.push(0);
        // A root with nothing to decide has one choice, which leads to its solution.
        if self.levels[self.levels.len() - 1].first_unknown < self.propagator.variables() {
            choices.push(1);
        }
    }

    #[inline(always)]
    fn enter(&mut self, choice: Choice) -> Node {
        let (parent, trail_start) = (self.levels[self.levels.len() - 1], self.propagator.trail.len());
        self.levels.push(Level { trail_start, ..parent });
        self.counters.extend_from_within(self.counters.len() - self.counters_per_level()..);
        if parent.variable < self.propagator.variables() {
            self.propagator.assign(parent.variable, (choice == 1).into());
        }
        let is_consistent = self.indexed.propagate(&mut self.propagator, trail_start)
            && self.advance_comparisons()
            && (self.most_cells == u32::MAX || self.count_cells(trail_start));
        if !is_consistent {
            return Node::Dead;
        }
        let (level, depth) = (self.level(trail_start, parent.first_unknown), self.levels.len() - 1);
        self.levels[depth] = level;
        if level.first_unknown == self.propagator.variables() { Node::Solved } else { Node::Open }
    }

    #[inline(always)]
    fn leave(&mut self) {
        let level = self.levels.pop().expect("a node was entered");
        self.propagator.undo_to(level.trail_start);
        self.counters.truncate(self.counters.len() - self.counters_per_level());
    }

    fn candidate(&self) -> Candidate {
        self.indexed.problem.cells(|variable| self.propagator.value(variable) == Value::On).into()
    }

    fn limit_population(&mut self, cells: u32) {
        self.most_cells = cells;
    }
}
