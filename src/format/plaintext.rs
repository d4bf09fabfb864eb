//! Rows of cells without a header: a `board` with a character for each cell, or a `table` with separators.

use super::document::Document;
use super::kind::Format;
use super::reading::builder::DocumentBuilder;
use super::reading::text::Text;
use super::table::{DELIMITERS, FIRM_DELIMITERS, cell_of};
use super::writing::listing::{self, Spelling};
use super::{board, table};
use crate::error::Result;
use crate::geometry::Rect;
use std::io::Write;

/// The lines of a text, classified as rows of cells or as comments.
#[derive(Clone, Copy)]
pub(super) struct Lines<'a> {
    text: Text<'a>,
    /// Whether `#` draws the live cells, so that a line of it is no comment.
    has_hashes_as_cells: bool,
}

/// Returns whether a line has only `#`, `.` and delimiters, so that it could be a row in which `#` is alive.
fn is_drawn_with_hashes(line: &str) -> bool {
    line.bytes().all(|byte| b"#. ,;\t".contains(&byte))
}

/// Returns whether a line speaks to another program: Excel's `sep=,`, or dblife's cursor moves such as `8k28h@!`.
fn is_directive(line: &str) -> bool {
    let is_move = |c: char| c.is_ascii_digit() || "hjkl".contains(c);
    line.trim_matches('"').strip_prefix("sep=").is_some_and(|rest| rest.len() <= 1)
        || line.trim_end().strip_suffix("@!").is_some_and(|moves| moves.chars().all(is_move))
}

/// Splits a row at every delimiter, and returns the non-empty fields without their quotes.
fn fields(row: &str) -> impl Iterator<Item = &str> + Clone {
    row.split(DELIMITERS).map(|field| field.trim_matches('"')).filter(|field| !field.is_empty())
}

impl<'a> Lines<'a> {
    pub fn of(text: Text<'a>) -> Self {
        let mut others = text.lines().filter(|line| !line.starts_with(['#', '!'])).peekable();
        let is_all_drawing = text.lines().all(|line| line.starts_with('!') || is_drawn_with_hashes(line));
        let has_hashes_as_cells = is_all_drawing || others.peek().is_some() && others.all(is_drawn_with_hashes);
        Self { text, has_hashes_as_cells }
    }

    fn is_comment(self, line: &str) -> bool {
        let line = line.trim_start();
        is_directive(line)
            || line.starts_with('!')
            || line.starts_with('#') && !(self.has_hashes_as_cells && is_drawn_with_hashes(line))
    }

