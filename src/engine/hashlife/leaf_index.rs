//! The table that finds a leaf's id by the hash of its contents.

use super::exchange::Sharing;
use super::table::{Bucket, Table};
use crate::pattern::square::Id;
use crate::platform::pages::Blank;
use crate::platform::sync::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

pub(super) type LeafIndex = Table<IndexSlot>;

/// ~~~text
///  63            32 31             0
/// +----------------+----------------+    With the hash here, growing never reads the leaves.
/// |      hash      |       id       |    The empty leaf is never listed, so all zeros can
/// +----------------+----------------+    mean a vacant slot.
/// ~~~
#[derive(Clone, Copy)]
pub(super) struct IndexEntry(u64);

impl IndexEntry {
    const VACANT: Self = Self(0);

    #[inline(always)]
    pub fn new(hash: u32, id: Id) -> Self {
        Self(u64::from(hash) << 32 | u64::from(id.0))
    }

    #[inline(always)]
    pub fn is_vacant(self) -> bool {
        self.0 == Self::VACANT.0
    }

    #[inline(always)]
    pub fn hash(self) -> u32 {
        (self.0 >> 32) as u32
    }

    #[inline(always)]
    pub fn id(self) -> Id {
        Id(self.0 as u32)
    }
}

/// It is filled once, and then stays as it is until the table is rebuilt.
#[derive(Blank)]
#[repr(transparent)]
pub(super) struct IndexSlot(AtomicU64);

impl IndexSlot {
    /// The leaf that the entry names can be read after this.
    #[inline(always)]
    pub fn load(&self) -> IndexEntry {
        IndexEntry(self.0.load(Acquire))
    }

    /// Fills a slot that was seen vacant. False if another thread was quicker.
    #[inline(always)]
    pub fn publish(&self, entry: IndexEntry, sharing: Sharing) -> bool {
        if sharing == Sharing::Shared {
            return self.0.compare_exchange(IndexEntry::VACANT.0, entry.0, Release, Relaxed).is_ok();
        }
        self.0.store(entry.0, Release);
        true
    }

    /// Enough for a prefetch, and for when no other thread runs.
    #[inline(always)]
    fn peek(&self) -> IndexEntry {
        IndexEntry(self.0.load(Relaxed))
    }
}

impl Bucket for IndexSlot {
    type Entry = IndexEntry;

    #[inline(always)]
    fn hash(entry: &IndexEntry) -> u32 {
        entry.hash()
    }

    #[inline(always)]
    fn drain(&mut self, entries: &mut Vec<IndexEntry>) {
        let entry = self.peek();
        self.0.store(IndexEntry::VACANT.0, Relaxed);
        // Pushed and taken back, since a branch on a half-full table is a coin toss.
        entries.push(entry);
        entries.truncate(entries.len() - usize::from(entry.is_vacant()));
    }

    #[inline(always)]
    fn put(&mut self, entry: IndexEntry) -> bool {
        let is_vacant = self.peek().is_vacant();
        if is_vacant {
            self.0.store(entry.0, Relaxed);
        }
        is_vacant
    }
}

impl LeafIndex {
    /// The leaf that a search for `hash` will probably end at, as a hint for a prefetch. Most
    /// entries are in their home or in the slot after it.
    #[inline(always)]
    pub fn likely_id(&self, hash: u32) -> Id {
        let home = self.home(hash);
        let first = self.buckets[home].peek();
        let second = self.buckets[self.after(home)].peek();
        let likely = if first.hash() == hash { first } else { second };
        if likely.hash() == hash { likely.id() } else { Id::EMPTY }
    }
}
