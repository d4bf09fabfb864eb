//! The PATTERN arguments of a command, and how reports name them.

use crate::exit::{Exit, Failure, Outcome, say, speaking_of};
use crate::options::{PatternOptions, Resources, Timeout};
use crate::printer::Printer;
use crate::text::Text;
use crate::{progress, signals, watchdog};
use life::format::{Document, ReadOptions};
use life::source::{Folder, Origin};
use life::{ErrorKind, Limits, Pattern, Rect, Stop, printable};
use serde::Serialize;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

/// A pattern that was named on the command line.
pub struct Input {
    pub document: Document,
    pub label: Label,
    /// With a clock that has run since its reading began.
    pub limits: Limits,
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
    /// Of a pattern that the command has written.
    pub fn of_output(path: &Path, pattern: &Pattern) -> Self {
        let name = printable(&path.to_string_lossy());
        Self { title: name.clone(), pattern: name, rule: pattern.rule_string(), seed: None }
    }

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
            life::Error::Rescued { ref cause, .. } if matches!(**cause, life::Error::About { .. }) => error.into(),
            _ => Failure::from(error).about(&self.pattern),
        }
    }

    /// That of a random fill, unless the user gave it.
    pub fn drawn_seed(&self, options: &PatternOptions) -> Option<&str> {
        self.seed.as_deref().filter(|_| options.seed.is_none())
    }

    /// For the commands that print no report.
    pub fn note_drawn_seed(&self, options: &PatternOptions) {
        if let Some(seed) = self.drawn_seed(options) {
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
    /// That which reports are of.
    window: Option<&'a Rect>,
    resources: &'a Resources,
    timeout: Timeout,
}

pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// An argument such as `-@rot90` would be taken for an option, so it gets a space before it.
pub fn disguised(argument: OsString) -> OsString {
    if argument.as_encoded_bytes().starts_with(b"-@") {
        OsString::from_iter([" ".as_ref(), &*argument])
    } else {
        argument
    }
}

/// The steps of standard input with a placing.
fn steps_of_stdin(name: &Path) -> Option<&str> {
    name.to_str()?.strip_prefix(" -@")
}

pub fn reads_stdin(name: &Path) -> bool {
    is_standard_stream(name) || steps_of_stdin(name).is_some()
}

/// Standard input can be read only once.
pub fn check_one_stdin<'a>(names: impl IntoIterator<Item = &'a PathBuf>) -> Outcome<()> {
    match names.into_iter().filter(|name| reads_stdin(name)).count() {
        0 | 1 => Ok(()),
        _ => Err(Failure::Usage("only one pattern can come from standard input".into())),
    }
}

impl<'a> Inputs<'a> {
    pub fn new(
        arguments: &[PathBuf],
        options: &'a PatternOptions,
        resources: &'a Resources,
        timeout: Timeout,
    ) -> Outcome<Self> {
        let mut read_options = options.read_options()?;
        if let Some(threads) = resources.threads {
            read_options = read_options.with_threads(threads);
        }
        let mut inputs =
            Self { names: Vec::new(), options, read_options, window: options.window.as_ref(), resources, timeout };
        for argument in arguments {
            if argument.is_dir() && !is_standard_stream(argument) {
                inputs.add_folder(argument)?;
            } else {
                inputs.names.push(argument.clone());
            }
        }
        Ok(inputs)
    }

    /// For the commands that look only at what is within --window.
    pub fn cropped(mut self) -> Self {
        if let Some(window) = &self.options.window {
            self.read_options = self.read_options.with_window(window.clone());
        }
        self
    }

    /// For the commands that take exactly one pattern.
    pub fn load_one(&self) -> Outcome<Input> {
        self.require_one("this command")?;
        self.load(&self.names[0], self.timeout.start())
    }

    /// For the commands that need all of them at once. They share one clock.
    pub fn load_all(&self) -> Outcome<Vec<Input>> {
        check_one_stdin(&self.names)?;
        let limits = self.timeout.start();
        self.names.iter().map(|name| self.load(name, limits.clone())).collect()
    }

    pub fn load_two(&self) -> Outcome<[Input; 2]> {
        let miscount = |count| Failure::Usage(format!("this command takes two patterns, not {count}"));
        if self.names.len() != 2 {
            return Err(miscount(self.names.len()));
        }
        self.load_all()?.try_into().map_err(|all: Vec<Input>| miscount(all.len()))
    }

    /// For a command that puts its result on the grid and within the window, in place of each pattern.
    pub fn into_parts(self) -> Self {
        Self { read_options: self.read_options.without_grid(), window: None, ..self }
    }

