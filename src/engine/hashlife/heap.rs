//! HashLife's memory management. To make room, the heap grows the store. If the budget forbids that, it collects
//! garbage, and if that frees too little, it reports that memory has run out.

use super::collect::{mark_promising, mark_with_results, sweep};
use super::exchange::Sharing;
use super::growth::{grow, needed};
use super::intern::{Interner, StoreFull};
use super::marks::PLACES_PER_WORD;
use super::sizes::Sizes;
use super::store::{FIRST_CAPACITY, Store};
use super::streams::{Layers, Streams};
use super::survivors::Survivors;
use super::thread_state::{ThreadState, Unfinished};
use crate::error::Stop;
use crate::pattern::square::Id;
use crate::platform::threads::ThreadPool;

/// The memory limit divided by this is kept out of the budget, for the threads' scratch buffers and for walks over the
/// pattern.
const FREE_DIVISOR: usize = 12;
/// A copy of some squares, with the map from old ids to new, takes at most twice what the store takes for them. So
/// while the limit is this many times the memory in use, any copy fits, and its squares need not be counted.
const MEMORY_TO_COPY_ANYTHING: usize = 3;

/// Everything that a HashLife engine allocates, kept within one memory limit.
pub(super) struct Heap {
    pub store: Store,
    /// StreamLife's caches, or `None` for plain HashLife.
    pub streams: Option<Streams>,
    /// The state of each thread, starting with the calling thread.
    pub threads: Vec<ThreadState>,
    pub pool: ThreadPool,
    /// The root of the pattern in each layer, which every collection keeps. Plain HashLife leaves the second layer
    /// empty.
    pub roots: Layers<Id>,
    /// How many garbage collections there have been.
    pub collections: u64,
    /// The memory limit in bytes. It covers the whole heap and a copy of the pattern.
    memory: usize,
}

/// The outcome of making room after an interrupted attempt.
pub(super) struct RoomMade {
    /// How many of the store and StreamLife's caches had to forget results: 0, 1 or 2.
    pub times_forgotten: u32,
    /// Whether there is now room for a useful amount of work.
    pub is_enough: bool,
}

impl Heap {
    pub fn new(memory: u64, threads: usize, streams: Option<Streams>) -> Result<Self, Stop> {
        let mut heap = Self {
            store: Store::with_capacity(FIRST_CAPACITY)?,
            pool: ThreadPool::new(threads),
            streams,
            threads: (0..threads).map(|_| ThreadState::default()).collect(),
            roots: [Id::EMPTY; 2],
            collections: 0,
            memory: 0,
        };
        heap.set_memory(memory);
        Ok(heap)
    }

    /// Sets the memory limit, and divides it between the store and StreamLife's caches.
    pub fn set_memory(&mut self, bytes: u64) {
        self.memory = usize::try_from(bytes).unwrap_or(usize::MAX);
        let mut budget = self.memory - self.memory / FREE_DIVISOR;
        if let Some(streams) = &mut self.streams {
            // StreamLife's cache entries are over twice as large as nodes, and as numerous.
            streams.budget = budget / 3 * 2;
            budget -= streams.budget;
        }
        self.store.budget = budget;
    }

    pub fn bytes(&self) -> usize {
        self.store.bytes().total() + self.streams.as_ref().map_or(0, Streams::bytes)
    }

