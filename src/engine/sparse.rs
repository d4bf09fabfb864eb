//! The rule itself, on a set of live cells. It is the reference for every other engine.

use super::backend::Backend;
use super::interface::{Engine, check_reach};
use super::settings::Settings;
use crate::allowance::Allowance;
use crate::collections::{Map, Set};
use crate::error::{Result, Stop};
use crate::geometry::{Area, Point, Rect};
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::pattern::tree::Tree;
use crate::platform::clock::Instant;
use crate::rule::{Grid, TruthTable, neighbour_offset};
use num_bigint::BigUint;

/// What a cell can cost: its place in a hash table just after that has doubled, the old table, and
/// the next generation's; or its own leaf and nodes when the pattern is handed back.
const BYTES_PER_CELL: u64 = 160;
/// How many cells to step between looks at the limits: under a millisecond.
const CELLS_PER_POLL: usize = 1024;

pub(super) struct Sparse {
    cells: Set<Point>,
    /// For even and for odd generations.
    tables: [TruthTable; 2],
    grid: Option<Grid>,
    generation: BigUint,
    memory: u64,
}

impl Sparse {
    pub fn new(pattern: &Pattern, settings: &Settings) -> Result<Self> {
        let mut engine = Self {
            cells: Set::default(),
            tables: pattern.rule().tables(),
            grid: pattern.grid().copied(),
            generation: BigUint::ZERO,
            memory: settings.memory(),
        };
        engine.load(pattern)?;
        Ok(engine)
    }

    /// The cell in the place of one bit of a cell's 3x3 neighbourhood. Dead edges have none beyond.
    fn neighbour(&self, [x, y]: Point, bit: usize) -> Option<Point> {
        let [dx, dy] = neighbour_offset(bit);
        match self.grid {
            Some(grid) => grid.resolve(x + dx, y + dy).map(Point::from),
            None => Some([x + dx, y + dy]),
        }
    }

    fn neighbourhood(&self, cell: Point) -> usize {
        let is_alive =
            |bit: &usize| self.neighbour(cell, *bit).is_some_and(|neighbour| self.cells.contains(&neighbour));
        (0..9).filter(is_alive).map(|bit| 1 << bit).sum()
    }

    /// Only a live cell or a neighbour of one can be alive next.
    fn next_cells(&self, limits: &Limits) -> Result<Set<Point>, Stop> {
        let table = &self.tables[usize::from(self.generation.bit(0))];
        let mut fates = Map::default();
        for (done, &cell) in self.cells.iter().enumerate() {
            for candidate in (0..9).filter_map(|bit| self.neighbour(cell, bit)) {
                fates.entry(candidate).or_insert_with(|| table.get(self.neighbourhood(candidate)));
            }
            if done % CELLS_PER_POLL == 0 {
                limits.check()?;
                self.check_memory((self.cells.len() + fates.len()).into())?;
            }
        }
        Ok(fates.into_iter().filter_map(|(cell, lives)| lives.then_some(cell)).collect())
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
        self.cells = pattern.cells()?.into_iter().map(Point::from).collect();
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
        Tree::from_cells(self.cells.iter().copied(), &Allowance::unlimited())
    }

    fn population(&mut self) -> Result<BigUint> {
        Ok(self.cells.len().into())
    }

    fn bounding_box(&mut self) -> Result<Option<Rect>> {
        Ok(Area::around(self.cells.iter().copied()).to_rect())
    }
}
