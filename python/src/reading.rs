//! Patterns from names, texts and pickles.

use crate::arguments::{Value, grid_size, narrow, parsed, path, picture_size, plain, share};
use crate::errors::{Outcome, warn};
use crate::keywords::{Keywords, Options};
use crate::pattern::Pattern;
use crate::rect::window;
use crate::rule::{Rule, rule_name, rule_search_options, rule_string};
use crate::work::Work;
use life::format::{Document, ReadOptions};
use life::source::{Builtin, Loader, Origin};
use life::{Limits, Settings};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString};

/// A text of up to this many bytes is usually read in a millisecond, and so is not worth a thread.
const SHORT_TEXT: usize = 64 << 10;

/// Consumes the keywords that say how to read a pattern, and rejects any that are left. Returns the work's settings,
/// and a function that makes the read options from the work's memory and limits.
fn reading(
    rule: Option<&Value<'_>>,
    mut keywords: Keywords<'_, '_>,
) -> Outcome<(Work, impl Fn(&Settings, &Limits) -> ReadOptions + Send + Sync + use<>)> {
    let mut options = rule_search_options(&mut keywords)?;
    options = keywords.switch(options, "all_states", ReadOptions::with_all_states)?;
    options = match rule {
        Some(rule) if rule.is_instance_of::<Rule>() => options.with_rule_string(&rule_string(rule)?),
        // Keep the name unresolved, since the rule's file may be in the pattern's folder.
        Some(name) => options.with_rule_name(&rule_name(name)?)?,
        None => options,
    };
    options = keywords.apply(options, "edges", parsed, ReadOptions::with_edges)?;
    options = keywords.apply(options, "grid", grid_size, |it, (width, height)| it.with_grid_size(width, height))?;
    options = keywords.apply(options, "window", window, ReadOptions::with_window)?;
    options = keywords.apply(options, "threshold", share, ReadOptions::with_threshold)?;
    options = keywords.switch(options, "dither", ReadOptions::with_dithering)?;
    options = keywords
        .apply(options, "image_size", picture_size, |it, (width, height)| it.with_picture_size(width, height))?;
    let work = Work::without_backend(keywords)?;

    options = work.threads.into_iter().fold(options, ReadOptions::with_threads);
    Ok((work, move |settings: &Settings, limits: &Limits| {
        settings.given_memory().into_iter().fold(options.clone(), ReadOptions::with_memory).with_limits(limits.clone())
    }))
}

/// Loads a pattern by any name that the command line takes for one. A `rule` replaces the file's.
///
/// The source is a file in any format, one in a zip file ("demos.zip/loop.rle"), a built-in ("gosper"), a named object
/// ("pond"), an apgcode, RLE, "random:WxH" or "soup:SEED". Any of them may end in a placing: "glider@rot90,10,-3".
///
/// Options:
///     all_states: counts the marks of a History or Super pattern in its population and bounding box.
///         The marks are kept with or without this option.
///     rule_folders: a list of more folders to search for rule files.
///     grid, edges: centres the pattern on a bounded grid of size (width, height), whose edges are "torus", "dead",
///         "mirror", "klein", "cross" or "sphere".
///     window: keeps only the cells in this Rect.
///     density, seed: the fraction of live cells and the random seed for "random:WxH".
///     symmetry: the symmetry for "soup:SEED", as Catagolue names it.
///     threshold, dither, image_size: how a picture's pixels become cells.
///     threads, memory, timeout, progress: as for `Pattern.advanced`.
#[pyfunction]
#[pyo3(signature = (source, rule=None, **options))]
pub fn load(
    py: Python<'_>,
    source: &Value<'_>,
    rule: Option<&Value<'_>>,
    options: Option<&Options<'_>>,
) -> Outcome<Pattern> {
    let (name, mut keywords) = (path(source)?, Keywords::new(options));
    let (density, seed) = (keywords.take("density", share)?, keywords.take("seed", narrow)?);
    let symmetry = keywords.take("symmetry", parsed)?.unwrap_or_default();
    let (work, options) = reading(rule, keywords)?;
    let source = life::printable(&name.to_string_lossy());
    let loaded = work.try_briefly(py, Loader::is_prompt(&name), move |settings, limits| {
        let loader = density.into_iter().fold(Loader::new(options(settings, limits)), Loader::with_density);
        seed.into_iter().fold(loader, Loader::with_seed).with_symmetry(symmetry).load(&name)
    })?;
    if let Origin::BuiltinForMissingFile(builtin) = loaded.origin {
        warn(py, &[format!("there is no file {source}, so this is the built-in {}", builtin.name())])?;
    }
    warn(py, loaded.document.warnings())?;
    let seed = if let Origin::Random(seed) = loaded.origin { Some(seed) } else { None };
    Ok(Pattern::read_from(Some(source), seed, loaded.document))
}

/// Reads a pattern from the content of a file, given as str or bytes.
pub fn read(content: &Value<'_>, rule: Option<&Value<'_>>, options: Option<&Options<'_>>) -> Outcome<Pattern> {
    let bytes = if content.is_instance_of::<PyString>() {
        plain::<String>(content)?.into_bytes()
    } else if let Ok(bytes) = content.cast::<PyBytes>() {
        bytes.as_bytes().to_vec()
    } else {
        let others = "load(), Pattern.from_cells() and Pattern.from_numpy() take others";
        let message = format!("a pattern's text is a str or bytes, not {}; {others}", content.get_type().name()?);
        return Err(PyTypeError::new_err(message).into());
    };
    let (work, options) = reading(rule, Keywords::new(options))?;
    // Bytes that are not text may be a picture, whose decoding cannot be stopped.
    let may_be_brief = bytes.len() <= SHORT_TEXT && str::from_utf8(&bytes).is_ok();
    let read = move |settings: &Settings, limits: &Limits| Document::read(&*bytes, &options(settings, limits));
    let document = work.try_briefly(content.py(), may_be_brief, read)?;
    warn(content.py(), document.warnings())?;
    Ok(Pattern::read_from(None, None, document))
}

/// Returns the names of the built-in patterns, which `load` accepts.
#[pyfunction]
pub fn builtins() -> Vec<&'static str> {
    Builtin::all().iter().map(|builtin| builtin.name()).collect()
}

/// What a pickle has of the file that a pattern was read from: the text of an empty pattern with its name and
/// comments, its source, its format and its seed.
pub type PickledFile = (String, Option<String>, Option<String>, Option<u64>);

/// Rebuilds a pickled pattern. Saved pickles call this function by its name and with its arguments, so neither may
/// change. `cells` is the text of a pattern file. Pickles of the release 6e74a6b lack `counts_marks`, and had marks
/// only where they were counted.
#[pyfunction(name = "_unpickle")]
#[pyo3(signature = (cells, file, counts_marks=true))]
pub fn pattern_of_pickle(
    py: Python<'_>,
    cells: String,
    file: Option<PickledFile>,
    counts_marks: bool,
) -> Outcome<Pattern> {
    let options = if counts_marks { ReadOptions::default().with_all_states() } else { ReadOptions::default() };
    Work::default().try_briefly(py, cells.len() <= SHORT_TEXT, move |_, limits| {
        let options = options.clone().with_limits(limits.clone());
        let read = |text: &str| Document::read(text.as_bytes(), &options);
        let cells = read(&cells)?.pattern().clone();
        let Some((heading, source, format, seed)) = file.clone() else { return Ok(Pattern::from(cells)) };
        let mut pattern = Pattern::read_from(source, seed, read(&heading)?.with_pattern(cells));
        if let Some(file) = &mut pattern.file {
            file.format = format;
        }
        Ok(pattern)
    })
}
