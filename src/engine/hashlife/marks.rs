//! The mark bitmap: a set of places in an arena.

use crate::kernel::bits::{low_bits, set_bits};

/// How many places one word of the bitmap covers. Threads reserve places a word at a time.
pub(super) const PLACES_PER_WORD: usize = u64::BITS as usize;

/// A bitmap of places, with a count of the set bits. Bit `i` of word `w` stands for place `64 * w + i`.
#[derive(Clone)]
pub(super) struct Marks {
    words: Vec<u64>,
    count: usize,
}

impl Marks {
    /// Returns a bitmap in which only place 0 is marked. That place holds the empty square, which is never freed.
    pub fn new(places: usize) -> Self {
        let mut marks = Self { words: vec![0; places.div_ceil(PLACES_PER_WORD)], count: 0 };
        marks.insert(0);
        marks
    }

    pub fn bytes_for(places: usize) -> usize {
        places / 8
    }

    pub fn words(&self) -> &[u64] {
        &self.words
    }

    /// Returns how many places are marked.
    #[inline]
    pub fn count(&self) -> usize {
        self.count
    }

    #[inline]
    pub fn contains(&self, place: usize) -> bool {
        self.words[place / PLACES_PER_WORD] >> (place % PLACES_PER_WORD) & 1 != 0
    }

    /// Marks a place. Returns false if it was marked already.
    #[inline]
    pub fn insert(&mut self, place: usize) -> bool {
        let is_new = !self.contains(place);
        self.words[place / PLACES_PER_WORD] |= 1 << (place % PLACES_PER_WORD);
        self.count += usize::from(is_new);
        is_new
    }

    /// Returns the marked places, in increasing order.
    pub fn places(&self) -> impl Iterator<Item = usize> {
        let words = self.words.iter().enumerate();
        words.flat_map(|(number, &word)| set_bits(word).map(move |bit| number * PLACES_PER_WORD + bit as usize))
    }

    /// Returns a function that gives the rank of a place: the number of marked places before it.
    pub fn ranks(&self) -> impl Fn(usize) -> usize {
        let count_on = |count: &mut u32, word: &u64| Some(std::mem::replace(count, *count + word.count_ones()));
        let before_word: Vec<u32> = self.words.iter().scan(0, count_on).collect();
        move |place| {
            let (word, bit) = (place / PLACES_PER_WORD, place % PLACES_PER_WORD);
            (before_word[word] + (self.words[word] & low_bits(bit as i64)).count_ones()) as usize
        }
    }

    /// Extends the bitmap to cover `places` places. The new ones are not marked.
    pub fn grow(&mut self, places: usize) {
        self.words.resize(places.div_ceil(PLACES_PER_WORD), 0);
    }
}