    /// Returns the lines that are neither blank nor comments, trimmed.
    pub fn filled(self) -> impl Iterator<Item = &'a str> + Clone {
        self.text.lines().filter(move |line| !self.is_comment(line))
    }

    /// Returns the rest of a row from the first character that no kind of plaintext allows, if there is one.
    pub fn first_stray(self) -> Option<&'a str> {
        if self.has_numbers() || board::has_counts(self.text, self.filled()) || board::is_wireworld(self.filled()) {
            return None;
        }
        let is_allowed =
            |c: char| board::is_cell(c) && (c != '#' || self.has_hashes_as_cells) || DELIMITERS.contains(&c);
        self.filled().find_map(|row| row.find(|c| !is_allowed(c)).map(|at| &row[at..]))
    }

    /// Returns whether the first row is that of a table with fields longer than a character: `"1"`, `1.0` or `True`.
    fn has_numbers(self) -> bool {
        self.has_states()
            || self.filled().next().is_some_and(|row| {
                let is_spelt_out = row.contains('"') || fields(row).any(|field| field.len() > 1);
                // `1.` and `0.0` could be boards, but not in several columns.
                let is_no_board = fields(row).nth(1).is_some() || row.contains(['"', 'e', 'E']);
                let is_cell =
                    |field: &str| cell_of(field).is_some_and(|state| state <= 1 || field.contains(['.', 'e', 'E']));
                is_spelt_out && is_no_board && fields(row).all(is_cell)
            })
    }

    /// Returns whether the rows are a table of states, of which some are above 1. The first must have three columns or
    /// more, since two are more likely to be coordinates or the size of a board.
    pub fn has_states(self) -> bool {
        let states = || self.filled().flat_map(fields).map(cell_of);
        let is_wide = self.filled().next().is_some_and(|row| fields(row).nth(2).is_some());
        is_wide && states().all(|state| state.is_some()) && states().any(|state| state > Some(1))
    }

    /// Whether separators stand between all cells. Spaces alone may be dead cells.
    fn is_separated(self) -> bool {
        self.filled().all(|row| fields(row).all(|field| field.len() == 1))
            && self.filled().any(|row| row.contains(['.', '0', ',', ';', '\t']))
    }

    /// Returns the first row if it is not cells but the size of the board below it, as in `10 10`.
    pub fn size_line(self) -> Option<&'a str> {
        let mut rows = self.filled();
        let (first, second) = (rows.next()?, rows.next()?);
        let numbers: Vec<usize> = fields(first)
            .flat_map(|field| field.split('x'))
            .take(3)
            .map(|field| field.parse().ok())
            .collect::<Option<_>>()?;
        let is_board = |row: &str| row.chars().all(|c| board::is_cell(c) || DELIMITERS.contains(&c));
        let is_like_the_rest = first.len() == second.len() && fields(first).count() == fields(second).count();
        let could_be_cells = is_board(first) && !first.contains('x') && (is_like_the_rest || first.starts_with('0'));
        let is_size = match numbers[..] {
            [side] => !is_board(first) || side == rows.clone().count() + 1,
            // Rows of only 1s and spaces look like numbers too.
            [_, _] => first.contains(|c| c != '1' && c != ' ') || self.filled().any(|row| row.contains(['0', '.'])),
            _ => false,
        };
        (is_size && numbers.iter().any(|&number| number > 1) && !could_be_cells && is_board(second)).then_some(first)
    }

    /// Returns the first line that starts with `#` and could be either a comment or a row.
    fn ambiguous_line(self) -> Option<&'a str> {
        let width = self.filled().map(str::len).max();
        let has_comments = self.text.lines().any(|line| line.starts_with('#') && self.is_comment(line));
        self.text.lines().filter(|line| line.starts_with('#')).find(|line| {
            if self.has_hashes_as_cells {
                return has_comments && line.bytes().all(|byte| byte == b'#') && Some(line.len()) != width;
            }
            // A row can start with `#` if its first field is a spreadsheet's error, such as `#DIV/0!`.
            let others = || line.split(FIRM_DELIMITERS).skip(1);
            let ends_in_cells = others().next().is_some() && others().all(|field| matches!(field.trim(), "0" | "1"));
            let is_drawing = line.bytes().all(|byte| b"#.".contains(&byte));
            ends_in_cells || is_drawing && (line.contains('.') || Some(line.len()) == width)
        })
    }
}

pub(super) fn read(text: Text<'_>, builder: &mut DocumentBuilder<'_>) -> Result<()> {
    let lines = Lines::of(text);
    if let Some(line) = lines.ambiguous_line() {
        return Err(
            text.error(line, "this looks like a row, but `#` starts a comment; write `O` or `1` for a live cell")
        );
    }
    text.lines()
        .filter(|line| lines.is_comment(line) && !is_directive(line))
        .try_for_each(|line| builder.remark(line))?;
    let indented = text.body.trim_end().lines().filter(|line| !lines.is_comment(line)).map(str::trim_end);
    let indent_of = |row: &str| row.bytes().take_while(|byte| b" \t".contains(byte)).count();
    let indent = indented.clone().filter(|row| !row.is_empty()).map(indent_of).min().unwrap_or(0);
    let rows = indented.map(|row| row.get(indent..).unwrap_or_default());

    if lines.has_numbers() {
        return table::read(text, rows, false, builder);
    } else if board::is_wireworld(lines.filled()) {
        return board::read_wireworld(text, rows, builder);
    } else if board::has_counts(text, lines.filled()) {
        return board::read_counted(text, rows, builder);
    }
    let is_separated = lines.is_separated();
    if !is_separated && rows.clone().any(|row| row.contains(FIRM_DELIMITERS)) {
        // Some field is more than one sign, and the reader of tables knows whether it is a cell.
        return table::read(text, rows, false, builder);
    }
    board::check_signs(text, rows.clone(), is_separated)?;
    if is_separated {
        let has_dots = rows.clone().any(|row| row.contains('.'));
        table::read(text, rows, has_dots, builder)
    } else {
        board::read(text, rows, builder)
    }
}

pub(super) fn write(document: &Document, output: &mut dyn Write) -> Result<()> {
    let spelling = Spelling { dead: b'.', alive: b'O', between_cells: "", between_rows: "\n" };
    let remarks = |output: &mut dyn Write| {
        document.write_remarks(output, ["!Name:", "!Author:", "!"])?;
        document.write_afterword(output, "!")
    };
    let pattern = document.pattern();
    // Under B0, cells outside the bounding box matter too.
    let frame =
        if pattern.rule().has_b0() { pattern.extent() } else { pattern.bounding_box() }.unwrap_or_else(Rect::origin);
    listing::write_matrix(document.pattern(), &frame, Format::Plaintext, &spelling, output, remarks)?;
    Ok(writeln!(output)?)
}
