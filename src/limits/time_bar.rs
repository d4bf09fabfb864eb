//! Progress for work of unknown length.

use super::value::{Limits, PROGRESS_INTERVAL};
use crate::platform::clock::Instant;
use num_bigint::BigUint;

/// Reports the progress of work of unknown length, as the fraction of its time limit that has passed.
pub(crate) struct TimeBar<'a> {
    limits: &'a Limits,
    began: Instant,
    last_report: Instant,
}

impl<'a> TimeBar<'a> {
    pub fn start(limits: &'a Limits) -> Self {
        Self { limits, began: Instant::now(), last_report: Instant::now() }
    }

    /// Reports progress, if [`PROGRESS_INTERVAL`] has passed since the last report.
    pub fn report(&mut self, reached: &BigUint) {
        if self.last_report.elapsed() > PROGRESS_INTERVAL {
            let taken = self.began.elapsed();
            self.limits.report(reached.clone(), taken.div_duration_f64(taken.saturating_add(self.limits.time_left())));
            self.last_report = Instant::now();
        }
    }
}
