//! A macrocell file that is kept up to date with a run, and going on from one.

use super::record::Record;
use crate::engine::Settings;
use crate::error::{ErrorKind, Result, printable};
use crate::format::{Destination, Document, ReadOptions};
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::platform::clock::Instant;
use num_bigint::BigUint;
use std::time::Duration;

#[derive(Debug)]
pub(super) struct Checkpoint {
    pub destination: Destination,
    interval: Duration,
    last_saved: Instant,
    /// From then to the next save. It is longer than the interval while one step outlasts that.
    wait: Duration,
}

/// What a run finds in the place of its checkpoint.
pub(super) enum Earlier {
    /// Nothing, or the very pattern that the run was given.
    NothingToLose,
    /// Where the run has come to before.
    Own(Pattern, Box<Record>),
    /// With what is wrong with it.
    Foreign(&'static str),
}

impl Checkpoint {
    pub fn new(destination: Destination, interval: Duration) -> Self {
        Self { destination, interval, last_saved: Instant::now(), wait: interval }
    }

    /// For a run to `target` from a document that is this ancestor.
    pub fn earlier(
        &self,
        given: &Document,
        ancestor: &str,
        target: &BigUint,
        settings: &Settings,
        limits: &Limits,
    ) -> Result<Earlier> {
        let Some(path) = self.destination.earlier_file() else {
            return Ok(Earlier::NothingToLose);
        };
        if given.file() == path.canonicalize().ok().as_deref() && Record::of(given).is_some() {
            return Ok(Earlier::NothingToLose);
        }
        let options = ReadOptions::default().with_memory(settings.memory()).with_limits(limits.clone());
        let saved = match Document::open(path, &options) {
            Ok(saved) => saved,
            // It may well be of this run.
            Err(error) if error.stop().is_some() || matches!(error.kind(), ErrorKind::Io(_)) => {
                return Err(error);
            }
            Err(_) => return Ok(Earlier::Foreign("is no checkpoint")),
        };
        let generation = saved.pattern().generation();
        Ok(match Record::of(&saved) {
            _ if saved.pattern() == given.pattern() => Earlier::NothingToLose,
            None => Earlier::Foreign("is not known to be of this run"),
            Some(record) if !record.has_ancestor(ancestor) => Earlier::Foreign("is of another run"),
            Some(_) if generation > target => Earlier::Foreign("is past the end of this run"),
            Some(record) => {
                limits
                    .note(printable(&format!("going on from {}, which is at generation {generation}", path.display())));
                // The rules are equal, and the given one says whether marks are counted.
                Earlier::Own(saved.pattern().clone().with_rule(given.pattern().rule().clone()), record.into())
            }
        })
    }

    pub fn time_until_due(&self) -> Duration {
        self.wait.saturating_sub(self.last_saved.elapsed())
    }

    /// A step that the last wait has cut short gets twice as long, so that it is finished at last.
    pub fn restart_clock(&mut self, has_advanced: bool) {
        /// So that even an interval of zero can be doubled.
        const LEAST_WAIT: Duration = Duration::from_millis(1);
        self.last_saved = Instant::now();
        self.wait = if has_advanced { self.interval } else { self.wait.max(LEAST_WAIT).saturating_mul(2) };
    }
}
