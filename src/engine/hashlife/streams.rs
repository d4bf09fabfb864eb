//! StreamLife, after Adam P. Goucher: HashLife on two layers that together are the pattern.
//!
//! When two irregular streams of ships pass each other, HashLife meets every piece of one beside
//! every piece of the other. Here ships that head north or east go to the second layer, and where
//! the layers provably cannot touch, each is stepped alone with plain HashLife. Any split between
//! the layers is correct; a good one is fast. It holds for B3/S23 only.

use super::cache::Cache;
use super::collect::Survivors;
use super::evaluate::{BASE_LEVEL, Halted, Worker};
use super::intern::{Full, Interner};
use super::memo;
use super::store::Store;
use super::traffic::{self, Traffic};
use crate::collections::Map;
use crate::kernel::block_of;
use crate::pattern::square::{EMPTY_QUAD, Id, Intern, LEAF_LEVEL, Level, Quad, Squares, deeper, four_of_nine};
use bytemuck::{Pod, Zeroable};

/// One square in each layer. No cell lives in both.
pub(super) type Pair = [Id; 2];
const EMPTY_PAIR: Pair = [Id::EMPTY; 2];

/// Two squares by their children, and the exponent of the step that they take.
#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
struct Key([Quad; 2], u32);

pub(super) struct Streams {
    results: Cache<Key, Pair>,
    traffic: Cache<Quad, Traffic>,
    /// The squares of the recursion that was broken off, whose results a collection must keep.
    in_flight: Vec<Key>,
    /// The bytes that the two caches may take.
    pub budget: usize,
    /// How often two occupied layers were stepped apart, which is where the gain comes from.
    pub separations: u64,
}

impl Streams {
    pub fn new() -> Option<Self> {
        Some(Self { results: Cache::new()?, traffic: Cache::new()?, in_flight: Vec::new(), budget: 0, separations: 0 })
    }

    pub fn bytes(&self) -> usize {
        self.results.bytes() + self.traffic.bytes()
    }

    pub fn forget_step(&mut self) {
        self.in_flight.clear();
    }

    /// The squares of the step in flight, with their results.
    pub fn squares_in_flight(&self) -> impl Iterator<Item = Id> {
        self.in_flight
            .iter()
            .flat_map(|key| key.0.into_iter().flatten().chain(self.results.get(key).unwrap_or_default()))
    }

    /// Forgets what names a freed square.
    pub fn retain(&mut self, survivors: &Survivors) {
        let survive = |ids: &[Id]| ids.iter().all(|&id| survivors.contains(id));
        self.results.retain(|key, result| survive(key.0.as_flattened()) && survive(result));
        self.traffic.retain(|quad, _| survive(quad));
    }

    /// Grows a cache that is full. False if it had to forget instead.
    pub fn make_room(&mut self) -> bool {
        // Each may take half of what is left, so that neither starves the other.
        let spare = self.budget.saturating_sub(self.bytes()) / 2;
        let stuck =
            [self.results.is_full() && !self.results.grow(spare), self.traffic.is_full() && !self.traffic.grow(spare)];
        if stuck[0] {
            let needed: Vec<_> = self.in_flight.iter().filter_map(|key| Some((*key, self.results.get(key)?))).collect();
            self.results.retain(|_, _| false);
            for (key, result) in needed {
                let _ = self.results.get(&key).is_some() || self.results.insert(key, result);
            }
        }
        if stuck[1] {
            self.traffic.retain(|_, _| false);
        }
        stuck == [false; 2]
    }

    /// Forgets everything, and gives the memory back.
    pub fn release(&mut self) {
        if let Some(empty) = Self::new() {
            *self = Self { budget: self.budget, separations: self.separations, ..empty };
        }
    }

    pub fn step_root(&mut self, worker: &mut Worker<'_>, level: Level, quads: [Quad; 2]) -> Result<Pair, Halted> {
        self.forget_step();
        self.step(worker, level, quads)
    }

    /// The centre of a square of `level` in both layers, one step later.
    fn step(&mut self, worker: &mut Worker<'_>, level: Level, quads: [Quad; 2]) -> Result<Pair, Halted> {
        if quads == [EMPTY_QUAD; 2] {
            return Ok(EMPTY_PAIR);
        }
        let key = key(worker, level, quads);
        if let Some(result) = self.results.get(&key) {
            return Ok(result);
        } else if let Some(result) = self.step_apart(worker, level, quads)? {
            return Ok(result);
        }
        let result = if level == BASE_LEVEL {
            step_together(worker, quads)?
        } else {
            deeper(|| self.recurse(worker, level, quads))?
        };
        if self.results.insert(key, result) { worker.poll(1).map(|()| result) } else { Err(Halted) }
    }

    /// Steps with plain HashLife if there are only ships that cannot meet.
    fn step_apart(&mut self, worker: &mut Worker<'_>, level: Level, quads: [Quad; 2]) -> Result<Option<Pair>, Halted> {
        let first = self.traffic(worker, level, quads[0])?;
        if first.is_none() {
            return Ok(None);
        }
        let second = self.traffic(worker, level, quads[1])?;
        let swap = match quads.map(|quad| quad == EMPTY_QUAD) {
            _ if second.is_none() => return Ok(None),
            [_, true] => first.belongs_to_second_layer(),
            [true, _] => !second.belongs_to_second_layer(),
            _ if first.passes(second) => {
                self.separations += 1;
                false
            }
            _ => return Ok(None),
        };
        let mut results = EMPTY_PAIR;
        worker.evaluate(level, &quads, &mut results)?;
        Ok(Some(if swap { [results[1], results[0]] } else { results }))
    }

