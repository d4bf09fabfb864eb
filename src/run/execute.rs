//! Executes a [`Run`]: advances from sample to sample, saves checkpoints and writes the files at the end.

use super::checkpoint::ExistingFile;
use super::plan::Run;
use super::record::Record;
use super::save::Snapshot;
use crate::count::ratio;
use crate::engine::{Backend, Settings, Simulation};
use crate::error::{Error, Result, Stop, early_stop};
use crate::format::{Document, Format, check_states};
use crate::limits::Limits;
use crate::pattern::{Pattern, Summary};
use crate::platform::clock::Instant;
use crate::toolkit::condition::Condition;
use crate::toolkit::wait::Wait;
use num_bigint::BigUint;
use serde::Serialize;
use serde_with::serde_as;
use std::ops::{ControlFlow, RangeInclusive};
use std::time::Duration;

/// The state of a [`Run`], at a sample or at its end.
#[serde_as]
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RunReport {
    /// The backend that holds the pattern.
    pub backend: Backend,
    /// The measurements of the pattern, or of the part of it within the window.
    #[serde(flatten)]
    pub summary: Summary,
    /// Why the run ended before its target, if it did.
    #[serde(rename = "complete", serialize_with = "crate::error::serialize_as_complete")]
    pub stop: Option<Stop>,
    /// The time since the run began.
    #[serde(rename = "seconds")]
    #[serde_as(as = "serde_with::DurationSecondsWithFrac<f64>")]
    pub time: Duration,
    /// Whether the condition holds, or `None` if the run waits for no condition.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub met: Option<bool>,
    /// The generation that the run is heading for.
    #[serde(skip)]
    pub target: BigUint,
    /// Whether the run has ended.
    #[serde(skip)]
    pub is_last: bool,
    /// The [`growth_exponent`](crate::Series::growth_exponent) of the samples. Set only in the last report, if a growth
    /// estimate was asked for.
    #[serde(skip)]
    pub growth_exponent: Option<f64>,
    /// The [`growth_range`](crate::Series::growth_range) of the samples. Set only along with `growth_exponent`.
    #[serde(skip)]
    pub growth_range: Option<RangeInclusive<f64>>,
    /// Warnings about what the output's format could not keep, in the last report only. Show them to the user.
    #[serde(skip)]
    pub warnings: Vec<String>,
    /// The whole pattern. Set only in the report that is returned, if [`Run::keeping_pattern`] asked for it.
    #[serde(skip)]
    pub pattern: Option<Pattern>,
}

impl Run {
    /// Runs a document's pattern, and returns the last report. The files that are written get the document's name and
    /// comments. An early stop is not an error: the report records it in `stop`.
    pub fn execute(&mut self, document: Document, settings: &Settings, limits: &Limits) -> Result<RunReport> {
        self.execute_with(document, settings, limits, |_| ControlFlow::Continue(()))
    }

    /// Runs like [`execute`](Self::execute), and passes each sample's report to `observer`, which may cancel the run
    /// there.
    ///
    /// The observer gets the last report too, after the files are written. That happens even if writing one failed, so
    /// that the answer is not lost. The contents of that file go to a fallback file: see [`Error::Rescued`].
    pub fn execute_with(
        &mut self,
        document: Document,
        settings: &Settings,
        limits: &Limits,
        mut observer: impl FnMut(&RunReport) -> ControlFlow<()>,
    ) -> Result<RunReport> {
        let mut execution = Execution::start(self, document, settings, limits)?;
        let first_generation = execution.simulation.generation().clone();
        let mut report = match execution.advance(limits, &mut observer) {
            Err(failure) if *execution.simulation.generation() > first_generation => {
                return Err(execution.save_after(failure, limits));
            }
            outcome => outcome?,
        };
        report.is_last = true;
        if execution.run.estimates_growth {
            report.growth_exponent = execution.record.series.growth_exponent();
            report.growth_range = execution.record.series.growth_range();
        }
        let saved = execution.save_all(&mut report.warnings, limits);
        let _ = observer(&report);
        saved?;
        if execution.run.keeps_pattern {
            report.pattern = Some(execution.simulation.pattern()?);
        }
        Ok(report)
    }
}

/// A run under way.
struct Execution<'a> {
    run: &'a mut Run,
    simulation: Simulation,
    wait: Option<Wait>,
    /// The document's name and comments. Its cells are dropped, because the simulation needs their memory.
    heading: Document,
    record: Record,
    began: Instant,
}

