//! Stepping every cell of a torus or a dead-edged grid with compute shaders.

mod device;
mod engine;
mod shader;
#[cfg(test)]
mod tests;
mod transfer;

pub(super) use device::Adapters;
pub(super) use engine::Gpu;
