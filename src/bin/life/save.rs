//! Writing files so that a failure or a kill leaves the old one whole.

use crate::exit::{Failure, Outcome, say};
use crate::signals::UNFINISHED_FILE;
use crate::source::extension;
use flate2::write::GzEncoder;
use life::format::{Document, Format};
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

const FORMATS: [Format; 6] =
    [Format::Rle, Format::Plaintext, Format::Macrocell, Format::Life105, Format::Life106, Format::Json];

pub fn format_named(name: &str) -> Result<Format, String> {
    FORMATS
        .into_iter()
        .find(|format| format.to_string().eq_ignore_ascii_case(name))
        .ok_or_else(|| "write rle, cells, mc, life105, life106 or json".into())
}

/// A place that was found writable before the work began.
pub struct Destination {
    path: PathBuf,
}

impl Destination {
    pub fn new(path: &Path) -> Outcome<Self> {
        let destination = Self { path: path.into() };
        let check = || -> io::Result<()> {
            if destination.is_stdout() || destination.is_special() {
                return Ok(());
            } else if path.is_dir() || path.as_os_str().as_encoded_bytes().ends_with(b"/") {
                return Err(io::Error::other("it is a folder; give a file's name"));
            }
            match path.metadata() {
                Ok(_) => File::options().append(true).open(path).map(drop)?,
                Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
                Err(_) => {}
            }
            destination.temporary().map(drop)
        };
        check().map_err(|error| destination.failed(error.into()))?;
        Ok(destination)
    }

    pub fn is_stdout(&self) -> bool {
        self.path.as_os_str() == "-"
    }

    /// A device or a pipe, which must not be replaced.
    fn is_special(&self) -> bool {
        self.path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
    }

    /// Past any links, which stay.
    fn target(&self) -> PathBuf {
        let follow = |path: &PathBuf| Some(path.parent()?.join(path.read_link().ok()?));
        std::iter::successors(Some(self.path.clone()), follow).take(40).last().unwrap_or_default()
    }

    fn temporary(&self) -> io::Result<NamedTempFile> {
        let target = self.target();
        let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        if !folder.is_dir() {
            return Err(io::Error::other(format!("there is no folder {}", folder.display())));
        }
        let create = |path: &Path| File::options().write(true).create_new(true).open(path);
        let file = tempfile::Builder::new().prefix(".life-").suffix(".tmp").make_in(folder, create)?;
        if let Ok(old) = target.metadata() {
            file.as_file().set_permissions(old.permissions())?;
        }
        Ok(file)
    }

    fn failed(&self, failure: Failure) -> Failure {
        failure.about(format_args!("cannot write {}", self.path.display()))
    }

    /// A name that ends in `.gz` is compressed.
    pub fn write<T>(&self, fill: impl FnOnce(&mut dyn Write) -> life::Result<T>) -> Outcome<T> {
        let encode = |output: &mut dyn Write| -> life::Result<T> {
            let mut output = BufWriter::new(output);
            let filled = if self.path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz")) {
                let mut encoder = GzEncoder::new(&mut output, flate2::Compression::new(4));
                fill(&mut encoder).and_then(|filled| Ok(encoder.finish().map(|_| filled)?))
            } else {
                fill(&mut output)
            }?;
            output.flush()?;
            Ok(filled)
        };
        let outcome = match () {
            () if self.is_stdout() => crate::progress::hidden(|| encode(&mut io::stdout().lock())),
            () if self.is_special() => {
                File::options().write(true).open(&self.path).map_err(Into::into).and_then(|mut file| encode(&mut file))
            }
            () => self.replace(encode),
        };
        outcome.map_err(|error| self.failed(error.into()))
    }

    fn replace<T>(&self, encode: impl FnOnce(&mut dyn Write) -> life::Result<T>) -> life::Result<T> {
        let mut file = self.temporary()?;
        UNFINISHED_FILE.lock().into_iter().for_each(|mut unfinished| *unfinished = Some(file.path().into()));
        let filled = encode(file.as_file_mut())?;
        file.as_file().sync_all()?;
        fs::rename(file.path(), self.target())?;
        Ok(filled)
    }
}

/// Where a pattern is to be saved, and in which format.
pub struct PatternFile {
    pub destination: Destination,
    format: Format,
}

impl PatternFile {
    pub fn new(path: &Path, format: Option<Format>) -> Outcome<Self> {
        let by_extension = match &*extension(path) {
            _ if path.as_os_str() == "-" => Some(Format::Rle),
            "lif" | "life" => Some(Format::Life106),
            "txt" => Some(Format::Plaintext),
            other => format_named(other).ok(),
        };
        let name = life::printable(&path.to_string_lossy());
        let unknown = || {
            Failure::Usage(format!(
                "{name} names no format; end it in .rle, .mc, .cells, .lif or .json (commands also take --format)"
            ))
        };
        let format = format.or(by_extension).ok_or_else(unknown)?;
        Ok(Self { destination: Destination::new(path)?, format })
    }

    /// Returns the warnings about what the format loses.
    pub fn write(&self, document: &Document, memory: u64) -> Outcome<Vec<String>> {
        self.destination.write(|output| document.write_within(output, self.format, memory))
    }

    pub fn save(&self, document: &Document, memory: u64) -> Outcome<()> {
        self.write(document, memory).map(|warnings| warnings.into_iter().for_each(|warning| say("warning", warning)))
    }
}
