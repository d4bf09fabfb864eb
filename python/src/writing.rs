//! Patterns as files and as text.

use crate::errors::{Outcome, warn};
use crate::work::{Work, is_light};
use life::format::{Destination, Document, Format};
use pyo3::prelude::*;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

/// A file in memory.
#[derive(Clone, Default)]
pub struct Sink(Arc<Mutex<Vec<u8>>>);

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        /// The size limit of a file in memory, which is copied twice on its way into Python.
        const MOST_BYTES: usize = 1 << 30;
        let mut written = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if written.len() > MOST_BYTES || written.try_reserve(bytes.len()).is_err() {
            return Err(io::Error::other("it is too long to be held in memory; save it to a file"));
        }
        written.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Sink {
    /// Runs `fill` on a file in memory. Returns the bytes written and `fill`'s result. Errors call the file `name`.
    pub fn collect<T>(
        name: &str,
        fill: impl FnOnce(&mut Destination) -> life::Result<T>,
    ) -> life::Result<(Vec<u8>, T)> {
        let sink = Self::default();
        let returned = fill(&mut Destination::stream(name, sink.clone()))?;
        Ok((std::mem::take(&mut *sink.0.lock().unwrap_or_else(PoisonError::into_inner)), returned))
    }
}

/// The memory limit for writing. Python's calls that save take no `memory`.
const UNLIMITED: u64 = u64::MAX;

pub fn to_text(py: Python<'_>, document: Document, format: Format) -> Outcome<String> {
    let (text, losses) = Work::default().try_briefly(py, is_light(document.pattern()), move |_, limits| {
        Sink::collect("the text", |text| document.save_to(text, format, UNLIMITED, limits))
    })?;
    warn(py, &losses)?;
    Ok(String::from_utf8_lossy(&text).into())
}

pub fn save(py: Python<'_>, document: Document, path: PathBuf, format: Option<Format>) -> Outcome<()> {
    let losses = Work::default().saving().run(py, move |_, limits| match format.or(Format::for_path(&path)) {
        Some(format) => document.save_to(&mut Destination::file(path)?, format, UNLIMITED, limits),
        // The extension is unknown. `Document::save` then fails with a message that lists the known ones.
        None => document.save(path),
    })?;
    Ok(warn(py, &losses)?)
}

/// Returns a document's name and comments, as the RLE text of an empty pattern.
pub fn heading(document: &Document) -> life::Result<String> {
    let mut text = Vec::new();
    document.clone().with_pattern(life::Pattern::default()).write(&mut text, Format::Rle)?;
    Ok(String::from_utf8_lossy(&text).into())
}
