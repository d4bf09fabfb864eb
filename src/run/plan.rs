//! The options of a [`Run`], and the builder methods that set them.

use super::checkpoint::Checkpoint;
#[cfg(feature = "pictures")]
use super::samples::geometric;
use super::samples::{Offsets, Samples};
use crate::analysis::Condition;
use crate::error::Result;
use crate::format::{Destination, Format};
use crate::geometry::Rect;
#[cfg(feature = "pictures")]
use crate::render::{Axes, Theme};
use num_bigint::BigUint;
use std::time::Duration;

/// Advances a pattern, reports on it, and saves it. After an early stop it does all that for the last
/// generation that was completed.
#[derive(Debug)]
pub struct Run {
    pub(super) end: End,
    pub(super) condition: Option<Condition>,
    samples: Option<Samples>,
    pub(super) window: Option<Rect>,
    pub(super) estimates_growth: bool,
    pub(super) keeps_pattern: bool,
    pub(super) checkpoint: Option<Checkpoint>,
    pub(super) output: Option<(Destination, Format)>,
    #[cfg(feature = "pictures")]
    pub(super) plot: Option<Plot>,
}

/// The generation to advance to: relative to the start, or absolute.
#[derive(Clone, Debug)]
pub(super) enum End {
    After(BigUint),
    At(BigUint),
}

impl End {
    pub fn generation(&self, start: &BigUint) -> BigUint {
        match self {
            Self::After(generations) => start + generations,
            Self::At(generation) => generation.clone(),
        }
    }
}

#[cfg(feature = "pictures")]
#[derive(Debug)]
pub(super) struct Plot {
    pub destination: Destination,
    pub title: String,
    pub axes: Axes,
    pub theme: Theme,
}

impl Run {
    /// Advances by a number of generations.
    pub fn by(generations: impl Into<BigUint>) -> Self {
        Self::new(End::After(generations.into()))
    }

    /// Advances to a generation, which must not be before the pattern's.
    pub fn to(generation: impl Into<BigUint>) -> Self {
        Self::new(End::At(generation.into()))
    }

    /// Advances until a condition holds, for at most 10^30 generations. That is longer than anything in a real pattern
    /// takes, and little work for one that has settled.
    pub fn waiting_for(condition: Condition) -> Self {
        Self::by(10u128.pow(30)).until(condition)
    }

    fn new(end: End) -> Self {
        Self {
            end,
            condition: None,
            samples: None,
            window: None,
            estimates_growth: false,
            keeps_pattern: false,
            checkpoint: None,
            output: None,
            #[cfg(feature = "pictures")]
            plot: None,
        }
    }

    /// Ends the run at the first generation at which `condition` holds for the whole pattern, if that comes sooner. The
    /// starting generation counts too.
    #[must_use]
    pub fn until(self, condition: Condition) -> Self {
        Self { condition: Some(condition), ..self }
    }

    /// Reports at each of `samples`, as well as at the end.
    #[must_use]
    pub fn with_samples(self, samples: Samples) -> Self {
        Self { samples: Some(samples), ..self }
    }

    /// Keeps every sample, to give the last report a growth exponent.
    #[must_use]
    pub fn with_growth_estimate(self) -> Self {
        Self { estimates_growth: true, ..self }
    }

    /// Returns a copy of the pattern with the report.
    #[must_use]
    pub fn keeping_pattern(self) -> Self {
        Self { keeps_pattern: true, ..self }
    }

    /// Restricts the reports, the plot and the output to `window`. The whole pattern is still run, and is saved in the
    /// checkpoint.
    #[must_use]
    pub fn with_window(self, window: Rect) -> Self {
        Self { window: Some(window), ..self }
    }

    /// Saves a macrocell file after each `interval`, and at the end.
    ///
    /// If the file holds a later generation of the same pattern already, the run goes on from there. Any other file is
    /// kept under a new name. A [`Notice`](crate::Notice) reports such a renaming, and any periodic save that fails.
    #[must_use]
    pub fn with_checkpoint(self, destination: Destination, interval: Duration) -> Self {
        Self { checkpoint: Some(Checkpoint::new(destination, interval)), ..self }
    }

    /// Saves the pattern at the end.
    #[must_use]
    pub fn with_output(self, destination: Destination, format: Format) -> Self {
        Self { output: Some((destination, format)), ..self }
    }

    /// Plots the samples as a PNG at the end. If no samples were asked for, the plot chooses its own. The default axes
    /// are logarithmic if the samples set before this call are log-spaced.
    #[cfg(feature = "pictures")]
    #[must_use]
    pub fn with_plot(self, destination: Destination, title: &str, axes: Option<Axes>, theme: Theme) -> Self {
        let is_log = matches!(self.samples, Some(Samples::LogSpaced(_)));
        let axes = axes.unwrap_or(if is_log { Axes::Log } else { Axes::Linear });
        Self { plot: Some(Plot { destination, title: title.into(), axes, theme }), ..self }
    }

    /// Returns whether the caller asked for reports at samples. Samples that are taken only for a plot are not
    /// reported.
    pub(super) fn reports_samples(&self) -> bool {
        self.samples.is_some()
    }

    pub(super) fn keeps_samples(&self) -> bool {
        #[cfg(feature = "pictures")]
        if self.plot.is_some() {
            return true;
        }
        self.estimates_growth
    }

    /// Returns whether the output is the same file as the checkpoint, with the same cells. The output is then not
    /// written, since it would only remove the record that a later run resumes from.
    pub(super) fn is_checkpoint_the_output(&self) -> bool {
        let (Some(checkpoint), Some((output, Format::Macrocell)), None) =
            (&self.checkpoint, &self.output, &self.window)
        else {
            return false;
        };
        output.replaced_file().is_some_and(|path| Some(path) == checkpoint.destination.replaced_file())
    }

    /// Describes the spacing and the window of the samples. One run can continue the samples of another only if their
    /// descriptions are equal.
    pub(super) fn kind_of_samples(&self) -> String {
        let spacing = match &self.samples {
            Some(Samples::Every(stride)) => format!("every {stride}"),
            Some(Samples::LogSpaced(count)) => format!("log {count}"),
            None => "plain".into(),
        };
        self.window.as_ref().map(|window| format!("{spacing} within {window}")).unwrap_or(spacing)
    }

    /// Returns the offsets at which to measure, in a run of `length` generations of which `done` are complete.
    pub(super) fn offsets(&self, done: BigUint, length: BigUint) -> Result<Offsets> {
        if let Some(samples) = &self.samples {
            return samples.offsets(done, length);
        }
        #[cfg(feature = "pictures")]
        if let Some(plot) = &self.plot {
            /// The samples of a plot: one for every other pixel of its width.
            const POINTS: u32 = 400;
            /// While waiting for a condition, each gap between samples is the run so far divided by this. Closer points
            /// could not be told apart on a line, and each has a cost.
            const POINTS_OF_A_WAIT: u32 = 50;
            if self.condition.is_some() {
                return Ok(geometric(POINTS_OF_A_WAIT, done, length));
            }
            let is_log = plot.axes == Axes::Log;
            let samples = if is_log { Samples::LogSpaced(POINTS) } else { Samples::Every(&length / POINTS + 1u8) };
            return samples.offsets(done, length);
        }
        Ok(Box::new(std::iter::once(length)))
    }
}
