//! The arguments and report lines that `identify`, `census` and `formula` share.

use crate::exit::{Exit, Outcome};
use crate::formatting::{abridged, grouped};
use crate::inputs::{Inputs, Label};
use crate::options::{BackendOption, CommonOptions, PATTERN_HELP, TIMEOUT_HELP, begin_work};
use crate::printer::{Printer, Style};
use crate::text::Text;
use crate::{progress, signals, values};
use life::analysis::Kind;
use life::{BigUint, Limits, Pattern, Settings, Stop};
use std::path::PathBuf;
use std::time::Duration;

#[derive(clap::Args)]
pub struct Examine {
    #[arg(value_name = "PATTERN", required = true, help = PATTERN_HELP)]
    patterns: Vec<PathBuf>,
    #[command(flatten)]
    common: CommonOptions,
    #[command(flatten)]
    backend: BackendOption,
    #[command(flatten)]
    pub style: Style,
}

impl Examine {
    /// Calls `analyse` on each pattern, with a timeout of its own, and `report` on what it finds. The default timeout
    /// leaves out the reading, so that a huge file is examined too.
    pub fn each<T>(
        &self,
        mut printer: Printer,
        default_timeout: Duration,
        analyse: impl Fn(&Pattern, &Settings, &Limits) -> life::Result<T>,
        report: impl Fn(&mut Printer, &Label, &T) -> Outcome,
    ) -> Outcome {
        let inputs = Inputs::new(&self.patterns, &self.common)?.cropped();
        inputs.for_each(&mut printer, |input, printer| {
            let limits = begin_work(&input.limits, "generation").with_default_timeout(default_timeout);
            let found = analyse(input.document.pattern(), &self.backend.settings(&self.common)?, &limits);
            progress::clear();
            let exit = report(printer, &input.label, &found.map_err(|error| input.label.name_in_error(error))?)?;
            // A signal may have cut short only optional details, so the result itself may not show it.
            Ok(signals::received().map_or(exit, Exit::Signal))
        })
    }
}

pub fn timeout_help(default: Duration) -> String {
    format!("{TIMEOUT_HELP} [default: {}]", values::format_duration(default))
}

/// Adds a line with the starting generation and its `meaning`, unless the pattern starts at generation 0.
pub fn add_start(text: &mut Text, start: &BigUint, meaning: &str) {
    if *start != BigUint::ZERO {
        text.line("start", format_args!("generation {}; {meaning}", grouped(start)));
    }
}

/// Returns the exit status, and prints a note if a limit stopped the analysis.
pub fn explain_end(stop: Option<Stop>, checked_to: Option<&BigUint>) -> Exit {
    Exit::explained(stop, format_args!("at generation {}", checked_to.map(abridged).unwrap_or_default()))
}

/// Describes a pattern's kind in words. If the kind is not proved, says how far the evidence goes.
pub fn describe(kind: Kind, checked_to: Option<&BigUint>) -> String {
    let words = kind.to_string().replace('_', " ");
    match (kind, checked_to.map(grouped)) {
        (Kind::Unknown, Some(generation)) => format!("unknown; it was run to generation {generation}"),
        (_, Some(generation)) => format!("{words}, on evidence up to generation {generation}; not proved"),
        (_, None) => words,
    }
}
