//! Everything that HashLife holds, kept within its memory: it grows, else it collects, else it says
//! that there is no room.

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
use crate::platform::threads::Crew;

/// One part in this many of the memory stays free, for the threads' lists and for walks over the pattern.
const FREE_DIVISOR: usize = 12;
/// A copy of some squares, with the map that makes it, takes at most twice what the store takes for
/// them. So while the memory is this many times what is held, there is no need to count them.
const MEMORY_TO_COPY_ANYTHING: usize = 3;

pub(super) struct Heap {
    pub store: Store,
    /// StreamLife's own memos. Plain HashLife has none.
    pub streams: Option<Streams>,
    /// The first is that of the calling thread.
    pub threads: Vec<ThreadState>,
    pub crew: Crew,
    /// The pattern, which every collection keeps. Plain HashLife leaves the second layer empty.
    pub roots: Layers<Id>,
    /// How many collections there have been.
    pub collections: u64,
    /// The bytes that all this may take, with a copy of the pattern.
    memory: usize,
}

/// What it took to go on after an attempt was broken off.
pub(super) struct RoomMade {
    /// How many times results were forgotten: by the store, by StreamLife, or by both.
    pub times_forgotten: u32,
    /// Whether there is now room for a useful amount of work.
    pub is_enough: bool,
}

impl Heap {
    pub fn new(memory: u64, threads: usize, streams: Option<Streams>) -> Result<Self, Stop> {
        let mut heap = Self {
            store: Store::with_capacity(FIRST_CAPACITY)?,
            crew: Crew::new(threads),
            streams,
            threads: (0..threads).map(|_| ThreadState::default()).collect(),
            roots: [Id::EMPTY; 2],
            collections: 0,
            memory: 0,
        };
        heap.set_memory(memory);
        Ok(heap)
    }

    pub fn set_memory(&mut self, bytes: u64) {
        self.memory = usize::try_from(bytes).unwrap_or(usize::MAX);
        let mut budget = self.memory - self.memory / FREE_DIVISOR;
        if let Some(streams) = &mut self.streams {
            // Its entries are over twice as large as nodes, and as numerous.
            streams.budget = budget / 3 * 2;
            budget -= streams.budget;
        }
        self.store.budget = budget;
    }

    pub fn bytes(&self) -> usize {
        self.store.bytes().total() + self.streams.as_ref().map_or(0, Streams::bytes)
    }

