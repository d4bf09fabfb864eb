//! From a PATTERN argument to a pattern.

use crate::builtins::Builtin;
use crate::exit::{Exit, Failure, Outcome, say};
use crate::options::{MemoryOption, PatternOptions};
use crate::printer::Printer;
use crate::{progress, signals, values};
use life::format::{Document, ReadOptions};
use life::printable;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};

const PATTERN_EXTENSIONS: [&str; 7] = ["rle", "cells", "mc", "lif", "life", "life105", "life106"];

pub struct Loaded {
    /// The argument as it was given, or the file's path in a folder.
    pub label: String,
    /// For the readable report.
    pub title: String,
    pub document: Document,
    /// Of a random fill.
    pub seed: Option<u64>,
}

/// A number that differs from run to run.
pub fn drawn_seed() -> u64 {
    std::hash::RandomState::new().hash_one(0) % 1_000_000_000_000
}

/// The extension in lower case, looking past `.gz`.
pub fn extension(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    name.strip_suffix(".gz").unwrap_or(&name).rsplit_once('.').map(|parts| parts.1.into()).unwrap_or_default()
}

/// The patterns that one command was given.
pub struct Sources<'a> {
    paths: Vec<PathBuf>,
    options: &'a PatternOptions,
    read_options: ReadOptions,
    memory: &'a MemoryOption,
}

impl<'a> Sources<'a> {
    pub fn new(arguments: &[PathBuf], options: &'a PatternOptions, memory: &'a MemoryOption) -> Outcome<Self> {
        let mut sources = Self { paths: Vec::new(), options, read_options: options.read_options()?, memory };
        for argument in arguments {
            if argument.is_dir() && argument.as_os_str() != "-" {
                sources.add_folder(argument).map_err(|failure| failure.about(argument.display()))?;
            } else {
                sources.paths.push(argument.clone());
            }
        }
        Ok(sources)
    }

    /// For the commands that take exactly one pattern.
    pub fn load_one(argument: &Path, options: &'a PatternOptions, memory: &'a MemoryOption) -> Outcome<Loaded> {
        let sources = Self::new(&[argument.into()], options, memory)?;
        sources.require_one("this command")?;
        sources.load(&sources.paths[0]).map_err(|failure| failure.about(sources.paths[0].display()))
    }

    pub fn require_one(&self, what: &str) -> Outcome<()> {
        match self.paths.len() {
            1 => Ok(()),
            count => Err(Failure::Usage(format!("{what} takes one pattern, not {count}"))),
        }
    }

    /// Loads and handles each pattern. Among several, one that fails does not stop the rest.
    pub fn for_each(&self, printer: &mut Printer, mut handle: impl FnMut(Loaded, &mut Printer) -> Outcome) -> Outcome {
        let mut exit = Exit::Complete;
        for path in &self.paths {
            signals::set_has_work_to_save(false);
            if let Some(number) = signals::received() {
                return Ok(Exit::Signal(number));
            }
            let outcome = self
                .load(path)
                .map_err(|failure| failure.about(path.display()))
                .and_then(|loaded| handle(loaded, printer));
            progress::clear();
            exit = exit.max(match outcome {
                Err(failure @ (Failure::Failed(_) | Failure::Stopped(_))) if self.paths.len() > 1 => {
                    printer.print_failure(&printable(&path.to_string_lossy()), &failure.message())?;
                    failure.report()
                }
                other => other?,
            });
        }
        Ok(exit)
    }

    /// A file with another extension counts if it reads as a pattern. Pictures do not.
    fn add_folder(&mut self, folder: &Path) -> Outcome<()> {
        let mut files = folder.read_dir()?.map(|entry| Ok(entry?.path())).collect::<Outcome<Vec<PathBuf>>>()?;
        files.retain(|file| {
            file.is_file() && file.file_name().is_some_and(|name| !name.as_encoded_bytes().starts_with(b"."))
        });
        files.sort();
        let before = self.paths.len();
        for file in files {
            let extension = extension(&file);
            // A fault at some place in a .json or .txt file makes a broken pattern, once it has a format.
            let reads = || match self.read_file(&file) {
                Err(life::Error::Syntax(fault)) => {
                    ["json", "txt"].contains(&&*extension) && !fault.message().contains("expected a pattern")
                }
                other => other.is_ok(),
            };
            if PATTERN_EXTENSIONS.contains(&&*extension) || !["png", "jpg", "jpeg"].contains(&&*extension) && reads() {
                self.paths.push(file);
            } else {
                say("note", format_args!("skipped {}, which is no pattern file", printable(&file.to_string_lossy())));
            }
        }
        if self.paths.len() == before { Err(Failure::Failed("the folder has no pattern files".into())) } else { Ok(()) }
    }

