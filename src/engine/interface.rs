//! The `Engine` trait, which every backend implements.

use super::backend::Backend;
use crate::error::{Error, Result};
use crate::geometry::Rect;
use crate::limits::Limits;
use crate::pattern::fingerprint::{Fingerprint, fingerprint};
use crate::pattern::square::Level;
use crate::pattern::tree::Tree;
use crate::pattern::{Pattern, measure};
use crate::platform::clock::Instant;
use num_bigint::BigUint;
use std::collections::BTreeMap;

/// The level of the largest root that an engine with 64-bit coordinates accepts: 2^60 bits each way from the origin.
/// From there the nearest overflow is thousands of years of stepping away.
const MAX_NEAR_LEVEL: Level = 61;

/// An engine holds one pattern, always at an exact generation, and advances it.
pub(super) trait Engine: Send {
    /// Returns the backend that holds the pattern now.
    fn backend(&self) -> Backend;

    /// Replaces the pattern with one of the same rule and grid, and keeps the engine's caches.
    fn load(&mut self, pattern: &Pattern) -> Result<()>;

    fn generation(&self) -> &BigUint;

    /// Advances towards `target`, and returns on reaching it or soon after the time `pause`. No work is lost in a
    /// pause.
    fn advance(&mut self, target: &BigUint, limits: &Limits, pause: Instant) -> Result<()>;

    /// Estimates the work done beyond `generation` in an unfinished step, in multiples of `unit` generations.
    fn work_in_flight(&self, _unit: &BigUint) -> f64 {
        0.0
    }

    /// Returns the fraction of the engine's smallest pieces of work that it has lately been able to skip: cache hits
    /// for HashLife, and sleeping tiles for tiles.
    fn reuse(&self) -> f64 {
        0.0
    }

    /// Returns the memory that the engine holds.
    fn bytes(&self) -> u64;

    /// Sets the engine's memory limit, which includes the room to copy the pattern out.
    fn set_memory(&mut self, bytes: u64);

    /// Copies the current cells out as a tree.
    fn tree(&mut self) -> Result<Tree>;

    fn population(&mut self) -> Result<BigUint> {
        self.tree().map(|tree| measure::population(&tree, tree.root))
    }

    fn state_counts(&mut self) -> Result<BTreeMap<u8, BigUint>> {
        self.tree().map(|tree| measure::state_counts(&tree, tree.root))
    }

    fn bounding_box(&mut self) -> Result<Option<Rect>> {
        self.tree().map(|tree| measure::bounding_box(&tree, tree.root))
    }

    fn fingerprint(&mut self) -> Result<Fingerprint> {
        self.tree().map(|tree| fingerprint(&tree, tree.root))
    }

    /// Returns about how many squares of 32x32 bits hold cells.
    fn occupied_leaves(&mut self) -> Result<BigUint> {
        self.tree().map(|tree| measure::occupied_leaves(&tree, tree.root))
    }
}

/// Refuses a pattern so far out that an engine with 64-bit coordinates could overflow them.
pub(super) fn check_reach(pattern: &Pattern, backend: Backend) -> Result<()> {
    if pattern.tree().root.level <= MAX_NEAR_LEVEL {
        return Ok(());
    }
    let reach = MAX_NEAR_LEVEL - 1 - pattern.tree().scale.0;
    let hint =
        if Backend::HashLife.supports(&pattern.blank().with_grid(None)?) { "; hashlife has no such limit" } else { "" };
    Err(Error::TooLarge(format!("the backend {backend} holds only cells within 2^{reach} of the origin{hint}")))
}
