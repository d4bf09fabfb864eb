//! Where squares live. Threads fill free places at once, and a square never moves or changes.

use super::table::Counter;
use crate::engine::pages::Pages;
use bytemuck::Zeroable;
use std::cell::UnsafeCell;
use std::sync::atomic::Ordering;

/// A bit for each place in an arena.
pub(super) struct Marks {
    words: Vec<u64>,
    pub count: usize,
}

impl Marks {
    /// Place 0 is the empty square, which is always there.
    pub fn new(places: usize) -> Self {
        let mut marks = Self { words: vec![0; places.div_ceil(64)], count: 0 };
        marks.insert(0);
        marks
    }

    #[inline]
    pub fn contains(&self, index: usize) -> bool {
        self.words[index / 64] >> (index % 64) & 1 != 0
    }

    /// False if it was marked already.
    #[inline]
    pub fn insert(&mut self, index: usize) -> bool {
        let is_new = !self.contains(index);
        self.words[index / 64] |= 1 << (index % 64);
        self.count += usize::from(is_new);
        is_new
    }
}

/// The free places, among 64 in a row, that one thread has claimed. It lapses in a collection.
#[derive(Default)]
pub(super) struct Claim {
    first: usize,
    free: u64,
}

impl Claim {
    pub fn places(&self) -> usize {
        self.free.count_ones() as usize
    }

    #[inline(always)]
    pub fn is_used_up(&self) -> bool {
        self.free == 0
    }

    /// Gives up the place that [`Arena::write`] filled, now that others may read it.
    #[inline(always)]
    pub fn publish(&mut self) {
        self.free &= self.free - 1;
    }
}

#[derive(Zeroable)]
#[repr(transparent)]
struct Place<T>(UnsafeCell<T>);

// SAFETY: a place is written only by the thread that claimed it, and only before its id is
// published with a release store to the index. Other threads learn ids by acquire loads alone.
unsafe impl<T: Send + Sync> Sync for Place<T> {}

pub(super) struct Arena<T> {
    places: Pages<Place<T>>,
    /// The places that survived the last collection.
    taken: Marks,
    /// The next 64 places to hand out.
    next_word: Counter,
}

impl<T: Zeroable + Copy> Arena<T> {
    pub fn with_capacity(places: usize) -> Option<Self> {
        let places = places.next_multiple_of(64);
        Some(Self { places: Pages::new(places)?, taken: Marks::new(places), next_word: Counter::default() })
    }

    /// With two sets of marks.
    pub fn bytes_for(places: usize) -> usize {
        Pages::<T>::mapped_bytes(places.next_multiple_of(64)) + places / 4
    }

    pub fn capacity(&self) -> usize {
        self.places.len()
    }

    pub fn used(&self) -> usize {
        let unclaimed = self.taken.words.get(self.next_word.0.load(Ordering::Relaxed)..).unwrap_or_default();
        self.capacity() - unclaimed.iter().map(|word| word.count_zeros() as usize).sum::<usize>()
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> &T {
        // SAFETY: ids name published places, which nothing writes until a collection has `&mut`.
        unsafe { &*self.places[index].0.get() }
    }

    #[inline(always)]
    pub fn address(&self, index: usize) -> *const T {
        self.places.as_ptr().wrapping_add(index).cast()
    }

    /// `None` if the arena is full.
    pub fn claim(&self) -> Option<Claim> {
        loop {
            let next = |word: usize| (word < self.taken.words.len()).then_some(word + 1);
            let word = self.next_word.0.fetch_update(Ordering::Relaxed, Ordering::Relaxed, next).ok()?;
            if self.taken.words[word] != u64::MAX {
                return Some(Claim { first: 64 * word, free: !self.taken.words[word] });
            }
        }
    }

    /// Fills the next place of a claim on this arena, and returns its index.
    #[inline(always)]
    pub fn write(&self, claim: &mut Claim, value: &T) -> usize {
        assert!(!claim.is_used_up());
        let index = claim.first + claim.free.trailing_zeros() as usize;
        // SAFETY: each place is claimed once between collections, and no id names this one yet.
        unsafe { *self.places[index].0.get() = *value };
        index
    }

    pub fn grow(&mut self, places: usize) -> Option<()> {
        self.places.resize(places.next_multiple_of(64))?;
        self.taken.words.resize(self.places.len() / 64, 0);
        Some(())
    }

    /// Frees every place but the marked ones.
    pub fn keep_only(&mut self, marks: Marks) {
        (self.taken, self.next_word) = (marks, Counter::default());
    }
}
