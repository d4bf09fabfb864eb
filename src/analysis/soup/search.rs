//! Runs a soup search on several threads.

use super::bits::Density;
use super::checkpoint::resumed;
use super::plan::SoupSearch;
use super::positions::{self, Positions};
use super::records::{Entry, Records};
use super::results::SoupCensus;
use super::runner::SoupRunner;
use super::symmetry::Symmetry;
use super::tally::{Tally, Unsettled};
use super::version::Version;
use crate::analysis::checkpoint::SearchCheckpoint;
use crate::analysis::shard::Shard;
use crate::engine::Settings;
use crate::error::{Error, Result, early_stop};
use crate::format::Destination;
use crate::limits::{Limits, PROGRESS_INTERVAL};
use crate::platform::clock::Instant;
use crate::platform::threads::on_each;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// The soups that a thread takes at a time: a millisecond's work, so that all threads end together.
const SOUPS_PER_BATCH: u64 = 16;

impl SoupSearch {
    /// Runs the search. If a limit stops it, the census is of the soups that were finished.
    pub fn run(&self, settings: &Settings, limits: &Limits) -> Result<SoupCensus> {
        self.check()?;
        finish(SoupCensus::empty(self), None, settings, limits)
    }

    /// Runs the search like [`run`](Self::run), and saves the census as JSON after each `interval` and at the end.
    ///
    /// If the file already holds this search, or one that only has a lower count, the search resumes from it. Any other
    /// file is kept under a new name. Such a renaming, and a save that fails on the way, are reported in a
    /// [`Notice`](crate::Notice). If the last save fails, that is an error: see [`Error::Rescued`].
    pub fn run_with_checkpoint(
        &self,
        destination: Destination,
        interval: Duration,
        settings: &Settings,
        limits: &Limits,
    ) -> Result<SoupCensus> {
        self.check()?;
        let mut checkpoint = SearchCheckpoint::new(destination, interval);
        let saved =
            checkpoint.resume("a soup search", |file| Ok(resumed(SoupCensus::from_json(file)?, self)), limits)?;
        finish(saved.unwrap_or_else(|| SoupCensus::empty(self)), Some(checkpoint), settings, limits)
    }

    /// Fails if the rule does not allow a soup search, or if a shard has a random prefix.
    fn check(&self) -> Result<()> {
        if self.rule.alternates() {
            let reason = "a soup search needs a background that does not flash, so B0 needs the highest count in S";
            return Err(Error::Unsupported(reason.into()));
        } else if self.rule.state_rule().is_some() && !self.rule.is_generations() {
            let reason = "a soup search needs a rule of two states or a Generations rule, and no rule file";
            return Err(Error::Unsupported(reason.into()));
        } else if self.is_prefix_random && self.shard != Shard::WHOLE {
            return Err(Error::Invalid("a shard needs a seed, so that all shards are of one search".into()));
        }
        if self.given.is_some() && (self.symmetry, self.density) != (Symmetry::default(), Density::HALF) {
            return Err(Error::Invalid("given patterns take no symmetry and no density".into()));
        }
        self.symmetry.check_kept_by(&self.rule, Version::CURRENT.mirrors_soups(&self.rule))
    }
}

/// Runs the soups that `census` has not counted yet, and returns it with their results added.
fn finish(
    census: SoupCensus,
    checkpoint: Option<SearchCheckpoint>,
    settings: &Settings,
    limits: &Limits,
) -> Result<SoupCensus> {
    let settings = settings.pooled();
    let mut running = RunningSearch {
        search: census.search.clone().with_shard(census.first_shard()),
        is_explosive: false,
        is_mirrored: census.version.mirrors_soups(census.rule()),
        settings: settings.clone().with_threads(1),
        limits,
        untaken: Mutex::default(),
        shared: Mutex::new(SharedResult { census, checkpoint, last_report: Instant::now() }),
    };
    let outcome = running.run(settings.threads());
    let SharedResult { mut census, checkpoint, .. } =
        running.shared.into_inner().unwrap_or_else(PoisonError::into_inner);
    if let Some(mut checkpoint) = checkpoint {
        checkpoint.save_last("census", &census.to_json(), limits)?;
    }
    census.stop = early_stop(outcome)?.filter(|_| !census.is_complete);
    Ok(census)
}

