//! Exact, fast cellular automata: Conway's Game of Life and every other two-state rule on the 3x3
//! neighbourhood, on the unbounded plane and on bounded grids.
//!
//! A [`Pattern`] is read with [`format`](mod@format), advanced by a [`Simulation`], and examined
//! with [`analysis`]. The library never prints or exits.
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

pub mod analysis;
mod collections;
mod count;
mod engine;
mod error;
pub mod format;
mod geometry;
mod kernel;
mod limits;
mod pattern;
#[cfg(feature = "pictures")]
pub mod render;
mod rule;
mod series;

pub use count::parse_count;
pub use engine::{Backend, Settings, Simulation};
pub use error::{Error, Result, Stop, SyntaxError, printable};
pub use geometry::Rect;
pub use kernel::Simd;
pub use limits::{Limits, Progress, default_memory};
pub use num_bigint::{BigInt, BigUint};
pub use pattern::Pattern;
pub use rule::{Edges, Grid, Rule};
pub use series::Series;

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;
