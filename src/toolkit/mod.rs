//! The research toolkit: placing, combining, comparing and searching patterns. Its public names are in
//! [`analysis`](crate::analysis).
//!
//! | Files | Work on |
//! |---|---|
//! | `placing`, `combine`, `diff`, `find/` | Trees |
//! | `envelope`, `wait` with its `condition` and `horizon` | Every generation of a run, through the engine's chronicle |
//! | `trials` | Many placings of one pattern beside another, on all cores |
//! | `objects`, `rewind` | The inventory of a pattern |
//! | `isolate` | The part of a run that makes an object |
//!
//! `listing` limits how much any of them may list.

pub(crate) mod combine;
pub(crate) mod condition;
pub(crate) mod diff;
pub(crate) mod envelope;
pub(crate) mod find;
mod horizon;
pub(crate) mod isolate;
pub(crate) mod listing;
pub(crate) mod objects;
mod placing;
mod rewind;
pub(crate) mod trials;
pub(crate) mod wait;
