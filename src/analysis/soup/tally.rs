//! Counting what soups leave.

use crate::collections::Map;
use crate::error::{Error, Result};
use std::collections::BTreeMap;
use std::sync::Arc;

/// How many seeds are kept for each object: enough to see it made in more than one way.
const SAMPLES: usize = 3;

/// Of one kind of object.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Sightings {
    pub count: u64,
    /// The lowest numbers of the soups that made it, in order.
    pub soups: Vec<u64>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Tally {
    /// How many were finished, the unsettled ones included.
    pub soups: u64,
    /// By apgcode.
    pub objects: Map<Arc<str>, Sightings>,
    /// By the soup's number, with its code if it grows linearly.
    pub unsettled: BTreeMap<u64, Option<String>>,
}

impl Tally {
    /// Soups must come in the order of their numbers.
    pub fn add_settled<'a>(&mut self, soup: u64, objects: impl Iterator<Item = &'a Arc<str>>) {
        self.soups += 1;
        for code in objects {
            // Looked up first, since cloning a code is an atomic operation.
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

    pub fn add_unsettled(&mut self, soup: u64, code: Option<String>) {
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
