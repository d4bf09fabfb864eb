//! Decides each cell's next state from its state and its total.

use super::lanes::{CHUNK, Chunk, Lane};
use crate::rule::Counts;

/// If a rule has more intervals of totals than this, a binary search for each cell is faster than a pass over the chunk
/// for each interval.
const MOST_PASSES: usize = 64;

/// A rule's transitions for steps from even generations, or from odd ones. The two differ only under B0.
pub(super) struct Fates {
    /// The totals at which a cell is born, and those at which it survives.
    pub lives: [Counts; 2],
    /// The lowest possible total, which is needed to recover a total from a lane that has wrapped.
    pub least_total: i64,
    pub last_state: u8,
}

impl Fates {
    /// Writes the next state of each cell of a chunk to `next`.
    #[inline(always)]
    pub fn decide<W: Lane>(&self, states: &Chunk<u8>, totals: &Chunk<W>, next: &mut Chunk<u8>) {
        self.find_living(states, totals, next);
        if self.last_state > 1 {
            for at in 0..CHUNK {
                let state = states[at];
                let older = if state == self.last_state || state == 0 { 0 } else { state.wrapping_add(1) };
                next[at] = if next[at] != 0 && state <= 1 { 1 } else { older };
            }
        }
    }

    /// Writes 1 for each birth and survival and 0 for the other cells, treating dying cells like live ones.
    #[inline(always)]
    fn find_living<W: Lane>(&self, states: &Chunk<u8>, totals: &Chunk<W>, lives: &mut Chunk<u8>) {
        let passes = self.lives[0].intervals().len().max(self.lives[1].intervals().len());
        if passes > MOST_PASSES {
            for at in 0..CHUNK {
                let total = self.least_total + totals[at].minus(W::wrapped(self.least_total)).unsigned();
                lives[at] = self.lives[usize::from(states[at] != 0)].contains(total).into();
            }
            return;
        }
        test_intervals(self.intervals(0), states, totals, lives, |_, is_within| is_within);
        for pass in 1..passes {
            test_intervals(self.intervals(pass), states, totals, lives, |so_far, is_within| so_far | is_within);
        }
    }

    /// Returns `[shift, end]` for the birth interval and for the survival interval with this number. Subtracting
    /// `shift` moves the interval's start to the least signed integer, so a total is in the interval exactly if `total
    /// - shift < end`. That is one signed comparison.
    #[inline(always)]
    fn intervals<W: Lane>(&self, number: usize) -> [[W; 2]; 2] {
        self.lives.each_ref().map(|counts| {
            let [first, last] = counts.intervals().get(number).copied().unwrap_or([0, -1]);
            let least = -1 << (8 * size_of::<W>() - 1);
            [W::wrapped(first - least), W::wrapped(least + last + 1 - first)]
        })
    }
}

/// Tests each cell's total against one birth or survival interval, and combines the result into `lives` with `join`.
#[inline(always)]
fn test_intervals<W: Lane>(
    [[birth_shift, birth_end], [survival_shift, survival_end]]: [[W; 2]; 2],
    states: &Chunk<u8>,
    totals: &Chunk<W>,
    lives: &mut Chunk<u8>,
    join: impl Fn(u8, u8) -> u8,
) {
    for at in 0..CHUNK {
        let is_born = totals[at].minus(birth_shift).is_below(birth_end);
        let survives = totals[at].minus(survival_shift).is_below(survival_end);
        let is_empty = states[at] == 0;
        lives[at] = join(lives[at], ((is_empty & is_born) | (!is_empty & survives)).into());
    }
}
