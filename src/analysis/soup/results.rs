//! What a search has found, and adding up the shards of one.

use super::{Shard, SoupSearch, Symmetry};
use crate::analysis::names::{self, Object};
use crate::collections::Map;
use crate::error::{Error, Result, Stop, quoted};
use crate::rule::Rule;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// How many seeds are kept for each object.
const SAMPLES: usize = 3;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Sightings {
    pub count: u64,
    /// The lowest numbers of the soups that made it, in order.
    pub soups: Vec<u64>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Tally {
    pub soups: u64,
    pub objects: Map<Arc<str>, Sightings>,
    /// By the soup's number, with its code if it grows linearly.
    pub unsettled: BTreeMap<u64, Option<String>>,
}

impl Tally {
    /// Soups must come in the order of their numbers.
    pub fn count<'a>(&mut self, soup: u64, objects: impl Iterator<Item = &'a Arc<str>>) {
        self.soups += 1;
        for code in objects {
            let sightings = match self.objects.get_mut(code) {
                Some(known) => known,
                None => self.objects.entry(code.clone()).or_default(),
            };
            sightings.count += 1;
            if sightings.soups.len() < SAMPLES && sightings.soups.last() != Some(&soup) {
                sightings.soups.push(soup);
            }
        }
    }

    pub fn list_unsettled(&mut self, soup: u64, code: Option<String>) {
        self.soups += 1;
        self.unsettled.insert(soup, code);
    }

    pub fn add(&mut self, other: Self) -> Result<()> {
        let sum = |a: u64, b: u64| a.checked_add(b).ok_or_else(|| Error::TooLarge("a count passes 2^64".into()));
        self.soups = sum(self.soups, other.soups)?;
        self.unsettled.extend(other.unsettled);
        for (code, theirs) in other.objects {
            let ours = self.objects.entry(code).or_default();
            ours.count = sum(ours.count, theirs.count)?;
            ours.soups.extend(theirs.soups);
            ours.soups.sort_unstable();
            ours.soups.truncate(SAMPLES);
        }
        Ok(())
    }
}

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
            if (&part.search, part.division()) != (&sum.search, sum.division()) {
                return Err(Error::Invalid(format!(
                    "these are different searches: {}, and {}",
                    sum.description(),
                    part.description()
                )));
            } else if let Some(repeated) = part.shards.intersection(&sum.shards).next() {
                return Err(Error::Invalid(format!("the shard {repeated} is there twice; give each shard once")));
            }
            sum.shards.extend(part.shards);
            sum.tally.add(part.tally)?;
        }
        (sum.is_complete, sum.stop) = (sum.tally.soups == sum.search.count && sum.missing_shards().is_empty(), None);
        if sum.is_complete {
            sum.shards = [Shard::WHOLE].into();
        }
        Ok(sum)
    }

    fn division(&self) -> u32 {
        self.shards.first().map_or(1, |shard| shard.of)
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
        let of = self.division();
        (1..=of).map(|index| Shard { index, of }).filter(|shard| !self.shards.contains(shard)).collect()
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
        names::ranked(self.tally.objects.iter().map(|(code, sightings)| Object {
            samples: sightings.soups.iter().map(|&number| self.search.seed(number)).collect(),
            ..Object::new(code, sightings.count, self.rule())
        }))
    }

    /// The seeds of the soups that did not settle, each with its `yl` code if it grows linearly.
    pub fn unsettled(&self) -> Vec<(String, Option<&str>)> {
        self.tally.unsettled.iter().map(|(&number, code)| (self.search.seed(number), code.as_deref())).collect()
    }
}
