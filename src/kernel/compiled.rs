//! The kernel as the engines call it.

use super::bits::{Block, Leaf, Tile, TileDifference};
use super::jobs::{self, Side, Trace, Window, block_of, centre_leaf};
use super::program::Program;
use super::scale::Scale;
use super::simd::{Machine, Simd};
use super::states::{StateProgram, StepStates};
use super::step::Span;
use crate::error::Result;
use crate::rule::{Rule, TruthTable};
use std::sync::Arc;

/// One rule, compiled for one instruction set.
#[derive(Clone)]
pub(crate) struct Kernel {
    machine: Machine,
    /// From an even and from an odd generation.
    programs: [Program; 2],
    /// With more than two states, this takes their place.
    states: Option<Arc<StateProgram>>,
}

impl Kernel {
    /// Uses `simd`, or else the best that the CPU has.
    pub fn new(rule: &Rule, simd: Option<Simd>) -> Result<Self> {
        let machine = Machine::new(simd)?;
        let states = StateProgram::new(rule).map(Arc::new);
        let tables = if states.is_some() { [TruthTable::LIFE; 2] } else { rule.tables() };
        Ok(Self { machine, programs: tables.map(|table| Program::new(&table, machine)), states })
    }

    #[inline(always)]
    pub fn scale(&self) -> Scale {
        self.states.as_ref().map_or(Scale::BIT, |states| states.scale)
    }

    /// Whether a rule steps at about the speed of Life. Any other takes two to seven times the gates.
    pub fn is_fast_for(rule: &Rule) -> bool {
        rule.tables()[0].by_count().is_some() && rule.states() == 2
    }

    /// As on a system that forbids new machine code.
    #[cfg(test)]
    pub fn interpreted(rule: &Rule, simd: Simd) -> Result<Self> {
        Ok(Self {
            machine: Machine::new(Some(simd))?,
            programs: rule.tables().map(|table| Program::interpreted(&table)),
            states: None,
        })
    }

    /// The centre of the square that four leaves make, up to 16 generations later. All such limits halve with
    /// each step of the scale.
    #[inline]
    pub fn step_leaves(&self, quad: [&Leaf; 4], span: Span) -> Leaf {
        if let Some(program) = &self.states {
            return centre_leaf(&self.step_states(program, &block_of(quad), span, None));
        }
        self.machine.run(jobs::StepLeaves { programs: &self.programs, quad, span })
    }

    /// Steps a whole block, of which a rim as wide as the span is spoilt unless it stays empty.
    pub fn step_block(&self, block: &Block, span: Span) -> Block {
        if let Some(program) = &self.states {
            return self.step_states(program, block, span, None);
        }
        self.machine.run(jobs::StepBlock { programs: &self.programs, block, span })
    }

    #[inline(never)]
    fn step_states(&self, program: &StateProgram, block: &Block, span: Span, clip: Option<&Block>) -> Block {
        self.machine.run(StepStates { program, block, generations: span.generations, clip })
    }

    /// The centre of a window of cells with states, after a span.
    #[inline(never)]
    fn window_of_states(&self, program: &StateProgram, window: Window<'_>, span: Span, clip: Option<&Block>) -> Tile {
        let block = self.machine.run(jobs::Gather(window));
        self.machine.run(jobs::CentreTile(&self.step_states(program, &block, span, clip)))
    }

    /// Writes the centre of the window, up to 8 generations later, over `tile`, and returns how
    /// the tile has changed. Cells that `clip` lacks are held dead.
    #[inline]
    pub fn step_window(&self, window: Window<'_>, span: Span, clip: Option<&Block>, tile: &mut Tile) -> TileDifference {
        if let Some(program) = &self.states {
            let old = std::mem::replace(tile, self.window_of_states(program, window, span, clip));
            return tile.changes_from(&old);
        }
        self.machine.run(jobs::StepWindow { programs: &self.programs, window, span, clip, tile })
    }

    /// The same, if the tile is already right but for the third of it on one side. Where half a window takes fewer
    /// registers than a whole one, that is all it steps.
    #[inline]
    pub fn step_side(&self, window: Window<'_>, span: Span, side: Side, tile: &mut Tile) -> TileDifference {
        if self.machine.holds_eight_rows() || self.states.is_some() {
            return self.step_window(window, span, None, tile);
        }
        self.machine.run(jobs::StepSide { programs: &self.programs, window, span, side, tile })
    }

    /// The centre of the window now, and the union of its states through up to 8 generations.
    pub fn trace_window(&self, window: Window<'_>, span: Span) -> Trace {
        if let Some(program) = &self.states {
            let after = |generations: u32| self.window_of_states(program, window, Span::from_even(generations), None);
            let now = after(0);
            let ever = (1..=span.generations).fold(now, |ever, time| ever.merged(&after(time), |old, new| old | new));
            return Trace { now, ever };
        }
        self.machine.run(jobs::TraceWindow { programs: &self.programs, window, span })
    }

    /// Runs plain code with this instruction set enabled, as far as it is inlined.
    #[inline(always)]
    pub fn vectorised<T>(&self, code: impl FnOnce() -> T) -> T {
        self.machine.run(jobs::Plain(code))
    }

    pub fn population(&self, tiles: &[Tile]) -> u64 {
        if let Some(program) = &self.states {
            return tiles.iter().map(|tile| u64::from(program.scale.population(|y| tile.row(y), Tile::SIDE))).sum();
        }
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
