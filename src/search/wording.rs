//! The refusals and the phrases that all searches share.

use crate::error::{Error, Result};
use crate::format::rle_body;
use crate::pattern::Pattern;
use crate::rule::Rule;

/// Fails with `error` if `is_wrong`.
pub(super) fn refuse(is_wrong: bool, error: fn(String) -> Error, message: &str) -> Result<()> {
    if is_wrong { Err(error(message.into())) } else { Ok(()) }
}

/// Returns a number with its noun, as in "2 cells".
pub(super) fn counted(count: u32, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Returns the error for a result that fails its run on an ordinary engine.
pub(super) fn does_not_work() -> Error {
    Error::Invalid("a result does not do what the search asks".into())
}

/// Returns a pattern that a search has made as one line of RLE, from the corner of its bounding box.
pub(super) fn small_rle(pattern: &Pattern) -> String {
    let rle = pattern.moved_to_origin().and_then(|(near, _)| rle_body(&near));
    rle.expect("a search's patterns are far below the limits of RLE")
}

/// Fails unless `rule` is isotropic on the 3x3 square, with two states and without B0. `sought` names the search.
pub(super) fn check_isotropic(rule: &Rule, sought: &str) -> Result<()> {
    if rule.transition_set().is_some() && !rule.has_b0() {
        return Ok(());
    }
    let need = "an isotropic two-state rule of the 3x3 square without B0";
    Err(Error::Unsupported(format!("a search for {sought} takes {need}, and {rule} is not one")))
}
