//! A search's findings as the JSON object that reports, shards and checkpoints share, and the merging of shards. Every
//! later release has to read that object.

use super::findings::{Findings, Outcome, Position};
use super::solution::Solution;
use super::verifier::{Verified, Verifier};
use crate::analysis::Shard;
use crate::engine::Settings;
use crate::error::{Error, Result, printable};
use crate::format::{Document, ReadOptions, read_text};
use crate::geometry::{CellList, Orientation};
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::search::request::partial::KnownCells;
use crate::search::request::plan::{Search, Wanted};
use crate::search::stages::list::stages;
use crate::search::tree::frontier::Checker;
use crate::search::tree::walk::{Candidate, Details};
use crate::search::{Fit, Reaction};
use serde::{Deserialize, Serialize, Serializer};
use serde_with::{DisplayFromStr, serde_as};
use std::collections::BTreeSet;

/// The version of the stages and the trees. Tasks are paths in a tree and shards are parts of one, so a release that
/// changes a tree's choices must raise this, and must start again the unfinished searches of earlier versions.
const VERSION: u32 = 1;

/// The JSON form of [`Findings`]. Solutions are written as `Result` is, and read as [`SavedSolution`] is.
#[serde_as]
#[derive(Serialize, Deserialize)]
#[serde(bound(deserialize = "Result: Deserialize<'de>"))]
struct Saved<Result> {
    outcome: Outcome,
    space: String,
    rule: String,
    #[serde_as(as = "DisplayFromStr")]
    count: u64,
    proved: bool,
    results: Vec<Result>,
    ruled_out: Option<String>,
    /// The RLE of the longest partial ship.
    partial: Option<String>,
    search: Search,
    shards: BTreeSet<Shard>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    lacks_only_shards: bool,
    /// The solutions of a count that is not whole yet, of which other shards or stages may find some again.
    #[serde(default = "Vec::new", skip_serializing_if = "Vec::is_empty")]
    counted: Vec<Result>,
    /// Where the search goes on. Only a checkpoint has this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    left: Option<Position>,
    version: u32,
}

#[serde_as]
#[derive(Deserialize)]
struct SavedSolution {
    rle: String,
    #[serde_as(as = "DisplayFromStr")]
    x: i64,
    #[serde_as(as = "DisplayFromStr")]
    y: i64,
    #[serde(flatten)]
    reaction: Option<Reaction>,
    #[serde(flatten)]
    fit: Option<Fit>,
}

fn invalid(reason: impl std::fmt::Display) -> Error {
    Error::Invalid(format!("this is not the JSON of a search for patterns: {}", printable(&reason.to_string())))
}

impl Serialize for Findings {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.saved(false).serialize(serializer)
    }
}

impl Findings {
    fn saved(&self, is_checkpoint: bool) -> Saved<&Solution> {
        let is_shard = !self.shards.contains(&Shard::WHOLE);
        let lists_count = self.search.wanted == Wanted::Count && (is_shard || is_checkpoint && !self.is_finished);
        Saved {
            outcome: self.outcome(),
            space: self.space(),
            rule: self.rule().to_string(),
            count: self.count(),
            proved: self.is_proved(),
            results: self.solutions(),
            ruled_out: self.ruled_out().map(Into::into),
            partial: self.partial_rle(),
            search: self.search.clone(),
            shards: self.shards.clone(),
            lacks_only_shards: self.lacks_only_shards,
            counted: self.tally.solutions.values().filter(|_| lists_count).collect(),
            left: self.position.clone().filter(|_| is_checkpoint && !self.is_finished),
            version: VERSION,
        }
    }

    /// Returns the findings as one line of JSON, with where a stopped search goes on.
    pub fn to_json(&self) -> String {
        serde_json::to_string(&self.saved(true)).expect("all keys are strings, and all solutions are small")
    }

    /// Returns whether some JSON starts with the findings of a search, rather than with a soup census.
    pub fn is_json_of(input: impl std::io::Read) -> bool {
        #[derive(Deserialize)]
        struct Marker {
            #[serde(rename = "search")]
            _search: serde::de::IgnoredAny,
        }
        read_text(input).is_ok_and(|text| {
            matches!(serde_json::Deserializer::from_str(&text).into_iter::<Marker>().next(), Some(Ok(_)))
        })
    }

    /// Reads what [`to_json`](Self::to_json) or a report wrote, and runs each solution again. Several in a row are merged.
    pub fn from_json(input: impl std::io::Read) -> Result<Self> {
        let text = read_text(input)?;
        let all = serde_json::Deserializer::from_str(&text).into_iter();
        let mut parts = all.map(|saved| Self::from_saved(saved.map_err(invalid)?)).collect::<Result<Vec<_>>>()?;
        // A merge of one would call a finished shard stopped.
        if parts.len() == 1 { Ok(parts.remove(0)) } else { Self::merge(parts) }
    }

