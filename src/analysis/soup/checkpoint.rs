//! Resuming a soup search from a checkpoint: the JSON of its census, with the soups that are left.

use super::plan::SoupSearch;
use super::results::SoupCensus;
use super::version::Version;
use crate::analysis::checkpoint::Resumed;
use crate::error::quoted;

/// Returns the census that `search` continues from, if it can resume from the `saved` one.
pub(super) fn resumed(mut saved: SoupCensus, search: &SoupSearch) -> Resumed<SoupCensus> {
    if !saved.is_part_of(search) {
        return Err("is of another search");
    } else if saved.left.is_none() && !saved.is_complete {
        return Err("does not say which soups are left");
    }
    saved.search.given.clone_from(&search.given);
    // There may be more memory now.
    saved.reopen_out_of_memory();
    saved.extend_to(search.count);
    if saved.version.has_soups_of(Version::CURRENT, search) {
        saved.version = Version::CURRENT;
    }
    let contents = format!("{} soups of the seed {}", saved.soups(), quoted(saved.prefix()));
    Ok((saved, contents))
}
