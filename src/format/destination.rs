//! Writing files so that a failure or a kill leaves the old one whole.

use crate::error::{Error, Result, printable};
use flate2::Compression;
use flate2::write::GzEncoder;
use std::fmt;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use tempfile::NamedTempFile;

/// Linux gives up on a chain of symbolic links at this length.
const MAX_LINKS: usize = 40;
/// Several times as fast as gzip's default of 6, for slightly larger files.
const GZIP_LEVEL: u32 = 4;

/// The temporary files of the saves that are under way.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Where a result will go. Make it before long work, so that a bad path is refused at once.
pub struct Destination(Target);

enum Target {
    File(PathBuf),
    Stream { name: String, output: Box<dyn Write + Send> },
}

impl Destination {
    /// A file, once it is found writable. Each write replaces it atomically, gzipped if its name ends
    /// in `.gz`. A device or a named pipe is written through.
    pub fn file(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        check_writable(path).map_err(|error| cannot_write(path.display(), error.into()))?;
        Ok(Self(Target::File(path.into())))
    }

    /// Anything else that takes bytes, with what errors call it. Each write adds to it.
    pub fn stream(name: &str, output: impl Write + Send + 'static) -> Self {
        Self(Target::Stream { name: name.into(), output: Box::new(output) })
    }

    /// Stores what `fill` writes. If that or the disk fails, a file keeps what it had.
    pub fn write<T>(&mut self, fill: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
        match &mut self.0 {
            Target::File(path) => write_file(path, fill).map_err(|error| cannot_write(path.display(), error)),
            Target::Stream { name, output } => buffered(output, fill).map_err(|error| cannot_write(name, error)),
        }
    }

    /// Deletes the temporary files of all saves under way, for a program that is about to exit.
    pub fn remove_unfinished() {
        for path in unfinished().iter() {
            let _ = fs::remove_file(path);
        }
    }
}

impl fmt::Debug for Destination {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Target::File(path) => write!(f, "Destination({path:?})"),
            Target::Stream { name, .. } => write!(f, "Destination({name:?})"),
        }
    }
}

fn cannot_write(name: impl fmt::Display, error: Error) -> Error {
    error.about(format_args!("cannot write {name}"))
}

fn check_writable(path: &Path) -> io::Result<()> {
    if is_device_or_pipe(path) {
        return Ok(());
    } else if path.is_dir() || path.as_os_str().as_encoded_bytes().ends_with(b"/") {
        return Err(io::Error::new(io::ErrorKind::IsADirectory, "it is a folder; give a file's name"));
    }
    // Renaming would replace even a file that its owner has made read-only.
    match File::options().append(true).open(path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
        _ => temporary_beside(&past_links(path)).map(drop),
    }
}

fn is_device_or_pipe(path: &Path) -> bool {
    path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
}

/// The file that a save replaces, so that symbolic links to it stay links.
fn past_links(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(MAX_LINKS).last().unwrap_or_default()
}

/// In the same folder, since a rename is atomic only within one file system.
fn temporary_beside(target: &Path) -> io::Result<NamedTempFile> {
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    if !folder.is_dir() {
        let reason = format!("there is no folder {}", printable(&folder.to_string_lossy()));
        return Err(io::Error::new(io::ErrorKind::NotFound, reason));
    }
    // With the usual permissions, where `tempfile` would make it private.
    let create = |path: &Path| File::options().write(true).create_new(true).open(path);
    let file = tempfile::Builder::new().prefix(".life-").suffix(".tmp").make_in(folder, create)?;
    if let Ok(old) = target.metadata() {
        file.as_file().set_permissions(old.permissions())?;
    }
    Ok(file)
}

fn write_file<T>(path: &Path, fill: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let is_gzipped = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"));
    let encode =
        |file: &mut File| buffered(file, |output| if is_gzipped { gzipped(output, fill) } else { fill(output) });
    if is_device_or_pipe(path) {
        return encode(&mut File::options().write(true).open(path)?);
    }
    let target = past_links(path);
    let mut temporary = temporary_beside(&target)?;
    unfinished().push(temporary.path().into());
    let outcome = encode(temporary.as_file_mut()).and_then(|filled| {
        temporary.as_file().sync_all()?;
        fs::rename(temporary.path(), target)?;
        Ok(filled)
    });
    unfinished().retain(|other| other != temporary.path());
    outcome
}

fn buffered<T>(output: impl Write, fill: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let mut output = BufWriter::new(output);
    let filled = fill(&mut output)?;
    output.flush()?;
    Ok(filled)
}

fn gzipped<T>(output: impl Write, fill: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let mut encoder = GzEncoder::new(output, Compression::new(GZIP_LEVEL));
    let filled = fill(&mut encoder)?;
    encoder.finish()?;
    Ok(filled)
}

#[test]
fn a_save_under_way_can_be_removed_while_others_finish() {
    let folder = tempfile::tempdir().unwrap();
    let save =
        |name: &str, fill: &dyn Fn() -> Result<()>| Destination::file(folder.path().join(name))?.write(|_| fill());
    let interrupted = save("slow.rle", &|| {
        save("quick.rle", &|| Ok(()))?;
        Destination::remove_unfinished();
        Ok(())
    });
    assert!(interrupted.is_err());
    let left: Vec<_> = folder.path().read_dir().unwrap().map(|entry| entry.unwrap().file_name()).collect();
    assert_eq!(left, ["quick.rle"]);
}
