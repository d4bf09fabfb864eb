//! The backend, threads, memory and instruction set that a simulation may use.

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

/// The backend and the resources that a simulation runs on. Results never depend on them.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub(crate) backend: Backend,
    pub(crate) simd: Option<Simd>,
    threads: Option<usize>,
    memory: Option<u64>,
    /// The pool that the memory comes from, if it is shared.
    pool: Option<Arc<MemoryPool>>,
}

impl Settings {
    /// Chooses the backend. The default is [`Backend::Auto`].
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

    /// Chooses the instruction set. The default is the best that the CPU has.
    #[must_use]
    pub fn with_simd(self, simd: Simd) -> Self {
        Self { simd: Some(simd), ..self }
    }

    pub(crate) fn threads(&self) -> usize {
        self.threads.unwrap_or_else(cores)
    }

    /// Returns the memory limit in bytes. If the memory is shared, that is what is free in the pool now.
    pub(crate) fn memory(&self) -> u64 {
        self.given_memory().unwrap_or_else(default_memory)
    }

    /// Returns whether the memory limit is at least `bytes`. The default limit is not looked up, so `bytes` must be few
    /// enough for any machine.
    pub(super) fn allows(&self, bytes: u64) -> bool {
        self.given_memory().is_none_or(|memory| memory >= bytes)
    }

    /// Returns the pool's free memory or the explicit limit, or `None` if the default applies.
    #[doc(hidden)]
    pub fn given_memory(&self) -> Option<u64> {
        self.pool.as_ref().map(|pool| pool.free()).or(self.memory)
    }

    /// Returns these settings with the defaults filled in, and the threads and memory reduced to what the system
    /// grants. This makes system calls.
    pub(crate) fn resolved(&self) -> Self {
        if self.is_pooled() {
            return self.clone();
        }
        self.clone().with_threads(affordable(self.threads())).with_memory(addressable(self.memory()))
    }

    /// Returns resolved settings whose clones share one memory pool, from which each takes what it needs.
    pub(crate) fn pooled(&self) -> Self {
        let resolved = self.resolved();
        Self { pool: Some(resolved.pool()), ..resolved }
    }

    pub(super) fn is_pooled(&self) -> bool {
        self.pool.is_some()
    }

    /// Returns the memory, threads and limits for an edit of a pattern.
    pub(crate) fn allowance(&self, limits: &Limits) -> Allowance {
        Allowance::new(self.given_memory(), limits, self.threads)
    }

    /// Returns a new claim of zero bytes on the memory.
    pub(crate) fn claim(&self) -> Claim {
        Claim::on(self.pool())
    }

    fn pool(&self) -> Arc<MemoryPool> {
        self.pool.clone().unwrap_or_else(|| MemoryPool::new(self.memory()))
    }

    /// Returns these settings with the memory limit lowered by `bytes`, which something else already holds.
    pub(crate) fn with_memory_less(&self, bytes: u64) -> Self {
        self.clone().with_memory(self.memory().saturating_sub(bytes))
    }
}
