//! Writing files so that a failure or a kill leaves the old one whole, and a failure loses no result.

use super::temporary::{self, Temporary, folder_of, move_aside};
use crate::error::{Error, ErrorKind, Result, printable};
use crate::limits::Limits;
use crate::platform::files::{HAS_DISK, names_a_descriptor, open_descriptor};
use flate2::Compression;
use flate2::write::GzEncoder;
use std::fmt;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

/// Linux gives up on a chain of symbolic links at this length.
const MAX_LINKS: usize = 40;
/// Several times as fast as gzip's default of 6, for slightly larger files.
const GZIP_LEVEL: u32 = 4;

/// In the name of a file that holds a result which could not go where it should.
const RESCUED: &str = "rescued";

/// Where a result will go. Make it before long work, so that a bad path is refused at once.
pub struct Destination(Target);

enum Target {
    File(PathBuf),
    Stream { name: String, output: Box<dyn Write + Send> },
}

impl Destination {
    /// The time between two saves of a checkpoint, unless the user gives another. Little is lost with so much work, and
    /// even a large file takes a small part of it.
    pub const CHECKPOINT_INTERVAL: std::time::Duration = std::time::Duration::from_secs(300);

    /// A file, once it is found writable. Each write replaces it atomically, gzipped if its name ends
    /// in `.gz`. A device, a named pipe or an open descriptor such as `/dev/stdout` is written through.
    pub fn file(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        prepare(path).map_err(|error| cannot_write(path.display(), error.into()))?;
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

    /// The same, but long writing gives up at the limits.
    pub fn write_until<T>(&mut self, limits: &Limits, fill: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
        self.write(|output| buffered(limits.watch(output), fill))
    }

    /// Deletes the temporary files of all saves under way, for a program that is about to exit.
    pub fn remove_unfinished() {
        temporary::remove_unfinished();
    }

    /// For the result of long work. If it cannot be stored here, it is rescued.
    pub(crate) fn write_result(
        &mut self,
        extension: &str,
        mut fill: impl FnMut(&mut dyn Write) -> Result<()>,
    ) -> Result<()> {
        self.write(&mut fill).map_err(|failure| self.rescue(failure, extension, &mut fill))
    }

    /// After a `failure`, stores what `fill` writes in a new file: beside this one, else in the working folder, else
    /// among temporary files. It returns the failure, which then says where that is.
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

    /// The file that each write replaces, as opposed to something that is written through.
    pub(crate) fn replaced_file(&self) -> Option<&Path> {
        match &self.0 {
            Target::File(path) if !is_device_or_pipe(path) && descriptor_in(path).is_none() => Some(path),
            _ => None,
        }
    }

    /// That file, if it holds anything yet.
    pub(crate) fn earlier_file(&self) -> Option<&Path> {
        self.replaced_file().filter(|path| path.metadata().is_ok_and(|found| found.len() > 0))
    }

    /// Keeps what the file holds under another name, since it is not the checkpoint of this work, and warns of that.
    pub(crate) fn keep_aside(&self, reason: &str, limits: &Limits) -> Result<()> {
        let Some(path) = self.earlier_file() else {
            return Ok(());
        };
        let target = past_links(path);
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
        match &self.0 {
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

/// Checks that a path can be written, and tidies its folder.
fn prepare(path: &Path) -> io::Result<()> {
    if path.is_dir() || path.as_os_str().as_encoded_bytes().ends_with(b"/") {
        return Err(io::Error::new(io::ErrorKind::IsADirectory, "it is a folder; give a file's name"));
    } else if let Some(descriptor) = descriptor_in(path) {
        return descriptor.symlink_metadata().map(drop);
    } else if is_device_or_pipe(path) {
        return Ok(());
    }
    let target = past_links(path);
    temporary::sweep(folder_of(&target));
    // Renaming would replace even a file that its owner has made read-only.
    match File::options().append(true).open(path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
        _ => Temporary::beside(&target).map(drop),
    }
}

fn is_device_or_pipe(path: &Path) -> bool {
    path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
}

/// A path, and then what each symbolic link leads to.
fn chain_of_links(path: &Path) -> impl Iterator<Item = PathBuf> {
    let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(MAX_LINKS)
}

/// The file that a save replaces, so that symbolic links to it stay links.
fn past_links(path: &Path) -> PathBuf {
    chain_of_links(path).last().unwrap_or_default()
}

fn descriptor_in(path: &Path) -> Option<PathBuf> {
    chain_of_links(path).find(|link| names_a_descriptor(link))
}

fn write_file<T>(path: &Path, fill: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let is_gzipped = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"));
    let encode = |file: &File| buffered(file, |output| if is_gzipped { gzipped(output, fill) } else { fill(output) });
    if let Some(descriptor) = descriptor_in(path) {
        return encode(&open_descriptor(&descriptor)?);
    } else if is_device_or_pipe(path) {
        return encode(&File::options().write(true).open(path)?);
    }
    let target = past_links(path);
    let temporary = Temporary::beside(&target)?;
    let filled = encode(&temporary.file)?;
    match temporary.replace(&target) {
        Err(error) if matches!(error.kind(), io::ErrorKind::ResourceBusy | io::ErrorKind::CrossesDevices) => {
            let whole_copy = temporary.keep_beside(&target, RESCUED)?;
            drop(temporary);
            overwrite(&target, &whole_copy)?;
        }
        renamed => renamed?,
    }
    Ok(filled)
}

/// For a file that cannot be replaced, like a bind mount. Until it is whole again, `whole_copy` stays beside it.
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