impl<'a> Execution<'a> {
    /// Sets up the simulation, and resumes from the checkpoint if that belongs to this run.
    fn start(run: &'a mut Run, mut document: Document, settings: &Settings, limits: &Limits) -> Result<Self> {
        let began = Instant::now();
        let start = document.pattern().generation().clone();
        let (target, kind_of_samples) = (run.end.generation(&start), run.kind_of_samples());
        if let Some((_, format)) = run.output {
            // Refuse a format that cannot hold the states now, and not after hours of work.
            check_states(format, || target > start && document.pattern().rule().without_marks().states() > 2)?;
        }
        let mut record = Record::of(&document).unwrap_or_default();
        let finishes_series = start < record.target && record.kind_of_samples == kind_of_samples;
        let origin = if finishes_series { record.origin.clone() } else { start };
        let mut why_unrelated = None;
        if let Some(checkpoint) = &run.checkpoint {
            let digest = document.pattern().digest("");
            let ancestor = Record::ancestor(&digest, run.condition.as_ref());
            match checkpoint.examine_existing_file(&document, &ancestor, &target, settings, limits)? {
                ExistingFile::SafeToOverwrite => {}
                ExistingFile::Resumable(saved, its_record) => {
                    (document, record) = (document.with_pattern(saved), *its_record);
                }
                ExistingFile::Unrelated(reason) => why_unrelated = Some(reason),
            }
            record.add_ancestor(digest);
            record.add_ancestor(ancestor);
        }
        record.keep_ancestors_of(run.condition.as_ref());
        record.follow_series(origin, &target, kind_of_samples);
        record.series.keep_before(document.pattern().generation());
        let settings = &if run.condition.is_some() { settings.pooled() } else { settings.clone() };
        // Marks cost many times what the live cells do, so they are simulated only if the pattern is saved or kept,
        // or if they cannot be left out, as when one beside the boundary stops a birth.
        let saves_states = run.checkpoint.is_some() || run.output.is_some() || run.keeps_pattern;
        let asks_for_states = matches!(run.condition, Some(Condition::State(..)));
        if !saves_states
            && !asks_for_states
            && let Ok(counted) = document.pattern().as_counted()
        {
            document = document.with_pattern(counted);
        }
        let simulation = Simulation::new(document.pattern(), settings)?;
        let wait = run
            .condition
            .as_ref()
            .map(|it| Wait::new(it, document.pattern(), settings, &limits.without_progress()))
            .transpose()?;
        simulation.distance_to(&target)?;
        // Move an unrelated file aside only now, when the run is sure to start and write its own checkpoint.
        if let Some(checkpoint) = &mut run.checkpoint {
            why_unrelated.map(|reason| checkpoint.destination.back_up(reason, limits)).transpose()?;
            checkpoint.destination.guard(limits);
            checkpoint.restart_clock(true);
        }
        let blank = document.pattern().blank();
        Ok(Self { run, simulation, wait, heading: document.with_pattern(blank), record, began })
    }

    /// Advances from sample to sample, and passes each report but the last to `observer`. Returns the last report,
    /// which is not yet marked `is_last`.
    fn advance(
        &mut self,
        limits: &Limits,
        observer: &mut dyn FnMut(&RunReport) -> ControlFlow<()>,
    ) -> Result<RunReport> {
        let origin = self.record.origin.clone();
        let (done, length) = (self.simulation.generation() - &origin, &self.record.target - &origin);
        let share_of_run = |offset: &BigUint| if *offset == length { 1.0 } else { ratio(offset, &length) };
        let mut share_done = share_of_run(&done);
        for offset in self.run.offsets(done, length.clone())? {
            let share = share_of_run(&offset);
            let stop = self.advance_to(&(&origin + &offset), &limits.for_part(share_done..share, None))?;
            share_done = share;
            let report = self.measure(stop, limits)?;
            if stop.is_some() || offset == length || report.met == Some(true) {
                return Ok(report);
            }
            if self.run.reports_samples() && observer(&report).is_break() {
                return Ok(RunReport { stop: Some(Stop::Cancelled), ..report });
            }
        }
        unreachable!("the last sample is the end of the run")
    }

