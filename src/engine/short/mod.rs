//! Short runs of small patterns, which must not pay for a big engine. Scripts make them by the million.
//!
//! A run goes as far as it can as `islands`, whose futures are looked up in `shapes`, and then as far as it can on
//! tiles. `runner` keeps both from run to run. Whatever is left after some milliseconds is for a `Simulation`.

mod islands;
mod runner;
mod shapes;

pub(super) use runner::head_start;
