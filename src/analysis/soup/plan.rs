//! `SoupSearch`, which says which soups to run and under which rule.

use super::symmetry::Symmetry;
use crate::analysis::shard::Shard;
use crate::error::{Error, Result};
use crate::platform::seed::fresh_seed;
use crate::rule::{Rule, RuleString};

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
    /// Whether the prefix was chosen at random, so that a checkpoint's prefix may replace it.
    pub(super) is_prefix_random: bool,
}

impl SoupSearch {
    /// A search of `count` soups of B3/S23 without symmetry.
    pub fn new(prefix: &str, count: u64) -> Self {
        Self {
            prefix: prefix.into(),
            count,
            rule: Rule::default(),
            symmetry: Symmetry::default(),
            shard: Shard::WHOLE,
            is_prefix_random: false,
        }
    }

    /// Creates a search like [`new`](Self::new), with a random prefix. It resumes a checkpoint that is unfinished
    /// or has a lower count, whatever prefix that has.
    pub fn fresh(count: u64) -> Self {
        Self { is_prefix_random: true, ..Self::new(&format!("k_{}_", fresh_seed()), count) }
    }

    /// Sets the rule. A census is of the live cells, so a History or Super rule runs as its two-state rule.
    #[must_use]
    pub fn with_rule(self, rule: Rule) -> Self {
        Self { rule: rule.without_marks(), ..self }
    }

    /// Sets the rule like [`with_rule`](Self::with_rule), from a rule string as a user typed it. A string that names a
    /// grid is refused.
    pub fn with_rule_string(self, string: RuleString) -> Result<Self> {
        match string.grid {
            Some(_) => Err(Error::Invalid("soups run on the unbounded plane; leave out the rule's grid suffix".into())),
            None => Ok(self.with_rule(string.rule)),
        }
    }

    /// Sets the shape and symmetry of the soups.
    #[must_use]
    pub fn with_symmetry(self, symmetry: Symmetry) -> Self {
        Self { symmetry, ..self }
    }

    /// Limits the search to one shard.
    #[must_use]
    pub fn with_shard(self, shard: Shard) -> Self {
        Self { shard, ..self }
    }

    /// Returns the search without its shard and its random-prefix flag, so that all shards of a search compare equal.
    pub(super) fn whole(&self) -> Self {
        Self { shard: Shard::WHOLE, is_prefix_random: false, ..self.clone() }
    }

    pub(super) fn seed(&self, number: u64) -> String {
        format!("{}{number}", self.prefix)
    }

    /// Returns the number of the soup with this seed, or `None` if the seed is not the prefix followed by a number.
    pub(super) fn number_of(&self, seed: &str) -> Option<u64> {
        seed.strip_prefix(&self.prefix)?.parse().ok()
    }
}
