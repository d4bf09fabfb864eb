use crate::exit::{Exit, Outcome};
use crate::inputs::{Input, Inputs};
use crate::options::{MemoryOption, PATTERN_HELP, PatternOptions};
use crate::outputs::{destination, format_for, warn};
use life::format::Format;
use std::path::PathBuf;

/// Write a pattern in another format
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  life convert gosper gosper.mc.gz
  life convert xq4_153 - --format cells")]
pub struct Convert {
    #[arg(value_name = "PATTERN", help = PATTERN_HELP)]
    source: PathBuf,
    /// The file to write, or - for stdout; a final .gz compresses it
    out: PathBuf,
    /// rle, cells, mc, life105, life106 or json [default: by the extension]
    #[arg(long)]
    format: Option<Format>,
    #[command(flatten)]
    pattern: PatternOptions,
    #[command(flatten)]
    memory: MemoryOption,
}

impl Convert {
    pub fn execute(self) -> Outcome {
        let format = format_for(&self.out, self.format)?;
        let mut destination = destination(&self.out)?;
        let Input { document, label } = Inputs::load_one(&self.source, &self.pattern, &self.memory)?;
        label.note_drawn_seed(&self.pattern);
        let part = self.pattern.windowed(document.pattern())?;
        let document = document.with_pattern(part);
        warn(&destination.write(|output| document.write_within(output, format, self.memory.left()))?);
        Ok(Exit::Complete)
    }
}
