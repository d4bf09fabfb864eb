//! How a command ends: its exit code, and what it says on stderr.

use crate::{progress, signals};
use life::{ErrorKind, Notice, Stop};
use std::fmt::Display;
use std::io::{self, Write};
use std::sync::{Mutex, PoisonError};

/// The prefix of messages on stderr while a command handles one of several patterns: that pattern's name.
static SUBJECT: Mutex<Option<String>> = Mutex::new(None);

/// A command's exit status, in order of severity. With several patterns, the most severe status is the command's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Complete,
    Limit,
    Failed,
    Difference,
    Usage,
    Signal(i32),
}

impl Exit {
    /// Returns the status of work that has printed its result. If the work stopped early, also prints a note that says
    /// why, `how_far` it came, and which option allows more.
    pub fn explained(stop: Option<Stop>, how_far: impl Display) -> Self {
        let Some(stop) = stop else {
            return Self::Complete;
        };
        say("note", format_args!("{stop} {how_far}{}", hint(life::Error::from(stop).kind())));
        Self::stopped()
    }

    /// Returns the status of work that stopped early: the signal if one arrived, and otherwise `Limit`.
    pub fn stopped() -> Self {
        signals::received().map_or(Self::Limit, Self::Signal)
    }

    pub fn code(self) -> u8 {
        match self {
            Self::Complete => 0,
            Self::Failed => 1,
            Self::Usage => 2,
            Self::Limit => 3,
            Self::Difference => 4,
            Self::Signal(number) => 128 + number as u8,
        }
    }
}

/// Why a command ended without a result.
#[derive(Debug)]
pub enum Failure {
    Usage(String),
    /// Bad input, or a failed read or write.
    Failed(String),
    /// A limit was reached with nothing to show.
    Stopped(String),
    ClosedPipe,
}

pub type Outcome<T = Exit> = Result<T, Failure>;

impl Failure {
    /// Converts an error from reading. A file that does not fit in memory counts as bad input, not as a stopped run.
    pub fn while_reading(error: life::Error) -> Self {
        if error.kind() == ErrorKind::Memory { Self::Failed(Self::from(error).message()) } else { error.into() }
    }

    /// Converts a library error that is about the options, and not about a pattern.
    pub fn usage(error: life::Error) -> Self {
        Self::Usage(error.to_string())
    }

    /// Prefixes the message with the file or pattern that the failure is about.
    pub fn about(self, subject: impl Display) -> Self {
        let named = |message: String| format!("{}: {message}", life::printable(&subject.to_string()));
        match self {
            Self::Failed(message) => Self::Failed(named(message)),
            Self::Stopped(message) => Self::Stopped(named(message)),
            other => other,
        }
    }

    pub fn message(&self) -> String {
        match self {
            Self::Usage(message) | Self::Failed(message) | Self::Stopped(message) => message.clone(),
            Self::ClosedPipe => "the pipe was closed".into(),
        }
    }

    /// Prints the error on stderr, and returns the exit status. A closed pipe ends quietly, with success.
    pub fn report(self) -> Exit {
        let exit = match self {
            Self::Usage(_) => Exit::Usage,
            Self::Failed(_) => Exit::Failed,
            Self::Stopped(_) => Exit::stopped(),
            Self::ClosedPipe => return Exit::Complete,
        };
        say("error", self.message());
        exit
    }
}

impl From<life::Error> for Failure {
    fn from(error: life::Error) -> Self {
        let message = format!("{error}{}", hint(error.kind()));
        match error.kind() {
            _ if error.stop().is_some() => Self::Stopped(message),
            ErrorKind::Io(io::ErrorKind::BrokenPipe) => Self::ClosedPipe,
            _ => Self::Failed(message),
        }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        life::Error::from(error).into()
    }
}

/// Returns advice to append to an error: the option that helps. The library's own messages name no options.
pub fn hint(kind: ErrorKind) -> &'static str {
    match kind {
        ErrorKind::Timeout => "; --timeout allows more",
        ErrorKind::Memory => "; --memory allows more",
        ErrorKind::DifferentRules => "; --rule gives them all the same",
        _ => "",
    }
}

/// Prints `kind: message` on stderr. A failed write is ignored, since stderr may be closed.
pub fn say(kind: &str, message: impl Display) {
    let subject = SUBJECT.lock().unwrap_or_else(PoisonError::into_inner).clone().unwrap_or_default();
    progress::hidden(|| drop(writeln!(io::stderr(), "{kind}: {subject}{message}")));
}

/// Runs `work`, and prefixes every message that it prints through [`say`] with `subject`.
pub fn with_message_prefix<T>(subject: &str, work: impl FnOnce() -> T) -> T {
    let set = |subject| *SUBJECT.lock().unwrap_or_else(PoisonError::into_inner) = subject;
    set(Some(format!("{subject}: ")));
    let result = work();
    set(None);
    result
}

/// Prints a note or a warning from the library on stderr.
pub fn tell(notice: Notice) {
    match notice {
        Notice::Note(message) => say("note", message),
        Notice::Warning(message) => say("warning", message),
        _ => {}
    }
}
