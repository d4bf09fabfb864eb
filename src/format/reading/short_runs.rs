//! The fast path for dense RLE, which decodes runs into a 64-bit word of cells at a time.
//!
//! In a soup, what comes next cannot be guessed, and a branch for each letter would take most of the time. So each byte
//! is looked up twice, as a letter and as the count of the next byte, and one AND of two entries gives a run:
//!
//! ~~~text
//!  31            16 15            8 7             0
//! +----------------+---------------+---------------+    A fault is anything but `b`, `o`, a line's end,
//! | its live cells |    faults     |  its length   |    and a digit from 2 to 9 before `b` or `o`.
//! +----------------+---------------+---------------+
//! ~~~

use std::hint::select_unpredictable;

const LENGTH: u32 = 0xff;
/// The fault of a byte that is no letter, after a digit.
const STRAY_COUNT: u32 = 1 << 8;
/// The fault of a byte that only the full reader handles.
const OTHER_BYTE: u32 = 1 << 9;
const FAULTS: u32 = 0xff00;
const FIRST_CELL: u32 = 16;

/// The bytes of a *block*, which are decoded without a branch. In a soup they have about 43 cells, and seldom over 64.
const BLOCK: usize = 32;

/// Each byte's entries: as the count of the next byte, and as a letter.
const ENTRIES: [[u32; 2]; 256] = {
    const fn count(length: u32) -> u32 {
        ((1 << length) - 1) << FIRST_CELL | OTHER_BYTE | length
    }
    let mut entries = [[count(1), OTHER_BYTE]; 256];
    entries[b'b' as usize][1] = LENGTH;
    entries[b'o' as usize][1] = u32::MAX << FIRST_CELL | LENGTH;
    entries[b'\n' as usize][1] = STRAY_COUNT;
    let mut length = 2;
    while length <= 9 {
        entries[b'0' as usize + length as usize] = [count(length) | STRAY_COUNT, STRAY_COUNT];
        length += 1;
    }
    entries
};

/// Consecutive runs of `b` and `o` from one row, decoded into a bitmap.
#[derive(Clone, Copy, Default)]
pub(crate) struct ShortRuns {
    /// The length of the runs' text, in bytes.
    pub length: usize,
    /// The cells, with the leftmost in bit 0.
    pub cells: u64,
    /// How many cells the runs cover, dead ones included.
    pub width: u32,
}

/// Yields the run that each byte of `text` ends, which has the length 0 unless the byte is a letter.
#[inline(always)]
fn runs_of(text: &[u8]) -> impl Iterator<Item = u32> {
    let [no_count, _] = ENTRIES[0];
    text.iter().scan(no_count, |count, &byte| {
        let [as_count, as_letter] = ENTRIES[usize::from(byte)];
        Some(std::mem::replace(count, as_count) & as_letter)
    })
}

impl ShortRuns {
    /// Decodes runs with one-digit counts, at most as many as fit in a word. Returns `None` if `text` starts with no such
    /// run. `last_length` is the length that the last call decoded, which tells whether the text is dense.
    #[inline]
    pub fn at_start_of(text: &[u8], last_length: usize) -> Option<Self> {
        let block = text.first_chunk().filter(|_| last_length >= BLOCK / 2);
        block.and_then(Self::of_block).or_else(|| Self::up_to_a_fault(text))
    }

    #[inline(always)]
    fn of_block(block: &[u8; BLOCK]) -> Option<Self> {
        // The lengths and the faults are added up together, and neither sum can overflow its byte.
        let (mut cells, mut sums) = (0, 0u32);
        for run in runs_of(block) {
            cells |= u64::from(run >> FIRST_CELL).wrapping_shl(sums);
            sums = sums.wrapping_add(run);
        }
        let length = BLOCK - usize::from(block[BLOCK - 1].is_ascii_digit());
        (1..=u64::BITS).contains(&(sums & (FAULTS | LENGTH))).then_some(Self { length, cells, width: sums & LENGTH })
    }

    #[inline(always)]
    fn up_to_a_fault(text: &[u8]) -> Option<Self> {
        let mut runs = Self::default();
        // Without a limit on the bytes, each of many empty lines would start a look at all the rest.
        for (at, run) in runs_of(text).enumerate().take(2 * BLOCK) {
            if runs.width + (run & (FAULTS | LENGTH)) > u64::BITS {
                break;
            }
            runs.cells |= u64::from(run >> FIRST_CELL).wrapping_shl(runs.width);
            runs.width += run & LENGTH;
            runs.length = select_unpredictable(run & LENGTH != 0, at + 1, runs.length);
        }
        (runs.length > 0).then_some(runs)
    }
}
