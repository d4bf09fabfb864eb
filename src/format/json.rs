//! Reads and writes a JSON array of rows of 0 and 1. Reading is streamed: a tree of values would take 30 times the
//! memory of the text.

use super::document::Document;
use super::kind::Format;
use super::reading::builder::DocumentBuilder;
use super::reading::text::Text;
use super::table::{Matrix, cell_of, state_of};
use super::writing::listing::{self, Spelling};
use crate::error::{Error, Result};
use serde::de::{self, DeserializeSeed, Deserializer, SeqAccess, Unexpected, Visitor};
use std::borrow::Cow;
use std::fmt;
use std::io::Write;
use std::iter::repeat_n;

pub(super) fn read(text: Text<'_>, builder: &mut DocumentBuilder<'_>) -> Result<()> {
    let json = text.body.trim();
    let mut rows = JsonRows { matrix: Matrix::new(builder)?, matrix_error: None };
    let plain = with_plain_spaces(json);
    let mut deserializer = serde_json::Deserializer::from_str(&plain);
    if let Err(fault) = deserializer.deserialize_seq(&mut rows).and_then(|()| deserializer.end()) {
        return Err(rows.matrix_error.unwrap_or_else(|| syntax_error(text, json, &fault)));
    }
    rows.matrix.warn_of_short_row(builder);
    rows.matrix.finish(builder)
}

/// Replaces the whitespace that JSON does not allow, but pasted text has, with ASCII spaces. Byte offsets are kept.
fn with_plain_spaces(json: &str) -> Cow<'_, str> {
    let is_odd_space = |c: char| c.is_whitespace() && !matches!(c, ' ' | '\t' | '\n' | '\r');
    if !json.contains(is_odd_space) {
        return json.into();
    }
    let spelt = |c: char| if is_odd_space(c) { repeat_n(' ', c.len_utf8()) } else { repeat_n(c, 1) };
    json.chars().flat_map(spelt).collect()
}

/// Converts a serde error to one that points into `text`. serde counts lines within `json`, but the user counts them in
/// the whole file.
fn syntax_error(text: Text<'_>, json: &str, fault: &serde_json::Error) -> Error {
    let line = json.lines().nth(fault.line().saturating_sub(1)).unwrap_or(text.end());
    let place = &line[line.floor_char_boundary(fault.column().saturating_sub(1))..];
    let message = fault.to_string();
    let reason = message.rsplit_once(" at line ").map_or(&*message, |(reason, _place)| reason);
    // serde quotes a stray string in full.
    let reason: String = reason.chars().take(LONGEST_REASON).collect();
    text.error(place, format!("{reason}; a matrix is an array of rows, like [[0,1],[1,0]]"))
}

/// The most characters kept of a serde message: enough for any message that does not quote the input.
const LONGEST_REASON: usize = 100;

/// The serde visitor for the outer array, which collects the rows.
struct JsonRows {
    matrix: Matrix,
    /// The error with which `matrix` refused a cell, kept here because serde's error type cannot carry it.
    matrix_error: Option<Error>,
}

impl<'de> Visitor<'de> for &mut JsonRows {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an array of rows")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut rows: A) -> Result<(), A::Error> {
        while rows.next_element_seed(NextRow(self))?.is_some() {
            self.matrix.end_row();
        }
        Ok(())
    }
}

/// The serde visitor for one row, which appends its cells to the matrix.
struct NextRow<'a>(&'a mut JsonRows);

impl<'de> DeserializeSeed<'de> for NextRow<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de> Visitor<'de> for NextRow<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a row")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut row: A) -> Result<(), A::Error> {
        let Self(rows) = self;
        while let Some(state) = row.next_element_seed(NextCell)? {
            if let Err(matrix_error) = rows.matrix.push(state, 1) {
                rows.matrix_error = Some(matrix_error);
                return Err(de::Error::custom("the cells were refused"));
            }
        }
        Ok(())
    }
}

/// The serde visitor for one cell, which yields its state.
struct NextCell;

impl<'de> DeserializeSeed<'de> for NextCell {
    type Value = u8;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<u8, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl Visitor<'_> for NextCell {
    type Value = u8;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("0, 1, false, true or a higher state")
    }

    fn visit_bool<E: de::Error>(self, is_alive: bool) -> Result<u8, E> {
        Ok(is_alive.into())
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<u8, E> {
        state_of(number).ok_or_else(|| E::invalid_value(Unexpected::Float(number), &self))
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<u8, E> {
        number.try_into().map_err(|_| E::invalid_value(Unexpected::Unsigned(number), &self))
    }

    fn visit_str<E: de::Error>(self, field: &str) -> Result<u8, E> {
        cell_of(field.trim()).ok_or_else(|| E::invalid_value(Unexpected::Str(field), &self))
    }
}

pub(super) fn write(document: &Document, output: &mut dyn Write) -> Result<()> {
    let pattern = document.pattern();
    let Some(frame) = pattern.extent() else {
        return Ok(writeln!(output, "[]")?);
    };
    let spelling = Spelling { dead: b'0', alive: b'1', between_cells: ",", between_rows: "],[" };
    listing::write_matrix(pattern, &frame, Format::Json, &spelling, output, |output| Ok(write!(output, "[[")?))?;
    Ok(writeln!(output, "]]")?)
}
