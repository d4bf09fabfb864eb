//! Circuits of two-input gates, and a builder for them.
//!
//! ~~~text
//! wire    0 .. inputs - 1    inputs     inputs + 1   ...
//!         the inputs         gate 0     gate 1            A gate reads only wires before its own.
//! ~~~

use crate::collections::Map;
use crate::kernel::logic::Logic;
use std::cell::RefCell;

/// The index of a value in a circuit: an input, or the output of a gate.
pub(crate) type Wire = usize;

/// The gates that every instruction set has. None gives 1 for two inputs of 0, and no table needs that, since rules
/// with B0 are stored as tables without it.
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
    /// Returns the gate that drives a wire, or `None` if the wire is an input.
    pub fn gate_of(&self, wire: Wire) -> Option<Gate> {
        wire.checked_sub(self.inputs).map(|number| self.gates[number])
    }

    /// Evaluates the circuit and returns its first output. `values` is scratch space.
    #[inline(always)]
    pub fn run<L: Logic>(&self, inputs: &[L], values: &mut Vec<L>) -> L {
        values.clear();
        values.extend_from_slice(inputs);
        self.evaluate_remaining(values);
        values[self.outputs[0]]
    }

    /// Takes the values of the first wires, which must include all inputs, and appends the values of the remaining
    /// ones.
    #[inline(always)]
    pub(super) fn evaluate_remaining<L: Logic>(&self, values: &mut Vec<L>) {
        let gates = &self.gates[values.len() - self.inputs..];
        values.reserve(gates.len());
        for &Gate { operation, operands: [a, b] } in gates {
            values.push(operation.apply(values[a], values[b]));
        }
    }
}

/// Builds a circuit gate by gate. Identical gates are stored once (hash consing).
#[derive(Clone)]
pub(super) struct CircuitBuilder {
    pub circuit: Circuit,
    /// The output wire of each gate so far.
    wires: Map<Gate, Wire>,
}

impl CircuitBuilder {
    pub fn new(inputs: usize) -> Self {
        Self { circuit: Circuit { inputs, gates: Vec::new(), outputs: Vec::new() }, wires: Map::default() }
    }

    /// Returns the output wire of a gate, which is added unless it already exists.
    pub fn gate(&mut self, operation: Operation, a: Wire, b: Wire) -> Wire {
        let operands = if operation == Operation::AndNot { [a, b] } else { [a.min(b), a.max(b)] };
        let Circuit { inputs, gates, .. } = &mut self.circuit;
        *self.wires.entry(Gate { operation, operands }).or_insert_with_key(|&gate| {
            gates.push(gate);
            *inputs + gates.len() - 1
        })
    }

    /// Returns a circuit of only the gates that `outputs` need. Each gate comes as late as it can, so that few values
    /// are live at once.
    pub fn finish(&self, outputs: &[Wire]) -> Circuit {
        let Circuit { inputs, gates, .. } = &self.circuit;
        let mut finished = Circuit { inputs: *inputs, gates: Vec::new(), outputs: Vec::new() };
        let mut new_wires: Vec<Option<Wire>> = (0..*inputs).map(Some).chain(gates.iter().map(|_| None)).collect();
        finished.outputs = outputs.iter().map(|&wire| self.copy(wire, &mut finished, &mut new_wires)).collect();
        finished
    }

    /// Copies the gate of `wire` into `to`, after the gates that it reads, and returns its wire there. `new_wires` maps
    /// the wires that have been copied already.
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

/// A wire in a [`CircuitBuilder`]. It implements [`Logic`] by adding gates, so generic code can build a circuit.
#[derive(Clone, Copy)]
pub(super) struct Signal<'a> {
    builder: &'a RefCell<CircuitBuilder>,
    pub wire: Wire,
}

impl<'a> Signal<'a> {
    pub fn input(builder: &'a RefCell<CircuitBuilder>, wire: Wire) -> Self {
        Self { builder, wire }
    }

    fn gate(self, operation: Operation, other: Self) -> Self {
        Self { wire: self.builder.borrow_mut().gate(operation, self.wire, other.wire), ..self }
    }
}

#[rustfmt::skip]
impl Logic for Signal<'_> {
    fn and(self, other: Self) -> Self { self.gate(Operation::And, other) }
    fn or(self, other: Self) -> Self { self.gate(Operation::Or, other) }
    fn xor(self, other: Self) -> Self { self.gate(Operation::Xor, other) }
    fn and_not(self, other: Self) -> Self { self.gate(Operation::AndNot, other) }
}
