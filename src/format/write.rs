//! Saving a `Document` to a file or a stream, and displaying a `Pattern` as text.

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

/// The size of the output buffer in bytes: large enough that system calls cost little beside encoding the cells.
const BUFFER: usize = 64 << 10;
/// A pattern with more cells than this is displayed as macrocell, whose length depends only on its distinct squares.
const MOST_CELLS_DISPLAYED_AS_RLE: u32 = 1 << 20;

impl Format {
    /// Chooses a format for a pattern: RLE, or macrocell if RLE cannot hold the coordinates, or would be huge and far
    /// larger than the pattern's tree.
    pub fn suited_to(pattern: &Pattern) -> Self {
        /// The RLE of this many cells takes tens of megabytes.
        const MANY_CELLS: u64 = 1 << 24;
        let is_huge = pattern.occupied_count() > MANY_CELLS.into() && pattern.is_mostly_repeats();
        if is_huge || pattern.tree().check_listable().is_err() { Self::Macrocell } else { Self::Rle }
    }
}

impl Document {
    /// Saves the document in the format that the file's extension names, gzipped if the name ends in `.gz`. A failure
    /// leaves an existing file intact. Returns warnings as [`write`](Self::write) does.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<Vec<String>> {
        let path = path.as_ref();
        let Some(format) = Format::for_path(path) else {
            let reason = "the name gives no format; end it in .rle, .mc, .cells, .lif or .json";
            return Err(Error::Invalid(reason.into()).about(path.display()));
        };
        Destination::file(path)?.write(|output| self.write(output, format))
    }

    /// Writes the document to `destination`, with about `memory` bytes of working space, and gives up at `limits`. A
    /// failure leaves an existing file intact. Returns warnings as [`write`](Self::write) does.
    pub fn save_to(
        &self,
        destination: &mut Destination,
        format: Format,
        memory: u64,
        limits: &Limits,
    ) -> Result<Vec<String>> {
        destination.write_until(limits, |output| self.write_with_memory(output, format, memory))
    }

    /// Writes the document, and returns warnings about what the format cannot keep. A pattern that is too large for the
    /// format is refused before anything is written.
    pub fn write(&self, output: impl Write, format: Format) -> Result<Vec<String>> {
        self.write_with_memory(output, format, u64::MAX)
    }

    /// Writes the document with about `memory` bytes of working space. If deduplicating a macrocell file needs more,
    /// some of its smallest squares are written more than once.
    pub(crate) fn write_with_memory(&self, output: impl Write, format: Format, memory: u64) -> Result<Vec<String>> {
        let allowance = Allowance::new(Some(memory), &Limits::default(), None);
        listing::check_background(self.pattern(), format)?;
        let two_states;
        let mut document = self;
        if !format.has_states() && (self.pattern().rule().has_marks() || self.pattern().background_is_alive()) {
            let live = self.pattern().live_cells(&allowance)?;
            two_states = self.clone().with_pattern(if format.is_board() { live.true_cells(&allowance)? } else { live });
            document = &two_states;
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
        let mut document = Document::from(self.clone());
        document.extras.keeps_spelling = true;
        let mut text = Vec::new();
        let is_small = self.occupied_count() <= MOST_CELLS_DISPLAYED_AS_RLE.into();
        // If RLE is refused, nothing has been written to `text` yet.
        if !is_small || document.write(&mut text, Format::Rle).is_err() {
            document.write(&mut text, Format::Macrocell).map_err(|_| fmt::Error)?;
        }
        f.write_str(String::from_utf8_lossy(&text).trim_end())
    }
}

/// Returns the cells as one line of RLE, without comments or a header.
pub(crate) fn rle_body(pattern: &Pattern) -> Result<String> {
    let mut file = Vec::new();
    Document::from(pattern.clone()).write(&mut file, Format::Rle)?;
    let file = String::from_utf8_lossy(&file);
    let after_header: String = file.lines().skip_while(|line| line.starts_with('#')).skip(1).collect();
    Ok(after_header.split_inclusive('!').next().unwrap_or_default().into())
}
