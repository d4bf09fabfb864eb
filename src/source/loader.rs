//! Resolves a name, such as a path, a built-in or an apgcode, and loads its pattern.

use crate::analysis::objects::names::{apgcode_of, nearest_name};
use crate::analysis::{Density, Placing, Symmetry};
use crate::builtin::Builtin;
use crate::count::parse_size;
use crate::engine::Settings;
use crate::error::{Error, Result};
use crate::format::{Document, Format, ReadOptions, has_pattern_extension, split_at_archive};
use crate::geometry::Rect;
use crate::platform::seed::fresh_seed;
use std::fs::File;
use std::io;
use std::path::Path;

/// Loads the first of these that a name can mean:
///
/// 1. a file, or one within a zip file, as in `demos.zip/loop.rle`;
/// 2. a [`Builtin`], also with `.rle` or `.cells` after its name;
/// 3. `random:WxH`, a random fill;
/// 4. `soup:SEED`, Catagolue's soup of that seed;
/// 5. the pattern itself, as an apgcode or as RLE;
/// 6. an object that [`identify`](crate::analysis::identify()) has a name for, as in `pond` or `ship-tie`.
///
/// Any name may end in `@` and a [`Placing`], as in `glider@rot90,10,-3`. If a file has the whole name, `@` included,
/// that file is loaded instead.
#[derive(Clone, Debug)]
pub struct Loader {
    options: ReadOptions,
    density: f64,
    seed: Option<u64>,
    symmetry: Symmetry,
}

/// A pattern, with where it came from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// The pattern, with its name, comments and warnings.
    pub document: Document,
    /// The kind of source that the name resolved to.
    pub origin: Origin,
}

/// The kind of source that a name resolved to.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Origin {
    /// A file.
    File,
    /// A built-in.
    Builtin(Builtin),
    /// A built-in, since there is no file of a name such as `glider.rle`. Tell the user.
    BuiltinForMissingFile(Builtin),
    /// A random fill, with the seed that gives it again.
    Random(u64),
    /// A soup.
    Soup,
    /// The name is the pattern itself, as RLE or an apgcode, or is the name of a known object.
    Text,
}

impl Default for Loader {
    fn default() -> Self {
        Self::new(ReadOptions::default())
    }
}

impl Loader {
    /// Applies `options` to every pattern, wherever it comes from.
    pub fn new(options: ReadOptions) -> Self {
        Self { options, density: 0.5, seed: None, symmetry: Symmetry::default() }
    }

    /// Sets the fraction of live cells in a random fill or a soup. The default is a half.
    #[must_use]
    pub fn with_density(self, density: f64) -> Self {
        Self { density, ..self }
    }

    /// Sets the seed of a random fill. By default each fill gets a fresh seed.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Sets the symmetry of a soup. The default is `C1`.
    #[must_use]
    pub fn with_symmetry(self, symmetry: Symmetry) -> Self {
        Self { symmetry, ..self }
    }

    /// Loads the pattern that `name` means. An error's message starts with the name. A name that means nothing gives
    /// the error kind of a file that is not found.
    pub fn load(&self, name: impl AsRef<Path>) -> Result<Loaded> {
        let path = name.as_ref();
        let about_name = |error: Error| error.about(path.display());
        let (base, placings) = without_placings(path).map_err(about_name)?;
        if placings.is_empty() {
            return self.load_unplaced(base);
        }
        let (window, options) = self.options.without_window();
        let Loaded { document, origin } = Self { options, ..self.clone() }.load_unplaced(base)?;
        Ok(Loaded { document: self.placed(document, &placings, window).map_err(about_name)?, origin })
    }

    /// Returns whether loading `name` never waits for a device or decodes a picture, so that it obeys its limits
    /// within a millisecond or so.
    #[doc(hidden)]
    pub fn is_prompt(name: &Path) -> bool {
        /// A text of this many bytes is read in about a millisecond.
        const SMALL_FILE: u64 = 64 << 10;
        without_placings(name).is_ok_and(|(base, _)| match base.metadata() {
            Ok(file) => file.is_file() && file.len() <= SMALL_FILE && Format::for_path(base).is_some(),
            Err(_) => split_at_archive(base).is_none(),
        })
    }

    /// Reads a pattern from a stream, and places it. A window is cut out after that.
    pub fn read_placed(&self, input: impl io::Read, placing: &Placing) -> Result<Document> {
        let (window, options) = self.options.without_window();
        self.placed(Document::read(input, &options)?, std::slice::from_ref(placing), window)
    }

    /// Loads a name that has no placings at its end.
    fn load_unplaced(&self, path: &Path) -> Result<Loaded> {
        if is_file(path) || split_at_archive(path).is_some() {
            return Ok(Loaded { document: Document::open(path, &self.options)?, origin: Origin::File });
        }
        self.load_without_file(path).map_err(|error| error.about(path.display()))
    }

    /// Applies `placings` in order, and then crops the pattern to `window`.
    fn placed(&self, document: Document, placings: &[Placing], window: Option<Rect>) -> Result<Document> {
        let allowance = self.options.allowance();
        let settings = Settings::default().with_memory(allowance.memory()).with_threads(allowance.threads());
        let mut pattern = document.pattern().clone();
        for placing in placings {
            pattern = placing.apply(&pattern, &settings, allowance.limits())?;
        }
        Ok(document.with_pattern(pattern.within(window.as_ref(), &allowance)?))
    }

