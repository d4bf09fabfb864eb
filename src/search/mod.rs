//! Searches for reactions. Their public names are in [`analysis`](crate::analysis).

pub(crate) mod collide;
