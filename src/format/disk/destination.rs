//! Writes files atomically, so that a failure or a kill leaves the old file intact. A result that cannot be saved where
//! it should go is *rescued*: saved under another name.

use super::temporary::{self, Temporary, folder_of, move_aside};
use crate::error::{Error, ErrorKind, Result, printable};
use crate::limits::Limits;
use crate::platform::files::{HAS_DISK, names_a_descriptor, open_descriptor};
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use std::fmt;
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// Linux gives up on a chain of symbolic links at this length.
const MAX_LINKS: usize = 40;
/// The compression level. It is several times as fast as gzip's default of 6, for slightly larger files.
const GZIP_LEVEL: u32 = 4;

/// The label in the name of a file that holds a rescued result.
const RESCUED: &str = "rescued";

/// A file or a stream that a result will be written to. Create it before long work, so that a bad path is refused at
/// once.
pub struct Destination {
    target: Target,
    guard: Option<Box<Guard>>,
}

/// Keeps a checkpoint from overwriting a file that another run has put at its path.
struct Guard {
    /// The length and the time of the file as this run last knew it.
    known: Option<(u64, SystemTime)>,
    /// Where the warning goes.
    limits: Limits,
}

enum Target {
    File(PathBuf),
    Stream { name: String, output: Box<dyn Write + Send> },
}

impl Destination {
    /// The default time between two saves of a checkpoint. Losing five minutes of work costs little, and saving even a
    /// large file takes a small part of that time.
    pub const CHECKPOINT_INTERVAL: std::time::Duration = std::time::Duration::from_secs(300);

    /// Makes a destination for a file, and checks that it is writable. Each write replaces the file atomically, gzipped
    /// if its name ends in `.gz`. A device, a named pipe or an open descriptor such as `/dev/stdout` is written to
    /// directly.
    pub fn file(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        prepare(path).map_err(|error| cannot_write(path.display(), error.into()))?;
        Ok(Self { target: Target::File(path.into()), guard: None })
    }

    /// Makes a destination that appends each write to `output`. Error messages call it `name`.
    pub fn stream(name: &str, output: impl Write + Send + 'static) -> Self {
        Self { target: Target::Stream { name: name.into(), output: Box::new(output) }, guard: None }
    }

    /// Stores what `fill` writes. If `fill` or the disk fails, a file keeps its old content.
    pub fn write<T>(&mut self, fill: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
        if let Some(guard) = self.guard.as_ref().filter(|guard| guard.known != self.length_and_time()) {
            self.back_up("has been written by another run", &guard.limits)?;
        }
        let mut written = None;
        let filled = match &mut self.target {
            Target::File(path) => {
                write_file(path, fill, &mut written).map_err(|error| cannot_write(path.display(), error))
            }
            Target::Stream { name, output } => buffered(output, fill).map_err(|error| cannot_write(name, error)),
        };
        // A look at the path could already show another run's file, so what was written counts if it is known.
        let known = written.or_else(|| self.length_and_time());
        self.guard.iter_mut().for_each(|guard| guard.known = known);
        filled
    }

    /// From now on, a file that appears at the path or changes there is backed up before a write replaces it.
    pub(crate) fn guard(&mut self, limits: &Limits) {
        self.guard = Some(Box::new(Guard { known: self.length_and_time(), limits: limits.clone() }));
    }

    fn length_and_time(&self) -> Option<(u64, SystemTime)> {
        length_and_time(self.earlier_file()?.metadata())
    }

    /// Stores what `fill` writes, as [`write`](Self::write) does, but gives up on long writing at the limits.
    pub fn write_until<T>(&mut self, limits: &Limits, fill: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
        self.write(|output| buffered(limits.watch(output), fill))
    }

    /// Deletes the temporary files of all saves under way, for a program that is about to exit.
    pub fn remove_unfinished() {
        temporary::remove_unfinished();
    }

