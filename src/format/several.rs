//! Reads a stream of many small patterns, such as another program prints.

use super::apgcode;
use super::detect::by_first_line;
use super::document::Document;
use super::read::read_text;
use super::reading::options::ReadOptions;
use super::reading::text::after_key;
use crate::error::{Error, Result};
use std::io::Read;

/// Reads patterns that follow each other. Each is RLE up to its `!`, with or without a header, or an apgcode. Remarks after
/// a `!` are skipped. Text in any other format is one pattern. An error names the pattern by its number, from 0.
///
/// ```
/// let text = "x = 3, y = 1\n3o! a blinker\nxq4_153\n2o$2o! bo$2bo$3o!";
/// assert_eq!(life::format::read_several(text.as_bytes(), &Default::default())?.len(), 4);
/// # Ok::<(), life::Error>(())
/// ```
pub fn read_several(input: impl Read, options: &ReadOptions) -> Result<Vec<Document>> {
    let text = read_text(input)?.replace("\r\n", "\n").replace('\r', "\n");
    let (allowance, mut bytes) = (options.allowance(), text.len() as u64);
    let mut documents = Vec::new();
    for piece in pieces(&text)? {
        let located = |error| match error {
            Error::Syntax(fault) => {
                let above = &text[..piece.as_ptr().addr() - text.as_ptr().addr()];
                Error::Syntax(fault.below(above.matches('\n').count()).into())
            }
            other => other,
        };
        let about = |error: Error| located(error).about(format_args!("pattern {}", documents.len()));
        let document = Document::read(piece.as_bytes(), options).map_err(about)?;
        bytes += document.pattern().bytes() + 2 * size_of::<Document>() as u64;
        documents.push(document);
        allowance.check_memory(bytes)?;
    }
    Ok(documents)
}

/// Splits a text, whose lines end in LF, into the texts of its patterns.
fn pieces(text: &str) -> Result<Vec<&str>> {
    let first = after_comments(text);
    if !starts_rle(first) && !apgcode::looks_like(first_word(first)) {
        if text.lines().filter_map(by_first_line).count() > 1 {
            return Err(Error::Invalid(
                "only RLE and apgcodes can follow each other; convert each pattern to RLE".into(),
            ));
        }
        return Ok(Some(text).into_iter().filter(|_| !first.is_empty()).collect());
    }
    let (mut pieces, mut rest, mut may_be_remark) = (Vec::new(), text, false);
    while let cells = after_comments(rest)
        && !cells.is_empty()
    {
        let (word, comments) = (first_word(cells), rest.len() - cells.len());
        if apgcode::looks_like(word) {
            pieces.push(word);
            (rest, may_be_remark) = (&cells[word.len()..], false);
        } else if may_be_remark && !starts_rle(cells) {
            rest = after_line(cells);
        } else {
            let (piece, after) = rest.split_at(comments + rle_length(cells));
            pieces.push(piece);
            (rest, may_be_remark) = (after, true);
        }
    }
    Ok(pieces)
}

fn first_word(text: &str) -> &str {
    text.split_whitespace().next().unwrap_or_default()
}

fn after_line(text: &str) -> &str {
    text.split_once('\n').map_or("", |(_, rest)| rest)
}

fn after_comments(mut text: &str) -> &str {
    while text.trim_start().starts_with('#') {
        text = after_line(text.trim_start());
    }
    text.trim_start()
}

/// Returns whether a text starts with an RLE header, or with a word that is runs and cannot be prose or a plaintext comment.
fn starts_rle(text: &str) -> bool {
    let word = first_word(text);
    let has_counted_run = word.as_bytes().windows(2).any(|pair| matches!(pair, [b'0'..=b'9', b'b' | b'o']));
    after_key(text, "x").is_some() || !word.starts_with('!') && (word.contains(['$', '!']) || has_counted_run)
}

/// Returns the length of RLE up to the first `!` that is not in a comment, or of all the text if it is cut off.
fn rle_length(text: &str) -> usize {
    let mut length = 0;
    for part in text.split_inclusive(['\n', '!']) {
        let line = &text[text[..length].rfind('\n').map_or(0, |at| at + 1)..];
        length += part.len();
        if part.ends_with('!') && !line.trim_start().starts_with('#') {
            break;
        }
    }
    length
}
