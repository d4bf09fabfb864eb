//! What a simulation may use.

use super::backend::Backend;
use crate::allowance::Allowance;
use crate::kernel::Simd;
use crate::limits::Limits;
use crate::memory::{Claim, MemoryPool};
use crate::platform::memory::{addressable, default_memory};
use crate::platform::threads::{affordable, cores};
use std::sync::Arc;

/// More threads than this only cost memory.
const MAX_THREADS: usize = 1024;

/// What a simulation runs on. Results never depend on it.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub(crate) backend: Backend,
    pub(crate) simd: Option<Simd>,
    threads: Option<usize>,
    memory: Option<u64>,
    /// What the memory comes out of, if it is shared.
    pool: Option<Arc<MemoryPool>>,
}

impl Settings {
    /// The default is [`Backend::Auto`].
    #[must_use]
    pub fn with_backend(self, backend: Backend) -> Self {
        Self { backend, ..self }
    }

    /// Uses from 1 to 1024 threads. The default is the number of cores available.
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads: Some(threads.clamp(1, MAX_THREADS)), ..self }
    }

    /// Caps the memory of a simulation, with room to hand its pattern back. The default is
    /// [`default_memory`].
    #[must_use]
    pub fn with_memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), pool: None, ..self }
    }

    /// The default is the best instruction set that the CPU has.
    #[must_use]
    pub fn with_simd(self, simd: Simd) -> Self {
        Self { simd: Some(simd), ..self }
    }

    pub(crate) fn threads(&self) -> usize {
        self.threads.unwrap_or_else(cores)
    }

    /// Of shared memory, what is free now.
    pub(crate) fn memory(&self) -> u64 {
        self.given_memory().unwrap_or_else(default_memory)
    }

    /// Whether the memory is at least `bytes`, which are so few that any machine has them.
    pub(super) fn allows(&self, bytes: u64) -> bool {
        self.given_memory().is_none_or(|memory| memory >= bytes)
    }

    fn given_memory(&self) -> Option<u64> {
        self.pool.as_ref().map(|pool| pool.free()).or(self.memory)
    }

    /// With the defaults looked up, and within what the system grants. That takes system calls.
    pub(crate) fn resolved(&self) -> Self {
        if self.is_pooled() {
            return self.clone();
        }
        self.clone().with_threads(affordable(self.threads())).with_memory(addressable(self.memory()))
    }

    /// For several things that share the memory, each taking what it needs.
    pub(crate) fn pooled(&self) -> Self {
        let resolved = self.resolved();
        Self { pool: Some(resolved.pool()), ..resolved }
    }

    pub(super) fn is_pooled(&self) -> bool {
        self.pool.is_some()
    }

    /// For an edit of a pattern.
    pub(crate) fn allowance(&self, limits: &Limits) -> Allowance {
        Allowance::new(self.given_memory(), limits, self.threads)
    }

    /// An empty claim on the memory.
    pub(crate) fn claim(&self) -> Claim {
        Claim::on(self.pool())
    }

    fn pool(&self) -> Arc<MemoryPool> {
        self.pool.clone().unwrap_or_else(|| MemoryPool::new(self.memory()))
    }

    /// For what runs beside `bytes` that are held already.
    pub(crate) fn with_memory_less(&self, bytes: u64) -> Self {
        self.clone().with_memory(self.memory().saturating_sub(bytes))
    }
}
