//! A map for one thread that can prefetch, and grows in place. StreamLife's two memos use it.

use super::table::{Bucket, Table};
use crate::kernel::bits::SALTS;
use bytemuck::{Pod, Zeroable};

const SMALLEST: usize = 256;

#[derive(Clone, Copy, Zeroable)]
struct Entry<K, V> {
    /// 0 if vacant.
    hash: u32,
    key: K,
    value: V,
}

impl<K: Pod, V: Zeroable + Copy> Bucket for Entry<K, V> {
    type Entry = Self;
    const LOADS: [usize; 2] = [10, 13];

    fn hash(entry: &Self) -> u32 {
        entry.hash
    }

    fn drain(&mut self, entries: &mut Vec<Self>) {
        if self.hash != 0 {
            entries.push(*self);
            self.hash = 0;
        }
    }

    fn put(&mut self, entry: Self) -> bool {
        (self.hash == 0).then(|| *self = entry).is_some()
    }
}

#[inline(always)]
fn hash<K: Pod>(key: &K) -> u32 {
    let words = bytemuck::cast_slice::<K, u32>(std::slice::from_ref(key)).iter().zip(SALTS);
    let sum = words.fold(0u64, |sum, (&word, salt)| sum.wrapping_add(salt.wrapping_mul(word.into())));
    ((sum ^ sum >> 32).wrapping_mul(SALTS[15]) >> 32) as u32 | 1
}

/// Keys are made of 32-bit words.
pub(super) struct Cache<K, V> {
    table: Table<Entry<K, V>>,
    len: usize,
}

impl<K: Pod + Eq, V: Zeroable + Copy> Cache<K, V> {
    pub fn new() -> Option<Self> {
        Some(Self { table: Table::with_capacity(SMALLEST, false)?, len: 0 })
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

    /// Where the key is, or would go.
    #[inline(always)]
    fn position(&self, key: &K, hash: u32) -> usize {
        let mut at = self.table.home(hash);
        while let entry = &self.table.buckets[at]
            && entry.hash != 0
            && (entry.hash != hash || entry.key != *key)
        {
            at = self.table.after(at);
        }
        at
    }

    #[inline(always)]
    pub fn get(&self, key: &K) -> Option<V> {
        Some(&self.table.buckets[self.position(key, hash(key))])
            .filter(|entry| entry.hash != 0)
            .map(|entry| entry.value)
    }

    /// Adds a key that it lacks. False if it is full.
    #[inline]
    pub fn insert(&mut self, key: K, value: V) -> bool {
        let has_room = !self.is_full();
        if has_room {
            let (hash, at) = (hash(&key), self.position(&key, hash(&key)));
            (self.table.buckets[at], self.len) = (Entry { hash, key, value }, self.len + 1);
        }
        has_room
    }

    /// Grows by a useful amount within `spare` more bytes, or says that it cannot.
    pub fn grow(&mut self, spare: usize) -> bool {
        let capacity = self.table.capacity();
        let more = capacity.min((capacity as f64 * spare as f64 / self.bytes() as f64) as usize);
        more >= capacity / 8 && self.table.grow(capacity + more, 1).is_some()
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&K, &V) -> bool) {
        self.table.retain(usize::MAX, |entry| keep(&entry.key, &entry.value));
        self.len = self.table.used();
    }
}
