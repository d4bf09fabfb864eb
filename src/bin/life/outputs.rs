//! The files that a command was told to write.

use crate::exit::{Failure, Outcome, say};
use crate::inputs::is_standard_stream;
use crate::progress;
use life::format::{Destination, Format};
use std::io::{self, Write};
use std::path::Path;

/// Opens an output: a file, or standard output for `-`.
pub fn destination(path: &Path) -> Outcome<Destination> {
    Ok(if is_standard_stream(path) {
        Destination::stream("-", StdoutClearingProgress)
    } else {
        Destination::file(path)?
    })
}

/// Returns the format that was asked for, or else the one that the file's extension names. Stdout defaults to RLE.
pub fn format_for(path: &Path, asked: Option<Format>) -> Outcome<Format> {
    let by_name = if is_standard_stream(path) { Some(Format::Rle) } else { Format::for_path(path) };
    asked.or(by_name).ok_or_else(|| {
        let name = life::printable(&path.to_string_lossy());
        Failure::Usage(format!("{name} names no format; end it in .rle, .mc, .cells, .lif or .json, or give --format"))
    })
}

pub fn warn(warnings: &[String]) {
    warnings.iter().for_each(|warning| say("warning", warning));
}

/// A writer to standard output that clears the progress bar first, since both may be on the same terminal.
struct StdoutClearingProgress;

impl Write for StdoutClearingProgress {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        progress::clear();
        io::stdout().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}
