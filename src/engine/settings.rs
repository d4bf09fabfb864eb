//! What a simulation may use.

use super::backend::Backend;
use crate::kernel::Simd;
use crate::platform::memory::default_memory;
use crate::platform::threads::cores;

/// More threads than this only cost memory.
const MAX_THREADS: usize = 1024;

/// What a simulation runs on. Results never depend on it.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub(crate) backend: Backend,
    pub(crate) simd: Option<Simd>,
    threads: Option<usize>,
    memory: Option<u64>,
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
        Self { memory: Some(bytes), ..self }
    }

    /// The default is the best instruction set that the CPU has.
    #[must_use]
    pub fn with_simd(self, simd: Simd) -> Self {
        Self { simd: Some(simd), ..self }
    }

    pub(crate) fn threads(&self) -> usize {
        self.threads.unwrap_or_else(cores)
    }

    pub(crate) fn memory(&self) -> u64 {
        self.memory.unwrap_or_else(default_memory)
    }

    /// With the defaults looked up, which takes system calls.
    pub(crate) fn resolved(&self) -> Self {
        self.clone().with_threads(self.threads()).with_memory(self.memory())
    }

    /// For one of several things that share the memory equally.
    pub(crate) fn with_memory_divided(&self, shares: u64) -> Self {
        self.clone().with_memory(self.memory() / shares)
    }

    /// For what runs beside `bytes` that are held already.
    pub(crate) fn with_memory_less(&self, bytes: u64) -> Self {
        self.clone().with_memory(self.memory().saturating_sub(bytes))
    }
}
