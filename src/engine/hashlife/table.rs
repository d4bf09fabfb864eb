//! What the index of leaves and StreamLife's caches share: linear probing, a load limit, and growing in place.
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

/// At most `LOAD` buckets in `BUCKETS_PER_LOAD` are filled. A search that fails then takes about 4 probes.
const LOAD: usize = 5;
const BUCKETS_PER_LOAD: usize = 8;

/// A place for one entry.
pub(super) trait Bucket: Blank {
    type Entry: Copy;

    fn hash(entry: &Self::Entry) -> u32;
    /// Empties the bucket into `entries`.
    fn drain(&mut self, entries: &mut Vec<Self::Entry>);
    /// False if the bucket is full.
    fn put(&mut self, entry: Self::Entry) -> bool;
}

pub(super) struct Table<B> {
    pub buckets: Pages<B>,
}

/// What a pass over the buckets came to.
struct Moved<Entry> {
    /// How many entries were not dropped.
    kept: usize,
    /// Those of them that found no place among the buckets that the pass had emptied.
    left_over: Vec<Entry>,
}

impl<B: Bucket> Table<B> {
    /// `None` if the system has no memory.
    pub fn with_capacity(entries: usize) -> Option<Self> {
        Some(Self { buckets: Pages::new(buckets_for(entries))? })
    }

    pub fn bytes_for(entries: usize) -> usize {
        Pages::<B>::mapped_bytes(buckets_for(entries))
    }

    /// Its owner must add no more entries than this, so that no probe goes on for ever.
    pub fn capacity(&self) -> usize {
        self.buckets.len() * LOAD / BUCKETS_PER_LOAD
    }

    #[inline(always)]
    pub fn home(&self, hash: u32) -> usize {
        scale_hash(hash, self.buckets.len())
    }

    /// The bucket that a probe tries next.
    #[inline(always)]
    pub fn after(&self, bucket: usize) -> usize {
        if bucket + 1 == self.buckets.len() { 0 } else { bucket + 1 }
    }

    /// Asks for a hash's home and the cache line after it, which comes at no extra cost.
    #[inline(always)]
    pub fn prefetch(&self, hash: u32) {
        let home = self.buckets.as_ptr().wrapping_add(self.home(hash));
        prefetch(home);
        prefetch(home.wrapping_byte_add(CACHE_LINE));
    }

    /// `None` if the system has no memory.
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

    /// Empties the buckets in an `order`, and puts the entries to `keep` where they belong.
    /// They may only go to the range that is `emptied` once a bucket is.
    fn move_entries(
        &mut self,
        mut order: impl Iterator<Item = usize>,
        emptied: impl Fn(usize) -> Range<usize>,
        mut keep: impl FnMut(&mut B::Entry) -> bool,
    ) -> Moved<B::Entry> {
        /// Draining many buckets at once keeps their fullness out of the branches.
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

/// Maps the hashes, in order, onto the numbers below `len`.
#[inline(always)]
pub(super) fn scale_hash(hash: u32, len: usize) -> usize {
    ((u64::from(hash) * len as u64) >> u32::BITS) as usize
}

/// The better mixed half of a hash that ends in a multiplication.
#[inline(always)]
pub(super) fn high_half(hash: u64) -> u32 {
    (hash >> 32) as u32
}
