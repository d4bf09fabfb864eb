//! The crate's error types. Callers tell errors apart by their kind, and the messages tell users what to do.

use bytesize::ByteSize;
use std::path::PathBuf;
use std::{fmt, io};

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an operation failed. Match on its [`kind`](Self::kind). Messages never hold control
/// characters from the input.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A pattern file is wrong at a known place.
    #[error(transparent)]
    Syntax(Box<SyntaxError>),
    /// A rule, grid, number or file is not valid.
    #[error("{0}")]
    Invalid(String),
    /// The request is valid, but this backend, build or release cannot serve it.
    #[error("{0}")]
    Unsupported(String),
    /// The input is past one of the fixed limits. More memory would not help.
    #[error("{0}")]
    TooLarge(String),
    /// A limit on time or memory ended the work, or it was cancelled. A simulation then stands at an exact earlier
    /// generation.
    #[error("{0}")]
    Stopped(Stop),
    /// The GPU is missing or has failed.
    #[error("{0}")]
    Device(String),
    /// A read or a write failed.
    #[error(transparent)]
    Io(io::Error),
    /// Another error, with the file or the pattern that it is about.
    #[error("{subject}: {cause}")]
    #[non_exhaustive]
    About {
        /// The text before the colon in the message, such as `gun.rle` or `cannot write gun.rle`.
        subject: String,
        /// The underlying error.
        cause: Box<Error>,
    },
    /// Another error kept a result from its destination, and the result was saved to a fallback file instead.
    #[error("{cause}; the result is saved in {}", printable(&path.to_string_lossy()))]
    #[non_exhaustive]
    Rescued {
        /// The file in which the result was saved.
        path: PathBuf,
        /// The underlying error.
        cause: Box<Error>,
    },
    /// Patterns that are to be combined have different rules or grids. Holds both rule strings, each with its grid.
    #[error("the patterns have different rules, {} and {}", quoted(&.0[0]), quoted(&.0[1]))]
    DifferentRules([String; 2]),
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        // A stream from `Limits::watch` can only return an `io::Error`, so it wraps its `Stop` in one.
        error.downcast::<Stop>().map_or_else(Self::Io, Self::Stopped)
    }
}

/// The category of an [`Error`], by which a caller decides how to handle it.
///
/// ```
/// use life::{ErrorKind, format::{Document, ReadOptions}};
///
/// let in_a_megabyte = ReadOptions::default().with_memory(1 << 20);
/// let refusal = Document::random(9000, 9000, 0.5, 1, &in_a_megabyte).unwrap_err();
/// assert_eq!(refusal.kind(), ErrorKind::Memory);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A rule, grid, number or file is not valid.
    Invalid,
    /// A pattern file is wrong at a known place.
    Syntax,
    /// The text is in no pattern format at all.
    NotAPattern,
    /// The request is valid, but this backend, build or release cannot serve it.
    Unsupported,
    /// The input is past a fixed limit. More memory would not help.
    TooLarge,
    /// The memory limit refused the input or stopped the run. A higher one may help.
    Memory,
    /// The deadline passed.
    Timeout,
    /// The cancel flag was set.
    Cancelled,
    /// The GPU is missing or has failed.
    Device,
    /// A read or a write failed.
    Io(io::ErrorKind),
    /// Patterns that are to be put together have different rules or grids.
    DifferentRules,
}

impl Error {
    /// Returns the error's category. An error that wraps another has the category of its cause.
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::Syntax(fault) => fault.kind,
            Self::Invalid(_) => ErrorKind::Invalid,
            Self::DifferentRules(_) => ErrorKind::DifferentRules,
            Self::Unsupported(_) => ErrorKind::Unsupported,
            Self::TooLarge(_) => ErrorKind::TooLarge,
            Self::Stopped(Stop::Memory) => ErrorKind::Memory,
            Self::Stopped(Stop::Timeout) => ErrorKind::Timeout,
            Self::Stopped(Stop::Cancelled) => ErrorKind::Cancelled,
            Self::Device(_) => ErrorKind::Device,
            Self::Io(error) => ErrorKind::Io(error.kind()),
            Self::About { cause, .. } | Self::Rescued { cause, .. } => cause.kind(),
        }
    }

    /// Returns the limit that stopped the work, or `None` for any other error.
    pub fn stop(&self) -> Option<Stop> {
        match self {
            Self::Stopped(stop) => Some(*stop),
            Self::About { cause, .. } | Self::Rescued { cause, .. } => cause.stop(),
            _ => None,
        }
    }

    /// Creates the memory-limit error "`input` needs more than `memory`". `input` names what did not fit, such as "the
    /// pattern", and `memory` is the bytes that were left for it.
    pub(crate) fn beyond_memory(input: &str, memory: u64) -> Self {
        Self::Stopped(Stop::Memory).about(format_args!("{input} needs more than {}", ByteSize(memory)))
    }

    /// Wraps the error so that its message starts with `subject`, usually the name of a file or pattern.
    pub(crate) fn about(self, subject: impl fmt::Display) -> Self {
        Self::About { subject: printable(&subject.to_string()), cause: Box::new(self) }
    }
}

