//! Cutting a run into steps that are powers of two.
//!
//! One long step is quickest, but leaves nothing to show or save until its end. So steps start short, and keep doubling
//! while each takes little time compared with the run so far.

use super::step::{BASE_LEVEL, Step, full_exponent};
use num_bigint::BigUint;
use std::time::Duration;

/// The exponent of the kernel's full step under a 3x3 rule of two states. Steps are not shortened below it, since
/// shorter ones need hardly less memory.
const KERNEL_EXPONENT: u32 = full_exponent(BASE_LEVEL);
/// The exponent of the first step, which is short enough to end soon on a pattern of any size.
const FIRST_EXPONENT: u32 = KERNEL_EXPONENT + 1;
/// A step is quick if it takes less than this, which nobody minds losing to an early stop. A quick step lets the next
/// one be twice as long.
const QUICK: Duration = Duration::from_millis(500);
/// A step is also quick if the run so far took this many times as long.
const RUN_PER_QUICK_STEP: u32 = 16;
/// A step is slow if it takes this many times as long as a quick one may, and the next is then half as long. With a gap
/// of more than a doubling between quick and slow, the length does not swing back and forth.
const SLOW_FACTOR: u32 = 4;

/// Chooses the length of each step from the time that the earlier ones took.
pub(super) struct Schedule {
    longest_exponent: u32,
    time_of_earlier_steps: Duration,
    time_in_this_step: Duration,
}

impl Default for Schedule {
    fn default() -> Self {
        Self {
            longest_exponent: FIRST_EXPONENT,
            time_of_earlier_steps: Duration::ZERO,
            time_in_this_step: Duration::ZERO,
        }
    }
}

impl Schedule {
    /// Returns the next step from `generation`, which is before `target`. The low bits of the distance go first, while
    /// the pattern is small. A rule that `alternates` takes long steps from even generations only.
    pub fn next_step(&self, generation: &BigUint, target: &BigUint, alternates: bool) -> Step {
        if alternates && generation.bit(0) {
            return Step { exponent: 0, from_odd: true };
        }
        let mut distance = target - generation;
        if alternates {
            // An odd generation is left for the end.
            distance.set_bit(0, false);
        }
        let lowest_bit = distance.trailing_zeros().unwrap_or(0);
        Step { exponent: lowest_bit.min(self.longest_exponent.into()) as u32, from_odd: false }
    }

    pub fn record_attempt(&mut self, time: Duration) {
        self.time_in_this_step += time;
    }

    /// Returns whether the step that is under way has taken far longer than it takes to wake a thread.
    pub fn is_in_long_step(&self) -> bool {
        self.time_in_this_step > Duration::from_millis(1)
    }

    /// Adjusts the longest allowed step by the time that a finished step of 2^`exponent` generations took.
    pub fn record_finished_step(&mut self, exponent: u32) {
        let taken = std::mem::take(&mut self.time_in_this_step);
        self.time_of_earlier_steps += taken;
        let quick = QUICK.max(self.time_of_earlier_steps / RUN_PER_QUICK_STEP);
        if taken < quick {
            self.longest_exponent = self.longest_exponent.max(exponent + 1);
        } else if taken > SLOW_FACTOR * quick {
            self.longest_exponent = exponent.saturating_sub(1).max(KERNEL_EXPONENT);
        }
    }

    /// Gives up on a step of 2^`exponent` generations that does not fit the memory, and limits steps to a quarter of
    /// its length. Returns false if no shorter step would help.
    pub fn shorten(&mut self, exponent: u32) -> bool {
        // The next step is not to be judged by the time of this one.
        self.time_of_earlier_steps += std::mem::take(&mut self.time_in_this_step);
        self.longest_exponent = exponent.saturating_sub(2).max(KERNEL_EXPONENT);
        exponent > KERNEL_EXPONENT
    }
}
