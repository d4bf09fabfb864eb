//! Checking the apgcodes in a saved census.

use crate::error::{Error, quoted};
use crate::format::{Document, ReadOptions};
use crate::geometry::CellList;
use crate::rule::Rule;

/// Returns whether `code` is a well-formed apgcode of a still life, an oscillator or a ship.
pub(super) fn is_of_an_object(code: &str, rule: &Rule) -> bool {
    code.strip_prefix("ov_").map_or_else(|| period_and_cells(code, rule).is_some(), |kind| period(kind).is_some())
}

pub(super) fn not_a_code(code: &str) -> Error {
    Error::Invalid(format!("this is not the JSON of one soup search: {} is not the apgcode of an object", quoted(code)))
}

/// Returns the period that an apgcode's prefix, such as `s4`, `p2` or `q4`, stands for. Returns `None` if it is
/// malformed.
fn period(kind: &str) -> Option<u64> {
    let number = kind
        .strip_prefix(['s', 'p', 'q'])
        .filter(|digits| is_number(digits))?
        .parse()
        .ok()
        .filter(|&number| number > 0)?;
    Some(if kind.starts_with('s') { 1 } else { number })
}

/// Decodes an apgcode into its period and its cells, or returns `None` if it is malformed. The cells are in reading
/// order, with the first at (0, 0).
pub(super) fn period_and_cells(code: &str, rule: &Rule) -> Option<(u64, CellList)> {
    let (kind, body) = code.strip_prefix('x')?.split_once('_')?;
    let period = period(kind).filter(|_| !body.contains(|c: char| c.is_ascii_uppercase() || c.is_whitespace()))?;
    let document = Document::read(code.as_bytes(), &ReadOptions::default().with_rule(rule.clone())).ok()?;
    let cells = CellList::from(document.pattern().cells().ok()?.into_iter().map(Into::into).collect::<Vec<_>>());
    (cells.len() > 0).then(|| (period, cells.seen_from(cells.cells[0])))
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Returns whether `code` is a well-formed `yl` code, Catagolue's code for linear growth.
pub(super) fn is_of_linear_growth(code: &str) -> bool {
    /// The number of hexadecimal digits in an MD5 hash.
    const HASH_DIGITS: usize = 32;
    let parts: Vec<&str> = code.strip_prefix("yl").unwrap_or_default().split('_').collect();
    let [period, gain_period, gain, hash] = parts[..] else {
        return false;
    };
    let is_hash = hash.len() == HASH_DIGITS && hash.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_number(period) && is_number(gain_period) && gain.parse::<i64>().is_ok() && is_hash
}
