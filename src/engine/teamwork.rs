//! Finding out by trial whether helper threads pay.
//!
//! They do not where the work is one long chain, where cores are slow to see each other's writes, or where other
//! programs have the cores. No guess covers all that. So an engine works in *turns*, and now and then does one the
//! other way:
//!
//! ~~~text
//! alone  ==   ==      ==        ==                ==
//! helped   ==   ======  ========  ================  ==============
//!          trial      trial     trial             trial
//! ~~~

use std::time::Duration;

/// Long beside the cost of changing over, and short beside a run that is worth a thread.
const TRIAL: Duration = Duration::from_millis(3);
/// The most trials that a usual turn is as long as. It doubles each time that a trial confirms it.
const LONGEST_TURN: u32 = 32;
/// Helpers have to gain this much, since they take a core from others.
const LEAST_GAIN: f64 = 1.05;
/// What a trial weighs beside the earlier ones. The pace of a run swings, so one says little.
const WEIGHT: f64 = 0.4;
/// No trial counts as more than this factor either way, since the thread may have been stopped for a while.
const MOST_FACTOR: f64 = 2.0;

pub(super) struct Teamwork {
    has_helpers: bool,
    /// How many times as fast it is with helpers, as a logarithm.
    gain: f64,
    /// The length of the usual turn, in trials.
    usual_length: u32,
    /// While a trial is under way, the pace of the turn before it.
    pace_to_beat: Option<f64>,
    /// Of this turn.
    time: Duration,
    work: usize,
}

impl Teamwork {
    /// The first turn is alone, so a short job starts no thread.
    pub fn new(threads: usize) -> Self {
        Self { has_helpers: threads > 1, gain: 0.0, usual_length: 1, pace_to_beat: None, time: Duration::ZERO, work: 0 }
    }

    /// One that no trial can change. It is for tests of the threads, which would mostly lose there.
    #[cfg(test)]
    pub fn sure_of_helpers() -> Self {
        Self { gain: f64::INFINITY, ..Self::new(2) }
    }

    fn do_helpers_pay(&self) -> bool {
        self.gain > LEAST_GAIN.ln()
    }

    /// For this turn.
    pub fn is_helped(&self) -> bool {
        self.has_helpers && self.do_helpers_pay() != self.pace_to_beat.is_some()
    }

    /// What is left of this turn. `None` if there is only one way to work.
    pub fn time_left(&self) -> Option<Duration> {
        let length = if self.pace_to_beat.is_some() { TRIAL } else { TRIAL * self.usual_length };
        self.has_helpers.then(|| length.saturating_sub(self.time))
    }

    /// Adds to this turn, which may end it. `work` is in any unit that takes about the same time throughout.
    pub fn record(&mut self, work: usize, time: Duration) {
        self.work += work;
        self.time += time;
        if self.time_left() != Some(Duration::ZERO) {
            return;
        }
        let pace = (std::mem::take(&mut self.work) + 1) as f64 / std::mem::take(&mut self.time).as_secs_f64();
        let helpers_paid = self.do_helpers_pay();
        let Some(usual_pace) = self.pace_to_beat.take() else {
            self.pace_to_beat = Some(pace);
            return;
        };
        let factor = if helpers_paid { usual_pace / pace } else { pace / usual_pace };
        self.gain = (1.0 - WEIGHT) * self.gain + WEIGHT * factor.clamp(1.0 / MOST_FACTOR, MOST_FACTOR).ln();
        let is_confirmed = (factor > LEAST_GAIN) == helpers_paid;
        self.usual_length =
            if is_confirmed { LONGEST_TURN.min(2 * self.usual_length) } else { self.usual_length.div_ceil(4) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The share of one second that is spent with helpers, if those make the work `factor` times as fast.
    fn share_helped(teamwork: &mut Teamwork, factor: f64) -> f64 {
        let mut helped = 0;
        for _ in 0..1000 {
            let is_helped = teamwork.is_helped();
            teamwork.record(if is_helped { (1000.0 * factor) as usize } else { 1000 }, Duration::from_millis(1));
            helped += u32::from(is_helped);
        }
        f64::from(helped) / 1000.0
    }

    #[test]
    fn helpers_work_while_they_pay_and_seldom_otherwise() {
        let teamwork = &mut Teamwork::new(2);
        assert!(!teamwork.is_helped());
        assert!(share_helped(teamwork, 1.5) > 0.9);
        assert!(share_helped(teamwork, 0.7) < 0.2);
        assert!(share_helped(teamwork, 1.0) < 0.05);
        assert!(share_helped(teamwork, 1.3) > 0.8);
        assert_eq!(share_helped(&mut Teamwork::new(1), 2.0), 0.0);
    }
}
