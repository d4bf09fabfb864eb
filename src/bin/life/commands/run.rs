use super::samples::{self, Samples};
use crate::exit::{Exit, Failure, Outcome, early_stop, explain, say};
use crate::options::{Engine, PATTERN_HELP, PatternOptions, ThemeOption, Timeout};
use crate::printer::{Printer, Style};
use crate::progress::{self, Bar};
use crate::report::{self, BOX_COLUMNS, Measures, Report, grouped};
use crate::save::{Destination, PatternFile, format_named};
use crate::source::{Loaded, Sources, extension};
use crate::{memory, values};
use life::format::Format;
use life::render::Axes;
use life::{BigUint, Limits, Pattern, Series, Simulation, Stop};
use num_traits::ToPrimitive;
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// How many points a plot gets when no samples are asked for.
const PLOT_POINTS: u32 = 400;

/// Advance patterns, and report their population and bounding box
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("length").required(true), after_help = "\
Examples:
  life run gosper --gens 1e9
  life run acorn --gens 6000 --every 1000 --plot acorn.png
  life run random:256x256 --seed 1 --edges torus --gens 1e4 -o ash.rle
  life run max --to 2^40 --checkpoint max.mc --timeout 8h")]
pub struct Run {
    #[arg(value_name = "PATTERN", required = true, help = PATTERN_HELP)]
    patterns: Vec<PathBuf>,
    /// Advance this many generations: 1000, 1e9, 2^64, 10^1000
    #[arg(long, value_name = "N", group = "length", value_parser = values::count, allow_negative_numbers = true)]
    gens: Option<BigUint>,
    /// Advance to this generation
    #[arg(long, value_name = "G", group = "length", value_parser = values::count, allow_negative_numbers = true)]
    to: Option<BigUint>,
    /// Save the result; - is stdout, and the report then goes to stderr
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// rle, cells, mc, life105, life106 or json [default: by the extension]
    #[arg(long, requires = "output", value_parser = format_named)]
    format: Option<Format>,
    /// Save a macrocell file now and then, at any early stop and at the end; resume from it with --to
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// The time between checkpoints
    #[arg(long, value_name = "TIME", default_value = "5m", requires = "checkpoint", value_parser = values::duration)]
    checkpoint_every: Duration,
    /// Report at the start, every N generations and the end
    #[arg(long, value_name = "N", value_parser = values::positive::<BigUint>)]
    every: Option<BigUint>,
    /// Report at K generations, evenly spaced in log scale
    #[arg(long, value_name = "K", conflicts_with = "every", value_parser = values::positive::<u32>)]
    log_samples: Option<u32>,
    /// Draw the population and the box against the generation
    #[arg(long, value_name = "FILE.png")]
    plot: Option<PathBuf>,
    /// The plot's axes [default: log with --log-samples, else linear]
    #[arg(long, requires = "plot", value_parser = ["linear", "log"])]
    axes: Option<String>,
    #[command(flatten)]
    theme: ThemeOption,
    #[command(flatten)]
    pattern: PatternOptions,
    #[command(flatten)]
    engine: Engine,
    #[command(flatten)]
    timeout: Timeout,
    #[command(flatten)]
    style: Style,
}

struct Files {
    output: Option<PatternFile>,
    checkpoint: Option<PatternFile>,
    plot: Option<Destination>,
}

/// One pattern's run.
struct Job<'a> {
    run: &'a Run,
    files: &'a Files,
    /// Without its cells, whose memory the simulation needs.
    loaded: Loaded,
    simulation: Simulation,
    limits: Limits,
    began: Instant,
    /// When the last checkpoint was done, and how long to wait for the next.
    checkpointed: (Instant, Duration),
}

