//! The engines that advance a pattern, and the two ways to use them: a [`Simulation`] for one run
//! of any length, and a [`Stepper`] for many small ones.

mod auto;
mod backend;
#[cfg(feature = "gpu")]
mod gpu;
#[cfg(any(feature = "gpu", test))]
mod guarded;
mod hashlife;
mod interface;
mod memory;
mod parked;
mod periods;
mod ranged;
mod settings;
mod simulation;
mod sparse;
mod start;
mod stepper;
mod teamwork;
mod tiled;
mod tiles;

pub use backend::Backend;
pub(crate) use memory::Claim;
pub use settings::Settings;
pub use simulation::Simulation;
pub(crate) use start::stepper;
pub(crate) use stepper::{SmallShips, Stepper, Trail};
