//! Running a search on several threads.

use super::checkpoint::SoupCheckpoint;
use super::plan::SoupSearch;
use super::positions::Positions;
use super::results::SoupCensus;
use super::runner::{SoupFate, SoupRunner};
use super::tally::{Tally, Unsettled};
use crate::engine::Settings;
use crate::error::{Error, Result, early_stop};
use crate::format::Destination;
use crate::limits::{Limits, PROGRESS_INTERVAL};
use crate::platform::clock::Instant;
use crate::platform::threads::on_each;
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// The soups that a thread takes at a time: a millisecond's work, so that all threads end together.
const SOUPS_PER_LOT: u64 = 16;

impl SoupSearch {
    /// Runs the search. If a limit stops it, the census is of the soups that were finished.
    pub fn run(&self, settings: &Settings, limits: &Limits) -> Result<SoupCensus> {
        self.check_rule()?;
        finish(SoupCensus::of_no_soups(self), None, settings, limits)
    }

    /// The same, but it saves the census as JSON after each `interval` and at the end.
    ///
    /// If the file holds this search already, it goes on from there. Any other file is kept under a new name. That,
    /// and a save that fails, is told in a [`Notice`](crate::Notice).
    pub fn run_with_checkpoint(
        &self,
        destination: Destination,
        interval: Duration,
        settings: &Settings,
        limits: &Limits,
    ) -> Result<SoupCensus> {
        self.check_rule()?;
        let checkpoint = SoupCheckpoint::new(destination, interval);
        finish(checkpoint.resume(self, limits)?, Some(checkpoint), settings, limits)
    }

    fn check_rule(&self) -> Result<()> {
        if self.rule.alternates() {
            let reason = "a soup search needs a background that does not flash, so B0 needs the highest count in S";
            return Err(Error::Unsupported(reason.into()));
        } else if self.rule.state_rule().is_some() && !self.rule.is_generations() {
            let reason = "a soup search needs a rule of two states or a Generations rule, and no rule file";
            return Err(Error::Unsupported(reason.into()));
        }
        Ok(())
    }
}

/// Runs the soups that a census has left.
fn finish(
    census: SoupCensus,
    checkpoint: Option<SoupCheckpoint>,
    settings: &Settings,
    limits: &Limits,
) -> Result<SoupCensus> {
    let settings = settings.pooled();
    let mut job = Job {
        search: census.search.clone().with_shard(census.first_shard()),
        is_explosive: false,
        settings: settings.clone().with_threads(1),
        limits,
        untaken: Mutex::default(),
        ledger: Mutex::new(Ledger { census, checkpoint, last_report: Instant::now() }),
    };
    let outcome = job.run(settings.threads());
    let Ledger { mut census, checkpoint, .. } = job.ledger.into_inner().unwrap_or_else(PoisonError::into_inner);
    if let Some(mut checkpoint) = checkpoint {
        checkpoint.save_last(&census, limits);
    }
    census.stop = early_stop(outcome)?.filter(|_| !census.is_complete);
    Ok(census)
}

/// A search under way.
struct Job<'a> {
    search: SoupSearch,
    is_explosive: bool,
    /// Of each thread. They share the memory.
    settings: Settings,
    limits: &'a Limits,
    untaken: Mutex<Positions>,
    ledger: Mutex<Ledger>,
}

/// What the threads have handed in.
struct Ledger {
    census: SoupCensus,
    checkpoint: Option<SoupCheckpoint>,
    last_report: Instant,
}

/// What a thread has yet to hand in.
struct Haul {
    tally: Tally,
    positions: Vec<Range<u64>>,
    began: Instant,
}

impl Haul {
    fn new() -> Self {
        Self { tally: Tally::default(), positions: Vec::new(), began: Instant::now() }
    }

    /// Only positions of one lot are joined, since two lots may be of two spans.
    fn add_position(&mut self, position: u64, lot: &Range<u64>) {
        match self.positions.last_mut() {
            Some(last) if last.end == position && position != lot.start => last.end += 1,
            _ => self.positions.push(position..position + 1),
        }
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Job<'_> {
    fn run(&mut self, threads: usize) -> Result<()> {
        let rule = &self.search.rule;
        self.is_explosive = !rule.is_life() && self.runner().and_then(|mut runner| runner.finds_rule_explosive())?;
        if self.is_explosive {
            self.limits
                .warn(format!("{rule} is explosive: many soups grow without end, and will be listed as unsettled"));
        }
        if threads > 1 {
            self.run_soups_left(threads)?;
        }
        // What did not fit the memory beside other soups may fit it alone.
        self.run_soups_left(1)
    }

    fn runner(&self) -> Result<SoupRunner> {
        SoupRunner::new(&self.search.rule, self.is_explosive, &self.settings, self.limits.without_progress())
    }

    fn run_soups_left(&self, threads: usize) -> Result<()> {
        *locked(&self.untaken) = locked(&self.ledger).census.left.clone().unwrap_or_default();
        let outcomes = on_each(threads, |_| {
            let mut haul = Haul::new();
            let outcome = self.run_lots(&mut haul, threads == 1);
            if outcome.is_err() {
                *locked(&self.untaken) = Positions::default();
            }
            self.hand_in(haul).and(outcome)
        });
        outcomes.into_iter().collect()
    }

    /// Takes lots until there are none left.
    fn run_lots(&self, haul: &mut Haul, is_alone: bool) -> Result<()> {
        let mut spare_runner = None;
        while let Some(lot) = { locked(&self.untaken).take(SOUPS_PER_LOT) } {
            for position in lot.clone() {
                let mut runner = spare_runner.take().map_or_else(|| self.runner().map(Box::new), Ok)?;
                let number = self.search.shard.soup_number(position);
                match runner.run(self.search.symmetry.cells(&self.search.seed(number)))? {
                    SoupFate::Settled => {
                        haul.tally.add_settled(number, runner.objects());
                        spare_runner = Some(runner);
                    }
                    SoupFate::Unsettled(Unsettled::OutOfMemory) if !is_alone => continue,
                    // Its runner is dropped, which gives back the memory that it has grown to.
                    SoupFate::Unsettled(reason) => haul.tally.add_unsettled(number, reason),
                }
                haul.add_position(position, &lot);
                if haul.began.elapsed() > PROGRESS_INTERVAL {
                    self.hand_in(std::mem::replace(haul, Haul::new()))?;
                }
            }
        }
        Ok(())
    }

    fn hand_in(&self, haul: Haul) -> Result<()> {
        let Ledger { census, checkpoint, last_report } = &mut *locked(&self.ledger);
        census.add_soups(haul.tally, haul.positions)?;
        if let Some(checkpoint) = checkpoint {
            checkpoint.save_if_due(census, self.limits);
        }
        if last_report.elapsed() > PROGRESS_INTERVAL {
            let total = self.search.shard.share_of(self.search.count);
            self.limits.report(census.soups().into(), census.soups() as f64 / total as f64);
            *last_report = Instant::now();
        }
        Ok(())
    }
}
