//! Exact, fast cellular automata: Conway's Game of Life and every other rule on the 3x3
//! neighbourhood with up to 256 states, and Larger than Life, on the unbounded plane and on bounded grids.
//!
//! A [`Pattern`] is read with [`format`](mod@format) or named with [`source`], advanced by a
//! [`Simulation`], examined with [`analysis`], found with [`search`] and drawn with [`render`]. [`run`] does whole jobs with
//! their files, and [`edit`] is the state of an editor. The library never prints or exits.
//!
//! ```
//! use life::{Limits, Pattern, Settings, Simulation, parse_count};
//!
//! let r_pentomino: Pattern = "b2o$2o$bo!".parse()?;
//! let mut simulation = Simulation::new(&r_pentomino, &Settings::default())?;
//! simulation.advance(parse_count("10^30")?, &Limits::default())?;
//! assert_eq!(simulation.population()?.to_string(), "116");
//! # Ok::<(), life::Error>(())
//! ```
#![warn(missing_docs, missing_debug_implementations)]

mod allowance;
pub mod analysis;
mod builtin;
mod collections;
mod count;
pub mod edit;
mod engine;
mod error;
pub mod format;
mod geometry;
mod kernel;
mod limits;
mod memory;
mod pattern;
mod platform;
pub mod render;
mod rule;
pub mod run;
pub mod search;
mod series;
pub mod source;
mod toolkit;

pub use count::{parse_count, parse_memory, parse_size};
pub use engine::{Advanced, Backend, Settings, Simulation, advance_all};
pub use error::{Error, ErrorKind, Result, Stop, SyntaxError, printable};
pub use geometry::{Orientation, Rect};
pub use kernel::Simd;
pub use limits::{Limits, Notice, Progress};
pub use num_bigint::{BigInt, BigUint};
pub use pattern::{Background, Pattern, Summary};
pub use platform::memory::default_memory;
pub use platform::seed::fresh_seed;
pub use rule::{Edges, Grid, Neighbourhood, Rule, RuleRange, RuleString};
pub use series::Series;

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;
