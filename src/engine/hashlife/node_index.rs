//! The table that finds a node's id by its key. It holds no keys, so it is small, and is simply made anew
//! from the nodes when they grow or are collected.
//!
//! A bucket is half a cache line with six *ways*. A way's *print* is a byte of its key's hash:
//!
//! ~~~text
//! byte 0 1 2 3 4 5     8      12     16     20     24     28
//!     +-+-+-+-+-+-+---+------+------+------+------+------+------+
//!     |  prints   |   | id 0 | id 1 | id 2 | id 3 | id 4 | id 5 |
//!     +-+-+-+-+-+-+---+------+------+------+------+------+------+
//! ~~~
//!
//! Ways fill in order, and a key whose *home* bucket is full goes on to the next. The ids are the truth, and the
//! prints only say which are not worth a look. Two threads that add to one bucket may wipe each other's print, so
//! every search looks at the ways whose print is zero.
//!
//! Bucket 0 stays vacant. It is the home of the empty square, which so gets its id, 0, as any other square does.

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

const WAYS: usize = 6;
/// When the nodes are at their capacity, about one in fifteen is then away from its home.
const NODES_PER_BUCKET: usize = 4;
/// The lowest and the highest bit of every print.
const LOW_BITS: u64 = 0x0101_0101_0101;
const HIGH_BITS: u64 = LOW_BITS << 7;

#[derive(Blank)]
#[repr(C, align(32))]
struct Bucket {
    prints: AtomicU64,
    ids: [AtomicU32; WAYS],
}

/// The high bit of each way that has the print, and seldom of a later one too.
#[inline(always)]
fn ways_with(print: u8, prints: u64) -> u64 {
    let differences = prints ^ (LOW_BITS * u64::from(print));
    differences.wrapping_sub(LOW_BITS) & !differences & HIGH_BITS
}

#[inline(always)]
fn first_of(ways: u64) -> usize {
    ways.trailing_zeros() as usize / 8
}

/// A key's hash, as a position in the table with a fraction.
///
/// ~~~text
///  63            32 31   24 23      0
/// +----------------+-------+---------+
/// |      home      | print |         |
/// +----------------+-------+---------+
/// ~~~
#[derive(Clone, Copy, Default)]
pub(super) struct Probe(u64);

impl Probe {
    #[inline(always)]
    fn among(buckets: u64, hash: u64) -> Self {
        // WebAssembly has no wide product. Its tables are so small that half of the hash is enough.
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
    fn print(self) -> u8 {
        (self.0 >> 24) as u8
    }
}

pub(super) struct NodeIndex {
    buckets: Pages<Bucket>,
}

impl NodeIndex {
    /// `None` if the system has no memory.
    pub fn for_nodes(nodes: usize) -> Option<Self> {
        Some(Self { buckets: Pages::new(nodes / NODES_PER_BUCKET)? })
    }

    pub fn bytes_for(nodes: usize) -> usize {
        Pages::<Bucket>::mapped_bytes(nodes / NODES_PER_BUCKET)
    }

    /// It then has to be cleared and filled again. `None` if the system has no memory, and nothing has changed.
    pub fn resize(&mut self, nodes: usize) -> Option<()> {
        self.buckets.resize(nodes / NODES_PER_BUCKET)
    }

    pub fn len(&self) -> usize {
        self.buckets.len()
    }

    pub fn clear(&self, buckets: Range<usize>) {
        for bucket in &self.buckets[buckets] {
            bucket.prints.store(0, Relaxed);
            bucket.ids.iter().for_each(|id| id.store(Id::EMPTY.0, Relaxed));
        }
    }

    /// The loops over a batch use this, which stays in registers.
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
    /// Also asks for the home bucket's cache line.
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

    #[inline(always)]
    pub fn load_early(self, probes: impl Iterator<Item = Probe>) {
        load_early(probes.map(|probe| self.buckets[probe.home()].prints.load(Relaxed) as u32));
    }

    /// The id that a search will most likely end at. If no print fits, it is that of the last way. It takes no branch.
    #[inline(always)]
    pub fn likely_id(self, probe: Probe) -> Id {
        const LAST_WAY: u64 = 1 << HIGH_BITS.ilog2();
        let bucket = &self.buckets[probe.home()];
        Id(bucket.ids[first_of(ways_with(probe.print(), bucket.prints.load(Relaxed)) | LAST_WAY)].load(Acquire))
    }

    /// The listed id that `is_wanted`. If there is none, it lists the one that `new_id` gives, and returns that.
    /// That is called again each time that another thread is quicker to take a way.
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
            let prints = bucket.prints.load(Relaxed);
            let mut ways = ways_with(probe.print(), prints) | ways_with(0, prints);
            while ways != 0 {
                let way = first_of(ways);
                let listed = Id(bucket.ids[way].load(Acquire));
                if listed.is_empty() {
                    let id = new_id()?;
                    if bucket.fill(way, id, probe.print(), sharing) {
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
    /// Takes a way that was seen vacant. False if another thread was quicker.
    #[inline(always)]
    fn fill(&self, way: usize, id: Id, print: u8, sharing: Sharing) -> bool {
        if sharing == Sharing::Alone {
            self.ids[way].store(id.0, Release);
        } else if self.ids[way].compare_exchange(Id::EMPTY.0, id.0, Release, Relaxed).is_err() {
            return false;
        }
        self.prints.store(self.prints.load(Relaxed) | u64::from(print) << (8 * way), Relaxed);
        true
    }
}
