//! How a command ends: its exit code, and what it says on stderr.

use crate::{progress, signals};
use life::{ErrorKind, Notice, Stop};
use std::fmt::Display;
use std::io::{self, Write};
use std::sync::{Mutex, PoisonError};

/// In a batch, the pattern that notes and warnings are about.
static SUBJECT: Mutex<Option<String>> = Mutex::new(None);

/// With several patterns, the greatest counts.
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
    /// For work that has printed its result. If it stopped early, this says why, `how_far` it came, and
    /// which option allows more.
    pub fn explained(stop: Option<Stop>, how_far: impl Display) -> Self {
        let Some(stop) = stop else {
            return Self::Complete;
        };
        say("note", format_args!("{stop} {how_far}{}", hint(life::Error::from(stop).kind())));
        Self::stopped()
    }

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
    /// A file that does not fit the memory is bad input, not a run that stopped.
    pub fn while_reading(error: life::Error) -> Self {
        if error.kind() == ErrorKind::Memory { Self::Failed(Self::from(error).message()) } else { error.into() }
    }

    /// For an error of the library that is about the options, and not about a pattern.
    pub fn usage(error: life::Error) -> Self {
        Self::Usage(error.to_string())
    }

    /// Says which file or pattern it is about.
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

/// The option that helps, which the library's messages know nothing of.
pub fn hint(kind: ErrorKind) -> &'static str {
    match kind {
        ErrorKind::Timeout => "; --timeout allows more",
        ErrorKind::Memory => "; --memory allows more",
        ErrorKind::DifferentRules => "; --rule gives them all the same",
        _ => "",
    }
}

/// Writes to stderr, which may be closed.
pub fn say(kind: &str, message: impl Display) {
    let subject = SUBJECT.lock().unwrap_or_else(PoisonError::into_inner).clone().unwrap_or_default();
    progress::hidden(|| drop(writeln!(io::stderr(), "{kind}: {subject}{message}")));
}

/// Starts all that `work` says with a name.
pub fn speaking_of<T>(subject: &str, work: impl FnOnce() -> T) -> T {
    let set = |subject| *SUBJECT.lock().unwrap_or_else(PoisonError::into_inner) = subject;
    set(Some(format!("{subject}: ")));
    let result = work();
    set(None);
    result
}

pub fn tell(notice: Notice) {
    match notice {
        Notice::Note(message) => say("note", message),
        Notice::Warning(message) => say("warning", message),
        _ => {}
    }
}
