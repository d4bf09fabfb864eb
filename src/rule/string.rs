//! A rule with its grid, as in `B3/S23:T30,20`. Files, options and prompts all read it here.

use super::grid::Grid;
use super::value::Rule;
use crate::error::{Error, Result};
use std::str::FromStr;

/// A rule, and what its suffix says about the grid.
///
/// Without a suffix it says nothing, so a pattern that takes it keeps its grid. A bare colon, like
/// Golly's `:T0,0`, names the unbounded plane.
///
/// ```
/// let string: life::RuleString = "HighLife:T30,20".parse()?;
/// assert_eq!(string.rule.to_string(), "B36/S23");
/// assert_eq!(string.grid.map(|grid| grid.width()), Some(30));
/// # Ok::<(), life::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct RuleString {
    /// The rule, which stands before the colon.
    pub rule: Rule,
    /// The bounded grid that the suffix names.
    pub grid: Option<Grid>,
    /// Whether there is a colon.
    pub has_suffix: bool,
}

impl FromStr for RuleString {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parts = RuleParts::of(text);
        parts.with_rule(parts.rule.parse()?)
    }
}

/// The extensions of rule files, in the order in which they are tried.
pub(crate) const RULE_FILE_EXTENSIONS: [&str; 3] = ["rule", "table", "tree"];

pub(crate) fn is_rule_file_name(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, extension)| RULE_FILE_EXTENSIONS.contains(&extension))
}

/// A rule string, split into the rule and the grid suffix. Both are slices, so that a file's reader can point at the
/// one that is wrong.
pub(crate) struct RuleParts<'a> {
    pub rule: &'a str,
    pub suffix: Option<&'a str>,
}

impl<'a> RuleParts<'a> {
    /// Splits a rule string at its colon. The path of a rule file may have colons of its own, as on Windows.
    pub fn of(text: &'a str) -> Self {
        let after_path = text.rsplit_once(':').filter(|(path, _)| is_rule_file_name(path));
        match after_path.or(text.split_once(':')).filter(|_| !is_rule_file_name(text)) {
            Some((rule, suffix)) => Self { rule, suffix: Some(suffix) },
            None => Self { rule: text, suffix: None },
        }
    }

    /// Combines `rule`, which the caller has resolved from the first part, with the grid of the suffix.
    pub fn with_rule(&self, rule: Rule) -> Result<RuleString> {
        Ok(RuleString { rule, grid: self.grid()?, has_suffix: self.suffix.is_some() })
    }

    /// Parses the suffix. Returns `None` for the unbounded plane.
    pub fn grid(&self) -> Result<Option<Grid>> {
        let suffix = self.suffix.unwrap_or_default();
        // Golly reads a grid that is infinite both ways as none.
        let is_unbounded = suffix.chars().all(|c| "PTpt0,".contains(c) || c.is_whitespace());
        if is_unbounded { Ok(None) } else { suffix.parse().map(Some) }
    }
}
