//! Where squares live. Threads fill free places at once, and a square never moves or changes.
//!
//! ~~~text
//!            word 0     word 1     word 2     word 3
//! survivors  1111..01   0010..00   1101..11   0000..00     1: kept by the last collection
//!            \_claimed_/\_claimed_/^ next_word              0: free, for whoever claims the word
//! ~~~
//!
//! Squares are held as atomic words, so no id and no claim, however wrong, can make a data race.
//! Relaxed loads and stores are plain moves. They are enough, since a thread only learns an id from
//! the index or the memo, by an acquire load of what was released after the square was written.

use super::marks::{Marks, PLACES_PER_WORD};
use crate::platform::pages::{Blank, Pages};
use crate::platform::prefetch::{CACHE_LINE, prefetch};
use crate::platform::sync::{AtomicU64, SharedCounter};
use std::sync::atomic::Ordering::Relaxed;

/// The free places of one word, which one thread may fill. It lapses in a collection.
#[derive(Default)]
pub(super) struct Claim {
    first_place: usize,
    /// Bit i is set if `first_place + i` is still free.
    free: u64,
}

impl Claim {
    pub fn free_places(&self) -> usize {
        self.free.count_ones() as usize
    }

    #[inline(always)]
    pub fn is_used_up(&self) -> bool {
        self.free == 0
    }

    /// The place to fill next. The claim must not be used up.
    #[inline(always)]
    pub fn next_place(&self) -> usize {
        self.first_place + self.free.trailing_zeros() as usize
    }

    /// Gives up the next place, now that other threads may read it.
    #[inline(always)]
    pub fn use_next_place(&mut self) {
        self.free &= self.free - 1;
    }
}

/// Holds squares of `WORDS` words each.
pub(super) struct Arena<const WORDS: usize> {
    places: Pages<[AtomicU64; WORDS]>,
    /// The places that the last collection kept.
    survivors: Marks,
    /// The next word of `survivors` to hand out.
    next_word: SharedCounter,
}

impl<const WORDS: usize> Arena<WORDS>
where
    [AtomicU64; WORDS]: Blank,
{
    /// `None` if the system has no memory.
    pub fn with_capacity(places: usize) -> Option<Self> {
        let places = places.next_multiple_of(PLACES_PER_WORD);
        Some(Self { places: Pages::new(places)?, survivors: Marks::new(places), next_word: SharedCounter::default() })
    }

    /// With its own marks, and those that a collection makes beside them.
    pub fn bytes_for(&self, places: usize) -> usize {
        let squares = Pages::<[AtomicU64; WORDS]>::mapped_bytes(places.next_multiple_of(PLACES_PER_WORD));
        squares + 2 * Marks::bytes_for(places)
    }

    /// `None` if the system has no memory.
    pub fn grow(&mut self, places: usize) -> Option<()> {
        self.places.resize(places.next_multiple_of(PLACES_PER_WORD))?;
        self.survivors.grow(self.places.len());
        Some(())
    }
}

impl<const WORDS: usize> Arena<WORDS> {
    pub fn capacity(&self) -> usize {
        self.places.len()
    }

    /// The places that are filled or claimed.
    pub fn used(&self) -> usize {
        let unclaimed_words = &self.survivors.words()[self.next_word.0.load(Relaxed)..];
        let free: usize = unclaimed_words.iter().map(|word| word.count_zeros() as usize).sum();
        self.capacity() - free
    }

    #[inline(always)]
    pub fn read(&self, place: usize) -> [u64; WORDS] {
        let mut words = [0; WORDS];
        for (word, stored) in words.iter_mut().zip(&self.places[place]) {
            *word = stored.load(Relaxed);
        }
        words
    }

    /// Whether a place holds these words. It reads them all, which is quicker than branching on each.
    #[inline(always)]
    pub fn holds(&self, place: usize, words: &[u64; WORDS]) -> bool {
        let mut differences = 0;
        for (word, stored) in words.iter().zip(&self.places[place]) {
            differences |= word ^ stored.load(Relaxed);
        }
        differences == 0
    }

    /// Fills a place that the caller has claimed.
    #[inline(always)]
    pub fn write(&self, place: usize, words: &[u64; WORDS]) {
        for (&word, stored) in words.iter().zip(&self.places[place]) {
            stored.store(word, Relaxed);
        }
    }

    #[inline(always)]
    pub fn prefetch(&self, place: usize) {
        let start = self.places.as_ptr().wrapping_add(place);
        for offset in (0..WORDS * size_of::<u64>()).step_by(CACHE_LINE) {
            prefetch(start.wrapping_byte_add(offset));
        }
    }

    /// Claims the next word that has a free place. `None` if the arena is full.
    pub fn claim(&self) -> Option<Claim> {
        let words = self.survivors.words();
        loop {
            let advance = |word: usize| (word < words.len()).then_some(word + 1);
            let word = self.next_word.0.fetch_update(Relaxed, Relaxed, advance).ok()?;
            let claim = Claim { first_place: word * PLACES_PER_WORD, free: !words[word] };
            if !claim.is_used_up() {
                return Some(claim);
            }
        }
    }

    /// Frees every place but the marked ones. All claims lapse.
    pub fn keep_only(&mut self, survivors: Marks) {
        self.survivors = survivors;
        self.next_word = SharedCounter::default();
    }
}
