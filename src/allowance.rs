//! The memory, time and threads that reading, editing or drawing a pattern may use.

use crate::error::{Error, Result, Stop};
use crate::limits::Limits;
use crate::platform::memory::{addressable, default_memory};
use crate::platform::threads::{affordable, cores};
use std::cell::Cell;

/// The bytes that any machine is assumed to have. Work that needs no more skips the system calls that find the default
/// memory limit.
const ALWAYS_AVAILABLE: u64 = 16 << 20;
/// The steps between two checks of the limits. A step takes well under a microsecond, so this is about a millisecond.
/// Shorter work is never stopped.
const STEPS_PER_CHECK: u32 = 4096;

/// Memory, time and threads for one piece of work. The default has the default memory, no deadline and all cores.
#[derive(Clone, Debug, Default)]
pub(crate) struct Allowance {
    /// The memory limit in bytes. `None` stands for the default limit, which is looked up when first needed.
    memory: Cell<Option<u64>>,
    limits: Limits,
    threads: Option<usize>,
    /// The steps counted since the limits were last checked.
    steps: Cell<u32>,
}

impl Allowance {
    /// Creates an allowance. `None` for `memory` or `threads` selects the default.
    pub fn new(memory: Option<u64>, limits: &Limits, threads: Option<usize>) -> Self {
        Self { memory: memory.map(addressable).into(), limits: limits.clone(), threads, steps: 0.into() }
    }

    /// Returns an allowance with no memory limit or deadline, for work that must finish and whose memory is already
    /// reserved.
    pub fn unlimited() -> Self {
        Self { memory: Some(u64::MAX).into(), ..Self::default() }
    }

    /// Returns the memory limit in bytes. The default limit is looked up once and cached.
    pub fn memory(&self) -> u64 {
        let bytes = self.memory.get().unwrap_or_else(default_memory);
        self.memory.set(Some(bytes));
        bytes
    }

    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    pub fn threads(&self) -> usize {
        affordable(self.threads.unwrap_or_else(cores))
    }

    /// Returns a copy whose memory limit is lower by `bytes`, which the caller already holds.
    pub fn less(&self, bytes: u64) -> Self {
        if self.memory.get().is_none() && bytes <= ALWAYS_AVAILABLE {
            return self.clone();
        }
        Self { memory: Some(self.memory().saturating_sub(bytes)).into(), ..self.clone() }
    }

    /// Returns a memory error about "the pattern" if `bytes` exceeds the memory limit.
    #[inline]
    pub fn check_memory(&self, bytes: u64) -> Result<()> {
        match self.memory.get() {
            Some(memory) if bytes <= memory => Ok(()),
            None if bytes <= ALWAYS_AVAILABLE || bytes <= self.memory() => Ok(()),
            _ => Err(Error::beyond_memory("the pattern", self.memory())),
        }
    }

    /// Counts one small step of work. Checks the deadline and the cancel flag every [`STEPS_PER_CHECK`] steps.
    #[inline]
    pub fn step(&self) -> Result<(), Stop> {
        let steps = (self.steps.get() + 1) % STEPS_PER_CHECK;
        self.steps.set(steps);
        if steps == 0 { self.limits.check() } else { Ok(()) }
    }
}
