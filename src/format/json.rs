//! A JSON array of rows of 0 and 1. It is read as a stream: a tree of values would take 30 times
//! the memory of the text.

use super::draft::Draft;
use super::listing::{self, Spelling};
use super::text::Text;
use super::{Document, Format};
use crate::error::Result;
use crate::geometry::Area;
use crate::pattern::assemble::Rows;
use std::io::Write;

struct Cursor<'a> {
    text: Text<'a>,
    rest: &'a str,
}

impl Cursor<'_> {
    fn takes(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    /// Reads an array by calling `element` with each index, and returns its length.
    fn array(&mut self, mut element: impl FnMut(&mut Self, i64) -> Result<()>) -> Result<i64> {
        if !self.takes("[") {
            return Err(self.text.stray(self.rest, "`[`: a matrix is an array of rows, like [[0,1],[1,0]]"));
        }
        let mut length = 0;
        while !self.takes("]") {
            if length > 0 && !self.takes(",") {
                return Err(self.text.stray(self.rest, "`,` or `]`"));
            }
            element(self, length)?;
            length += 1;
        }
        Ok(length)
    }
}

pub(super) fn read(text: Text<'_>, draft: &mut Draft<'_>) -> Result<()> {
    let mut cursor = Cursor { text, rest: text.body.trim_end() };
    let (mut cells, mut width) = (Rows::within(draft.memory), 0);
    let height = cursor.array(|cursor, y| {
        let length = cursor.array(|cursor, x| {
            match ["0", "1", "false", "true"].iter().position(|token| cursor.takes(token)) {
                Some(value) if value % 2 == 1 => cells.add([x, y], 1),
                Some(_) => Ok(()),
                None => Err(text.stray(cursor.rest, "0, 1, false or true")),
            }
        })?;
        width = width.max(length);
        Ok(())
    })?;
    if !cursor.rest.is_empty() {
        return Err(text.stray(cursor.rest.trim_start(), "nothing after the matrix"));
    }
    (draft.tree, draft.rectangle) = (cells.finish()?, Area::sized([0, 0], [width, height]).to_rect());
    Ok(())
}

pub(super) fn write(document: &Document, output: &mut dyn Write) -> Result<()> {
    let pattern = document.pattern();
    let Some(frame) = pattern.grid().and_then(|grid| grid.rect()).or_else(|| pattern.bounding_box()) else {
        return Ok(writeln!(output, "[]")?);
    };
    let spelling = Spelling { dead: b'0', alive: b'1', between_cells: ",", between_rows: "],[" };
    listing::write_matrix(pattern, &frame, Format::Json, &spelling, output, |output| Ok(write!(output, "[[")?))?;
    Ok(writeln!(output, "]]")?)
}
