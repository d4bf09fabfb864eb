//! The simplest engine: a hash table of the coordinates of the non-empty cells.

mod chunks;
mod engine;

pub(super) use engine::Sparse;
