//! A soup census as the JSON object that shards are saved in. Every later release has to read it.

use super::plan::SoupSearch;
use super::results::SoupCensus;
use super::shard::Shard;
use super::tally::{Sightings, Tally};
use crate::analysis::object::Object;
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
    growing: Vec<GrowingSoup>,
    objects: Vec<SavedObject>,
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
        let growing = unsettled.iter().filter_map(|(seed, apgcode)| {
            apgcode.map(|apgcode| GrowingSoup { seed: seed.clone(), apgcode: apgcode.into() })
        });
        let saved = Saved {
            rule: self.rule().to_string(),
            symmetry: self.symmetry().to_string(),
            seed: self.prefix().into(),
            count: self.count(),
            shards: self.shards.iter().map(Shard::to_string).collect(),
            complete: self.is_complete,
            soups: self.soups(),
            growing: growing.collect(),
            unsettled: unsettled.into_iter().map(|(seed, _)| seed).collect(),
            objects: self.objects().into_iter().map(Into::into).collect(),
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
        let search =
            SoupSearch::new(&self.seed, self.count).with_rule(self.rule.parse()?).with_symmetry(self.symmetry.parse()?);
        let shards: BTreeSet<Shard> = self.shards.iter().map(|shard| shard.parse()).collect::<Result<_>>()?;
        let divisions: BTreeSet<u32> = shards.iter().map(|shard| shard.division()).collect();
        if divisions.len() != 1 || self.soups > shards.iter().map(|shard| shard.share_of(self.count)).sum() {
            return Err(invalid("its `shards` do not agree with each other or with its `soups`"));
        }
        let tally = self.tally(&search)?;
        Ok(SoupCensus { search, shards, tally, is_complete: self.complete, stop: None })
    }

    fn tally(&self, search: &SoupSearch) -> Result<Tally> {
        let number_of = |seed: &String| {
            search.number_of(seed).ok_or_else(|| invalid(&format!("{} is not one of its seeds", quoted(seed))))
        };
        let mut tally = Tally { soups: self.soups, ..Tally::default() };
        for seed in &self.unsettled {
            tally.unsettled.insert(number_of(seed)?, None);
        }
        for soup in &self.growing {
            tally.unsettled.insert(number_of(&soup.seed)?, Some(printable(&soup.apgcode)));
        }
        for object in &self.objects {
            let soups = object.samples.iter().map(number_of).collect::<Result<_>>()?;
            let sightings = Sightings { count: object.count, soups };
            if tally.objects.insert(printable(&object.apgcode).into(), sightings).is_some() {
                return Err(invalid("an object is listed twice"));
            }
        }
        Ok(tally)
    }
}

fn invalid(reason: &str) -> Error {
    Error::Invalid(format!("this is not the JSON of one soup search: {}", printable(reason)))
}