    /// Writes the result of long work. If that fails, [`rescue`](Self::rescue) saves the result elsewhere.
    pub(crate) fn write_result(
        &mut self,
        extension: &str,
        mut fill: impl FnMut(&mut dyn Write) -> Result<()>,
    ) -> Result<()> {
        self.write(&mut fill).map_err(|failure| self.rescue(failure, extension, &mut fill))
    }

    /// Stores what `fill` writes in a new file after a `failure`: beside this destination, else in the working folder,
    /// else in the system's temporary folder. Returns the failure, with the new file's path if one was written.
    pub(crate) fn rescue(
        &self,
        failure: Error,
        extension: &str,
        fill: &mut dyn FnMut(&mut dyn Write) -> Result<()>,
    ) -> Error {
        // Whoever closes a pipe wants no more.
        let is_unwanted = failure.kind() == ErrorKind::Io(io::ErrorKind::BrokenPipe);
        if matches!(failure, Error::Rescued { .. }) || is_unwanted || !HAS_DISK {
            return failure;
        }
        let own = self.replaced_file();
        let stem = own.and_then(Path::file_prefix).unwrap_or("life".as_ref()).to_string_lossy();
        let name = format!("{stem}.{extension}");
        let folders =
            own.and_then(Path::parent).map(Path::to_owned).into_iter().chain([PathBuf::new(), std::env::temp_dir()]);
        for target in folders.map(|folder| folder.join(&name)) {
            let saved = Temporary::beside(&target).map_err(Error::from).and_then(|temporary| {
                buffered(&temporary.file, &mut *fill)?;
                Ok(temporary.keep_beside(&target, RESCUED)?)
            });
            match saved {
                Ok(path) => return Error::Rescued { path, cause: Box::new(failure) },
                Err(Error::Io(_)) => {}
                // No other folder would help.
                Err(_) => break,
            }
        }
        failure
    }

    /// Returns the path of the file that each write replaces, or `None` for a stream, device, pipe or descriptor.
    pub(crate) fn replaced_file(&self) -> Option<&Path> {
        match &self.target {
            Target::File(path) if !is_device_or_pipe(path) && descriptor_in(path).is_none() => Some(path),
            _ => None,
        }
    }

    /// Returns the path of the file that a write would replace, if that file exists and is not empty.
    pub(crate) fn earlier_file(&self) -> Option<&Path> {
        self.replaced_file().filter(|path| path.metadata().is_ok_and(|found| found.len() > 0))
    }

    /// Backs up the existing file under a name such as `c.old1.mc`, and warns with `reason`. This is for a file that is
    /// not the checkpoint of the current work.
    pub(crate) fn back_up(&self, reason: &str, limits: &Limits) -> Result<()> {
        let Some(path) = self.earlier_file() else {
            return Ok(());
        };
        let target = resolve_links(path);
        // A bind mount cannot be renamed, only copied.
        let kept = move_aside(&target, &target, "old").or_else(|_| {
            let mut copy = Temporary::beside(&target)?;
            io::copy(&mut File::open(&target)?, &mut copy.file)?;
            copy.keep_beside(&target, "old")
        });
        let kept =
            kept.map_err(|error| Error::from(error).about(format_args!("cannot keep {} aside", path.display())))?;
        limits.warn(printable(&format!("{} {reason}; it is kept as {}", path.display(), kept.display())));
        Ok(())
    }
}

impl fmt::Debug for Destination {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.target {
            Target::File(path) => write!(f, "Destination({path:?})"),
            Target::Stream { name, .. } => write!(f, "Destination({name:?})"),
        }
    }
}

fn cannot_write(name: impl fmt::Display, error: Error) -> Error {
    match error {
        Error::Rescued { path, cause } => Error::Rescued { path, cause: Box::new(cannot_write(name, *cause)) },
        _ => error.about(format_args!("cannot write {name}")),
    }
}

