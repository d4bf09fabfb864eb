//! What a pattern is, taken as one object.
//!
//! `identity` builds the report. For a periodic pattern, `phases` and `infobox` measure the figures in it.

pub(crate) mod identity;
mod infobox;
mod phases;
