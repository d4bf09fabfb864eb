//! The ways to get a document.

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
        options.rule_places.beside = Some(folder_of(path).into());
        let document =
            File::open(path).map_err(Error::from).and_then(|file| read_any(file, member.as_deref(), &options));
        let document = document.map_err(|error| error.about(path.display()))?;
        Ok(Self { file: path.canonicalize().ok(), ..document })
    }

    /// Reads a pattern in any format, gzipped or not, or the one pattern of a zip file. It tells which by the content.
    pub fn read(input: impl Read, options: &ReadOptions) -> Result<Self> {
        read_any(input, None, options)
    }

    /// The names of the patterns in a zip file. Any other file has none.
    pub fn list_members(input: impl Read, options: &ReadOptions) -> Result<Vec<String>> {
        let input = Input::open(input)?;
        if !input.is_zip() {
            return Ok(Vec::new());
        }
        Ok(unpack(input, &options.allowance())?.0.patterns().into_iter().cloned().collect())
    }

    /// Reads one of [those](Self::list_members).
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

    /// Lists (x, y) cells under the rule and on the grid that `options` give.
    pub fn from_cells(cells: impl IntoIterator<Item = (i64, i64)>, options: &ReadOptions) -> Result<Self> {
        let mut builder = DocumentBuilder::new(options);
        builder.tree = Pattern::from_cells(cells)?.tree().clone();
        builder.finish(None)
    }
}

/// `member` is the name of a file within a zip file.
fn read_any(input: impl Read, member: Option<&str>, options: &ReadOptions) -> Result<Document> {
    let allowance = options.allowance();
    let input = Input::open(allowance.limits().watch(input))?;
    if !input.is_zip() && member.is_none() {
        return read_pattern(input, DocumentBuilder::new(options));
    }
    let (mut bundle, allowance) = unpack(input, &allowance)?;
    let name = bundle.choose(member)?;
    let rule_files = bundle.rule_files(&name, &allowance)?;
    let allowance = allowance.less(rule_files.iter().map(|file| file.text.len() as u64).sum());
    let mut options = options.clone().with_memory(allowance.memory());
    options.rule_places.files.splice(..0, rule_files);
    let mut builder = DocumentBuilder::new(&options);
    builder.warnings.extend(bundle.has_scripts().then(|| "the zip file's scripts are not run".into()));
    bundle.read(&name, |member| read_pattern(Input::open(allowance.limits().watch(member))?, builder))
}

/// With what it leaves of the allowance.
fn unpack(input: Input<'_>, allowance: &Allowance) -> Result<(Bundle, Allowance)> {
    let bytes = input.into_bytes(allowance.memory())?;
    let memory = Bundle::memory_for(&bytes);
    allowance.check_memory(memory).map_err(|_| Error::beyond_memory("the zip file", allowance.memory()))?;
    Ok((Bundle::new(bytes)?, allowance.less(memory)))
}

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
pub(crate) fn read_text(input: impl Read) -> Result<String> {
    /// What the text is parsed into takes many times its own memory.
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
