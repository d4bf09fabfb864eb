//! The clock. Everything that measures time reads it from here, since a browser has another one.

#[cfg(not(target_family = "wasm"))]
pub(crate) use std::time::Instant;
#[cfg(target_family = "wasm")]
pub(crate) use web_time::Instant;

/// How many times as long as native code the start of a run takes. A browser optimises a function only once it is hot.
pub(crate) const SLOWNESS: f64 = if cfg!(target_family = "wasm") { 4.0 } else { 1.0 };
