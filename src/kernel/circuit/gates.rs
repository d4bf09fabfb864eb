//! Circuits of two-input gates.
//!
//! ~~~text
//! wire    0 .. inputs - 1    inputs     inputs + 1   ...
//!         the inputs         gate 0     gate 1            A gate reads only wires before its own.
//! ~~~

use crate::collections::Map;
use crate::kernel::logic::Logic;
use std::cell::RefCell;

pub(crate) type Wire = usize;

/// The gates that every instruction set has. None makes a one of two zeros, and no table needs that:
/// rules with B0 are stored as tables without it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operation {
    And,
    Or,
    Xor,
    /// The first operand and not the second.
    AndNot,
}

impl Operation {
    #[inline(always)]
    pub fn apply<L: Logic>(self, a: L, b: L) -> L {
        match self {
            Self::And => a.and(b),
            Self::Or => a.or(b),
            Self::Xor => a.xor(b),
            Self::AndNot => a.and_not(b),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Gate {
    pub operation: Operation,
    pub operands: [Wire; 2],
}

#[derive(Clone)]
pub(crate) struct Circuit {
    pub inputs: usize,
    pub gates: Vec<Gate>,
    pub outputs: Vec<Wire>,
}

impl Circuit {
    /// `None` for an input.
    pub fn gate_of(&self, wire: Wire) -> Option<Gate> {
        wire.checked_sub(self.inputs).map(|number| self.gates[number])
    }

    /// The first output. `values` is any list to work in.
    #[inline(always)]
    pub fn run<L: Logic>(&self, inputs: &[L], values: &mut Vec<L>) -> L {
        values.clear();
        values.extend_from_slice(inputs);
        self.run_on(values);
        values[self.outputs[0]]
    }

    /// Given the values of the first wires, adds those of the others.
    #[inline(always)]
    pub(super) fn run_on<L: Logic>(&self, values: &mut Vec<L>) {
        let gates = &self.gates[values.len() - self.inputs..];
        values.reserve(gates.len());
        for &Gate { operation, operands: [a, b] } in gates {
            values.push(operation.apply(values[a], values[b]));
        }
    }
}

/// A circuit that is being built. It never has one gate twice.
#[derive(Clone)]
pub(super) struct Draft {
    pub circuit: Circuit,
    wires: Map<Gate, Wire>,
}

impl Draft {
    pub fn new(inputs: usize) -> Self {
        Self { circuit: Circuit { inputs, gates: Vec::new(), outputs: Vec::new() }, wires: Map::default() }
    }

    pub fn gate(&mut self, operation: Operation, a: Wire, b: Wire) -> Wire {
        let operands = if operation == Operation::AndNot { [a, b] } else { [a.min(b), a.max(b)] };
        let Circuit { inputs, gates, .. } = &mut self.circuit;
        *self.wires.entry(Gate { operation, operands }).or_insert_with_key(|&gate| {
            gates.push(gate);
            *inputs + gates.len() - 1
        })
    }

    /// Only the gates that the outputs need. Each comes as late as it can, so that few values are alive at once.
    pub fn finish(&self, outputs: &[Wire]) -> Circuit {
        let Circuit { inputs, gates, .. } = &self.circuit;
        let mut finished = Circuit { inputs: *inputs, gates: Vec::new(), outputs: Vec::new() };
        let mut new_wires: Vec<Option<Wire>> = (0..*inputs).map(Some).chain(gates.iter().map(|_| None)).collect();
        finished.outputs = outputs.iter().map(|&wire| self.copy(wire, &mut finished, &mut new_wires)).collect();
        finished
    }

    fn copy(&self, wire: Wire, to: &mut Circuit, new_wires: &mut [Option<Wire>]) -> Wire {
        if let Some(new_wire) = new_wires[wire] {
            return new_wire;
        }
        let Gate { operation, operands } = self.circuit.gate_of(wire).expect("inputs keep their wires");
        let operands = operands.map(|operand| self.copy(operand, to, new_wires));
        to.gates.push(Gate { operation, operands });
        *new_wires[wire].insert(to.inputs + to.gates.len() - 1)
    }
}

/// A wire of a draft, so that gates can be written as logic.
#[derive(Clone, Copy)]
pub(super) struct Signal<'a> {
    draft: &'a RefCell<Draft>,
    pub wire: Wire,
}

impl<'a> Signal<'a> {
    pub fn input(draft: &'a RefCell<Draft>, wire: Wire) -> Self {
        Self { draft, wire }
    }

    fn gate(self, operation: Operation, other: Self) -> Self {
        Self { wire: self.draft.borrow_mut().gate(operation, self.wire, other.wire), ..self }
    }
}

#[rustfmt::skip]
impl Logic for Signal<'_> {
    fn and(self, other: Self) -> Self { self.gate(Operation::And, other) }
    fn or(self, other: Self) -> Self { self.gate(Operation::Or, other) }
    fn xor(self, other: Self) -> Self { self.gate(Operation::Xor, other) }
    fn and_not(self, other: Self) -> Self { self.gate(Operation::AndNot, other) }
}
