//! Detects a file's format from its text. The file's name is never consulted.

use super::kind::Format;
use super::plaintext::Lines;
use super::reading::rule_file::rle_header;
use super::reading::text::{Text, after_prefix, starts_with_letter};
use super::{apgcode, numpy};
use crate::error::{Error, Result};

/// Returns the format if the first line declares macrocell, Life 1.05 or Life 1.06.
pub(super) fn by_first_line(first_line: &str) -> Option<Format> {
    if after_prefix(first_line, "[m2]").is_some() {
        return Some(Format::Macrocell);
    }
    match after_prefix(first_line, "#life")?.trim_start().get(..4)? {
        "1.02" | "1.03" | "1.04" | "1.05" => Some(Format::Life105),
        "1.06" => Some(Format::Life106),
        _ => None,
    }
}

/// Detects the format of a text. `may_have_states` says that the caller's rule may have more than two states, so that
/// state letters are accepted in an RLE without a header.
pub(super) fn detect(text: Text<'_>, may_have_states: bool) -> Result<Format> {
    let Some(first) = text.lines().next() else {
        return Err(Error::Invalid("there is no pattern: the text is empty".into()));
    };
    let starts = |prefix: &str| after_prefix(first, prefix).is_some();
    if let Some(format) = by_first_line(first) {
        return Ok(format);
    }
    match first {
        _ if (starts("[") || starts("array(")) && numpy::looks_printed(text.body.trim()) => Ok(Format::NumPy),
        _ if starts("[") => Ok(Format::Json),
        _ if starts("#mcell") => Ok(Format::MCell),
        _ if rle_header(text).is_some() => Ok(Format::Rle),
        _ if starts("@rule") => {
            Err(text.error(first, "this is a rule table, not a pattern; give its name as the rule"))
        }
        _ => detect_bare(text, may_have_states),
    }
}

/// Tells apart the formats that need no header.
fn detect_bare(text: Text<'_>, may_have_states: bool) -> Result<Format> {
    // Scripts parse such lines by the million, and no other format has both a `$` and a final `!`.
    let is_only_runs = |runs: &str| runs.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'b' | b'o' | b'$'));
    if text.body.trim_end().strip_suffix('!').is_some_and(|runs| is_only_runs(runs) && runs.contains('$')) {
        return Ok(Format::Rle);
    }
    let lines = Lines::of(text);
    let rows = lines.filled();
    let Some(first) = rows.clone().next() else {
        return Err(Error::Invalid("there is no pattern: the text has only comments".into()));
    };
    if apgcode::looks_like(first) && rows.clone().nth(1).is_none() {
        return Ok(Format::Apgcode);
    }
    if lines.has_states() {
        return Ok(Format::Plaintext);
    }
    let is_pair = |row: &str| row.split_whitespace().map(|word| word.parse::<i64>().is_ok()).eq([true; 2]);
    let is_list = text.lines().filter(|line| !line.starts_with('#')).all(is_pair);
    // Xlife starts a list of coordinates with `#R` if they are relative, and with `#A` if not.
    if is_list && text.lines().any(|line| matches!(line, "#R" | "#A")) {
        return Ok(Format::Life106);
    }
    if let Some(size) = lines.size_line().filter(|_| !is_list) {
        return Err(text.error(size, "this line looks like the size of the board, not like a row; delete it"));
    }
    let Some(not_plaintext) = lines.first_stray() else {
        let has_blocks = text.lines().filter_map(|line| after_prefix(line, "#p")).any(|rest| !starts_with_letter(rest));
        return Ok(if has_blocks { Format::Life105 } else { Format::Plaintext });
    };
    if is_list {
        return Err(text.error(first, "this looks like a list of coordinates; put `#Life 1.06` on a line above it"));
    }
    let is_state = |c: char| matches!(c, '.' | 'A'..='X' | 'p'..='y');
    let is_run = |c: char| c.is_ascii_digit() || c.is_whitespace() || c == '$';
    let is_rle = |c: char| is_run(c) || "boBO".contains(c) || may_have_states && is_state(c);
    let has_states = |cells: &str| cells.contains('$') && cells.chars().all(|c| is_run(c) || is_state(c));
    let ends_at_once = |stray: &str| stray.as_ptr() < first.as_ptr();
    match text.lines().filter(|line| !line.starts_with('#')).find_map(|line| first_stray(line, is_rle)) {
        None => Ok(Format::Rle),
        Some(stray) if stray.starts_with('!') && !ends_at_once(stray) => Ok(Format::Rle),
        Some(not_rle) if first.strip_suffix('!').is_some_and(has_states) => {
            Err(text.error(not_rle, "this looks like RLE with more than two states; give its rule"))
        }
        Some(not_rle) => {
            let furthest = std::cmp::max_by_key(not_plaintext, not_rle, |stray| stray.as_ptr());
            Err(text.stray_in_any_format(
                furthest,
                "a pattern: RLE, plaintext, macrocell, Life 1.05 or 1.06, a JSON matrix or an apgcode",
            ))
        }
    }
}

/// Returns the rest of `line` from its first character that is not allowed, if there is one.
fn first_stray(line: &str, is_allowed: impl Fn(char) -> bool) -> Option<&str> {
    line.find(|c| !is_allowed(c)).map(|at| &line[at..])
}
