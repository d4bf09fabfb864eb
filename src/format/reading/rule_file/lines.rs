//! Helpers for parsing the lines of any section of a rule file.

use crate::error::Result;
use crate::format::reading::text::Text;
use std::ops::RangeInclusive;

/// Returns the lines of a section with their comments removed, skipping lines that are then blank.
pub(super) fn statements<'a>(text: Text<'a>) -> impl Iterator<Item = &'a str> {
    text.lines().map(|line| line.split('#').next().unwrap_or_default().trim_end()).filter(|line| !line.is_empty())
}

/// Parses a number that must lie in `range`. `what` describes the number in the error.
pub(super) fn number_in(text: Text<'_>, word: &str, range: RangeInclusive<usize>, what: &str) -> Result<usize> {
    let number = word.parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| text.error(word, format!("expected {what} from {} to {}", range.start(), range.end())))
}
