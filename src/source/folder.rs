//! Lists a folder, and separates its pattern files from its other files.

use crate::error::{Error, ErrorKind, Result};
use crate::format::{Document, ReadOptions, extension, has_pattern_extension};
use std::path::{Path, PathBuf};

/// Extensions that patterns share with many other kinds of file.
const SHARED_EXTENSIONS: [&str; 2] = ["json", "txt"];
/// Extensions of images. An image could be read as a pattern, but in a folder of patterns it is an illustration.
const PICTURE_EXTENSIONS: [&str; 3] = ["png", "jpg", "jpeg"];

/// The contents of a folder, sorted by name. Hidden files and folders are left out.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Folder {
    /// The files that appear to be patterns. Such a file may still fail to load.
    pub patterns: Vec<PathBuf>,
    /// The other files.
    pub others: Vec<PathBuf>,
    /// The subfolders, except symbolic links, which could form a cycle.
    pub subfolders: Vec<PathBuf>,
}

impl Folder {
    /// Lists a folder, and classifies its files by extension. A file whose extension does not decide is read with
    /// `options` to find out.
    pub fn list(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        let path = path.as_ref();
        let entries = visible_entries(path).map_err(|error| Error::from(error).about(path.display()))?;
        let files = entries.iter().filter(|entry| entry.is_file()).cloned();
        let (patterns, others) = files.partition(|file| is_meant_as_pattern(file, options));
        let subfolders = entries.into_iter().filter(|entry| entry.is_dir() && !entry.is_symlink()).collect();
        Ok(Self { patterns, others, subfolders })
    }

    /// Lists a folder like [`list`](Self::list), and all folders below it. A folder's files come before those of its
    /// subfolders.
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
        // The file starts like a pattern format, so with one of these extensions it is a broken pattern.
        Err(error) if error.kind() == ErrorKind::Syntax => SHARED_EXTENSIONS.contains(&&*extension),
        // If a limit stopped the read, the file may be a pattern, so it stays in the list.
        Err(error) => error.stop().is_some(),
    }
}