    fn from_saved(saved: Saved<SavedSolution>) -> Result<Self> {
        if saved.version != VERSION {
            return Err(Error::Unsupported(format!(
                "this search has version {}; a later release of life may read it",
                saved.version
            )));
        }
        let (search, limits) = (&saved.search, &Limits::default());
        let (stages, space) = stages(search)?;
        let shard_counts: BTreeSet<u32> = saved.shards.iter().map(|shard| shard.shard_count()).collect();
        let is_in_range = |position: &Position| {
            position.stage <= stages.len() && position.tasks.iter().flatten().all(|task| task.root <= task.path.len())
        };
        if shard_counts.len() != 1 || !saved.left.iter().all(is_in_range) {
            return Err(invalid("its `shards` or `left` are damaged"));
        }
        let options = ReadOptions::default().with_rule(search.rule.clone());
        let parsed = |rle: &str| -> Result<Pattern> {
            Ok(Document::read(format!("x = 0, y = 0, rule = {}\n{rle}", search.rule).as_bytes(), &options)?
                .pattern()
                .clone())
        };
        let mut verifier = Verifier::new(search, Orientation::SAME, &Settings::default(), limits)?;
        let verified = |solution: &SavedSolution| -> Result<Verified> {
            let cells = parsed(&solution.rle)?.shifted(solution.x, solution.y)?;
            let cells = KnownCells::of(&cells)?;
            let states = cells.known().map(|it| it.1).filter(|_| search.rule.states() > 2).collect();
            let cells = CellList { cells: cells.known().map(|it| it.0).collect(), states };
            let details = match (solution.reaction.clone(), solution.fit.clone()) {
                (Some(reaction), _) => Details::Reaction(reaction.into()),
                (_, Some(fit)) => Details::Fit(fit.into()),
                (None, None) => Details::None,
            };
            verifier
                .check(Candidate { cells, details })?
                .ok_or_else(|| invalid("a result is not one that the search wants"))
        };
        let mut findings = Self::empty(search, space);
        findings.tally.add(saved.results.iter().chain(&saved.counted).map(verified).collect::<Result<_>>()?, search);
        findings.tally.unlisted = match saved.count.checked_sub(findings.tally.solutions.len() as u64) {
            Some(unlisted) if unlisted == 0 || search.wanted == Wanted::Count => unlisted,
            _ => return Err(invalid("its `count` is not that of its results")),
        };
        Ok(Self {
            is_finished: saved.outcome != Outcome::Stopped,
            lacks_only_shards: saved.lacks_only_shards,
            has_no_ancestor: saved.proved && findings.seeks_parents(),
            partial: saved.partial.as_deref().map(parsed).transpose()?,
            ruled_out: saved.ruled_out,
            position: saved.left,
            shards: saved.shards,
            ..findings
        })
    }

    /// Adds up the findings of shards. Refuses a repeated shard, and shards of different searches. If every shard is present
    /// and finished, the sum is that of the search run in one piece, except that another solution may be the first.
    pub fn merge(parts: impl IntoIterator<Item = Self>) -> Result<Self> {
        Self::merge_named((1..).map(|number| format!("part {number}")).zip(parts))
    }

    /// Adds up shards like [`merge`](Self::merge). Each comes with a name for error messages, such as its file's name.
    pub fn merge_named(parts: impl IntoIterator<Item = (String, Self)>) -> Result<Self> {
        let mut parts = parts.into_iter().map(|(name, part)| (printable(&name), part));
        let (first_name, mut sum) = parts.next().ok_or_else(|| Error::Invalid("there is nothing to merge".into()))?;
        let shard_count = |part: &Self| part.shards.first().map(|shard| shard.shard_count());
        let mut are_finished = sum.is_finished || sum.lacks_only_shards;
        for (name, part) in parts {
            if part.search != sum.search || shard_count(&part) != shard_count(&sum) {
                return Err(Error::Invalid(format!(
                    "{first_name} and {name} are of different searches, or are split differently"
                )));
            } else if let Some(shard) = part.shards.intersection(&sum.shards).next() {
                return Err(Error::Invalid(format!(
                    "the shard {shard} is there again in {name}; give each shard once"
                )));
            }
            sum.shards.extend(part.shards);
            are_finished &= part.is_finished || part.lacks_only_shards;
            sum.has_no_ancestor |= part.has_no_ancestor;
            sum.tally.unlisted =
                sum.tally.unlisted.checked_add(part.tally.unlisted).ok_or_else(|| invalid("its count is too large"))?;
            let solutions =
                part.tally.solutions.into_iter().map(|((_, key), solution)| Verified::Listed { key, solution });
            sum.tally.add(solutions.collect(), &sum.search);
            part.partial.into_iter().for_each(|partial| sum.offer_partial(partial));
        }
        let is_whole = are_finished && sum.missing_shards().is_empty();
        sum.is_finished = is_whole || sum.has_no_ancestor || sum.search.wanted == Wanted::First && sum.count() > 0;
        if sum.is_finished {
            sum.shards = [Shard::WHOLE].into();
        }
        Ok(Self {
            lacks_only_shards: are_finished && !sum.is_finished,
            position: None,
            ruled_out: None,
            stop: None,
            ..sum
        })
    }
}
