//! The search for the rules under which a pattern does what is asked.
//!
//! `tree` branches on each transition when the run first needs it, and `confirm` runs a result on the ordinary engines.

mod confirm;
pub(super) mod tree;
