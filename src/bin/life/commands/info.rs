use crate::exit::{Exit, Outcome};
use crate::options::{MemoryOption, PATTERN_HELP, PatternOptions};
use crate::printer::Style;
use crate::report::{BOX_COLUMNS, Measures, Report};
use crate::source::Sources;
use std::path::PathBuf;

/// Report on patterns as they are loaded, with their format, name and comments
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  life info pulsar
  life info xq4_153 'bo$2bo$3o!' soup:k_bench0 --csv")]
pub struct Info {
    #[arg(value_name = "PATTERN", required = true, help = PATTERN_HELP)]
    patterns: Vec<PathBuf>,
    #[command(flatten)]
    pattern: PatternOptions,
    #[command(flatten)]
    memory: MemoryOption,
    #[command(flatten)]
    style: Style,
}

impl Info {
    pub fn execute(self) -> Outcome {
        let mut printer = self.style.printer(&format!(
            "pattern rule generation population {BOX_COLUMNS} format name comments background seed error"
        ));
        Sources::new(&self.patterns, &self.pattern, &self.memory)?.for_each(&mut printer, |loaded, printer| {
            let (document, mut report) = (&loaded.document, Report::on(&loaded));
            let pattern = self.pattern.windowed(document.pattern().clone())?;
            report.measures(&Measures::of(&pattern), &pattern).text("format", "format", document.format());
            report.key("name", document.name()).key("comments", document.comments());
            for (at, comment) in document.comments().iter().enumerate() {
                report.line(if at == 0 { "comments" } else { "" }, comment);
            }
            printer.print(&report).map(|()| Exit::Complete)
        })
    }
}
