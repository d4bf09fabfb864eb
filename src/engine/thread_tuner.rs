//! Measuring, during a run, whether helper threads make an engine faster.
//!
//! Helpers do not help where the work is one long serial chain, where cores are slow to see each other's writes, or
//! where other programs occupy the cores. No heuristic covers all that. So an engine works in *turns*, either alone or
//! with helpers, and now and then does a short *trial* turn the other way:
//!
//! ~~~text
//! alone  ==   ==      ==        ==                ==
//! helped   ==   ======  ========  ================  ==============
//!          trial      trial     trial             trial
//! ~~~

use std::time::Duration;

/// The length of a trial: long compared with the cost of switching, and short compared with a run that is worth a
/// thread.
const TRIAL: Duration = Duration::from_millis(3);
/// The greatest length of a usual turn, in multiples of the last trial. The length doubles each time that a trial
/// confirms the choice, and becomes this at once if the trial was decisive.
const LONGEST_TURN: u32 = 32;
/// The least speedup for which helpers are used, since they take cores from other programs.
const LEAST_GAIN: f64 = 1.02;
/// The weight of the latest trial in the moving average. The speed of a run swings, so one trial says little.
const WEIGHT: f64 = 0.25;
/// A trial's speedup is clamped to this factor either way, since the thread may have been descheduled for a while.
const MOST_FACTOR: f64 = 2.0;

/// Decides, turn by turn, whether an engine uses its helper threads.
pub(super) struct ThreadTuner {
    has_helpers: bool,
    /// The moving average of the logarithm of the speedup with helpers.
    gain: f64,
    /// The length of the usual turn, in multiples of `last_trial`.
    usual_length: u32,
    /// The time that the last trial took. That is far more than [`TRIAL`] where one visit to a large field is.
    last_trial: Duration,
    /// During a trial, the work per second of the turn before it. `None` during a usual turn.
    pace_to_beat: Option<f64>,
    /// The time spent in the current turn.
    time: Duration,
    /// The work done in the current turn.
    work: usize,
}

impl ThreadTuner {
    /// Creates a tuner whose first turn is without helpers, so that a short job starts no thread.
    pub fn new(threads: usize) -> Self {
        Self {
            has_helpers: threads > 1,
            gain: 0.0,
            usual_length: 1,
            last_trial: TRIAL,
            pace_to_beat: None,
            time: Duration::ZERO,
            work: 0,
        }
    }

    /// Creates a tuner that prefers helpers whatever its trials show. It is for tests of the threads, in which helpers
    /// would mostly lose.
    #[cfg(test)]
    pub fn sure_of_helpers() -> Self {
        Self { gain: f64::INFINITY, ..Self::new(2) }
    }

    /// Returns whether the average speedup with helpers is above [`LEAST_GAIN`].
    fn do_helpers_pay(&self) -> bool {
        self.gain > LEAST_GAIN.ln()
    }

    /// Returns whether the current turn uses helpers.
    pub fn is_helped(&self) -> bool {
        self.has_helpers && self.do_helpers_pay() != self.pace_to_beat.is_some()
    }

    /// Returns the time left in the current turn, or `None` if there are no helpers and so no turns.
    pub fn time_left(&self) -> Option<Duration> {
        let length = if self.pace_to_beat.is_some() { TRIAL } else { self.last_trial * self.usual_length };
        self.has_helpers.then(|| length.saturating_sub(self.time))
    }

    /// Adds work and time to the current turn, and starts the next turn if this one is over. `work` is in any unit that
    /// takes about the same time throughout.
    pub fn record(&mut self, work: usize, time: Duration) {
        self.work += work;
        self.time += time;
        if self.time_left() != Some(Duration::ZERO) {
            return;
        }
        let time = std::mem::take(&mut self.time);
        let pace = (std::mem::take(&mut self.work) + 1) as f64 / time.as_secs_f64();
        let helpers_paid = self.do_helpers_pay();
        let Some(usual_pace) = self.pace_to_beat.take() else {
            self.pace_to_beat = Some(pace);
            return;
        };
        let factor = if helpers_paid { usual_pace / pace } else { pace / usual_pace };
        self.gain = (1.0 - WEIGHT) * self.gain + WEIGHT * factor.clamp(1.0 / MOST_FACTOR, MOST_FACTOR).ln();
        self.last_trial = time;
        self.usual_length = match (factor > LEAST_GAIN) == helpers_paid {
            true if factor > MOST_FACTOR => LONGEST_TURN,
            true => LONGEST_TURN.min(2 * self.usual_length),
            false => self.usual_length.div_ceil(4),
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Simulates one second in which helpers make the work `factor` times as fast. Returns the fraction spent with
    /// helpers.
    fn share_helped(thread_tuner: &mut ThreadTuner, factor: f64) -> f64 {
        let mut helped = 0;
        for _ in 0..1000 {
            let is_helped = thread_tuner.is_helped();
            thread_tuner.record(if is_helped { (1000.0 * factor) as usize } else { 1000 }, Duration::from_millis(1));
            helped += u32::from(is_helped);
        }
        f64::from(helped) / 1000.0
    }

    #[test]
    fn slow_visits_are_seldom_tried_alone() {
        let (thread_tuner, mut time) = (&mut ThreadTuner::new(16), Duration::ZERO);
        for _ in 0..1000 {
            let visit = Duration::from_millis(if thread_tuner.is_helped() { 5 } else { 50 });
            thread_tuner.record(1000, visit);
            time += visit;
        }
        // With helpers throughout it would take 5 s.
        assert!(time < Duration::from_millis(5300), "{time:?}");
    }

    #[test]
    fn helpers_work_while_they_pay_and_seldom_otherwise() {
        let thread_tuner = &mut ThreadTuner::new(2);
        assert!(!thread_tuner.is_helped());
        assert!(share_helped(thread_tuner, 1.5) > 0.9);
        assert!(share_helped(thread_tuner, 0.7) < 0.2);
        assert!(share_helped(thread_tuner, 1.0) < 0.05);
        assert!(share_helped(thread_tuner, 1.3) > 0.8);
        assert_eq!(share_helped(&mut ThreadTuner::new(1), 2.0), 0.0);
    }
}
