//! Saves the result of long work, and falls back to another file if that fails.

use super::record::Record;
use crate::allowance::Allowance;
use crate::engine::{Settings, Simulation};
use crate::error::{Error, Result};
use crate::format::{Destination, Document, Format};
use crate::geometry::Rect;
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::platform::clock::Instant;
use std::io::Write;

/// The least memory for writing a file. With less, a macrocell file would repeat even the commonest squares.
const LEAST_MEMORY: u64 = 1 << 20;

/// The most bytes that RLE or plaintext takes for each byte of the tree, for a pattern without repeated squares.
const TEXT_PER_TREE_BYTE: u64 = 8;

/// Saves a pattern that has taken long to make, as a [`Run`](super::Run) saves its output, and returns warnings about
/// what the format loses. If that fails, the pattern goes elsewhere: see [`Error::Rescued`]. The limits stop only a
/// file that is out of all proportion to the pattern in memory.
pub fn save_result(
    document: &Document,
    destination: &mut Destination,
    format: Format,
    settings: &Settings,
    limits: &Limits,
) -> Result<Vec<String>> {
    let memory = settings.memory().saturating_sub(document.pattern().tree().bytes()).max(LEAST_MEMORY);
    let limits = limits.with_grace_after(Instant::now());
    Snapshot { document: document.clone(), memory, limits }.save(destination, format)
}

/// A copy of a simulation's pattern, with the memory and the time for writing it.
pub(super) struct Snapshot {
    document: Document,
    memory: u64,
    limits: Limits,
}

impl Snapshot {
    /// Copies the simulation's current pattern, and gives it the name and the comments of `heading`.
    pub fn of(simulation: &mut Simulation, heading: &Document, limits: &Limits) -> Result<Self> {
        let pattern = simulation.pattern()?;
        let memory = simulation.spare_memory().saturating_sub(pattern.tree().bytes()).max(LEAST_MEMORY);
        Ok(Self { document: heading.clone().with_pattern(pattern), memory, limits: limits.clone() })
    }

    pub fn part_within(&self, window: Option<&Rect>) -> Result<Pattern> {
        self.document.pattern().within(window, &Allowance::new(Some(self.memory), &self.limits, None))
    }

    /// Returns a snapshot of the part of the pattern within `window`.
    pub fn within(&self, window: Option<&Rect>) -> Result<Self> {
        let document = self.document.clone().with_pattern(self.part_within(window)?);
        Ok(Self { document, memory: self.memory, limits: self.limits.clone() })
    }

    pub fn as_checkpoint(&self, record: &Record) -> Self {
        let document = self.document.clone().with_checkpoint_notes(record.notes(self.document.pattern()));
        Self { document, memory: self.memory, limits: self.limits.clone() }
    }

    /// Writes the pattern, and returns warnings about what the format loses. The limits stop only a file that is out of
    /// all proportion to the tree, such as a list of a gun's gliders.
    pub fn write(&self, output: &mut dyn Write, format: Format) -> Result<Vec<String>> {
        let in_proportion = match format {
            Format::Macrocell => u64::MAX,
            _ => TEXT_PER_TREE_BYTE * self.document.pattern().tree().bytes(),
        };
        self.document.write_with_memory(self.limits.watch_after(in_proportion, output), format, self.memory)
    }

    /// Writes the pattern to `destination` like [`write`](Self::write). If that fails, tries to save it in a fallback
    /// file.
    pub fn save(&self, destination: &mut Destination, format: Format) -> Result<Vec<String>> {
        let mut losses = Vec::new();
        let saved = destination
            .write_result(&format.to_string(), |output| self.write(output, format).map(|found| losses = found));
        match saved {
            Ok(()) => Ok(losses),
            Err(failure) if format == Format::Macrocell => Err(failure),
            Err(failure) => Err(self.rescue(destination, failure)),
        }
    }

    /// Tries to save the pattern in a fallback file after `failure`, in the macrocell format, which holds any pattern.
    /// Returns the error to report.
    pub fn rescue(&self, destination: &Destination, failure: Error) -> Error {
        destination.rescue(failure, "mc", &mut |output| self.write(output, Format::Macrocell).map(drop))
    }
}