    fn limited_options(&self) -> ReadOptions {
        self.read_options.clone().with_memory(self.memory.left())
    }

    fn read_file(&self, path: &Path) -> life::Result<Document> {
        Document::read(std::fs::File::open(path)?, &self.limited_options())
    }

    fn load(&self, path: &Path) -> Outcome<Loaded> {
        let text = path.to_string_lossy();
        let (label, mut seed) = (printable(&text), None);
        let (document, origin) = if text == "-" {
            (Document::read(std::io::stdin().lock(), &self.limited_options())?, "standard input".into())
        } else if path.symlink_metadata().is_ok() {
            (self.read_file(path)?, label.clone())
        } else if let Some(builtin) = builtin_named(&text) {
            (builtin.read(&self.limited_options())?, "built in".into())
        } else if let Some(size) = text.strip_prefix("random:") {
            let (width, height) = values::size(size).map_err(Failure::Failed)?;
            let (density, seed) = (self.options.density, *seed.insert(self.options.seed.unwrap_or_else(drawn_seed)));
            (
                Document::random(width, height, density, seed, &self.limited_options())?,
                format!("{label}, density {density}, seed {seed}"),
            )
        } else if let Some(seed) = text.strip_prefix("soup:") {
            (
                Document::from_cells(self.options.symmetry.soup(seed), &self.limited_options())?,
                format!("{label}, {}", self.options.symmetry),
            )
        } else if let Some(literal) = literal(&text) {
            (Document::read(literal.as_bytes(), &self.limited_options())?, label.chars().take(60).collect())
        } else {
            return Err(not_found(path));
        };
        document.warnings().iter().for_each(|warning| say("warning", format_args!("{label}: {warning}")));
        let title = document.name().map_or(origin.clone(), |name| format!("{name} ({origin})"));
        let part = self.options.window.as_ref().map(|window| {
            format!(", within {},{},{}x{}", window.x_min(), window.y_min(), window.width(), window.height())
        });
        let title = title + &part.unwrap_or_default();
        Ok(Loaded { label, title, document, seed })
    }
}

fn builtin_named(text: &str) -> Option<Builtin> {
    Builtin::find(text).or_else(|| {
        let builtin = text
            .split_once('.')
            .filter(|parts| ["rle", "cells"].contains(&parts.1))
            .and_then(|parts| Builtin::find(parts.0))?;
        say("note", format_args!("there is no file {text} here, so this is the built-in {}", builtin.name()));
        Some(builtin)
    })
}

/// The text of a pattern that is written out as the argument.
fn literal(text: &str) -> Option<String> {
    let is_word = text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    let is_code =
        is_word && text.contains('_') && ["xs", "xp", "xq", "yl", "ov_"].iter().any(|prefix| text.starts_with(prefix));
    let is_open_body = text.contains('o') && text.chars().all(|c| c.is_ascii_digit() || "bo$".contains(c));
    let is_body = text.contains('!')
        && (text.contains('\n') || !text.contains('/') && !PATTERN_EXTENSIONS.contains(&&*extension(Path::new(text))));
    if is_open_body && text.contains(|c: char| c == '$' || c.is_ascii_digit()) {
        Some(format!("{text}!"))
    } else {
        (is_code || is_body).then(|| text.into())
    }
}

fn not_found(path: &Path) -> Failure {
    let stem = path.file_name().unwrap_or_default().to_string_lossy();
    let nearest = Builtin::nearest(stem.split('.').next().unwrap_or_default()).name();
    match std::fs::File::open(path) {
        Err(error) if error.kind() == std::io::ErrorKind::PermissionDenied => error.into(),
        _ => Failure::Failed(format!(
            "there is no such file or built-in; the nearest built-in is `{nearest}`, and `life patterns` lists them all"
        )),
    }
}
