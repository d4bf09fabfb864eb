//! All that the library asks of the machine, so that a new platform changes only this folder.

mod cgroup;
pub(crate) mod clock;
pub(crate) mod files;
pub(crate) mod memory;
#[cfg_attr(life_loom, path = "pages_model.rs")]
pub(crate) mod pages;
pub(crate) mod prefetch;
pub(crate) mod seed;
pub(crate) mod stack;
pub(crate) mod sync;
pub(crate) mod threads;