impl Run {
    pub fn execute(self) -> Outcome {
        let sources = Sources::new(&self.patterns, &self.pattern, &self.engine.resources.memory)?;
        for (option, path) in [("--output", &self.output), ("--checkpoint", &self.checkpoint), ("--plot", &self.plot)] {
            path.as_ref().map_or(Ok(()), |_| sources.require_one(option))?;
        }
        if self.plot.as_ref().is_some_and(|path| extension(path) != "png") {
            return Err(Failure::Usage("--plot needs a name that ends in .png".into()));
        } else if self.checkpoint.as_ref().is_some_and(|path| path.as_os_str() == "-") {
            return Err(Failure::Usage("--checkpoint needs a file; for stdout, use -o - --format mc".into()));
        }
        if self
            .checkpoint
            .as_ref()
            .is_some_and(|path| format_named(&extension(path)).is_ok_and(|format| format != Format::Macrocell))
        {
            say("note", "a checkpoint is a macrocell file, whatever its name");
        }
        let files = Files {
            output: self.output.as_ref().map(|path| PatternFile::new(path, self.format)).transpose()?,
            checkpoint: self
                .checkpoint
                .as_ref()
                .map(|path| PatternFile::new(path, Some(Format::Macrocell)))
                .transpose()?,
            plot: self.plot.as_deref().map(Destination::new).transpose()?,
        };
        let mut printer = self.style.printer(&format!(
            "pattern rule backend generation population complete seconds {BOX_COLUMNS} background seed error"
        ));
        if files.output.as_ref().is_some_and(|file| file.destination.is_stdout()) {
            printer.use_stderr();
        }
        sources.for_each(&mut printer, |loaded, printer| self.start(loaded, &files)?.finish(printer))
    }

    fn start<'a>(&'a self, mut loaded: Loaded, files: &'a Files) -> Outcome<Job<'a>> {
        let (began, limits, pattern) = (Instant::now(), self.timeout.start(), loaded.document.pattern());
        let simulation = Simulation::new(pattern, &self.engine.settings()?)
            .map_err(|error| Failure::from(error).about(&loaded.label))?;
        let blank = Pattern::default().with_rule(pattern.rule().clone()).with_grid(pattern.grid().copied())?;
        loaded.document = loaded.document.with_pattern(blank);
        Ok(Job { run: self, files, loaded, simulation, limits, began, checkpointed: (began, self.checkpoint_every) })
    }

    fn axes(&self) -> Axes {
        if self.axes.as_ref().map_or(self.log_samples.is_some(), |axes| axes == "log") {
            Axes::Log
        } else {
            Axes::Linear
        }
    }

    fn samples(&self, length: BigUint) -> Samples {
        match (&self.every, self.log_samples, self.plot.as_ref().map(|_| self.axes())) {
            (Some(stride), ..) => samples::every(stride.clone(), length),
            (_, Some(count), _) => samples::logarithmic(count, length),
            (.., Some(Axes::Log)) => samples::logarithmic(PLOT_POINTS, length),
            (.., Some(_)) => samples::every(&length / PLOT_POINTS + 1u8, length),
            _ => Box::new([length].into_iter()),
        }
    }
}

