//! `SoupCensus`, the result of a soup search.

use super::bits::Density;
use super::plan::SoupSearch;
use super::positions::Positions;
use super::records::Entry;
use super::symmetry::Symmetry;
use super::tally::{Tally, Unsettled};
use super::version::Version;
use crate::analysis::objects::object::{Object, ranked};
use crate::analysis::shard::Shard;
use crate::error::{Result, Stop};
use crate::rule::Rule;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// The result of a [`SoupSearch`], or of some of its shards. It never depends on the threads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SoupCensus {
    /// The whole search that this census belongs to. Its shard is always `1/1`.
    pub(super) search: SoupSearch,
    /// The shards that this census holds: at least one, and all from the same split of the search.
    pub(super) shards: BTreeSet<Shard>,
    pub(super) tally: Tally,
    /// The positions of the soups still to run. Known only for a single shard that is unfinished.
    pub(super) left: Option<Positions>,
    pub(super) is_complete: bool,
    pub(super) stop: Option<Stop>,
    /// The format version, which says which definition of the soups the census was taken with.
    pub(super) version: Version,
}

/// A soup that did not settle.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnsettledSoup {
    /// The seed that makes the soup again.
    pub seed: String,
    /// Why the search gave it up.
    pub reason: Unsettled,
}

/// A soup that lives longest, or leaves most.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct NotableSoup {
    /// The seed that makes the soup again.
    pub seed: String,
    /// The lifespan that a [`census`](crate::analysis::census()) of the soup reports.
    pub lifespan: u64,
    /// The population at the end of that.
    pub population: u64,
}

impl SoupCensus {
    /// Returns an empty census, with all soups of the search's shard still to run.
    pub(super) fn empty(search: &SoupSearch) -> Self {
        let all = 0..search.shard.share_of(search.count);
        let left = Some(std::iter::once(all).filter(|all| !all.is_empty()).collect());
        let (shards, tally) = ([search.shard].into(), Tally::default());
        Self { search: search.whole(), shards, tally, left, is_complete: false, stop: None, version: Version::CURRENT }
    }

    /// Adds the tally of the soups at `positions`, and removes those positions from `left`.
    pub(super) fn add_soups(&mut self, tally: Tally, positions: Positions) -> Result<()> {
        self.tally.add(tally)?;
        if let Some(left) = &mut self.left {
            positions.into_iter().for_each(|span| left.remove(span));
        }
        self.left.take_if(|left| left.is_empty());
        self.is_complete = self.left.is_none();
        Ok(())
    }

    /// Marks the soups that ran out of memory as still to run. The census must hold exactly one shard.
    pub(super) fn reopen_out_of_memory(&mut self) {
        let shard = self.first_shard();
        for (number, _) in self.tally.unsettled.extract_if(.., |_, reason| *reason == Unsettled::OutOfMemory) {
            let position = number / u64::from(shard.shard_count());
            self.left.get_or_insert_default().insert(position..position + 1);
            self.tally.soups -= 1;
            self.is_complete = false;
        }
    }

    /// Returns whether this census is of the same soups and shard as `search`, or of its first soups, so that `search`
    /// can resume from it.
    pub(super) fn is_part_of(&self, search: &SoupSearch) -> bool {
        let mut wanted = search.whole();
        if search.is_prefix_random && (!self.is_complete || self.search.count < search.count) {
            wanted.prefix.clone_from(&self.search.prefix);
        }
        wanted.count = wanted.count.min(self.search.count);
        self.search == wanted
            && self.version.has_soups_of(self.version.max(Version::SECOND_RELEASE), &self.search)
            && self.shards() == [search.shard]
    }

    /// Makes the search one of `count` soups, and marks those that this adds as still to run. The census must hold
    /// exactly one shard.
    pub(super) fn extend_to(&mut self, count: u64) {
        let added = self.first_shard().share_of(self.search.count)..self.first_shard().share_of(count);
        self.search.count = count;
        if !added.is_empty() {
            self.left.get_or_insert_default().insert(added);
            self.is_complete = false;
        }
    }

    pub(super) fn first_shard(&self) -> Shard {
        self.shards.first().copied().unwrap_or(Shard::WHOLE)
    }

    /// The rule that the soups ran under.
    pub fn rule(&self) -> &Rule {
        &self.search.rule
    }

    /// The shape of the soups.
    pub fn symmetry(&self) -> Symmetry {
        self.search.symmetry
    }

    /// Whether given patterns were run in place of soups.
    pub fn is_of_given_patterns(&self) -> bool {
        self.search.given.is_some()
    }

    /// The chance that a cell of a soup lives, unless that is a half.
    pub fn density(&self) -> Option<f64> {
        (self.search.density != Density::HALF).then(|| self.search.density.share())
    }

    /// The three longest-lived of the soups that settled. `None` if a release that did not keep them ran a part of the search.
    pub fn longest_lived(&self) -> Option<Vec<NotableSoup>> {
        self.notable(0)
    }

    /// The three soups with the largest final populations, on the same terms.
    pub fn largest(&self) -> Option<Vec<NotableSoup>> {
        self.notable(1)
    }

    fn notable(&self, figure: usize) -> Option<Vec<NotableSoup>> {
        let soup = |&Entry { number, figures: [lifespan, population] }| NotableSoup {
            seed: self.search.seed(number),
            lifespan,
            population,
        };
        (!self.tally.lacks_records).then(|| self.tally.records.lists()[figure].iter().map(soup).collect())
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

    /// The shards that the census holds. A whole search is `1/1`.
    pub fn shards(&self) -> Vec<Shard> {
        self.shards.iter().copied().collect()
    }

    /// The shards of the search that the census lacks.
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

    /// The objects left by the soups that settled, the most common first.
    pub fn objects(&self) -> Vec<Object> {
        ranked(self.tally.objects.iter().map(|(code, occurrences)| Object {
            samples: occurrences.soups.iter().map(|&number| self.search.seed(number)).collect(),
            ..Object::new(code, occurrences.count, self.rule())
        }))
    }

    /// The soups that did not settle, in the order of their numbers.
    pub fn unsettled(&self) -> Vec<UnsettledSoup> {
        let soups = self.tally.unsettled.iter();
        soups
            .map(|(&number, reason)| UnsettledSoup { seed: self.search.seed(number), reason: reason.clone() })
            .collect()
    }
}
