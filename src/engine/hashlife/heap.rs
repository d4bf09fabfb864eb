//! Everything that HashLife holds, kept within its memory: it grows, else it collects, else it says
//! that there is no room.

use super::collect::collect;
use super::growth::grow;
use super::index::Sharing;
use super::intern::{Interner, StoreFull};
use super::marks::PLACES_PER_WORD;
use super::sizes::Sizes;
use super::step::{Step, StepKind};
use super::store::Store;
use super::streams::{Layers, Streams};
use super::survivors::Survivors;
use super::thread_state::{ThreadState, Unfinished};
use crate::error::Stop;
use crate::pattern::square::Id;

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
            store: Store::new(memory, threads)?,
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
            // Its entries are over twice as large as the memo's, and more numerous.
            streams.budget = budget / 3 * 2;
            budget -= streams.budget;
        }
        self.store.set_budget(budget);
    }

    pub fn bytes(&self) -> usize {
        self.store.bytes().total() + self.streams.as_ref().map_or(0, Streams::bytes)
    }

    /// Gives a step its tag.
    pub fn tagged_step(&mut self, kind: StepKind) -> Step {
        loop {
            if let Some(short_tag) = self.store.short_tags.tag_for(kind) {
                return Step { kind, short_tag };
            }
            self.store.forget_short_steps();
            self.lapse_memo_room();
        }
    }

    /// Adds squares outside a step. `add` is tried again, with more room, until they fit. It may use
    /// no squares but those of the roots. `expected` is about how many it adds.
    pub fn with_room<T>(
        &mut self,
        mut expected: Sizes,
        mut add: impl FnMut(&mut Interner<'_>) -> Result<T, StoreFull>,
    ) -> Result<T, Stop> {
        loop {
            let capacity = self.store.capacity();
            let may_fit = expected.leaves < capacity.leaves && expected.nodes < capacity.nodes;
            if may_fit {
                let allotments = &mut self.threads[0].allotments;
                if let Ok(added) =
                    add(&mut Interner { squares: &self.store.squares, allotments, sharing: Sharing::Alone })
                {
                    return Ok(added);
                }
            }
            if !grow(&mut self.store, expected) && !self.collect(expected) {
                self.forget_step_in_flight();
                if !self.collect(expected) {
                    return Err(Stop::Memory);
                }
            }
            // If there seemed to be room all along, the estimate was too low. It may have been 0, so it
            // also gains an allotment.
            if self.store.capacity() == capacity {
                let raised = |count: usize| 2 * count + PLACES_PER_WORD;
                expected = Sizes::for_squares(raised(expected.leaves), raised(expected.nodes));
            }
        }
    }

    /// Deals with whatever was full, if that is what broke off the last attempt.
    pub fn make_room_for_step(&mut self) -> RoomMade {
        let mut made = RoomMade { times_forgotten: 0, is_enough: true };
        if let Some(streams) = &mut self.streams {
            made.times_forgotten += u32::from(!streams.make_room());
        }
        let unfinished = || self.threads.iter().map(|thread| &thread.unfinished);
        let is_store_full = unfinished().any(|unfinished| unfinished.found_store_full);
        let extra = Sizes { memo: unfinished().map(|unfinished| unfinished.memo_wanted).sum(), ..Sizes::default() };
        if is_store_full && !grow(&mut self.store, extra) {
            made.times_forgotten += 1;
            made.is_enough = self.collect(extra);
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

    /// Collects, and says whether that left room for `extra` and for a useful amount of work.
    fn collect(&mut self, extra: Sizes) -> bool {
        /// With less free than one part in this many of what is kept, the next collection would come at once.
        const HEADROOM_DIVISOR: usize = 4;
        let held_by_streams = self.streams.iter().flat_map(Streams::squares_in_flight);
        let survivors = Survivors::of(&self.store.squares, self.roots.into_iter().chain(held_by_streams));
        let in_flight = self.threads.iter().flat_map(|thread| &thread.unfinished.in_flight).copied();
        collect(&mut self.store, survivors, in_flight, |survivors| {
            if let Some(streams) = &mut self.streams {
                streams.retain(survivors);
            }
        });
        self.lapse_memo_room();
        self.collections += 1;

        let used = self.store.used();
        let wanted = Sizes::from_fn(|part| extra[part] + used[part] / HEADROOM_DIVISOR);
        if grow(&mut self.store, wanted) {
            return true;
        }
        // The pattern has outgrown its share, so it takes the memo's.
        self.store.shrink_memo(self.store.memo.capacity() / 2);
        grow(&mut self.store, wanted)
    }

    /// Has to follow every rebuilding of the memo, which forgets reservations.
    fn lapse_memo_room(&mut self) {
        self.threads.iter_mut().for_each(|thread| thread.memo_room = 0);
    }

    /// Gives up all results if a copy of `root` would not fit beside them.
    pub fn leave_room_to_copy(&mut self, root: Id) {
        if self.copy_fits(&[root], self.bytes(), self.memory) {
            return;
        }
        if let Some(streams) = &mut self.streams {
            streams.release();
        }
        self.store.shrink_memo(0);
        self.lapse_memo_room();
    }

    /// Whether a copy of a pattern would fit the memory once all results are given up.
    pub fn could_copy(&self, roots: Layers<Id>) -> bool {
        /// The process takes more than this anyway, so a copy is never refused to keep a lower limit.
        const NEGLIGIBLE: usize = 1 << 20;
        let bytes = self.store.bytes();
        self.copy_fits(&roots, bytes.total() - bytes.memo, self.memory.max(NEGLIGIBLE))
    }

    fn copy_fits(&self, roots: &[Id], held: usize, memory: usize) -> bool {
        held * MEMORY_TO_COPY_ANYTHING <= memory
            || held + Survivors::of(&self.store.squares, roots.iter().copied()).copy_bytes() <= memory
    }
}
