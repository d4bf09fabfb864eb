//! From a request to its *stages*: the spaces that are searched one after another.
//!
//! A search has several if it widens, and if its rule or its symmetry can lie in several ways. Each stage is laid out so
//! that a ship moves up and left and a mirror is upright, with the rule turned to match.
//!
//! `check` refuses what cannot be searched, `list` makes the stages, and `words` describes them.

pub(super) mod check;
pub(super) mod list;
pub(super) mod words;
