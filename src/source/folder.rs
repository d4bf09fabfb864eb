//! Telling a folder's patterns from its other files.

use crate::error::{Error, ErrorKind, Result};
use crate::format::{Document, ReadOptions, extension, has_pattern_extension};
use std::path::{Path, PathBuf};

/// A pattern can be saved under these, and so can much else.
const SHARED_EXTENSIONS: [&str; 2] = ["json", "txt"];
/// These could be read, but beside patterns they are illustrations.
const PICTURE_EXTENSIONS: [&str; 3] = ["png", "jpg", "jpeg"];

/// What a folder holds, in the order of the names. Hidden files and folders are left out.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Folder {
    /// The files that are meant as patterns. One may still have a fault.
    pub patterns: Vec<PathBuf>,
    /// The other files.
    pub others: Vec<PathBuf>,
    /// Without symbolic links, which could lead in a circle.
    pub subfolders: Vec<PathBuf>,
}

impl Folder {
    /// Sorts the files by their extension. If that does not tell, it tries to read them with `options`.
    pub fn list(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        let path = path.as_ref();
        let entries = visible_entries(path).map_err(|error| Error::from(error).about(path.display()))?;
        let files = entries.iter().filter(|entry| entry.is_file()).cloned();
        let (patterns, others) = files.partition(|file| is_meant_as_pattern(file, options));
        let subfolders = entries.into_iter().filter(|entry| entry.is_dir() && !entry.is_symlink()).collect();
        Ok(Self { patterns, others, subfolders })
    }

    /// The same with the files of all folders below it, each folder's after those of the one above.
    pub fn list_recursively(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        let mut all = Self::list(path, options)?;
        for subfolder in std::mem::take(&mut all.subfolders) {
            let below = Self::list_recursively(subfolder, options)?;
            all.patterns.extend(below.patterns);
            all.others.extend(below.others);
        }
        Ok(all)
    }
}

fn visible_entries(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in folder.read_dir()? {
        let entry = entry?;
        if !entry.file_name().as_encoded_bytes().starts_with(b".") {
            paths.push(entry.path());
        }
    }
    paths.sort();
    Ok(paths)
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
        Err(error) if error.kind() == ErrorKind::Syntax => SHARED_EXTENSIONS.contains(&&*extension),
        // With no time to tell, it is not for this list to leave it out.
        Err(error) => error.stop().is_some(),
    }
}
