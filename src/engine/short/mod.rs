//! The fast path for short runs of small patterns, which would take less time than an engine takes to start. Scripts
//! make such runs by the million.
//!
//! A run goes as far as it can as `islands`, whose successors are cached in `shapes`, and then as far as it can on
//! tiles. A pattern that is too large for both runs in a small `Simulation`. `runner` keeps all three from run to run.
//! Whatever is left after some milliseconds goes to a `Simulation` with the caller's settings.

mod islands;
mod runner;
mod shapes;

pub(super) use runner::head_start;