    fn load_without_file(&self, path: &Path) -> Result<Loaded> {
        let name = &*path.to_string_lossy();
        let (document, origin) = if let Some(builtin) = Builtin::named(name) {
            (builtin.read(&self.options)?, Origin::Builtin(builtin))
        } else if let Some(builtin) = builtin_for_file(name) {
            (builtin.read(&self.options)?, Origin::BuiltinForMissingFile(builtin))
        } else if let Some(size) = name.strip_prefix("random:") {
            let [width, height] = fill_size(size)?;
            let seed = self.seed.unwrap_or_else(fresh_seed);
            (Document::random(width, height, self.density, seed, &self.options)?, Origin::Random(seed))
        } else if let Some(seed) = name.strip_prefix("soup:") {
            let rule = Document::from_cells([(0, 0)], &self.options)?.pattern().rule().clone();
            let density = Density::new(self.density)?;
            let soup = Document::from_cells(self.symmetry.soup_under(&rule, seed, density), &self.options)?;
            let how_dense =
                if density == Density::HALF { String::new() } else { format!(" at density {}", self.density) };
            (
                soup.with_comment(&format!("From the soup of seed {seed} in symmetry {}{how_dense}", self.symmetry)),
                Origin::Soup,
            )
        } else if name == "!" {
            // `!` is the empty pattern in RLE, but without a header the reader would take it for a comment.
            (Document::read(&b"x = 0, y = 0\n!"[..], &self.options)?, Origin::Text)
        } else if is_rle_without_end_mark(name) {
            (Document::read(format!("{name}!").as_bytes(), &self.options)?, Origin::Text)
        } else if is_apgcode(name) || is_rle(name) {
            (Document::read(name.as_bytes(), &self.options)?, Origin::Text)
        } else if let Some(apgcode) = apgcode_of(name) {
            (Document::read(apgcode.as_bytes(), &self.options)?, Origin::Text)
        } else {
            return Err(not_found(path).into());
        };
        Ok(Loaded { document, origin })
    }
}

/// Returns whether anything exists at `path`. A broken symbolic link counts, so that its error is the one reported.
fn is_file(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// Splits the `@` placings off the end of a name. Returns the rest of the name, and the placings in order.
fn without_placings(mut name: &Path) -> Result<(&Path, Vec<Placing>)> {
    let mut placings = Vec::new();
    while let Some((base, steps)) = name.to_str().and_then(|name| name.rsplit_once('@')).filter(|_| !is_file(name)) {
        match steps.parse() {
            Ok(placing) => placings.push(placing),
            Err(fault) if is_meant_as_placing(base, steps) => return Err(fault),
            Err(_) => break,
        }
        name = Path::new(base);
    }
    placings.reverse();
    Ok((name, placings))
}

/// Returns whether `steps`, the text after an `@`, was meant as a placing even though it does not parse. A soup's seed,
/// a file's name and a pattern's comments may contain an `@` of their own.
fn is_meant_as_placing(base: &str, steps: &str) -> bool {
    !base.starts_with("soup:") && !steps.contains(['!', '\n', '/']) && !has_pattern_extension(Path::new(steps))
}

fn builtin_for_file(name: &str) -> Option<Builtin> {
    Builtin::named(name.strip_suffix(".rle").or_else(|| name.strip_suffix(".cells"))?)
}

fn fill_size(text: &str) -> Result<[u64; 2]> {
    let (width, height) = parse_size(text)?;
    // A side past 64 bits is refused with all others that are too long.
    let sides = [width, height].map(|side| u64::try_from(side).unwrap_or(u64::MAX));
    if sides.contains(&0) {
        return Err(Error::Invalid("its width and height must be 1 or more".into()));
    }
    Ok(sides)
}

/// Returns whether `name` looks like an apgcode. Codes that encode no cells count too, so that the reader can report
/// that.
fn is_apgcode(name: &str) -> bool {
    let is_one_word = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    let has_prefix = ["xs", "xp", "xq", "yl", "ov_"].iter().any(|prefix| name.starts_with(prefix));
    is_one_word && has_prefix && name.contains('_')
}

/// Returns whether `name` is RLE without the final `!`, which is awkward to type in a shell. A count or a `$` is
/// required, since a word such as `bob` is more likely a mistyped name.
fn is_rle_without_end_mark(name: &str) -> bool {
    let is_count_or_row_end = |c: char| c.is_ascii_digit() || c == '$';
    let is_only_cells = name.chars().all(|c| c == 'b' || c == 'o' || is_count_or_row_end(c));
    is_only_cells && name.contains('o') && name.contains(is_count_or_row_end)
}

fn is_rle(name: &str) -> bool {
    let looks_like_path = !name.contains('\n') && (name.contains('/') || has_pattern_extension(Path::new(name)));
    name.contains('!') && !looks_like_path
}

/// Returns the error for a name that means nothing, which suggests the most similar name.
fn not_found(path: &Path) -> io::Error {
    // In a folder that may not be entered, the file may well be there.
    if let Err(error) = File::open(path)
        && error.kind() == io::ErrorKind::PermissionDenied
    {
        return error;
    }
    let file_name = path.file_name().unwrap_or_default().to_string_lossy();
    let nearest = nearest_name(file_name.split('.').next().unwrap_or_default());
    io::Error::new(
        io::ErrorKind::NotFound,
        format!("there is no such file or built-in; the nearest name is `{nearest}`"),
    )
}
