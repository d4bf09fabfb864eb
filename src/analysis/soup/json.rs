//! A soup census as the JSON object that shards are saved in.

use super::results::{Sightings, SoupCensus, Tally};
use super::{Shard, SoupSearch};
use crate::error::{Error, Result, printable};
use serde_json::{Value, json};
use std::collections::BTreeSet;

impl SoupCensus {
    /// One line of JSON, which every later release will read.
    pub fn to_json(&self) -> String {
        let object = |object: crate::analysis::Object| json!({"apgcode": object.apgcode, "name": object.name, "count": object.count, "samples": object.samples});
        let unsettled = self.unsettled();
        let census = json!({
            "rule": self.rule().to_string(),
            "symmetry": self.symmetry().to_string(),
            "seed": self.prefix(),
            "count": self.count(),
            "shards": self.shards.iter().map(Shard::to_string).collect::<Value>(),
            "complete": self.is_complete,
            "soups": self.soups(),
            "unsettled": unsettled.iter().map(|soup| soup.0.as_str()).collect::<Value>(),
            "growing": unsettled.iter().filter_map(|(seed, code)| Some(json!({"seed": seed, "apgcode": (*code)?}))).collect::<Value>(),
            "objects": self.objects().into_iter().map(object).collect::<Value>(),
        });
        census.to_string()
    }

    /// Reads what [`to_json`](Self::to_json) wrote, as it was or as another program saved it again.
    /// Several in a row are merged.
    pub fn from_json(input: impl std::io::Read) -> Result<Self> {
        let text = crate::format::read_text(input)?;
        let objects = serde_json::Deserializer::from_str(&text).into_iter();
        let mut parts = objects
            .map(|object| Self::from_object(object.map_err(|error| invalid(&error.to_string()))?))
            .collect::<Result<Vec<_>>>()?;
        if parts.len() == 1 { Ok(parts.remove(0)) } else { Self::merge(parts) }
    }

    fn from_object(census: Value) -> Result<Self> {
        let search = SoupSearch::new(text_at(&census, "seed")?, at(&census, "count", Value::as_u64)?)
            .with_rule(text_at(&census, "rule")?.parse()?)
            .with_symmetry(text_at(&census, "symmetry")?.parse()?);
        let shards: BTreeSet<Shard> =
            at(&census, "shards", |list| list.as_array()?.iter().map(|shard| shard.as_str()?.parse().ok()).collect())?;
        let number = |seed: &Value| seed.as_str()?.strip_prefix(&search.prefix)?.parse::<u64>().ok();
        let numbers = |list: &Value| list.as_array()?.iter().map(number).collect::<Option<Vec<u64>>>();

        let mut tally = Tally { soups: at(&census, "soups", Value::as_u64)?, ..Tally::default() };
        tally.unsettled = at(&census, "unsettled", numbers)?.into_iter().map(|number| (number, None)).collect();
        for soup in at(&census, "growing", Value::as_array)? {
            tally.unsettled.insert(at(soup, "seed", number)?, Some(printable(text_at(soup, "apgcode")?)));
        }
        for object in at(&census, "objects", Value::as_array)? {
            let sightings =
                Sightings { count: at(object, "count", Value::as_u64)?, soups: at(object, "samples", numbers)? };
            if tally.objects.insert(printable(text_at(object, "apgcode")?).into(), sightings).is_some() {
                return Err(invalid("an object is listed twice"));
            }
        }
        let of = shards.first().map(|shard| shard.of);
        if of.is_none()
            || shards.iter().any(|shard| Some(shard.of) != of)
            || tally.soups > shards.iter().map(|shard| shard.share_of(search.count)).sum()
        {
            return Err(invalid("its `shards` do not agree with each other or with its `soups`"));
        }
        Ok(Self { is_complete: at(&census, "complete", Value::as_bool)?, search, shards, tally, stop: None })
    }
}

fn invalid(reason: &str) -> Error {
    Error::Invalid(format!("this is not the JSON of one soup search: {}", printable(reason)))
}

fn at<'a, T>(object: &'a Value, key: &str, read: impl FnOnce(&'a Value) -> Option<T>) -> Result<T> {
    read(&object[key]).ok_or_else(|| invalid(&format!("`{key}` is missing or malformed")))
}

fn text_at<'a>(object: &'a Value, key: &str) -> Result<&'a str> {
    at(object, key, Value::as_str)
}
