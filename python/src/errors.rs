//! From the library's errors to the exceptions in `_errors.py`.

use crate::pattern::Pattern;
use life::{ErrorKind, Stop};
use pyo3::import_exception;
use pyo3::prelude::*;
use std::fmt::{self, Display};
use std::io;

import_exception!(life, Error);
import_exception!(life, FileError);
import_exception!(life, InputError);
import_exception!(life, NotFoundError);
import_exception!(life, Stopped);

/// A Python exception, wrapped so that `?` can convert the library's errors to it too.
#[derive(Debug)]
pub struct Failure(pub PyErr);

pub type Outcome<T> = Result<T, Failure>;

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for Failure {}

impl serde::ser::Error for Failure {
    fn custom<T: Display>(message: T) -> Self {
        Self(Error::new_err(message.to_string()))
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        failure.0
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<life::Error> for Failure {
    fn from(error: life::Error) -> Self {
        // The hint to use `load()` fits only text that was passed directly, not the content of a file.
        let is_of_a_file = matches!(error, life::Error::About { .. }) && error.kind() == ErrorKind::NotAPattern;
        let message = format!("{error}{}", if is_of_a_file { "" } else { hint(error.kind()) });
        Self(match error.kind() {
            kind @ (ErrorKind::Timeout | ErrorKind::Memory | ErrorKind::Cancelled) => {
                Stopped::new_err((message, reason(kind)))
            }
            ErrorKind::Io(io::ErrorKind::NotFound) => NotFoundError::new_err(message),
            ErrorKind::Io(_) => FileError::new_err(message),
            ErrorKind::Device => Error::new_err(message),
            _ => InputError::new_err(message),
        })
    }
}

/// Returns advice to append to an error: the keyword or call that helps. The library's own messages name none.
fn hint(kind: ErrorKind) -> &'static str {
    match kind {
        ErrorKind::Timeout => "; timeout= allows more",
        ErrorKind::Memory => "; memory= allows more",
        ErrorKind::DifferentRules => "; with_rule() gives them the same",
        ErrorKind::NotAPattern => "\n  load() takes the name of a file or of a built-in",
        _ => "",
    }
}

fn reason(kind: ErrorKind) -> &'static str {
    match kind {
        ErrorKind::Timeout => "timeout",
        ErrorKind::Memory => "memory",
        _ => "interrupt",
    }
}

pub fn bad_input(message: impl Display) -> Failure {
    Failure(InputError::new_err(message.to_string()))
}

/// Makes a `Stopped` exception that carries the `pattern` that was reached, or a partial `result`.
pub fn stopped(stop: Stop, pattern: Option<life::Pattern>, result: Option<Py<PyAny>>) -> Failure {
    let kind = life::Error::from(stop).kind();
    let how_far =
        pattern.as_ref().map(|pattern| format!(" at generation {}", pattern.generation())).unwrap_or_default();
    let message = format!("{stop}{how_far}{}", hint(kind));
    Failure(Stopped::new_err((message, reason(kind), pattern.map(Pattern::from), result)))
}

/// Returns `result` if it is complete. A partial result is raised inside `Stopped`, so that no script mistakes it for
/// the answer.
pub fn unless_stopped(result: Py<PyAny>, stop: Option<Stop>) -> Outcome<Py<PyAny>> {
    match stop {
        None => Ok(result),
        Some(stop) => Err(stopped(stop, None, Some(result))),
    }
}

/// Passes the library's warnings to Python's `warnings.warn`.
pub fn warn(py: Python<'_>, warnings: &[String]) -> PyResult<()> {
    warnings.iter().try_for_each(|warning| py.import("warnings")?.call_method1("warn", (warning,)).map(drop))
}
