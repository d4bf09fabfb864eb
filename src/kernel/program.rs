//! Chooses the fastest way to compute a rule's truth table on an instruction set, and caches the result.

use super::circuit::{Circuit, RuleCircuit};
use super::simd::Machine;
#[cfg(target_arch = "x86_64")]
use super::{lookup::Lookup, machine_code::MachineCode};
use crate::collections::Map;
use crate::rule::TruthTable;
use std::mem::Discriminant;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

/// A truth table in a form that the kernel can run.
#[derive(Clone)]
pub(super) enum Program {
    /// Conway's rule, whose gates are written out in the source.
    Life,
    /// Code generated at run time for any other table, on x86-64 with AVX2 or AVX-512.
    #[cfg(target_arch = "x86_64")]
    MachineCode(Arc<MachineCode>),
    /// A table lookup with AVX-512 VBMI, for a table whose circuit is large.
    #[cfg(target_arch = "x86_64")]
    Lookup(Lookup),
    Interpreted(Interpreted),
}

/// A program that needs no generated machine code.
#[derive(Clone)]
pub(super) enum Interpreted {
    /// The outcomes of a totalistic rule, indexed by the number of live cells among all nine and then by the centre
    /// cell. Each is all ones or all zeros.
    Totalistic([[u64; 2]; 10]),
    /// The circuit of any other table, which is run one gate at a time.
    Circuit(Arc<Circuit>),
}

impl Program {
    /// Compiles a table, or takes its program from a process-wide cache, since analysis makes many engines for one
    /// rule. The cache is emptied when it is full.
    pub fn new(table: &TruthTable, machine: Machine) -> Self {
        const CACHE_CAPACITY: usize = 64;
        type Key = (TruthTable, Discriminant<Machine>);
        static CACHE: LazyLock<Mutex<Map<Key, Program>>> = LazyLock::new(Mutex::default);
        if *table == TruthTable::LIFE {
            return Self::Life;
        }
        let key = (*table, std::mem::discriminant(&machine));
        let lock = || CACHE.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(program) = lock().get(&key) {
            return program.clone();
        }
        // Compile without holding the lock: a `fork` in the meantime would leave it locked for good in the child.
        let program = Self::compile(table, machine);
        let mut cached = lock();
        if cached.len() == CACHE_CAPACITY {
            cached.clear();
        }
        cached.entry(key).or_insert(program).clone()
    }

    #[cfg(target_arch = "x86_64")]
    fn compile(table: &TruthTable, machine: Machine) -> Self {
        /// A lookup takes about as long as this many gates for each row, so larger circuits are replaced by one.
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
    /// Returns the interpreted form of a table, from the cache of programs if it can.
    pub fn new(table: &TruthTable) -> Self {
        match Program::new(table, Machine::Portable) {
            Program::Interpreted(cached) => cached,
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
