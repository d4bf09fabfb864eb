//! The hash table that finds a node's id by its key: its children and its tag. The table stores no keys, so it is
//! small. It is rebuilt from the arena whenever that grows or is garbage-collected.
//!
//! A bucket is half a cache line with six slots, called *ways* as in a set-associative cache. Each way has an id and a
//! *fingerprint*, which is 8 bits of the key's hash:
//!
//! ~~~text
//! byte 0 1 2 3 4 5     8      12     16     20     24     28
//!     +-+-+-+-+-+-+---+------+------+------+------+------+------+
//!     |fingerprint|   | id 0 | id 1 | id 2 | id 3 | id 4 | id 5 |
//!     +-+-+-+-+-+-+---+------+------+------+------+------+------+
//! ~~~
//!
//! Ways fill in order, and a key whose *home* bucket is full goes on to the next bucket. The ids are authoritative, and
//! the fingerprints only tell a search which ways it can skip. Two threads that add to one bucket at once may erase
//! each other's fingerprint, so every search also checks the ways whose fingerprint is zero.
//!
//! Bucket 0 stays vacant. It is the home of the empty square, so an ordinary lookup of that square reads the id 0,
//! which is the right one.

use super::exchange::Sharing;
use super::node::halves;
use super::step::Tag;
use crate::kernel::bits::SALTS;
use crate::pattern::square::{Id, Quad};
use crate::platform::pages::{Blank, Pages};
use crate::platform::prefetch::{load_early, prefetch};
use crate::platform::sync::{AtomicU32, AtomicU64};
use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

/// Six ids and their fingerprints fit half a cache line.
const WAYS: usize = 6;
/// The load when the arena is full. About one node in fifteen is then outside its home bucket.
const NODES_PER_BUCKET: usize = 4;
/// Masks of the lowest and of the highest bit of each fingerprint in a bucket.
const LOW_BITS: u64 = 0x0101_0101_0101;
const HIGH_BITS: u64 = LOW_BITS << 7;

#[derive(Blank)]
#[repr(C, align(32))]
struct Bucket {
    fingerprints: AtomicU64,
    ids: [AtomicU32; WAYS],
}

/// Returns a mask with the high bit set in the byte of each way that has `fingerprint`. Rarely, a way after a true
/// match is set too.
#[inline(always)]
fn ways_with(fingerprint: u8, fingerprints: u64) -> u64 {
    let differences = fingerprints ^ (LOW_BITS * u64::from(fingerprint));
    differences.wrapping_sub(LOW_BITS) & !differences & HIGH_BITS
}

/// Returns the number of the first way in a mask from [`ways_with`].
#[inline(always)]
fn first_of(ways: u64) -> usize {
    ways.trailing_zeros() as usize / 8
}

/// Where to search for a key: its hash, scaled to the size of the table as a fixed-point number. The whole part is the
/// home bucket, and the top of the fraction is the fingerprint.
///
/// ~~~text
///  63            32 31         24 23      0
/// +----------------+-------------+---------+
/// |      home      | fingerprint |         |
/// +----------------+-------------+---------+
/// ~~~
#[derive(Clone, Copy, Default)]
pub(super) struct Probe(u64);

impl Probe {
    /// Scales `hash` to a table with this many `buckets`.
    #[inline(always)]
    fn among(buckets: u64, hash: u64) -> Self {
        // WebAssembly has no 128-bit multiplication. Its tables are so small that half of the hash is enough.
        if cfg!(target_family = "wasm") {
            return Self((hash >> 32) * buckets);
        }
        Self(((u128::from(hash) * u128::from(buckets << 32)) >> 64) as u64)
    }

    #[inline(always)]
    fn home(self) -> usize {
        (self.0 >> 32) as usize
    }

    #[inline(always)]
    fn fingerprint(self) -> u8 {
        (self.0 >> 24) as u8
    }
}

pub(super) struct NodeIndex {
    buckets: Pages<Bucket>,
}

impl NodeIndex {
    /// Allocates an empty index for an arena of `nodes` places. Returns `None` if the system has no memory.
    pub fn for_nodes(nodes: usize) -> Option<Self> {
        Some(Self { buckets: Pages::new(nodes / NODES_PER_BUCKET)? })
    }

    pub fn bytes_for(nodes: usize) -> usize {
        Pages::<Bucket>::mapped_bytes(nodes / NODES_PER_BUCKET)
    }

