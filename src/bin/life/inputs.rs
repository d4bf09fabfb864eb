//! Loads the PATTERN arguments of a command, and makes the labels that name them in reports.

use crate::exit::{Exit, Failure, Outcome, say, with_message_prefix};
use crate::options::{CommonOptions, Timeout};
use crate::printer::Printer;
use crate::text::Text;
use crate::{progress, signals, watchdog};
use life::format::{Document, ReadOptions};
use life::source::{Folder, Loader, Origin};
use life::{ErrorKind, Limits, Pattern, Rect, Stop, printable};
use serde::Serialize;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

/// A pattern that was named on the command line.
pub struct Input {
    pub document: Document,
    pub label: Label,
    /// The limits for all work on this pattern. The timeout started to run when reading began.
    pub limits: Limits,
}

/// The fields that every report starts with, which say what pattern the report is about.
#[derive(Serialize)]
pub struct Label {
    /// The argument as it was given, or the file's path in a folder.
    pub pattern: String,
    rule: String,
    /// The seed, if the pattern is a random fill.
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<String>,
    /// The seed, if the program chose it because there was no --seed.
    #[serde(skip)]
    pub drawn_seed: Option<String>,
    /// The pattern's name and origin, as the text report shows them.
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
    /// Returns the label of a pattern that the command has written to `path`.
    pub fn of_output(path: &Path, pattern: &Pattern) -> Self {
        let name = printable(&path.to_string_lossy());
        Self { title: name.clone(), pattern: name, rule: pattern.rule_string(), seed: None, drawn_seed: None }
    }

    /// Pairs this label with a result, so that the two serialize as one JSON object.
    pub fn on<T>(&self, result: T) -> Labelled<'_, T> {
        Labelled { label: self, result }
    }

    /// Returns the first lines of a text report: the pattern and its rule.
    pub fn text(&self) -> Text {
        let mut text = Text::default();
        text.line("pattern", &self.title);
        text.line("rule", &self.rule);
        text
    }

    /// Converts an error to a failure, and adds the pattern's name unless the error already names a file or pattern.
    pub fn name_in_error(&self, error: life::Error) -> Failure {
        match error {
            life::Error::About { .. } => error.into(),
            life::Error::Rescued { ref cause, .. } if matches!(**cause, life::Error::About { .. }) => error.into(),
            _ => Failure::from(error).about(&self.pattern),
        }
    }

    /// Prints a seed that the program chose on stderr. Commands call this when no report would show the seed.
    pub fn note_drawn_seed(&self) {
        if let Some(seed) = &self.drawn_seed {
            say("note", format_args!("the seed is {seed}"));
        }
    }
}

/// The JSON or CSV record that replaces the report when one of several patterns fails.
#[derive(Serialize)]
struct FailedInput {
    pattern: String,
    error: String,
}

/// A command's PATTERN arguments, with the options needed to load them.
pub struct Inputs<'a> {
    /// The arguments, with each folder replaced by the pattern files in it.
    names: Vec<PathBuf>,
    options: &'a CommonOptions,
    read_options: ReadOptions,
    /// The --window to mention in report titles.
    window: Option<&'a Rect>,
}

pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Puts a space before an argument such as `-@rot90` (stdin with a placing), which clap would take for an option.
pub fn escape_stdin_placing(argument: OsString) -> OsString {
    if argument.as_encoded_bytes().starts_with(b"-@") {
        OsString::from_iter([" ".as_ref(), &*argument])
    } else {
        argument
    }
}

/// Returns the text after `-@` if `name` is stdin with a placing, as escaped by [`escape_stdin_placing`].
fn stdin_placing(name: &Path) -> Option<&str> {
    name.to_str()?.strip_prefix(" -@")
}

/// Splits a list such as `block+glider` at a `separator`, unless a file has the whole name. The comma of a place such as
/// `@5,-3` does not split.
pub fn split_names(list: &Path, separator: char) -> Vec<PathBuf> {
    match list.to_str().filter(|names| !list.exists() && !names.split(separator).any(str::is_empty)) {
        Some(names) => {
            let mut parts: Vec<String> = Vec::new();
            for part in names.split(separator) {
                let is_number = part.split('@').next().is_some_and(|word| word.parse::<life::BigInt>().is_ok());
                match parts.last_mut().filter(|last| is_number && last.contains('@')) {
                    Some(last) => *last = format!("{last}{separator}{part}"),
                    None => parts.push(part.into()),
                }
            }
            parts.into_iter().map(PathBuf::from).collect()
        }
        None => vec![list.into()],
    }
}

