//! The sparse engine. It applies the rule's definition to each cell that can change, or takes the shortcut of
//! [`chunks`](super::chunks) where that applies. Every other engine is tested against it.

use super::chunks::Fates;
use crate::allowance::Allowance;
use crate::collections::Map;
use crate::engine::backend::Backend;
use crate::engine::interface::{Engine, check_reach};
use crate::engine::settings::Settings;
use crate::error::{Result, Stop};
use crate::geometry::{Area, Orientation, Point, Rect, minus, plus};
use crate::kernel::Scale;
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::pattern::tree::Tree;
use crate::platform::clock::Instant;
use crate::rule::{Grid, Transition};
use num_bigint::BigUint;

/// The most memory that a cell can take: its entries in a hash table that has just doubled, in the old table and in the
/// next generation's; or a leaf and nodes of its own when the pattern is exported as a tree.
const BYTES_PER_CELL: u64 = 160;
/// The number of neighbour lookups between checks of the limits: under a millisecond's worth.
const LOOKUPS_PER_POLL: usize = 1 << 14;

pub(in crate::engine) struct Sparse {
    cells: Map<Point, u8>,
    /// The transition functions from even and from odd generations.
    transitions: [Transition; 2],
    /// The lookup tables that step whole chunks, from even and from odd generations. They are `None` unless the rule has
    /// two states and the 3x3 square, and runs on the plane.
    fates: [Option<Fates>; 2],
    /// The offsets of a cell and its neighbours in every orientation, since a twisted edge turns a neighbourhood.
    offsets: Vec<Point>,
    scale: Scale,
    grid: Option<Grid>,
    generation: BigUint,
    /// The memory limit in bytes.
    memory: u64,
}

impl Sparse {
    pub fn new(pattern: &Pattern, settings: &Settings) -> Result<Self> {
        let transitions = pattern.rule().transitions();
        let mut engine = Self {
            cells: Map::default(),
            fates: transitions.each_ref().map(|transition| Fates::of(transition).filter(|_| pattern.grid().is_none())),
            transitions,
            offsets: pattern.rule().offsets(&Orientation::all().collect::<Vec<_>>()),
            scale: Scale::of(pattern.rule()),
            grid: pattern.grid().copied(),
            generation: BigUint::ZERO,
            memory: settings.memory(),
        };
        engine.load(pattern)?;
        Ok(engine)
    }

    /// Returns each offset with the cell that lies at that offset from `cell`. Cells beyond a dead edge are left out.
    fn neighbours(&self, cell: Point) -> impl Iterator<Item = (Point, Point)> {
        self.offsets.iter().filter_map(move |&offset| match (self.grid, plus(cell, offset)) {
            (Some(grid), [x, y]) => Some((offset, grid.resolve(x, y)?.into())),
            (None, neighbour) => Some((offset, neighbour)),
        })
    }

    fn next_state(&self, cell: Point, transition: &Transition) -> u8 {
        let from_corner = minus(cell, self.grid.map_or([0, 0], |grid| grid.corner()));
        let share =
            |(offset, neighbour)| Some(transition.share(from_corner, offset, *self.cells.get::<Point>(&neighbour)?));
        transition.fate(self.neighbours(cell).filter_map(share).sum())
    }

    /// Computes the next generation. Empty space stays empty, so only non-empty cells and their neighbours are
    /// examined.
    fn next_cells(&self, limits: &Limits) -> Result<Map<Point, u8>, Stop> {
        let parity = usize::from(self.generation.bit(0));
        let poll = |new_entries: usize| {
            limits.check()?;
            self.check_memory((self.cells.len() + new_entries).into())
        };
        if let Some(fates) = &self.fates[parity] {
            return fates.next_cells(&self.cells, poll);
        }
        let transition = &self.transitions[parity];
        let mut next_states = Map::default();
        let mut lookups = LOOKUPS_PER_POLL;
        for (_, candidate) in self.cells.keys().flat_map(|&cell| self.neighbours(cell)) {
            lookups += 1;
            next_states.entry(candidate).or_insert_with(|| {
                lookups += self.offsets.len();
                self.next_state(candidate, transition)
            });
            if lookups >= LOOKUPS_PER_POLL {
                lookups = 0;
                poll(next_states.len())?;
            }
        }
        Ok(next_states.into_iter().filter(|&(_, state)| state != 0).collect())
    }

    fn check_memory(&self, cells: BigUint) -> Result<(), Stop> {
        if cells * BYTES_PER_CELL <= self.memory.into() { Ok(()) } else { Err(Stop::Memory) }
    }
}

impl Engine for Sparse {
    fn backend(&self) -> Backend {
        Backend::Sparse
    }

    fn load(&mut self, pattern: &Pattern) -> Result<()> {
        check_reach(pattern, Backend::Sparse)?;
        self.check_memory(pattern.occupied_count())?;
        self.cells = pattern.states()?.into_iter().map(|(x, y, state)| ([x, y], state)).collect();
        self.generation.clone_from(pattern.generation());
        Ok(())
    }

    fn generation(&self) -> &BigUint {
        &self.generation
    }

    fn advance(&mut self, target: &BigUint, limits: &Limits, pause: Instant) -> Result<()> {
        while self.generation < *target {
            self.cells = self.next_cells(limits)?;
            self.generation = if self.cells.is_empty() { target.clone() } else { &self.generation + 1u8 };
            if Instant::now() >= pause {
                break;
            }
        }
        Ok(())
    }

    fn bytes(&self) -> u64 {
        self.cells.allocation_size() as u64
    }

    fn set_memory(&mut self, bytes: u64) {
        self.memory = bytes;
    }

    fn tree(&mut self) -> Result<Tree> {
        Tree::from_states(
            self.scale,
            self.cells.iter().map(|(&cell, &state)| (cell, state)).collect(),
            &Allowance::unlimited(),
        )
    }

    fn population(&mut self) -> Result<BigUint> {
        Ok(self.cells.len().into())
    }

    fn bounding_box(&mut self) -> Result<Option<Rect>> {
        Ok(Area::around(self.cells.keys().copied()).to_rect())
    }
}
