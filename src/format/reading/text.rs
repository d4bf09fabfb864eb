//! The part of a file's text that holds the pattern, and errors that point into it.

use crate::error::{Error, ErrorKind, Result, SyntaxError, quoted};
use crate::limits::{MAX_COORDINATE, MAX_DIGITS};
use num_bigint::BigInt;

/// A view of a file's text that can turn any slice of it into an error with a line and a column.
#[derive(Clone, Copy)]
pub(crate) struct Text<'a> {
    /// The text that error positions are counted in: a file, or one piece of it.
    whole: &'a str,
    /// How many lines of the file come before `whole`.
    lines_above: usize,
    /// The slice of `whole` that is to be parsed. `unwrapped` leaves out blank lines at its start.
    pub body: &'a str,
}

impl<'a> Text<'a> {
    /// Wraps a piece of a file that has `lines_above` lines before it.
    pub fn piece(whole: &'a str, lines_above: usize) -> Self {
        Self { whole, lines_above, body: whole }
    }

    /// Finds the pattern within forum tags, a Markdown fence or quotation marks, if there are any.
    pub fn unwrapped(whole: &'a str) -> Result<Self> {
        let start = whole.trim_start();
        if start.starts_with('<') {
            let advice = "this is a web page, not a pattern; download the raw file, or copy the pattern's text";
            return Err(Self::piece(whole, 0).error(start, advice));
        }
        let wrapped = [between(whole, "[code]", "[/code]"), between(whole, "```", "```").map(without_language)];
        let body = wrapped.into_iter().flatten().min_by_key(|inside| inside.as_ptr()).unwrap_or(whole);
        let body = rle_in_quotation_marks(body).unwrap_or(body);
        let blank = &body[..body.len() - body.trim_start().len()];
        Ok(Self { whole, lines_above: 0, body: &body[blank.rfind('\n').map_or(0, |end| end + 1)..] })
    }

    /// Returns the lines that are not blank, trimmed.
    pub fn lines(self) -> impl Iterator<Item = &'a str> + Clone {
        self.body.lines().map(str::trim).filter(|line| !line.is_empty())
    }

    /// Returns the text after `part`, which must be a slice of the body.
    pub fn after(self, part: &str) -> Self {
        Self { body: &self.body[part.as_ptr().addr() + part.len() - self.body.as_ptr().addr()..], ..self }
    }

    /// Returns the text before `part`, which must be a slice of the body.
    pub fn before(self, part: &str) -> Self {
        Self { body: &self.body[..part.as_ptr().addr() - self.body.as_ptr().addr()], ..self }
    }

    /// Returns the empty slice after the last character that is not blank, as a place for errors.
    pub fn end(self) -> &'a str {
        &self.body[self.body.trim_end().len()..]
    }

    /// Makes a syntax error at the start of `place`, which must be a slice of this text.
    pub fn error(self, place: &str, message: impl AsRef<str>) -> Error {
        Error::Syntax(self.fault(place, message.as_ref()))
    }

    /// Makes an "unexpected character" error for the first character of `place`.
    pub fn stray(self, place: &str, expected: &str) -> Error {
        self.error(place, stray_message(place, expected))
    }

    /// Makes an "unexpected character" error of kind `NotAPattern`, for text that is in no known format.
    pub fn stray_in_any_format(self, place: &str, expected: &str) -> Error {
        let mut fault = self.fault(place, &stray_message(place, expected));
        fault.kind = ErrorKind::NotAPattern;
        Error::Syntax(fault)
    }

    fn fault(self, place: &str, message: &str) -> Box<SyntaxError> {
        let offset = place.as_ptr().addr() - self.whole.as_ptr().addr();
        Box::new(SyntaxError::at(self.whole, offset, message).below(self.lines_above))
    }

    pub fn integer(self, word: &str) -> Result<BigInt> {
        let digits = word.strip_prefix(['-', '+']).unwrap_or(word);
        if digits.len() > MAX_DIGITS {
            return Err(self.error(word, format!("a number can have at most {MAX_DIGITS} digits")));
        }
        let number = digits.bytes().all(|byte| byte.is_ascii_digit()).then(|| word.parse().ok());
        number.flatten().ok_or_else(|| self.error(word, format!("expected a whole number, not {}", quoted(word))))
    }

    pub fn coordinate(self, word: &str) -> Result<i64> {
        match word.parse::<i64>() {
            Ok(at) if at.unsigned_abs() <= MAX_COORDINATE as u64 => Ok(at),
            _ => self
                .integer(word)
                .and(Err(self.error(word, "a coordinate can be at most 2^62 here; macrocell has no such limit"))),
        }
    }
}

