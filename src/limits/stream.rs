//! Reading and writing that stop at a deadline or a cancel flag.

use super::value::Limits;
use std::io::{self, Read, Write};

/// The bytes between two checks of the limits: a few milliseconds of formatting cells or of decompressing.
const BYTES_PER_CHECK: u64 = 256 << 10;

impl Limits {
    /// Wraps a reader or writer so that it fails once the deadline has passed or the work is cancelled.
    pub(crate) fn watch<S>(&self, stream: S) -> Watched<'_, S> {
        self.watch_after(BYTES_PER_CHECK, stream)
    }

    /// Wraps a stream like [`watch`](Self::watch), but does not check the limits during its first `bytes`.
    pub(crate) fn watch_after<S>(&self, bytes: u64, stream: S) -> Watched<'_, S> {
        Watched { stream, limits: self, bytes_until_check: bytes.max(BYTES_PER_CHECK) }
    }
}

/// A reader or writer that checks the limits every [`BYTES_PER_CHECK`] bytes. A shorter stream is never stopped.
pub(crate) struct Watched<'a, S> {
    stream: S,
    limits: &'a Limits,
    bytes_until_check: u64,
}

impl<S> Watched<'_, S> {
    /// Checks the limits if that is due, then runs one read or write and counts its bytes.
    fn checked_transfer(&mut self, transfer: impl FnOnce(&mut S) -> io::Result<usize>) -> io::Result<usize> {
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
        self.checked_transfer(|stream| stream.read(buffer))
    }
}

impl<S: Write> Write for Watched<'_, S> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.checked_transfer(|stream| stream.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }
}
