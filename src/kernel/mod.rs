//! The kernel: bit-sliced stepping of small squares, on the best instruction set that the CPU has.
//!
//! ~~~text
//! compiled      `Kernel`, which the engines call; `routines` has the routines behind its methods
//! bits, scale   the bitmaps (block, tile, leaf), and how they hold cells with more than two states
//! simd, vector  the choice of instruction set, and the trait that each implements:
//!               `portable`, `avx2`, `avx512`, `neon` and `simd128`
//! step, logic   stepping a block under a two-state rule
//! strip, batch  the tall bitmap of the strip engine, and stepping parts of many at once on a `sheet`
//! program       how one rule table is computed: by `circuit`, `machine_code`, `lookup` or `vbmi`
//! generations   Generations rules, bit-sliced
//! cellwise      all other rules with more than two states, a cell at a time
//! ranged        a separate kernel for neighbourhoods wider than 3x3
//! ~~~

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod batch;
pub(crate) mod bits;
mod cellwise;
pub(crate) mod circuit;
mod compiled;
mod generations;
pub(crate) mod logic;
mod lookup;
#[cfg(target_arch = "x86_64")]
mod machine_code;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
mod program;
mod ranged;
mod routines;
mod scale;
mod sheet;
mod simd;
#[cfg(target_feature = "simd128")]
mod simd128;
mod step;
pub(crate) mod strip;
#[cfg(test)]
mod tests;
#[cfg(target_arch = "x86_64")]
mod vbmi;
mod vector;

pub(crate) use batch::{Around, Batch, Job, StripId};
pub(crate) use compiled::{Kernel, KernelKind};
pub(crate) use ranged::{Parity, RangedKernel, Sheet, Strip};
pub(crate) use routines::{Side, Trace, Window, block_of, centre_leaf};
pub(crate) use scale::Scale;
pub use simd::Simd;
pub(crate) use step::Span;
