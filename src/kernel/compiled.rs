//! The kernel as the engines call it.

use super::bits::{Block, Leaf, Tile, TileDifference};
use super::cellwise::Cellwise;
use super::generations::Generations;
use super::jobs::{self, Side, Trace, Window};
use super::program::Program;
use super::scale::Scale;
use super::simd::{Machine, Simd};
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
    states: Option<Arc<States>>,
    scale: Scale,
}

/// What a call of the kernel is like, for choosing an engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum KernelKind {
    LikeLife,
    /// Two to seven times as many as Life has.
    ManyGates,
    /// It takes about as long as Life's, for a few dozen cells.
    Cellwise,
    /// That of a wide rule, on bytes.
    Ranged,
}

enum States {
    Generations(Generations),
    Other(Cellwise),
}

impl Kernel {
    /// Uses `simd`, or else the best that the CPU has.
    pub fn new(rule: &Rule, simd: Option<Simd>) -> Result<Self> {
        assert!(!rule.is_wide(), "the backend was checked");
        let machine = Machine::new(simd)?;
        let states = rule.state_rule().filter(|_| rule.states() > 2).map(|states| match rule.is_generations() {
            true => Arc::new(States::Generations(Generations::new(rule))),
            false => Arc::new(States::Other(Cellwise::new(rule, states))),
        });
        let tables = if states.is_some() { [TruthTable::LIFE; 2] } else { rule.tables() };
        Ok(Self {
            machine,
            programs: tables.map(|table| Program::new(&table, machine)),
            states,
            scale: Scale::of(rule),
        })
    }

    #[inline(always)]
    pub fn scale(&self) -> Scale {
        self.scale
    }

    pub fn kind_for(rule: &Rule) -> KernelKind {
        match rule.states() {
            _ if rule.is_wide() => KernelKind::Ranged,
            2 if rule.tables()[0].by_count().is_some() => KernelKind::LikeLife,
            3.. if !rule.is_generations() => KernelKind::Cellwise,
            _ => KernelKind::ManyGates,
        }
    }

    /// As on a system that forbids new machine code.
    #[cfg(test)]
    pub fn interpreted(rule: &Rule, simd: Simd) -> Result<Self> {
        Ok(Self {
            machine: Machine::new(Some(simd))?,
            programs: rule.tables().map(|table| Program::interpreted(&table)),
            states: None,
            scale: Scale::BIT,
        })
    }

    /// The centre of the square that four leaves make, up to 16 generations later. All such limits halve with
    /// each step of the scale.
    #[inline]
    pub fn step_leaves(&self, quad: [&Leaf; 4], span: Span) -> Leaf {
        match self.states.as_deref() {
            None => self.machine.run(jobs::StepLeaves { rule: &self.programs, quad, span }),
            Some(States::Generations(rule)) => self.machine.run(jobs::StepLeaves { rule, quad, span }),
            Some(States::Other(rule)) => rule.step_leaves(quad, span.generations),
        }
    }

    /// Steps a whole block of two states, of which a rim as wide as the span is spoilt unless it stays empty.
    pub fn step_block(&self, block: &Block, span: Span) -> Block {
        debug_assert!(self.states.is_none());
        self.machine.run(jobs::StepBlock { programs: &self.programs, block, span })
    }

    /// Writes the centre of the window, up to 8 generations later, over `tile`, and returns how
    /// the tile has changed. Cells that `clip` lacks are held dead.
    #[inline(always)]
    pub fn step_window(&self, window: Window<'_>, span: Span, clip: Option<&Block>, tile: &mut Tile) -> TileDifference {
        match self.states.as_deref() {
            None => self.machine.run(jobs::StepWindow { rule: &self.programs, window, span, clip, tile }),
            Some(States::Generations(rule)) => self.machine.run(jobs::StepWindow { rule, window, span, clip, tile }),
            Some(States::Other(rule)) => rule.step_window(window, span.generations, clip, tile),
        }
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
        match self.states.as_deref() {
            None => self.machine.run(jobs::TraceWindow { rule: &self.programs, window, span }),
            Some(States::Generations(rule)) => self.machine.run(jobs::TraceWindow { rule, window, span }),
            Some(States::Other(rule)) => rule.trace_window(window, span.generations),
        }
    }

    /// Runs plain code with this instruction set enabled, as far as it is inlined.
    #[inline(always)]
    pub fn vectorised<T>(&self, code: impl FnOnce() -> T) -> T {
        self.machine.run(jobs::Plain(code))
    }

    pub fn population(&self, tiles: &[Tile]) -> u64 {
        if self.scale != Scale::BIT {
            let population = |tile: &Tile| u64::from(self.scale.population(|y| tile.row(y), Tile::SIDE));
            return self.vectorised(|| tiles.iter().map(population).sum());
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