pub fn reads_stdin(name: &Path) -> bool {
    is_standard_stream(name) || stdin_placing(name).is_some()
}

/// Reads one pattern within the timeout. Returns it with its origin, which is `None` for standard input.
pub fn read_pattern(
    name: &Path,
    options: ReadOptions,
    loader: impl FnOnce(ReadOptions) -> Loader,
    Timeout { timeout }: Timeout,
) -> Outcome<(Document, Option<Origin>)> {
    let named = |error: life::Error| read_failure(error, name).about(name.display());
    let too_late = || named(Stop::Timeout.into());
    if is_standard_stream(name) {
        let read = watchdog::read_within(timeout, move || Document::read(io::stdin().lock(), &options));
        return Ok((read.ok_or_else(too_late)?.map_err(named)?, None));
    }
    let (loader, path) = (loader(options), name.to_owned());
    if let Some(steps) = stdin_placing(name) {
        let placing = steps.parse().map_err(named)?;
        let read = watchdog::read_within(timeout, move || loader.read_placed(io::stdin().lock(), &placing));
        return Ok((read.ok_or_else(too_late)?.map_err(named)?, None));
    }
    let read = watchdog::read_within(timeout, move || loader.load(path)).ok_or_else(too_late)?;
    let loaded = read.map_err(|error| read_failure(error, name))?;
    Ok((loaded.document, Some(loaded.origin)))
}

/// Fails if more than one name refers to standard input, which can be read only once.
pub fn check_one_stdin<'a>(names: impl IntoIterator<Item = &'a PathBuf>) -> Outcome<()> {
    match names.into_iter().filter(|name| reads_stdin(name)).count() {
        0 | 1 => Ok(()),
        _ => Err(Failure::Usage("only one pattern can come from standard input".into())),
    }
}

impl<'a> Inputs<'a> {
    pub fn new(arguments: &[PathBuf], options: &'a CommonOptions) -> Outcome<Self> {
        let mut read_options = options.pattern.read_options()?;
        if let Some(threads) = options.resources.threads {
            read_options = read_options.with_threads(threads);
        }
        let mut inputs = Self { names: Vec::new(), options, read_options, window: options.pattern.window.as_ref() };
        for argument in arguments {
            if argument.is_dir() && !is_standard_stream(argument) {
                inputs.add_folder(argument)?;
            } else {
                inputs.names.push(argument.clone());
            }
        }
        Ok(inputs)
    }

    /// Makes loading discard the cells outside --window, for commands that look only inside it.
    pub fn cropped(mut self) -> Self {
        if let Some(window) = self.window {
            self.read_options = self.read_options.with_window(window.clone());
        }
        self
    }

    /// Loads the pattern of a command that takes exactly one.
    pub fn load_one(&self) -> Outcome<Input> {
        self.require_one("this command")?;
        self.load(&self.names[0], self.options.timeout.start())
    }

    /// Loads all the patterns at once, under one shared timeout.
    pub fn load_all(&self) -> Outcome<Vec<Input>> {
        check_one_stdin(&self.names)?;
        let limits = self.options.timeout.start();
        self.names.iter().map(|name| self.load(name, limits.clone())).collect()
    }

    pub fn load_two(&self) -> Outcome<[Input; 2]> {
        let [first, second] = &self.names[..] else {
            return Err(Failure::Usage(format!("this command takes two patterns, not {}", self.names.len())));
        };
        check_one_stdin(&self.names)?;
        let limits = self.options.timeout.start();
        Ok([self.load(first, limits.clone())?, self.load(second, limits)?])
    }

    /// Makes loading ignore the grid and window options, for a command that applies them to its result instead.
    pub fn into_parts(self) -> Self {
        Self { read_options: self.read_options.without_grid(), window: None, ..self }
    }

