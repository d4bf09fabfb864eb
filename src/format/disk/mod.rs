//! Saving files atomically: a `destination` is written by way of a `temporary` file.

pub(super) mod destination;
pub(super) mod temporary;
