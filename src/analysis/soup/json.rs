//! A soup census as the JSON object that shards are saved in. Every later release has to read it.

use super::codes::{is_of_an_object, is_of_linear_growth, not_a_code};
use super::plan::SoupSearch;
use super::positions::{self, Positions};
use super::results::SoupCensus;
use super::shard::Shard;
use super::tally::{Sightings, Tally, Unsettled};
use super::version::{Version, migrate};
use crate::analysis::objects::object::Object;
use crate::error::{Error, Result, printable, quoted};
use crate::format::read_text;
use serde::{Deserialize, Serialize, Serializer};
use std::collections::BTreeSet;

#[derive(Serialize, Deserialize)]
struct Saved {
    rule: String,
    symmetry: String,
    /// The prefix of every seed.
    seed: String,
    count: u64,
    shards: Vec<String>,
    complete: bool,
    soups: u64,
    /// The seeds of the soups that did not settle, with those that are `growing`.
    unsettled: Vec<String>,
    /// A soup is there once for each of its guns and puffers.
    growing: Vec<GrowingSoup>,
    objects: Vec<SavedObject>,
    /// Those of the unsettled soups that did not fit the memory limit.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    out_of_memory: Vec<String>,
    /// The soups of one shard that are still to run: spans of positions in it, each from the first to after the last.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    left: Option<Vec<[u64; 2]>>,
    /// The first two releases wrote none.
    version: Option<Version>,
}

#[derive(Serialize, Deserialize)]
struct GrowingSoup {
    seed: String,
    apgcode: String,
}

#[derive(Serialize, Deserialize)]
struct SavedObject {
    apgcode: String,
    /// It follows from the apgcode.
    #[serde(skip_deserializing)]
    name: Option<&'static str>,
    count: u64,
    samples: Vec<String>,
}

impl From<Object> for SavedObject {
    fn from(Object { apgcode, name, count, samples }: Object) -> Self {
        Self { apgcode, name, count, samples }
    }
}

impl Serialize for SoupCensus {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let unsettled = self.unsettled();
        let growing = unsettled.iter().flat_map(|soup| {
            soup.reason
                .apgcodes()
                .iter()
                .map(|apgcode| GrowingSoup { seed: soup.seed.clone(), apgcode: apgcode.clone() })
        });
        let out_of_memory = unsettled.iter().filter(|soup| soup.reason == Unsettled::OutOfMemory);
        let saved = Saved {
            rule: self.rule().to_string(),
            symmetry: self.symmetry().to_string(),
            seed: self.prefix().into(),
            count: self.count(),
            shards: self.shards.iter().map(Shard::to_string).collect(),
            complete: self.is_complete,
            soups: self.soups(),
            growing: growing.collect(),
            unsettled: unsettled.iter().map(|soup| soup.seed.clone()).collect(),
            objects: self.objects().into_iter().map(Into::into).collect(),
            out_of_memory: out_of_memory.map(|soup| soup.seed.clone()).collect(),
            left: self.left.as_ref().map(|left| left.iter().map(|span| [span.start, span.end]).collect()),
            version: Some(self.version),
        };
        saved.serialize(serializer)
    }
}

impl SoupCensus {
    /// One line of JSON, which every later release will read.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("it has only strings, numbers and lists")
    }

    /// Reads what [`to_json`](Self::to_json) wrote, as it was or as another program saved it again.
    /// Several in a row are merged.
    pub fn from_json(input: impl std::io::Read) -> Result<Self> {
        let text = read_text(input)?;
        let mut parts = Vec::new();
        for saved in serde_json::Deserializer::from_str(&text).into_iter::<Saved>() {
            parts.push(saved.map_err(|error| invalid(&error.to_string()))?.into_census()?);
        }
        // A merge of one would call a finished shard incomplete.
        if parts.len() == 1 { Ok(parts.remove(0)) } else { Self::merge(parts) }
    }
}

