//! The constructors of `Document`: reading files and streams, random fills, and lists of cells.

use super::disk::temporary::folder_of;
use super::document::Document;
use super::kind::Format;
use super::life10x::LineReader;
use super::reading::builder::DocumentBuilder;
use super::reading::bundle::{Bundle, split_at_archive};
use super::reading::decode::{Content, Input};
use super::reading::options::ReadOptions;
use super::reading::pieces::PieceReader;
use super::reading::text::{Text, unquoted};
use super::{apgcode, detect, json, macrocell, mcell, numpy, plaintext, rle};
use crate::allowance::Allowance;
use crate::error::{Error, Result};
use crate::geometry::Area;
use crate::pattern::{Pattern, random};
use crate::platform::memory::default_memory;
use std::fs::File;
use std::io::Read;
use std::path::Path;

impl Document {
    /// Reads a file as [`read`](Self::read) does, and looks for its rule's file beside it too. A path such as
    /// `demos.zip/loop.rle` names a file within a zip file. An error names the file.
    pub fn open(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        let (path, member) = match split_at_archive(path.as_ref()) {
            Some((archive, member)) => (archive, Some(member)),
            None => (path.as_ref(), None),
        };
        let mut options = options.clone();
        options.rule_search_path.beside = Some(folder_of(path).into());
        let document =
            File::open(path).map_err(Error::from).and_then(|file| read_any(file, member.as_deref(), &options));
        let document = document.map_err(|error| error.about(path.display()))?;
        Ok(Self { file: path.canonicalize().ok(), ..document })
    }

    /// Reads a pattern in any format, gzipped or not, or the only pattern of a zip file. The format is detected from
    /// the content.
    pub fn read(input: impl Read, options: &ReadOptions) -> Result<Self> {
        read_any(input, None, options)
    }

    /// Returns the names of the patterns in a zip file, or an empty list for any other file.
    pub fn list_members(input: impl Read, options: &ReadOptions) -> Result<Vec<String>> {
        let input = Input::open(input)?;
        if !input.is_zip() {
            return Ok(Vec::new());
        }
        Ok(load_zip(input, &options.allowance())?.0.patterns().into_iter().cloned().collect())
    }

    /// Reads the pattern named `member` from a zip file. [`list_members`](Self::list_members) gives the names.
    pub fn read_member(input: impl Read, member: &str, options: &ReadOptions) -> Result<Self> {
        read_any(input, Some(member), options)
    }

    /// Fills a rectangle at random. One seed gives the same cells everywhere and in every release.
    pub fn random(width: u64, height: u64, density: f64, seed: u64, options: &ReadOptions) -> Result<Self> {
        let mut builder = DocumentBuilder::new(options);
        random::check_size(width, height, &builder.allowance)?;
        // Made where a grid would put it, since moving billions of cells takes a second copy.
        let size = [width as i64, height as i64];
        let area = Area::sized(if options.names_a_grid() { size.map(|side| -(side / 2)) } else { [0, 0] }, size);
        builder.tree = random::fill(area, density, seed, &builder.allowance)?;
        builder.layout.rectangle = area.to_rect();
        builder.finish(None)
    }

    /// Makes a document from (x, y) cells, under the rule and on the grid that `options` give.
    pub fn from_cells(cells: impl IntoIterator<Item = (i64, i64)>, options: &ReadOptions) -> Result<Self> {
        let mut builder = DocumentBuilder::new(options);
        builder.tree = Pattern::from_cells(cells)?.tree().clone();
        builder.finish(None)
    }
}

