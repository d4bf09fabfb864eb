//! Classifies a whole pattern as one object: a still life, an oscillator, a spaceship, a gun and so on.
//!
//! `identity` builds the report. For a periodic pattern, `phases` and `infobox` measure the figures in it.
//! `apgcode` finds that one figure alone.

pub(crate) mod apgcode;
pub(crate) mod identity;
mod infobox;
mod phases;
