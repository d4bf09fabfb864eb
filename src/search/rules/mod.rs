//! The search for the rules under which a pattern does what is asked.
//!
//! `request` is what the user asks, `tree` branches on each transition when the run first needs it, and `fit` is a result,
//! with its run on the ordinary engines.

pub(super) mod fit;
pub(super) mod request;
pub(super) mod tree;
