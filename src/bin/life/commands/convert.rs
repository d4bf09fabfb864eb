use crate::exit::{Exit, Outcome};
use crate::options::{MemoryOption, PATTERN_HELP, PatternOptions};
use crate::save::{PatternFile, format_named};
use crate::source::Sources;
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
    #[arg(long, value_parser = format_named)]
    format: Option<Format>,
    #[command(flatten)]
    pattern: PatternOptions,
    #[command(flatten)]
    memory: MemoryOption,
}

impl Convert {
    pub fn execute(self) -> Outcome {
        let file = PatternFile::new(&self.out, self.format)?;
        let loaded = Sources::load_one(&self.source, &self.pattern, &self.memory)?;
        self.pattern.note_drawn_seed(&loaded);
        let pattern = self.pattern.windowed(loaded.document.pattern().clone())?;
        file.save(&loaded.document.with_pattern(pattern), self.memory.left()).map(|()| Exit::Complete)
    }
}
