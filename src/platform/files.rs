//! File operations that differ between operating systems.

use std::fs::File;
use std::io;
use std::path::Path;

/// Returns whether a path names an open file descriptor of a process, like `/dev/fd/1` or `/proc/self/fd/1`.
pub(crate) fn names_a_descriptor(path: &Path) -> bool {
    let is_list = |folder: &Path| folder == "/dev/fd" || (folder.starts_with("/proc") && folder.ends_with("fd"));
    path.parent().and_then(|folder| folder.canonicalize().ok()).is_some_and(|folder| is_list(&folder))
}

/// Opens a path that names a file descriptor, for writing. One of this process's own descriptors is duplicated, so that
/// both share a file position. Any other is opened for appending.
pub(crate) fn open_descriptor(path: &Path) -> io::Result<File> {
    #[cfg(unix)]
    {
        let is_ours =
            path.parent().and_then(|folder| folder.canonicalize().ok()) == Path::new("/dev/fd").canonicalize().ok();
        if let Some(number) = path.file_name().and_then(|name| name.to_str()?.parse().ok()).filter(|_| is_ours) {
            path.symlink_metadata()?;
            // SAFETY: the descriptor has just been seen to be open, and is borrowed only to be duplicated.
            let descriptor = unsafe { std::os::fd::BorrowedFd::borrow_raw(number) };
            // Opening it anew would give it a position of its own, and the shell's next write would overwrite ours.
            return Ok(descriptor.try_clone_to_owned()?.into());
        }
    }
    File::options().append(true).open(path)
}

/// Flushes a folder to disk, so that a rename in it survives a power cut. Does nothing where the system refuses.
pub(crate) fn sync_folder(folder: &Path) {
    // Windows and some network file systems refuse, and the file is in place all the same.
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
}

/// Returns this machine's host name, reduced to ASCII letters and digits so that it can be part of a file's name.
pub(crate) fn host_name() -> String {
    /// The most characters to keep, which is enough to tell the nodes of a cluster apart.
    const LONGEST: usize = 64;
    #[cfg(not(target_family = "wasm"))]
    let name = sysinfo::System::host_name().unwrap_or_default();
    #[cfg(target_family = "wasm")]
    let name = "browser";
    name.chars().filter(char::is_ascii_alphanumeric).take(LONGEST).collect()
}

/// Whether there is a file system. In a browser there is none, and even asking for the temporary folder panics.
pub(crate) const HAS_DISK: bool = cfg!(not(target_family = "wasm"));
