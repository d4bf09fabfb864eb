//! The class `Pattern`. Its Python methods are in `methods`.

use life::format::Document;
use pyo3::prelude::*;
use std::sync::Arc;

/// Live cells, with their rule and their generation. x grows to the right, and y grows down.
///
/// The text is the content of a pattern file in any format, as str or bytes: RLE, rows of `.` and `O`, macrocell, an
/// apgcode and so on. Without one the pattern is empty. The rule and the options are those of `load`.
///
/// A pattern never changes. Two are equal if their cells are, whatever their rules and generations. Under a B0 rule
/// its cells are those that differ from the background, except in arrays of a finite grid: see `background_is_alive`.
///
///     p[x, y]              the state of a cell, which is 0 in empty space
///     p[n]                 p.advanced(n)
///     p | q, p & q         the cells of either, and those of both
///     p ^ q, p - q         the cells of just one, and those of p that q lacks
#[pyclass(module = "life", frozen, mapping)]
pub struct Pattern {
    pub cells: life::Pattern,
    pub file: Option<Box<File>>,
    /// The name and the comments of each document that the pattern was made from. They are joined only when they are
    /// asked for, so that combining patterns stays quick.
    pub headings: Vec<Arc<Document>>,
}

/// The file or other source that a pattern was read from, with its metadata.
pub struct File {
    /// The name that `load` was given.
    pub source: Option<String>,
    pub format: Option<String>,
    /// The seed, if the pattern is a random fill.
    pub seed: Option<u64>,
    /// The document as it was read, which knows its path and any checkpoint notes.
    pub document: Document,
}

impl From<life::Pattern> for Pattern {
    fn from(cells: life::Pattern) -> Self {
        Self { cells, file: None, headings: Vec::new() }
    }
}

impl Pattern {
    pub fn read_from(source: Option<String>, seed: Option<u64>, document: Document) -> Self {
        let (cells, format) = (document.pattern().clone(), document.format().map(|format| format.to_string()));
        let has_words = document.name().is_some() || document.has_comments();
        let headings =
            has_words.then(|| Arc::new(document.clone().with_pattern(life::Pattern::default()))).into_iter().collect();
        Self { cells, file: Some(Box::new(File { source, format, seed, document })), headings }
    }

    /// Wraps `cells` that were made from this pattern. They keep its name and comments.
    pub fn derived(&self, cells: life::Pattern) -> Self {
        Self { cells, file: None, headings: self.headings.clone() }
    }

    /// Wraps `cells` that were made from this pattern and `other`. They keep the comments of both.
    pub fn derived_with(&self, other: &Self, cells: life::Pattern) -> Self {
        /// A pattern that is built from thousands of files would take a search of all of them for each union.
        const MOST_COMPARED: usize = 16;
        let is_new =
            |new: &&Arc<Document>| !self.headings.iter().take(MOST_COMPARED).any(|known| Arc::ptr_eq(known, new));
        Self {
            cells,
            file: None,
            headings: self.headings.iter().chain(other.headings.iter().filter(is_new)).cloned().collect(),
        }
    }

    pub fn source(&self) -> Option<&str> {
        self.file.as_ref()?.source.as_deref()
    }

    pub fn document(&self) -> Document {
        if let Some(file) = &self.file {
            return file.document.clone();
        }
        let Some((first, others)) = self.headings.split_first() else {
            return self.cells.clone().into();
        };
        others
            .iter()
            .fold(Document::clone(first), |all, other| all.with_comments_of(other))
            .with_pattern(self.cells.clone())
    }
}
