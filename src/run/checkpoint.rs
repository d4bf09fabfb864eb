//! Saving a simulation: at the end of a run, and now and then on the way.

use crate::engine::Simulation;
use crate::error::{Result, Stop, early_stop};
use crate::format::{Destination, Document, Format};
use crate::geometry::Rect;
use crate::limits::Limits;
use crate::platform::clock::Instant;
use num_bigint::BigUint;
use std::time::Duration;

/// A place to save a pattern, and the format for it.
#[derive(Debug)]
pub(super) struct PatternFile {
    pub destination: Destination,
    pub format: Format,
}

impl PatternFile {
    /// Saves the part of a simulation within `window`, under the name and comments of `heading`. Returns
    /// warnings about what the format loses.
    pub fn save(
        &mut self,
        simulation: &mut Simulation,
        window: Option<&Rect>,
        heading: &Document,
    ) -> Result<Vec<String>> {
        /// With less, a macrocell file would repeat even the commonest squares.
        const LEAST_MEMORY: u64 = 1 << 20;
        let pattern = simulation.pattern()?.within(window)?;
        let memory = simulation.spare_memory().saturating_sub(pattern.tree().bytes()).max(LEAST_MEMORY);
        let document = heading.clone().with_pattern(pattern);
        self.destination.write(|output| document.write_within(output, self.format, memory))
    }
}

/// A macrocell file that is kept up to date. It holds all that a run needs to go on.
#[derive(Debug)]
pub(super) struct Checkpoint {
    file: PatternFile,
    interval: Duration,
    last_saved: Instant,
    /// From then to the next save. It is longer than the interval while one step outlasts that.
    wait: Duration,
}

impl Checkpoint {
    pub fn new(destination: Destination, interval: Duration) -> Self {
        let file = PatternFile { destination, format: Format::Macrocell };
        Self { file, interval, last_saved: Instant::now(), wait: interval }
    }

    pub fn restart_clock(&mut self) {
        self.last_saved = Instant::now();
        self.wait = self.interval;
    }

    pub fn save(&mut self, simulation: &mut Simulation, heading: &Document) -> Result<()> {
        self.file.save(simulation, None, heading)?;
        self.restart_clock();
        Ok(())
    }

    /// Advances a simulation, and saves it whenever that is due. Returns why it stopped early, if it did.
    pub fn advance(
        &mut self,
        simulation: &mut Simulation,
        target: &BigUint,
        heading: &Document,
        limits: &Limits,
    ) -> Result<Option<Stop>> {
        /// So that even an interval of zero can be doubled.
        const LEAST_WAIT: Duration = Duration::from_millis(1);
        loop {
            let before = simulation.generation().clone();
            let until_due = limits.clone().with_timeout(self.wait.saturating_sub(self.last_saved.elapsed()));
            let Some(stop) = early_stop(simulation.advance_to(target, &until_due))? else {
                return Ok(None);
            };
            if let Err(callers_stop) = limits.check() {
                return Ok(Some(callers_stop));
            }
            if stop != Stop::Timeout {
                return Ok(Some(stop));
            }
            let wait = self.wait;
            self.save(simulation, heading)?;
            if *simulation.generation() == before {
                self.wait = wait.max(LEAST_WAIT).saturating_mul(2);
            }
        }
    }
}
