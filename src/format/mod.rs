//! Reading and writing pattern files.
//!
//! ```
//! use life::format::{Document, Format, ReadOptions};
//!
//! let glider = Document::read(&b".O.\n..O\nOOO\n"[..], &ReadOptions::default())?;
//! assert_eq!(glider.format(), Some(Format::Plaintext));
//! let mut rle = Vec::new();
//! glider.write(&mut rle, Format::Rle)?;
//! assert!(rle.ends_with(b"bo$2bo$3o!\n"));
//! # Ok::<(), life::Error>(())
//! ```

pub(crate) mod apgcode;
mod decode;
mod detect;
mod draft;
mod json;
mod life10x;
mod listing;
mod macrocell;
mod options;
#[cfg(feature = "pictures")]
mod picture;
mod plaintext;
mod rle;
mod text;

pub use options::ReadOptions;

use crate::error::{Error, Result, printable};
use crate::geometry::Area;
use crate::pattern::{Pattern, random};
use decode::Content;
use draft::Draft;
use std::fmt;
use std::io::{BufWriter, Read, Write};
use text::Text;

/// A kind of pattern file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Run-length encoding. Keeps the position, generation, rule and grid.
    Rle,
    /// Rows of `.` and `O`, or of `0` and `1`. Keeps only the shape.
    Plaintext,
    /// A tree of any size. Keeps the position, generation, rule and grid.
    Macrocell,
    /// Blocks of `.` and `*`. Keeps all but the generation.
    Life105,
    /// A list of coordinates. Keeps all but the generation.
    Life106,
    /// An array of rows of 0 and 1. Keeps only the shape.
    Json,
    /// A code such as `xq4_153`. Read only.
    Apgcode,
    /// A PNG or JPEG image, whose dark pixels are alive. Read only.
    Picture,
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Rle => "rle",
            Self::Plaintext => "cells",
            Self::Macrocell => "mc",
            Self::Life105 => "life105",
            Self::Life106 => "life106",
            Self::Json => "json",
            Self::Apgcode => "apgcode",
            Self::Picture => "picture",
        })
    }
}

/// A pattern with what its file says about it. Its texts hold no control characters.
#[derive(Clone, Debug)]
pub struct Document {
    pattern: Pattern,
    format: Option<Format>,
    name: Option<String>,
    comments: Vec<String>,
    warnings: Vec<String>,
}

impl From<Pattern> for Document {
    fn from(pattern: Pattern) -> Self {
        Self { pattern, format: None, name: None, comments: Vec::new(), warnings: Vec::new() }
    }
}

impl Document {
    /// Reads a pattern in any format, gzipped or not, telling which by its content.
    pub fn read(input: impl Read, options: &ReadOptions) -> Result<Self> {
        let mut draft = Draft::new(options);
        let format = match decode::decode(input, draft.memory)? {
            Content::Text(whole) => {
                draft.memory = draft.memory.saturating_sub(whole.len() as u64);
                let text = Text::unwrapped(&whole)?;
                let format = detect::detect(text)?;
                let read = match format {
                    Format::Macrocell => macrocell::read,
                    Format::Json => json::read,
                    Format::Life105 => life10x::read_blocks,
                    Format::Life106 => life10x::read_list,
                    Format::Apgcode => apgcode::read,
                    Format::Plaintext => plaintext::read,
                    Format::Rle | Format::Picture => rle::read,
                };
                read(text, &mut draft)?;
                format
            }
            #[cfg(feature = "pictures")]
            Content::Picture(bytes) => picture::read(&bytes, &mut draft).map(|()| Format::Picture)?,
        };
        draft.finish(Some(format))
    }

