//! The arena that holds each distinct leaf once. Threads add leaves concurrently, and a leaf never moves or changes.
//!
//! Even a wrong id or a stale reservation cannot cause a data race, because of two checks:
//!
//! - A place is written only by the thread that has taken it from [`Places`].
//! - A place is read only once its flag says that the writing is over.
//!
//! Only a collection, which has `&mut`, makes a place free again.

use super::exchange::Sharing;
use super::leaf_index::{IndexEntry, LeafIndex};
use super::marks::{Marks, PLACES_PER_WORD};
use super::places::{Places, Reservation};
use crate::kernel::bits::Leaf;
use crate::pattern::square::Id;
use crate::platform::pages::Pages;
use crate::platform::prefetch::{CACHE_LINE, load_early, prefetch};
use crate::platform::sync::AtomicBool;
use std::cell::UnsafeCell;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

pub(super) struct Leaves {
    /// The arena. A leaf's id gives its position here.
    list: Pages<UnsafeCell<Leaf>>,
    /// Whether each place has been written. A flag is a whole byte, so that the flags of one thread's reservation have
    /// a cache line to themselves.
    is_filled: Pages<AtomicBool>,
    places: Places,
    pub index: LeafIndex,
}

// SAFETY: `store_copy` and `get` never touch one place at the same time, as each explains.
unsafe impl Sync for Leaves {}

impl Leaves {
    /// Allocates room for at least `leaves` leaves. Place 0 holds the empty leaf from the start. Returns `None` if the
    /// system has no memory.
    pub fn with_capacity(leaves: usize) -> Option<Self> {
        let leaves = leaves.next_multiple_of(PLACES_PER_WORD);
        let is_filled = Pages::<AtomicBool>::new(leaves)?;
        is_filled[0].store(true, Relaxed);
        let places = Places::with_survivors(Marks::new(leaves));
        Some(Self { list: Pages::new(leaves)?, is_filled, places, index: LeafIndex::with_capacity(leaves)? })
    }

    /// Returns the memory that a capacity of `leaves` takes, with the flags, the index and the mark bitmaps.
    pub fn bytes_for(leaves: usize) -> usize {
        let leaves = leaves.next_multiple_of(PLACES_PER_WORD);
        let in_list = Pages::<Leaf>::mapped_bytes(leaves) + Pages::<AtomicBool>::mapped_bytes(leaves);
        in_list + LeafIndex::bytes_for(leaves) + Places::bytes_for(leaves)
    }

    pub fn places(&self) -> &Places {
        &self.places
    }

    /// Returns the cells of a leaf. Panics if the id names a free place.
    #[inline(always)]
    pub fn get(&self, id: Id) -> &Leaf {
        assert!(self.is_filled[id.index()].load(Acquire), "an id names a free place");
        // SAFETY: the flag was set after the one write to this place, and the load has seen that write. No thread
        // can take the place again before `keep_only`, which ends this borrow.
        unsafe { &*self.list[id.index()].get() }
    }

    #[inline(always)]
    pub fn prefetch(&self, id: Id) {
        prefetch(self.is_filled.as_ptr().wrapping_add(id.index()));
        let start = self.list.as_ptr().wrapping_add(id.index());
        for offset in (0..size_of::<Leaf>()).step_by(CACHE_LINE) {
            prefetch(start.wrapping_byte_add(offset));
        }
    }

    /// Loads both cache lines of each leaf in WebAssembly, which has no prefetch. Elsewhere it does nothing.
    #[inline(always)]
    pub fn load_early(&self, ids: impl Iterator<Item = Id>) {
        load_early(ids.map(|id| self.get(id).words()).map(|words| (words[0] ^ words[words.len() - 1]) as u32));
    }

