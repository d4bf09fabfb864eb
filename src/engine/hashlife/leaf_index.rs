//! The hash table that finds a leaf's id by the hash of its cells.

use super::exchange::Sharing;
use super::table::{Bucket, Table};
use crate::pattern::square::Id;
use crate::platform::pages::Blank;
use crate::platform::sync::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

pub(super) type LeafIndex = Table<IndexSlot>;

/// An entry of the leaf index: a leaf's hash and id, packed so that one atomic operation covers both.
///
/// ~~~text
///  63            32 31             0
/// +----------------+----------------+    With the hash here, growing never reads the leaves.
/// |      hash      |       id       |    The empty leaf is never indexed, so all zeros can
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

/// A bucket of the leaf index. It is filled once, and then does not change until the table grows or is swept.
#[derive(Blank)]
#[repr(transparent)]
pub(super) struct IndexSlot(AtomicU64);

impl IndexSlot {
    /// Returns the slot's entry. The acquiring load makes the leaf that it names safe to read.
    #[inline(always)]
    pub fn load(&self) -> IndexEntry {
        IndexEntry(self.0.load(Acquire))
    }

    /// Fills a slot that was seen vacant. Returns false if another thread filled it first.
    #[inline(always)]
    pub fn publish(&self, entry: IndexEntry, sharing: Sharing) -> bool {
        if sharing == Sharing::Shared {
            return self.0.compare_exchange(IndexEntry::VACANT.0, entry.0, Release, Relaxed).is_ok();
        }
        self.0.store(entry.0, Release);
        true
    }

    /// Returns the slot's entry with a relaxed load, which is enough for a prefetch or when no other thread runs.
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
        // Push always, and undo it for a vacant slot: a branch on a half-full table cannot be predicted.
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
    /// Guesses the leaf that a search for `hash` will end at, as a hint for a prefetch. It checks only the home slot
    /// and the one after it, where most entries are, and otherwise returns the empty leaf.
    #[inline(always)]
    pub fn likely_id(&self, hash: u32) -> Id {
        let home = self.home(hash);
        let first = self.buckets[home].peek();
        let second = self.buckets[self.after(home)].peek();
        let likely = if first.hash() == hash { first } else { second };
        if likely.hash() == hash { likely.id() } else { Id::EMPTY }
    }
}
