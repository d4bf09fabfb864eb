//! `life envelope`: writes the union of all generations of a run.

use super::product::ProductOptions;
use crate::exit::{Exit, Outcome};
use crate::formatting::abridged;
use crate::inputs::Inputs;
use crate::options::{CommonOptions, PATTERN_HELP, begin_work};
use crate::printer::Style;
use crate::values;
use life::BigUint;
use life::analysis::envelope;
use serde_json::json;
use std::path::PathBuf;

/// Write every cell that is alive at some time in a run
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  life envelope pentadecathlon --gens 15
  life envelope gosper --gens 1e9 -o lane.mc
  life envelope r-pentomino --gens 300 | life render - -o footprint.png")]
pub struct Envelope {
    #[arg(value_name = "PATTERN", help = PATTERN_HELP)]
    source: PathBuf,
    /// Run this many generations; the envelope also includes the starting one
    #[arg(long, value_name = "N", value_parser = values::count, allow_negative_numbers = true)]
    gens: BigUint,
    #[command(flatten)]
    product: ProductOptions,
    #[command(flatten)]
    common: CommonOptions,
    #[command(flatten)]
    style: Style,
}

impl Envelope {
    pub fn execute(self) -> Outcome {
        let mut product = self.product.or_stdout()?;
        let input = Inputs::new(&[self.source], &self.common)?.load_one()?;
        input.label.note_drawn_seed();
        let (settings, limits) = (self.common.resources.settings()?, begin_work(&input.limits, "generation"));
        let found = envelope(input.document.pattern(), self.gens, &settings, &limits);
        let found = found.map_err(|error| input.label.name_in_error(error))?;
        let document = input.document.clone().with_pattern(self.common.pattern.within_window(found.pattern)?);
        let format = product.write(&document, &settings, &limits)?;
        let more = json!({"last_generation": found.last_generation.to_string(), "complete": found.stop.is_none()});
        product.report(&self.style, &document, format, more)?;
        let last = abridged(&found.last_generation);
        Ok(Exit::explained(found.stop, format_args!("at generation {last}, which is the last one in the envelope")))
    }
}
