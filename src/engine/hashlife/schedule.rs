//! Cutting a run into steps that are powers of two.
//!
//! One long step is quickest, but leaves nothing to show or save until its end. So steps start
//! short, and double for as long as one takes little time beside the run so far.

use num_bigint::BigUint;
use std::time::Duration;

const FIRST_EXPONENT: u32 = 5;
/// A step is short if it takes under this, or under this share of the run so far.
const SHORT: Duration = Duration::from_millis(500);
const SHARE_OF_RUN: u32 = 16;
/// The kernel's own step. Shorter ones need no less memory.
const LEAST_EXPONENT: u32 = 4;

pub(super) struct Schedule {
    longest: u32,
    in_run: Duration,
    in_step: Duration,
}

impl Default for Schedule {
    fn default() -> Self {
        Self { longest: FIRST_EXPONENT, in_run: Duration::ZERO, in_step: Duration::ZERO }
    }
}

impl Schedule {
    /// The next step's exponent. Low bits go first, while the pattern is small. A rule that
    /// `alternates` takes its long steps from even generations only.
    pub fn exponent(&self, remaining: &BigUint, alternates: bool, is_odd: bool) -> u32 {
        let lowest_bit = match alternates {
            true if is_odd => None,
            true => (remaining >> 1u8).trailing_zeros().map(|zeros| zeros + 1),
            false => remaining.trailing_zeros(),
        };
        lowest_bit.unwrap_or(0).min(self.longest.into()) as u32
    }

    pub fn spend(&mut self, time: Duration) {
        self.in_step += time;
    }

    pub fn finish(&mut self, exponent: u32) {
        let taken = std::mem::take(&mut self.in_step);
        self.in_run += taken;
        let short = SHORT.max(self.in_run / SHARE_OF_RUN);
        if taken < short {
            self.longest = self.longest.max(exponent + 1);
        } else if taken > 4 * short {
            self.longest = exponent.saturating_sub(1).max(LEAST_EXPONENT);
        }
    }

    /// Gives up on a step that memory cannot hold. False if no shorter one would help.
    pub fn shorten(&mut self, exponent: u32) -> bool {
        self.longest = exponent.saturating_sub(2).max(LEAST_EXPONENT);
        exponent > LEAST_EXPONENT
    }
}
