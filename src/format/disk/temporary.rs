//! The hidden files that saves are written to before they get their names.
//!
//! Each is `.life-HOST-RANDOM.tmp`, and is locked while it is written. So one that a killed save has left can be told
//! from one that is in use.

use crate::error::printable;
use crate::platform::files::{host_name, sync_folder};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use tempfile::TempPath;

const PREFIX: &str = ".life-";
const SUFFIX: &str = ".tmp";
/// How long a file from another host must be unmodified before it is deleted. Locks are not always visible across
/// hosts.
const LONG_IDLE: Duration = Duration::from_secs(3600);
/// The most entries of a folder that [`sweep`] looks at. More would take longer than a small save.
const MOST_ENTRIES_SWEPT: usize = 10_000;

/// The paths of the temporary files of all saves in progress.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn remove_unfinished() {
    for path in unfinished().iter() {
        let _ = fs::remove_file(path);
    }
}

/// Returns the folder that contains `path`, which is `.` for a bare file name.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Returns the prefix of the names of this host's temporary files.
fn own_prefix() -> String {
    format!("{PREFIX}{}-", host_name())
}

/// A locked temporary file, which is deleted when dropped unless it has been renamed.
pub(crate) struct Temporary {
    pub file: File,
    path: TempPath,
}

impl Temporary {
    /// Creates a temporary file in the folder of `target`, since a rename is atomic only within one file system. The
    /// file gets the permissions of `target`, if that exists.
    pub fn beside(target: &Path) -> io::Result<Self> {
        let folder = folder_of(target);
        if !folder.is_dir() {
            let reason = format!("there is no folder {}", printable(&folder.to_string_lossy()));
            return Err(io::Error::new(io::ErrorKind::NotFound, reason));
        }
        // Create the file with default permissions; `tempfile` itself would make it private.
        let create = |path: &Path| File::options().write(true).create_new(true).open(path);
        let (file, path) =
            tempfile::Builder::new().prefix(&own_prefix()).suffix(SUFFIX).make_in(folder, create)?.into_parts();
        // Where files cannot be locked, no sweep can take this one either.
        let _ = file.try_lock();
        unfinished().push(path.to_path_buf());
        let temporary = Self { file, path };
        if let Some(old) = target.metadata().ok().filter(|old| old.is_file()) {
            temporary.file.set_permissions(old.permissions())?;
        }
        Ok(temporary)
    }

    /// Syncs the file to disk, and renames it over `target`.
    pub fn replace(&self, target: &Path) -> io::Result<()> {
        self.file.sync_all()?;
        fs::rename(&self.path, target)?;
        sync_folder(folder_of(target));
        Ok(())
    }

    /// Syncs the file to disk, and gives it an unused name as [`move_aside`] does. Returns the new path.
    pub fn keep_beside(&self, target: &Path, label: &str) -> io::Result<PathBuf> {
        self.file.sync_all()?;
        move_aside(&self.path, target, label)
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        unfinished().retain(|other| **other != *self.path);
    }
}

/// Renames `file` after `target` with a label and the lowest free number: `c.mc.gz` gives `c.old1.mc.gz`.
pub(crate) fn move_aside(file: &Path, target: &Path, label: &str) -> io::Result<PathBuf> {
    let name = target.file_name().unwrap_or_default().to_string_lossy();
    let (stem, extensions) = name.split_at(name.trim_end_matches(".gz").rfind('.').unwrap_or(name.len()));
    for number in 1.. {
        let path = target.with_file_name(format!("{stem}.{label}{number}{extensions}"));
        // Taking the name first keeps two programs from choosing the same.
        match File::create_new(&path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => continue,
            created => drop(created?),
        }
        fs::rename(file, &path).inspect_err(|_| drop(fs::remove_file(&path)))?;
        sync_folder(folder_of(target));
        return Ok(path);
    }
    unreachable!("no folder has every number")
}

/// Deletes the temporary files that killed saves have left in a folder.
pub(crate) fn sweep(folder: &Path) {
    for entry in folder.read_dir().into_iter().flatten().flatten().take(MOST_ENTRIES_SWEPT) {
        let name = entry.file_name();
        let name = name.to_string_lossy();
        if name.starts_with(PREFIX) && name.ends_with(SUFFIX) && is_abandoned(&entry, &name).unwrap_or(false) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// Returns whether no save is using a temporary file: it is unlocked, and either a lock would be visible by now or the
/// file has long been idle.
fn is_abandoned(entry: &fs::DirEntry, name: &str) -> io::Result<bool> {
    /// Far longer than it takes to lock a new file.
    const TIME_TO_LOCK: Duration = Duration::from_secs(10);
    let found = entry.metadata()?;
    let idle = found.modified()?.elapsed().unwrap_or_default();
    let would_show_its_lock = name.starts_with(&own_prefix()) && (found.len() > 0 || idle > TIME_TO_LOCK);
    let is_unlocked = || File::options().write(true).open(entry.path()).map(|file| file.try_lock().is_ok());
    Ok(found.is_file() && (would_show_its_lock || idle > LONG_IDLE) && is_unlocked()?)
}
