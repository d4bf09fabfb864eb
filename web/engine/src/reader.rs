//! Reads an imported file, text or link into a document.

use crate::failure::Outcome;
use base64::prelude::*;
use life::format::{Document, ReadOptions};
use life::source::Loader;
use life::{Error, ErrorKind};
use serde::Deserialize;
use std::io;
use tsify::Tsify;

/// How to read the bytes of an import. This is the page's `Source` without its content.
#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ReadRequest {
    kind: SourceKind,
    /// The file's name, which a pattern that has no name of its own takes.
    #[tsify(optional)]
    file_name: Option<String>,
    /// The entry to read, if the file is a zip archive.
    #[tsify(optional)]
    member: Option<String>,
    /// A rule that replaces the pattern's own.
    #[tsify(optional)]
    rule: Option<String>,
}

/// What the bytes of an import are.
#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
enum SourceKind {
    File,
    /// A pattern's text, or any name that the command line takes.
    Text,
    /// The `data` of a link: a pattern file in URL-safe base64.
    Packed,
}

/// Returns the page's options for reading.
pub fn options(memory: u64) -> ReadOptions {
    ReadOptions::default().with_memory(memory)
}

/// The memory limit for reading a snapshot, which is the most that the page allows. Reading a pattern takes more memory
/// than holding it, and one that was on the screen must be readable whatever limit the user has set.
pub const ALL_MEMORY: u64 = 2 << 30;

/// Reads a macrocell file that `Session::snapshot` wrote.
pub fn read_snapshot(macrocell: &[u8]) -> life::Result<Document> {
    Document::read(macrocell, &options(ALL_MEMORY))
}

impl ReadRequest {
    /// Reads a document from `bytes`. One that has no name takes that of its archive entry or its file.
    pub fn read(&self, bytes: &[u8], options: &ReadOptions) -> Outcome<Document> {
        let mut options = options.clone();
        if let Some(rule) = &self.rule {
            options = options.with_rule_name(rule)?;
        }
        let document = match (&self.kind, &self.member) {
            (SourceKind::File, Some(member)) => Document::read_member(bytes, member, &options)?,
            (SourceKind::File, None) => Document::read(bytes, &options)?,
            (SourceKind::Text, _) => read_text(String::from_utf8_lossy(bytes).trim(), bytes, options)?,
            (SourceKind::Packed, _) => {
                let cut_short = |_| "the link is damaged or cut short; ask for it again";
                let bytes = BASE64_URL_SAFE_NO_PAD.decode(bytes).map_err(cut_short)?;
                Document::read(&bytes[..], &options)?
            }
        };
        Ok(match self.member.as_ref().or(self.file_name.as_ref()) {
            Some(name) if document.name().is_none() => document.with_name(name),
            _ => document,
        })
    }
}

/// Reads typed or pasted text. A single line is tried first as a name, using `trimmed`. Any other text is read as a
/// pattern from the untrimmed `bytes`, since leading spaces can matter there.
fn read_text(trimmed: &str, bytes: &[u8], options: ReadOptions) -> life::Result<Document> {
    /// The most words in the name of an object.
    const LONGEST_NAME: usize = 6;
    // As a name, RLE may lack its `!`. Pasted like that it was probably cut off, which only the reader warns of.
    let is_cut_off = trimmed.contains('$') && !trimmed.contains(['!', '@']);
    if trimmed.contains('\n') || is_cut_off {
        return Document::read(bytes, &options);
    }
    match Loader::new(options.clone()).load(trimmed) {
        Ok(loaded) => Ok(loaded.document),
        Err(Error::About { cause, .. }) if cause.kind() == ErrorKind::Io(io::ErrorKind::NotFound) => {
            let may_be_name = trimmed.split_whitespace().count() <= LONGEST_NAME && !trimmed.contains([',', '.', ':']);
            Document::read(bytes, &options)
                .map_err(|error| if may_be_name && error.kind() == ErrorKind::NotAPattern { *cause } else { error })
        }
        // The error's subject would only repeat the whole input, so it is dropped.
        Err(Error::About { cause, .. }) => Err(*cause),
        Err(error) => Err(error),
    }
}
