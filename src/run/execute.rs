//! Carrying a run out.

use super::plan::Run;
use crate::count::ratio;
use crate::engine::{Backend, Settings, Simulation};
use crate::error::{Result, Stop, early_stop};
use crate::format::Document;
use crate::limits::Limits;
use crate::pattern::Summary;
use crate::platform::clock::Instant;
use crate::serialize;
use crate::series::Series;
use num_bigint::BigUint;
use serde::Serialize;
use std::ops::ControlFlow;
use std::time::Duration;

/// Where a [`Run`] stands, at a sample or at its end.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RunReport {
    /// The backend that holds the pattern.
    pub backend: Backend,
    /// The pattern, or the part of it within the window.
    #[serde(flatten)]
    pub summary: Summary,
    /// Why the run ended before its target, if it did.
    #[serde(rename = "complete", serialize_with = "serialize::is_none")]
    pub stop: Option<Stop>,
    /// The time since the run began.
    #[serde(rename = "seconds", serialize_with = "serialize::seconds")]
    pub time: Duration,
    /// The generation that the run is heading for.
    #[serde(skip)]
    pub target: BigUint,
    /// Whether the run has ended.
    #[serde(skip)]
    pub is_last: bool,
    /// In the last report, if it was asked for: the [`Series::growth_exponent`] of the samples.
    #[serde(skip)]
    pub growth_exponent: Option<f64>,
    /// In the last report, what the output's format could not keep. Show them to the user.
    #[serde(skip)]
    pub warnings: Vec<String>,
}

impl Run {
    /// Runs a document's pattern. Files get its name and comments. An early stop is not an error: the
    /// report tells of it.
    pub fn execute(&mut self, document: Document, settings: &Settings, limits: &Limits) -> Result<RunReport> {
        self.execute_with(document, settings, limits, |_| ControlFlow::Continue(()))
    }

    /// The same, with each sample's report passed to `observer`, which may end the run there as cancelled.
    ///
    /// The observer gets the last report too, once the files are written. It does so even if one of them
    /// could not be, so that the answer is not lost with it.
    pub fn execute_with(
        &mut self,
        document: Document,
        settings: &Settings,
        limits: &Limits,
        mut observer: impl FnMut(&RunReport) -> ControlFlow<()>,
    ) -> Result<RunReport> {
        let mut job = Job::start(self, document, settings)?;
        let mut report = job.advance(limits, &mut observer)?;
        report.is_last = true;
        report.growth_exponent = job.series.growth_exponent().filter(|_| job.run.estimates_growth);
        let saved = job.save_all(&mut report.warnings);
        let _ = observer(&report);
        saved.map(|()| report)
    }
}

/// A run under way.
struct Job<'a> {
    run: &'a mut Run,
    simulation: Simulation,
    /// The name and the comments, without the cells, whose memory the simulation needs.
    heading: Document,
    target: BigUint,
    series: Series,
    began: Instant,
}

impl<'a> Job<'a> {
    fn start(run: &'a mut Run, document: Document, settings: &Settings) -> Result<Self> {
        let began = Instant::now();
        if let Some(checkpoint) = &mut run.checkpoint {
            checkpoint.restart_clock();
        }
        let pattern = document.pattern();
        let blank = pattern.blank();
        Ok(Self {
            target: run.target(pattern.generation()),
            simulation: Simulation::new(pattern, settings)?,
            heading: document.with_pattern(blank),
            run,
            series: Series::default(),
            began,
        })
    }

    /// Goes from sample to sample, and returns the last one, which the observer has not seen as such.
    fn advance(
        &mut self,
        limits: &Limits,
        observer: &mut dyn FnMut(&RunReport) -> ControlFlow<()>,
    ) -> Result<RunReport> {
        let start = self.simulation.generation().clone();
        let length = self.simulation.distance_to(&self.target)?;
        let share_of_run = |offset: &BigUint| if *offset == length { 1.0 } else { ratio(offset, &length) };
        let mut share_done = 0.0;
        for offset in self.run.offsets(length.clone())? {
            let share = share_of_run(&offset);
            let stop = self.advance_to(&(&start + &offset), &limits.for_part(share_done..share, None))?;
            share_done = share;
            let report = self.measure(stop)?;
            if stop.is_some() || offset == length {
                return Ok(report);
            }
            if self.run.reports_samples() && observer(&report).is_break() {
                return Ok(RunReport { stop: Some(Stop::Cancelled), ..report });
            }
        }
        unreachable!("the last sample is the end of the run")
    }

    fn advance_to(&mut self, generation: &BigUint, limits: &Limits) -> Result<Option<Stop>> {
        match &mut self.run.checkpoint {
            Some(checkpoint) => checkpoint.advance(&mut self.simulation, generation, &self.heading, limits),
            None => early_stop(self.simulation.advance_to(generation, limits)),
        }
    }

    fn measure(&mut self, stop: Option<Stop>) -> Result<RunReport> {
        let summary = match &self.run.window {
            Some(window) => self.simulation.pattern()?.cropped(window)?.summary(),
            None => self.simulation.summary()?,
        };
        if self.run.keeps_samples() {
            self.series.push(&summary.generation, &summary.population, summary.bounding_box.as_ref());
        }
        Ok(RunReport {
            backend: self.simulation.backend(),
            summary,
            stop,
            time: self.began.elapsed(),
            target: self.target.clone(),
            is_last: false,
            growth_exponent: None,
            warnings: Vec::new(),
        })
    }

    /// Tries every file, and returns the first failure.
    fn save_all(&mut self, warnings: &mut Vec<String>) -> Result<()> {
        let mut outcomes = Vec::new();
        if let Some(checkpoint) = &mut self.run.checkpoint {
            outcomes.push(checkpoint.save(&mut self.simulation, &self.heading));
        }
        if let Some(output) = &mut self.run.output {
            let saved = output.save(&mut self.simulation, self.run.window.as_ref(), &self.heading);
            outcomes.push(saved.map(|losses| warnings.extend(losses)));
        }
        #[cfg(feature = "pictures")]
        if let Some(super::plan::Plot { destination, title, axes, theme }) = &mut self.run.plot {
            outcomes.push(destination.write(|output| crate::render::plot(&self.series, title, *axes, *theme, output)));
        }
        outcomes.into_iter().collect()
    }
}