    /// Finds a leaf that is not empty, or adds it. Returns its id, or `None` if it is new and the arena is full.
    ///
    /// A thread that does not find the leaf writes it to a place that it has reserved, and then publishes the id in the
    /// vacant slot where its search ended. If another thread fills that slot first, the slot is read again. The winner
    /// may have added the same leaf, and then the loser's copy is never used.
    #[inline(always)]
    pub fn intern(&self, leaf: &Leaf, hash: u32, reservation: &mut Reservation, sharing: Sharing) -> Option<Id> {
        let mut bucket = self.index.home(hash);
        let mut own_copy = None;
        loop {
            let slot = &self.index.buckets[bucket];
            let entry = slot.load();
            if !entry.is_vacant() {
                if entry.hash() == hash && self.get(entry.id()) == leaf {
                    return Some(entry.id());
                }
                bucket = self.index.after(bucket);
                continue;
            }
            let id = match own_copy {
                Some(id) => id,
                None => *own_copy.insert(self.store_copy(leaf, reservation)?),
            };
            if slot.publish(IndexEntry::new(hash, id), sharing) {
                return Some(id);
            }
        }
    }

    /// Writes a leaf to a free place, without indexing it. Returns its id, or `None` if the arena is full.
    #[inline(always)]
    fn store_copy(&self, leaf: &Leaf, reservation: &mut Reservation) -> Option<Id> {
        let place = self.places.take(reservation)?;
        // SAFETY: `take` gives a place out once between two collections, so nothing else writes it. It was free, so
        // its flag keeps readers away.
        unsafe { *self.list[place].get() = *leaf };
        self.is_filled[place].store(true, Release);
        Some(Id::leaf(place))
    }

    pub fn populate_ahead(&self) {
        self.places.populate_ahead(&self.list);
    }

    /// Enlarges the arena and the index to hold `leaves` leaves. Returns `None` if the system has no memory.
    pub fn grow(&mut self, leaves: usize) -> Option<()> {
        let leaves = leaves.next_multiple_of(PLACES_PER_WORD);
        if self
            .is_filled
            .resize(leaves)
            .and_then(|()| self.list.resize(leaves))
            .and_then(|()| self.index.grow(leaves))
            .is_none()
        {
            self.is_filled.truncate(self.places.capacity());
            self.list.truncate(self.places.capacity());
            return None;
        }
        self.places.grow(leaves);
        Some(())
    }

    /// The sweep of a garbage collection: frees every place but the `survivors`. All reservations become invalid.
    pub fn keep_only(&mut self, survivors: Marks) {
        assert_eq!(survivors.words().len() * PLACES_PER_WORD, self.places.capacity());
        for (flags, word) in self.is_filled.chunks(PLACES_PER_WORD).zip(survivors.words()) {
            for (bit, is_filled) in flags.iter().enumerate() {
                is_filled.store(word >> bit & 1 != 0, Relaxed);
            }
        }
        self.index.retain(|entry| survivors.contains(entry.id().index()));
        self.places = Places::with_survivors(survivors);
    }
}

#[test]
#[should_panic = "a free place"]
fn small_list_refuses_to_read_a_freed_place() {
    let mut leaves = Leaves::with_capacity(64).unwrap();
    let id = leaves.store_copy(&Leaf::from_rows(|_| 5), &mut Reservation::default()).unwrap();
    assert_eq!(leaves.get(id).row(0), 5);
    leaves.keep_only(Marks::new(64));
    leaves.get(id);
}

#[test]
fn small_list_is_filled_and_read_by_two_threads() {
    let leaves = Leaves::with_capacity(192).unwrap();
    let fill = |_| {
        let mut reservation = Reservation::default();
        let id_of = |row: u32| {
            let id = leaves.intern(&Leaf::from_rows(|_| row), row, &mut reservation, Sharing::Shared).unwrap();
            assert_eq!(leaves.get(id).row(31), row);
            id
        };
        (1..20).map(id_of).collect::<Vec<_>>()
    };
    let ids = crate::platform::threads::on_each(2, fill);
    assert_eq!(ids[0], ids[1]);
}
