//! Decodes a file's bytes into text with LF line ends, handling gzip, UTF-16 and invalid bytes.

use super::gzip::Unzipped;
use crate::error::{Error, Result};
use crate::platform::text::decode_text;
use encoding_rs::{Encoding, UTF_8};
use std::io::{self, BufRead, BufReader, ErrorKind, Read};

/// The whole content of a file, classified by its first bytes.
pub(crate) enum Content {
    Text(String),
    /// What `numpy.save` writes.
    Array(Vec<u8>),
    #[cfg(feature = "pictures")]
    Picture(Vec<u8>),
}

/// How many bytes are read ahead: enough to tell that a stream is not text, without reading all of it.
const HEAD: u64 = 4096;
/// How many bytes a streaming reader gets at a time: few enough to stay in the L2 cache.
const PIECE: u64 = 128 << 10;

const GZIP_START: &[u8] = b"\x1f\x8b";
/// The magic numbers of a zip file with members, and of an empty one.
const ZIP_STARTS: [&[u8]; 2] = [b"PK\x03\x04", b"PK\x05\x06"];
const PNG_START: &[u8] = b"\x89PNG\r\n\x1a\n";
const JPEG_START: &[u8] = b"\xff\xd8\xff";
pub(crate) const ARRAY_START: &[u8] = b"\x93NUMPY";

/// The bytes of a file, unpacked if they are gzipped.
pub(crate) struct Input<'a> {
    /// The bytes that have been read ahead but not yet consumed.
    head: Vec<u8>,
    rest: Box<dyn BufRead + 'a>,
    is_gzipped: bool,
}

impl<'a> Input<'a> {
    pub fn open(input: impl Read + 'a) -> Result<Self> {
        let mut input = Self { head: Vec::new(), rest: Box::new(BufReader::new(input)), is_gzipped: false };
        input.read_more(HEAD)?;
        if input.head.starts_with(GZIP_START) {
            let unzipped = Unzipped::new(io::Cursor::new(input.head).chain(input.rest));
            input = Self { head: Vec::new(), rest: Box::new(BufReader::new(unzipped)), is_gzipped: true };
            input.read_more(HEAD)?;
        }
        Ok(input)
    }

    /// Returns the first line that is not blank, up to any invalid UTF-8.
    pub fn first_line(&self) -> &str {
        let text = self.head.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        text.trim_start_matches('\u{feff}').trim_start().lines().next().unwrap_or_default()
    }

    pub fn is_zip(&self) -> bool {
        ZIP_STARTS.iter().any(|start| self.head.starts_with(start))
    }

    /// Reads all remaining bytes without decoding them. Fails if there are more than `memory`.
    pub fn into_bytes(mut self, memory: u64) -> Result<Vec<u8>> {
        self.read_more(memory)?;
        if self.head.len() as u64 > memory { Err(Error::beyond_memory("the text", memory)) } else { Ok(self.head) }
    }

    pub fn into_text(self, memory: u64) -> Result<String> {
        match self.into_content(memory)? {
            Content::Text(text) => Ok(text),
            _ => Err(Error::Invalid("this is a picture or an array, not text".into())),
        }
    }

    /// Reads all of the input as text, an array or a picture. Fails if it is longer than `memory` bytes.
    pub fn into_content(self, memory: u64) -> Result<Content> {
        let is_picture = self.head.starts_with(PNG_START) || self.head.starts_with(JPEG_START);
        let is_array = self.head.starts_with(ARRAY_START);
        if self.is_zip() {
            return Err(Error::Invalid("this is a zip file; unpack it, and give the file inside".into()));
        } else if !is_picture && !is_array && !is_utf16(&self.head) && self.head.contains(&0) {
            return Err(not_text());
        }
        let bytes = self.into_bytes(memory)?;
        if is_array {
            return Ok(Content::Array(bytes));
        } else if is_picture {
            #[cfg(feature = "pictures")]
            return Ok(Content::Picture(bytes));
            #[cfg(not(feature = "pictures"))]
            return Err(Error::Unsupported("this is a picture, which needs the Cargo feature `pictures`".into()));
        }
        to_text(bytes, memory).map(Content::Text)
    }

