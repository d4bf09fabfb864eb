//! What the index and the memo share: linear probing, a load limit, and resizing in place.
//!
//! An entry's *home* is the bucket where the search for it starts. It is proportional to the hash,
//! so entries lie in nearly the same order in a table of any size. Resizing is then one sequential
//! pass, and needs no second table:
//!
//! ~~~text
//! before   | a b . c d . e . |
//!              \     \_  \____         Growing moves each entry to the right. It goes
//! after    | a . b . . c . d . e . |   from the back, so entries land in emptied buckets.
//! ~~~

use crate::platform::pages::{Blank, Pages, can_move_pages};
use crate::platform::prefetch::{CACHE_LINE, prefetch};
use crate::platform::sync::SharedCounter;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

/// A load is a number of entries for this many buckets, which keeps it a whole number.
const BUCKETS_PER_LOAD: usize = 16;

/// How full a table may get.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Packing {
    /// Until probes begin to get long.
    Loose,
    /// Until they get very long. It trades time for memory.
    Dense,
}

/// A place for one entry or a few.
pub(super) trait Bucket: Blank {
    type Entry: Copy;
    /// How many entries 16 buckets may hold under each [`Packing`]. The defaults are for buckets of one entry,
    /// where a search that fails then takes about 4 probes, and about 15.
    const LOOSE_LOAD: usize = 10;
    const DENSE_LOAD: usize = 13;

    fn hash(entry: &Self::Entry) -> u32;
    /// Empties the bucket into `entries`.
    fn drain(&mut self, entries: &mut Vec<Self::Entry>);
    /// False if the bucket is full.
    fn put(&mut self, entry: Self::Entry) -> bool;
}

pub(super) struct Table<B> {
    pub buckets: Pages<B>,
    /// The entries held, and those that threads have reserved room for.
    reserved: SharedCounter,
    /// How many entries 16 buckets may hold.
    load: usize,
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
    pub fn with_capacity(entries: usize, packing: Packing) -> Option<Self> {
        let load = if packing == Packing::Dense { B::DENSE_LOAD } else { B::LOOSE_LOAD };
        Some(Self { buckets: Pages::new(buckets_for(entries, load))?, reserved: SharedCounter::default(), load })
    }

    pub fn bytes_for(&self, entries: usize) -> usize {
        Pages::<B>::mapped_bytes(buckets_for(entries, self.load))
    }

    pub fn capacity(&self) -> usize {
        self.buckets.len() * self.load / BUCKETS_PER_LOAD
    }

    /// The entries that are held or reserved.
    pub fn used(&self) -> usize {
        self.reserved.0.load(Relaxed)
    }

    /// Reserves room for `entries`, if there is any. An insertion that has room always finds a vacant
    /// place, so no probe goes on for ever.
    pub fn reserve(&self, entries: usize) -> bool {
        let add = |used: usize| Some(used + entries).filter(|&sum| sum <= self.capacity());
        self.reserved.0.fetch_update(Relaxed, Relaxed, add).is_ok()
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

    /// `None` if the system has no memory. `threads` fetch the new pages.
    pub fn grow(&mut self, entries: usize, threads: usize) -> Option<()> {
        let old_len = self.buckets.len();
        let new_len = buckets_for(entries, self.load);
        self.buckets.resize(new_len)?;
        self.buckets.touch_from(old_len, threads);
        let moved = self.move_entries((0..old_len).rev(), new_len, |last| last..new_len, |_| true);
        self.put_anywhere(moved.left_over);
        Some(())
    }

    /// Keeps the entries that `keep` accepts. All reservations lapse.
    pub fn retain(&mut self, keep: impl FnMut(&mut B::Entry) -> bool) {
        self.shrink(self.capacity(), keep);
    }

    /// Lowers the capacity to `entries`, which those that `keep` accepts must fit. All reservations
    /// lapse. Where there is no room to copy entries to a smaller table, it keeps none.
    pub fn shrink(&mut self, entries: usize, keep: impl FnMut(&mut B::Entry) -> bool) {
        let old_len = self.buckets.len();
        let new_len = if entries < self.capacity() { buckets_for(entries, self.load) } else { old_len };
        if new_len < old_len
            && !can_move_pages()
            && let Some(empty) = Pages::new(new_len)
        {
            self.buckets = empty;
            return self.reserved.0.store(0, Relaxed);
        }
        // Entries move to the left, so this pass goes from the front.
        let moved = self.move_entries(0..old_len, new_len, |last| 0..new_len.min(last + 1), keep);
        self.buckets.truncate(new_len);
        self.put_anywhere(moved.left_over);
        self.reserved.0.store(moved.kept, Relaxed);
    }

    /// Empties the buckets in an `order`, and puts the entries to `keep` where they belong in a table
    /// of `new_len` buckets. They may only go to the range that is `emptied` once a bucket is.
    fn move_entries(
        &mut self,
        mut order: impl Iterator<Item = usize>,
        new_len: usize,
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
                let home = scale_hash(B::hash(&entry), new_len);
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

fn buckets_for(entries: usize, load: usize) -> usize {
    // A 32-bit hash can tell no more buckets apart.
    (entries * BUCKETS_PER_LOAD).div_ceil(load).min(u32::MAX as usize)
}

/// Maps the hashes, in order, onto the numbers below `len`.
#[inline(always)]
pub(super) fn scale_hash(hash: u32, len: usize) -> usize {
    ((u64::from(hash) * len as u64) >> u32::BITS) as usize
}