    /// Advances to `generation`, and saves the checkpoint whenever that is due. Returns the reason if it stopped early.
    fn advance_to(&mut self, generation: &BigUint, limits: &Limits) -> Result<Option<Stop>> {
        let mut advance = |simulation: &mut Simulation, limits: &Limits| match &mut self.wait {
            Some(wait) => early_stop(wait.advance_to(simulation, generation, limits)),
            None => early_stop(simulation.advance_to(generation, limits)),
        };
        while let Some(checkpoint) = &mut self.run.checkpoint {
            let before = self.simulation.generation().clone();
            let until_due = limits.clone().with_timeout(checkpoint.time_until_due());
            match advance(&mut self.simulation, &until_due)? {
                Some(Stop::Timeout) if limits.check().is_ok() => {}
                Some(stop) => return Ok(limits.check().err().or(Some(stop))),
                None => return Ok(None),
            }
            let snapshot = Snapshot::of(&mut self.simulation, &self.heading, limits)?.as_checkpoint(&self.record);
            if let Err(failure) = checkpoint.destination.write(|output| snapshot.write(output, Format::Macrocell)) {
                limits.warn(format!("{failure}; the run goes on"));
            }
            checkpoint.restart_clock(*self.simulation.generation() > before);
        }
        advance(&mut self.simulation, limits)
    }

    fn snapshot(&mut self, limits: &Limits) -> Result<Snapshot> {
        Snapshot::of(&mut self.simulation, &self.heading, &limits.with_grace_after(self.began))
    }

    fn measure(&mut self, stop: Option<Stop>, limits: &Limits) -> Result<RunReport> {
        let summary = match self.run.window {
            Some(_) => self.snapshot(limits)?.part_within(self.run.window.as_ref())?.summary(),
            None => self.simulation.summary()?,
        };
        if self.run.keeps_samples() {
            self.record.series.push(&summary.generation, &summary.population, summary.bounding_box.as_ref());
        }
        Ok(RunReport {
            backend: self.simulation.backend(),
            summary,
            stop,
            time: self.began.elapsed(),
            met: self.wait.as_ref().map(|wait| wait.is_met_at(self.simulation.generation())),
            target: self.record.target.clone(),
            is_last: false,
            growth_exponent: None,
            growth_range: None,
            warnings: Vec::new(),
            pattern: None,
        })
    }

    /// Tries to write the checkpoint, the output and the plot. Returns the first failure, and adds any others to
    /// `warnings`.
    fn save_all(&mut self, warnings: &mut Vec<String>, limits: &Limits) -> Result<()> {
        let mut failures = Vec::new();
        if self.run.checkpoint.is_some() || self.run.output.is_some() {
            let whole = self.snapshot(limits)?;
            if let Some(checkpoint) = &mut self.run.checkpoint {
                failures.extend(
                    whole.as_checkpoint(&self.record).save(&mut checkpoint.destination, Format::Macrocell).err(),
                );
            }
            let is_checkpoint_the_output = self.run.is_checkpoint_the_output();
            if let Some((destination, format)) = self.run.output.as_mut().filter(|_| !is_checkpoint_the_output) {
                let part = whole.within(self.run.window.as_ref()).map_err(|failure| whole.rescue(destination, failure));
                failures.extend(
                    part.and_then(|part| part.save(destination, *format)).map(|losses| warnings.extend(losses)).err(),
                );
            }
        }
        #[cfg(feature = "pictures")]
        if let Some(super::plan::Plot { destination, title, axes, theme }) = &mut self.run.plot {
            let series = &self.record.series;
            failures.extend(
                destination
                    .write_result("png", |output| crate::render::plot(series, title, *axes, *theme, output))
                    .err(),
            );
        }
        warnings.extend(failures.iter().skip(1).map(ToString::to_string));
        failures.into_iter().next().map_or(Ok(()), Err)
    }

    /// Saves the generation that the run reached before `failure`. Returns the failure, with the path of the saved file
    /// if there is one.
    fn save_after(&mut self, failure: Error, limits: &Limits) -> Error {
        let has_file = self.run.checkpoint.is_some() || self.run.output.is_some();
        let Some(Ok(whole)) = has_file.then(|| self.snapshot(limits)) else {
            return failure;
        };
        let whole = whole.as_checkpoint(&self.record);
        match (&mut self.run.checkpoint, &self.run.output) {
            (Some(checkpoint), _) => {
                let destination = &mut checkpoint.destination;
                match (destination.write(|output| whole.write(output, Format::Macrocell)), destination.replaced_file())
                {
                    (Ok(_), Some(path)) => Error::Rescued { path: path.into(), cause: Box::new(failure) },
                    _ => whole.rescue(destination, failure),
                }
            }
            (None, Some((destination, _))) => whole.rescue(destination, failure),
            (None, None) => failure,
        }
    }
}
