//! How a command ends: its exit code, and what it says on stderr.

use crate::{progress, signals};
use life::{ErrorKind, Stop};
use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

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
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(match exit {
            Exit::Complete => 0,
            Exit::Failed => 1,
            Exit::Usage => 2,
            Exit::Limit => 3,
            Exit::Difference => 4,
            Exit::Signal(number) => 128 + number as u8,
        })
    }
}

#[derive(Debug)]
pub enum Failure {
    Usage(String),
    /// Bad input, or a failed read or write.
    Failed(String),
    /// A limit was reached with nothing to show.
    Stopped(Stop),
    ClosedPipe,
}

pub type Outcome<T = Exit> = Result<T, Failure>;

impl Failure {
    /// Says which file or pattern it is about.
    pub fn about(self, subject: impl Display) -> Self {
        match self {
            Self::Failed(message) => Self::Failed(format!("{}: {message}", life::printable(&subject.to_string()))),
            other => other,
        }
    }

    pub fn message(&self) -> String {
        match self {
            Self::Usage(message) | Self::Failed(message) => message.clone(),
            Self::Stopped(stop) => stop.to_string(),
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
        match error {
            life::Error::Stopped(stop) => Self::Stopped(stop),
            _ if error.kind() == ErrorKind::Io(io::ErrorKind::BrokenPipe) => Self::ClosedPipe,
            _ => Self::Failed(format!("{error}{}", hint(error.kind()))),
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
        _ => "",
    }
}

/// Writes to stderr, which may be closed.
pub fn say(kind: &str, message: impl Display) {
    progress::hidden(|| drop(writeln!(io::stderr(), "{kind}: {message}")));
}
