//! StreamLife's recursion on two layers, down to where plain HashLife can take over, and its two caches.

use super::cache::Cache;
use super::layers::Layers;
use super::traffic::{Traffic, step_and_split};
use crate::engine::hashlife::step::BASE_LEVEL;
use crate::engine::hashlife::survivors::Survivors;
use crate::engine::hashlife::worker::{Attempt, FIRST_HALF, Halted, SECOND_HALF, Worker};
use crate::kernel::block_of;
use crate::pattern::square::{EMPTY_QUAD, Id, Intern, Level, Quad, Squares, four_of_nine};
use crate::platform::pages::Blank;
use crate::platform::stack::deeper;
use bytemuck::NoUninit;

const NO_RESULT: Layers<Id> = [Id::EMPTY; 2];
const NO_CELLS: Layers<Quad> = [EMPTY_QUAD; 2];

/// The cache key of a result in two layers.
#[derive(Clone, Copy, PartialEq, Eq, NoUninit, Blank)]
#[repr(C)]
struct LayeredKey {
    quads: Layers<Quad>,
    /// The square is advanced by 2^`exponent` generations.
    exponent: u32,
}

impl LayeredKey {
    fn new(worker: &Worker<'_>, level: Level, quads: Layers<Quad>) -> Self {
        Self { quads, exponent: worker.attempt.step.exponent_at(level) }
    }
}

/// StreamLife's state on top of the HashLife store.
pub(in crate::engine::hashlife) struct Streams {
    /// The results of the squares whose layers could not be stepped separately.
    results: Cache<LayeredKey, Layers<Id>>,
    /// The headings and lanes of each square that has been examined.
    traffic: Cache<Quad, Traffic>,
    /// The squares that the interrupted recursion was working on. A collection keeps them and their results.
    in_flight: Vec<LayeredKey>,
    /// The bytes that the two caches may take.
    pub budget: usize,
    /// How often two occupied layers were stepped separately, which is where StreamLife gains over HashLife.
    pub separations: u64,
}

impl Streams {
    /// Allocates empty caches, with a `budget` of 0. Returns `None` if the system has no memory.
    pub fn new() -> Option<Self> {
        Some(Self { results: Cache::new()?, traffic: Cache::new()?, in_flight: Vec::new(), budget: 0, separations: 0 })
    }

    pub fn bytes(&self) -> usize {
        self.results.bytes() + self.traffic.bytes()
    }

    pub fn forget_step_in_flight(&mut self) {
        self.in_flight.clear();
    }

    /// Returns the ids that a collection must keep for the step in flight: its squares' children, and their results.
    pub fn squares_in_flight(&self) -> impl Iterator<Item = Id> {
        self.in_flight.iter().flat_map(|key| {
            let result = self.results.get(key).unwrap_or(NO_RESULT);
            key.quads.into_iter().flatten().chain(result)
        })
    }

    /// Removes the cache entries that refer to a square which a collection has freed.
    pub fn retain(&mut self, survivors: &Survivors) {
        self.results
            .retain(|key, result| survivors.contains_all(key.quads.as_flattened()) && survivors.contains_all(result));
        self.traffic.retain(|quad, _| survivors.contains_all(quad));
    }

    /// Grows each cache that is full, or else evicts its entries. Returns false if it had to evict.
    pub fn make_room(&mut self) -> bool {
        // Each cache may take half of the unused budget, so that neither starves the other.
        let spare = self.budget.saturating_sub(self.bytes()) / 2;
        let has_room_for_results = !self.results.is_full() || self.results.grow(spare);
        if !has_room_for_results {
            self.keep_only_results_in_flight();
        }
        let has_room_for_traffic = !self.traffic.is_full() || self.traffic.grow(spare);
        if !has_room_for_traffic {
            self.traffic.clear();
        }
        has_room_for_results && has_room_for_traffic
    }

    fn keep_only_results_in_flight(&mut self) {
        let needed: Vec<_> = self.in_flight.iter().filter_map(|key| Some((*key, self.results.get(key)?))).collect();
        self.results.clear();
        for (key, result) in needed {
            // A square can be in flight twice.
            if self.results.get(&key).is_none() {
                self.results.insert(key, result);
            }
        }
    }

    /// Empties both caches, and releases their memory.
    pub fn release(&mut self) {
        if let Some(empty) = Self::new() {
            *self = Self { budget: self.budget, separations: self.separations, ..empty };
        } else {
            self.results.clear();
            self.traffic.clear();
        }
    }

    /// Returns the result of a square of `level`, in two layers. It halts when a cache is full, as well as when the
    /// attempt does.
    pub fn step(&mut self, worker: &mut Worker<'_>, level: Level, quads: Layers<Quad>) -> Result<Layers<Id>, Halted> {
        if quads == NO_CELLS {
            return Ok(NO_RESULT);
        }
        let key = LayeredKey::new(worker, level, quads);
        if let Some(result) = self.results.get(&key) {
            return Ok(result);
        }
        if let Some(result) = self.step_apart(worker, level, quads)? {
            return Ok(result);
        }
        let result = if level == BASE_LEVEL {
            step_together(worker, quads)?
        } else {
            deeper(|| self.recurse(worker, level, quads))?
        };
        if !self.results.insert(key, result) {
            // `make_room` finds the cache that is full.
            return Err(Halted);
        }
        worker.poll(1)?;
        Ok(result)
    }

