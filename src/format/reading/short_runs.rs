//! The fast path for dense RLE, which decodes runs into a 64-bit word of cells at a time.
//!
//! In a soup, what comes next cannot be guessed, and a branch for each letter would take most of the time.

use std::hint::select_unpredictable;

/// The longest run whose count has one digit.
const LONGEST_RUN: u32 = 9;

/// Consecutive runs of `b` and `o` from one row, decoded into a bitmap.
pub(crate) struct ShortRuns {
    /// The length of the runs' text, in bytes.
    pub length: usize,
    /// The cells, with the leftmost in bit 0.
    pub cells: u64,
    /// How many cells the runs cover, dead ones included.
    pub width: u32,
}

/// The lookup table's entry for one byte of RLE. Masks take the place of branches.
#[derive(Clone, Copy)]
struct ByteClass {
    /// A mask with all bits set for `b` and `o`, and none otherwise.
    is_tag: u8,
    /// A mask with all bits set for `o`, and none otherwise.
    is_alive: u8,
    /// The next run's length minus one for the digits 2 to 9, and 0 for any other byte.
    extra_cells: u8,
    /// Whether the fast path handles this byte. The full reader takes all others, including line ends.
    is_plain: bool,
}

const BYTE_CLASSES: [ByteClass; 256] = {
    const NOTHING: ByteClass = ByteClass { is_tag: 0, is_alive: 0, extra_cells: 0, is_plain: true };
    let mut classes = [ByteClass { is_plain: false, ..NOTHING }; 256];
    classes[b'b' as usize] = ByteClass { is_tag: u8::MAX, ..NOTHING };
    classes[b'o' as usize] = ByteClass { is_tag: u8::MAX, is_alive: u8::MAX, ..NOTHING };
    let mut digit = b'2';
    while digit <= b'9' {
        classes[digit as usize] = ByteClass { extra_cells: digit - b'1', ..NOTHING };
        digit += 1;
    }
    classes
};

impl ShortRuns {
    /// Decodes as many runs with one-digit counts as fit in a word. Returns `None` if `text` starts with no such run.
    #[inline]
    pub fn at_start_of(text: &[u8]) -> Option<Self> {
        let mut runs = Self { length: 0, cells: 0, width: 0 };
        let mut extra_cells = 0;
        for (at, &byte) in text.iter().enumerate() {
            let class = BYTE_CLASSES[usize::from(byte)];
            let is_second_digit = extra_cells.min(class.extra_cells) != 0;
            if !class.is_plain || is_second_digit || runs.width > u64::BITS - LONGEST_RUN {
                break;
            }
            runs.cells |= ((1 << ((extra_cells + 1) & class.is_alive)) - 1) << runs.width;
            runs.width += u32::from((extra_cells + 1) & class.is_tag);
            runs.length = select_unpredictable(class.is_tag != 0, at + 1, runs.length);
            extra_cells = (extra_cells | class.extra_cells) & !class.is_tag;
        }
        (runs.length > 0).then_some(runs)
    }
}