    /// A small pattern that goes with another, whose rule it takes. The grid and the window do not apply to it.
    pub fn load_object(&self, name: &Path, beside: &Input) -> Outcome<Input> {
        let read_options =
            self.options.read_options()?.without_grid().with_rule(beside.document.pattern().rule().clone());
        Self { names: Vec::new(), read_options, window: None, ..*self }.load(name, beside.limits.clone())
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
            let pattern = printable(&name.to_string_lossy());
            let is_batch = self.names.len() > 1;
            let outcome = self.load(name, self.timeout.start()).and_then(|input| {
                if is_batch { speaking_of(&pattern, || handle(input, printer)) } else { handle(input, printer) }
            });
            progress::clear();
            let exit = match outcome {
                Err(failure @ (Failure::Failed(_) | Failure::Stopped(_))) if is_batch => {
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
        let options = self.options_within(&self.timeout.start());
        let folder = if self.options.recursive {
            Folder::list_recursively(path, &options)
        } else {
            Folder::list(path, &options)
        }?;
        for file in &folder.others {
            let is_zip = file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"));
            let reason = if is_zip { "does not open as one pattern; name it to see why" } else { "is no pattern file" };
            say("note", format_args!("skipped {}, which {reason}", printable(&file.to_string_lossy())));
        }
        if folder.patterns.is_empty() {
            let hint =
                if folder.subfolders.is_empty() { "" } else { " of its own; --recursive looks in its subfolders" };
            return Err(Failure::Failed(format!("the folder has no pattern files{hint}")).about(path.display()));
        }
        if !folder.subfolders.is_empty() {
            say(
                "note",
                format_args!(
                    "skipped the subfolders of {}; --recursive takes them too",
                    printable(&path.to_string_lossy())
                ),
            );
        }
        self.names.extend(folder.patterns);
        Ok(())
    }

    fn options_within(&self, limits: &Limits) -> ReadOptions {
        self.read_options.clone().with_memory(self.resources.memory_left()).with_limits(limits.clone())
    }

    fn load(&self, name: &Path, limits: Limits) -> Outcome<Input> {
        let argument = steps_of_stdin(name).map_or(name.to_string_lossy(), |steps| format!("-@{steps}").into());
        let argument = printable(&argument);
        // A placing can advance it for long.
        let read = self.read(name, &progress::with_bar(limits.clone(), "generation"));
        progress::clear();
        let (document, origin) = read?;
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
        Ok(Input { document, label, limits })
    }

    /// The origin is `None` for standard input.
    fn read(&self, name: &Path, limits: &Limits) -> Outcome<(Document, Option<Origin>)> {
        let (options, timeout) = (self.options_within(limits), self.timeout.timeout);
        let named = |error: life::Error| refusal(error, name).about(name.display());
        let too_late = || named(Stop::Timeout.into());
        if is_standard_stream(name) {
            let read = watchdog::read_within(timeout, move || Document::read(io::stdin().lock(), &options));
            return Ok((read.ok_or_else(too_late)?.map_err(named)?, None));
        }
        let (loader, path) = (self.options.loader(options), name.to_owned());
        if let Some(steps) = steps_of_stdin(name) {
            let placing = steps.parse().map_err(named)?;
            let read = watchdog::read_within(timeout, move || loader.read_placed(io::stdin().lock(), &placing));
            return Ok((read.ok_or_else(too_late)?.map_err(named)?, None));
        }
        let read = watchdog::read_within(timeout, move || loader.load(path)).ok_or_else(too_late)?;
        let loaded = read.map_err(|error| refusal(error, name))?;
        Ok((loaded.document, Some(loaded.origin)))
    }

    fn title(&self, argument: &str, document: &Document, origin: Option<Origin>) -> String {
        /// Of a pattern that is its own argument: what fits the line.
        const LONGEST_TEXT: usize = 60;
        let origin = match origin {
            None => "standard input".into(),
            Some(Origin::Builtin(_) | Origin::BuiltinForMissingFile(_)) if argument.contains('@') => argument.into(),
            Some(Origin::Builtin(_) | Origin::BuiltinForMissingFile(_)) => "built in".into(),
            Some(Origin::Random(seed)) => format!("{argument}, density {}, seed {seed}", self.options.density),
            Some(Origin::Soup) => format!("{argument}, {}", self.options.symmetry),
            Some(Origin::Text) => argument.chars().take(LONGEST_TEXT).collect(),
            Some(_) => argument.to_owned(),
        };
        let part = self.window.map(|window| format!(", within {window}")).unwrap_or_default();
        match document.name() {
            Some(name) => format!("{name} ({origin}){part}"),
            None => format!("{origin}{part}"),
        }
    }
}

/// Why the pattern of this `name` was not read.
fn refusal(error: life::Error, name: &Path) -> Failure {
    match error.kind() {
        ErrorKind::Io(io::ErrorKind::NotFound) if !name.is_symlink() => {
            Failure::Failed(format!("{error}; `life patterns` lists the built-ins"))
        }
        _ => Failure::while_reading(error),
    }
}
