//! The clock. Everything that measures time reads it from here, since a browser has another one.

pub(crate) use std::time::Instant;
