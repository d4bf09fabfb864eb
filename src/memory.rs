//! A memory budget shared by engines and containers that grow side by side, so that none is stopped while any of the
//! budget is free.
//!
//! ~~~text
//! MemoryPool   | Claim | Claim |   Claim   |      free      |
//! ~~~
//!
//! A [`Claim`] reserves bytes of the budget; it allocates nothing. An engine holds a claim and updates it explicitly. A
//! list or a map is wrapped in [`Capped`], which raises its own claim before it grows.

use crate::collections::{Container, Map};
use crate::error::Stop;
use std::hash::Hash;
use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A memory budget in bytes, which several claims share.
#[derive(Debug)]
pub(crate) struct MemoryPool {
    total: u64,
    claimed: AtomicU64,
}

impl MemoryPool {
    pub fn new(total: u64) -> Arc<Self> {
        Arc::new(Self { total, claimed: AtomicU64::new(0) })
    }

    pub fn free(&self) -> u64 {
        self.total.saturating_sub(self.claimed.load(Relaxed))
    }
}

/// A reservation of bytes in a [`MemoryPool`]. Dropping the claim returns them to the pool.
pub(crate) struct Claim {
    pool: Arc<MemoryPool>,
    bytes: u64,
}

impl Claim {
    /// Creates an empty claim on `pool`.
    pub fn on(pool: Arc<MemoryPool>) -> Self {
        Self { pool, bytes: 0 }
    }

    /// Creates an empty claim on a pool without a limit, for work that is known to be small.
    pub fn unlimited() -> Self {
        Self::on(MemoryPool::new(u64::MAX))
    }

    /// Creates another, empty claim on the same pool.
    pub fn sibling(&self) -> Self {
        Self::on(self.pool.clone())
    }

    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Returns the largest size that the claim could be raised to now.
    pub fn most(&self) -> u64 {
        self.bytes.saturating_add(self.pool.free())
    }

    /// Raises the claim to at least `bytes`. Returns [`Stop::Memory`] if the pool has too few free.
    #[inline]
    pub fn raise_to(&mut self, bytes: usize) -> Result<(), Stop> {
        let more = (bytes as u64).saturating_sub(self.bytes);
        if more > 0 {
            let add = |claimed: u64| claimed.checked_add(more).filter(|&sum| sum <= self.pool.total);
            self.pool.claimed.fetch_update(Relaxed, Relaxed, add).map_err(|_| Stop::Memory)?;
            self.bytes += more;
        }
        Ok(())
    }

    /// Sets the claim to `bytes` without checking the limit, to account for memory that is already allocated or freed.
    pub fn set(&mut self, bytes: u64) {
        self.pool.claimed.fetch_add(bytes.wrapping_sub(self.bytes), Relaxed);
        self.bytes = bytes;
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        self.set(0);
    }
}

/// A list, map or set that reserves memory in its pool before it grows. Dereferences to the container for reading.
pub(crate) struct Capped<C> {
    items: C,
    /// The heap memory that the items own, beyond the container's own allocation.
    owned_bytes: usize,
    claim: Claim,
}

impl<C: Container> Capped<C> {
    pub fn new(claim: Claim) -> Self {
        Self { items: C::default(), owned_bytes: 0, claim }
    }

    /// A new, empty claim on the pool that this container draws on.
    pub fn new_claim(&self) -> Claim {
        self.claim.sibling()
    }

    /// Makes room for `more` items, and returns the container so that they can be added. Never fails if `more` is 0.
    #[inline]
    pub fn with_room(&mut self, more: usize) -> Result<&mut C, Stop> {
        if self.items.spare_capacity() < more {
            self.grow(more)?;
        }
        Ok(&mut self.items)
    }

    #[cold]
    fn grow(&mut self, more: usize) -> Result<(), Stop> {
        // The old allocation is held until its items have moved to the new one.
        self.claim.raise_to(self.owned_bytes + self.items.allocated_bytes() + self.items.bytes_after_growing(more))?;
        self.items.reserve(more);
        self.claim.set((self.owned_bytes + self.items.allocated_bytes()) as u64);
        Ok(())
    }

    /// Claims `bytes` for an allocation that one of the items is about to own.
    pub fn claim_for_item(&mut self, bytes: usize) -> Result<(), Stop> {
        /// What common allocators add to each allocation, for its header and its alignment.
        const ALLOCATOR_OVERHEAD: usize = 16;
        self.claim.raise_to(self.items.allocated_bytes() + self.owned_bytes + bytes + ALLOCATOR_OVERHEAD)?;
        self.owned_bytes += bytes + ALLOCATOR_OVERHEAD;
        Ok(())
    }

    /// Returns the container and its claim. Keep the claim for as long as the items are alive.
    pub fn into_parts(self) -> (C, Claim) {
        (self.items, self.claim)
    }
}

impl<T> Capped<Vec<T>> {
    #[inline]
    pub fn push(&mut self, item: T) -> Result<(), Stop> {
        self.with_room(1).map(|items| items.push(item))
    }

    /// Appends an item that owns `bytes` of heap memory. `make` builds the item once those bytes are claimed.
    pub fn push_owning(&mut self, bytes: usize, make: impl FnOnce() -> T) -> Result<(), Stop> {
        self.claim_for_item(bytes)?;
        self.push(make())
    }

    /// Removes the items, and keeps the allocation.
    pub fn clear(&mut self) {
        self.items.clear();
        self.owned_bytes = 0;
    }

    pub fn as_mut_slice(&mut self) -> &mut [T] {
        &mut self.items
    }
}

impl<K: Eq + Hash, T: Clone> Capped<Map<K, Vec<T>>> {
    /// Returns the list stored under `key`. A new key gets a list of `length` copies of `blank`.
    pub fn list_at(&mut self, key: K, length: usize, blank: T) -> Result<&mut Vec<T>, Stop> {
        if !self.items.contains_key(&key) {
            self.claim_for_item(length * size_of::<T>())?;
        }
        Ok(self.with_room(1)?.entry(key).or_insert_with(|| vec![blank; length]))
    }
}

impl<C> Deref for Capped<C> {
    type Target = C;

    #[inline]
    fn deref(&self) -> &C {
        &self.items
    }
}

#[test]
fn a_container_is_refused_before_it_outgrows_its_pool() {
    let pool = MemoryPool::new(10_000);
    let mut list = Capped::<Vec<u64>>::new(Claim::on(pool.clone()));
    let mut map = Capped::<Map<u64, Vec<u8>>>::new(list.new_claim());
    let lengths = [(0..).find(|&key| map.list_at(key, 100, 0).is_err()), (0..).find(|&item| list.push(item).is_err())];
    assert!(lengths.iter().all(|length| length > &Some(10)), "{lengths:?}");
    let held = 8 * list.capacity() + map.allocation_size() + 100 * map.len();
    assert!(held as u64 <= 10_000 - pool.free());
    drop((list, map));
    assert_eq!(pool.free(), 10_000);
}

#[test]
fn claims_share_a_pool_and_give_back_what_they_took() {
    let pool = MemoryPool::new(100);
    let [mut first, mut second] = [(); 2].map(|()| Claim::on(pool.clone()));
    assert_eq!([first.raise_to(70), first.raise_to(10), second.raise_to(31)], [Ok(()), Ok(()), Err(Stop::Memory)]);
    assert_eq!((first.most(), second.most()), (100, 30));
    drop(first);
    assert_eq!((second.raise_to(100), pool.free()), (Ok(()), 0));
}
