//! One memory limit for several things that grow side by side, so that none is stopped while there is room.

use crate::error::Stop;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

#[derive(Debug)]
pub(super) struct MemoryPool {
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

/// A part of a pool, which goes back when this is dropped.
pub(crate) struct Claim {
    pool: Arc<MemoryPool>,
    bytes: u64,
}

impl Claim {
    pub(super) fn on(pool: Arc<MemoryPool>) -> Self {
        Self { pool, bytes: 0 }
    }

    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// The most that it could be now.
    pub fn most(&self) -> u64 {
        self.bytes.saturating_add(self.pool.free())
    }

    /// Makes it at least `bytes`, if the pool has them.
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

    /// Makes it `bytes`, which are held already or have been given up.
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

#[test]
fn claims_share_a_pool_and_give_back_what_they_took() {
    let pool = MemoryPool::new(100);
    let [mut first, mut second] = [(); 2].map(|()| Claim::on(pool.clone()));
    assert_eq!([first.raise_to(70), first.raise_to(10), second.raise_to(31)], [Ok(()), Ok(()), Err(Stop::Memory)]);
    assert_eq!((first.most(), second.most()), (100, 30));
    drop(first);
    assert_eq!((second.raise_to(100), pool.free()), (Ok(()), 0));
}
