//! Any bytes are refused with a clean message, or read as a pattern that survives being saved.
#![no_main]

use life::format::{Document, Format, ReadOptions};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let options = ReadOptions::default().with_memory(64 << 20);
    let options = if bytes.len().is_multiple_of(2) { options.with_all_states() } else { options };
    let document = match Document::read(bytes, &options) {
        Ok(document) => document,
        Err(error) => return assert!(!error.to_string().contains(|c: char| c.is_control() && c != '\n')),
    };
    let is_small = document.pattern().population() < 100_000u32.into();
    for format in [Format::Macrocell, Format::Rle].into_iter().take(1 + usize::from(is_small)) {
        let mut saved = Vec::new();
        if document.write(&mut saved, format).is_ok() {
            assert_eq!(Document::read(&saved[..], &options).unwrap().pattern(), document.pattern());
        }
    }
});
