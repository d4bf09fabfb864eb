//! A census of many random soups, on all cores and across machines.

mod escape;
mod json;
mod pot;
mod results;
mod symmetry;

pub use results::SoupCensus;
pub use symmetry::Symmetry;

use crate::engine::Settings;
use crate::error::{Error, Result, quoted};
use crate::limits::{Limits, Progress};
use crate::rule::Rule;
use pot::{Fate, Pot};
use results::Tally;
use std::fmt;
use std::str::FromStr;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// The soups that a thread takes at a time.
const LOT: u64 = 16;

/// One of several equal parts of a search. `2/4` takes the soups whose number is 1 modulo 4.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Shard {
    index: u32,
    of: u32,
}

impl Shard {
    const WHOLE: Self = Self { index: 1, of: 1 };
    const MOST: u32 = 1_000_000;

    /// How many of the first `count` soups it takes.
    fn share_of(self, count: u64) -> u64 {
        count.saturating_sub(u64::from(self.index - 1)).div_ceil(self.of.into())
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let shard = text
            .split_once('/')
            .and_then(|(index, of)| Some(Self { index: index.trim().parse().ok()?, of: of.trim().parse().ok()? }));
        let invalid = || {
            Error::Invalid(format!(
                "{} is not a shard; write I/K, with I from 1 to K and K up to a million",
                quoted(text)
            ))
        };
        shard.filter(|shard| (1..=shard.of).contains(&shard.index) && shard.of <= Self::MOST).ok_or_else(invalid)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.of)
    }
}

/// A search of the soups whose seeds are a prefix followed by 0, 1, 2 and so on.
///
/// ```
/// use life::analysis::SoupSearch;
///
/// let census = SoupSearch::new("k_bench", 100).run(&Default::default(), &Default::default())?;
/// let commonest = &census.objects()[0];
/// assert_eq!((commonest.name, commonest.count), (Some("block"), 623));
/// # Ok::<(), life::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SoupSearch {
    prefix: String,
    count: u64,
    rule: Rule,
    symmetry: Symmetry,
    shard: Shard,
}

impl SoupSearch {
    /// A search of `count` soups of B3/S23 without symmetry.
    pub fn new(prefix: &str, count: u64) -> Self {
        Self { prefix: prefix.into(), count, rule: Rule::default(), symmetry: Symmetry::default(), shard: Shard::WHOLE }
    }

    /// Under another rule.
    #[must_use]
    pub fn with_rule(self, rule: Rule) -> Self {
        Self { rule, ..self }
    }

    /// With another shape of soup.
    #[must_use]
    pub fn with_symmetry(self, symmetry: Symmetry) -> Self {
        Self { symmetry, ..self }
    }

    /// Only one part of it.
    #[must_use]
    pub fn with_shard(self, shard: Shard) -> Self {
        Self { shard, ..self }
    }

    /// Runs the search. If a limit stops it, the census is of the soups that were finished.
    pub fn run(&self, settings: &Settings, limits: &Limits) -> Result<SoupCensus> {
        if self.rule.alternates() {
            return Err(Error::Unsupported(
                "a soup search needs a background that does not flash, so B0 needs S8".into(),
            ));
        }
        let (settings, next) = (settings.resolved(), AtomicU64::new(0));
        let share = settings.clone().with_threads(1).with_memory(settings.memory() / settings.threads() as u64);
        let outcomes = settings.thread_pool()?.broadcast(|thread| {
            let mut tally = Tally::default();
            let outcome = self.work(&next, &mut tally, &share, limits, thread.index() == 0);
            (tally, outcome)
        });
        let (mut tally, mut stop) = (Tally::default(), None);
        for (part, outcome) in outcomes {
            tally.add(part)?;
            match outcome {
                Err(Error::Stopped(reason)) => stop = Some(reason),
                other => other?,
            }
        }
        Ok(SoupCensus::of_search(self, tally, stop))
    }

    fn seed(&self, number: u64) -> String {
        format!("{}{number}", self.prefix)
    }

    /// Takes lots of soups until there are none left.
    fn work(
        &self,
        next: &AtomicU64,
        tally: &mut Tally,
        settings: &Settings,
        limits: &Limits,
        reports: bool,
    ) -> Result<()> {
        let mut pot = Pot::new(&self.rule, settings, limits.without_progress())?;
        let (total, mut reported) = (self.shard.share_of(self.count), Instant::now());
        while let first = next.fetch_add(LOT, Relaxed)
            && first < total
        {
            for number in (first..total.min(first + LOT))
                .map(|at| at * u64::from(self.shard.of) + u64::from(self.shard.index - 1))
            {
                match pot.run(self.symmetry.soup(&self.seed(number)))? {
                    Fate::Settled => tally.count(number, pot.objects()),
                    Fate::Unsettled(code) => tally.list_unsettled(number, code),
                }
            }
            if let Some(observer) =
                limits.observer().filter(|_| reports && reported.elapsed() > Duration::from_millis(100))
            {
                observer(Progress { reached: first.into(), share: first as f64 / total as f64 });
                reported = Instant::now();
            }
        }
        Ok(())
    }
}
