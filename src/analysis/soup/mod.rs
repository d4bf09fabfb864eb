//! A census of many random soups, on all cores and across machines.

mod json;
mod results;
mod symmetry;

pub use results::SoupCensus;
pub use symmetry::Symmetry;

use super::growth::{FIRST_SPAN, Law, record};
use super::settle::Settler;
use crate::engine::Settings;
use crate::error::{Error, Result, quoted};
use crate::geometry::Point;
use crate::limits::{Limits, Progress};
use crate::pattern::Pattern;
use crate::rule::Rule;
use results::Tally;
use std::fmt;
use std::str::FromStr;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// A soup's budget, in generations and in tiles stepped. Neither depends on the machine, so
/// neither do the results.
const MAX_GENERATIONS: u64 = 1 << 20;
const MAX_WORK: u64 = 1 << 23;
/// From here on, at doubling generations, a soup is tested for linear growth.
const FIRST_GROWTH_TEST: u64 = 1 << 15;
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
        let (mut settler, quiet) = (Settler::new(&self.rule, settings)?, limits.without_progress());
        let (total, mut reported) = (self.shard.share_of(self.count), Instant::now());
        while let first = next.fetch_add(LOT, Relaxed)
            && first < total
        {
            for number in (first..total.min(first + LOT))
                .map(|at| at * u64::from(self.shard.of) + u64::from(self.shard.index - 1))
            {
                self.run_soup(number, &mut settler, tally, settings, &quiet)?;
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

    fn run_soup(
        &self,
        number: u64,
        settler: &mut Settler,
        tally: &mut Tally,
        settings: &Settings,
        limits: &Limits,
    ) -> Result<()> {
        // In the middle of a tile, where a small soup can stay for a while.
        let cells = self.symmetry.soup(&self.seed(number)).into_iter().map(|(x, y)| -> Point { [x + 20, y + 20] });
        settler.field.load_cells(cells)?;
        settler.restart(0);
        let (mut next_growth_test, mut next_check) = (FIRST_GROWTH_TEST, 0);
        while settler.generation < MAX_GENERATIONS && settler.work < MAX_WORK {
            if settler.work >= next_check {
                limits.check()?;
                next_check = settler.work + 10_000;
            }
            if settler.step(limits)? {
                tally.count(number, &settler.ash);
                return Ok(());
            } else if settler.generation >= next_growth_test {
                next_growth_test = 2 * settler.generation;
                if let Some(code) = self.growth_code(settler, settings, limits)? {
                    tally.list_unsettled(number, Some(code));
                    return Ok(());
                }
            }
        }
        tally.list_unsettled(number, None);
        Ok(())
    }

    fn growth_code(&self, settler: &mut Settler, settings: &Settings, limits: &Limits) -> Result<Option<String>> {
        let mut series = Vec::new();
        record(&mut settler.field, &mut series, 3 * FIRST_SPAN)?;
        settler.generation += series.len() as u64;
        let Some(law) = Law::fit(&series, 1) else {
            return Ok(None);
        };
        let now = Pattern::from(settler.field.tree()?).with_rule(self.rule.clone());
        Ok(law.confirm(&series, &now, series.len(), settings, limits)?.map(|_| law.apgcode(&series)))
    }
}