    /// Fills a rectangle at random. One seed gives the same cells everywhere and in every release.
    pub fn random(width: u64, height: u64, density: f64, seed: u64, options: &ReadOptions) -> Result<Self> {
        let mut draft = Draft::new(options);
        random::check_size(width, height, draft.memory)?;
        // Made where a grid would put it, since moving billions of cells takes a second copy.
        let size = [width as i64, height as i64];
        let area = Area::sized(if options.names_a_grid() { size.map(|side| -(side / 2)) } else { [0, 0] }, size);
        (draft.tree, draft.rectangle) = (random::fill(area, density, seed, draft.memory)?, area.to_rect());
        draft.finish(None)
    }

    /// Lists (x, y) cells under the rule and on the grid that `options` give.
    pub fn from_cells(cells: impl IntoIterator<Item = (i64, i64)>, options: &ReadOptions) -> Result<Self> {
        let mut draft = Draft::new(options);
        draft.tree = Pattern::from_cells(cells)?.tree().clone();
        draft.finish(None)
    }

    /// Writes it, and returns a warning for each thing that the format cannot keep. A pattern
    /// that is too large for the format is refused before anything is written.
    pub fn write(&self, output: impl Write, format: Format) -> Result<Vec<String>> {
        self.write_within(output, format, u64::MAX)
    }

    /// Writes it with about `memory` bytes of working space. A macrocell file that needs more
    /// repeats some of its smallest squares.
    pub fn write_within(&self, output: impl Write, format: Format, memory: u64) -> Result<Vec<String>> {
        let mut output = BufWriter::with_capacity(1 << 16, output);
        match format {
            Format::Rle => rle::write(self, &mut output),
            Format::Plaintext => plaintext::write(self, &mut output),
            Format::Macrocell => macrocell::write(self, &mut output, memory),
            Format::Life105 => life10x::write_blocks(self, &mut output),
            Format::Life106 => life10x::write_list(self, &mut output),
            Format::Json => json::write(self, &mut output),
            Format::Apgcode | Format::Picture => {
                Err(Error::Unsupported(format!("the format {format} can only be read")))
            }
        }?;
        output.flush()?;
        Ok(listing::losses(&self.pattern, format))
    }

    /// The cells, with their rule, grid and generation.
    pub fn pattern(&self) -> &Pattern {
        &self.pattern
    }

    /// The format that it was read from.
    pub fn format(&self) -> Option<Format> {
        self.format
    }

    /// The name that its file gives.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Its file's comments, a line each.
    pub fn comments(&self) -> &[String] {
        &self.comments
    }

    /// What was odd about its file, a line each. Show them to the user.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The same name and comments for another pattern.
    #[must_use]
    pub fn with_pattern(self, pattern: Pattern) -> Self {
        Self { pattern, ..self }
    }

    /// The same under another name.
    #[must_use]
    pub fn with_name(self, name: &str) -> Self {
        Self { name: Some(printable(name)), ..self }
    }

    /// Writes the name and each comment on a line after its mark.
    fn write_remarks(&self, output: &mut dyn Write, name_mark: &str, comment_mark: &str) -> Result<()> {
        let name = self.name.iter().map(|name| (name_mark, name));
        for (mark, text) in name.chain(self.comments.iter().map(|comment| (comment_mark, comment))) {
            writeln!(output, "{}", format!("{mark} {text}").trim_end())?;
        }
        Ok(())
    }
}

/// Reads text in any encoding that a pattern file can have.
pub(crate) fn read_text(input: impl Read) -> Result<String> {
    match decode::decode(input, crate::default_memory() / 32)? {
        Content::Text(text) => Ok(text),
        #[cfg(feature = "pictures")]
        Content::Picture(_) => Err(Error::Invalid("this is a picture, not text".into())),
    }
}

/// Reads a pattern from text in any format, with default options. Warnings are errors here: use
/// [`Document::read`] to accept such text.
impl std::str::FromStr for Pattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let Document { pattern, mut warnings, .. } = Document::read(text.as_bytes(), &ReadOptions::default())?;
        warnings.pop().map_or(Ok(pattern), |warning| Err(Error::Invalid(warning)))
    }
}
