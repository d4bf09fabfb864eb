//! Giving instructions their registers. When none is free, the value that is needed last moves to memory.

use super::encode::{Place, Width, Writer};
use super::select::{Action, Instruction, instructions, ternary_table};
use crate::kernel::circuit::{COLUMNS, Circuit, Operation, Wire};

/// Room for the values that find no register. A random table needs less.
pub(super) const MOST_SPILLS: usize = 96;

/// `None` if it needs more than [`MOST_SPILLS`].
pub(super) fn assemble(band: &Circuit, width: Width) -> Option<Vec<u8>> {
    let instructions = instructions(band, width);
    let mut values = vec![Value::default(); band.inputs + band.gates.len()];
    for row in 0..band.inputs / COLUMNS {
        values[row * COLUMNS + 1].memory = Some(Place::Row(row));
    }
    for (position, instruction) in instructions.iter().enumerate().rev() {
        instruction.operands.iter().for_each(|&operand| values[operand].reads.push(position));
    }
    let mut assembler = Assembler {
        band,
        writer: Writer::new(width),
        values,
        holders: vec![None; width.registers()],
        free_spills: (0..MOST_SPILLS).rev().collect(),
    };
    instructions.into_iter().try_for_each(|instruction| assembler.add(instruction))?;
    Some(assembler.writer.finish())
}

/// Where a wire's value is.
#[derive(Clone, Default)]
struct Value {
    register: Option<usize>,
    memory: Option<Place>,
    /// The positions of the instructions that have yet to read it, the next one last.
    reads: Vec<usize>,
}

struct Assembler<'a> {
    band: &'a Circuit,
    writer: Writer,
    values: Vec<Value>,
    /// The wire in each register.
    holders: Vec<Option<Wire>>,
    free_spills: Vec<usize>,
}

impl Assembler<'_> {
    fn add(&mut self, Instruction { action, mut operands, result }: Instruction) -> Option<()> {
        // Only the last operand may be in memory. A ternary overwrites its first, which is best one that ends here.
        match action {
            Action::Gate(Operation::AndNot) => operands.reverse(),
            _ => operands.sort_by_key(|&wire| (self.values[wire].register.is_none(), self.values[wire].reads.len())),
        }
        let first = if action == Action::Ternary { self.copy_of(operands[0])? } else { self.in_register(operands[0])? };
        // A copy is nobody's value yet, but must not be given away.
        let held = self.holders[first].replace(operands[0]);
        let second = if action == Action::Ternary { self.in_register(operands[1])? } else { first };
        let last = self.place(operands[operands.len() - 1]);
        self.holders[first] = held;
        operands.iter().for_each(|&operand| self.note_read(operand));

        if let Action::Store(row) = action {
            self.writer.copy(Place::NextRow(row), Place::Register(first));
        } else {
            let target = if action == Action::Ternary { first } else { self.free_register()? };
            match action {
                Action::Gate(operation) => self.writer.gate(operation, target, first, last),
                Action::Ternary => {
                    self.writer.ternary(ternary_table(self.band, result, &operands), target, second, last)
                }
                _ => self.writer.shift(action == Action::West, target, first),
            }
            self.hold(result, target);
        }
        // Not before now, or making room for the result could overwrite an operand.
        operands.iter().for_each(|&operand| self.release_spill(operand));
        Some(())
    }

    fn place(&self, wire: Wire) -> Place {
        let Value { register, memory, .. } = self.values[wire];
        register.map(Place::Register).or(memory).expect("a value is kept until its last read")
    }

    fn hold(&mut self, wire: Wire, register: usize) {
        self.values[wire].register = Some(register);
        self.holders[register] = Some(wire);
    }

    fn in_register(&mut self, wire: Wire) -> Option<usize> {
        if self.values[wire].register.is_none() {
            let register = self.copy_of(wire)?;
            self.hold(wire, register);
        }
        self.values[wire].register
    }

    /// A register with the value, which may be overwritten after the next read.
    fn copy_of(&mut self, wire: Wire) -> Option<usize> {
        if let Value { register: Some(register), ref reads, .. } = self.values[wire]
            && reads.len() == 1
        {
            return Some(register);
        }
        let register = self.free_register()?;
        self.writer.copy(Place::Register(register), self.place(wire));
        Some(register)
    }

    /// After the last read, the value's register is free.
    fn note_read(&mut self, wire: Wire) {
        let value = &mut self.values[wire];
        value.reads.pop();
        if let Some(register) = value.register.take_if(|_| value.reads.is_empty()) {
            self.holders[register] = None;
        }
    }

    fn release_spill(&mut self, wire: Wire) {
        let value = &mut self.values[wire];
        if let Some(Place::Spill(spill)) = value.memory.take_if(|_| value.reads.is_empty()) {
            self.free_spills.push(spill);
        }
    }

    /// Until an instruction's reads are noted, it never takes one of its operands, which are needed soonest.
    fn free_register(&mut self) -> Option<usize> {
        let next_read = |holder: Option<Wire>| holder.and_then(|wire| self.values[wire].reads.last().copied());
        let register = (0..self.holders.len()).max_by_key(|&at| next_read(self.holders[at]).unwrap_or(usize::MAX))?;
        if let Some(wire) = self.holders[register].take() {
            let value = &mut self.values[wire];
            value.register = None;
            if value.memory.is_none() {
                let spill = *value.memory.insert(Place::Spill(self.free_spills.pop()?));
                self.writer.copy(spill, Place::Register(register));
            }
        }
        Some(register)
    }
}
