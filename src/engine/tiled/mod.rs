//! What the engines that step tiles have in common: long runs, on threads, with jumps once everything repeats.
//!
//! `tiling` is what such an engine has to give, `engine` runs it, and `repeats` finds its period.

mod engine;
mod repeats;
mod tiling;

pub(super) use engine::Tiled;
pub(super) use tiling::Tiling;
