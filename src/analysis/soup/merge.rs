//! Adding up the shards of a search.

use super::plan::SoupSearch;
use super::results::SoupCensus;
use crate::analysis::shard::Shard;
use crate::error::{Error, Result, printable, quoted};
use std::collections::BTreeMap;
use std::rc::Rc;

impl SoupCensus {
    /// Adds up the censuses of shards. Refuses a repeated shard, shards of different searches, and searches split into
    /// different numbers of shards. If every shard is present and complete, the sum equals the search run in one piece.
    pub fn merge(parts: impl IntoIterator<Item = Self>) -> Result<Self> {
        Self::merge_named((1..).map(|number| format!("census {number}")).zip(parts))
    }

    /// Adds up shards like [`merge`](Self::merge). Each comes with a name for error messages, such as its file's name.
    pub fn merge_named(parts: impl IntoIterator<Item = (String, Self)>) -> Result<Self> {
        let mut parts = parts.into_iter().map(|(name, part)| (Rc::<str>::from(printable(&name)), part));
        let (first_name, mut sum) = parts.next().ok_or_else(|| Error::Invalid("there is nothing to merge".into()))?;
        let mut holders: BTreeMap<Shard, Rc<str>> =
            sum.shards.iter().map(|&shard| (shard, first_name.clone())).collect();
        for (name, part) in parts {
            if part.search != sum.search || part.shard_count() != sum.shard_count() {
                let (ours, theirs) = (sum.description(), part.description());
                return Err(Error::Invalid(format!(
                    "these are different searches: {first_name} has {ours}, and {name} has {theirs}"
                )));
            }
            if !sum.version.has_soups_of(part.version, &sum.search) {
                return Err(Error::Invalid(format!(
                    "{first_name} and {name} are from releases that may make different soups of these seeds; run the older shards again"
                )));
            }
            sum.version = sum.version.max(part.version);
            for &shard in &part.shards {
                if let Some(other) = holders.insert(shard, name.clone()) {
                    return Err(Error::Invalid(format!(
                        "the shard {shard} is there twice, in {other} and in {name}; give each shard once"
                    )));
                }
            }
            sum.shards.extend(part.shards);
            sum.tally.add(part.tally).map_err(|error| error.about(name))?;
        }
        sum.stop = None;
        sum.left = None;
        sum.is_complete = sum.tally.soups == sum.search.count && sum.missing_shards().is_empty();
        if sum.is_complete {
            sum.shards = [Shard::WHOLE].into();
        }
        Ok(sum)
    }

    /// Returns the number of shards that the search was split into.
    fn shard_count(&self) -> u32 {
        self.first_shard().shard_count()
    }

    fn description(&self) -> String {
        let SoupSearch { prefix, count, rule, density, .. } = &self.search;
        let (symmetry, density) = (self.search.symmetry_name(), density.share());
        format!(
            "{count} {symmetry} soups of {rule} and density {density} from the seed {}, split {}-fold",
            quoted(prefix),
            self.shard_count()
        )
    }
}
