//! Which soups a search takes.

use super::shard::Shard;
use super::symmetry::Symmetry;
use crate::rule::Rule;

/// A search of the soups whose seeds are a prefix followed by 0, 1, 2 and so on.
///
/// ```
/// use life::analysis::SoupSearch;
///
/// let census = SoupSearch::new("k_bench", 100).run(&Default::default(), &Default::default())?;
/// let commonest = &census.objects()[0];
/// assert_eq!((commonest.name, commonest.count), (Some("block"), 623));
/// # Ok::<(), life::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SoupSearch {
    pub(super) prefix: String,
    pub(super) count: u64,
    pub(super) rule: Rule,
    pub(super) symmetry: Symmetry,
    pub(super) shard: Shard,
}

impl SoupSearch {
    /// A search of `count` soups of B3/S23 without symmetry.
    pub fn new(prefix: &str, count: u64) -> Self {
        Self { prefix: prefix.into(), count, rule: Rule::default(), symmetry: Symmetry::default(), shard: Shard::WHOLE }
    }

    /// Under another rule.
    #[must_use]
    pub fn with_rule(self, rule: Rule) -> Self {
        Self { rule, ..self }
    }

    /// With another shape of soup.
    #[must_use]
    pub fn with_symmetry(self, symmetry: Symmetry) -> Self {
        Self { symmetry, ..self }
    }

    /// Only one part of it.
    #[must_use]
    pub fn with_shard(self, shard: Shard) -> Self {
        Self { shard, ..self }
    }

    pub(super) fn seed(&self, number: u64) -> String {
        format!("{}{number}", self.prefix)
    }

    /// The number of the soup that has a seed.
    pub(super) fn number_of(&self, seed: &str) -> Option<u64> {
        seed.strip_prefix(&self.prefix)?.parse().ok()
    }
}
