//! Combines several patterns into one with a set operation.

use crate::allowance::Allowance;
use crate::engine::Settings;
use crate::error::{Error, Result, quoted};
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::pattern::overlay::Overlay;
use std::str::FromStr;

/// The set operation with which [`combine`] adds each further pattern. Parsed from `or`, `and`, `xor` or `minus`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Operation {
    /// The cells of either pattern: see [`Pattern::union`].
    #[default]
    Or,
    /// The cells of both patterns: see [`Pattern::intersection`].
    And,
    /// The cells in which the patterns differ: see [`Pattern::xor`].
    Xor,
    /// The cells of the first pattern that the second lacks: see [`Pattern::difference`].
    Minus,
}

impl FromStr for Operation {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match &*name.to_ascii_lowercase() {
            "or" => Ok(Self::Or),
            "and" => Ok(Self::And),
            "xor" => Ok(Self::Xor),
            "minus" => Ok(Self::Minus),
            _ => Err(Error::Invalid(format!("{} is not or, and, xor or minus", quoted(name)))),
        }
    }
}

/// Combines patterns where they lie, from the first to the last.
///
/// The patterns must have the same rule, except that some may have History or Super marks, which the result keeps. All
/// that are on a bounded grid must be on the same one, and the result is on that grid. If the patterns are at the same
/// generation, so is the result. Otherwise it is at generation 0, or at 1 if an alternating background needs that.
pub fn combine(patterns: &[Pattern], operation: Operation, settings: &Settings, limits: &Limits) -> Result<Pattern> {
    let (first, others) = patterns.split_first().ok_or_else(|| Error::Invalid("there is nothing to combine".into()))?;
    let on_grid = patterns.iter().find(|pattern| pattern.grid().is_some()).unwrap_or(first);
    for other in patterns {
        let is_alike = other.rule() == on_grid.rule() || other.rule().without_marks() == on_grid.rule().without_marks();
        if !is_alike || other.grid().is_some_and(|grid| Some(grid) != on_grid.grid()) {
            return Err(Error::DifferentRules([on_grid, other].map(Pattern::rule_string)));
        }
        // The stored cells of one would be live cells, and those of the other dead cells.
        if first.background_is_alive() != other.background_is_alive() {
            return Err(Error::Invalid("the background is alive in one of the patterns and dead in the other".into()));
        }
    }
    let overlay = match operation {
        Operation::Or => Overlay::Union,
        Operation::And => Overlay::Intersection,
        Operation::Xor => Overlay::Xor,
        Operation::Minus => Overlay::Difference,
    };
    let allowance = settings.allowance(limits);
    let mut combined = first.without_grid();
    if let Some(marked) = others
        .iter()
        .map(Pattern::rule)
        .filter(|rule| rule.states() > first.rule().states())
        .max_by_key(|rule| rule.states())
    {
        combined = combined.under(marked.clone(), &allowance)?;
    }
    // Each operation copies both sides, so patterns are merged in pairs where their order of grouping does not matter.
    let is_associative = operation == Operation::Or && !combined.rule().has_marks() || combined.rule().states() == 2;
    let merged = match operation {
        _ if !is_associative || others.len() < 2 => None,
        // Taking away several patterns is taking away their union.
        Operation::Minus => merged_in_pairs(others, Overlay::Union, &allowance)?,
        _ => merged_in_pairs(others, overlay, &allowance)?,
    };
    for other in merged.as_ref().map_or(others, std::slice::from_ref) {
        combined = combined.overlaid(other, overlay, &allowance.less(combined.tree().bytes()))?;
    }

    if others.iter().any(|other| other.generation() != first.generation()) {
        let is_odd = first.rule().alternates() && first.generation().bit(0);
        combined = combined.with_generation(u8::from(is_odd))?;
    }
    combined.with_grid(on_grid.grid().copied())
}

/// Overlays patterns of one rule by halves, so that each cell is copied only a logarithmic number of times. Returns `None`
/// if there are none.
pub(crate) fn merged_in_pairs(
    patterns: &[Pattern],
    overlay: Overlay,
    allowance: &Allowance,
) -> Result<Option<Pattern>> {
    if patterns.len() < 2 {
        return Ok(patterns.first().map(Pattern::without_grid));
    }
    allowance.limits().check()?;
    let (first, second) = patterns.split_at(patterns.len() / 2);
    let first = merged_in_pairs(first, overlay, allowance)?.expect("each half has a pattern");
    let allowance = allowance.less(first.bytes());
    let second = merged_in_pairs(second, overlay, &allowance)?.expect("each half has a pattern");
    first.combined(&second, overlay, &allowance.less(second.bytes())).map(Some)
}
