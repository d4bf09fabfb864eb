//! The class `Pattern`. Its Python methods are in `methods`.

use life::format::Document;
use pyo3::prelude::*;

/// Live cells, with their rule and their generation. x grows to the right, and y grows down.
///
/// The text is the content of a pattern file in any format, as str or bytes: RLE, rows of `.` and `O`, macrocell, an
/// apgcode and so on. Without one the pattern is empty. The rule and the options are those of `load`.
///
/// A pattern never changes. Two are equal if their cells are, whatever their rules and generations. Under a B0 rule
/// its cells are those that differ from the background, also in arrays: see `background_is_alive`.
///
///     p[x, y]              the state of a cell, which is 0 in empty space
///     p[n]                 p.advanced(n)
///     p | q, p & q         the cells of either, and those of both
///     p ^ q, p - q         the cells of just one, and those of p that q lacks
#[pyclass(module = "life", frozen, mapping)]
pub struct Pattern {
    pub cells: life::Pattern,
    pub file: Option<Box<File>>,
}

/// The file or other source that a pattern was read from, with its metadata.
pub struct File {
    /// The name that `load` was given.
    pub source: Option<String>,
    pub format: Option<String>,
    /// The seed, if the pattern is a random fill.
    pub seed: Option<u64>,
    pub document: Document,
}

impl From<life::Pattern> for Pattern {
    fn from(cells: life::Pattern) -> Self {
        Self { cells, file: None }
    }
}

impl Pattern {
    pub fn read_from(source: Option<String>, seed: Option<u64>, document: Document) -> Self {
        let (cells, format) = (document.pattern().clone(), document.format().map(|format| format.to_string()));
        Self { cells, file: Some(Box::new(File { source, format, seed, document })) }
    }

    pub fn source(&self) -> Option<&str> {
        self.file.as_ref()?.source.as_deref()
    }

    pub fn document(&self) -> Document {
        self.file.as_ref().map_or_else(|| self.cells.clone().into(), |file| file.document.clone())
    }
}
