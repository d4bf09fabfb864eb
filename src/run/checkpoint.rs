//! Checkpoints: a macrocell file that a run saves at intervals, and from which a later run can resume.

use super::record::Record;
use crate::engine::Settings;
use crate::error::{ErrorKind, Result, printable};
use crate::format::{Destination, Document, ReadOptions};
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::platform::clock::Instant;
use num_bigint::BigUint;
use std::time::Duration;

/// The destination of a run's checkpoint, and the timer for its next save.
#[derive(Debug)]
pub(super) struct Checkpoint {
    pub destination: Destination,
    interval: Duration,
    last_saved: Instant,
    /// The time from `last_saved` to the next save. This exceeds `interval` while a single step takes longer than that.
    wait: Duration,
}

/// What a run finds at its checkpoint's path when it starts.
pub(super) enum ExistingFile {
    /// There is no file, or the file holds the very pattern that the run was given.
    SafeToOverwrite,
    /// The file is a checkpoint of this run. Holds the pattern to resume from, and its record.
    Resumable(Pattern, Box<Record>),
    /// The file is something else, and must be kept under a new name. Holds the reason, for the message.
    Unrelated(&'static str),
}

impl Checkpoint {
    pub fn new(destination: Destination, interval: Duration) -> Self {
        Self { destination, interval, last_saved: Instant::now(), wait: interval }
    }

    /// Examines any file at the checkpoint's path, for a run from `given` to `target`. `ancestor` is the entry that a
    /// checkpoint of this run has in its record: see [`Record::ancestor`].
    pub fn examine_existing_file(
        &self,
        given: &Document,
        ancestor: &str,
        target: &BigUint,
        settings: &Settings,
        limits: &Limits,
    ) -> Result<ExistingFile> {
        let Some(path) = self.destination.earlier_file() else {
            return Ok(ExistingFile::SafeToOverwrite);
        };
        if given.file() == path.canonicalize().ok().as_deref() && Record::of(given).is_some() {
            return Ok(ExistingFile::SafeToOverwrite);
        }
        let options = ReadOptions::default().with_memory(settings.memory()).with_limits(limits.clone());
        let saved = match Document::open(path, &options) {
            Ok(saved) => saved,
            // A file that could not be read may still be a checkpoint of this run, so it is not moved aside.
            Err(error) if error.stop().is_some() || matches!(error.kind(), ErrorKind::Io(_)) => {
                return Err(error);
            }
            Err(_) => return Ok(ExistingFile::Unrelated("is no checkpoint")),
        };
        let generation = saved.pattern().generation();
        Ok(match Record::of(&saved) {
            _ if saved.pattern() == given.pattern() => ExistingFile::SafeToOverwrite,
            None => ExistingFile::Unrelated("is not known to be of this run"),
            Some(record) if !record.has_ancestor(ancestor) => ExistingFile::Unrelated("is of another run"),
            Some(_) if generation > target => ExistingFile::Unrelated("is past the end of this run"),
            Some(record) => {
                limits
                    .note(printable(&format!("going on from {}, which is at generation {generation}", path.display())));
                // The rules are equal, and the given one says whether marks are counted.
                ExistingFile::Resumable(
                    saved.pattern().clone().with_rule(given.pattern().rule().clone()),
                    record.into(),
                )
            }
        })
    }

    pub fn time_until_due(&self) -> Duration {
        self.wait.saturating_sub(self.last_saved.elapsed())
    }

    /// Restarts the timer for the next save. If the run has not advanced since the last save, the wait doubles, so that
    /// a long step eventually finishes.
    pub fn restart_clock(&mut self, has_advanced: bool) {
        /// The smallest wait that is doubled, so that even an interval of zero grows.
        const LEAST_WAIT: Duration = Duration::from_millis(1);
        self.last_saved = Instant::now();
        self.wait = if has_advanced { self.interval } else { self.wait.max(LEAST_WAIT).saturating_mul(2) };
    }
}
