//! [`Kernel`], the interface through which the engines step a rule of the 3x3 neighbourhood.

use super::batch::{self, Around, Batch, Job};
use super::bits::{Block, Leaf, Tile, TileDifference};
use super::cellwise::Cellwise;
use super::generations::Generations;
use super::program::Program;
use super::routines::{self, Side, Trace, Window};
use super::scale::Scale;
use super::simd::{Machine, Simd};
use super::step::Span;
use super::strip::{Extent, Strip};
use crate::error::Result;
use crate::rule::{Rule, TruthTable};
use std::sync::Arc;

/// One rule, compiled for one instruction set.
#[derive(Clone)]
pub(crate) struct Kernel {
    machine: Machine,
    /// The two-state programs for steps from an even and from an odd generation. They differ only under B0.
    programs: [Program; 2],
    /// The stepper for a rule with more than two states. If present, it is used instead of `programs`.
    states: Option<Arc<States>>,
    scale: Scale,
}

/// The class of a rule's kernel by its cost, which is used in choosing an engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum KernelKind {
    /// A two-state totalistic rule, which costs about as much as Life.
    LikeLife,
    /// A bit-sliced rule that needs two to seven times as many gates as Life.
    ManyGates,
    /// A rule that is stepped a cell at a time. A call takes about as long as Life's, but covers only a few dozen
    /// cells.
    Cellwise,
    /// A rule with a neighbourhood wider than 3x3, which `RangedKernel` steps with a byte for each cell.
    Ranged,
}

/// The two ways to step a rule with more than two states.
enum States {
    Generations(Generations),
    Other(Cellwise),
}

