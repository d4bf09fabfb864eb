//! How a command ends: its exit code, and what it says on stderr.

use crate::signals;
use life::Stop;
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
    pub fn after(stop: Option<Stop>) -> Self {
        match stop {
            None => Self::Complete,
            Some(_) => signals::received().map_or(Self::Limit, Self::Signal),
        }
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
            Self::Stopped(stop) => Exit::after(Some(stop)),
            Self::ClosedPipe => return Exit::Complete,
        };
        say("error", self.message());
        exit
    }
}

impl From<life::Error> for Failure {
    fn from(error: life::Error) -> Self {
        match error {
            life::Error::Io(error) => error.into(),
            life::Error::Stopped(stop) => Self::Stopped(stop),
            other => Self::Failed(other.to_string()),
        }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::BrokenPipe {
            Self::ClosedPipe
        } else {
            Self::Failed(life::printable(&error.to_string()))
        }
    }
}

/// Separates an early stop, after which there is still an exact answer, from a failure.
pub fn early_stop(outcome: life::Result<()>) -> Outcome<Option<Stop>> {
    match outcome {
        Err(life::Error::Stopped(stop)) => Ok(Some(stop)),
        other => Ok(other.map(|()| None)?),
    }
}

/// Says why work stopped, how far it came, and which option allows more.
pub fn explain(stop: Stop, how_far: impl Display) {
    let advice = match stop {
        Stop::Timeout => "; --timeout allows more",
        Stop::Memory => "; --memory allows more",
        _ => "",
    };
    say("note", format_args!("{stop} {how_far}{advice}"));
}

/// Writes to stderr, which may be closed.
pub fn say(kind: &str, message: impl Display) {
    crate::progress::hidden(|| drop(writeln!(io::stderr(), "{kind}: {message}")));
}
