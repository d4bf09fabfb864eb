//! The ways to put a document away.

use super::disk::destination::Destination;
use super::document::Document;
use super::kind::Format;
use super::writing::listing;
use super::{json, life10x, macrocell, plaintext, rle};
use crate::error::{Error, Result};
use crate::pattern::Pattern;
use std::fmt;
use std::io::{BufWriter, Write};
use std::path::Path;

/// Large enough that system calls cost little beside spelling the cells.
const BUFFER: usize = 64 << 10;
/// A pattern with more cells is displayed as a macrocell, whose length follows its distinct squares.
const MOST_CELLS_DISPLAYED_AS_RLE: u32 = 1 << 20;

impl Format {
    /// RLE, unless that would be huge and out of all proportion to the pattern's tree. Then it is macrocell.
    pub fn suited_to(pattern: &Pattern) -> Self {
        /// Their RLE takes tens of megabytes.
        const MANY_CELLS: u64 = 1 << 24;
        let is_huge = pattern.population() > MANY_CELLS.into() && pattern.is_mostly_repeats();
        if is_huge || pattern.tree().check_listable().is_err() { Self::Macrocell } else { Self::Rle }
    }
}

impl Document {
    /// Saves it in the format that the file's name asks for, gzipped if that ends in `.gz`. A failure
    /// leaves an older file whole. It returns warnings as [`write`](Self::write) does.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<Vec<String>> {
        let path = path.as_ref();
        let Some(format) = Format::for_path(path) else {
            let reason = "the name gives no format; end it in .rle, .mc, .cells, .lif or .json";
            return Err(Error::Invalid(reason.into()).about(path.display()));
        };
        Destination::file(path)?.write(|output| self.write(output, format))
    }

    /// Writes it, and returns a warning for each thing that the format cannot keep. A pattern
    /// that is too large for the format is refused before anything is written.
    pub fn write(&self, output: impl Write, format: Format) -> Result<Vec<String>> {
        self.write_within(output, format, u64::MAX)
    }

    /// Writes it with about `memory` bytes of working space. A macrocell file that needs more
    /// repeats some of its smallest squares.
    pub fn write_within(&self, output: impl Write, format: Format, memory: u64) -> Result<Vec<String>> {
        listing::check_states(format, || self.pattern().tree().highest_state() > 1)?;
        let mut output = BufWriter::with_capacity(BUFFER, output);
        match format {
            Format::Rle => rle::write(self, &mut output),
            Format::Plaintext => plaintext::write(self, &mut output),
            Format::Macrocell => macrocell::write(self, &mut output, memory),
            Format::Life105 => life10x::write_blocks(self, &mut output),
            Format::Life106 => life10x::write_list(self, &mut output),
            Format::Json => json::write(self, &mut output),
            Format::Apgcode | Format::Picture | Format::NumPy | Format::MCell => {
                Err(Error::Unsupported(format!("the format {format} can only be read")))
            }
        }?;
        output.flush()?;
        Ok(listing::losses(self, format))
    }
}

/// The text of a file that parses to an equal pattern: RLE, or macrocell for a huge one. Under a History or Super rule,
/// read it [with all states](super::ReadOptions::with_all_states).
///
/// ```
/// let blinker = life::Pattern::from_cells([(0, 0), (1, 0), (2, 0)])?;
/// assert_eq!(blinker.to_string(), "#CXRLE Pos=0,0 Gen=0\nx = 3, y = 1, rule = B3/S23\n3o!");
/// # Ok::<(), life::Error>(())
/// ```
impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let document = Document::from(self.clone());
        let mut text = Vec::new();
        let is_small = self.population() <= MOST_CELLS_DISPLAYED_AS_RLE.into();
        // A refusal comes before any text.
        if !is_small || document.write(&mut text, Format::Rle).is_err() {
            document.write(&mut text, Format::Macrocell).map_err(|_| fmt::Error)?;
        }
        f.write_str(String::from_utf8_lossy(&text).trim_end())
    }
}
