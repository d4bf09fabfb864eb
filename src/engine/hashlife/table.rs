//! What the index and the memo share: linear probing, a load limit, and resizing in place.
//!
//! An entry's home is proportional to its hash, so entries lie in nearly the same order in a table
//! of any size. Resizing is then one sequential pass, and needs no second table.

use crate::engine::pages::Pages;
use crate::kernel::prefetch;
use bytemuck::Zeroable;
use std::sync::atomic::{AtomicUsize, Ordering};

pub(super) trait Bucket: Zeroable {
    type Entry: Copy;
    /// How many entries 16 buckets may hold before probes get long, and before they get very long.
    const LOADS: [usize; 2];
    fn hash(entry: &Self::Entry) -> u32;
    /// Empties the bucket into `entries`.
    fn drain(&mut self, entries: &mut Vec<Self::Entry>);
    /// False if the bucket is full.
    fn put(&mut self, entry: Self::Entry) -> bool;
}

/// Keeps a counter that threads write off the cache lines that they only read.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Counter(pub AtomicUsize);

pub(super) struct Table<B> {
    pub buckets: Pages<B>,
    /// The entries held, and those that threads have reserved room for.
    reserved: Counter,
    load: usize,
}

impl<B: Bucket> Table<B> {
    /// A table that `is_dense` trades time for memory.
    pub fn with_capacity(entries: usize, is_dense: bool) -> Option<Self> {
        let load = B::LOADS[usize::from(is_dense)];
        Some(Self { buckets: Pages::new((entries * 16).div_ceil(load))?, reserved: Counter::default(), load })
    }

    fn buckets_for(&self, entries: usize) -> usize {
        (entries * 16).div_ceil(self.load).min(u32::MAX as usize)
    }

    pub fn bytes_for(&self, entries: usize) -> usize {
        Pages::<B>::mapped_bytes(self.buckets_for(entries))
    }

    pub fn capacity(&self) -> usize {
        self.buckets.len() * self.load / 16
    }

    pub fn used(&self) -> usize {
        self.reserved.0.load(Ordering::Relaxed)
    }

    /// Claims room for `entries`. An insertion that has room always finds a vacant place.
    pub fn reserve(&self, entries: usize) -> bool {
        let add = |used: usize| Some(used + entries).filter(|&sum| sum <= self.capacity());
        self.reserved.0.fetch_update(Ordering::Relaxed, Ordering::Relaxed, add).is_ok()
    }

    #[inline(always)]
    pub fn home(&self, hash: u32) -> usize {
        home(hash, self.buckets.len())
    }

    /// Asks for a hash's home and the cache line after it, which comes at no extra cost.
    #[inline(always)]
    pub fn prefetch(&self, hash: u32) {
        let home = self.buckets.as_ptr().wrapping_add(self.home(hash));
        prefetch(home);
        prefetch(home.wrapping_byte_add(64));
    }

    #[inline(always)]
    pub fn after(&self, bucket: usize) -> usize {
        if bucket + 1 == self.buckets.len() { 0 } else { bucket + 1 }
    }

    pub fn grow(&mut self, entries: usize, threads: usize) -> Option<()> {
        let (old, new) = (self.buckets.len(), self.buckets_for(entries));
        self.buckets.resize(new)?;
        self.buckets.touch_from(old, threads);
        // From the back, so that entries only land in buckets that are done.
        let left_over = self.replace((0..old).rev(), new, |from| from..new, |_| true).1;
        self.put_anywhere(left_over);
        Some(())
    }

    /// Keeps the entries that `keep` accepts, which must fit a capacity of `entries`. That may be
    /// lower than before. All reservations lapse.
    pub fn retain(&mut self, entries: usize, keep: impl FnMut(&mut B::Entry) -> bool) {
        let old = self.buckets.len();
        let new = if entries < self.capacity() { self.buckets_for(entries) } else { old };
        let (kept, left_over) = self.replace(0..old, new, |from| 0..new.min(from + 1), keep);
        if new < old {
            self.buckets.resize(new).expect("giving memory back cannot fail");
        }
        self.put_anywhere(left_over);
        *self.reserved.0.get_mut() = kept;
    }

    /// Moves each bucket's entries to their place among `len` buckets, if that lies within the
    /// range that is `done` by then. Returns how many were kept, and those still without a place.
    fn replace(
        &mut self,
        order: impl Iterator<Item = usize>,
        len: usize,
        done: impl Fn(usize) -> std::ops::Range<usize>,
        mut keep: impl FnMut(&mut B::Entry) -> bool,
    ) -> (usize, Vec<B::Entry>) {
        /// Draining many buckets at once keeps their fullness out of the branches.
        const GROUP: usize = 64;
        let (mut kept, mut entries, mut left_over) = (0, Vec::new(), Vec::new());
        let (buckets, mut order) = (&mut *self.buckets, order);
        while let Some(last) = order.by_ref().take(GROUP).inspect(|&from| buckets[from].drain(&mut entries)).last() {
            let done = done(last);
            for mut entry in entries.drain(..) {
                if keep(&mut entry) {
                    kept += 1;
                    let home = home(B::hash(&entry), len);
                    if !done.contains(&home) || !buckets[home..done.end].iter_mut().any(|bucket| bucket.put(entry)) {
                        left_over.push(entry);
                    }
                }
            }
        }
        (kept, left_over)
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

#[inline(always)]
fn home(hash: u32, buckets: usize) -> usize {
    ((u64::from(hash) * buckets as u64) >> 32) as usize
}
