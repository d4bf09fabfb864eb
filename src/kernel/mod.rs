//! Bit-sliced stepping of small squares, on the best instruction set that the CPU has.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
pub(crate) mod bits;
pub(crate) mod circuit;
mod jobs;
pub(crate) mod logic;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
mod simd;
mod step;

pub(crate) use jobs::{Window, block_of, centre_leaf};
pub use simd::Simd;

use crate::error::Result;
use crate::rule::Rule;
use bits::{Block, Leaf, Tile};
use logic::Program;
use simd::Machine;

/// A stretch of generations, which under a B0 rule depends on where it starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Span {
    pub generations: u32,
    pub from_odd: bool,
}

impl Span {
    pub fn from_even(generations: u32) -> Self {
        Self { generations, from_odd: false }
    }
}

/// One rule, compiled for one instruction set.
#[derive(Clone)]
pub(crate) struct Kernel {
    machine: Machine,
    /// From an even and from an odd generation.
    programs: [Program; 2],
}

impl Kernel {
    /// Uses `simd`, or else the best that the CPU has.
    pub fn new(rule: &Rule, simd: Option<Simd>) -> Result<Self> {
        Ok(Self { machine: Machine::new(simd)?, programs: programs(rule) })
    }

    /// The centre of the square that four leaves make, up to 16 generations later.
    #[inline]
    pub fn step_leaves(&self, quad: [&Leaf; 4], span: Span) -> Leaf {
        self.machine.run(jobs::StepLeaves { programs: &self.programs, quad, span })
    }

    /// Steps a whole block, of which a rim as wide as the span is spoilt unless it stays empty.
    pub fn step_block(&self, block: &Block, span: Span) -> Block {
        self.machine.run(jobs::StepBlock { programs: &self.programs, block, span })
    }

    /// Writes the centre of the window, up to 8 generations later, over `tile`, and returns how
    /// the tile has changed. Cells that `clip` lacks are held dead.
    #[inline]
    pub fn step_window(&self, window: Window<'_>, span: Span, clip: Option<&Block>, tile: &mut Tile) -> [u64; 6] {
        self.machine.run(jobs::StepWindow { programs: &self.programs, window, span, clip, tile })
    }

    /// The centre of the window now, and the union of its states through up to 8 generations.
    pub fn trace_window(&self, window: Window<'_>, span: Span) -> [Tile; 2] {
        self.machine.run(jobs::TraceWindow { programs: &self.programs, window, span })
    }

    /// Runs plain code with this instruction set enabled, as far as it is inlined.
    #[inline(always)]
    pub fn vectorised<T>(&self, code: impl FnOnce() -> T) -> T {
        self.machine.run(jobs::Plain(code))
    }

    pub fn population(&self, tiles: &[Tile]) -> u64 {
        self.vectorised(
            #[inline(always)]
            || {
                let mut count = 0;
                for row in bytemuck::cast_slice::<Tile, u64>(tiles) {
                    count += u64::from(row.count_ones());
                }
                count
            },
        )
    }
}

/// The programs that step from an even and from an odd generation.
pub(crate) fn programs(rule: &Rule) -> [Program; 2] {
    let [even, odd] = rule.tables();
    let program = Program::new(&even);
    [program.clone(), if odd == even { program } else { Program::new(&odd) }]
}

/// Asks for the cache line that holds the start of `value`.
#[inline(always)]
pub(crate) fn prefetch<T>(value: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch never faults, whatever the address, and SSE is part of x86-64.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(value.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch never faults, whatever the address.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) value.addr(), options(nomem, nostack, preserves_flags));
    }
    let _ = value;
}
