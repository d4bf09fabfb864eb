//! `life run`: advances patterns, with optional samples, checkpoints and a plot.

use crate::exit::{Exit, Failure, Outcome, say};
use crate::formatting::{abridged, grouped, time};
use crate::inputs::{Input, Inputs, Label, is_standard_stream};
use crate::options::{BackendOption, CheckpointInterval, CommonOptions, PATTERN_HELP, ThemeOption, begin_work};
use crate::outputs::{destination, format_for, warn};
use crate::printer::{BOX_COLUMNS, Printer, Style};
use crate::text::{Text, describe_size};
use crate::{memory, progress, values};
use bytesize::ByteSize;
use life::BigUint;
use life::analysis::Condition;
use life::format::Format;
use life::render::{Axes, PictureFormat};
use life::run::{Run, RunReport, Samples};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

/// Advance patterns, and report their population and bounding box
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("length").required(true).multiple(true), after_help = "\
Examples:
  life run gosper --gens 1e9
  life run acorn --gens 6000 --every 1000 --plot acorn.png
  life run random:256x256 --seed 1 --edges torus --gens 1e4 -o ash.rle
  life run star-wars --gens 500 --every 100 --csv
  life run acorn --until 'population>1000'
  life run max --to 2^40 --checkpoint max.mc --timeout 8h")]
pub struct RunCommand {
    #[arg(value_name = "PATTERN", required = true, help = PATTERN_HELP)]
    patterns: Vec<PathBuf>,
    /// Advance this many generations: 1000, 1e9, 2^64, 10^1000
    #[arg(long, value_name = "N", group = "length", value_parser = values::count, allow_negative_numbers = true)]
    gens: Option<BigUint>,
    /// Advance to this generation
    #[arg(long, value_name = "G", group = "length", conflicts_with = "gens", value_parser = values::count, allow_negative_numbers = true)]
    to: Option<BigUint>,
    /// Stop at the first generation at which the whole pattern meets this condition: empty, 'population>N',
    /// 'population<N', 'width>N', 'height>N', live:X,Y,WxH (a live cell in that rectangle), state:S:X,Y (that cell is in
    /// state S) or contains:PATTERN (a copy that nothing touches). --gens or --to bounds the
    /// wait, and reaching the bound is not an error [default bound: 10^30]
    #[arg(long, value_name = "CONDITION", group = "length", value_parser = checked_condition)]
    until: Option<String>,
    /// Save the final pattern to this file; - is stdout, and the report then goes to stderr
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The format of the saved pattern: rle, cells, mc, life105, life106 or json [default: by the extension]
    #[arg(long, requires = "output")]
    format: Option<Format>,
    /// Save the run to this macrocell file periodically, at any early stop and at the end; repeat the command to resume
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    #[command(flatten)]
    interval: CheckpointInterval,
    /// Report at the start, every N generations and the end
    #[arg(long, value_name = "N", value_parser = values::positive::<BigUint>)]
    every: Option<BigUint>,
    /// Report at K generations, evenly spaced in log scale
    #[arg(long, value_name = "K", conflicts_with = "every", value_parser = values::positive::<u32>)]
    log_samples: Option<u32>,
    /// Plot the population and the bounding box's size against the generation, in this PNG file
    #[arg(long, value_name = "FILE.png")]
    plot: Option<PathBuf>,
    /// The scale of the plot's axes [default: log with --log-samples, else linear]
    #[arg(long, requires = "plot", value_name = "linear|log")]
    axes: Option<Axes>,
    /// The plot's title [default: the pattern's name and rule]
    #[arg(long, value_name = "TEXT", requires = "plot")]
    title: Option<String>,
    #[command(flatten)]
    theme: ThemeOption,
    #[command(flatten)]
    common: CommonOptions,
    #[command(flatten)]
    backend: BackendOption,
    #[command(flatten)]
    style: Style,
}

/// Returns the text of a condition if it is well formed. A pattern in it is loaded later, once the rule is known.
fn checked_condition(text: &str) -> life::Result<String> {
    Condition::parse_with(text, |_| Ok(life::Pattern::default())).map(|_| text.into())
}

