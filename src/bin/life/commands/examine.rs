//! What `identify` and `census` share.

use crate::exit::{Exit, Outcome};
use crate::inputs::{Inputs, Label};
use crate::options::{EngineOptions, PATTERN_HELP, PatternOptions, Timeout};
use crate::printer::{Printer, Style};
use crate::progress;
use crate::spelling::{abridged, grouped};
use life::analysis::Kind;
use life::{BigUint, Limits, Pattern, Settings, Stop};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Examine {
    #[arg(value_name = "PATTERN", required = true, help = PATTERN_HELP)]
    patterns: Vec<PathBuf>,
    #[command(flatten)]
    pattern: PatternOptions,
    #[command(flatten)]
    engine: EngineOptions,
    #[command(flatten)]
    timeout: Timeout,
    #[command(flatten)]
    pub style: Style,
}

impl Examine {
    /// Calls `analyse` on each pattern, with a timeout of its own, and `report` on what it finds.
    pub fn each<T>(
        &self,
        mut printer: Printer,
        analyse: fn(&Pattern, &Settings, &Limits) -> life::Result<T>,
        report: fn(&mut Printer, &Label, &T) -> Outcome,
    ) -> Outcome {
        let inputs = Inputs::new(&self.patterns, &self.pattern, &self.engine.resources.memory)?;
        inputs.for_each(&mut printer, |input, printer| {
            let pattern = self.pattern.windowed(input.document.pattern())?;
            let found = analyse(&pattern, &self.engine.settings()?, &self.timeout.start("generation"));
            progress::clear();
            report(printer, &input.label, &found.map_err(|error| input.label.blame(error))?)
        })
    }
}

pub fn explain_end(stop: Option<Stop>, checked_to: Option<&BigUint>) -> Exit {
    Exit::explained(stop, format_args!("at generation {}", checked_to.map(abridged).unwrap_or_default()))
}

/// The kind in words, with what it rests on.
pub fn describe(kind: Kind, checked_to: Option<&BigUint>) -> String {
    let words = kind.to_string().replace('_', " ");
    match (kind, checked_to.map(grouped)) {
        (Kind::Unknown, Some(generation)) => format!("unknown; nothing showed up to generation {generation}"),
        (_, Some(generation)) => format!("{words}, on evidence up to generation {generation}; not proved"),
        (_, None) => words,
    }
}
