//! Golly's zip files, which hold a pattern with its rule files. They are read in memory, and no script in them is run.

use super::decode::Input;
use super::rule_file::RuleFile;
use crate::allowance::Allowance;
use crate::error::{Error, Result, printable, quoted};
use crate::format::kind::has_pattern_extension;
use crate::rule::is_rule_file_name;
use std::cmp::Reverse;
use std::io::{Cursor, Read};
use std::path::Path;
use zip::ZipArchive;

const SCRIPT_EXTENSIONS: [&str; 3] = [".lua", ".py", ".pl"];
/// The most pattern names that an error lists: enough to choose from, and few enough for a message.
const MOST_LISTED: usize = 12;

/// A zip file that is held in memory.
pub(crate) struct Bundle {
    archive: ZipArchive<Cursor<Vec<u8>>>,
    /// The names of the archive's members, without hidden files and `__MACOSX` metadata.
    names: Vec<String>,
}

fn damaged(error: impl std::fmt::Display) -> Error {
    Error::Invalid(format!(
        "the zip file cannot be read ({}); unpack it, or fetch it again",
        printable(&error.to_string())
    ))
}

/// Reports an I/O error as a damaged archive. The whole archive is in memory, so nothing else can fail a read.
fn blame_archive(error: Error) -> Error {
    if let Error::Io(error) = error { damaged(error) } else { error }
}

impl Bundle {
    /// Returns an upper estimate of the memory that the archive and its list of members take.
    pub fn memory_for(bytes: &[u8]) -> u64 {
        /// An entry as the `zip` crate holds it, and the copies of its name.
        const BYTES_PER_MEMBER: usize = 800;
        (bytes.len() + BYTES_PER_MEMBER * memchr::memmem::find_iter(bytes, b"PK\x01\x02").count()) as u64
    }

    pub fn new(bytes: Vec<u8>) -> Result<Self> {
        let archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        let is_visible = |name: &String| !name.split('/').any(|part| part.starts_with('.') || part == "__MACOSX");
        let names = archive
            .file_names()
            .map(|name| name.map(|name| name.replace('\\', "/")).map_err(damaged))
            .collect::<Result<Vec<_>>>()?;
        Ok(Self { names: names.into_iter().filter(is_visible).collect(), archive })
    }

    pub fn has_scripts(&self) -> bool {
        self.names.iter().any(|name| SCRIPT_EXTENSIONS.iter().any(|extension| name.ends_with(extension)))
    }

    /// Reads all rule files in the archive. Those in the folders nearest to the member `pattern` come first.
    pub fn rule_files(&mut self, pattern: &str, allowance: &Allowance) -> Result<Vec<RuleFile>> {
        let mut memory = allowance.memory();
        let mut files = Vec::new();
        let mut names: Vec<String> = self.names.iter().filter(|name| is_rule_file_name(name)).cloned().collect();
        names.sort_by_cached_key(|name| {
            let common_folders = name.split('/').zip(pattern.split('/')).take_while(|(a, b)| a == b).count();
            (Reverse(common_folders), name.matches('/').count())
        });
        for name in names {
            let text =
                self.read(&name, |member| Input::open(allowance.limits().watch(member))?.into_text(memory / 2))?;
            memory -= text.len() as u64;
            files.push(RuleFile { name, text: text.into() });
        }
        Ok(files)
    }

    /// Returns the names of the members that have a pattern's extension.
    pub fn patterns(&self) -> Vec<&String> {
        self.names.iter().filter(|name| has_pattern_extension(Path::new(name))).collect()
    }

    /// Returns the name of the member to read: `wanted` if given, and otherwise the archive's only pattern.
    pub fn choose(&self, wanted: Option<&str>) -> Result<String> {
        let patterns = self.patterns();
        let listed = || {
            let first = patterns.iter().take(MOST_LISTED).map(|name| printable(name));
            first.chain((patterns.len() > MOST_LISTED).then(|| "...".into())).collect::<Vec<_>>().join(", ")
        };
        match (wanted, &patterns[..]) {
            (Some(wanted), _) if self.names.iter().any(|name| name == wanted) => Ok(wanted.into()),
            (_, []) if self.has_scripts() => {
                Err(Error::Unsupported("the zip file holds no pattern, only a script; run that in Golly".into()))
            }
            (_, []) => Err(Error::Invalid("the zip file holds no pattern".into())),
            (Some(wanted), _) => {
                Err(Error::Invalid(format!("the zip file has no {}; it has {}", quoted(wanted), listed())))
            }
            (None, [only]) => Ok((*only).clone()),
            (None, _) => Err(Error::Invalid(format!(
                "the zip file holds {} patterns; add a slash and one of these to its name: {}",
                patterns.len(),
                listed()
            ))),
        }
    }

    /// Opens the member `name` and passes it to `read`. An error names the member.
    pub fn read<T>(&mut self, name: &str, read: impl FnOnce(&mut dyn Read) -> Result<T>) -> Result<T> {
        // Some programs for Windows separate folders with backslashes.
        let index = self.archive.index_for_name(name).or_else(|| self.archive.index_for_name(&name.replace('/', "\\")));
        let member = self.archive.by_index(index.unwrap_or(usize::MAX)).map_err(damaged);
        member.and_then(|mut member| read(&mut member).map_err(blame_archive)).map_err(|error| error.about(name))
    }
}

/// Splits a path such as `demos.zip/loops/one.rle` into the zip file on disk and the name within it. Returns `None` if
/// the path does not lead through a zip file.
pub(crate) fn split_at_archive(path: &Path) -> Option<(&Path, String)> {
    let is_zip = |file: &&Path| file.extension().is_some_and(|it| it.eq_ignore_ascii_case("zip")) && file.is_file();
    let archive = path.ancestors().skip(1).find(is_zip)?;
    let parts: Vec<_> = path.strip_prefix(archive).ok()?.iter().map(|part| part.to_string_lossy()).collect();
    Some((archive, parts.join("/")))
}