impl RunCommand {
    pub fn execute(self) -> Outcome {
        let inputs = Inputs::new(&self.patterns, &self.common)?;
        self.check_files(&inputs)?;
        if self.log_samples.is_some() && self.gens.is_none() && self.to.is_none() {
            return Err(Failure::Usage("--log-samples needs --gens or --to, up to which it spaces them".into()));
        }
        let met = if self.until.is_some() { "met" } else { "" };
        let columns = format!(
            "pattern rule backend generation population complete seconds {BOX_COLUMNS} background seed error states {met}"
        );
        let mut printer = self.style.printer(&columns);
        if self.output.as_deref().is_some_and(is_standard_stream) {
            printer.use_stderr();
        }
        inputs.for_each(&mut printer, |input, printer| self.run(self.condition(&inputs, &input)?, input, printer))
    }

    fn check_files(&self, inputs: &Inputs<'_>) -> Outcome<()> {
        if let Some(path) = &self.output {
            inputs.require_one("--output")?;
            format_for(path, self.format)?;
        }
        if let Some(path) = &self.plot {
            inputs.require_one("--plot")?;
            if PictureFormat::for_path(path) != Some(PictureFormat::Png) {
                return Err(Failure::Usage("--plot needs a name that ends in .png".into()));
            }
        }
        if let Some(path) = &self.checkpoint {
            inputs.require_one("--checkpoint")?;
            if is_standard_stream(path) {
                return Err(Failure::Usage("--checkpoint needs a file; for stdout, use -o - --format mc".into()));
            }
            if Format::for_path(path).is_some_and(|format| format != Format::Macrocell) {
                say("note", "a checkpoint is a macrocell file, whatever its name");
            }
        }
        // Check the paths before the pattern is loaded, which can take long.
        for path in [&self.output, &self.checkpoint, &self.plot].into_iter().flatten() {
            destination(path)?;
        }
        Ok(())
    }

    fn samples(&self) -> Option<Samples> {
        self.every.clone().map(Samples::Every).or(self.log_samples.map(Samples::LogSpaced))
    }

    /// Returns the condition of --until, with any pattern in it loaded under the rule of `input`.
    fn condition(&self, inputs: &Inputs<'_>, input: &Input) -> Outcome<Option<Condition>> {
        let load = |name: &str| Ok(inputs.load_object(name.as_ref(), input)?.document.pattern().clone());
        self.until.as_ref().map(|text| Condition::parse_with(text, load)).transpose()
    }

    fn plan(&self, condition: Option<Condition>, input: &Input, is_text: bool) -> Outcome<Run> {
        let bounded = self.to.clone().map(Run::to).or_else(|| self.gens.clone().map(Run::by));
        let mut run = match (bounded, condition) {
            (Some(run), condition) => condition.into_iter().fold(run, Run::until),
            (None, condition) => Run::waiting_for(condition.expect("clap asks for --gens, --to or --until")),
        };
        if let Some(samples) = self.samples() {
            run = run.with_samples(samples);
            if is_text {
                run = run.with_growth_estimate();
            }
        }
        if let Some(window) = &self.common.pattern.window {
            run = run.with_window(window.clone());
        }
        if let Some(path) = &self.output {
            run = run.with_output(destination(path)?, format_for(path, self.format)?);
        }
        if let Some(path) = &self.checkpoint {
            run = run.with_checkpoint(destination(path)?, self.interval.checkpoint_every);
        }
        if let Some(path) = &self.plot {
            let title = self.title.clone().unwrap_or_else(|| default_title(input));
            run = run.with_plot(destination(path)?, &title, self.axes, self.theme.theme);
        }
        Ok(run)
    }

