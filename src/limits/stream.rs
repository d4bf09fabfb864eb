//! Reading and writing that stop at a deadline or a cancel flag.

use super::value::Limits;
use std::io::{self, Read, Write};

/// A few milliseconds of spelling cells or of unpacking.
const BYTES_PER_CHECK: u64 = 256 << 10;

impl Limits {
    /// A stream that stops at these limits.
    pub(crate) fn watch<S>(&self, stream: S) -> Watched<'_, S> {
        self.watch_after(BYTES_PER_CHECK, stream)
    }

    /// The same, but its first `bytes` always pass.
    pub(crate) fn watch_after<S>(&self, bytes: u64, stream: S) -> Watched<'_, S> {
        Watched { stream, limits: self, bytes_until_check: bytes.max(BYTES_PER_CHECK) }
    }
}

/// A stream that looks at the limits after every so many bytes. A short one is never stopped.
pub(crate) struct Watched<'a, S> {
    stream: S,
    limits: &'a Limits,
    bytes_until_check: u64,
}

impl<S> Watched<'_, S> {
    fn pass(&mut self, transfer: impl FnOnce(&mut S) -> io::Result<usize>) -> io::Result<usize> {
        if self.bytes_until_check == 0 {
            self.limits.check().map_err(io::Error::other)?;
            self.bytes_until_check = BYTES_PER_CHECK;
        }
        let bytes = transfer(&mut self.stream)?;
        self.bytes_until_check = self.bytes_until_check.saturating_sub(bytes as u64);
        Ok(bytes)
    }
}

impl<S: Read> Read for Watched<'_, S> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.pass(|stream| stream.read(buffer))
    }
}

impl<S: Write> Write for Watched<'_, S> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.pass(|stream| stream.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }
}
