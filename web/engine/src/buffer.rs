//! An in-memory output file with a size limit, for the library's writers.

use crate::failure::Outcome;
use life::format::{Document, Format};
use std::io::{self, Write};
use std::sync::{Arc, Mutex};
use wasm_bindgen::prelude::*;

/// The largest file that is written. A buffer doubles as it grows and is copied on its way to JavaScript, and none of
/// that counts towards the memory limit.
const LARGEST_FILE: usize = 256 << 20;

/// A file that has been written, and the warnings from writing it.
#[wasm_bindgen(getter_with_clone)]
pub struct Saved {
    pub bytes: Vec<u8>,
    pub warnings: Vec<String>,
}

impl Saved {
    pub fn of(document: &Document, format: Format) -> Outcome<Self> {
        let buffer = Buffer::default();
        let warnings = document.write(buffer.clone(), format)?;
        Ok(Self { bytes: buffer.take(), warnings })
    }
}

/// An in-memory file whose writes fail past a size limit. Clones share the same bytes, so one clone can be given to a
/// writer and another used to collect the result.
#[derive(Clone)]
pub struct Buffer {
    bytes: Arc<Mutex<Vec<u8>>>,
    /// The most bytes that the file may hold.
    limit: usize,
    /// The error message for a write that would pass the limit.
    overflow_message: &'static str,
}

impl Default for Buffer {
    fn default() -> Self {
        Self::with_limit(LARGEST_FILE, "the file would be over 256 MiB, which is too large for a browser")
    }
}

impl Buffer {
    pub fn with_limit(limit: usize, overflow_message: &'static str) -> Self {
        Self { bytes: Arc::default(), limit, overflow_message }
    }

    /// Removes and returns all the bytes that have been written.
    pub fn take(&self) -> Vec<u8> {
        self.bytes.lock().map(|mut bytes| std::mem::take(&mut *bytes)).unwrap_or_default()
    }
}

impl Write for Buffer {
    fn write(&mut self, more: &[u8]) -> io::Result<usize> {
        let bytes = self.bytes.lock().ok().filter(|bytes| bytes.len() + more.len() <= self.limit);
        bytes.ok_or_else(|| io::Error::other(self.overflow_message))?.write(more)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
