//! The clock. All code that measures time imports `Instant` from here, since a browser needs a different one.

#[cfg(not(target_family = "wasm"))]
pub(crate) use std::time::Instant;
#[cfg(target_family = "wasm")]
pub(crate) use web_time::Instant;

/// The factor by which the start of a run is slower than in native code. A browser optimises a function only once it is
/// hot.
pub(crate) const SLOWNESS: f64 = if cfg!(target_family = "wasm") { 4.0 } else { 1.0 };
