//! From what a person brings to a document.

use crate::failure::Outcome;
use base64::prelude::*;
use life::format::{Document, ReadOptions};
use life::source::Loader;
use life::{Error, ErrorKind};
use serde::Deserialize;
use std::io;

/// How the bytes that come with it are to be read.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Reading {
    kind: Kind,
    /// For messages, and for a pattern that has no name.
    file_name: Option<String>,
    /// Within a zip file.
    member: Option<String>,
    rule: Option<String>,
    #[serde(default)]
    dithers: bool,
    /// The most cells that a picture has on a side.
    longest_side: Option<u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Kind {
    File,
    /// A pattern's text, or any name that the command line takes.
    Text,
    /// What a link holds.
    Packed,
}

/// The page keeps the marks of History files.
pub fn options(memory: u64) -> ReadOptions {
    ReadOptions::default().with_all_states().with_memory(memory)
}

/// A pattern that was on the screen is read back whatever the memory limit, since reading takes more than holding does.
pub const ALL_MEMORY: u64 = 2 << 30;

pub fn read_snapshot(macrocell: &[u8]) -> life::Result<Document> {
    Document::read(macrocell, &options(ALL_MEMORY))
}

impl Reading {
    pub fn read(&self, bytes: &[u8], options: &ReadOptions) -> Outcome<Document> {
        let mut options = options.clone();
        if let Some(rule) = &self.rule {
            options = options.with_rule_name(rule)?;
        }
        if let Some(side) = self.longest_side {
            options = options.with_picture_size(side, side);
        }
        if self.dithers {
            options = options.with_dithering();
        }
        let document = match (&self.kind, &self.member) {
            (Kind::File, Some(member)) => Document::read_member(bytes, member, &options)?,
            (Kind::File, None) => Document::read(bytes, &options)?,
            (Kind::Text, _) => read_text(String::from_utf8_lossy(bytes).trim(), bytes, options)?,
            (Kind::Packed, _) => {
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

/// One line may be a name. Spaces around it count only if it is none.
fn read_text(trimmed: &str, bytes: &[u8], options: ReadOptions) -> life::Result<Document> {
    if trimmed.contains('\n') {
        return Document::read(bytes, &options);
    }
    match Loader::new(options.clone()).load(trimmed) {
        Ok(loaded) => Ok(loaded.document),
        Err(Error::About { cause, .. }) if cause.kind() == ErrorKind::Io(io::ErrorKind::NotFound) => {
            Document::read(bytes, &options)
                .map_err(|error| if error.kind() == ErrorKind::NotAPattern { *cause } else { error })
        }
        // The subject is all that was typed.
        Err(Error::About { cause, .. }) => Err(*cause),
        Err(error) => Err(error),
    }
}
