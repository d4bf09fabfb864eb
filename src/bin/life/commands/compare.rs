//! `life compare`: checks the backends against each other.

use crate::exit::{Exit, Outcome, hint, say};
use crate::formatting::{abridged, grouped, time};
use crate::inputs::{Inputs, Label, Labelled};
use crate::options::{CommonOptions, PATTERN_HELP, begin_work};
use crate::printer::{BOX_COLUMNS, Style};
use crate::text::Text;
use crate::{progress, signals, values};
use life::analysis::{BackendRun, Comparison, ComparisonReport, Difference, SkippedBackend};
use life::{Backend, BigUint};
use serde::Serialize;
use std::path::PathBuf;
use std::time::Duration;

/// Run a pattern on several backends, and check that they give the same cells
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  life compare gosper --gens 1e9 --budget 1s
  life compare random:100x100 --edges klein --gens 500 --backends sparse,tiles")]
pub struct Compare {
    #[arg(value_name = "PATTERN", help = PATTERN_HELP)]
    source: PathBuf,
    /// Advance this many generations
    #[arg(long, value_name = "N", value_parser = values::count, allow_negative_numbers = true)]
    gens: BigUint,
    /// The backends (simulation algorithms) to compare, separated by commas [default: all that apply]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    backends: Vec<Backend>,
    /// The time limit for each backend; one that runs out of time is checked at the generation that it reached
    #[arg(long, value_name = "TIME", value_parser = values::duration)]
    #[arg(default_value = values::format_duration(Comparison::DEFAULT_BUDGET))]
    budget: Duration,
    #[command(flatten)]
    common: CommonOptions,
    #[command(flatten)]
    style: Style,
}

#[derive(Serialize)]
struct Json<'a> {
    agree: Option<bool>,
    backends: Vec<Labelled<'a, Entry<'a>>>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Entry<'a> {
    Ran(&'a BackendRun),
    Skipped(&'a SkippedBackend),
}

impl Compare {
    pub fn execute(self) -> Outcome {
        let input = Inputs::new(&[self.source], &self.common)?.load_one()?;
        let mut comparison = Comparison::new(self.gens).with_backends(self.backends).with_budget(self.budget);
        if let Some(window) = self.common.pattern.window {
            comparison = comparison.with_window(window);
        }
        let limits = begin_work(&input.limits, "generation");
        let report = comparison.run(input.document.pattern(), &self.common.resources.settings()?, &limits)?;
        progress::clear();

        let entries = report.runs.iter().map(Entry::Ran).chain(report.skipped.iter().map(Entry::Skipped));
        let json = Json { agree: report.agree(), backends: entries.map(|entry| input.label.on(entry)).collect() };
        let mut printer = self.style.printer(&csv_columns()).with_a_row_for_each("backends");
        printer.print(&json, || text(&input.label, &report))?;
        Ok(explain_end(&report))
    }
}

fn csv_columns() -> String {
    let keys = format!(
        "pattern rule backend generation population complete seconds {BOX_COLUMNS} generations_per_second \
         checked_generation skipped"
    );
    keys.split(' ').map(|key| format!("backends.{key} ")).chain(["agree".into()]).collect()
}

fn text(label: &Label, report: &ComparisonReport) -> Text {
    let row = |run: &BackendRun| {
        vec![
            run.backend.to_string(),
            abridged(&run.summary.generation),
            abridged(&run.summary.population),
            time(run.time),
            abridged(&run.generations_per_second),
            if run.checked_generation.is_some() { "yes" } else { "no" }.into(),
        ]
    };
    let mut text = label.text();
    let header = ["backend", "generation", "population", "time", "generations/s", "checked"];
    text.table(&header, report.runs.iter().map(row).collect());
    text.blank_line();
    for SkippedBackend { backend, reason, .. } in &report.skipped {
        text.line("skipped", format_args!("{backend}: {reason}{}", hint(reason.kind())));
    }
    let verdict = match report.agree() {
        Some(true) => "the backends agree, cell for cell",
        Some(false) => "the backends DIFFER",
        None => "nothing was compared",
    };
    text.line("result", verdict);
    text
}

/// Returns the exit status, and says on stderr if the backends differ or the comparison is incomplete.
fn explain_end(report: &ComparisonReport) -> Exit {
    if let Some(Difference { backends: [a, b], generation, is_first, cell: (x, y), .. }) = &report.difference {
        let when = if *is_first { "first at" } else { "by" };
        say(
            "error",
            format_args!("{a} and {b} differ {when} generation {}, in the cell ({x}, {y})", grouped(generation)),
        );
        return Exit::Difference;
    }
    if let Some(number) = signals::received() {
        return Exit::Signal(number);
    }
    let shortfall = if report.runs.len() < 2 {
        "it takes two backends that can run the pattern to compare anything".into()
    } else if !report.is_complete() {
        format!("no backend reached generation {}; --budget allows more time", abridged(&report.target))
    } else if report.agree().is_none() {
        "no two backends came to the same generation; --budget allows more time".into()
    } else {
        return Exit::Complete;
    };
    say("note", shortfall);
    Exit::Limit
}
