//! What work on a pattern's cells may take: reading them, editing them and drawing them.

use crate::error::{Error, Result, Stop};
use crate::limits::Limits;
use crate::platform::memory::{addressable, default_memory};
use crate::platform::threads::{affordable, cores};
use std::cell::Cell;

/// Any machine has this much, so work that takes less is spared the system calls that find the default limit.
const ALWAYS_THERE: u64 = 16 << 20;
/// A step takes well under a microsecond, so this is about a millisecond. Shorter work is never stopped.
const STEPS_PER_CHECK: u32 = 4096;

/// Memory, time and threads for one piece of work. The default has the default memory, no deadline and all cores.
#[derive(Clone, Debug, Default)]
pub(crate) struct Allowance {
    /// `None` until the default is needed.
    memory: Cell<Option<u64>>,
    limits: Limits,
    threads: Option<usize>,
    steps: Cell<u32>,
}

impl Allowance {
    /// `None` stands for the default.
    pub fn new(memory: Option<u64>, limits: &Limits, threads: Option<usize>) -> Self {
        Self { memory: memory.map(addressable).into(), limits: limits.clone(), threads, steps: 0.into() }
    }

    /// For work whose memory has been set aside, and which has to be finished.
    pub fn unlimited() -> Self {
        Self { memory: Some(u64::MAX).into(), ..Self::default() }
    }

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

    /// For work beside `bytes` that are held already.
    pub fn less(&self, bytes: u64) -> Self {
        if self.memory.get().is_none() && bytes <= ALWAYS_THERE {
            return self.clone();
        }
        Self { memory: Some(self.memory().saturating_sub(bytes)).into(), ..self.clone() }
    }

    /// Refuses a pattern that takes `bytes`, if that is too much.
    #[inline]
    pub fn check_memory(&self, bytes: u64) -> Result<()> {
        match self.memory.get() {
            Some(memory) if bytes <= memory => Ok(()),
            None if bytes <= ALWAYS_THERE || bytes <= self.memory() => Ok(()),
            _ => Err(Error::beyond_memory("the pattern", self.memory())),
        }
    }

    /// Counts a small step of work, and now and then looks whether it has to stop.
    #[inline]
    pub fn step(&self) -> Result<(), Stop> {
        let steps = (self.steps.get() + 1) % STEPS_PER_CHECK;
        self.steps.set(steps);
        if steps == 0 { self.limits.check() } else { Ok(()) }
    }
}