impl Kernel {
    /// Compiles a rule for the instruction set `simd`, or for the best that the CPU has if that is `None`.
    pub fn new(rule: &Rule, simd: Option<Simd>) -> Result<Self> {
        assert!(!rule.is_wide(), "the backend was checked");
        let machine = Machine::new(simd)?;
        let states = rule.state_rule().filter(|_| rule.states() > 2).map(|states| match rule.is_generations() {
            true => Arc::new(States::Generations(Generations::new(rule, machine))),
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

    /// Makes a kernel that runs a two-state rule by the given kind of `program` from the start.
    #[cfg(test)]
    pub(super) fn by_program(rule: &Rule, simd: Simd, program: fn(&TruthTable, Machine) -> Program) -> Self {
        let machine = Machine::new(Some(simd)).unwrap();
        Self { machine, programs: rule.tables().map(|table| program(&table, machine)), states: None, scale: Scale::BIT }
    }

    /// Steps the 64x64 square of four leaves by up to 16 generations, and returns its central leaf. This limit on the
    /// generations, like those of the other methods, halves with each increment of the scale.
    #[inline]
    pub fn step_leaves(&self, quad: [&Leaf; 4], span: Span) -> Leaf {
        match self.states.as_deref() {
            None => self.machine.run(routines::StepLeaves { rule: &self.programs, quad, span }),
            Some(States::Generations(rule)) => self.machine.run(routines::StepLeaves { rule, quad, span }),
            Some(States::Other(rule)) => rule.step_leaves(quad, span.generations),
        }
    }

    /// Steps a whole block under a two-state rule. A rim as many cells wide as the span has generations is invalid
    /// afterwards, unless it stays empty throughout.
    pub fn step_block(&self, block: &Block, span: Span) -> Block {
        debug_assert!(self.states.is_none());
        self.machine.run(routines::StepBlock { programs: &self.programs, block, span })
    }

    /// Steps a block by one generation of a rule without B0. It is the inner loop of searches, so under Life it copies nothing.
    #[inline(always)]
    pub fn step_in_place(&self, block: &mut Block) {
        match &self.programs[0] {
            Program::Life => self.machine.run(routines::StepLife(block)),
            _ => *block = self.step_block(block, Span::from_even(1)),
        }
    }

    /// Steps a window by up to 8 generations, overwrites `tile` with its centre, and returns how the tile has changed.
    /// Cells that are not set in `clip` are held dead.
    #[inline(always)]
    pub fn step_window(&self, window: Window<'_>, span: Span, clip: Option<&Block>, tile: &mut Tile) -> TileDifference {
        match self.states.as_deref() {
            None => self.machine.run(routines::StepWindow { rule: &self.programs, window, span, clip, tile }),
            Some(States::Generations(rule)) => {
                self.machine.run(routines::StepWindow { rule, window, span, clip, tile })
            }
            Some(States::Other(rule)) => rule.step_window(window, span.generations, clip, tile),
        }
    }

    /// Does what `step_window` does, for a `tile` that is already correct except for the third of it on one `side`.
    /// Only that half of the window is stepped, if half a window takes fewer registers than a whole one.
    #[inline]
    pub fn step_side(&self, window: Window<'_>, span: Span, side: Side, tile: &mut Tile) -> TileDifference {
        if self.machine.holds_eight_rows() || self.states.is_some() {
            return self.step_window(window, span, None, tile);
        }
        self.machine.run(routines::StepSide { programs: &self.programs, window, span, side, tile })
    }

    /// Returns the centre of the window now, and the union of its states through a span of up to 8 generations.
    pub fn trace_window(&self, window: Window<'_>, span: Span) -> Trace {
        match self.states.as_deref() {
            None => self.machine.run(routines::TraceWindow { rule: &self.programs, window, span }),
            Some(States::Generations(rule)) => self.machine.run(routines::TraceWindow { rule, window, span }),
            Some(States::Other(rule)) => rule.trace_window(window, span.generations),
        }
    }

    /// Fills a batch with the windows of up to [`Batch::JOBS`] jobs. `around` has the neighbours of each strip.
    #[inline]
    pub fn gather(&self, batch: &mut Batch, jobs: &[Job], strips: &[Strip], around: &[Around]) {
        self.machine.run(batch::Gather { batch, jobs, strips, around });
    }

    /// Steps a batch under a two-state rule. Its windows last for [`Strip::RIM`] generations in all. `spare` is scratch
    /// space.
    #[inline]
    pub fn step_batch(&self, batch: &mut Batch, spare: &mut Batch, span: Span) {
        debug_assert!(self.states.is_none());
        self.machine.run(batch::StepBatch { programs: &self.programs, batch, spare, span });
    }

    /// Writes the awake groups of a batch to their strips, and notes in its `jobs` what that has changed. `strips`
    /// starts at the id `first_id`. If `ADDS`, no live cell of the strips is cleared.
    #[inline]
    pub fn scatter<const ADDS: bool>(&self, batch: &Batch, jobs: &mut [Job], strips: &mut [Strip], first_id: usize) {
        self.machine.run(batch::Scatter::<ADDS> { batch, jobs, strips, first_id });
    }

    /// Returns a bit for each of the `words` that is not zero.
    #[inline]
    pub fn occupied_words(&self, words: &[u32; 64]) -> u64 {
        self.machine.run(batch::OccupiedWords(words))
    }

    /// Returns where a strip has live cells.
    #[inline]
    pub fn extent(&self, strip: &Strip) -> Extent {
        self.machine.run(batch::LiveExtent(strip))
    }

    /// Runs ordinary Rust code with this kernel's instruction set enabled. Only code that gets inlined benefits.
    #[inline(always)]
    pub fn vectorised<T>(&self, code: impl FnOnce() -> T) -> T {
        self.machine.run(routines::RunClosure(code))
    }

    /// Counts the cells that are not empty in some tiles.
    pub fn population(&self, tiles: &[Tile]) -> u64 {
        if self.scale != Scale::BIT {
            let population = |tile: &Tile| u64::from(self.scale.population(|y| tile.row(y), Tile::SIDE));
            return self.vectorised(|| tiles.iter().map(population).sum());
        }
        self.count_bits(bytemuck::cast_slice(tiles))
    }

    pub fn count_bits(&self, rows: &[u64]) -> u64 {
        self.vectorised(
            #[inline(always)]
            || {
                let mut count = 0;
                for row in rows {
                    count += u64::from(row.count_ones());
                }
                count
            },
        )
    }
}