/// The state that the threads of a running search share.
struct RunningSearch<'a> {
    search: SoupSearch,
    is_explosive: bool,
    /// Whether each soup is mirrored left to right. A resumed search goes on as it began.
    is_mirrored: bool,
    /// The settings for each thread. All threads share one pool of memory.
    settings: Settings,
    limits: &'a Limits,
    /// The work queue: the positions of the soups that no thread has taken yet.
    untaken: Mutex<Positions>,
    shared: Mutex<SharedResult>,
}

/// The results that the threads have submitted so far.
struct SharedResult {
    census: SoupCensus,
    checkpoint: Option<SearchCheckpoint>,
    last_report: Instant,
}

/// The results that one thread has not yet submitted.
struct PartialResult {
    tally: Tally,
    positions: Positions,
    began: Instant,
}

impl PartialResult {
    fn new() -> Self {
        Self { tally: Tally::default(), positions: Positions::new(), began: Instant::now() }
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl RunningSearch<'_> {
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

    /// Runs the remaining soups on `threads` threads. An error in one empties the queue, which stops the others.
    fn run_soups_left(&self, threads: usize) -> Result<()> {
        *locked(&self.untaken) = locked(&self.shared).census.left.clone().unwrap_or_default();
        let outcomes = on_each(threads, |_| {
            let mut partial = PartialResult::new();
            let outcome = self.run_batches(&mut partial, threads == 1);
            if outcome.is_err() {
                *locked(&self.untaken) = Positions::default();
            }
            self.submit(partial).and(outcome)
        });
        outcomes.into_iter().collect()
    }

    /// Runs batches of soups until the queue is empty. Unless `is_alone`, a soup that runs out of memory is left
    /// unfinished, to be retried on a single thread.
    fn run_batches(&self, partial: &mut PartialResult, is_alone: bool) -> Result<()> {
        let (mut spare_runner, mut records) = (None, locked(&self.shared).census.tally.records.clone());
        while let Some(batch) = { positions::take(&mut locked(&self.untaken), SOUPS_PER_BATCH) } {
            for position in batch {
                let mut runner = spare_runner.take().map_or_else(|| self.runner().map(Box::new), Ok)?;
                let number = self.search.shard.soup_number(position);
                match self.run_soup(number, &mut runner, &mut records, &mut partial.tally)? {
                    None => {
                        partial.tally.add_settled(number, runner.objects());
                        spare_runner = Some(runner);
                    }
                    Some(Unsettled::OutOfMemory) if !is_alone => continue,
                    // The runner is dropped, which frees the memory that this soup made it allocate.
                    Some(reason) => partial.tally.add_unsettled(number, reason),
                }
                partial.positions.insert(position..position + 1);
                if partial.began.elapsed() > PROGRESS_INTERVAL {
                    self.submit(std::mem::replace(partial, PartialResult::new()))?;
                    records.clone_from(&locked(&self.shared).census.tally.records);
                }
            }
        }
        Ok(())
    }

    /// Runs a soup, and returns why it was given up, if it was. If it may beat the `records` that this thread knows, it is
    /// measured exactly, and is offered to them and to the `tally`.
    fn run_soup(
        &self,
        number: u64,
        runner: &mut SoupRunner,
        records: &mut Records,
        tally: &mut Tally,
    ) -> Result<Option<Unsettled>> {
        let cells = || self.search.cells(number, self.is_mirrored);
        let fate = runner.run(cells())?;
        if fate.is_none() && records.would_take(Entry { number, figures: runner.bounds_on_figures() }) {
            let Some(figures) = runner.figures(&cells())? else { return Ok(Some(Unsettled::OutOfMemory)) };
            records.add(Entry { number, figures });
            tally.records.add(Entry { number, figures });
        }
        Ok(fate)
    }

    /// Merges one thread's results into the census, and saves a checkpoint and reports progress if those are due.
    fn submit(&self, partial: PartialResult) -> Result<()> {
        let SharedResult { census, checkpoint, last_report } = &mut *locked(&self.shared);
        census.add_soups(partial.tally, partial.positions)?;
        if let Some(checkpoint) = checkpoint {
            checkpoint.save_if_due(|| census.to_json(), self.limits);
        }
        if last_report.elapsed() > PROGRESS_INTERVAL {
            let total = self.search.shard.share_of(self.search.count);
            self.limits.report(census.soups().into(), census.soups() as f64 / total as f64);
            *last_report = Instant::now();
        }
        Ok(())
    }
}
