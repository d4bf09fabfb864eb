//! The engines that advance a pattern, and the ways to use them: a [`Simulation`] for one run of any length, a
//! [`Stepper`] for many small runs, and a [`chronicle`] for facts about every generation of a run. The module
//! [`advance`] advances patterns in a single call. For small jobs, a thread reuses the tools that it has [`kept`].

mod advance;
mod auto;
mod backend;
pub(crate) mod chronicle;
#[cfg(feature = "gpu")]
mod gpu;
#[cfg(any(feature = "gpu", test))]
mod guarded;
mod hashlife;
mod interface;
mod kept;
mod parallel;
mod parked;
mod periods;
mod settings;
mod short;
mod simulation;
mod sparse;
mod start;
mod stepper;
mod thread_tuner;
mod tiles;

pub use advance::{Advanced, advance_all};
pub use backend::Backend;
pub(crate) use kept::Kept;
pub(crate) use parallel::map_on_all_cores;
pub use settings::Settings;
pub(crate) use simulation::PendingAdvance;
pub use simulation::Simulation;
pub(crate) use start::stepper;
pub(crate) use stepper::{Lead, Stepper, Trail};
