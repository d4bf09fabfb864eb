//! Where squares live. Threads fill free places at once, and a square never moves or changes.
//!
//! ~~~text
//!            word 0     word 1     word 2     word 3
//! survivors  1111..01   0010..00   1101..11   0000..00     1: kept by the last collection
//!            \_allotted_/\_allotted/^ next_word             0: free, for whoever is allotted the word
//! ~~~
//!
//! No id and no allotment, however wrong, can make a data race, because of two checks:
//!
//! - A place is written only through the one [`Allotment`] that holds it, which then gives it up.
//! - A place is read only once its flag says that the writing is over.
//!
//! Only a collection, which has `&mut`, makes a place free again.

use super::marks::{Marks, PLACES_PER_WORD};
use crate::platform::pages::{Blank, Pages};
use crate::platform::prefetch::{CACHE_LINE, prefetch};
use crate::platform::sync::{AtomicBool, SharedCounter};
use std::cell::UnsafeCell;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

/// Names one arena between two of its collections. No two are equal, but for the default.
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

impl Allotment {
    pub fn free_places(&self) -> usize {
        self.free.count_ones() as usize
    }
}

pub(super) struct Arena<T> {
    places: Pages<UnsafeCell<T>>,
    /// A byte for each place, so that those of one allotment have a cache line to themselves.
    is_filled: Pages<AtomicBool>,
    /// The places that the last collection kept.
    survivors: Marks,
    /// The next word of `survivors` to allot.
    next_word: SharedCounter,
    lease: Lease,
}

// SAFETY: `fill` and `get` never touch one place at the same time, as each explains.
unsafe impl<T: Send + Sync> Sync for Arena<T> {}

impl<T: Blank + Copy> Arena<T> {
    /// Place 0 holds the empty square from the start. `None` if the system has no memory.
    pub fn with_capacity(places: usize) -> Option<Self> {
        let places = places.next_multiple_of(PLACES_PER_WORD);
        let arena = Self {
            places: Pages::new(places)?,
            is_filled: Pages::new(places)?,
            survivors: Marks::new(places),
            next_word: SharedCounter::default(),
            lease: Lease::new(),
        };
        arena.is_filled[0].store(true, Relaxed);
        Some(arena)
    }

    /// With its flags, its marks, and the marks that a collection makes beside them.
    pub fn bytes_for(&self, places: usize) -> usize {
        let places = places.next_multiple_of(PLACES_PER_WORD);
        Pages::<T>::mapped_bytes(places) + Pages::<AtomicBool>::mapped_bytes(places) + 2 * Marks::bytes_for(places)
    }

    pub fn capacity(&self) -> usize {
        self.places.len()
    }

    /// The places that are filled or allotted.
    pub fn used(&self) -> usize {
        let words_left = &self.survivors.words()[self.next_word.0.load(Relaxed)..];
        let free: usize = words_left.iter().map(|word| word.count_zeros() as usize).sum();
        self.capacity() - free
    }

    /// Panics if the place is free.
    #[inline(always)]
    pub fn get(&self, place: usize) -> &T {
        assert!(self.is_filled[place].load(Acquire), "an id names a free place");
        // SAFETY: the flag was set after the one write to this place, and the load has seen that write. No
        // allotment holds the place any more, and none can before `keep_only`, which ends this borrow.
        unsafe { &*self.places[place].get() }
    }

    /// Puts a square in the next place of an allotment, and returns that place. `None` if the allotment is
    /// used up, has lapsed or is of another arena.
    #[inline(always)]
    pub fn fill(&self, allotment: &mut Allotment, square: &T) -> Option<usize> {
        if allotment.free == 0 || allotment.lease != self.lease {
            return None;
        }
        let place = allotment.first_place + allotment.free.trailing_zeros() as usize;
        allotment.free &= allotment.free - 1;
        // SAFETY: under this lease `allot` gave the place out once, and the allotment, which cannot be copied,
        // has just given it up. So nothing else writes it. It was free, so its flag keeps readers away.
        unsafe { *self.places[place].get() = *square };
        self.is_filled[place].store(true, Release);
        Some(place)
    }

    #[inline(always)]
    pub fn prefetch(&self, place: usize) {
        prefetch(self.is_filled.as_ptr().wrapping_add(place));
        let start = self.places.as_ptr().wrapping_add(place);
        for offset in (0..size_of::<T>()).step_by(CACHE_LINE) {
            prefetch(start.wrapping_byte_add(offset));
        }
    }

    /// Gives out the next word that has a free place. `None` if the arena is full.
    pub fn allot(&self) -> Option<Allotment> {
        let words = self.survivors.words();
        loop {
            let advance = |word: usize| (word < words.len()).then_some(word + 1);
            let word = self.next_word.0.fetch_update(Relaxed, Relaxed, advance).ok()?;
            if words[word] != u64::MAX {
                return Some(Allotment { lease: self.lease, first_place: word * PLACES_PER_WORD, free: !words[word] });
            }
        }
    }

    /// `None` if the system has no memory.
    pub fn grow(&mut self, places: usize) -> Option<()> {
        let places = places.next_multiple_of(PLACES_PER_WORD).max(self.is_filled.len());
        self.is_filled.resize(places)?;
        self.places.resize(places)?;
        self.survivors.grow(places);
        Some(())
    }

    /// Frees every place but the marked ones. All allotments lapse.
    pub fn keep_only(&mut self, survivors: Marks) {
        assert_eq!(survivors.words().len(), self.survivors.words().len());
        for (flags, word) in self.is_filled.chunks(PLACES_PER_WORD).zip(survivors.words()) {
            for (bit, is_filled) in flags.iter().enumerate() {
                is_filled.store(word >> bit & 1 != 0, Relaxed);
            }
        }
        self.survivors = survivors;
        self.next_word = SharedCounter::default();
        self.lease = Lease::new();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_arena_refuses_an_allotment_that_is_not_its_own() {
        let [mut arena, other] = [(); 2].map(|()| Arena::<u64>::with_capacity(64).unwrap());
        let mut allotment = arena.allot().unwrap();
        assert_eq!(other.fill(&mut allotment, &5), None);
        assert_eq!(arena.fill(&mut allotment, &5).map(|place| arena.get(place)), Some(&5));
        arena.keep_only(Marks::new(64));
        assert_eq!(arena.fill(&mut allotment, &6), None);
    }

    #[test]
    #[should_panic = "a free place"]
    fn small_arena_refuses_to_read_a_freed_place() {
        let mut arena = Arena::<u64>::with_capacity(64).unwrap();
        let place = arena.fill(&mut arena.allot().unwrap(), &5).unwrap();
        arena.keep_only(Marks::new(64));
        arena.get(place);
    }
}