    /// Resizes the index for an arena of `nodes` places. The caller must then clear and refill it. Returns `None`, with
    /// nothing changed, if the system has no memory.
    pub fn resize(&mut self, nodes: usize) -> Option<()> {
        self.buckets.resize(nodes / NODES_PER_BUCKET)
    }

    /// Returns the number of buckets.
    pub fn len(&self) -> usize {
        self.buckets.len()
    }

    pub fn clear(&self, buckets: Range<usize>) {
        for bucket in &self.buckets[buckets] {
            bucket.fingerprints.store(0, Relaxed);
            bucket.ids.iter().for_each(|id| id.store(Id::EMPTY.0, Relaxed));
        }
    }

    /// Returns a view for the hot loops over a batch, which can keep it in registers.
    #[inline(always)]
    pub fn view(&self) -> IndexView<'_> {
        IndexView { buckets: &self.buckets }
    }
}

#[derive(Clone, Copy)]
pub(super) struct IndexView<'a> {
    buckets: &'a [Bucket],
}

impl IndexView<'_> {
    /// Hashes a key to its probe, and prefetches its home bucket.
    #[inline(always)]
    pub fn probe(self, children: Quad, tag: Tag) -> Probe {
        let [north, south] = halves(children);
        let odd_for_tag = 2 * u64::from(tag.0) + 1;
        let [north_factor, south_factor] = [SALTS[0], SALTS[1]].map(|salt| salt.wrapping_mul(odd_for_tag));
        let hash = north.wrapping_mul(north_factor).wrapping_add(south.wrapping_mul(south_factor));
        let probe = Probe::among(self.buckets.len() as u64, hash);
        prefetch(self.buckets.as_ptr().wrapping_add(probe.home()));
        probe
    }

    /// Loads the home bucket of each probe in WebAssembly, which has no prefetch. Elsewhere it does nothing.
    #[inline(always)]
    pub fn load_early(self, probes: impl Iterator<Item = Probe>) {
        load_early(probes.map(|probe| self.buckets[probe.home()].fingerprints.load(Relaxed) as u32));
    }

    /// Guesses, without a branch, the id that a search will end at: that of the first way in the home bucket whose
    /// fingerprint matches, or else that of the last way.
    #[inline(always)]
    pub fn likely_id(self, probe: Probe) -> Id {
        const LAST_WAY: u64 = 1 << HIGH_BITS.ilog2();
        let bucket = &self.buckets[probe.home()];
        Id(bucket.ids[first_of(ways_with(probe.fingerprint(), bucket.fingerprints.load(Relaxed)) | LAST_WAY)]
            .load(Acquire))
    }

    /// Returns the id in the index that `is_wanted` accepts. If there is none, adds the id that `new_id` gives, and
    /// returns that. `new_id` is called again each time that another thread takes the vacant way first.
    #[inline(always)]
    pub fn find_or_add<E>(
        self,
        probe: Probe,
        sharing: Sharing,
        is_wanted: impl Fn(Id) -> bool,
        mut new_id: impl FnMut() -> Result<Id, E>,
    ) -> Result<Id, E> {
        let mut number = probe.home().max(1);
        loop {
            let bucket = &self.buckets[number];
            let fingerprints = bucket.fingerprints.load(Relaxed);
            let mut ways = ways_with(probe.fingerprint(), fingerprints) | ways_with(0, fingerprints);
            while ways != 0 {
                let way = first_of(ways);
                let listed = Id(bucket.ids[way].load(Acquire));
                if listed.is_empty() {
                    let id = new_id()?;
                    if bucket.fill(way, id, probe.fingerprint(), sharing) {
                        return Ok(id);
                    }
                } else if is_wanted(listed) {
                    return Ok(listed);
                } else {
                    ways &= ways - 1;
                }
            }
            number = if number + 1 == self.buckets.len() { 1 } else { number + 1 };
        }
    }
}

impl Bucket {
    /// Stores an id and its fingerprint in a way that was seen vacant. Returns false if another thread took it first.
    #[inline(always)]
    fn fill(&self, way: usize, id: Id, fingerprint: u8, sharing: Sharing) -> bool {
        if sharing == Sharing::Alone {
            self.ids[way].store(id.0, Release);
        } else if self.ids[way].compare_exchange(Id::EMPTY.0, id.0, Release, Relaxed).is_err() {
            return false;
        }
        self.fingerprints.store(self.fingerprints.load(Relaxed) | u64::from(fingerprint) << (8 * way), Relaxed);
        true
    }
}