    /// Loads a small secondary pattern, such as the needle of `find`, under the rule and limits of `beside`. The grid
    /// and window options do not apply to it.
    pub fn load_object(&self, name: &Path, beside: &Input) -> Outcome<Input> {
        let read_options =
            self.options.pattern.read_options()?.without_grid().with_rule(beside.document.pattern().rule().clone());
        Self { names: Vec::new(), read_options, window: None, ..*self }.load(name, beside.limits.clone())
    }

    /// Fails unless there is exactly one pattern. `what` names the command or option that needs this.
    pub fn require_one(&self, what: &str) -> Outcome<()> {
        match self.names.len() {
            1 => Ok(()),
            count => Err(Failure::Usage(format!("{what} takes one pattern, not {count}"))),
        }
    }

    /// Loads each pattern and calls `handle` on it. If there are several, one that fails does not stop the rest.
    /// Returns the most severe exit status.
    pub fn for_each(&self, printer: &mut Printer, mut handle: impl FnMut(Input, &mut Printer) -> Outcome) -> Outcome {
        let mut worst = Exit::Complete;
        for name in &self.names {
            signals::set_has_work_to_save(false);
            if let Some(number) = signals::received() {
                return Ok(Exit::Signal(number));
            }
            let pattern = printable(&name.to_string_lossy());
            let is_batch = self.names.len() > 1;
            let outcome = self.load(name, self.options.timeout.start()).and_then(|input| {
                if is_batch { with_message_prefix(&pattern, || handle(input, printer)) } else { handle(input, printer) }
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
        let options = self.options_within(&self.options.timeout.start());
        let folder = if self.options.pattern.recursive {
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

    /// Returns the read options, with `limits` and the memory that is left now.
    fn options_within(&self, limits: &Limits) -> ReadOptions {
        self.read_options.clone().with_memory(self.options.resources.memory_left()).with_limits(limits.clone())
    }

    fn load(&self, name: &Path, limits: Limits) -> Outcome<Input> {
        let argument = stdin_placing(name).map_or(name.to_string_lossy(), |steps| format!("-@{steps}").into());
        let argument = printable(&argument);
        // A placing such as `@gen1e9` can run for a long time, so reading has a progress bar.
        let read = self.read(name, &progress::with_bar(limits.clone(), "generation"));
        progress::clear();
        let (document, origin) = read?;
        if let Some(Origin::BuiltinForMissingFile(builtin)) = origin {
            say("note", format_args!("there is no file {argument} here, so this is the built-in {}", builtin.name()));
        }
        for warning in document.warnings() {
            say("warning", format_args!("{argument}: {warning}"));
        }
        let seed = if let Some(Origin::Random(seed)) = origin { Some(seed.to_string()) } else { None };
        let label = Label {
            title: self.title(&argument, &document, origin),
            pattern: argument,
            rule: document.pattern().rule_string(),
            drawn_seed: seed.clone().filter(|_| self.options.pattern.seed.is_none()),
            seed,
        };
        Ok(Input { document, label, limits })
    }

    fn read(&self, name: &Path, limits: &Limits) -> Outcome<(Document, Option<Origin>)> {
        read_pattern(
            name,
            self.options_within(limits),
            |options| self.options.pattern.loader(options),
            self.options.timeout,
        )
    }

    fn title(&self, argument: &str, document: &Document, origin: Option<Origin>) -> String {
        /// How many characters of a pattern given inline, such as RLE text, fit the title line.
        const LONGEST_TEXT: usize = 60;
        let origin = match origin {
            None => "standard input".into(),
            Some(Origin::Builtin(_) | Origin::BuiltinForMissingFile(_)) if argument.contains('@') => argument.into(),
            Some(Origin::Builtin(_) | Origin::BuiltinForMissingFile(_)) => "built in".into(),
            Some(Origin::Random(seed)) => format!("{argument}, density {}, seed {seed}", self.options.pattern.density),
            Some(Origin::Soup) => format!("{argument}, {}", self.options.pattern.symmetry),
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

/// Converts an error from reading the pattern `name` to a failure. A missing file gets a hint about built-ins.
fn read_failure(error: life::Error, name: &Path) -> Failure {
    match error.kind() {
        ErrorKind::Io(io::ErrorKind::NotFound) if !name.is_symlink() => {
            Failure::Failed(format!("{error}; `life patterns` lists the built-ins"))
        }
        _ => Failure::while_reading(error),
    }
}
