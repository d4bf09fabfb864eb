//! Chooses the fastest way to compute a rule's truth table on an instruction set, and caches the result.

#[cfg(target_arch = "x86_64")]
use super::circuit::BAND_ROWS;
use super::circuit::RuleCircuit;
use super::lookup::LookupTable;
use super::simd::Machine;
use super::vector::Vector;
#[cfg(target_arch = "x86_64")]
use super::{machine_code::MachineCode, sheet::Sheet, strip::Strip, vbmi::VbmiLookup};
use crate::collections::Map;
use crate::rule::TruthTable;
use std::mem::Discriminant;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};

/// A truth table in a form that the kernel can run.
#[derive(Clone)]
pub(super) enum Program {
    /// Conway's rule, whose gates are written out in the source.
    Life,
    /// Code generated at run time for any other table, on x86-64 with AVX2 or AVX-512.
    #[cfg(target_arch = "x86_64")]
    MachineCode {
        for_blocks: Arc<MachineCode>,
        for_sheets: Arc<MachineCode>,
    },
    /// A table lookup with AVX-512 VBMI, for a table whose circuit is large.
    #[cfg(target_arch = "x86_64")]
    Vbmi(VbmiLookup),
    /// A table lookup with byte shuffles, for a table that has not been compiled yet.
    Lookup(LookupTable),
    Interpreted(Interpreted),
    Deferred(Arc<Deferred>),
}

/// A table that is compiled only once it has been used for about as long as compiling takes. A search of rules gives
/// most of them a few microseconds, and compiling one takes milliseconds.
pub(super) struct Deferred {
    table: TruthTable,
    machine: Machine,
    /// The program that runs until `compiled` is set.
    interim: Program,
    compiled: OnceLock<Program>,
    /// About how many generations of a block `interim` has run.
    steps: AtomicU32,
    /// Whether a thread has begun to compile. No other waits for it, since in the child of a `fork` it would never end.
    is_compiling: AtomicBool,
}

impl Deferred {
    /// Returns `None` on an instruction set that has no quick lookup.
    fn new(table: &TruthTable, machine: Machine) -> Option<Self> {
        machine.shuffles_bytes().then(|| Self {
            table: *table,
            machine,
            interim: Interpreted::totalistic(table)
                .map_or_else(|| Program::Lookup(LookupTable::new(table)), Program::Interpreted),
            compiled: OnceLock::new(),
            steps: AtomicU32::new(0),
            is_compiling: AtomicBool::new(false),
        })
    }

    /// Counts some steps of the interim program and returns that program, or compiles the table if that is due.
    #[inline(never)]
    fn count_steps(&self, blocks: u32) -> &Program {
        /// At a fifth of a microsecond each, this many steps take about as long as compiling.
        const STEPS_BEFORE_COMPILING: u32 = 1 << 13;
        // A count that another thread overwrites only delays the compiling, and a locked addition would cost more.
        let steps = self.steps.load(Relaxed).saturating_add(blocks);
        self.steps.store(steps, Relaxed);
        if steps < STEPS_BEFORE_COMPILING || self.is_compiling.swap(true, Relaxed) {
            return &self.interim;
        }
        self.compiled.get_or_init(|| Program::compile(&self.table, self.machine))
    }
}

/// A program that needs no generated machine code.
#[derive(Clone)]
pub(super) enum Interpreted {
    /// The outcomes of a totalistic rule, indexed by the number of live cells among all nine and then by the centre
    /// cell. Each is all ones or all zeros.
    Totalistic([[u64; 2]; 10]),
    /// The circuit of any other table, which is run one gate at a time.
    Circuit(Arc<RuleCircuit>),
}

impl Program {
    /// Makes a table's program, or takes it from a process-wide cache, since analysis makes many engines for one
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
        let deferred = Deferred::new(table, machine);
        let program = deferred.map_or_else(|| Self::compile(table, machine), |it| Self::Deferred(it.into()));
        let mut cached = lock();
        if cached.len() == CACHE_CAPACITY {
            cached.clear();
        }
        cached.entry(key).or_insert(program).clone()
    }

    /// Returns the program that is to run the next generation of so many `blocks`. It is never `Deferred`.
    #[inline(always)]
    pub fn for_steps(&self, blocks: u32) -> &Self {
        match self {
            Self::Deferred(deferred) => deferred.compiled.get().unwrap_or_else(|| deferred.count_steps(blocks)),
            ready => ready,
        }
    }

    /// Takes a band with the row above and the row below it, and returns the band's next generation. `values` is scratch
    /// space. The programs that work on row sums are not run this way, since neighbouring bands share those.
    #[inline(always)]
    pub fn step_band<V: Vector, const ROWS: usize>(&self, rows: &[V], values: &mut Vec<[V; ROWS]>) -> [V; ROWS] {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::MachineCode { for_blocks, .. } => for_blocks.step_band(rows),
            #[cfg(target_arch = "x86_64")]
            Self::Vbmi(lookup) => lookup.step(rows),
            Self::Lookup(table) => table.step(rows),
            Self::Interpreted(Interpreted::Circuit(circuit)) => circuit.step_band(rows, 1, values),
            _ => unreachable!("the program works on row sums, or is deferred"),
        }
    }

    /// Compiles a table now, into the fastest program that `machine` can run.
    #[cfg(target_arch = "x86_64")]
    pub fn compile(table: &TruthTable, machine: Machine) -> Self {
        /// A lookup takes about as long as this many gates for each row, so larger circuits are replaced by one.
        const GATES_PER_LOOKUP: usize = 110;
        if matches!(machine, Machine::Portable) {
            return Self::interpreted(table);
        }
        let circuit = RuleCircuit::new(table);
        let band = circuit.band(BAND_ROWS);
        if band.gates.len() > GATES_PER_LOOKUP * band.outputs.len()
            && let Some(lookup) = VbmiLookup::new(LookupTable::new(table), machine)
        {
            return Self::Vbmi(lookup);
        }
        let for_sheets = MachineCode::new(&circuit.band(Strip::RIM), &Sheet::layout(), machine);
        match (MachineCode::for_arrays(&band, 1, machine), for_sheets) {
            (Some(for_blocks), Some(for_sheets)) => {
                Self::MachineCode { for_blocks: for_blocks.into(), for_sheets: for_sheets.into() }
            }
            _ => Self::interpreted(table),
        }
    }

    /// Compiles a table now. Only x86-64 gets machine code.
    #[cfg(not(target_arch = "x86_64"))]
    pub fn compile(table: &TruthTable, _: Machine) -> Self {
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
        Self::totalistic(table).unwrap_or_else(|| Self::Circuit(Arc::new(RuleCircuit::new(table))))
    }

    /// Returns the outcomes of a table by count, or `None` if it depends on more than that.
    fn totalistic(table: &TruthTable) -> Option<Self> {
        let sides = table.by_count()?;
        let outcome = |total: usize, centre: usize| {
            if sides[centre].get(total.wrapping_sub(centre)) == Some(&true) { u64::MAX } else { 0 }
        };
        Some(Self::Totalistic(std::array::from_fn(|total| [outcome(total, 0), outcome(total, 1)])))
    }
}
