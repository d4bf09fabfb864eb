//! Why something failed, in a form that callers can tell apart and users can act on.

use std::fmt;

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an operation failed. Messages never hold control characters from the input.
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
    /// The input is past one of the stated limits.
    #[error("{0}")]
    TooLarge(String),
    /// A run stopped early. The simulation stands at an exact earlier generation.
    #[error("stopped: {0}")]
    Stopped(Stop),
    /// The GPU is missing or has failed.
    #[error("{0}")]
    Device(String),
    /// A read or a write failed.
    #[error(transparent)]
    Io(#[from] std::io::Error),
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

impl From<Stop> for Error {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

/// A fault at one place in a pattern file. Displays the line with a mark under the fault.
#[derive(Debug, thiserror::Error)]
pub struct SyntaxError {
    message: String,
    line: usize,
    column: usize,
    excerpt: String,
    mark: usize,
}

impl SyntaxError {
    /// Describes the fault at byte `offset` of `text`, whose lines end in LF.
    pub(crate) fn at(text: &str, offset: usize, message: &str) -> Self {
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
        }
    }

    /// The line of the fault, counted from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The column of the fault in characters, counted from 1.
    pub fn column(&self) -> usize {
        self.column
    }

    /// What is wrong and what to do about it, without the place.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { message, line, column, excerpt, mark } = self;
        write!(f, "line {line}, column {column}: {message}\n  | {excerpt}\n  | {:mark$}^", "")
    }
}

/// Replaces the characters that could steer a terminal or reorder its text, one for one.
pub fn printable(text: &str) -> String {
    let replace = |c: char| match c {
        '\t' => ' ',
        '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ if c.is_control() => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    text.chars().map(replace).collect()
}

/// A piece of input, made short and safe enough to stand in a message.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(48) {
        Some((end, _)) => format!("`{}...`", printable(&text[..end])),
        None => format!("`{}`", printable(text)),
    }
}
