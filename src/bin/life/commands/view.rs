//! `life view`: loads a pattern and starts the terminal viewer.

use crate::exit::{Failure, Outcome};
use crate::inputs::{Input, Inputs};
use crate::options::{BackendOption, CommonOptions, PATTERN_HELP, PatternOptions, Resources, Timeout};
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
    resources: Resources,
    #[command(flatten)]
    backend: BackendOption,
}

impl View {
    pub fn execute(self) -> Outcome {
        if !io::stdout().is_terminal() {
            let advice = "the viewer needs a terminal; for a picture use `life render`, and for numbers `life run`";
            return Err(Failure::Failed(advice.into()));
        }
        let common = CommonOptions { pattern: self.pattern, resources: self.resources, timeout: Timeout::default() };
        let read_options = common.pattern.read_options()?;
        let offers_builtins = self.source.is_none();
        let document = match self.source {
            Some(source) => named(Inputs::new(&[source], &common)?.load_one()?),
            None => Document::from_cells([], &read_options)?,
        };
        let editor = Editor::new(document, &self.backend.settings(&common)?)?;
        interact(editor, &StartOptions { read_options, window: common.pattern.window, offers_builtins })
    }
}

/// Returns the document, named by its label if it has no name of its own. The viewer's panel shows only that name.
fn named(Input { document, label, .. }: Input) -> Document {
    if document.name().is_some() { document } else { document.with_name(&label.title) }
}
