//! `life convert`: writes a pattern in another format.

use crate::exit::{Exit, Outcome};
use crate::inputs::{Input, Inputs};
use crate::options::{CommonOptions, PATTERN_HELP, give_up_help};
use crate::outputs::{destination, format_for, warn};
use life::format::Format;
use std::path::PathBuf;

/// Write a pattern in another format
#[derive(clap::Args)]
#[command(
    mut_arg("timeout", give_up_help),
    after_help = "\
Examples:
  life convert gosper gosper.mc.gz
  life convert xq4_153 - --format cells"
)]
pub struct Convert {
    #[arg(value_name = "PATTERN", help = PATTERN_HELP)]
    source: PathBuf,
    /// The file to write, or - for stdout; a final .gz compresses it
    out: PathBuf,
    /// The format to write: rle, cells, mc, life105, life106 or json; only rle and mc hold more than two states
    /// [default: by the extension]
    #[arg(long)]
    format: Option<Format>,
    #[command(flatten)]
    common: CommonOptions,
}

impl Convert {
    pub fn execute(self) -> Outcome {
        let format = format_for(&self.out, self.format)?;
        let mut destination = destination(&self.out)?;
        let inputs = Inputs::new(&[self.source], &self.common)?;
        let Input { document, label, limits } = inputs.cropped().load_one()?;
        label.note_drawn_seed();
        warn(&document.save_to(&mut destination, format, self.common.resources.memory_left(), &limits)?);
        Ok(Exit::Complete)
    }
}
