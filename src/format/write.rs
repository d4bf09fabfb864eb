//! The ways to put a document away.

use super::disk::destination::Destination;
use super::document::Document;
use super::kind::Format;
use super::writing::listing;
use super::{json, life10x, macrocell, plaintext, rle};
use crate::allowance::Allowance;
use crate::error::{Error, Result};
use crate::limits::Limits;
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
        let is_huge = pattern.occupied_count() > MANY_CELLS.into() && pattern.is_mostly_repeats();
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

    /// Like [`write`](Self::write), to a destination, with about `memory` bytes of working space and until a limit is
    /// reached. A failure leaves an older file whole.
    pub fn save_to(
        &self,
        destination: &mut Destination,
        format: Format,
        memory: u64,
        limits: &Limits,
    ) -> Result<Vec<String>> {
        destination.write_until(limits, |output| self.write_with_memory(output, format, memory))
    }

    /// Writes it, and returns a warning for each thing that the format cannot keep. A pattern
    /// that is too large for the format is refused before anything is written.
    pub fn write(&self, output: impl Write, format: Format) -> Result<Vec<String>> {
        self.write_with_memory(output, format, u64::MAX)
    }

    /// Writes it with about `memory` bytes of working space. A macrocell file that needs more
    /// repeats some of its smallest squares.
    pub(crate) fn write_with_memory(&self, output: impl Write, format: Format, memory: u64) -> Result<Vec<String>> {
        let live_cells;
        let mut document = self;
        if !format.has_states() && self.pattern().rule().has_marks() {
            live_cells = self.clone().with_pattern(self.pattern().live_cells(&Allowance::default())?);
            document = &live_cells;
        }
        listing::check_states(format, || document.pattern().tree().highest_state() > 1)?;
        let mut output = BufWriter::with_capacity(BUFFER, output);
        match format {
            Format::Rle => rle::write(document, &mut output),
            Format::Plaintext => plaintext::write(document, &mut output),
            Format::Macrocell => macrocell::write(document, &mut output, memory),
            Format::Life105 => life10x::write_blocks(document, &mut output),
            Format::Life106 => life10x::write_list(document, &mut output),
            Format::Json => json::write(document, &mut output),
            Format::Apgcode | Format::Picture | Format::NumPy | Format::MCell => {
                Err(Error::Unsupported(format!("the format {format} can only be read")))
            }
        }?;
        output.flush()?;
        Ok(listing::losses(self, format))
    }
}

/// The text of a file that parses to an equal pattern: RLE, or macrocell for a huge one.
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
        let is_small = self.occupied_count() <= MOST_CELLS_DISPLAYED_AS_RLE.into();
        // A refusal comes before any text.
        if !is_small || document.write(&mut text, Format::Rle).is_err() {
            document.write(&mut text, Format::Macrocell).map_err(|_| fmt::Error)?;
        }
        f.write_str(String::from_utf8_lossy(&text).trim_end())
    }
}