    fn recurse(&mut self, worker: &mut Worker<'_>, level: Level, quads: [Quad; 2]) -> Result<Pair, Halted> {
        let layers = quads.map(|quad| worker.attempt.store.sixteen(quad).nine());
        let nine: [[Quad; 2]; 9] = std::array::from_fn(|at| [layers[0][at], layers[1][at]]);
        let (mut middle, mut last) = ([EMPTY_PAIR; 9], [EMPTY_PAIR; 4]);
        if worker.attempt.step.is_full_at(level) {
            self.step_all(worker, level - 1, &nine, &mut middle)?;
        } else {
            for (pair, quads) in middle.iter_mut().zip(nine) {
                *pair = intern_pair(worker, |interner, layer| interner.centre(quads[layer], level - 1))?;
            }
        }
        let four = four_of_nine(&middle).map(|pairs| [0, 1].map(|layer| pairs.map(|pair| pair[layer])));
        let result = self.step_all(worker, level - 1, &four, &mut last);
        let result =
            result.and_then(|()| intern_pair(worker, |interner, layer| interner.node(last.map(|pair| pair[layer]))));
        result.inspect_err(|_| {
            self.in_flight.extend(nine.iter().chain(&four).map(|&quads| key(worker, level - 1, quads)))
        })
    }

    fn step_all(
        &mut self,
        worker: &mut Worker<'_>,
        level: Level,
        squares: &[[Quad; 2]],
        results: &mut [Pair],
    ) -> Result<(), Halted> {
        let (store, tag) = (worker.attempt.store, worker.attempt.step.tag_at(level));
        for &quads in squares.iter().filter(|&&quads| quads != [EMPTY_QUAD; 2]) {
            self.results.prefetch(&key(worker, level, quads));
            for quad in quads.iter().filter(|&&quad| quad != EMPTY_QUAD) {
                self.traffic.prefetch(quad);
                store.memo.prefetch(memo::hash(*quad, tag));
            }
        }
        let outcome = squares
            .iter()
            .zip(results)
            .try_for_each(|(&quads, result)| self.step(worker, level, quads).map(|pair| *result = pair));
        outcome.inspect_err(|_| self.in_flight.extend(squares.iter().map(|&quads| key(worker, level, quads))))
    }

    fn traffic(&mut self, worker: &mut Worker<'_>, level: Level, quad: Quad) -> Result<Traffic, Halted> {
        if quad == EMPTY_QUAD {
            return Ok(Traffic::EMPTY);
        } else if let Some(known) = self.traffic.get(&quad) {
            return Ok(known);
        }
        let store: &Store = worker.attempt.store;
        let found = if level == BASE_LEVEL {
            let kernel = worker.attempt.kernel;
            kernel.vectorised(
                #[inline(always)]
                || Traffic::of_block(kernel, &block_of(store.leaves(quad))),
            )
        } else {
            let nine = store.sixteen(quad).nine();
            nine.iter().for_each(|part| self.traffic.prefetch(part));
            deeper(|| Traffic::of_nine(level - 1, |at| self.traffic(worker, level - 1, nine[at])))?
        };
        if self.traffic.insert(quad, found) { worker.poll(1).map(|()| found) } else { Err(Halted) }
    }
}

fn key(worker: &Worker<'_>, level: Level, quads: [Quad; 2]) -> Key {
    Key(quads, worker.attempt.step.exponent.min(level - 2))
}

fn intern_pair(
    worker: &mut Worker<'_>,
    mut intern: impl FnMut(&mut Interner<'_>, usize) -> Result<Id, Full>,
) -> Result<Pair, Halted> {
    let mut interner = worker.interner();
    let pair = intern(&mut interner, 0).and_then(|first| Ok([first, intern(&mut interner, 1)?]));
    pair.map_err(|full| worker.store_is_full(full))
}

/// The base case: runs both layers as one, and sorts the result into layers again.
fn step_together(worker: &mut Worker<'_>, quads: [Quad; 2]) -> Result<Pair, Halted> {
    let (store, kernel, generations) =
        (worker.attempt.store, worker.attempt.kernel, worker.attempt.step.base_span().generations);
    let layers = kernel.vectorised(
        #[inline(always)]
        || {
            let mut block = block_of(store.leaves(quads[0]));
            block
                .as_flattened_mut()
                .iter_mut()
                .zip(block_of(store.leaves(quads[1])).as_flattened())
                .for_each(|(a, b)| *a |= b);
            traffic::step_and_sort(kernel, &block, generations)
        },
    );
    intern_pair(worker, |interner, layer| interner.leaf(&layers[layer]))
}

/// The union of the layers.
pub(super) fn merge(
    interner: &mut Interner<'_>,
    level: Level,
    [a, b]: Pair,
    merged: &mut Map<Pair, Id>,
) -> Result<Id, Full> {
    if a.is_empty() || b.is_empty() {
        return Ok(a.max(b));
    } else if level == LEAF_LEVEL {
        return interner.leaf(&interner.cells(a).merged(interner.cells(b), |a, b| a | b));
    } else if let Some(&known) = merged.get(&[a, b]) {
        return Ok(known);
    }
    let mut children = interner.children(a);
    for (child, other) in children.iter_mut().zip(interner.children(b)) {
        *child = deeper(|| merge(interner, level - 1, [*child, other], merged))?;
    }
    let id = interner.node(children)?;
    merged.insert([a, b], id);
    Ok(id)
}
