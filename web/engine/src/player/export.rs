//! Writing a snapshot of the pattern as a file or a link. That can take long, so each call runs in a worker of its own.

use crate::buffer::{Buffer, Saved};
use crate::failure::Outcome;
use crate::reader::read_snapshot;
use base64::prelude::*;
use flate2::{Compression, write::GzEncoder};
use life::format::{Document, Format};
use life::source::Builtin;
use wasm_bindgen::prelude::*;

/// The most characters of pattern data in a link. Browsers accept URLs of 2 MB, and most places that one would be
/// pasted into accept far less.
const LONGEST_LINK: usize = 1 << 20;

/// Writes a snapshot in the named format. The default is RLE, or macrocell if the RLE would be huge.
#[wasm_bindgen]
pub fn write(macrocell: &[u8], format: Option<String>) -> Outcome<Saved> {
    let document = read_snapshot(macrocell)?;
    Saved::of(&document, format.map_or(Ok(Format::suited_to(document.pattern())), |name| name.parse())?)
}

/// Encodes a snapshot for a link, and returns a key and its value: `pattern` and a name for a built-in, or else `data` and
/// the shorter of two gzipped files in base64.
#[wasm_bindgen]
pub fn link(macrocell: &[u8]) -> Outcome<Vec<String>> {
    let document = read_snapshot(macrocell)?;
    let is_same = |builtin: Document| builtin.pattern() == document.pattern() && builtin.name() == document.name();
    if let Some(builtin) = Builtin::all().iter().find(|builtin| is_same(builtin.document())) {
        return Ok(vec!["pattern".into(), builtin.name().into()]);
    }
    let longest = LONGEST_LINK / 4 * 3;
    let as_tree = packed(&document, Format::Macrocell, longest);
    let shortest = packed(&document, Format::suited_to(document.pattern()), as_tree.as_ref().map_or(longest, Vec::len));
    Ok(vec!["data".into(), BASE64_URL_SAFE_NO_PAD.encode(shortest.or(as_tree)?)])
}

/// Returns a gzipped file, unless it would have more than `limit` bytes.
fn packed(document: &Document, format: Format, limit: usize) -> life::Result<Vec<u8>> {
    let buffer = Buffer::with_limit(limit, "the pattern is too large for a link; save it as a file");
    let mut packer = GzEncoder::new(buffer.clone(), Compression::best());
    document.write(&mut packer, format)?;
    packer.finish()?;
    Ok(buffer.take())
}
