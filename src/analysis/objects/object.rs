//! `Object`, which is one row of a census, and the order of those rows.

use super::names::name;
use crate::rule::Rule;
use serde::Serialize;
use std::collections::BTreeMap;
use std::sync::Arc;

/// How many objects there are of each apgcode.
pub(crate) type Tally = BTreeMap<Arc<str>, u64>;

/// One kind of object in a census.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct Object {
    /// The apgcode, which is Catagolue's identifier for the object.
    pub apgcode: String,
    /// The object's name, if it is a well-known object of Life and behaves as it does in Life.
    pub name: Option<&'static str>,
    /// The number of copies of the object.
    pub count: u64,
    /// The seeds of the first few soups that make the object. Empty except in a soup search.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub samples: Vec<String>,
}

impl Object {
    pub(crate) fn new(apgcode: &str, count: u64, rule: &Rule) -> Self {
        Self { apgcode: apgcode.into(), name: name(apgcode, rule), count, samples: Vec::new() }
    }
}

/// Puts the most common first, and equally common ones in the order of their codes.
pub(crate) fn ranked(objects: impl Iterator<Item = Object>) -> Vec<Object> {
    let mut objects: Vec<Object> = objects.collect();
    objects.sort_unstable_by(|a, b| b.count.cmp(&a.count).then_with(|| a.apgcode.cmp(&b.apgcode)));
    objects
}

pub(crate) fn ranked_tally(tally: &Tally, rule: &Rule) -> Vec<Object> {
    ranked(tally.iter().map(|(apgcode, &count)| Object::new(apgcode, count, rule)))
}
