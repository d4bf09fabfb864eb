//! From a cell's state and total to its next state.

use super::lanes::{BAND, Band, Lane};
use crate::rule::Counts;

/// With more intervals than this, a search for each cell is quicker than a pass for each interval.
const MOST_PASSES: usize = 64;

/// What a rule does in generations of one parity.
pub(super) struct Fates {
    /// The totals of births and of survivals.
    pub lives: [Counts; 2],
    /// No total is lower.
    pub least_total: i64,
    pub last_state: u8,
}

impl Fates {
    #[inline(always)]
    pub fn decide<W: Lane>(&self, states: &Band<u8>, totals: &Band<W>, next: &mut Band<u8>) {
        self.find_living(states, totals, next);
        if self.last_state > 1 {
            for at in 0..BAND {
                let state = states[at];
                let older = if state == self.last_state || state == 0 { 0 } else { state.wrapping_add(1) };
                next[at] = if next[at] != 0 && state <= 1 { 1 } else { older };
            }
        }
    }

    /// Writes 1 for each birth and survival, as if no cell were dying.
    #[inline(always)]
    fn find_living<W: Lane>(&self, states: &Band<u8>, totals: &Band<W>, lives: &mut Band<u8>) {
        let passes = self.lives[0].intervals().len().max(self.lives[1].intervals().len());
        if passes > MOST_PASSES {
            for at in 0..BAND {
                let total = self.least_total + totals[at].minus(W::wrapped(self.least_total)).unsigned();
                lives[at] = self.lives[usize::from(states[at] != 0)].contains(total).into();
            }
            return;
        }
        test(self.intervals(0), states, totals, lives, |_, is_within| is_within);
        for pass in 1..passes {
            test(self.intervals(pass), states, totals, lives, |so_far, is_within| so_far | is_within);
        }
    }

    /// For the births' interval with this number and for the survivals': what to take from a total so that the interval
    /// starts at the least signed number, and where it then ends.
    #[inline(always)]
    fn intervals<W: Lane>(&self, number: usize) -> [[W; 2]; 2] {
        self.lives.each_ref().map(|counts| {
            let [first, last] = counts.intervals().get(number).copied().unwrap_or([0, -1]);
            let least = -1 << (8 * size_of::<W>() - 1);
            [W::wrapped(first - least), W::wrapped(least + last + 1 - first)]
        })
    }
}

#[inline(always)]
fn test<W: Lane>(
    [[birth_shift, birth_end], [survival_shift, survival_end]]: [[W; 2]; 2],
    states: &Band<u8>,
    totals: &Band<W>,
    lives: &mut Band<u8>,
    join: impl Fn(u8, u8) -> u8,
) {
    for at in 0..BAND {
        let is_born = totals[at].minus(birth_shift).is_below(birth_end);
        let survives = totals[at].minus(survival_shift).is_below(survival_end);
        let is_empty = states[at] == 0;
        lives[at] = join(lives[at], ((is_empty & is_born) | (!is_empty & survives)).into());
    }
}
