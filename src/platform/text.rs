//! From bytes to text.

use encoding_rs::UTF_8;

/// As its BOM says, and else as UTF-8. A bad byte becomes U+FFFD. `None` if the system cannot hold the text.
#[cfg(not(target_family = "wasm"))]
pub(crate) fn decode_text(bytes: &[u8]) -> Option<String> {
    let (text, _encoding, _had_bad_bytes) = UTF_8.decode(bytes);
    Some(text.into_owned())
}

/// The browser has the same decoder, and the crate's would bring along a tenth of the download in tables.
#[cfg(target_family = "wasm")]
pub(crate) fn decode_text(bytes: &[u8]) -> Option<String> {
    let encoding = encoding_rs::Encoding::for_bom(bytes).map_or(UTF_8, |(encoding, _)| encoding);
    web_sys::TextDecoder::new_with_label(encoding.name()).ok()?.decode_with_u8_array(bytes).ok()
}
