//! The ways to get a document.

use super::decode::{self, Content};
use super::document::Document;
use super::draft::Draft;
use super::kind::Format;
use super::options::ReadOptions;
use super::text::Text;
use super::{apgcode, detect, json, life10x, macrocell, plaintext, rle};
use crate::error::{Error, Result};
use crate::geometry::Area;
use crate::pattern::{Pattern, random};
use crate::platform::memory::default_memory;
use std::fs::File;
use std::io::Read;
use std::path::Path;

impl Document {
    /// Reads a file as [`read`](Self::read) does. An error names the file.
    pub fn open(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        let path = path.as_ref();
        let document = File::open(path).map_err(Error::from).and_then(|file| Self::read(file, options));
        document.map_err(|error| error.about(path.display()))
    }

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
            Content::Picture(bytes) => super::picture::read(&bytes, &mut draft).map(|()| Format::Picture)?,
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
        draft.tree = random::fill(area, density, seed, draft.memory)?;
        draft.rectangle = area.to_rect();
        draft.finish(None)
    }

    /// Lists (x, y) cells under the rule and on the grid that `options` give.
    pub fn from_cells(cells: impl IntoIterator<Item = (i64, i64)>, options: &ReadOptions) -> Result<Self> {
        let mut draft = Draft::new(options);
        draft.tree = Pattern::from_cells(cells)?.tree().clone();
        draft.finish(None)
    }
}

/// Reads text in any encoding that a pattern file can have.
pub(crate) fn read_text(input: impl Read) -> Result<String> {
    /// What the text is parsed into takes many times its own memory.
    const SHARE_OF_MEMORY: u64 = 32;
    match decode::decode(input, default_memory() / SHARE_OF_MEMORY)? {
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
