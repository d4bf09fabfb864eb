//! The engines that advance a pattern, and what they have in common.

mod auto;
mod backend;
#[cfg(feature = "gpu")]
mod gpu;
mod hashlife;
mod pages;
mod simulation;
mod sparse;
pub(crate) mod tiles;

pub use backend::{Backend, Settings};
pub use simulation::Simulation;

use crate::error::{Error, Result, Stop};
use crate::geometry::Rect;
use crate::limits::Limits;
use crate::pattern::fingerprint::{Fingerprint, fingerprint};
use crate::pattern::tree::{Tree, past_memory};
use crate::pattern::{Pattern, measure};
use num_bigint::BigUint;
use std::time::Instant;

/// Holds one pattern, always at an exact generation, and advances it.
trait Engine: Send {
    /// The backend that holds the pattern now.
    fn backend(&self) -> Backend;

    /// Replaces the pattern with one of the same rule and grid, and keeps what was learned.
    fn load(&mut self, pattern: &Pattern) -> Result<()>;

    fn generation(&self) -> &BigUint;

    /// Works towards `target`, and returns there or soon after `pause`. No work is lost in a pause.
    fn advance(&mut self, target: &BigUint, limits: &Limits, pause: Instant) -> Result<()>;

    /// An estimate of the work done beyond `generation`, in `unit`s of generations.
    fn lead(&self, _unit: &BigUint) -> f64 {
        0.0
    }

    /// The share of its smallest pieces of work that it has lately found done already.
    fn reuse(&self) -> f64 {
        0.0
    }

    /// The memory that it holds.
    fn bytes(&self) -> u64;

    /// Sets the most memory that it may hold, with room to hand the pattern back.
    fn set_memory(&mut self, bytes: u64);

    fn tree(&mut self) -> Result<Tree>;

    fn population(&mut self) -> Result<BigUint> {
        self.tree().map(|tree| measure::population(&tree, tree.root))
    }

    fn bounding_box(&mut self) -> Result<Option<Rect>> {
        self.tree().map(|tree| measure::bounding_box(&tree, tree.root))
    }

    fn fingerprint(&mut self) -> Result<Fingerprint> {
        self.tree().map(|tree| fingerprint(&tree, tree.root))
    }

    /// About how many 32x32 squares hold cells.
    fn occupied_leaves(&mut self) -> Result<BigUint> {
        self.tree().map(|tree| measure::occupied_leaves(&tree, tree.root))
    }
}

/// Starts `backend` on a pattern, or says why it cannot.
fn start(backend: Backend, pattern: &Pattern, settings: &Settings) -> Result<Box<dyn Engine>> {
    fn boxed(engine: impl Engine + 'static) -> Box<dyn Engine> {
        Box::new(engine)
    }
    backend.check(pattern)?;
    let engine = match backend {
        Backend::Auto => auto::start(pattern, settings),
        Backend::Sparse => sparse::Sparse::new(pattern, settings).map(boxed),
        Backend::HashLife | Backend::StreamLife => hashlife::HashLife::new(pattern, backend, settings).map(boxed),
        Backend::Tiles => tiles::Tiles::new(pattern, settings).map(boxed),
        #[cfg(feature = "gpu")]
        Backend::Gpu => gpu::Gpu::new(pattern, settings, gpu::Adapters::Any).map(boxed),
        #[cfg(not(feature = "gpu"))]
        Backend::Gpu => Err(backend::built_without_gpu()),
    };
    engine.map_err(|error| match error {
        Error::Stopped(Stop::Memory) => {
            Error::TooLarge(format!("on the backend {backend}, {}", past_memory(settings.memory())))
        }
        other => other,
    })
}

/// Refuses a pattern so far out that an engine with 64-bit coordinates could overflow them. From
/// within 2^60, the nearest overflow is thousands of years of stepping away.
fn check_reach(pattern: &Pattern, backend: Backend) -> Result<()> {
    if pattern.tree().root.level <= 61 {
        return Ok(());
    }
    Err(Error::TooLarge(format!(
        "the backend {backend} holds only cells within 2^60 of the origin; hashlife has no such limit"
    )))
}
