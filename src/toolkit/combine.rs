//! One pattern of several.

use crate::engine::Settings;
use crate::error::{Error, Result, quoted};
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::pattern::overlay::Overlay;
use std::str::FromStr;

/// How [`combine`] takes in each further pattern. It is read from `or`, `and`, `xor` or `minus`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Operation {
    /// As [`Pattern::union`].
    #[default]
    Or,
    /// As [`Pattern::intersection`].
    And,
    /// As [`Pattern::xor`].
    Xor,
    /// As [`Pattern::difference`].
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
/// They need one rule, except that some may have History or Super marks, which the result keeps. If any are on a grid, it has to be the same, and the result is on that. The result is at the
/// generation that they share, or else starts anew.
pub fn combine(patterns: &[Pattern], operation: Operation, settings: &Settings, limits: &Limits) -> Result<Pattern> {
    let (first, others) = patterns.split_first().ok_or_else(|| Error::Invalid("there is nothing to combine".into()))?;
    let on_grid = patterns.iter().find(|pattern| pattern.grid().is_some()).unwrap_or(first);
    for other in patterns {
        let is_alike = other.rule() == on_grid.rule() || other.rule().without_marks() == on_grid.rule().without_marks();
        if !is_alike || other.grid().is_some_and(|grid| Some(grid) != on_grid.grid()) {
            return Err(Error::DifferentRules([on_grid, other].map(Pattern::rule_string)));
        }
        check_backgrounds(first, other)?;
    }
    let overlay = match operation {
        Operation::Or => Overlay::Union,
        Operation::And => Overlay::Intersection,
        Operation::Xor => Overlay::Xor,
        Operation::Minus => Overlay::Difference,
    };
    let allowance = settings.allowance(limits);
    let mut combined = first.off_grid();
    if let Some(marked) = others
        .iter()
        .map(Pattern::rule)
        .filter(|rule| rule.states() > first.rule().states())
        .max_by_key(|rule| rule.states())
    {
        combined = combined.under(marked.clone(), &allowance)?;
    }
    for other in others {
        combined = combined.overlaid(other, overlay, &allowance.less(combined.tree().bytes()))?;
    }
    if others.iter().any(|other| other.generation() != first.generation()) {
        let is_odd = first.rule().alternates() && first.generation().bit(0);
        combined = combined.with_generation(u8::from(is_odd))?;
    }
    combined.with_grid(on_grid.grid().copied())
}

/// The cells of one would be live ones, and those of the other dead ones.
fn check_backgrounds(first: &Pattern, second: &Pattern) -> Result<()> {
    if first.background_is_alive() != second.background_is_alive() {
        return Err(Error::Invalid("the background is alive in one of the patterns and dead in the other".into()));
    }
    Ok(())
}
