//! The open-addressing hash table behind the leaf index and StreamLife's caches: linear probing, a maximum load factor,
//! and growth in place.
//!
//! An entry's *home* is the bucket where the search for it starts. It is proportional to the hash,
//! so entries lie in nearly the same order in a table of any size. Growing is then one sequential
//! pass, and needs no second table:
//!
//! ~~~text
//! before   | a b . c d . e . |
//!              \     \_  \____         Growing moves each entry to the right. It goes
//! after    | a . b . . c . d . e . |   from the back, so entries land in emptied buckets.
//! ~~~

use crate::platform::pages::{Blank, Pages};
use crate::platform::prefetch::{CACHE_LINE, prefetch};
use std::ops::Range;

/// The maximum load factor is `LOAD / BUCKETS_PER_LOAD`. At that load a failed search takes about 4 probes.
const LOAD: usize = 5;
const BUCKETS_PER_LOAD: usize = 8;

/// A slot of the table, which holds one entry or is vacant.
pub(super) trait Bucket: Blank {
    type Entry: Copy;

    fn hash(entry: &Self::Entry) -> u32;
    /// Moves the bucket's entry, if it has one, to the end of `entries`.
    fn drain(&mut self, entries: &mut Vec<Self::Entry>);
    /// Stores `entry` if the bucket is vacant. Returns whether it did.
    fn put(&mut self, entry: Self::Entry) -> bool;
}

/// The buckets of a hash table. Its owner does the searching and inserting, with `home` and `after`.
pub(super) struct Table<B> {
    pub buckets: Pages<B>,
}

/// The outcome of [`Table::move_entries`].
struct Moved<Entry> {
    /// How many entries were not dropped.
    kept: usize,
    /// The kept entries that found no room among the buckets that had been emptied so far.
    left_over: Vec<Entry>,
}

impl<B: Bucket> Table<B> {
    /// Allocates a table for `entries` entries. Returns `None` if the system has no memory.
    pub fn with_capacity(entries: usize) -> Option<Self> {
        Some(Self { buckets: Pages::new(buckets_for(entries))? })
    }

    pub fn bytes_for(entries: usize) -> usize {
        Pages::<B>::mapped_bytes(buckets_for(entries))
    }

    /// Returns the most entries that the owner may add. The limit leaves buckets vacant, so every search ends.
    pub fn capacity(&self) -> usize {
        self.buckets.len() * LOAD / BUCKETS_PER_LOAD
    }

    /// Returns the bucket at which the search for `hash` starts.
    #[inline(always)]
    pub fn home(&self, hash: u32) -> usize {
        scale_hash(hash, self.buckets.len())
    }

    /// Returns the bucket that a search tries after `bucket`, wrapping round at the end.
    #[inline(always)]
    pub fn after(&self, bucket: usize) -> usize {
        if bucket + 1 == self.buckets.len() { 0 } else { bucket + 1 }
    }

    /// Prefetches the home bucket of `hash`, and the cache line after it, which comes at no extra cost.
    #[inline(always)]
    pub fn prefetch(&self, hash: u32) {
        let home = self.buckets.as_ptr().wrapping_add(self.home(hash));
        prefetch(home);
        prefetch(home.wrapping_byte_add(CACHE_LINE));
    }

    /// Enlarges the table in place to hold `entries` entries. Returns `None` if the system has no memory.
    pub fn grow(&mut self, entries: usize) -> Option<()> {
        let old_len = self.buckets.len();
        let new_len = buckets_for(entries).max(old_len);
        self.buckets.resize(new_len)?;
        let moved = self.move_entries((0..old_len).rev(), |last| last..new_len, |_| true);
        self.put_anywhere(moved.left_over);
        Some(())
    }

    /// Keeps the entries that `keep` accepts, and returns their number.
    pub fn retain(&mut self, keep: impl FnMut(&mut B::Entry) -> bool) -> usize {
        // Entries move to the left, so this pass goes from the front.
        let moved = self.move_entries(0..self.buckets.len(), |last| 0..last + 1, keep);
        self.put_anywhere(moved.left_over);
        moved.kept
    }

    /// Rehashes in place: empties the buckets in the given `order`, and reinserts the entries that `keep` accepts. An
    /// entry may only go to a bucket that has already been emptied. `emptied` gives the range of those, from the last
    /// bucket visited. The caller must insert the entries that are left over.
    fn move_entries(
        &mut self,
        mut order: impl Iterator<Item = usize>,
        emptied: impl Fn(usize) -> Range<usize>,
        mut keep: impl FnMut(&mut B::Entry) -> bool,
    ) -> Moved<B::Entry> {
        /// How many buckets are drained at once. Draining in groups avoids an unpredictable branch on whether each
        /// bucket is full.
        const GROUP: usize = 64;
        let buckets = &mut *self.buckets;
        let mut moved = Moved { kept: 0, left_over: Vec::new() };
        let mut entries = Vec::new();
        loop {
            let mut last = None;
            for bucket in order.by_ref().take(GROUP) {
                buckets[bucket].drain(&mut entries);
                last = Some(bucket);
            }
            let Some(allowed) = last.map(&emptied) else {
                return moved;
            };
            for mut entry in entries.drain(..) {
                if !keep(&mut entry) {
                    continue;
                }
                moved.kept += 1;
                let home = scale_hash(B::hash(&entry), buckets.len());
                let is_placed =
                    allowed.contains(&home) && buckets[home..allowed.end].iter_mut().any(|bucket| bucket.put(entry));
                if !is_placed {
                    moved.left_over.push(entry);
                }
            }
        }
    }

    /// Inserts entries by ordinary linear probing.
    fn put_anywhere(&mut self, entries: Vec<B::Entry>) {
        for entry in entries {
            let mut bucket = self.home(B::hash(&entry));
            while !self.buckets[bucket].put(entry) {
                bucket = self.after(bucket);
            }
        }
    }
}

fn buckets_for(entries: usize) -> usize {
    // A 32-bit hash can tell no more buckets apart.
    (entries * BUCKETS_PER_LOAD).div_ceil(LOAD).min(u32::MAX as usize)
}

/// Maps a hash to a number below `len`, in proportion, so that the order of hashes is kept.
#[inline(always)]
pub(super) fn scale_hash(hash: u32, len: usize) -> usize {
    ((u64::from(hash) * len as u64) >> u32::BITS) as usize
}

/// Returns the high 32 bits, which are the better mixed half of a hash that ends in a multiplication.
#[inline(always)]
pub(super) fn high_half(hash: u64) -> u32 {
    (hash >> 32) as u32
}