    fn run(&self, condition: Option<Condition>, input: Input, printer: &mut Printer) -> Outcome {
        let mut run = self.plan(condition.clone(), &input, printer.is_text())?;
        let Input { document, label, limits } = input;
        if let Some(seed) = label.drawn_seed.as_ref().filter(|_| self.checkpoint.is_some()) {
            say("note", format_args!("to go on from the checkpoint, add --seed {seed}"));
        }
        let has_files = self.output.is_some() || self.checkpoint.is_some() || self.plot.is_some();
        let of_which = if self.common.pattern.window.is_some() { " of the whole pattern" } else { "" };
        let condition = condition.zip(self.until.as_ref()).map(|(condition, typed)| match condition {
            Condition::Contains(_) => format!("{typed}{of_which}"),
            _ => format!("{condition}{of_which}"),
        });
        let mut reporter =
            Reporter { printer, label: &label, condition, is_series: self.samples().is_some(), has_header: false };
        let mut printed = Ok(());
        let mut exit = Exit::Complete;
        let limits = begin_work(&limits, "generation");
        let ran = run.execute_with(document, &self.backend.settings(&self.common)?, &limits, |report| {
            warn(&report.warnings);
            if printed.is_ok() {
                printed = reporter.print(report);
            }
            // A closed pipe must not cost the user the files that are still to be written.
            if has_files && matches!(printed, Err(Failure::ClosedPipe)) {
                printed = Ok(());
            }
            if printed.is_err() {
                return ControlFlow::Break(());
            }
            exit = explain_end(report);
            ControlFlow::Continue(())
        });
        ran.map_err(|error| label.name_in_error(error))?;
        printed.map(|()| exit)
    }
}

/// Returns the plot's default title: the pattern's name, or else its file name, and the rule.
fn default_title(Input { document, label, .. }: &Input) -> String {
    let file_name = || Path::new(&label.title).file_name()?.to_str();
    format!("{}, {}", document.name().or_else(file_name).unwrap_or(&label.title), document.pattern().rule_string())
}

fn explain_end(report: &RunReport) -> Exit {
    match report.stop {
        None => Exit::Complete,
        stop => Exit::explained(stop, format_args!("at generation {}", abridged(&report.summary.generation))),
    }
}

/// Prints the samples and the final report of one run.
struct Reporter<'a> {
    printer: &'a mut Printer,
    label: &'a Label,
    /// The --until condition, as the text report shows it.
    condition: Option<String>,
    is_series: bool,
    has_header: bool,
}

impl Reporter<'_> {
    fn print(&mut self, report: &RunReport) -> Outcome<()> {
        if self.is_series && self.printer.is_text() {
            self.print_row(report)?;
        }
        if !report.is_last {
            return self.printer.print_for_machines(&self.label.on(report));
        }
        progress::clear();
        self.printer.print(&self.label.on(report), || text(self.label, self.condition.as_deref(), report))
    }

    /// Prints one sample as a table row. Rows are printed as they come, so the first column is sized for the target
    /// generation. Under --until it is narrower, since such a run usually ends far short of its target.
    fn print_row(&mut self, report: &RunReport) -> Outcome<()> {
        let widest = if self.condition.is_some() { 15 } else { 30 };
        let width = grouped(&report.target).len().clamp("generation".len(), widest);
        let row =
            |generation: &str, population: &str, size: &str| format!("{generation:>width$}  {population:>14}  {size}");
        if !std::mem::replace(&mut self.has_header, true) {
            self.printer.print_row(&row("generation", "population", "bounding box"))?;
        }
        let summary = &report.summary;
        let size = summary.bounding_box.as_ref().map_or("none".into(), describe_size);
        self.printer.print_row(&row(&grouped(&summary.generation), &grouped(&summary.population), &size))
    }
}

fn text(label: &Label, condition: Option<&str>, report: &RunReport) -> Text {
    let mut text = label.text();
    let verdict = if report.met == Some(true) { "met" } else { "not met up to this generation" };
    text.line_if_any("until", condition.map(|condition| format!("{condition}: {verdict}")));
    text.summary(&report.summary);
    if let Some(exponent) = report.growth_exponent {
        // Adding zero turns the -0.00 of a slight fall into 0.00.
        let spell = |exponent: f64| format!("{:.2}", (exponent * 100.0).round() / 100.0 + 0.0);
        text.line("growth", format_args!("population ~ generation^{}, an estimate", spell(exponent)));
        if let Some(range) = &report.growth_range {
            let (least, most) = (spell(*range.start()), spell(*range.end()));
            text.line("", format_args!("the late samples do not agree: their exponent varies from {least} to {most}"));
        }
    }
    let peak = memory::peak().map(|bytes| format!(", {}", ByteSize(bytes))).unwrap_or_default();
    let stopped = if report.stop.is_some() { ", stopped early" } else { "" };
    text.line("backend", format_args!("{}, {}{peak}{stopped}", report.backend, time(report.time)));
    text
}