impl Saved {
    fn into_census(self) -> Result<SoupCensus> {
        if let Some(Version(number)) =
            self.version.filter(|version| !(Version::MIGRATED..=Version::CURRENT).contains(version))
        {
            return Err(Error::Unsupported(format!(
                "this soup search has version {number}; a later release of life may read it"
            )));
        }
        let search =
            SoupSearch::new(&self.seed, self.count).with_rule(self.rule.parse()?).with_symmetry(self.symmetry.parse()?);
        let shards: BTreeSet<Shard> = self.shards.iter().map(|shard| shard.parse()).collect::<Result<_>>()?;
        if shards.len() < self.shards.len() {
            return Err(invalid("a shard is listed twice"));
        }
        let divisions: BTreeSet<u32> = shards.iter().map(|shard| shard.division()).collect();
        if divisions.len() != 1 {
            return Err(invalid("its `shards` do not agree with each other"));
        }
        let share = shards.iter().map(|shard| shard.share_of(self.count)).sum();
        if self.soups > share || (self.complete && self.soups < share) || self.unsettled.len() as u64 > self.soups {
            return Err(invalid("its `soups` do not agree with its `shards`, `complete` or `unsettled`"));
        }
        let count = |left: &Positions| left.iter().map(|span| span.end - span.start).sum::<u64>();
        let fits = |left: &Positions| shards.len() == 1 && !self.complete && count(left) == share - self.soups;
        let left = self.left.as_ref().map(|spans| {
            positions::of_spans(spans, share)
                .filter(fits)
                .ok_or_else(|| invalid("its `left` does not agree with its `soups`"))
        });
        let (left, mut tally) = (left.transpose()?, self.tally(&search, &shards)?);
        let version = match self.version {
            Some(version) => version,
            // Only the second release had checkpoints, and it needs no migration.
            None if left.is_some() || !self.out_of_memory.is_empty() => Version::CURRENT,
            None => migrate(&mut tally, &search.rule).map(|()| Version::MIGRATED)?,
        };
        Ok(SoupCensus { search, shards, tally, left, is_complete: self.complete, stop: None, version })
    }

    fn tally(&self, search: &SoupSearch, shards: &BTreeSet<Shard>) -> Result<Tally> {
        let is_taken = |&number: &u64| {
            number < self.count && shards.first().is_some_and(|any| shards.contains(&any.sibling_with(number)))
        };
        let number_of = |seed: &String| {
            search
                .number_of(seed)
                .filter(is_taken)
                .ok_or_else(|| invalid(&format!("{} is not one of its seeds", quoted(seed))))
        };

        let mut tally = Tally { soups: self.soups, ..Tally::default() };
        for (seeds, reason) in
            [(&self.unsettled, Unsettled::OutOfBudget), (&self.out_of_memory, Unsettled::OutOfMemory)]
        {
            for seed in seeds {
                tally.unsettled.insert(number_of(seed)?, reason.clone());
            }
        }
        for GrowingSoup { seed, apgcode } in &self.growing {
            match tally.unsettled.entry(number_of(seed)?).or_insert(Unsettled::OutOfBudget) {
                _ if !is_of_linear_growth(apgcode) => return Err(not_a_code(apgcode)),
                Unsettled::Grows(apgcodes) => apgcodes.push(apgcode.clone()),
                reason => *reason = Unsettled::Grows(vec![apgcode.clone()]),
            }
        }
        let mut listed = BTreeSet::new();
        for object in &self.objects {
            if !listed.insert(&object.apgcode) {
                return Err(invalid("an object is listed twice"));
            }
            let sightings =
                Sightings { count: object.count, soups: object.samples.iter().map(number_of).collect::<Result<_>>()? };
            if !is_of_an_object(&object.apgcode, &search.rule) {
                return Err(not_a_code(&object.apgcode));
            }
            tally.add_sightings(object.apgcode.as_str().into(), sightings)?;
        }
        Ok(tally)
    }
}

fn invalid(reason: &str) -> Error {
    Error::Invalid(format!("this is not the JSON of one soup search: {}", printable(reason)))
}
