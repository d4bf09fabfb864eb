//! The quickest way that a machine has to compute one table.

use super::circuit::{Circuit, RuleCircuit};
use super::simd::Machine;
#[cfg(target_arch = "x86_64")]
use super::{lookup::Lookup, machine_code::MachineCode};
use crate::collections::Map;
use crate::rule::TruthTable;
use std::mem::Discriminant;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

#[derive(Clone)]
pub(super) enum Program {
    Life,
    /// Any other table, on x86-64 with vectors.
    #[cfg(target_arch = "x86_64")]
    MachineCode(Arc<MachineCode>),
    #[cfg(target_arch = "x86_64")]
    Lookup(Lookup),
    Interpreted(Interpreted),
}

/// Where there is no machine code.
#[derive(Clone)]
pub(super) enum Interpreted {
    /// All set or all clear, by the total of nine and then by the centre.
    Totalistic([[u64; 2]; 10]),
    /// Any other table, one gate at a time.
    Circuit(Arc<Circuit>),
}

impl Program {
    /// Analysis makes many engines for one rule, so the last few programs are kept.
    pub fn new(table: &TruthTable, machine: Machine) -> Self {
        const MOST_KEPT: usize = 64;
        type Key = (TruthTable, Discriminant<Machine>);
        static KEPT: LazyLock<Mutex<Map<Key, Program>>> = LazyLock::new(Mutex::default);
        if *table == TruthTable::LIFE {
            return Self::Life;
        }
        let key = (*table, std::mem::discriminant(&machine));
        let lock = || KEPT.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(program) = lock().get(&key) {
            return program.clone();
        }
        // Without the lock, which a `fork` in the meantime would leave locked for good.
        let program = Self::compile(table, machine);
        let mut kept = lock();
        if kept.len() == MOST_KEPT {
            kept.clear();
        }
        kept.entry(key).or_insert(program).clone()
    }

    #[cfg(target_arch = "x86_64")]
    fn compile(table: &TruthTable, machine: Machine) -> Self {
        /// A lookup takes about as long as this many gates for each row.
        const GATES_PER_LOOKUP: usize = 110;
        if matches!(machine, Machine::Portable) {
            return Self::interpreted(table);
        }
        let band = RuleCircuit::new(table).band();
        if band.gates.len() > GATES_PER_LOOKUP * band.outputs.len()
            && let Some(lookup) = Lookup::new(table, machine)
        {
            return Self::Lookup(lookup);
        }
        MachineCode::new(&band, machine).map_or_else(|| Self::interpreted(table), |code| Self::MachineCode(code.into()))
    }

    #[cfg(not(target_arch = "x86_64"))]
    fn compile(table: &TruthTable, _: Machine) -> Self {
        Self::interpreted(table)
    }

    pub fn interpreted(table: &TruthTable) -> Self {
        Self::Interpreted(Interpreted::compile(table))
    }
}

impl Interpreted {
    pub fn new(table: &TruthTable) -> Self {
        match Program::new(table, Machine::Portable) {
            Program::Interpreted(kept) => kept,
            _ => Self::compile(table),
        }
    }

    fn compile(table: &TruthTable) -> Self {
        let Some(sides) = table.by_count() else {
            return Self::Circuit(Arc::new(RuleCircuit::new(table).square));
        };
        let outcome = |total: usize, centre: usize| {
            if sides[centre].get(total.wrapping_sub(centre)) == Some(&true) { u64::MAX } else { 0 }
        };
        Self::Totalistic(std::array::from_fn(|total| [outcome(total, 0), outcome(total, 1)]))
    }
}
