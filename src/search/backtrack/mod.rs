//! Backtracking with propagation: a cell is decided, and all that the rule then implies for the others follows.
//!
//! `implications` tabulates what a partly known neighbourhood implies, and `propagator` applies that. `tree` searches
//! any problem in the order of its variables. `still_lifes` grows still lifes from one cell, with no box.

pub(super) mod implications;
mod propagator;
pub(super) mod still_lifes;
pub(super) mod tree;
