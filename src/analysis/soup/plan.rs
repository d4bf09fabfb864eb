//! Which soups a search takes.

use super::shard::Shard;
use super::symmetry::Symmetry;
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
    /// Whether any other prefix would do as well.
    pub(super) is_prefix_drawn: bool,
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
            is_prefix_drawn: false,
        }
    }

    /// The same with a prefix drawn at random. It goes on from an unfinished checkpoint whatever prefix that has.
    pub fn fresh(count: u64) -> Self {
        Self { is_prefix_drawn: true, ..Self::new(&format!("k_{}_", fresh_seed()), count) }
    }

    /// Under another rule. A census is of the live cells, so a History or Super rule runs as its two-state rule.
    #[must_use]
    pub fn with_rule(self, rule: Rule) -> Self {
        Self { rule: rule.without_marks(), ..self }
    }

    /// Like [`with_rule`](Self::with_rule), for a rule string as a user typed it. One that names a grid is refused.
    pub fn with_rule_string(self, string: RuleString) -> Result<Self> {
        match string.grid {
            Some(_) => Err(Error::Invalid("soups run on the unbounded plane; leave out the rule's grid suffix".into())),
            None => Ok(self.with_rule(string.rule)),
        }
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

    /// Just which soups all its shards take, and under which rule.
    pub(super) fn whole(&self) -> Self {
        Self { shard: Shard::WHOLE, is_prefix_drawn: false, ..self.clone() }
    }

    pub(super) fn seed(&self, number: u64) -> String {
        format!("{}{number}", self.prefix)
    }

    /// The number of the soup that has a seed.
    pub(super) fn number_of(&self, seed: &str) -> Option<u64> {
        seed.strip_prefix(&self.prefix)?.parse().ok()
    }
}
