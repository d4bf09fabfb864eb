//! Keeping HashLife within its memory: grow, else collect, else need less, else stop.

use super::collect::Survivors;
use super::intern::{Claims, Full, Interner};
use super::memo::Tag;
use super::store::Sizes;
use super::{HashLife, Scratch};
use crate::error::{Result, Stop};
use crate::pattern::square::Root;

/// A step that needs more collections than this mostly recomputes what it forgot.
const COLLECTIONS_PER_STEP: u32 = 256;

impl HashLife {
    /// A part stays free for the threads' lists and for walks over the pattern.
    pub(super) fn divide_memory(&mut self, bytes: usize) {
        let usable = bytes - bytes / 12;
        let for_streams = self.streams.as_mut().map_or(0, |streams| {
            streams.budget = usable / 3 * 2;
            streams.budget
        });
        (self.memory, self.store.budget) = (bytes, usable - for_streams);
        if self.store.epoch.0 == 0 {
            self.store.expect_first_epoch();
        }
    }

    /// The memo's tag for a step at the levels that could take a longer one.
    pub(super) fn tag(&mut self, exponent: u32, from_odd: bool) -> Tag {
        loop {
            if let Some(tag) = self.store.tag(exponent, from_odd) {
                return tag;
            }
            self.store.recall_tags();
            self.lapse_memo_claims();
        }
    }

    /// Adds squares outside a step, trying again with more room until they fit. `expected` is
    /// about how many leaves and nodes that takes.
    pub(super) fn with_room<T>(
        &mut self,
        mut expected: [usize; 2],
        mut add: impl FnMut(&mut Interner<'_>) -> Result<T, Full>,
    ) -> Result<T> {
        loop {
            let before = self.store.capacity();
            if expected[0] < before[0] && expected[1] < before[1] {
                let mut interner =
                    Interner { store: &self.store, claims: &mut self.scratches[0].claims, shared: false };
                if let Ok(done) = add(&mut interner) {
                    return Ok(done);
                }
            }
            let extra = [expected[0], expected[1], expected[0] + expected[1], 0];
            if !self.store.grow(extra) && !self.collect(extra) {
                self.forget_step();
                if !self.collect(extra) {
                    return Err(Stop::Memory.into());
                }
            }
            if self.store.capacity() == before {
                expected = expected.map(|count| 2 * count + 64);
            }
        }
    }

    /// Deals with whatever broke off the last attempt at a step.
    pub(super) fn make_room_for_step(&mut self) -> Result<()> {
        let extra = [0, 0, 0, self.scratches.iter().map(|scratch| scratch.memo_wanted).sum()];
        let mut has_room = true;
        if self.streams.as_mut().is_some_and(|streams| !streams.make_room()) {
            self.step.collections += 1;
        }
        if self.scratches.iter().any(|scratch| scratch.found_store_full) && !self.store.grow(extra) {
            self.step.collections += 1;
            has_room = self.collect(extra);
        }
        if has_room && self.step.collections <= COLLECTIONS_PER_STEP {
            return Ok(());
        }
        // Narrower batches and shorter steps both have less in flight.
        self.forget_step();
        self.step.collections = 0;
        if !has_room && self.batch > 1 {
            self.batch = self.batch.div_ceil(4);
            return Ok(());
        }
        if self.schedule.shorten(self.step.exponent) { Ok(()) } else { Err(Stop::Memory.into()) }
    }

    /// Lets the next collection free what the step in flight has done.
    pub(super) fn forget_step(&mut self) {
        self.scratches.iter_mut().for_each(Scratch::begin_attempt);
        self.streams.iter_mut().for_each(|streams| streams.forget_step());
    }

    /// Collects, and says whether that left room for `extra` and for a useful amount of work.
    fn collect(&mut self, extra: Sizes) -> bool {
        let in_streams = self.streams.iter().flat_map(|streams| streams.squares_in_flight());
        let survivors = Survivors::of(&self.store, self.roots.into_iter().chain(in_streams));
        let in_flight: Vec<_> = self.scratches.iter().flat_map(|scratch| &scratch.in_flight).copied().collect();
        self.store.collect(survivors, &in_flight, |survivors| {
            self.streams.iter_mut().for_each(|streams| streams.retain(survivors))
        });
        self.scratches.iter_mut().for_each(|scratch| scratch.claims = Claims::default());
        self.collections += 1;

        let used = self.store.used();
        let wanted = std::array::from_fn(|part| extra[part] + used[part] / 4);
        self.store.grow(wanted) || {
            // The pattern has outgrown its share, so it takes the memo's.
            self.store.shrink_memo(self.store.memo.capacity() / 2);
            self.store.grow(wanted)
        }
    }

    fn lapse_memo_claims(&mut self) {
        self.scratches.iter_mut().for_each(|scratch| scratch.claims.memo = 0);
    }

    /// Gives up the memo if a copy of `root` would not fit beside it.
    pub(super) fn leave_room_to_copy(&mut self, root: Root) {
        let held = self.store.bytes() + self.streams.as_ref().map_or(0, |streams| streams.bytes());
        if 3 * held > self.memory && held + Survivors::of(&self.store, [root.id]).copy_bytes() > self.memory {
            self.streams.iter_mut().for_each(|streams| streams.release());
            self.store.shrink_memo(0);
            self.lapse_memo_claims();
        }
    }

    /// Whether a copy of the pattern would fit the memory once the memo is given up.
    pub(super) fn can_copy(&self, roots: super::Pair) -> bool {
        let held = self.store.bytes_without_memo();
        3 * held <= self.memory || held + Survivors::of(&self.store, roots).copy_bytes() <= self.memory.max(1 << 20)
    }
}
