//! Files in memory.

use std::io::{self, Write};
use std::sync::{Arc, Mutex};

/// It doubles as it grows, and is copied on its way out, beside the memory limit.
const LARGEST_FILE: usize = 256 << 20;

/// A file that refuses to grow past some bytes. Its clones share them.
#[derive(Clone)]
pub struct Buffer {
    bytes: Arc<Mutex<Vec<u8>>>,
    most: usize,
    refusal: &'static str,
}

impl Default for Buffer {
    fn default() -> Self {
        Self::within(LARGEST_FILE, "the file would be over 256 MiB, which is too large for a browser")
    }
}

impl Buffer {
    pub fn within(most: usize, refusal: &'static str) -> Self {
        Self { bytes: Arc::default(), most, refusal }
    }

    pub fn take(&self) -> Vec<u8> {
        self.bytes.lock().map(|mut bytes| std::mem::take(&mut *bytes)).unwrap_or_default()
    }
}

impl Write for Buffer {
    fn write(&mut self, more: &[u8]) -> io::Result<usize> {
        let bytes = self.bytes.lock().ok().filter(|bytes| bytes.len() + more.len() <= self.most);
        bytes.ok_or_else(|| io::Error::other(self.refusal))?.write(more)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
