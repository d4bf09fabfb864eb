//! A set of places in an arena.

/// The places that one word of marks stands for. Threads are allotted places a word at a time.
pub(super) const PLACES_PER_WORD: usize = u64::BITS as usize;

/// Bit `i` of word `w` stands for place `64 * w + i`.
pub(super) struct Marks {
    words: Vec<u64>,
    count: usize,
}

impl Marks {
    /// Only place 0 is marked. That is the empty square, which is always there.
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

    /// How many places are marked.
    #[inline]
    pub fn count(&self) -> usize {
        self.count
    }

    #[inline]
    pub fn contains(&self, place: usize) -> bool {
        self.words[place / PLACES_PER_WORD] >> (place % PLACES_PER_WORD) & 1 != 0
    }

    /// False if it was marked already.
    #[inline]
    pub fn insert(&mut self, place: usize) -> bool {
        let is_new = !self.contains(place);
        self.words[place / PLACES_PER_WORD] |= 1 << (place % PLACES_PER_WORD);
        self.count += usize::from(is_new);
        is_new
    }

    /// The new places are not marked.
    pub fn grow(&mut self, places: usize) {
        self.words.resize(places.div_ceil(PLACES_PER_WORD), 0);
    }
}
