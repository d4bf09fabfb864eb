//! A JSON file that is kept up to date with a running search, and from which the search resumes.

use crate::error::{Error, ErrorKind, Result, printable};
use crate::format::Destination;
use crate::limits::Limits;
use crate::platform::clock::Instant;
use std::fs::File;
use std::time::Duration;

/// The state that a search goes on from, with words for what it holds, or else the reason why it cannot go on from it.
pub(crate) type Resumed<T> = Result<(T, String), &'static str>;

pub(crate) struct SearchCheckpoint {
    destination: Destination,
    interval: Duration,
    last_saved: Instant,
}

impl SearchCheckpoint {
    pub fn new(destination: Destination, interval: Duration) -> Self {
        Self { destination, interval, last_saved: Instant::now() }
    }

    /// Returns the state that `read` makes of the file, if there is a file and the search can go on from it. Any other
    /// file is kept under a new name. `kind` names the search, as in "a soup search".
    pub fn resume<T>(
        &mut self,
        kind: &str,
        read: impl FnOnce(File) -> Result<Resumed<T>>,
        limits: &Limits,
    ) -> Result<Option<T>> {
        let mut resumed = None;
        if let Some(path) = self.destination.earlier_file() {
            match File::open(path).map_err(Error::from).and_then(read) {
                Ok(Ok((state, contents))) => {
                    limits.note(printable(&format!("going on from {}, which holds {contents}", path.display())));
                    resumed = Some(state);
                }
                Ok(Err(reason)) => self.destination.back_up(reason, limits)?,
                // The file could not be read but may belong to this search, so leave it in place.
                Err(error) if matches!(error.kind(), ErrorKind::Memory | ErrorKind::Io(_)) => {
                    return Err(error.about(path.display()));
                }
                Err(_) => self.destination.back_up(&format!("is no checkpoint of {kind}"), limits)?,
            }
        }
        self.destination.guard(limits);
        Ok(resumed)
    }

    pub fn is_due(&self) -> bool {
        self.last_saved.elapsed() >= self.interval
    }

    pub fn save_if_due(&mut self, json: impl FnOnce() -> String, limits: &Limits) {
        if self.is_due() {
            let json = json();
            if let Err(error) = self.destination.write(|output| Ok(writeln!(output, "{json}")?)) {
                limits.warn(format!("{error}; the search goes on"));
            }
            self.last_saved = Instant::now();
        }
    }

    /// Saves the final state. If that fails, it is rescued to another file, or as a last resort given in a warning, in
    /// which `name` says what it is.
    pub fn save_last(&mut self, name: &str, json: &str, limits: &Limits) -> Result<()> {
        self.destination.write_result("json", |output| Ok(writeln!(output, "{json}")?)).inspect_err(|error| {
            if !matches!(error, Error::Rescued { .. }) {
                limits.warn(format!("no file could take the {name}, which is {json}"));
            }
        })
    }
}
