//! The versions of a soup search's JSON, and what each means.
//!
//! - No `version` key: written by the releases 9eb9d3f and 6e74a6b. The first of them spelled a hexagonal object in up
//!   to three ways.
//! - Version 2: written by a later release, for a file without a version once it has been migrated. A `C2_2` soup of an
//!   `l_` seed may have its halves one above the other, as the first release had them.
//! - Version 3: written by a later release, for a checkpoint of 6e74a6b. Its soups are not mirrored as apgsearch's are,
//!   which shows under a rule without that symmetry.
//! - Version 4: the current one.

use super::codes::period_and_cells;
use super::plan::SoupSearch;
use super::symmetry::tells_mirror_images_apart;
use super::tally::Tally;
use crate::analysis::objects::cluster_cache::ClusterCache;
use crate::engine::Settings;
use crate::error::Result;
use crate::limits::Limits;
use crate::rule::Rule;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Version(pub u32);

impl Version {
    /// The version of a file that had none, once [`migrate`] has been applied.
    pub const MIGRATED: Self = Self(2);
    /// The version of a checkpoint that had none. Only the second release wrote those, and they need no migration.
    pub const SECOND_RELEASE: Self = Self(3);
    pub const CURRENT: Self = Self(4);

    /// Returns whether a search of this version mirrors its soups under `rule`.
    pub fn mirrors_soups(self, rule: &Rule) -> bool {
        self > Self::SECOND_RELEASE && tells_mirror_images_apart(rule)
    }

    /// Returns whether each seed of `search` is sure to give the same soup in both versions.
    pub fn has_soups_of(self, other: Self, search: &SoupSearch) -> bool {
        let may_stack_halves =
            |version: Self| version == Self::MIGRATED && search.symmetry.has_halves_side_by_side(&search.prefix);
        may_stack_halves(self) == may_stack_halves(other)
            && self.mirrors_soups(&search.rule) == other.mirrors_soups(&search.rule)
    }
}

/// Brings the objects of a file without a version up to date: under a hexagonal rule, each gets its one code.
pub(super) fn migrate(tally: &mut Tally, rule: &Rule) -> Result<()> {
    /// An object with a longer period keeps its code, since running it could take minutes.
    const LONGEST_PERIOD: u64 = 4096;
    if !rule.is_hexagonal() || rule.alternates() || rule.states() > 2 {
        return Ok(());
    }
    let mut cache = ClusterCache::new(rule, &Settings::default().pooled())?;
    for (code, occurrences) in std::mem::take(&mut tally.objects) {
        let codes = match period_and_cells(&code, rule).filter(|&(period, _)| period <= LONGEST_PERIOD) {
            Some((period, cells)) => cache.periodic(&cells, period, &Limits::default())?.map(|it| it.objects.clone()),
            None => Some(vec![code.clone()]),
        };
        for code in codes.ok_or_else(|| super::codes::not_a_code(&code))? {
            tally.add_occurrences(code, occurrences.clone())?;
        }
    }
    Ok(())
}