impl Job<'_> {
    fn finish(mut self, printer: &mut Printer) -> Outcome {
        let (run, first) = (self.run, self.simulation.generation().clone());
        let length = match (&run.to, &run.gens) {
            (Some(to), _) if *to < first => {
                let message =
                    format!("it is at generation {} already, and cannot go back to {}", grouped(first), grouped(to));
                return Err(Failure::Failed(message).about(&self.loaded.label));
            }
            (Some(to), _) => to - &first,
            (None, gens) => gens.clone().unwrap_or_default(),
        };
        let (is_series, bar, mut series) =
            (run.every.is_some() || run.log_samples.is_some(), Bar::new("generation"), Series::default());
        let share = |done: &BigUint| ((done << 20u8) / (&length + 1u8)).to_f64().unwrap_or(0.0) / f64::from(1 << 20);
        let width = grouped(&first + &length).len().clamp(10, 30);
        if is_series && printer.is_text() {
            printer.print_row(&format!("{:>width$}  {:>14}  bounding box", "generation", "population"))?;
        }
        let mut samples = run.samples(length.clone()).peekable();
        let (measures, stop) = loop {
            let (done, next) = (self.simulation.generation() - &first, samples.next().unwrap_or_default());
            let stop =
                self.advance_to(&(&first + &next), &bar.watching(self.limits.clone(), [share(&done), share(&next)]))?;
            let (measures, is_last) = (self.measure()?, stop.is_some() || samples.peek().is_none());
            if printer.is_text() || run.plot.is_some() {
                series.push(&measures.generation, &measures.population, measures.bounding_box.as_ref());
            }
            if is_series && printer.is_text() {
                let size = measures.bounding_box.as_ref().map_or("none".into(), |bounds| {
                    format!("{} x {}", grouped(bounds.width()), grouped(bounds.height()))
                });
                self.unless_files_wait(printer.print_row(&format!(
                    "{:>width$}  {:>14}  {size}",
                    grouped(&measures.generation),
                    grouped(&measures.population)
                )))?;
            } else if is_series && !is_last {
                self.unless_files_wait(printer.print(&self.report(&measures, true, None)))?;
            }
            if is_last {
                break (measures, stop);
            }
        };
        progress::clear();
        let report = self.report(&measures, stop.is_none(), series.growth_exponent().filter(|_| is_series));
        // The answer is printed even if a save fails, and the saves are made even if printing does.
        let saved = self.save_all(&series);
        let printed = printer.print(&report);
        stop.into_iter()
            .for_each(|stop| explain(stop, format_args!("at generation {}", report::abridged(&measures.generation))));
        saved.and(printed).map(|()| Exit::after(stop))
    }

    /// A closed pipe must not cost the user the files that are still to be written.
    fn unless_files_wait(&self, printed: Outcome<()>) -> Outcome<()> {
        let Files { output, checkpoint, plot } = self.files;
        match printed {
            Err(Failure::ClosedPipe) if output.is_some() || checkpoint.is_some() || plot.is_some() => Ok(()),
            other => other,
        }
    }

    fn advance_to(&mut self, target: &BigUint, limits: &Limits) -> Outcome<Option<Stop>> {
        let Some(file) = &self.files.checkpoint else {
            return early_stop(self.simulation.advance_to(target, limits));
        };
        loop {
            let ((since, interval), before) = (self.checkpointed, self.simulation.generation().clone());
            let stop = early_stop(
                self.simulation
                    .advance_to(target, &limits.clone().with_timeout(interval.saturating_sub(since.elapsed()))),
            )?;
            if stop != Some(Stop::Timeout) || limits.check().is_err() {
                return Ok(stop.map(|stop| limits.check().err().unwrap_or(stop)));
            }
            // A generation may take longer than the interval.
            let is_stuck = *self.simulation.generation() == before;
            self.save(file, Ok)?;
            self.checkpointed = (
                Instant::now(),
                if is_stuck { 2 * interval.max(Duration::from_millis(1)) } else { self.run.checkpoint_every },
            );
        }
    }

    fn measure(&mut self) -> Outcome<Measures> {
        let simulation = &mut self.simulation;
        if let Some(window) = &self.run.pattern.window {
            return Ok(Measures::of(&simulation.pattern()?.cropped(window)?));
        }
        Ok(Measures {
            generation: simulation.generation().clone(),
            population: simulation.population()?,
            bounding_box: simulation.bounding_box()?,
        })
    }

    fn report(&self, measures: &Measures, is_complete: bool, growth_exponent: Option<f64>) -> Report {
        let (mut report, backend, taken) = (Report::on(&self.loaded), self.simulation.backend(), self.began.elapsed());
        report.key("backend", backend.to_string()).measures(measures, self.loaded.document.pattern());
        report.key("complete", is_complete).key("seconds", report::seconds(taken));
        if let Some(exponent) = growth_exponent {
            report.line(
                "growth",
                format_args!("population ~ generation^{:.2}, an estimate", (exponent * 100.0).round() / 100.0 + 0.0),
            );
        }
        if !self.run.style.is_for_machines() {
            let peak = memory::peak().map(|bytes| format!(", {}", bytesize::ByteSize(bytes))).unwrap_or_default();
            report.line(
                "backend",
                format_args!(
                    "{backend}, {}{peak}{}",
                    report::time(taken),
                    if is_complete { "" } else { ", stopped early" }
                ),
            );
        }
        report
    }

    fn save(&mut self, file: &PatternFile, edit: impl FnOnce(Pattern) -> life::Result<Pattern>) -> Outcome<()> {
        let document = self.loaded.document.clone().with_pattern(edit(self.simulation.pattern()?)?);
        file.save(&document, self.run.engine.resources.memory.left())
    }

    fn save_all(&mut self, series: &Series) -> Outcome<()> {
        let (run, Files { output, checkpoint, plot }) = (self.run, self.files);
        let checkpointed = checkpoint.as_ref().map_or(Ok(()), |file| self.save(file, Ok));
        let saved = output.as_ref().map_or(Ok(()), |file| self.save(file, |pattern| run.pattern.windowed(pattern)));
        let title = format!(
            "{}, {}",
            self.loaded.document.name().unwrap_or(&self.loaded.title),
            self.loaded.document.pattern().rule_string()
        );
        let plotted = plot.as_ref().map_or(Ok(()), |file| {
            file.write(|output| life::render::plot(series, &title, run.axes(), run.theme.get(), output))
        });
        checkpointed.and(saved).and(plotted)
    }
}
