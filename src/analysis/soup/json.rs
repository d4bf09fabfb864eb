//! A soup census as the JSON object that shards are saved in. Every later release has to read it.

use super::codes::{is_of_an_object, is_of_linear_growth, not_a_code};
use super::plan::{GIVEN_PATTERNS, SoupSearch};
use super::positions::{self, Positions};
use super::records::Entry;
use super::replicator::REPLICATOR_APGCODE;
use super::results::{NotableSoup, SoupCensus};
use super::tally::{Occurrences, Tally, Unsettled};
use super::version::{Version, migrate};
use crate::analysis::objects::object::Object;
use crate::analysis::shard::Shard;
use crate::error::{Error, Result, printable, quoted};
use crate::format::read_text;
use serde::{Deserialize, Serialize, Serializer};
use std::collections::BTreeSet;

/// The JSON form of a [`SoupCensus`]. The field names are the keys of the saved file.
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
    /// The seeds of the soups that did not settle, including those in `growing`.
    unsettled: Vec<String>,
    /// The soups that grow linearly or have a replicator. A soup is listed once for each of its guns and puffers.
    growing: Vec<GrowingSoup>,
    objects: Vec<SavedObject>,
    /// The seeds of the unsettled soups that did not fit the memory limit.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    out_of_memory: Vec<String>,
    /// The soups of one shard that are still to run: spans of positions in it, each from the first to after the last.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    left: Option<Vec<[u64; 2]>>,
    /// The format version. Files from the first two releases have none.
    version: Option<Version>,
    /// The density, unless it is a half.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    density: Option<f64>,
    /// The records. Files from the first two releases have none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    longest_lived: Option<Vec<NotableSoup>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    largest: Option<Vec<NotableSoup>>,
}

#[derive(Serialize, Deserialize)]
struct GrowingSoup {
    seed: String,
    apgcode: String,
}

#[derive(Serialize, Deserialize)]
struct SavedObject {
    apgcode: String,
    /// The object's name. It is written but not read back, since it follows from the apgcode.
    #[serde(skip_deserializing)]
    name: Option<&'static str>,
    count: u64,
    samples: Vec<String>,
}

impl Serialize for SoupCensus {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let unsettled = self.unsettled();
        let growing = unsettled.iter().flat_map(|soup| {
            let replicator = (soup.reason == Unsettled::Replicates).then(|| REPLICATOR_APGCODE.into());
            let apgcodes = soup.reason.apgcodes().iter().cloned().chain(replicator);
            apgcodes.map(|apgcode| GrowingSoup { seed: soup.seed.clone(), apgcode })
        });
        let out_of_memory = unsettled.iter().filter(|soup| soup.reason == Unsettled::OutOfMemory);
        let as_saved = |Object { apgcode, name, count, samples }| SavedObject { apgcode, name, count, samples };
        let saved = Saved {
            rule: self.rule().to_string(),
            symmetry: self.search.symmetry_name(),
            seed: self.prefix().into(),
            count: self.count(),
            shards: self.shards.iter().map(Shard::to_string).collect(),
            complete: self.is_complete,
            soups: self.soups(),
            growing: growing.collect(),
            unsettled: unsettled.iter().map(|soup| soup.seed.clone()).collect(),
            objects: self.objects().into_iter().map(as_saved).collect(),
            out_of_memory: out_of_memory.map(|soup| soup.seed.clone()).collect(),
            left: self.left.as_ref().map(|left| left.iter().map(|span| [span.start, span.end]).collect()),
            version: Some(self.version),
            density: self.density(),
            longest_lived: self.longest_lived(),
            largest: self.largest(),
        };
        saved.serialize(serializer)
    }
}

impl SoupCensus {
    /// Returns the census as one line of JSON, which every later release will read.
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
    /// Checks that the saved fields are consistent, migrates an old file, and returns the census.
    fn into_census(self) -> Result<SoupCensus> {
        if let Some(Version(number)) =
            self.version.filter(|version| !(Version::MIGRATED..=Version::CURRENT).contains(version))
        {
            return Err(Error::Unsupported(format!(
                "this soup search has version {number}; a later release of life may read it"
            )));
        }
        let mut search = SoupSearch::new(&self.seed, self.count).with_rule(self.rule.parse()?);
        search = self.density.into_iter().try_fold(search, SoupSearch::with_density)?;
        match &*self.symmetry {
            GIVEN_PATTERNS => search.given = Some(Default::default()),
            name => search.symmetry = name.parse()?,
        }
        let shards: BTreeSet<Shard> = self.shards.iter().map(|shard| shard.parse()).collect::<Result<_>>()?;
        if shards.len() < self.shards.len() {
            return Err(invalid("a shard is listed twice"));
        }
        let shard_counts: BTreeSet<u32> = shards.iter().map(|shard| shard.shard_count()).collect();
        if shard_counts.len() != 1 {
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
            None if left.is_some() || !self.out_of_memory.is_empty() => Version::SECOND_RELEASE,
            None => migrate(&mut tally, &search.rule).map(|()| Version::MIGRATED)?,
        };
        Ok(SoupCensus { search, shards, tally, left, is_complete: self.complete, stop: None, version })
    }

    /// Rebuilds the tally, and checks that every apgcode is well formed and every seed belongs to `shards`.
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
                reason if apgcode == REPLICATOR_APGCODE => *reason = Unsettled::Replicates,
                _ if !is_of_linear_growth(apgcode) => return Err(not_a_code(apgcode)),
                Unsettled::Grows(apgcodes) => apgcodes.push(apgcode.clone()),
                reason => *reason = Unsettled::Grows(vec![apgcode.clone()]),
            }
        }
        match self.longest_lived.as_ref().zip(self.largest.as_ref()) {
            Some((longest_lived, largest)) => {
                for NotableSoup { seed, lifespan, population } in longest_lived.iter().chain(largest) {
                    tally.records.add(Entry { number: number_of(seed)?, figures: [*lifespan, *population] });
                }
            }
            None => tally.lacks_records = true,
        }
        let mut listed = BTreeSet::new();
        for object in &self.objects {
            if !listed.insert(&object.apgcode) {
                return Err(invalid("an object is listed twice"));
            }
            let occurrences = Occurrences {
                count: object.count,
                soups: object.samples.iter().map(number_of).collect::<Result<_>>()?,
            };
            if !is_of_an_object(&object.apgcode, &search.rule) {
                return Err(not_a_code(&object.apgcode));
            }
            tally.add_occurrences(object.apgcode.as_str().into(), occurrences)?;
        }
        Ok(tally)
    }
}

fn invalid(reason: &str) -> Error {
    Error::Invalid(format!("this is not the JSON of one soup search: {}", printable(reason)))
}
