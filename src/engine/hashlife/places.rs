//! The allocator of an arena. Each thread reserves the free places of one bitmap word at a time, as a thread-local
//! allocation buffer.
//!
//! ~~~text
//!            word 0     word 1     word 2     word 3
//! survivors  1111..01   0010..00   1101..11   0000..00     1: kept by the last collection
//!            \_reserved_/\_reserved/^ next_word             0: free, for the thread that reserves the word
//! ~~~
//!
//! Between two garbage collections, no place is handed out twice.

use super::marks::{Marks, PLACES_PER_WORD};
use crate::platform::pages::{Blank, Pages};
use crate::platform::sync::SharedCounter;
use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

/// Identifies one arena between two of its collections, so that a stale reservation can be detected. Each new epoch is
/// unique in the process, and differs from the default.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Epoch(u64);

impl Epoch {
    fn new() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        Self(NEXT.fetch_add(1, Relaxed))
    }
}

/// The free places of one bitmap word, which one thread alone may fill. A collection makes the reservation invalid.
#[derive(Default)]
pub(super) struct Reservation {
    epoch: Epoch,
    first_place: usize,
    /// Bit i is set if `first_place + i` is still free.
    free: u64,
}

/// Tracks which places of one arena are free, and hands them out.
pub(super) struct Places {
    /// The places that the last collection kept.
    survivors: Marks,
    /// The next word of `survivors` to reserve.
    next_word: SharedCounter,
    /// How many places have been reserved since the last collection.
    reserved: SharedCounter,
    /// The end of the places whose memory has been populated ahead of need.
    populated: SharedCounter,
    epoch: Epoch,
}

impl Places {
    /// Starts a new epoch, in which all places are free but the `survivors`.
    pub fn with_survivors(survivors: Marks) -> Self {
        Self {
            survivors,
            next_word: SharedCounter::default(),
            reserved: SharedCounter::default(),
            populated: SharedCounter::default(),
            epoch: Epoch::new(),
        }
    }

    /// Returns the memory for two bitmaps: the allocator's own, and the one that a collection marks beside it.
    pub fn bytes_for(places: usize) -> usize {
        2 * Marks::bytes_for(places)
    }

    pub fn capacity(&self) -> usize {
        self.survivors.words().len() * PLACES_PER_WORD
    }

    /// Returns how many places have been reserved since the last collection.
    pub fn reserved(&self) -> usize {
        self.reserved.0.load(Relaxed)
    }

    /// Returns how many places are filled or reserved.
    pub fn used(&self) -> usize {
        self.survivors.count() + self.reserved()
    }

    /// Returns the end of the arena's used part. The memory beyond it may never have been touched.
    pub fn end(&self) -> usize {
        let kept_words = self.survivors.words().iter().rposition(|&word| word != 0).map_or(0, |last| last + 1);
        kept_words.max(self.next_word.0.load(Relaxed)) * PLACES_PER_WORD
    }

    /// Returns the places that will be reserved next in an arena of `T`, if it is time to populate their memory.
    pub fn due_to_populate<T>(&self) -> Option<Range<usize>> {
        /// A huge page. Populating stays between one and two of these ahead, which is some milliseconds of work.
        const BYTES_AHEAD: usize = 2 << 20;
        let (ahead, in_use) = (BYTES_AHEAD / size_of::<T>(), self.next_word.0.load(Relaxed) * PLACES_PER_WORD);
        let start = self.populated.0.load(Relaxed).max(in_use);
        // A small arena is left alone, since that would be a large part of it.
        (ahead < in_use && start < self.capacity().min(in_use + ahead)).then_some(start..start + ahead)
    }

    /// Populates the memory of the places in the arena's `list` for which that is due.
    pub fn populate_ahead<T: Blank>(&self, list: &Pages<T>) {
        if let Some(places) = self.due_to_populate::<T>() {
            self.populated.0.store(places.end, Relaxed);
            list.populate(places);
        }
    }

    /// Takes the next place of a reservation, first renewing the reservation if it is used up, stale or from another
    /// arena. Returns `None` if no place is free.
    #[inline(always)]
    pub fn take(&self, reservation: &mut Reservation) -> Option<usize> {
        if reservation.free == 0 || reservation.epoch != self.epoch {
            *reservation = self.reserve()?;
        }
        let place = reservation.first_place + reservation.free.trailing_zeros() as usize;
        reservation.free &= reservation.free - 1;
        Some(place)
    }

    /// Reserves the next bitmap word that has a free place. Returns `None` if there is none.
    #[cold]
    fn reserve(&self) -> Option<Reservation> {
        let words = self.survivors.words();
        loop {
            let advance = |word: usize| (word < words.len()).then_some(word + 1);
            let word = self.next_word.0.fetch_update(Relaxed, Relaxed, advance).ok()?;
            let free = !words[word];
            if free != 0 {
                self.reserved.0.fetch_add(free.count_ones() as usize, Relaxed);
                return Some(Reservation { epoch: self.epoch, first_place: word * PLACES_PER_WORD, free });
            }
        }
    }

    pub fn grow(&mut self, places: usize) {
        self.survivors.grow(places);
    }
}

#[test]
fn small_reservation_lapses_in_a_collection() {
    let mut reservation = Reservation::default();
    assert_eq!(Places::with_survivors(Marks::new(64)).take(&mut reservation), Some(1));
    // Place 2 would have been next, but has survived.
    let mut survivors = Marks::new(64);
    assert!(survivors.insert(1) && survivors.insert(2));
    assert_eq!(Places::with_survivors(survivors).take(&mut reservation), Some(3));
}