    /// Runs `add`, which adds squares outside a step, and retries it with more room until they fit. `add` may use no
    /// existing squares but the roots, which are passed to it because making room can change their ids. `expected`
    /// estimates how many squares it adds.
    pub fn with_room<T>(
        &mut self,
        mut expected: Sizes,
        mut add: impl FnMut(&mut Interner<'_>, Layers<Id>) -> Result<T, StoreFull>,
    ) -> Result<T, Stop> {
        loop {
            let capacity = self.store.capacity();
            let may_fit = expected.leaves < capacity.leaves && expected.nodes < capacity.nodes;
            let (store, intern_state) = (&self.store, &mut self.threads[0].intern_state);
            let mut interner = Interner { store, intern_state, sharing: Sharing::Alone, stamp: store.stamp() };
            if may_fit && let Ok(added) = add(&mut interner, self.roots) {
                return Ok(added);
            }
            if !grow(&mut self.store, expected, &self.pool) && !self.collect(expected) {
                self.forget_step_in_flight();
                if !self.collect(expected) {
                    return Err(Stop::Memory);
                }
            }
            // If the capacity has not changed, there seemed to be room all along, so the estimate was too low. Double
            // it, and add one reservation's worth in case it was 0.
            if self.store.capacity() == capacity {
                expected = Sizes::from_fn(|part| 2 * expected[part] + PLACES_PER_WORD);
            }
        }
    }

    /// Makes room in the store or in StreamLife's caches, if a full one is what interrupted the last attempt.
    pub fn make_room_for_step(&mut self) -> RoomMade {
        let mut made = RoomMade { times_forgotten: 0, is_enough: true };
        if let Some(streams) = &mut self.streams {
            made.times_forgotten += u32::from(!streams.make_room());
        }
        let is_store_full = self.threads.iter().any(|thread| thread.unfinished.found_store_full);
        if is_store_full && !grow(&mut self.store, Sizes::default(), &self.pool) {
            made.times_forgotten += 1;
            made.is_enough = self.collect(Sizes::default());
        }
        made
    }

    /// Drops the record of the nodes that the last attempt was working on, so that the next collection may free them.
    pub fn forget_step_in_flight(&mut self) {
        for thread in &mut self.threads {
            thread.unfinished = Unfinished::default();
        }
        if let Some(streams) = &mut self.streams {
            streams.forget_step_in_flight();
        }
    }

    /// Collects garbage. Returns whether that left room for `extra` squares and for a useful amount of work. As a last
    /// resort it drops the step in flight and compacts the nodes, which changes their ids.
    fn collect(&mut self, extra: Sizes) -> bool {
        /// At least the kept squares divided by this must be free afterwards, or the next collection would come at
        /// once.
        const HEADROOM_DIVISOR: usize = 4;
        let mut wanted = extra;
        // One kept result can hold so many squares that the quota is far exceeded. The second try keeps no results.
        for keeps_results in [true, false] {
            self.free_unneeded(keeps_results);
            let used = self.store.used();
            wanted = Sizes::from_fn(|part| extra[part] + used[part] / HEADROOM_DIVISOR);
            if grow(&mut self.store, wanted, &self.pool) {
                return true;
            }
        }
        // If the leaves are what has outgrown its share, shrink the node arena so that they can take its spare memory.
        let room_needed = needed(&self.store, wanted);
        if room_needed.nodes >= self.store.capacity().nodes {
            return false;
        }
        self.shrink_to_pattern(Id::EMPTY);
        // The step starts afresh, and gets further only if there is now room for all that it had in flight.
        let held = needed(&self.store, Sizes::default());
        grow(&mut self.store, Sizes::from_fn(|part| room_needed[part].saturating_sub(held[part])), &self.pool)
    }

    /// Runs one mark and sweep. It keeps the pattern, the step in flight and, if `keeps_results` is set, the other
    /// results that are most likely to be used again.
    fn free_unneeded(&mut self, keeps_results: bool) {
        let held_by_streams = self.streams.iter().flat_map(Streams::squares_in_flight);
        let mut survivors = Survivors::of(&self.store, self.roots.into_iter().chain(held_by_streams));
        let in_flight = self.threads.iter().flat_map(|thread| &thread.unfinished.in_flight).copied();
        mark_with_results(&self.store, &mut survivors, in_flight);
        if keeps_results {
            mark_promising(&self.store, &mut survivors);
        }
        sweep(&mut self.store, &survivors, &self.pool);
        if let Some(streams) = &mut self.streams {
            streams.retain(&survivors);
        }
        self.collections += 1;
    }

    /// Frees everything but the pattern and the square `kept`, and compacts the node arena to release its memory. This
    /// changes the ids of nodes. Returns the new id of `kept`.
    fn shrink_to_pattern(&mut self, kept: Id) -> Id {
        self.forget_step_in_flight();
        if let Some(streams) = &mut self.streams {
            streams.release();
        }
        let survivors = Survivors::of(&self.store, self.roots.into_iter().chain([kept]));
        sweep(&mut self.store, &survivors, &self.pool);
        let capacity = needed(&self.store, Sizes::default()).nodes.min(self.store.capacity().nodes);
        let renumbered = self.store.nodes.compact(&survivors.nodes, capacity, &self.pool);
        self.roots = self.roots.map(&renumbered);
        renumbered(kept)
    }

    /// Shrinks the store to the pattern if a copy of `root` would not fit beside it. Returns the id of `root`
    /// afterwards.
    pub fn leave_room_to_copy(&mut self, root: Id) -> Id {
        let fits = || self.bytes() + Survivors::of(&self.store, [root]).copy_bytes() <= self.memory;
        if self.has_room_for_any_copy() || fits() { root } else { self.shrink_to_pattern(root) }
    }

    /// Returns whether a copy of the pattern at `roots` would fit the memory limit once all results are given up.
    pub fn could_copy(&self, roots: Layers<Id>) -> bool {
        /// The process takes more than this anyway, so a lower limit is treated as this one.
        const NEGLIGIBLE: usize = 1 << 20;
        if self.has_room_for_any_copy() {
            return true;
        }
        let pattern = Survivors::of(&self.store, roots);
        let held = Store::bytes_for(Sizes { nodes: pattern.nodes.count(), ..self.store.capacity() });
        held.total() + pattern.copy_bytes() <= self.memory.max(NEGLIGIBLE)
    }

    fn has_room_for_any_copy(&self) -> bool {
        self.bytes() * MEMORY_TO_COPY_ANYTHING <= self.memory
    }
}
