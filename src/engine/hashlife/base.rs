//! The base case of the recursion: its level, its kernel, and the unit of time.
//!
//! The recursion assumes that no signal moves more than one bit in a unit of time. Where a cell is several bits wide,
//! or a rule reaches further than one cell, a generation counts as a power of two of such units.

use super::step::{BASE_LEVEL, Step};
use crate::error::Result;
use crate::kernel::{Kernel, RangedKernel, Scale, Simd, Span};
use crate::pattern::square::Level;
use crate::rule::Rule;

/// The kernel that solves the base case: `Ranged` under a wide rule, and `Bits` under any 3x3 rule.
pub(in crate::engine) enum BaseKernel {
    Bits(Kernel),
    Ranged(RangedKernel),
}

pub(in crate::engine) struct Base {
    pub kernel: BaseKernel,
    /// The level that the kernel solves.
    pub level: Level,
    /// A generation is 2^`doublings` units of time.
    pub doublings: u32,
}

impl Base {
    pub fn new(rule: &Rule, simd: Option<Simd>) -> Result<Self> {
        let doublings = rule.reach().cast_unsigned().next_power_of_two().ilog2() + Scale::of(rule).0;
        let kernel = match rule.is_wide() {
            true => BaseKernel::Ranged(RangedKernel::new(rule, simd)?),
            false => BaseKernel::Bits(Kernel::new(rule, simd)?),
        };
        // A full step is a quarter of the side, and has to cover a generation. If the rule alternates, it has to cover
        // two, so that it ends on an even one.
        let level = BASE_LEVEL.max(doublings + 2 + u32::from(rule.alternates()));
        Ok(Self { kernel, level, doublings })
    }

    /// Returns the generations that the kernel runs for one base case of `step`.
    pub fn span(&self, step: Step) -> Span {
        Span { generations: 1 << (step.exponent_at(self.level) - self.doublings), from_odd: step.from_odd }
    }

    /// Returns the 3x3 kernel, for StreamLife. Panics under a wide rule.
    pub fn life_kernel(&self) -> &Kernel {
        match &self.kernel {
            BaseKernel::Bits(kernel) => kernel,
            BaseKernel::Ranged(_) => unreachable!("StreamLife runs only Life"),
        }
    }
}
