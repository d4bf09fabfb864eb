//! The report of a search: what it found, what it ruled out, and where it would go on.

use super::solution::Solution;
use super::tally::Tally;
use crate::analysis::Shard;
use crate::collections::Map;
use crate::engine::Settings;
use crate::error::{Result, Stop};
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::search::request::plan::{Goal, Search, Wanted};
use crate::search::stages::words::equivalence;
use crate::search::stamps::{GAP_FOR_REACTIONS, side_by_side};
use crate::search::tree::walk::Task;
use crate::search::wording::small_rle;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// How a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// It found all that was wanted, which is at least one solution.
    Found,
    /// Its space is proved to hold no solution.
    None,
    /// A limit was reached, shards are missing, or a search without a bound can widen no further. There may be solutions all the same.
    Stopped,
}

/// Where a search goes on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::search) struct Position {
    pub stage: usize,
    /// What is left of the stage, or `None` if that is all of it.
    pub tasks: Option<Vec<Task>>,
}

/// What a [`Search`] found. It serializes as the JSON that [`from_json`](Self::from_json) reads.
#[derive(Clone, Debug, PartialEq)]
pub struct Findings {
    pub(in crate::search) search: Search,
    /// The shards that this is the sum of.
    pub(in crate::search) shards: BTreeSet<Shard>,
    /// The words for the whole search's space.
    pub(in crate::search) space: String,
    pub(in crate::search) tally: Tally,
    pub(in crate::search) is_finished: bool,
    /// Whether this is a merge of finished shards, which is unfinished only because others are missing.
    pub(in crate::search) lacks_only_shards: bool,
    /// Where a search that is not finished goes on, if that is known.
    pub(in crate::search) position: Option<Position>,
    /// Whether the pattern whose parent was sought is proved to have none of any size.
    pub(in crate::search) has_no_ancestor: bool,
    pub(in crate::search) ruled_out: Option<String>,
    pub(in crate::search) partial: Option<Pattern>,
    pub(in crate::search) stop: Option<Stop>,
}

impl Findings {
    pub(in crate::search) fn empty(search: &Search, space: String) -> Self {
        Self {
            search: search.whole(),
            shards: [search.shard].into(),
            space,
            tally: Tally::default(),
            is_finished: false,
            lacks_only_shards: false,
            position: Some(Position::default()),
            has_no_ancestor: false,
            ruled_out: None,
            partial: None,
            stop: None,
        }
    }

    /// How the search ended. For a shard, this is about its own part of the space.
    pub fn outcome(&self) -> Outcome {
        match (self.is_finished, self.count()) {
            (false, _) => Outcome::Stopped,
            (true, 0) => Outcome::None,
            (true, _) => Outcome::Found,
        }
    }

    /// A sentence that says which patterns were searched, and which of them count as the same.
    pub fn space(&self) -> String {
        format!("{}{}{}", self.shard_words(), self.space, equivalence(&self.search))
    }

    /// Returns the words that start a sentence about a part of the search, which are none for the whole.
    pub(in crate::search) fn shard_words(&self) -> String {
        match self.shards.first() {
            Some(&shard) if shard != Shard::WHOLE && self.shards.len() == 1 => format!("shard {shard} of the "),
            _ => String::new(),
        }
    }

    /// The number of solutions that were found.
    pub fn count(&self) -> u64 {
        self.tally.count()
    }

    /// The solutions, smallest first. Reactions with the same output stand together, and those with the fewest catalysts come
    /// first. There are none if only their count was wanted.
    pub fn solutions(&self) -> Vec<&Solution> {
        let mut all: Vec<&Solution> =
            self.tally.solutions.values().filter(|_| self.search.wanted != Wanted::Count).collect();
        let mut group_numbers = Map::default();
        all.sort_by_cached_key(|&solution| {
            let next = group_numbers.len();
            *group_numbers.entry(solution.reaction.as_ref().map(|reaction| &reaction.output)).or_insert(next)
        });
        all
    }

    /// For a parent, whether there is none of any size, so that one generation back the pattern is a Garden of Eden. For
    /// other searches, whether the whole space, or a shard's part of it, was covered: there is no solution, or no other or smaller one.
    pub fn is_proved(&self) -> bool {
        match self.seeks_parents() {
            true => self.has_no_ancestor,
            false => self.is_finished && (self.count() == 0 || self.search.wanted != Wanted::First),
        }
    }

    /// A sentence on the narrower space that a stopped search has proved to hold no solution, if there is one.
    pub fn ruled_out(&self) -> Option<&str> {
        self.ruled_out.as_deref().filter(|_| !self.is_finished)
    }

    /// The longest front of a ship that a search by width has come to, unless it found a whole one.
    pub fn partial(&self) -> Option<&Pattern> {
        self.partial.as_ref().filter(|_| self.count() == 0)
    }

    /// The [`partial`](Self::partial) ship as one line of RLE.
    pub fn partial_rle(&self) -> Option<String> {
        self.partial().map(small_rle)
    }

    /// Whether the search was for parents, for which [`is_proved`](Self::is_proved) is about any size.
    pub fn seeks_parents(&self) -> bool {
        matches!(self.search.goal, Goal::Parent { .. })
    }

    /// Whether the search was for rules. Its solutions are then one pattern, and have no stamp collection.
    pub fn seeks_rules(&self) -> bool {
        matches!(self.search.goal, Goal::Rules(_))
    }

    /// Whether the search was for catalysts.
    pub fn seeks_catalysts(&self) -> bool {
        matches!(self.search.goal, Goal::Catalysts(_))
    }

    /// Keeps the front of a ship if it is the longest so far.
    pub(in crate::search) fn offer_partial(&mut self, partial: Pattern) {
        let length = |pattern: &Pattern| pattern.bounding_box().map(|bounds| bounds.height());
        if length(&partial) > self.partial.as_ref().and_then(length) {
            self.partial = Some(partial);
        }
    }

    /// The limit that stopped the search, if one did.
    pub fn stop(&self) -> Option<Stop> {
        self.stop
    }

    /// The rule that was searched.
    pub fn rule(&self) -> &Rule {
        &self.search.rule
    }

    /// The shards that a merge lacks.
    pub fn missing_shards(&self) -> Vec<Shard> {
        self.shards
            .iter()
            .take(1)
            .flat_map(|shard| shard.siblings())
            .filter(|shard| !self.shards.contains(shard))
            .collect()
    }

    /// Returns the only solution where it lies, or several side by side in rows from the top, or `None` if there are none.
    pub fn stamp_collection(&self, settings: &Settings) -> Result<Option<Pattern>> {
        /// The cells between two solutions, of which rounding takes up to 9. The rest keeps the phases of neighbours apart.
        const GAP: u32 = 20;
        match &self.solutions().into_iter().map(|solution| &solution.pattern).collect::<Vec<_>>()[..] {
            [only] => Ok(Some((*only).clone())),
            _ if self.seeks_rules() => Ok(None),
            patterns => side_by_side(patterns, if self.seeks_catalysts() { GAP_FOR_REACTIONS } else { GAP }, settings),
        }
    }
}
