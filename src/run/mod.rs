//! Whole jobs: a [`Run`] with its samples, checkpoints and files, and a picture of a later generation.
//!
//! ```
//! use life::run::{Run, Samples};
//! use life::source::Builtin;
//! use std::ops::ControlFlow;
//!
//! let gun = Builtin::named("gosper").unwrap().document();
//! let mut populations = Vec::new();
//! let mut run = Run::by(90u8).with_samples(Samples::Every(30u8.into()));
//! run.execute_with(gun, &Default::default(), &Default::default(), |report| {
//!     populations.push(report.summary.population.to_string());
//!     ControlFlow::Continue(())
//! })?;
//! assert_eq!(populations, ["36", "41", "46", "51"]);
//! # Ok::<(), life::Error>(())
//! ```

mod checkpoint;
#[cfg(feature = "pictures")]
mod drawing;
mod execute;
#[cfg(feature = "pictures")]
mod history;
mod plan;
mod record;
mod samples;
mod save;

#[cfg(feature = "pictures")]
pub use drawing::{Drawing, Drawn};
pub use execute::RunReport;
pub use plan::Run;
pub use samples::Samples;
pub use save::save_result;