/// Separates an early stop, after which there is still an exact answer, from a failure. Returns `Ok(None)` if the work
/// finished, `Ok(Some(stop))` if a limit stopped it, and any other error unchanged.
pub(crate) fn early_stop(outcome: Result<()>) -> Result<Option<Stop>> {
    outcome.err().map(|error| error.stop().ok_or(error)).transpose()
}

/// Turns an early stop or a fixed limit into `None`, for a detail that a report can do without.
pub(crate) fn unless_cut_short<T>(outcome: Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(error) if error.stop().is_some() || error.kind() == ErrorKind::TooLarge => Ok(None),
        outcome => outcome.map(Some),
    }
}

/// Why a run stopped before its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Stop {
    /// The deadline passed.
    #[error("the time limit was reached")]
    Timeout,
    /// The pattern no longer fits the memory limit, or the run only thrashes within it.
    #[error("the memory limit was reached")]
    Memory,
    /// The cancel flag was set.
    #[error("the run was interrupted")]
    Cancelled,
}

/// Serializes a report's `stop` as its key `complete`, which is true if nothing stopped the work.
pub(crate) fn serialize_as_complete<S: serde::Serializer>(stop: &Option<Stop>, json: S) -> Result<S::Ok, S::Error> {
    json.serialize_bool(stop.is_none())
}

impl From<Stop> for Error {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

/// A syntax error at one place in a pattern file. Displays as a message and the offending line, with a caret under the
/// error.
#[derive(Debug, thiserror::Error)]
pub struct SyntaxError {
    message: String,
    line: usize,
    column: usize,
    excerpt: String,
    /// How many characters of the excerpt come before the fault.
    mark: usize,
    pub(crate) kind: ErrorKind,
}

impl SyntaxError {
    /// Describes the fault at byte `offset` of `text`, whose lines end in LF.
    pub(crate) fn at(text: &str, offset: usize, message: &str) -> Self {
        /// The characters shown on each side, so that the excerpt fits 80 columns.
        const CONTEXT: usize = 36;
        let (before, after) = text.split_at(offset);
        let left = before.rsplit('\n').next().unwrap_or_default();
        let column = left.chars().count();
        let mark = column.min(CONTEXT);
        let right = after.chars().take_while(|&c| c != '\n').take(CONTEXT);
        let excerpt: String = left.chars().skip(column - mark).chain(right).collect();
        Self {
            message: printable(message),
            line: before.bytes().filter(|&byte| byte == b'\n').count() + 1,
            column: column + 1,
            excerpt: printable(&excerpt),
            mark,
            kind: ErrorKind::Syntax,
        }
    }

    /// Adds `lines` to the line number, for an error in text that starts that many lines into its file.
    pub(crate) fn below(self, lines: usize) -> Self {
        Self { line: self.line + lines, ..self }
    }

    /// The line of the fault, counted from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The column of the fault in characters, counted from 1.
    pub fn column(&self) -> usize {
        self.column
    }

    /// Returns what is wrong and what to do about it, without the line and column.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { message, line, column, excerpt, mark, .. } = self;
        write!(f, "line {line}, column {column}: {message}\n  | {excerpt}\n  | {:mark$}^", "")
    }
}

/// Replaces each character that could control a terminal or reorder its text. The number of characters is unchanged.
pub fn printable(text: &str) -> String {
    let replace = |c: char| match c {
        '\t' => ' ',
        '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ if c.is_control() => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    text.chars().map(replace).collect()
}

/// Returns a piece of input in backticks, truncated and made [`printable`], for use in a message.
pub(crate) fn quoted(text: &str) -> String {
    /// The most characters shown: enough to recognise the input, and few enough to leave room for the message.
    const LONGEST: usize = 48;
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("`{}...`", printable(&text[..end])),
        None => format!("`{}`", printable(text)),
    }
}
