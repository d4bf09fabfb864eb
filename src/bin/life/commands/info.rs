//! `life info`: describes patterns without running them.

use crate::exit::{Exit, Outcome};
use crate::inputs::{Input, Inputs, Label};
use crate::options::{CommonOptions, PATTERN_HELP};
use crate::printer::{BOX_COLUMNS, Style};
use crate::text::Text;
use life::Summary;
use life::format::{Document, Format};
use serde::Serialize;
use std::path::PathBuf;

/// Report the population, box, format, name and comments of patterns, without running them
#[derive(clap::Args)]
#[command(mut_arg("timeout", |timeout| timeout.help("Give up on a pattern after this long, like 30s or 10m")), after_help = "\
Examples:
  life info pulsar
  life info xq4_153 'bo$2bo$3o!' soup:k_bench0 --csv")]
pub struct Info {
    #[arg(value_name = "PATTERN", required = true, help = PATTERN_HELP)]
    patterns: Vec<PathBuf>,
    #[command(flatten)]
    common: CommonOptions,
    #[command(flatten)]
    style: Style,
}

#[derive(Serialize)]
pub struct Facts<'a> {
    #[serde(flatten)]
    summary: Summary,
    format: Option<Format>,
    name: Option<&'a str>,
    comments: &'a [String],
}

impl<'a> Facts<'a> {
    pub fn of(document: &'a Document, format: Option<Format>) -> Self {
        Self { summary: document.pattern().summary(), format, name: document.name(), comments: document.comments() }
    }
}

pub fn columns() -> String {
    format!("pattern rule generation population {BOX_COLUMNS} format name comments background seed error states")
}

impl Info {
    pub fn execute(self) -> Outcome {
        let inputs = Inputs::new(&self.patterns, &self.common)?.cropped();
        inputs.for_each(&mut self.style.printer(&columns()), |Input { document, label, .. }, printer| {
            let facts = Facts::of(&document, document.format());
            printer.print(&label.on(&facts), || text(&label, &facts))?;
            Ok(Exit::Complete)
        })
    }
}

pub fn text(label: &Label, facts: &Facts<'_>) -> Text {
    let mut text = label.text();
    text.summary(&facts.summary);
    text.line_if_any("format", facts.format);
    for (number, comment) in facts.comments.iter().enumerate() {
        text.line(if number == 0 { "comments" } else { "" }, comment);
    }
    text
}
