//! Propagation of constraints on ten variables, with a trail by which it is undone.

use super::implications::{ASSIGNMENTS, Implication, PLACES, Value, WEIGHTS};
use crate::kernel::bits::set_bits;
use crate::search::problem::value::{OFF, ON, Variable};
use std::sync::Arc;

/// A list of items for each variable, all in one allocation.
pub(super) struct PerVariable<T> {
    items: Vec<T>,
    /// Where each variable's items start, and where the last one's end.
    starts: Vec<u32>,
}

impl<T> PerVariable<T> {
    pub fn new(variables: usize, mut items: Vec<(Variable, T)>) -> Self {
        items.sort_by_key(|&(variable, _)| variable);
        let mut starts = vec![0; variables + 1];
        items.iter().for_each(|&(variable, _)| starts[variable as usize + 1] += 1);
        (0..variables).for_each(|variable| starts[variable + 1] += starts[variable]);
        Self { starts, items: items.into_iter().map(|it| it.1).collect() }
    }

    #[inline(always)]
    pub fn of(&self, variable: Variable) -> &[T] {
        &self.items[self.starts[variable as usize] as usize..self.starts[variable as usize + 1] as usize]
    }
}

/// A variable's part in a constraint.
#[derive(Clone, Copy)]
pub(super) struct Occurrence {
    pub constraint: u32,
    /// The sum of the weights of the places that the variable has there.
    weight: u32,
}

/// The constraints of a problem, which all threads share.
pub(super) struct Network {
    /// The variable at each place of each constraint.
    pub places: Vec<[Variable; PLACES]>,
    /// The constraints of each variable. The constants have none.
    pub occurrences: PerVariable<Occurrence>,
    /// One table of implications after another.
    implications: Vec<Implication>,
    /// Each constraint's index in `implications` while only the constants are known.
    first_assignments: Vec<u32>,
    variables: usize,
}

impl Network {
    /// Each constraint is the number of its table in `implications`, and its variables.
    pub fn new(
        variables: usize,
        implications: Vec<Implication>,
        constraints: impl Iterator<Item = (usize, [Variable; PLACES])>,
    ) -> Self {
        let (mut all_places, mut first_assignments, mut occurrences) = (Vec::new(), Vec::new(), Vec::new());
        for (constraint, (table, places)) in (0..).zip(constraints) {
            let weight_of =
                |variable| -> u32 { places.iter().zip(WEIGHTS).filter(|it| *it.0 == variable).map(|it| it.1).sum() };
            let is_first_use =
                |&(place, &variable): &(usize, &Variable)| variable > ON && !places[..place].contains(&variable);
            for (_, &variable) in places.iter().enumerate().filter(is_first_use) {
                occurrences.push((variable, Occurrence { constraint, weight: weight_of(variable) }));
            }
            let constants = weight_of(OFF) * Value::Off as u32 + weight_of(ON) * Value::On as u32;
            first_assignments.push((table * ASSIGNMENTS) as u32 + constants);
            all_places.push(places);
        }
        let occurrences = PerVariable::new(variables, occurrences);
        Self { places: all_places, occurrences, implications, first_assignments, variables }
    }
}

/// The values of all variables, with what the constraints have implied.
pub(super) struct Propagator {
    pub network: Arc<Network>,
    values: Vec<Value>,
    /// The variables that are known, in the order in which they became so.
    pub trail: Vec<Variable>,
    /// The partial assignment of each constraint, as an index in the network's implications.
    assignments: Vec<u32>,
    /// The constraints that may imply something.
    due: Vec<u32>,
}

impl Propagator {
    /// Returns a propagator whose first call of [`propagate`](Self::propagate) looks at every constraint.
    pub fn new(network: Arc<Network>) -> Self {
        let mut values = vec![Value::Unknown; network.variables];
        values[..2].copy_from_slice(&[Value::Off, Value::On]);
        let (assignments, due) = (network.first_assignments.clone(), (0..network.places.len() as u32).collect());
        Self { network, values, trail: Vec::new(), assignments, due }
    }

    #[inline(always)]
    pub fn value(&self, variable: Variable) -> Value {
        self.values[variable as usize]
    }

    pub fn variables(&self) -> Variable {
        self.values.len() as Variable
    }

    #[inline(always)]
    pub fn assignment(&self, constraint: u32) -> usize {
        self.assignments[constraint as usize] as usize
    }

    /// Returns how many implications follow at once if an unknown variable is turned off, and if it is turned on.
    #[inline(always)]
    pub fn direct_implications(&self, variable: Variable) -> [u32; 2] {
        let (network, mut counts) = (&*self.network, [0; 2]);
        for &Occurrence { constraint, weight } in network.occurrences.of(variable) {
            for (count, value) in counts.iter_mut().zip([Value::Off, Value::On]) {
                let assignment = self.assignments[constraint as usize] + weight * value as u32;
                *count += network.implications[assignment as usize].0.count_ones();
            }
        }
        counts
    }

    /// Gives a value to a variable that is unknown.
    #[inline(always)]
    pub fn assign(&mut self, variable: Variable, value: Value) {
        self.values[variable as usize] = value;
        self.trail.push(variable);
        let (network, assignments) = (&*self.network, &mut self.assignments[..]);
        for &Occurrence { constraint, weight } in network.occurrences.of(variable) {
            let assignment = &mut assignments[constraint as usize];
            *assignment += weight * value as u32;
            if network.implications[*assignment as usize] != Implication::NOTHING {
                self.due.push(constraint);
            }
        }
    }

    /// Assigns all that the constraints imply. Returns false at a conflict.
    #[inline(always)]
    pub fn propagate(&mut self) -> bool {
        while let Some(constraint) = self.due.pop() {
            let implication = self.network.implications[self.assignment(constraint)];
            if implication == Implication::CONFLICT {
                return false;
            }
            for bit in set_bits(implication.0.into()).map(|bit| bit as usize) {
                let variable = self.network.places[constraint as usize][bit % PLACES];
                // A variable that has several places may have just been assigned, and then the constraint is due again.
                if self.value(variable) == Value::Unknown {
                    self.assign(variable, (bit >= PLACES).into());
                }
            }
        }
        true
    }

    /// Makes all but the first `length` variables of the trail unknown again.
    #[inline(always)]
    pub fn undo_to(&mut self, length: usize) {
        self.due.clear();
        let (network, assignments) = (&*self.network, &mut self.assignments[..]);
        for &variable in &self.trail[length..] {
            let value = std::mem::replace(&mut self.values[variable as usize], Value::Unknown);
            for &Occurrence { constraint, weight } in network.occurrences.of(variable) {
                assignments[constraint as usize] -= weight * value as u32;
            }
        }
        self.trail.truncate(length);
    }
}
