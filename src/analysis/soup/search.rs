//! Running a search on several threads.

use super::plan::SoupSearch;
use super::results::SoupCensus;
use super::runner::{SoupFate, SoupRunner};
use super::tally::Tally;
use crate::engine::Settings;
use crate::error::{Error, Result, early_stop};
use crate::limits::{Limits, PROGRESS_INTERVAL};
use crate::platform::clock::Instant;
use crate::platform::threads::pool;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

/// The soups that a thread takes at a time: a millisecond's work, so that all threads end together.
const SOUPS_PER_LOT: u64 = 16;

impl SoupSearch {
    /// Runs the search. If a limit stops it, the census is of the soups that were finished.
    pub fn run(&self, settings: &Settings, limits: &Limits) -> Result<SoupCensus> {
        if self.rule.alternates() {
            let reason = "a soup search needs a background that does not flash, so B0 needs S8";
            return Err(Error::Unsupported(reason.into()));
        }
        let threads = settings.threads();
        let settings_of_thread = settings.with_memory_divided(threads as u64).with_threads(1);
        let unobserved = limits.without_progress();
        let next_position = AtomicU64::new(0);
        let parts = pool(threads)?.broadcast(|thread| {
            let limits = if thread.index() == 0 { limits } else { &unobserved };
            let mut tally = Tally::default();
            let outcome = self.run_lots(&next_position, &mut tally, &settings_of_thread, limits);
            (tally, outcome)
        });
        let mut sum = Tally::default();
        let mut stop = None;
        for (tally, outcome) in parts {
            sum.add(tally)?;
            stop = early_stop(outcome)?.or(stop);
        }
        Ok(SoupCensus::of_search(self, sum, stop))
    }

    /// Takes lots of the shard's soups, from `next_position` on, until there are none left.
    fn run_lots(
        &self,
        next_position: &AtomicU64,
        tally: &mut Tally,
        settings: &Settings,
        limits: &Limits,
    ) -> Result<()> {
        let mut runner = SoupRunner::new(&self.rule, settings, limits.without_progress())?;
        let total = self.shard.share_of(self.count);
        let mut last_report = Instant::now();
        loop {
            let first = next_position.fetch_add(SOUPS_PER_LOT, Relaxed);
            if first >= total {
                return Ok(());
            }
            for position in first..total.min(first + SOUPS_PER_LOT) {
                let number = self.shard.soup_number(position);
                match runner.run(self.symmetry.cells(&self.seed(number)))? {
                    SoupFate::Settled => tally.add_settled(number, runner.objects()),
                    SoupFate::Grows(apgcode) => tally.add_unsettled(number, Some(apgcode)),
                    SoupFate::OutOfBudget => tally.add_unsettled(number, None),
                }
            }
            if limits.is_observed() && last_report.elapsed() > PROGRESS_INTERVAL {
                limits.report(first.into(), first as f64 / total as f64);
                last_report = Instant::now();
            }
        }
    }
}
