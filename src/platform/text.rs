//! Decodes the bytes of a text file into a string.

use encoding_rs::UTF_8;

/// Decodes text in the encoding that its byte order mark gives, or else as UTF-8. An invalid byte becomes U+FFFD.
/// Returns `None` if the system cannot hold the text.
#[cfg(not(target_family = "wasm"))]
pub(crate) fn decode_text(bytes: &[u8]) -> Option<String> {
    let (text, _encoding, _had_bad_bytes) = UTF_8.decode(bytes);
    Some(text.into_owned())
}

/// Decodes text as the native version does, but with the browser's own decoder. The tables of `encoding_rs` would be a
/// tenth of the download.
#[cfg(target_family = "wasm")]
pub(crate) fn decode_text(bytes: &[u8]) -> Option<String> {
    let encoding = encoding_rs::Encoding::for_bom(bytes).map_or(UTF_8, |(encoding, _)| encoding);
    web_sys::TextDecoder::new_with_label(encoding.name()).ok()?.decode_with_u8_array(bytes).ok()
}