    /// Steps each layer separately with plain HashLife, if the square holds only ships and those of one layer cannot
    /// meet those of the other. Returns `None` otherwise.
    fn step_apart(
        &mut self,
        worker: &mut Worker<'_>,
        level: Level,
        quads: Layers<Quad>,
    ) -> Result<Option<Layers<Id>>, Halted> {
        let first = self.traffic_of(worker, level, quads[0])?;
        if !first.has_heading() {
            return Ok(None);
        }
        let second = self.traffic_of(worker, level, quads[1])?;
        if !second.has_heading() {
            return Ok(None);
        }
        // If only one layer is occupied, its ships move to the layer that belongs to their heading.
        let changes_layer = if quads[1] == EMPTY_QUAD {
            first.belongs_to_second_layer()
        } else if quads[0] == EMPTY_QUAD {
            !second.belongs_to_second_layer()
        } else if first.passes(second) {
            self.separations += 1;
            false
        } else {
            return Ok(None);
        };
        let mut results = worker.evaluate_layers(level, quads)?;
        if changes_layer {
            results.reverse();
        }
        Ok(Some(results))
    }

    /// Computes a result by the two halves of HashLife's recursion, on both layers at once.
    fn recurse(&mut self, worker: &mut Worker<'_>, level: Level, quads: Layers<Quad>) -> Result<Layers<Id>, Halted> {
        let [first, second] = quads.map(|quad| worker.attempt.store.sixteen(quad).nine());
        let nine: [Layers<Quad>; 9] = std::array::from_fn(|number| [first[number], second[number]]);
        let mut halfway = [NO_RESULT; 9];
        let is_full_step = worker.attempt.step.is_full_at(level);
        if is_full_step {
            self.step_all(worker, level - 1, &nine, &mut halfway)
                .inspect_err(|_| worker.record_progress(FIRST_HALF, 2))?;
        } else {
            for (centres, [first, second]) in halfway.iter_mut().zip(nine) {
                *centres = worker
                    .intern(|interner| Ok([interner.centre(first, level - 1)?, interner.centre(second, level - 1)?]))?;
            }
        }

        let four = four_of_nine(&halfway).map(quads_of);
        let mut children = [NO_RESULT; 4];
        let result = self.step_all(worker, level - 1, &four, &mut children).and_then(|()| {
            let [first, second] = quads_of(children);
            worker.intern(|interner| Ok([interner.node(first)?, interner.node(second)?]))
        });
        if result.is_err() {
            self.keep_in_flight(worker, level - 1, &nine);
            self.keep_in_flight(worker, level - 1, &four);
            if is_full_step {
                worker.record_progress(SECOND_HALF, 2);
            }
        }
        result
    }

    /// Computes the result of each of `squares`, after prefetching what their lookups will read.
    fn step_all(
        &mut self,
        worker: &mut Worker<'_>,
        level: Level,
        squares: &[Layers<Quad>],
        results: &mut [Layers<Id>],
    ) -> Result<(), Halted> {
        let Attempt { store, step, .. } = worker.attempt;
        for &quads in squares.iter().filter(|&&quads| quads != NO_CELLS) {
            self.results.prefetch(&LayeredKey::new(worker, level, quads));
            for &quad in quads.iter().filter(|&&quad| quad != EMPTY_QUAD) {
                self.traffic.prefetch(&quad);
                store.nodes.view().index.probe(quad, step.tag_at(level));
            }
        }
        for (number, (&quads, result)) in squares.iter().zip(results).enumerate() {
            *result = self.step(worker, level, quads).inspect_err(|_| {
                self.keep_in_flight(worker, level, squares);
                worker.record_progress(number..number + 1, squares.len());
            })?;
        }
        Ok(())
    }

    fn keep_in_flight(&mut self, worker: &Worker<'_>, level: Level, squares: &[Layers<Quad>]) {
        self.in_flight.extend(squares.iter().map(|&quads| LayeredKey::new(worker, level, quads)));
    }

    /// Returns the headings and lanes of one layer's square, from the cache if they are known.
    fn traffic_of(&mut self, worker: &mut Worker<'_>, level: Level, quad: Quad) -> Result<Traffic, Halted> {
        if quad == EMPTY_QUAD {
            return Ok(Traffic::EMPTY);
        }
        if let Some(known) = self.traffic.get(&quad) {
            return Ok(known);
        }
        let (store, kernel) = (worker.attempt.store, worker.attempt.base.life_kernel());
        let traffic = if level == BASE_LEVEL {
            kernel.vectorised(
                #[inline(always)]
                || Traffic::of_block(kernel, &block_of(store.leaves(quad))),
            )
        } else {
            let nine = store.sixteen(quad).nine();
            nine.iter().for_each(|part| self.traffic.prefetch(part));
            deeper(|| Traffic::of_nine(level - 1, |number| self.traffic_of(worker, level - 1, nine[number])))?
        };
        if !self.traffic.insert(quad, traffic) {
            return Err(Halted);
        }
        worker.poll(1)?;
        Ok(traffic)
    }
}

/// Regroups four children in two layers into one quad for each layer.
fn quads_of(children: [Layers<Id>; 4]) -> Layers<Quad> {
    [children.map(|[first, _]| first), children.map(|[_, second]| second)]
}

/// The base case: steps the union of both layers, and splits the result into layers again.
fn step_together(worker: &mut Worker<'_>, quads: Layers<Quad>) -> Result<Layers<Id>, Halted> {
    let Attempt { store, base, step, .. } = worker.attempt;
    let kernel = base.life_kernel();
    let [first, second] = kernel.vectorised(
        #[inline(always)]
        || {
            let mut block = block_of(store.leaves(quads[0]));
            let second_layer = block_of(store.leaves(quads[1]));
            for (row, other) in block.as_flattened_mut().iter_mut().zip(second_layer.as_flattened()) {
                *row |= other;
            }
            step_and_split(kernel, &block, base.span(step).generations)
        },
    );
    worker.intern(|interner| Ok([interner.leaf(&first)?, interner.leaf(&second)?]))
}
