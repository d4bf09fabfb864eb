//! A single-threaded hash map that can prefetch, and grows in place. StreamLife's two caches use it.

use crate::engine::hashlife::table::{Bucket, Table, high_half};
use crate::kernel::bits::SALTS;
use crate::platform::pages::{Blank, can_move_pages};
use bytemuck::NoUninit;

/// The capacity of a new cache: a few pages, so that a small job stays small.
const FIRST_CAPACITY: usize = 256;
/// The hash that marks a vacant slot. The hash of a key is always odd.
const VACANT: u32 = 0;

#[derive(Clone, Copy, Blank)]
struct CacheSlot<K, V> {
    hash: u32,
    key: K,
    value: V,
}

impl<K: Blank + Copy, V: Blank + Copy> Bucket for CacheSlot<K, V> {
    type Entry = Self;

    fn hash(entry: &Self) -> u32 {
        entry.hash
    }

    fn drain(&mut self, entries: &mut Vec<Self>) {
        if self.hash != VACANT {
            entries.push(*self);
            self.hash = VACANT;
        }
    }

    fn put(&mut self, entry: Self) -> bool {
        let is_vacant = self.hash == VACANT;
        if is_vacant {
            *self = entry;
        }
        is_vacant
    }
}

#[inline(always)]
fn hash<K: NoUninit>(key: &K) -> u32 {
    let words: &[u32] = bytemuck::cast_slice(std::slice::from_ref(key));
    let mut sum = 0u64;
    for (&word, salt) in words.iter().zip(SALTS) {
        sum = sum.wrapping_add(salt.wrapping_mul(word.into()));
    }
    high_half((sum ^ sum >> 32).wrapping_mul(SALTS[15])) | 1
}

/// A hash map that holds a fixed number of entries until its owner grows it. A key has up to 15 words of 32 bits.
pub(super) struct Cache<K, V> {
    table: Table<CacheSlot<K, V>>,
    len: usize,
}

impl<K: Blank + NoUninit + Eq, V: Blank + Copy> Cache<K, V> {
    /// Allocates an empty cache. Returns `None` if the system has no memory.
    pub fn new() -> Option<Self> {
        Some(Self { table: Table::with_capacity(FIRST_CAPACITY)?, len: 0 })
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.table.buckets)
    }

    pub fn is_full(&self) -> bool {
        self.len >= self.table.capacity()
    }

    #[inline(always)]
    pub fn prefetch(&self, key: &K) {
        self.table.prefetch(hash(key));
    }

    /// Returns the slot that holds the key, or else the vacant slot where it would go.
    #[inline(always)]
    fn position(&self, key: &K, hash: u32) -> usize {
        let mut position = self.table.home(hash);
        loop {
            let slot = &self.table.buckets[position];
            if slot.hash == VACANT || (slot.hash == hash && slot.key == *key) {
                return position;
            }
            position = self.table.after(position);
        }
    }

    #[inline(always)]
    pub fn get(&self, key: &K) -> Option<V> {
        let slot = &self.table.buckets[self.position(key, hash(key))];
        (slot.hash != VACANT).then_some(slot.value)
    }

    /// Adds a key that is not yet in the cache. Returns false if the cache is full.
    #[inline]
    pub fn insert(&mut self, key: K, value: V) -> bool {
        if self.is_full() {
            return false;
        }
        let hash = hash(&key);
        let position = self.position(&key, hash);
        self.table.buckets[position] = CacheSlot { hash, key, value };
        self.len += 1;
        true
    }

    /// Grows the cache to at most twice its size, using at most `spare` more bytes. Returns false if that would gain
    /// too little, or the system has no memory.
    pub fn grow(&mut self, spare: usize) -> bool {
        /// Growing by less than the capacity divided by this is not worth the rehashing.
        const LEAST_GROWTH_DIVISOR: usize = 8;
        let capacity = self.table.capacity();
        let spare = if can_move_pages() { spare } else { spare.saturating_sub(self.bytes()) };
        let affordable = (capacity as f64 * spare as f64 / self.bytes() as f64) as usize;
        let more = affordable.min(capacity);
        more >= capacity / LEAST_GROWTH_DIVISOR && self.table.grow(capacity + more).is_some()
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&K, &V) -> bool) {
        self.len = self.table.retain(|slot| keep(&slot.key, &slot.value));
    }

    pub fn clear(&mut self) {
        self.retain(|_, _| false);
    }
}