/// Checks that a path can be written, and deletes abandoned temporary files in its folder.
fn prepare(path: &Path) -> io::Result<()> {
    if path.is_dir() || path.as_os_str().as_encoded_bytes().ends_with(b"/") {
        return Err(io::Error::new(io::ErrorKind::IsADirectory, "it is a folder; give a file's name"));
    } else if let Some(descriptor) = descriptor_in(path) {
        return descriptor.symlink_metadata().map(drop);
    } else if is_device_or_pipe(path) {
        return Ok(());
    }
    if is_timeline(path) {
        return Err(io::Error::other("it is a Golly timeline, whose frames would be lost; choose another name"));
    }
    let target = resolve_links(path);
    temporary::sweep(folder_of(&target));
    // Renaming would replace even a file that its owner has made read-only.
    match File::options().append(true).open(path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
        _ => Temporary::beside(&target).map(drop),
    }
}

/// Returns whether a file is a macrocell file with frames, of which reading keeps only the last.
fn is_timeline(path: &Path) -> bool {
    /// Golly lists the frames right after the rule, the generation and any comments.
    const HEAD_BYTES: u64 = 64 << 10;
    let mut head = Vec::new();
    let _ = File::open(path).and_then(|file| GzDecoder::new(file).take(HEAD_BYTES).read_to_end(&mut head));
    if head.is_empty() {
        let _ = File::open(path).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head));
    }
    head.starts_with(b"[M2]") && memchr::memmem::find(&head, b"\n#FRAMES").is_some()
}

fn is_device_or_pipe(path: &Path) -> bool {
    path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
}

/// Yields `path`, and then the target of each symbolic link in turn.
fn chain_of_links(path: &Path) -> impl Iterator<Item = PathBuf> {
    let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(MAX_LINKS)
}

/// Follows symbolic links to the file that a save replaces, so that the links stay links.
fn resolve_links(path: &Path) -> PathBuf {
    chain_of_links(path).last().unwrap_or_default()
}

/// Returns the path of the open file descriptor that `path` names or links to, if any.
fn descriptor_in(path: &Path) -> Option<PathBuf> {
    chain_of_links(path).find(|link| names_a_descriptor(link))
}

fn length_and_time(metadata: io::Result<fs::Metadata>) -> Option<(u64, SystemTime)> {
    metadata.and_then(|found| Ok((found.len(), found.modified()?))).ok()
}

/// Writes a file, by a rename where it can. After a rename, `written` has the length and the time of the new file.
fn write_file<T>(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> Result<T>,
    written: &mut Option<(u64, SystemTime)>,
) -> Result<T> {
    let is_gzipped = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"));
    let encode = |file: &File| buffered(file, |output| if is_gzipped { gzipped(output, fill) } else { fill(output) });
    if let Some(descriptor) = descriptor_in(path) {
        return encode(&open_descriptor(&descriptor)?);
    } else if is_device_or_pipe(path) {
        return encode(&File::options().write(true).open(path)?);
    }
    let target = resolve_links(path);
    let temporary = Temporary::beside(&target)?;
    let filled = encode(&temporary.file)?;
    let own = length_and_time(temporary.file.metadata());
    match temporary.replace(&target) {
        Err(error) if matches!(error.kind(), io::ErrorKind::ResourceBusy | io::ErrorKind::CrossesDevices) => {
            let whole_copy = temporary.keep_beside(&target, RESCUED)?;
            drop(temporary);
            overwrite(&target, &whole_copy)?;
        }
        renamed => *written = renamed.map(|()| own)?,
    }
    Ok(filled)
}

/// Copies `whole_copy` over a file that a rename cannot replace, such as a bind mount. `whole_copy` is deleted only
/// once `target` is complete.
fn overwrite(target: &Path, whole_copy: &Path) -> Result<()> {
    let copied = File::create(target).and_then(|mut file| {
        io::copy(&mut File::open(whole_copy)?, &mut file)?;
        file.sync_all()
    });
    copied.map_err(|error| Error::Rescued { path: whole_copy.into(), cause: Box::new(error.into()) })?;
    Ok(fs::remove_file(whole_copy)?)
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
