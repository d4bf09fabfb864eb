//! Telling a folder's patterns from its other files.

use crate::error::{Error, ErrorKind, Result};
use crate::format::{Document, ReadOptions, extension};
use std::path::{Path, PathBuf};

/// A file that is named so is meant as a pattern, whatever it holds.
const PATTERN_EXTENSIONS: [&str; 7] = ["rle", "cells", "mc", "lif", "life", "life105", "life106"];
/// A pattern can be saved under these, and so can much else.
const SHARED_EXTENSIONS: [&str; 2] = ["json", "txt"];
/// These could be read, but beside patterns they are illustrations.
const PICTURE_EXTENSIONS: [&str; 3] = ["png", "jpg", "jpeg"];

/// The files of a folder, in the order of their names. Hidden files and subfolders are left out.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Folder {
    /// Those that are meant as patterns. One may still have a fault.
    pub patterns: Vec<PathBuf>,
    /// The rest.
    pub others: Vec<PathBuf>,
}

impl Folder {
    /// Sorts the files by their extension. If that does not tell, it tries to read them with `options`.
    pub fn list(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        let path = path.as_ref();
        let files = visible_files(path).map_err(|error| Error::from(error).about(path.display()))?;
        let (patterns, others) = files.into_iter().partition(|file| is_meant_as_pattern(file, options));
        Ok(Self { patterns, others })
    }
}

fn visible_files(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in folder.read_dir()? {
        let entry = entry?;
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        if !is_hidden && entry.path().is_file() {
            files.push(entry.path());
        }
    }
    files.sort();
    Ok(files)
}

pub(super) fn has_pattern_extension(path: &Path) -> bool {
    PATTERN_EXTENSIONS.contains(&&*extension(path))
}

fn is_meant_as_pattern(file: &Path, options: &ReadOptions) -> bool {
    let extension = extension(file);
    if has_pattern_extension(file) {
        return true;
    }
    if PICTURE_EXTENSIONS.contains(&&*extension) {
        return false;
    }
    match Document::open(file, options) {
        Ok(_) => true,
        // It has begun as some format does, so it is a broken pattern.
        Err(error) => error.kind() == ErrorKind::Syntax && SHARED_EXTENSIONS.contains(&&*extension),
    }
}
