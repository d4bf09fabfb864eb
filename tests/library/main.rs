//! The library, through its public API. Random tests are seeded, and name the seed that fails.

mod analysis;
mod cases;
#[path = "../common/mod.rs"]
mod common;
mod editing;
mod engines;
mod formats;
mod grids;
mod imports;
mod limits;
mod marks;
mod patterns;
#[cfg(feature = "pictures")]
mod pictures;
mod ranged;
mod reading;
mod rule_files;
mod rules;
mod runs;
mod screens;
mod search;
mod small_patterns;
mod soups;
mod sources;
#[cfg(feature = "pictures")]
mod state_pictures;
mod states;
mod symmetries;
mod toolkit;
mod viewing;
mod writing;
