//! The sparse engine. In each generation, every non-empty cell adds its *share* to the cells that have it as a
//! neighbour, and each sum of shares then gives a cell's next state. Under a rule that counts neighbours, a sum is in
//! effect that count.

use super::chunks::Fates;
use super::universe::Universe;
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
use crate::rule::{Share, Transition};
use num_bigint::BigUint;

/// The most memory that a cell can take: its entries in a hash table that has just doubled, in the old table and in the
/// next generation's; or a leaf and nodes of its own when the pattern is exported as a tree.
const BYTES_PER_CELL: u64 = 160;
/// The number of hash table updates between checks of the limits: under a millisecond's worth.
const UPDATES_PER_POLL: usize = 1 << 14;

pub(in crate::engine) struct Sparse {
    cells: Map<Point, u8>,
    /// The transition functions from even and from odd generations.
    transitions: [Transition; 2],
    /// The lookup tables that step whole chunks, from even and from odd generations. They are `None` unless the rule has
    /// two states and the 3x3 square.
    fates: [Option<Fates>; 2],
    /// The offsets from a cell to itself and to the cells that have it as a neighbour.
    offsets: Vec<Point>,
    /// The greatest of those offsets on either axis.
    reach: i64,
    scale: Scale,
    universe: Universe,
    generation: BigUint,
    /// The memory limit in bytes.
    memory: u64,
}

impl Sparse {
    pub fn new(pattern: &Pattern, settings: &Settings) -> Result<Self> {
        let transitions = pattern.rule().transitions();
        let mut engine = Self {
            cells: Map::default(),
            fates: transitions.each_ref().map(Fates::of),
            transitions,
            offsets: pattern.rule().offsets(&[Orientation::ROT_180]),
            reach: pattern.rule().reach(),
            scale: Scale::of(pattern.rule()),
            universe: Universe::new(pattern.grid(), pattern.rule().reach()),
            generation: BigUint::ZERO,
            memory: settings.memory(),
        };
        engine.load(pattern)?;
        Ok(engine)
    }

    /// Computes the next generation. Empty space stays empty, so only the cells that get a share can live.
    fn next_cells(&self, limits: &Limits) -> Result<Map<Point, u8>, Stop> {
        let parity = usize::from(self.generation.bit(0));
        let poll = |new_entries: usize| {
            limits.check()?;
            self.check_memory((self.cells.len() + new_entries).into())
        };
        if let Some(fates) = &self.fates[parity] {
            return fates.next_cells(&self.cells, &self.universe, poll);
        }
        let transition = &self.transitions[parity];
        let (mut sums, mut updates) = (Map::<Point, Share>::default(), 0);
        poll(0)?;
        for (&cell, &state) in &self.cells {
            for source in self.universe.with_ghosts(cell) {
                self.for_each_place_near(source, |place| {
                    let share = transition.share(minus(place, self.universe.corner), minus(source, place), state);
                    *sums.entry(place).or_default() += share;
                    updates += 1;
                });
                if updates >= UPDATES_PER_POLL {
                    updates = 0;
                    poll(sums.len())?;
                }
            }
        }
        let mut next = Map::with_capacity_and_hasher(self.cells.len(), Default::default());
        next.extend(sums.into_iter().map(|(cell, sum)| (cell, transition.fate(sum))).filter(|&(_, state)| state != 0));
        Ok(next)
    }

    /// Calls `visit` with each cell of the universe that may have `source` in its neighbourhood.
    #[inline]
    fn for_each_place_near(&self, source: Point, visit: impl FnMut(Point)) {
        let near = Area::within(self.reach).moved(source).intersection(self.universe.area);
        // A wide neighbourhood can be far larger than a small grid.
        if (near.cells() as usize) < self.offsets.len() {
            near.points().for_each(visit);
        } else {
            self.offsets
                .iter()
                .map(|&offset| plus(source, offset))
                .filter(|&place| near.contains(place))
                .for_each(visit);
        }
    }

    fn check_memory(&self, cells: BigUint) -> Result<(), Stop> {
        if cells * BYTES_PER_CELL + self.universe.bytes() <= self.memory.into() { Ok(()) } else { Err(Stop::Memory) }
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