    /// Adds squares outside a step. `add` is tried again, with more room, until they fit. It may use no squares but
    /// those of the roots, which it is given since their ids can change. `expected` is about how many it adds.
    pub fn with_room<T>(
        &mut self,
        mut expected: Sizes,
        mut add: impl FnMut(&mut Interner<'_>, Layers<Id>) -> Result<T, StoreFull>,
    ) -> Result<T, Stop> {
        loop {
            let capacity = self.store.capacity();
            let may_fit = expected.leaves < capacity.leaves && expected.nodes < capacity.nodes;
            let (store, desk) = (&self.store, &mut self.threads[0].desk);
            let mut interner = Interner { store, desk, sharing: Sharing::Alone, stamp: store.stamp() };
            if may_fit && let Ok(added) = add(&mut interner, self.roots) {
                return Ok(added);
            }
            if !grow(&mut self.store, expected, &self.crew) && !self.collect(expected) {
                self.forget_step_in_flight();
                if !self.collect(expected) {
                    return Err(Stop::Memory);
                }
            }
            // If there seemed to be room all along, the estimate was too low. It may have been 0, so it
            // also gains an allotment.
            if self.store.capacity() == capacity {
                expected = Sizes::from_fn(|part| 2 * expected[part] + PLACES_PER_WORD);
            }
        }
    }

    /// Deals with whatever was full, if that is what broke off the last attempt.
    pub fn make_room_for_step(&mut self) -> RoomMade {
        let mut made = RoomMade { times_forgotten: 0, is_enough: true };
        if let Some(streams) = &mut self.streams {
            made.times_forgotten += u32::from(!streams.make_room());
        }
        let is_store_full = self.threads.iter().any(|thread| thread.unfinished.found_store_full);
        if is_store_full && !grow(&mut self.store, Sizes::default(), &self.crew) {
            made.times_forgotten += 1;
            made.is_enough = self.collect(Sizes::default());
        }
        made
    }

    /// Lets the next collection free what the last attempt had done.
    pub fn forget_step_in_flight(&mut self) {
        for thread in &mut self.threads {
            thread.unfinished = Unfinished::default();
        }
        if let Some(streams) = &mut self.streams {
            streams.forget_step_in_flight();
        }
    }

    /// Collects, and says whether that left room for `extra` and for a useful amount of work. As a last resort it
    /// drops the step in flight, and then the ids of nodes change.
    fn collect(&mut self, extra: Sizes) -> bool {
        /// With less free than one part in this many of what is kept, the next collection would come at once.
        const HEADROOM_DIVISOR: usize = 4;
        let mut wanted = extra;
        // One kept result can hold so many squares that the quota is far exceeded. Then it tries again with none.
        for keeps_results in [true, false] {
            self.free_unneeded(keeps_results);
            let used = self.store.used();
            wanted = Sizes::from_fn(|part| extra[part] + used[part] / HEADROOM_DIVISOR);
            if grow(&mut self.store, wanted, &self.crew) {
                return true;
            }
        }
        // If it is the leaves that have outgrown their share, they take the spare room of the nodes.
        let room_needed = needed(&self.store, wanted);
        if room_needed.nodes >= self.store.capacity().nodes {
            return false;
        }
        self.shrink_to_pattern(Id::EMPTY);
        // The step starts afresh, and gets further only if there is now room for all that it had in flight.
        let held = needed(&self.store, Sizes::default());
        grow(&mut self.store, Sizes::from_fn(|part| room_needed[part].saturating_sub(held[part])), &self.crew)
    }

    /// Frees all but the pattern, the step in flight and, if it `keeps_results`, the most promising other results.
    fn free_unneeded(&mut self, keeps_results: bool) {
        let held_by_streams = self.streams.iter().flat_map(Streams::squares_in_flight);
        let mut survivors = Survivors::of(&self.store, self.roots.into_iter().chain(held_by_streams));
        let in_flight = self.threads.iter().flat_map(|thread| &thread.unfinished.in_flight).copied();
        mark_with_results(&self.store, &mut survivors, in_flight);
        if keeps_results {
            mark_promising(&self.store, &mut survivors);
        }
        sweep(&mut self.store, &survivors, &self.crew);
        if let Some(streams) = &mut self.streams {
            streams.retain(&survivors);
        }
        self.collections += 1;
    }

    /// Gives up all results, and the memory of the nodes that held them. The ids of nodes change, and it returns the
    /// new one of `kept`, which survives too.
    fn shrink_to_pattern(&mut self, kept: Id) -> Id {
        self.forget_step_in_flight();
        if let Some(streams) = &mut self.streams {
            streams.release();
        }
        let survivors = Survivors::of(&self.store, self.roots.into_iter().chain([kept]));
        sweep(&mut self.store, &survivors, &self.crew);
        let capacity = needed(&self.store, Sizes::default()).nodes.min(self.store.capacity().nodes);
        let renumbered = self.store.nodes.pack(&survivors.nodes, capacity, &self.crew);
        self.roots = self.roots.map(&renumbered);
        renumbered(kept)
    }

    /// Gives up all results if a copy of `root` would not fit beside them. Returns the id that it has then.
    pub fn leave_room_to_copy(&mut self, root: Id) -> Id {
        let fits = || self.bytes() + Survivors::of(&self.store, [root]).copy_bytes() <= self.memory;
        if self.has_room_for_any_copy() || fits() { root } else { self.shrink_to_pattern(root) }
    }

    /// Whether a copy of a pattern would fit the memory once all results are given up.
    pub fn could_copy(&self, roots: Layers<Id>) -> bool {
        /// The process takes more than this anyway, so a copy is never refused to keep a lower limit.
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
