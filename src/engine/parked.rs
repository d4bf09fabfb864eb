//! A placeholder engine that keeps a pattern safe while no real engine holds it: during a handover, or after a failure.

use super::backend::Backend;
use super::interface::Engine;
use crate::error::{Result, Stop};
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::pattern::tree::Tree;
use crate::platform::clock::Instant;
use num_bigint::BigUint;

/// An engine that can return its pattern, but cannot advance it.
pub(super) struct Parked {
    pub pattern: Pattern,
    /// The backend that advanced the pattern this far.
    pub backend: Backend,
}

impl Engine for Parked {
    fn backend(&self) -> Backend {
        self.backend
    }

    fn load(&mut self, _: &Pattern) -> Result<()> {
        Err(Stop::Memory.into())
    }

    fn generation(&self) -> &BigUint {
        self.pattern.generation()
    }

    fn advance(&mut self, _: &BigUint, _: &Limits, _: Instant) -> Result<()> {
        Err(Stop::Memory.into())
    }

    fn bytes(&self) -> u64 {
        self.pattern.tree().bytes()
    }

    fn set_memory(&mut self, _: u64) {}

    fn tree(&mut self) -> Result<Tree> {
        Ok(self.pattern.tree().clone())
    }
}
