//! Counting what soups leave.

use super::records::Records;
use crate::collections::Map;
use crate::error::{Error, Result};
use std::collections::BTreeMap;
use std::sync::Arc;

/// How many seeds are kept for each object: enough to see it made in more than one way.
const SAMPLES: usize = 3;

/// How often one kind of object has occurred, and in which soups.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Occurrences {
    pub count: u64,
    /// The lowest numbers of the soups that made it, in order.
    pub soups: Vec<u64>,
}

/// Why a soup did not settle.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unsettled {
    /// The soup grows linearly. These are the `yl` codes of its guns and puffers.
    Grows(Vec<String>),
    /// A replicator leads the soup's ash, so the soup will very likely spread for ever, without following a law.
    Replicates,
    /// The soup took more generations, space or work than a search gives one.
    OutOfBudget,
    /// The soup did not fit the memory limit. With more, it might settle.
    OutOfMemory,
}

impl Unsettled {
    /// Returns the `yl` codes of a soup that grows, and nothing for any other soup.
    pub fn apgcodes(&self) -> &[String] {
        if let Self::Grows(apgcodes) = self { apgcodes } else { &[] }
    }
}

/// The results of a set of soups: the objects of those that settled, and the soups that did not.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Tally {
    /// The number of soups that were finished, the unsettled ones included.
    pub soups: u64,
    /// The occurrences of each object, by apgcode.
    pub objects: Map<Arc<str>, Occurrences>,
    /// The reason why each unsettled soup was given up, by the soup's number.
    pub unsettled: BTreeMap<u64, Unsettled>,
    pub records: Records,
    /// Whether some of the soups were run by a release that kept no records, so that there are none.
    pub lacks_records: bool,
}

impl Tally {
    /// Counts the objects of a soup that settled. Soups must be added in the order of their numbers.
    pub fn add_settled<'a>(&mut self, soup: u64, objects: impl Iterator<Item = &'a Arc<str>>) {
        self.soups += 1;
        for code in objects {
            // Looked up first, since cloning a code is an atomic operation.
            let occurrences = match self.objects.get_mut(code) {
                Some(known) => known,
                None => self.objects.entry(code.clone()).or_default(),
            };
            occurrences.count += 1;
            if occurrences.soups.len() < SAMPLES && occurrences.soups.last() != Some(&soup) {
                occurrences.soups.push(soup);
            }
        }
    }

    pub fn add_unsettled(&mut self, soup: u64, reason: Unsettled) {
        self.soups += 1;
        self.unsettled.insert(soup, reason);
    }

    pub fn add_occurrences(&mut self, code: Arc<str>, theirs: Occurrences) -> Result<()> {
        let ours = self.objects.entry(code).or_default();
        ours.count = sum(ours.count, theirs.count)?;
        ours.soups.extend(theirs.soups);
        ours.soups.sort_unstable();
        ours.soups.dedup();
        ours.soups.truncate(SAMPLES);
        Ok(())
    }

    pub fn add(&mut self, other: Self) -> Result<()> {
        self.soups = sum(self.soups, other.soups)?;
        self.unsettled.extend(other.unsettled);
        other.records.lists().iter().flatten().for_each(|&entry| self.records.add(entry));
        self.lacks_records |= other.lacks_records;
        if self.lacks_records {
            self.records = Records::default();
        }
        other.objects.into_iter().try_for_each(|(code, occurrences)| self.add_occurrences(code, occurrences))
    }
}

fn sum(ours: u64, theirs: u64) -> Result<u64> {
    ours.checked_add(theirs).ok_or_else(|| Error::TooLarge("a count passes 2^64".into()))
}
