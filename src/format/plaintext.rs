//! Rows of `.` and `O`, or of `0` and `1` with or without separators.

use super::document::Document;
use super::draft::Draft;
use super::kind::Format;
use super::listing::{self, Spelling};
use super::text::Text;
use crate::error::Result;
use crate::geometry::{Area, Rect};
use crate::pattern::assemble::Rows;
use std::io::Write;

const DEAD: [char; 2] = ['.', '0'];
const ALIVE: [char; 4] = ['O', 'o', '*', '1'];
/// What spreadsheets put between cells. A space may be a separator or a dead cell.
const DELIMITERS: [char; 3] = [',', ';', '\t'];

pub(super) fn is_allowed(c: char) -> bool {
    is_cell(c) || c == ' ' || DELIMITERS.contains(&c)
}

fn is_cell(c: char) -> bool {
    DEAD.contains(&c) || ALIVE.contains(&c)
}

pub(super) fn read(text: Text<'_>, draft: &mut Draft<'_>) -> Result<()> {
    let is_comment = |line: &&str| line.trim_start().starts_with(['#', '!']);
    text.lines().filter(is_comment).for_each(|line| draft.remark(line));
    let rows = text.body.trim_end().lines().filter(|line| !is_comment(line)).map(str::trim_end);
    let filled = rows.clone().filter(|row| !row.is_empty());
    let indent =
        filled.clone().map(|row| row.bytes().take_while(|byte| b" \t".contains(byte)).count()).min().unwrap_or(0);
    let is_spaced =
        |row: &str| !row.as_bytes().windows(2).any(|pair| is_cell(pair[0].into()) && is_cell(pair[1].into()));
    let separated = filled.clone().all(is_spaced)
        && filled.clone().any(|row| row.contains(DEAD) || row.trim_start().contains(DELIMITERS));

    if let Some(decimal) = filled.clone().find_map(decimal_number) {
        return Err(text.error(decimal, "this looks like a decimal number; write cells as 0 and 1, without a point"));
    } else if let Some(row) = text.lines().find(|line| is_row_in_disguise(line, filled.clone())) {
        return Err(
            text.error(row, "this looks like a row, but `#` starts a comment; write `O` or `1` for a live cell")
        );
    } else if !separated && filled.clone().any(|row| row.contains("1 ")) {
        draft
            .warnings
            .push("the spaces between the 1s are read as dead cells; if they separate cells, use commas".into());
    }

    let (mut cells, mut size) = (Rows::within(draft.memory), [0, 0]);
    for (y, row) in (0..).zip(rows).filter(|row| !row.1.is_empty()) {
        let (row, mut x, mut awaits_cell) = (&row[indent..], 0, true);
        for (at, c) in row.char_indices() {
            if !is_allowed(c) || DELIMITERS.contains(&c) && !separated {
                return Err(text.stray(&row[at..], "a cell; put a separator between all cells or between none"));
            } else if DELIMITERS.contains(&c)
                && std::mem::replace(&mut awaits_cell, true)
                && row[at..].contains(is_cell)
            {
                return Err(text.error(&row[at..], "this field is empty; write 0 for a dead cell"));
            } else if ALIVE.contains(&c) {
                cells.add([x, y], 1)?;
            }
            if is_cell(c) || !separated {
                (x, awaits_cell) = (x + 1, false);
            }
        }
        size = [size[0].max(x), y + 1];
    }
    (draft.tree, draft.rectangle) = (cells.finish()?, Area::sized([0, 0], size).to_rect());
    Ok(())
}

/// Where a row has a field like `1.0` beside other fields.
fn decimal_number(row: &str) -> Option<&str> {
    let fields = row.split(|c| c == ' ' || DELIMITERS.contains(&c)).filter(|field| !field.is_empty());
    fields.clone().nth(1).and(fields.into_iter().find(|field| field.starts_with("0.") || field.starts_with("1.")))
}

/// Whether a line that starts with `#` has the shape of the rows: cells drawn with `#`, or a
/// spreadsheet's `#DIV/0!` in the first field.
fn is_row_in_disguise<'a>(line: &str, mut rows: impl Iterator<Item = &'a str>) -> bool {
    let is_drawing = line.chars().all(|c| c == '#' || c == '.');
    let ends_in_cells =
        line.split(DELIMITERS).skip(1).all(|field| matches!(field.trim(), "0" | "1")) && line.contains(DELIMITERS);
    line.starts_with('#')
        && (ends_in_cells
            || is_drawing && (line.contains('.') || rows.next().is_some_and(|row| row.trim().len() == line.len())))
}

pub(super) fn write(document: &Document, output: &mut dyn Write) -> Result<()> {
    let spelling = Spelling { dead: b'.', alive: b'O', between_cells: "", between_rows: "\n" };
    let remarks = |output: &mut dyn Write| document.write_remarks(output, "!Name:", "!");
    let frame = document.pattern().bounding_box().unwrap_or_else(Rect::origin);
    listing::write_matrix(document.pattern(), &frame, Format::Plaintext, &spelling, output, remarks)?;
    Ok(writeln!(output)?)
}