/// Reads a pattern file, or a pattern within a zip file. `member` chooses that pattern by name.
fn read_any(input: impl Read, member: Option<&str>, options: &ReadOptions) -> Result<Document> {
    let allowance = options.allowance();
    let input = Input::open(allowance.limits().watch(input))?;
    if !input.is_zip() && member.is_none() {
        return read_pattern(input, DocumentBuilder::new(options));
    }
    let (mut bundle, allowance) = load_zip(input, &allowance)?;
    let name = bundle.choose(member)?;
    let rule_files = bundle.rule_files(&name, &allowance)?;
    let allowance = allowance.less(rule_files.iter().map(|file| file.text.len() as u64).sum());
    let mut options = options.clone().with_memory(allowance.memory());
    options.rule_search_path.files.splice(..0, rule_files);
    let mut builder = DocumentBuilder::new(&options);
    builder.warnings.extend(bundle.has_scripts().then(|| "the zip file's scripts are not run".into()));
    bundle.read(&name, |member| read_pattern(Input::open(allowance.limits().watch(member))?, builder))
}

/// Loads a zip file into memory. Returns the archive and the allowance that is left beside it.
fn load_zip(input: Input<'_>, allowance: &Allowance) -> Result<(Bundle, Allowance)> {
    let bytes = input.into_bytes(allowance.memory())?;
    let memory = Bundle::memory_for(&bytes);
    allowance.check_memory(memory).map_err(|_| Error::beyond_memory("the zip file", allowance.memory()))?;
    Ok((Bundle::new(bytes)?, allowance.less(memory)))
}

/// Reads a file that is not a zip file. Macrocell and Life 1.0x are streamed if the first line identifies them.
fn read_pattern(input: Input<'_>, mut builder: DocumentBuilder<'_>) -> Result<Document> {
    let format = match detect::by_first_line(input.first_line()) {
        Some(format @ Format::Macrocell) => {
            macrocell::Reader::new(&builder).read_input(input, &mut builder).map(|()| format)
        }
        Some(format) => LineReader::new(format, &builder).read_input(input, &mut builder).map(|()| format),
        None => read_whole(input, &mut builder),
    }?;
    builder.finish(Some(format))
}

/// Loads all of the input into memory, detects its format and reads it into `builder`. Returns the format.
fn read_whole(input: Input<'_>, builder: &mut DocumentBuilder<'_>) -> Result<Format> {
    let whole = match input.into_content(builder.allowance.memory())? {
        Content::Text(whole) => unquoted(whole),
        Content::Array(bytes) => return numpy::read_saved(&bytes, builder).map(|()| Format::NumPy),
        #[cfg(feature = "pictures")]
        Content::Picture(bytes) => return super::picture::read(&bytes, builder).map(|()| Format::Picture),
    };
    let without_text = builder.allowance.clone();
    builder.allowance = without_text.less(whole.len() as u64);
    let text = Text::unwrapped(&whole)?;
    let format = detect::detect(text, builder.options.may_have_states())?;
    match format {
        Format::Macrocell => macrocell::Reader::new(builder).read_whole(text, builder),
        Format::MCell => mcell::read(text, builder),
        Format::Json => json::read(text, builder),
        Format::NumPy => numpy::read_printed(text, builder),
        Format::Life105 | Format::Life106 => LineReader::new(format, builder).read_whole(text, builder),
        Format::Apgcode => apgcode::read(text, builder),
        Format::Plaintext => plaintext::read(text, builder),
        Format::Rle | Format::Picture => rle::read(text, builder),
    }?;
    builder.allowance = without_text;
    Ok(format)
}

/// Reads text in any encoding that a pattern file can have.
#[doc(hidden)]
pub fn read_text(input: impl Read) -> Result<String> {
    /// The text may take 1/32 of the memory, since its parsed form is many times larger.
    const SHARE_OF_MEMORY: u64 = 32;
    Input::open(input)?.into_text(default_memory() / SHARE_OF_MEMORY)
}

/// Reads a pattern from text in any format, with default options. A warning is an error here, since there is no
/// other way to tell of it: use [`Document::read`] to accept such text.
impl std::str::FromStr for Pattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let Document { pattern, mut warnings, .. } = Document::read(text.as_bytes(), &ReadOptions::default())?;
        warnings.pop().map_or(Ok(pattern), |warning| Err(Error::Invalid(warning)))
    }
}
