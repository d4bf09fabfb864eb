//! `SoupSearch`, which says which soups to run and under which rule.

use super::bits::Density;
use super::symmetry::Symmetry;
use crate::analysis::objects::clusterer::WIDEST;
use crate::analysis::objects::inventory::check_separable;
use crate::analysis::shard::Shard;
use crate::engine::Settings;
use crate::error::{Error, Result};
use crate::geometry::CellList;
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::platform::seed::fresh_seed;
use crate::rule::{Rule, RuleString};
use sha2::{Digest, Sha256};
use std::borrow::Borrow;
use std::fmt;
use std::sync::Arc;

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
    pub(super) density: Density,
    /// The patterns that are run in place of soups, if any were given.
    pub(super) given: Option<Given>,
    pub(super) shard: Shard,
    /// Whether the prefix was chosen at random, so that a checkpoint's prefix may replace it.
    pub(super) is_prefix_random: bool,
}

/// Patterns that take the place of soups. A search's prefix is a digest of them, so it is enough to compare that. A census that
/// has been read from a file knows only that there were some.
#[derive(Clone, Default)]
pub(super) struct Given(Arc<[CellList]>);

impl PartialEq for Given {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Given {}

impl fmt::Debug for Given {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} patterns", self.0.len())
    }
}

/// What a report has in place of the symmetry if the patterns were given. apgsearch has the same word.
pub(super) const GIVEN_PATTERNS: &str = "stdin";

impl SoupSearch {
    /// A search of `count` soups of B3/S23 without symmetry.
    pub fn new(prefix: &str, count: u64) -> Self {
        Self {
            prefix: prefix.into(),
            count,
            rule: Rule::default(),
            symmetry: Symmetry::default(),
            density: Density::HALF,
            given: None,
            shard: Shard::WHOLE,
            is_prefix_random: false,
        }
    }

    /// Creates a census of given patterns in place of soups. They must have one rule and no grid. The seed of each is a digest of
    /// them all, followed by its number from 0.
    pub fn of_patterns(
        patterns: impl IntoIterator<Item = impl Borrow<Pattern>>,
        settings: &Settings,
        limits: &Limits,
    ) -> Result<Self> {
        /// The lists of cells may take this part of the memory, which leaves the rest for the census.
        const SHARE_OF_MEMORY: u64 = 4;
        let (allowance, mut bytes) = (settings.allowance(limits), 0);
        /// The most cells in one pattern. A search would give a larger one up at once.
        const MOST_CELLS: u32 = 1 << 22;
        let (mut lists, mut digest, mut first_rule) = (Vec::new(), Sha256::new(), None);
        for (number, pattern) in patterns.into_iter().enumerate() {
            let about = |error: Error| error.about(format_args!("pattern {number}"));
            let pattern = pattern.borrow().without_marks()?;
            check_separable(&pattern, "a census of soups").map_err(about)?;
            let rule = first_rule.get_or_insert_with(|| pattern.rule().clone());
            if pattern.rule() != rule {
                return Err(about(Error::Invalid(format!(
                    "its rule is {}, and that of the first is {rule}",
                    pattern.rule()
                ))));
            } else if !pattern.has_at_most(MOST_CELLS)
                || pattern.extent().is_some_and(|it| it.width().max(it.height()) > WIDEST.into())
            {
                return Err(about(Error::TooLarge(
                    "it has over 2^22 cells, or is over 2^56 wide; take its own census".into(),
                )));
            }
            let cells = pattern.moved_to_origin()?.0.to_list()?;
            digest.update((cells.len() as u64).to_le_bytes());
            cells.cells.as_flattened().iter().for_each(|at| digest.update(at.to_le_bytes()));
            digest.update(&cells.states);
            bytes += (size_of_val(&cells) + size_of_val(&*cells.cells) + cells.states.len()) as u64;
            allowance.check_memory(SHARE_OF_MEMORY * bytes)?;
            allowance.step()?;
            lists.push(cells);
        }
        // A limit may have cut the patterns short.
        limits.check()?;
        let rule = first_rule.ok_or_else(|| Error::Invalid("there are no patterns to take a census of".into()))?;
        let digest: String = digest.finalize()[..6].iter().map(|byte| format!("{byte:02x}")).collect();
        let search = Self::new(&format!("{digest}_"), lists.len() as u64);
        Ok(Self { rule, given: Some(Given(lists.into())), ..search })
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

    /// Sets the chance that a cell lives, from 0 to 1. Only at the default of a half are the soups Catagolue's.
    pub fn with_density(self, share: f64) -> Result<Self> {
        Ok(Self { density: Density::new(share)?, ..self })
    }

    /// Returns the name of the symmetry, or the word for given patterns.
    pub(super) fn symmetry_name(&self) -> String {
        self.given.as_ref().map_or(self.symmetry.to_string(), |_| GIVEN_PATTERNS.into())
    }

    /// Returns the cells of the soup or the given pattern with this number.
    pub(super) fn cells(&self, number: u64, is_mirrored: bool) -> CellList {
        match &self.given {
            Some(Given(lists)) => lists[number as usize].clone(),
            None => self.symmetry.cells(&self.seed(number), self.density, is_mirrored).into(),
        }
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
