//! Register allocation for a band's instructions. When no register is free, the value whose next use is furthest away
//! is spilled to memory (Belady's algorithm).

use super::encode::{Layout, Location, Width, Writer};
use super::select::{Action, Instruction, instructions, ternary_table};
use crate::kernel::circuit::{COLUMNS, Circuit, Operation, Wire};

/// The number of spill slots in memory, for values that have no register. Even a random table needs fewer.
pub(super) const MOST_SPILLS: usize = 96;

/// Returns the machine code for a band's circuit, or `None` if it needs more than [`MOST_SPILLS`] spill slots.
pub(super) fn assemble(band: &Circuit, layout: &Layout, width: Width) -> Option<Vec<u8>> {
    let instructions = instructions(band, width);
    let mut values = vec![Value::default(); band.inputs + band.gates.len()];
    for row in 0..band.inputs / COLUMNS {
        values[row * COLUMNS + 1].memory = Some(Location::Row(row));
    }
    for (position, instruction) in instructions.iter().enumerate().rev() {
        instruction.operands.iter().for_each(|&operand| values[operand].reads.push(position));
    }
    let mut assembler = Assembler {
        band,
        writer: Writer::new(width, layout),
        values,
        wire_in_register: vec![None; width.registers()],
        free_spills: (0..MOST_SPILLS).rev().collect(),
    };
    instructions.into_iter().try_for_each(|instruction| assembler.add(instruction))?;
    Some(assembler.writer.finish())
}

/// The current location of a wire's value, and its remaining uses.
#[derive(Clone, Default)]
struct Value {
    register: Option<usize>,
    memory: Option<Location>,
    /// The positions of the instructions that have yet to read the value, with the next one last.
    reads: Vec<usize>,
}

/// Assigns registers to instructions, one at a time, and writes their code.
struct Assembler<'a> {
    band: &'a Circuit,
    writer: Writer<'a>,
    /// The state of each wire, indexed by wire.
    values: Vec<Value>,
    /// The wire that each register holds, if any.
    wire_in_register: Vec<Option<Wire>>,
    free_spills: Vec<usize>,
}

impl Assembler<'_> {
    /// Writes one instruction, with the loads and spills that it needs. Returns `None` if the spill slots run out.
    fn add(&mut self, Instruction { action, mut operands, result }: Instruction) -> Option<()> {
        // Only the last operand may be in memory. A ternary instruction overwrites its first operand, so that should be
        // one that is not read again.
        match action {
            Action::Gate(Operation::AndNot) => operands.reverse(),
            _ => operands.sort_by_key(|&wire| (self.values[wire].register.is_none(), self.values[wire].reads.len())),
        }
        let first = if action == Action::Ternary { self.copy_of(operands[0])? } else { self.in_register(operands[0])? };
        // A copy belongs to no wire yet, so reserve its register while the second operand is loaded.
        let held = self.wire_in_register[first].replace(operands[0]);
        let second = if action == Action::Ternary { self.in_register(operands[1])? } else { first };
        let last = self.location(operands[operands.len() - 1]);
        self.wire_in_register[first] = held;
        operands.iter().for_each(|&operand| self.note_read(operand));

        if let Action::Store(row) = action {
            self.writer.copy(Location::NextRow(row), Location::Register(first));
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
        // Spill slots are freed only now. Otherwise, spilling to make room for the result could overwrite an operand.
        operands.iter().for_each(|&operand| self.release_spill(operand));
        Some(())
    }

    fn location(&self, wire: Wire) -> Location {
        let Value { register, memory, .. } = self.values[wire];
        register.map(Location::Register).or(memory).expect("a value is kept until its last read")
    }

    /// Records that `register` holds `wire`.
    fn hold(&mut self, wire: Wire, register: usize) {
        self.values[wire].register = Some(register);
        self.wire_in_register[register] = Some(wire);
    }

    /// Returns the register that holds `wire`, and loads it into one first if need be.
    fn in_register(&mut self, wire: Wire) -> Option<usize> {
        if self.values[wire].register.is_none() {
            let register = self.copy_of(wire)?;
            self.hold(wire, register);
        }
        self.values[wire].register
    }

    /// Returns a register that holds the value of `wire` and may be overwritten: its own register if only one read
    /// remains, and otherwise a copy.
    fn copy_of(&mut self, wire: Wire) -> Option<usize> {
        if let Value { register: Some(register), ref reads, .. } = self.values[wire]
            && reads.len() == 1
        {
            return Some(register);
        }
        let register = self.free_register()?;
        self.writer.copy(Location::Register(register), self.location(wire));
        Some(register)
    }

    /// Records one read of `wire`, and frees its register if that was the last.
    fn note_read(&mut self, wire: Wire) {
        let value = &mut self.values[wire];
        value.reads.pop();
        if let Some(register) = value.register.take_if(|_| value.reads.is_empty()) {
            self.wire_in_register[register] = None;
        }
    }

    /// Frees the spill slot of `wire`, if it has one and no reads remain.
    fn release_spill(&mut self, wire: Wire) {
        let value = &mut self.values[wire];
        if let Some(Location::Spill(spill)) = value.memory.take_if(|_| value.reads.is_empty()) {
            self.free_spills.push(spill);
        }
    }

    /// Returns a free register, and spills the value that is needed last if there is none. Until the current
    /// instruction's reads have been noted, its operands are never chosen, since they are needed soonest.
    fn free_register(&mut self) -> Option<usize> {
        let next_read = |holder: Option<Wire>| holder.and_then(|wire| self.values[wire].reads.last().copied());
        let register = (0..self.wire_in_register.len())
            .max_by_key(|&at| next_read(self.wire_in_register[at]).unwrap_or(usize::MAX))?;
        if let Some(wire) = self.wire_in_register[register].take() {
            let value = &mut self.values[wire];
            value.register = None;
            if value.memory.is_none() {
                let spill = *value.memory.insert(Location::Spill(self.free_spills.pop()?));
                self.writer.copy(spill, Location::Register(register));
            }
        }
        Some(register)
    }
}
