//! Everything that the library needs from the operating system and the hardware, so that a port to a new platform
//! changes only this folder.

#[cfg(not(target_family = "wasm"))]
mod cgroup;
pub(crate) mod clock;
pub(crate) mod files;
#[cfg(target_family = "wasm")]
mod heap_mapping;
#[cfg_attr(target_family = "wasm", path = "memory_in_browser.rs")]
pub(crate) mod memory;
#[cfg_attr(life_loom, path = "pages_model.rs")]
pub(crate) mod pages;
pub(crate) mod prefetch;
mod reading;
pub(crate) mod seed;
pub(crate) mod stack;
pub(crate) mod sync;
pub(crate) mod text;
pub(crate) mod threads;
