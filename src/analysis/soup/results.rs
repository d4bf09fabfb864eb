//! What a search has found, and adding up the shards of one.

use super::plan::SoupSearch;
use super::shard::Shard;
use super::symmetry::Symmetry;
use super::tally::Tally;
use crate::analysis::object::{Object, ranked};
use crate::error::{Error, Result, Stop, quoted};
use crate::rule::Rule;
use std::collections::BTreeSet;

/// The result of a [`SoupSearch`], or of some of its shards. It never depends on the threads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SoupCensus {
    /// Without its shard.
    pub(super) search: SoupSearch,
    /// At least one, all of the same division.
    pub(super) shards: BTreeSet<Shard>,
    pub(super) tally: Tally,
    pub(super) is_complete: bool,
    pub(super) stop: Option<Stop>,
}

impl SoupCensus {
    pub(super) fn of_search(search: &SoupSearch, tally: Tally, stop: Option<Stop>) -> Self {
        let is_complete = tally.soups == search.shard.share_of(search.count);
        Self {
            search: search.clone().with_shard(Shard::WHOLE),
            shards: [search.shard].into(),
            tally,
            is_complete,
            stop: stop.filter(|_| !is_complete),
        }
    }

    /// Adds up shards. It refuses a repeated shard, and a mix of searches or of divisions. With all
    /// of them whole, the sum equals the search run in one piece.
    pub fn merge(parts: impl IntoIterator<Item = Self>) -> Result<Self> {
        let mut parts = parts.into_iter();
        let mut sum = parts.next().ok_or_else(|| Error::Invalid("there is nothing to merge".into()))?;
        for part in parts {
            if part.search != sum.search || part.division() != sum.division() {
                return Err(Error::Invalid(format!(
                    "these are different searches: {}, and {}",
                    sum.description(),
                    part.description()
                )));
            }
            if let Some(repeated) = part.shards.intersection(&sum.shards).next() {
                return Err(Error::Invalid(format!("the shard {repeated} is there twice; give each shard once")));
            }
            sum.shards.extend(part.shards);
            sum.tally.add(part.tally)?;
        }
        sum.stop = None;
        sum.is_complete = sum.tally.soups == sum.search.count && sum.missing_shards().is_empty();
        if sum.is_complete {
            sum.shards = [Shard::WHOLE].into();
        }
        Ok(sum)
    }

    fn first_shard(&self) -> Shard {
        self.shards.first().copied().unwrap_or(Shard::WHOLE)
    }

    fn division(&self) -> u32 {
        self.first_shard().division()
    }

    fn description(&self) -> String {
        let SoupSearch { prefix, count, rule, symmetry, .. } = &self.search;
        format!("{count} {symmetry} soups of {rule} from the seed {}, split {}-fold", quoted(prefix), self.division())
    }

    /// The rule that the soups ran under.
    pub fn rule(&self) -> &Rule {
        &self.search.rule
    }

    /// The shape of the soups.
    pub fn symmetry(&self) -> Symmetry {
        self.search.symmetry
    }

    /// What every seed starts with.
    pub fn prefix(&self) -> &str {
        &self.search.prefix
    }

    /// The number of soups in the whole search.
    pub fn count(&self) -> u64 {
        self.search.count
    }

    /// The number of soups that were finished, the unsettled ones included.
    pub fn soups(&self) -> u64 {
        self.tally.soups
    }

    /// The shards that it holds. A whole search is `1/1`.
    pub fn shards(&self) -> Vec<Shard> {
        self.shards.iter().copied().collect()
    }

    /// The shards of the search that it lacks.
    pub fn missing_shards(&self) -> Vec<Shard> {
        self.first_shard().siblings().filter(|shard| !self.shards.contains(shard)).collect()
    }

    /// Whether a search finished its shard, or a merge holds every soup of the search.
    pub fn is_complete(&self) -> bool {
        self.is_complete
    }

    /// Why a search stopped early, if it did.
    pub fn stop(&self) -> Option<Stop> {
        self.stop
    }

    /// What the soups that settled left, the most common first.
    pub fn objects(&self) -> Vec<Object> {
        ranked(self.tally.objects.iter().map(|(code, sightings)| Object {
            samples: sightings.soups.iter().map(|&number| self.search.seed(number)).collect(),
            ..Object::new(code, sightings.count, self.rule())
        }))
    }

    /// The seeds of the soups that did not settle, each with its `yl` code if it grows linearly.
    pub fn unsettled(&self) -> Vec<(String, Option<&str>)> {
        self.tally.unsettled.iter().map(|(&number, code)| (self.search.seed(number), code.as_deref())).collect()
    }
}
