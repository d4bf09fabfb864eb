//! Soup searches.

use crate::arguments::{Value, cells_of, parsed, path, plain, positive, seconds};
use crate::errors::{Outcome, unless_stopped};
use crate::feeding::run_fed;
use crate::keywords::{Keywords, Options};
use crate::pattern::Pattern;
use crate::results::Fields;
use crate::rule::{Rule, rule_string};
use crate::work::Work;
use life::analysis::{Shard, SoupCensus, SoupSearch};
use life::format::Destination;
use life::{Limits, Settings};
use pyo3::prelude::*;
use pyo3::types::PyList;
use std::path::PathBuf;
use std::time::Duration;

fn result(py: Python<'_>, census: &SoupCensus) -> Outcome<Py<PyAny>> {
    let rule = Rule::from(census.rule().clone());
    Fields::new(py).with("rule", rule)?.with("_json", census.to_json())?.result("SoupCensus", census)
}

/// Runs `count` random starting patterns (soups), seeded as Catagolue's are, and counts the objects that they leave.
/// Returns a `SoupCensus`.
///
/// Options:
///     seed: the soups' seeds are this text followed by 0, 1, 2 and so on. By default it is chosen at random.
///     symmetry: "C1", "D4_+1", "8x32" and the others that Catagolue has.
///     density: the chance that a cell lives. Only at the default of 0.5 are the soups Catagolue's.
///     rule: a two-state rule, or a Generations rule.
///     shard: "2/4" takes every fourth soup from the second on. `merge` adds up the shards.
///     checkpoint: a file that the census is saved to periodically. Repeat the call to resume.
///     checkpoint_every: the seconds between those saves, 300 by default.
///     threads, memory, timeout, progress: as for `Pattern.advanced`.
#[pyfunction]
#[pyo3(signature = (count, **options))]
pub fn soup_search(py: Python<'_>, count: &Value<'_>, options: Option<&Options<'_>>) -> Outcome<Py<PyAny>> {
    let (count, mut keywords) = (positive(count)?, Keywords::new(options));
    let prefix = keywords.take("seed", plain::<String>)?;
    let mut search = prefix.map_or_else(|| SoupSearch::fresh(count), |prefix| SoupSearch::new(&prefix, count));
    search = keywords.take("rule", rule_string)?.into_iter().try_fold(search, SoupSearch::with_rule_string)?;
    search = keywords.apply(search, "symmetry", parsed, SoupSearch::with_symmetry)?;
    search = keywords.take("density", plain)?.into_iter().try_fold(search, SoupSearch::with_density)?;
    let options = CensusOptions::taking(&mut keywords)?;
    let census = Work::without_backend(keywords)?
        .saving()
        .run(py, move |settings, limits| options.run(search, settings, limits))?;
    unless_stopped(result(py, &census)?, census.stop())
}

/// Takes one census of many patterns, as `soup_search` does of soups. A seed then ends in the pattern's number, from 0.
///
/// The options are those of `soup_search`, without `seed`, `symmetry`, `density` and `rule`.
#[pyfunction]
#[pyo3(signature = (patterns, **options))]
pub fn census_all(py: Python<'_>, patterns: &Value<'_>, options: Option<&Options<'_>>) -> Outcome<Py<PyAny>> {
    let mut keywords = Keywords::new(options);
    let options = CensusOptions::taking(&mut keywords)?;
    let only = patterns.is_instance_of::<Pattern>().then(|| PyList::new(py, [patterns])).transpose()?;
    let work = Work::without_backend(keywords)?.saving();
    let (census, _) =
        run_fed(work, only.as_deref().unwrap_or(patterns), cells_of, move |patterns, settings, limits| {
            options.run(SoupSearch::of_patterns(patterns, settings, limits)?, settings, limits)
        })?;
    unless_stopped(result(py, &census)?, census.stop())
}

/// The options that soups and given patterns share.
struct CensusOptions {
    shard: Option<Shard>,
    checkpoint: Option<PathBuf>,
    interval: Duration,
}

impl CensusOptions {
    fn taking(keywords: &mut Keywords<'_, '_>) -> Outcome<Self> {
        Ok(Self {
            shard: keywords.take("shard", parsed)?,
            checkpoint: keywords.take("checkpoint", path)?,
            interval: keywords.take("checkpoint_every", seconds)?.unwrap_or(Destination::CHECKPOINT_INTERVAL),
        })
    }

    fn run(self, search: SoupSearch, settings: &Settings, limits: &Limits) -> life::Result<SoupCensus> {
        let search = self.shard.into_iter().fold(search, SoupSearch::with_shard);
        match self.checkpoint {
            Some(path) => search.run_with_checkpoint(Destination::file(path)?, self.interval, settings, limits),
            None => search.run(settings, limits),
        }
    }
}

/// Reads a census as `to_json` writes it.
#[pyfunction(name = "_read_census")]
pub fn read_census(py: Python<'_>, json: Vec<u8>) -> Outcome<Py<PyAny>> {
    result(py, &Work::default().run(py, move |_, _| SoupCensus::from_json(&*json))?)
}

/// Adds up several censuses, each given as the JSON that `to_json` writes.
#[pyfunction(name = "_merge_censuses")]
pub fn merge_censuses(py: Python<'_>, texts: Vec<String>) -> Outcome<Py<PyAny>> {
    let census = Work::default().run(py, move |_, _| {
        let parts = texts.iter().map(|text| SoupCensus::from_json(text.as_bytes()));
        SoupCensus::merge(parts.collect::<life::Result<Vec<_>>>()?)
    })?;
    result(py, &census)
}
