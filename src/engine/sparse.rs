//! The rule itself, on a map of the cells that are not empty. It is the reference for every other engine.

use super::backend::Backend;
use super::interface::{Engine, check_reach};
use super::settings::Settings;
use crate::allowance::Allowance;
use crate::collections::Map;
use crate::error::{Result, Stop};
use crate::geometry::{Area, Point, Rect};
use crate::kernel::Scale;
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::pattern::tree::Tree;
use crate::platform::clock::Instant;
use crate::rule::states::Square;
use crate::rule::{Grid, Transition};
use num_bigint::BigUint;

/// What a cell can cost: its place in a hash table just after that has doubled, the old table, and
/// the next generation's; or its own leaf and nodes when the pattern is handed back.
const BYTES_PER_CELL: u64 = 160;
/// How many cells to step between looks at the limits: under a millisecond.
const CELLS_PER_POLL: usize = 1024;

pub(super) struct Sparse {
    cells: Map<Point, u8>,
    /// From even and from odd generations.
    transitions: [Transition; 2],
    scale: Scale,
    grid: Option<Grid>,
    generation: BigUint,
    memory: u64,
}

impl Sparse {
    pub fn new(pattern: &Pattern, settings: &Settings) -> Result<Self> {
        let mut engine = Self {
            cells: Map::default(),
            transitions: pattern.rule().transitions(),
            scale: Scale::of(pattern.rule()),
            grid: pattern.grid().copied(),
            generation: BigUint::ZERO,
            memory: settings.memory(),
        };
        engine.load(pattern)?;
        Ok(engine)
    }

    /// The cell in one place of the 3x3 square around a cell. Dead edges have none beyond.
    fn neighbour(&self, [x, y]: Point, place: usize) -> Option<Point> {
        let [x, y] = [x + place as i64 % 3 - 1, y + place as i64 / 3 - 1];
        match self.grid {
            Some(grid) => grid.resolve(x, y).map(Point::from),
            None => Some([x, y]),
        }
    }

    fn square_around(&self, cell: Point) -> Square {
        let state = |place: usize| self.cells.get(&self.neighbour(cell, place)?).copied();
        std::array::from_fn(|place| state(place).unwrap_or(0))
    }

    /// Empty space stays empty, so only a cell or a neighbour of one can be there next.
    fn next_cells(&self, limits: &Limits) -> Result<Map<Point, u8>, Stop> {
        let next_state = &self.transitions[usize::from(self.generation.bit(0))];
        let mut fates = Map::default();
        for (done, &cell) in self.cells.keys().enumerate() {
            for candidate in (0..9).filter_map(|place| self.neighbour(cell, place)) {
                fates.entry(candidate).or_insert_with(|| next_state.of(&self.square_around(candidate)));
            }
            if done % CELLS_PER_POLL == 0 {
                limits.check()?;
                self.check_memory((self.cells.len() + fates.len()).into())?;
            }
        }
        Ok(fates.into_iter().filter(|&(_, state)| state != 0).collect())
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
        self.check_memory(pattern.population())?;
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
