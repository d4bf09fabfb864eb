//! Reading the runs of a dense RLE a word of cells at a time.
//!
//! In a soup, what comes next cannot be guessed, and a branch for each letter would take most of the time.

use std::hint::select_unpredictable;

/// The longest run whose count has one digit.
const LONGEST_RUN: u32 = 9;

/// Some whole runs of `b` and `o` in one row.
pub(crate) struct ShortRuns {
    /// Of their text, in bytes.
    pub length: usize,
    /// Bit 0 is the first.
    pub cells: u64,
    pub width: u32,
}

/// What a byte does.
#[derive(Clone, Copy)]
struct Meaning {
    /// All set for `b` and `o`.
    is_tag: u8,
    /// All set for `o`.
    is_alive: u8,
    /// How much longer than one cell it makes the next run. It is 0 for all but the digits from 2 on.
    more: u8,
    /// False for what the full reader has to look at, line ends among it.
    is_plain: bool,
}

const MEANINGS: [Meaning; 256] = {
    const NOTHING: Meaning = Meaning { is_tag: 0, is_alive: 0, more: 0, is_plain: true };
    let mut meanings = [Meaning { is_plain: false, ..NOTHING }; 256];
    meanings[b'b' as usize] = Meaning { is_tag: u8::MAX, ..NOTHING };
    meanings[b'o' as usize] = Meaning { is_tag: u8::MAX, is_alive: u8::MAX, ..NOTHING };
    let mut digit = b'2';
    while digit <= b'9' {
        meanings[digit as usize] = Meaning { more: digit - b'1', ..NOTHING };
        digit += 1;
    }
    meanings
};

impl ShortRuns {
    /// As many as fit a word and have counts of one digit. `None` if there is not one.
    #[inline]
    pub fn at_start_of(text: &[u8]) -> Option<Self> {
        let mut runs = Self { length: 0, cells: 0, width: 0 };
        let mut more = 0;
        for (at, &byte) in text.iter().enumerate() {
            let meaning = MEANINGS[usize::from(byte)];
            let is_second_digit = more.min(meaning.more) != 0;
            if !meaning.is_plain || is_second_digit || runs.width > u64::BITS - LONGEST_RUN {
                break;
            }
            runs.cells |= ((1 << ((more + 1) & meaning.is_alive)) - 1) << runs.width;
            runs.width += u32::from((more + 1) & meaning.is_tag);
            runs.length = select_unpredictable(meaning.is_tag != 0, at + 1, runs.length);
            more = (more | meaning.more) & !meaning.is_tag;
        }
        (runs.length > 0).then_some(runs)
    }
}