    /// Reads the next chunk of whole lines from a text that is not UTF-16. Returns `None` at the end.
    pub fn next_piece(&mut self, memory: u64) -> Result<Option<String>> {
        self.read_more(PIECE)?;
        let read = self.rest.by_ref().take(memory).read_until(b'\n', &mut self.head);
        if self.explain_gzip_error(read)? as u64 >= memory {
            return Err(Error::beyond_memory("the text", memory));
        }
        let piece = std::mem::take(&mut self.head);
        if piece.is_empty() { Ok(None) } else { to_text(piece, memory).map(Some) }
    }

    fn read_more(&mut self, bytes: u64) -> Result<()> {
        let read = self.rest.by_ref().take(bytes).read_to_end(&mut self.head);
        self.explain_gzip_error(read).map(drop)
    }

    /// Converts the result of a read, and reports a decompression failure as damaged gzip data.
    fn explain_gzip_error(&self, read: io::Result<usize>) -> Result<usize> {
        read.map_err(|error| match error.kind() {
            ErrorKind::UnexpectedEof | ErrorKind::InvalidInput | ErrorKind::InvalidData if self.is_gzipped => {
                Error::Invalid(format!("the gzip data is cut short or damaged ({error}); fetch the file again"))
            }
            _ => error.into(),
        })
    }
}

fn to_text(bytes: Vec<u8>, memory: u64) -> Result<String> {
    // Clean UTF-8 stays where it is, so that a huge file is not held twice.
    let text = String::from_utf8(bytes).or_else(|unclean| decoded(unclean.into_bytes(), memory))?;
    if text.contains('\0') { Err(not_text()) } else { Ok(normalised(text)) }
}

fn is_utf16(bytes: &[u8]) -> bool {
    Encoding::for_bom(bytes).is_some_and(|(encoding, _)| encoding != UTF_8)
}

/// Decodes bytes as UTF-16 if they have its BOM, and otherwise as UTF-8 in which an invalid byte becomes U+FFFD.
fn decoded(mut bytes: Vec<u8>, memory: u64) -> Result<String> {
    // The bytes are held beside the text, which is at most twice as long unless most of them are bad.
    if bytes.len() as u64 > memory / 3 {
        return Err(Error::beyond_memory("the text", memory));
    } else if !is_utf16(&bytes) {
        keep_latin1_spaces(&mut bytes);
    } else if !bytes.len().is_multiple_of(2) {
        return Err(Error::Invalid("the UTF-16 text is cut short; fetch the file again".into()));
    }
    decode_text(&bytes).ok_or_else(|| Error::beyond_memory("the text", memory))
}

/// Replaces Latin-1's two whitespace bytes with ASCII spaces. They are the only invalid UTF-8 that can stand among a
/// pattern's cells.
fn keep_latin1_spaces(bytes: &mut [u8]) {
    const NO_BREAK_SPACE: u8 = 0xa0;
    const NEXT_LINE: u8 = 0x85;
    let mut rest = bytes;
    while let Some(chunk) = rest.utf8_chunks().next() {
        let (valid, invalid) = (chunk.valid().len(), chunk.invalid().len());
        if let [NO_BREAK_SPACE | NEXT_LINE] = chunk.invalid() {
            rest[valid] = b' ';
        }
        rest = &mut rest[valid + invalid..];
    }
}

fn not_text() -> Error {
    Error::Invalid("this is not text: it holds NUL bytes; save the pattern as UTF-8".into())
}

/// Rewrites line ends and no-break spaces in place, and drops BOMs and the end mark of DOS.
fn normalised(text: String) -> String {
    if text.is_ascii() && !text.contains('\r') && !text.ends_with('\x1a') {
        return text;
    }
    let mut bytes = text.into_bytes();
    let (mut read, mut written) = (0, 0);
    while read < bytes.len() {
        let (taken, byte) = match bytes[read..] {
            [b'\r', b'\r', b'\n', ..] => (3, Some(b'\n')),
            [b'\r', b'\n', ..] => (2, Some(b'\n')),
            [b'\r', ..] => (1, Some(b'\n')),
            [0xc2, 0xa0, ..] => (2, Some(b' ')),
            [0xef, 0xbb, 0xbf, ..] => (3, None),
            [0x1a] => (1, None),
            _ => (1, Some(bytes[read])),
        };
        if let Some(byte) = byte {
            bytes[written] = byte;
            written += 1;
        }
        read += taken;
    }
    bytes.truncate(written);
    String::from_utf8(bytes).expect("only whole characters were replaced")
}
