//! `life view`: loads a pattern and starts the terminal viewer.

use crate::exit::{Failure, Outcome};
use crate::inputs::{Input, Inputs};
use crate::options::{EngineOptions, PATTERN_HELP, PatternOptions, Timeout};
use crate::view::{StartOptions, interact};
use life::edit::Editor;
use life::format::Document;
use std::io::{self, IsTerminal};
use std::path::PathBuf;

/// Watch and edit a pattern in the terminal; press ? there to list the keys
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  life view
  life view random:48x40 --edges torus")]
pub struct View {
    #[arg(value_name = "PATTERN", help = PATTERN_HELP)]
    source: Option<PathBuf>,
    #[command(flatten)]
    pattern: PatternOptions,
    #[command(flatten)]
    engine: EngineOptions,
}

impl View {
    pub fn execute(self) -> Outcome {
        if !io::stdout().is_terminal() {
            let advice = "the viewer needs a terminal; for a picture use `life render`, and for numbers `life run`";
            return Err(Failure::Failed(advice.into()));
        }
        let document = match &self.source {
            Some(source) => named(
                Inputs::new(std::slice::from_ref(source), &self.pattern, &self.engine.resources, Timeout::default())?
                    .load_one()?,
            ),
            None => Document::from_cells([], &self.pattern.read_options()?)?,
        };
        let read_options = self.pattern.read_options()?;
        let opening =
            StartOptions { read_options, window: self.pattern.window, offers_builtins: self.source.is_none() };
        interact(Editor::new(document, &self.engine.settings()?)?, &opening)
    }
}

/// Returns the document, named by its label if it has no name of its own. The viewer's panel shows only that name.
fn named(Input { document, label, .. }: Input) -> Document {
    if document.name().is_some() { document } else { document.with_name(&label.title) }
}
