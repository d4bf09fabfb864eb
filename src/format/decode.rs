//! From bytes as they were saved to text with LF line ends.

use crate::error::{Error, Result};
use bytesize::ByteSize;
use flate2::read::MultiGzDecoder;
use std::io::{ErrorKind, Read};

pub(super) enum Content {
    Text(String),
    #[cfg(feature = "pictures")]
    Picture(Vec<u8>),
}

/// Enough of a stream to tell that it is no text, without reading all of it.
const HEAD: u64 = 4096;

pub(super) fn decode(mut input: impl Read, memory: u64) -> Result<Content> {
    let head = read_head(&mut input)?;
    if !head.starts_with(&[0x1f, 0x8b]) {
        return decode_plain(head, &mut input, memory);
    }
    let mut unzipped = MultiGzDecoder::new(head.chain(input));
    read_head(&mut unzipped).and_then(|head| decode_plain(head, &mut unzipped, memory)).map_err(|error| match error {
        Error::Io(error)
            if matches!(error.kind(), ErrorKind::UnexpectedEof | ErrorKind::InvalidInput | ErrorKind::InvalidData) =>
        {
            Error::Invalid(format!("the gzip data is cut short or damaged ({error}); fetch the file again"))
        }
        other => other,
    })
}

fn read_head(input: &mut dyn Read) -> Result<Vec<u8>> {
    let mut head = Vec::new();
    input.take(HEAD).read_to_end(&mut head)?;
    Ok(head)
}

fn decode_plain(mut bytes: Vec<u8>, rest: &mut dyn Read, memory: u64) -> Result<Content> {
    let is_picture = bytes.starts_with(b"\x89PNG\r\n\x1a\n") || bytes.starts_with(&[0xff, 0xd8, 0xff]);
    let is_utf16 = matches!(bytes[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
    if bytes.starts_with(b"PK\x03\x04") {
        return Err(Error::Invalid("this is a zip archive; unpack it and give the pattern file inside".into()));
    } else if !is_picture && !is_utf16 && bytes.contains(&0) {
        return Err(not_text());
    }
    let too_large = || {
        Error::TooLarge(format!(
            "the text takes more than the {} that the memory limit leaves; raise the limit",
            ByteSize(memory)
        ))
    };
    rest.take(memory).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > memory {
        return Err(too_large());
    } else if is_picture {
        #[cfg(feature = "pictures")]
        return Ok(Content::Picture(bytes));
        #[cfg(not(feature = "pictures"))]
        return Err(Error::Unsupported("this is a picture, which needs the Cargo feature `pictures`".into()));
    }
    // Decoding holds the bytes and the text, which can be twice as long.
    let can_decode = bytes.len() as u64 <= memory / 3;
    let text = match String::from_utf8(bytes) {
        Ok(text) => text,
        Err(_) if !can_decode => return Err(too_large()),
        Err(error) if is_utf16 => from_utf16(error.as_bytes())?,
        Err(error) => {
            let bytes = error.as_bytes();
            bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).iter().map(|&byte| char::from(byte)).collect()
        }
    };
    if text.contains('\0') { Err(not_text()) } else { Ok(Content::Text(normalised(text))) }
}

fn not_text() -> Error {
    Error::Invalid("this is not text: it holds NUL bytes; save the pattern as UTF-8".into())
}

fn from_utf16(bytes: &[u8]) -> Result<String> {
    let (pairs, []) = bytes.as_chunks() else {
        return Err(Error::Invalid("the UTF-16 text is cut short; fetch the file again".into()));
    };
    let unit = if bytes[0] == 0xff { u16::from_le_bytes } else { u16::from_be_bytes };
    let characters = char::decode_utf16(pairs.iter().map(|&pair| unit(pair)));
    Ok(characters.map(|character| character.unwrap_or(char::REPLACEMENT_CHARACTER)).collect())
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
