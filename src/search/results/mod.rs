//! What a search finds.
//!
//! `verifier` runs each pattern that a method comes up with, and makes a `solution` of it if it is wanted. `tally` keeps
//! those, `findings` is the whole report, and `json` saves, reads and merges that.

pub(super) mod findings;
mod json;
pub(super) mod solution;
pub(super) mod tally;
pub(super) mod verifier;
