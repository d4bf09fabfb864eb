//! Dividing a search among machines.

use crate::error::{Error, Result, quoted};
use serde_with::{DeserializeFromStr, SerializeDisplay};
use std::fmt;
use std::str::FromStr;

/// One of several equal parts of a search. `2/4` takes the soups, or the subtrees, whose number is 1 modulo 4.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, SerializeDisplay, DeserializeFromStr)]
pub struct Shard {
    /// The shard's number, counted from 1.
    index: u32,
    /// The number of shards in the search.
    of: u32,
}

impl Shard {
    pub(crate) const WHOLE: Self = Self { index: 1, of: 1 };
    /// The most shards that a search may have. There is a limit because a merge lists the missing ones individually.
    const MOST: u32 = 1_000_000;

    /// Returns the number of shards that the search is split into.
    pub(crate) fn shard_count(self) -> u32 {
        self.of
    }

    /// Returns all shards of the same search, including this one.
    pub(crate) fn siblings(self) -> impl Iterator<Item = Self> {
        (1..=self.of).map(move |index| Self { index, ..self })
    }

    /// Returns the shard of the same search that runs the soup or the subtree with this number.
    pub(crate) fn sibling_with(self, number: u64) -> Self {
        Self { index: (number % u64::from(self.of)) as u32 + 1, ..self }
    }

    /// Returns how many of the first `count` soups this shard runs.
    pub(crate) fn share_of(self, count: u64) -> u64 {
        count.saturating_sub(self.soup_number(0)).div_ceil(self.of.into())
    }

    /// Returns the number, in the whole search, of the soup at a position in this shard.
    pub(crate) fn soup_number(self, position: u64) -> u64 {
        position * u64::from(self.of) + u64::from(self.index - 1)
    }

    fn parse(text: &str) -> Option<Self> {
        let (index, of) = text.split_once('/')?;
        let shard = Self { index: index.trim().parse().ok()?, of: of.trim().parse().ok()? };
        ((1..=shard.of).contains(&shard.index) && shard.of <= Self::MOST).then_some(shard)
    }
}

impl Default for Shard {
    fn default() -> Self {
        Self::WHOLE
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let advice = "write I/K, with I from 1 to K and K up to a million";
        Self::parse(text).ok_or_else(|| Error::Invalid(format!("{} is not a shard; {advice}", quoted(text))))
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.of)
    }
}
