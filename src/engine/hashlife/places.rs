//! Handing out the free places of a list to many threads, a word of them at a time.
//!
//! ~~~text
//!            word 0     word 1     word 2     word 3
//! survivors  1111..01   0010..00   1101..11   0000..00     1: kept by the last collection
//!            \_allotted_/\_allotted/^ next_word             0: free, for whoever is allotted the word
//! ~~~
//!
//! Between two collections, no place is handed out twice.

use super::marks::{Marks, PLACES_PER_WORD};
use crate::platform::sync::SharedCounter;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

/// Names one list between two of its collections. No two are equal, but for the default.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Lease(u64);

impl Lease {
    fn new() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        Self(NEXT.fetch_add(1, Relaxed))
    }
}

/// The free places of one word, which one thread may fill. It lapses in a collection.
#[derive(Default)]
pub(super) struct Allotment {
    lease: Lease,
    first_place: usize,
    /// Bit i is set if `first_place + i` is still free.
    free: u64,
}

pub(super) struct Places {
    /// The places that the last collection kept.
    survivors: Marks,
    /// The next word of `survivors` to allot.
    next_word: SharedCounter,
    /// How many places have been allotted since.
    allotted: SharedCounter,
    lease: Lease,
}

impl Places {
    /// All are free but the `survivors`.
    pub fn around(survivors: Marks) -> Self {
        Self { survivors, next_word: SharedCounter::default(), allotted: SharedCounter::default(), lease: Lease::new() }
    }

    /// With the marks that a collection makes beside its own.
    pub fn bytes_for(places: usize) -> usize {
        2 * Marks::bytes_for(places)
    }

    pub fn capacity(&self) -> usize {
        self.survivors.words().len() * PLACES_PER_WORD
    }

    /// Since the last collection.
    pub fn allotted(&self) -> usize {
        self.allotted.0.load(Relaxed)
    }

    /// The places that are filled or allotted.
    pub fn used(&self) -> usize {
        self.survivors.count() + self.allotted()
    }

    /// No place from here on is used. Their memory may never have been touched.
    pub fn end(&self) -> usize {
        let kept_words = self.survivors.words().iter().rposition(|&word| word != 0).map_or(0, |last| last + 1);
        kept_words.max(self.next_word.0.load(Relaxed)) * PLACES_PER_WORD
    }

    /// The next place of an allotment, which is renewed if it is used up, has lapsed or is of another list.
    /// `None` if no place is free.
    #[inline(always)]
    pub fn take(&self, allotment: &mut Allotment) -> Option<usize> {
        if allotment.free == 0 || allotment.lease != self.lease {
            *allotment = self.allot()?;
        }
        let place = allotment.first_place + allotment.free.trailing_zeros() as usize;
        allotment.free &= allotment.free - 1;
        Some(place)
    }

    #[cold]
    fn allot(&self) -> Option<Allotment> {
        let words = self.survivors.words();
        loop {
            let advance = |word: usize| (word < words.len()).then_some(word + 1);
            let word = self.next_word.0.fetch_update(Relaxed, Relaxed, advance).ok()?;
            let free = !words[word];
            if free != 0 {
                self.allotted.0.fetch_add(free.count_ones() as usize, Relaxed);
                return Some(Allotment { lease: self.lease, first_place: word * PLACES_PER_WORD, free });
            }
        }
    }

    pub fn grow(&mut self, places: usize) {
        self.survivors.grow(places);
    }
}

#[test]
fn small_allotment_lapses_in_a_collection() {
    let mut allotment = Allotment::default();
    assert_eq!(Places::around(Marks::new(64)).take(&mut allotment), Some(1));
    // Place 2 would have been next, but has survived.
    let mut survivors = Marks::new(64);
    assert!(survivors.insert(1) && survivors.insert(2));
    assert_eq!(Places::around(survivors).take(&mut allotment), Some(3));
}