/// Turns the `>` that mail and Markdown put before quoted lines into spaces, so that all else keeps its column.
pub(crate) fn unquoted(text: String) -> String {
    if !text.contains('>') {
        return text;
    }
    let mut bytes = text.into_bytes();
    for line in bytes.split_mut(|&byte| byte == b'\n') {
        line.iter_mut().take_while(|byte| b"> ".contains(byte)).for_each(|byte| *byte = b' ');
    }
    String::from_utf8(bytes).expect("only whole characters were replaced")
}

/// Returns the RLE within quotation marks, as when a string has been copied from a program.
fn rle_in_quotation_marks(text: &str) -> Option<&str> {
    const MARKS: [char; 5] = ['"', '\'', '`', '\u{201c}', '\u{201d}'];
    let inside = text.trim().strip_prefix(MARKS)?.strip_suffix(MARKS)?.trim_matches(MARKS);
    inside.trim_end().ends_with('!').then_some(inside)
}

fn stray_message(place: &str, expected: &str) -> String {
    let character = place.chars().next().map_or("the end of the text".into(), |c| quoted(&c.to_string()));
    format!("{character} does not belong here; expected {expected}")
}

/// Returns whether `text` starts with a letter, which tells the comment `#Puffer` from `#P 1 2`. An invalid byte
/// counts, since it was most likely an accented letter.
pub(crate) fn starts_with_letter(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphabetic() || c == char::REPLACEMENT_CHARACTER)
}

/// Returns whether `c` separates the words of a header or an array.
pub(crate) fn is_gap(c: char) -> bool {
    c.is_whitespace() || c == ','
}

/// Strips `prefix` from `text`, ignoring ASCII case.
pub(crate) fn after_prefix<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    text.split_at_checked(prefix.len()).filter(|parts| parts.0.eq_ignore_ascii_case(prefix)).map(|parts| parts.1)
}

/// Returns the text after the `=` if `text` starts with `key =`, in any case and with any spacing.
pub(crate) fn after_key<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    Some(after_prefix(text.trim_start(), key)?.trim_start().strip_prefix('=')?.trim_start())
}

/// Returns the text within the first pair of tags. An opening tag on a comment line is ignored.
fn between<'a>(text: &'a str, open: &str, close: &str) -> Option<&'a str> {
    let find = |text: &str, tag: &str| {
        text.match_indices(tag.chars().next()?)
            .map(|found| found.0)
            .find(|&at| after_prefix(&text[at..], tag).is_some())
    };
    let mut rest = text;
    loop {
        let (before, tagged) = rest.split_at(find(rest, open)?);
        if !before.rsplit('\n').next()?.trim_start().starts_with(['#', '!']) {
            let inside = &tagged[open.len()..];
            return Some(&inside[..find(inside, close)?]);
        }
        rest = tagged.split_once('\n')?.1;
    }
}

/// Drops the language name, such as `rle`, from the first line of a Markdown code block.
fn without_language(fenced: &str) -> &str {
    let is_language = |word: &str| {
        word.chars().all(|c| c.is_ascii_alphanumeric())
            && !word.chars().all(|c| "bBoO".contains(c) || c.is_ascii_digit())
    };
    fenced.split_once('\n').filter(|lines| is_language(lines.0.trim())).map_or(fenced, |lines| lines.1)
}
