//! The PATTERN arguments of a command, and how reports name them.

use crate::exit::{Exit, Failure, Outcome, say};
use crate::options::{MemoryOption, PatternOptions};
use crate::printer::Printer;
use crate::text::Text;
use crate::{progress, signals};
use life::format::{Document, ReadOptions};
use life::source::{Folder, Origin};
use life::{ErrorKind, printable};
use serde::Serialize;
use std::io;
use std::path::{Path, PathBuf};

/// A pattern that was named on the command line.
pub struct Input {
    pub document: Document,
    pub label: Label,
}

/// What every report starts with.
#[derive(Serialize)]
pub struct Label {
    /// The argument as it was given, or the file's path in a folder.
    pub pattern: String,
    rule: String,
    /// Of a random fill.
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<String>,
    /// For the readable report.
    #[serde(skip)]
    pub title: String,
}

/// A result with the keys of a label before its own.
#[derive(Serialize)]
pub struct Labelled<'a, T> {
    #[serde(flatten)]
    label: &'a Label,
    #[serde(flatten)]
    result: T,
}

impl Label {
    pub fn on<T>(&self, result: T) -> Labelled<'_, T> {
        Labelled { label: self, result }
    }

    /// The first lines of a readable report.
    pub fn text(&self) -> Text {
        let mut text = Text::default();
        text.line("pattern", &self.title);
        text.line("rule", &self.rule);
        text
    }

    /// Names the pattern in an error that names nothing yet.
    pub fn blame(&self, error: life::Error) -> Failure {
        match error {
            life::Error::About { .. } => error.into(),
            _ => Failure::from(error).about(&self.pattern),
        }
    }

    /// For the commands that print no report.
    pub fn note_drawn_seed(&self, options: &PatternOptions) {
        if let (Some(seed), None) = (&self.seed, options.seed) {
            say("note", format_args!("the seed is {seed}"));
        }
    }
}

/// What stands in for the report on one of several patterns.
#[derive(Serialize)]
struct FailedInput {
    pattern: String,
    error: String,
}

pub struct Inputs<'a> {
    /// With each folder replaced by its patterns.
    names: Vec<PathBuf>,
    options: &'a PatternOptions,
    read_options: ReadOptions,
    memory: &'a MemoryOption,
}

pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

impl<'a> Inputs<'a> {
    pub fn new(arguments: &[PathBuf], options: &'a PatternOptions, memory: &'a MemoryOption) -> Outcome<Self> {
        let mut inputs = Self { names: Vec::new(), options, read_options: options.read_options()?, memory };
        for argument in arguments {
            if argument.is_dir() && !is_standard_stream(argument) {
                inputs.add_folder(argument)?;
            } else {
                inputs.names.push(argument.clone());
            }
        }
        Ok(inputs)
    }

    /// For the commands that take exactly one pattern.
    pub fn load_one(argument: &Path, options: &'a PatternOptions, memory: &'a MemoryOption) -> Outcome<Input> {
        let inputs = Self::new(&[argument.into()], options, memory)?;
        inputs.require_one("this command")?;
        inputs.load(&inputs.names[0])
    }

    pub fn require_one(&self, what: &str) -> Outcome<()> {
        match self.names.len() {
            1 => Ok(()),
            count => Err(Failure::Usage(format!("{what} takes one pattern, not {count}"))),
        }
    }

    /// Loads and handles each pattern. Among several, one that fails does not stop the rest.
    pub fn for_each(&self, printer: &mut Printer, mut handle: impl FnMut(Input, &mut Printer) -> Outcome) -> Outcome {
        let mut worst = Exit::Complete;
        for name in &self.names {
            signals::set_has_work_to_save(false);
            if let Some(number) = signals::received() {
                return Ok(Exit::Signal(number));
            }
            let outcome = self.load(name).and_then(|input| handle(input, printer));
            progress::clear();
            let exit = match outcome {
                Err(failure @ (Failure::Failed(_) | Failure::Stopped(_))) if self.names.len() > 1 => {
                    let pattern = printable(&name.to_string_lossy());
                    printer.print_for_machines(&FailedInput { pattern, error: failure.message() })?;
                    failure.report()
                }
                outcome => outcome?,
            };
            worst = worst.max(exit);
        }
        Ok(worst)
    }

    fn add_folder(&mut self, path: &Path) -> Outcome<()> {
        let folder = Folder::list(path, &self.options_within_memory())?;
        for file in &folder.others {
            say("note", format_args!("skipped {}, which is no pattern file", printable(&file.to_string_lossy())));
        }
        if folder.patterns.is_empty() {
            return Err(Failure::Failed("the folder has no pattern files".into()).about(path.display()));
        }
        self.names.extend(folder.patterns);
        Ok(())
    }

    fn options_within_memory(&self) -> ReadOptions {
        self.read_options.clone().with_memory(self.memory.left())
    }

    fn load(&self, name: &Path) -> Outcome<Input> {
        let argument = printable(&name.to_string_lossy());
        let (document, origin) = if is_standard_stream(name) {
            let read = Document::read(io::stdin().lock(), &self.options_within_memory());
            (read.map_err(|error| Failure::from(error).about(&argument))?, None)
        } else {
            let loader = self.options.loader(self.options_within_memory());
            let loaded = loader.load(name).map_err(|error| with_list_hint(error, name))?;
            (loaded.document, Some(loaded.origin))
        };
        if let Some(Origin::BuiltinForMissingFile(builtin)) = origin {
            say("note", format_args!("there is no file {argument} here, so this is the built-in {}", builtin.name()));
        }
        for warning in document.warnings() {
            say("warning", format_args!("{argument}: {warning}"));
        }
        let label = Label {
            title: self.title(&argument, &document, origin),
            pattern: argument,
            rule: document.pattern().rule_string(),
            seed: if let Some(Origin::Random(seed)) = origin { Some(seed.to_string()) } else { None },
        };
        Ok(Input { document, label })
    }

    /// `origin` is `None` for standard input.
    fn title(&self, argument: &str, document: &Document, origin: Option<Origin>) -> String {
        /// Of a pattern that is its own argument: what fits the line.
        const LONGEST_TEXT: usize = 60;
        let origin = match origin {
            None => "standard input".into(),
            Some(Origin::Builtin(_) | Origin::BuiltinForMissingFile(_)) => "built in".into(),
            Some(Origin::Random(seed)) => format!("{argument}, density {}, seed {seed}", self.options.density),
            Some(Origin::Soup) => format!("{argument}, {}", self.options.symmetry),
            Some(Origin::Text) => argument.chars().take(LONGEST_TEXT).collect(),
            Some(_) => argument.to_owned(),
        };
        let part = self.options.window.as_ref().map(|window| format!(", within {window}")).unwrap_or_default();
        match document.name() {
            Some(name) => format!("{name} ({origin}){part}"),
            None => format!("{origin}{part}"),
        }
    }
}

fn with_list_hint(error: life::Error, name: &Path) -> Failure {
    if error.kind() == ErrorKind::Io(io::ErrorKind::NotFound) && !name.is_symlink() {
        return Failure::Failed(format!("{error}; `life patterns` lists the built-ins"));
    }
    error.into()
}
