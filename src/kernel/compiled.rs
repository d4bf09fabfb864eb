//! The kernel as the engines call it.

use super::bits::{Block, Leaf, Tile, TileDifference};
use super::jobs::{self, Side, Trace, Window};
use super::program::Program;
use super::simd::{Machine, Simd};
use super::step::Span;
use crate::error::Result;
use crate::rule::Rule;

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
        let machine = Machine::new(simd)?;
        Ok(Self { machine, programs: rule.tables().map(|table| Program::new(&table, machine)) })
    }

    /// Whether a rule steps at about the speed of Life. Any other takes two to seven times the gates.
    pub fn is_fast_for(rule: &Rule) -> bool {
        rule.tables()[0].by_count().is_some()
    }

    /// As on a system that forbids new machine code.
    #[cfg(test)]
    pub fn interpreted(rule: &Rule, simd: Simd) -> Result<Self> {
        Ok(Self {
            machine: Machine::new(Some(simd))?,
            programs: rule.tables().map(|table| Program::interpreted(&table)),
        })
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
    pub fn step_window(&self, window: Window<'_>, span: Span, clip: Option<&Block>, tile: &mut Tile) -> TileDifference {
        self.machine.run(jobs::StepWindow { programs: &self.programs, window, span, clip, tile })
    }

    /// The same, if the tile is already right but for the third of it on one side. Where half a window takes fewer
    /// registers than a whole one, that is all it steps.
    #[inline]
    pub fn step_side(&self, window: Window<'_>, span: Span, side: Side, tile: &mut Tile) -> TileDifference {
        if self.machine.holds_eight_rows() {
            return self.step_window(window, span, None, tile);
        }
        self.machine.run(jobs::StepSide { programs: &self.programs, window, span, side, tile })
    }

    /// The centre of the window now, and the union of its states through up to 8 generations.
    pub fn trace_window(&self, window: Window<'_>, span: Span) -> Trace {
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
