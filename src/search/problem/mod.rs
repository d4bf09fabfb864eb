//! The one description of a search in a box, which backtracking and the SAT solver both take: Boolean variables for the
//! cells in space and time, and constraints on them.
//!
//! `value` is the description, and `lattice` builds one from cells that are on, off, unknown or equal to others.
//! `periodic` and `ancestors` use that for the kinds of search.

pub(super) mod ancestors;
mod lattice;
pub(super) mod periodic;
pub(super) mod value;
