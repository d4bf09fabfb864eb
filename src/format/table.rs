//! Reads *tables*, which are rows of cells with delimiters, as in CSV. Also has `Matrix`, which collects the cells of
//! every format that lists them row by row.

use super::reading::builder::DocumentBuilder;
use super::reading::text::Text;
use crate::error::{Error, Result, quoted};
use crate::geometry::Area;
use crate::pattern::assemble::Rows;
use crate::rule::check_state;
use std::io;

/// The characters that can separate fields, by priority. A table uses the first that it contains, since the commas in
/// `1,0;0,0` are decimal commas.
pub(super) const DELIMITERS: [char; 4] = ['\t', ';', ',', ' '];
/// The delimiters other than space. None can be a dead cell, and two in a row enclose an empty field.
pub(super) const FIRM_DELIMITERS: [char; 3] = ['\t', ';', ','];
/// The measured memory for each field in a record of the `csv` crate, whose buffers double as they grow.
const BYTES_PER_FIELD: usize = 48;

/// Builds a tree from cells, live and dead, that are pushed in reading order.
pub(super) struct Matrix {
    cells: Rows,
    /// How many states the rule has.
    states: u32,
    /// The column and the row of the next cell.
    next: [i64; 2],
    width: i64,
    /// The length of the shortest row, and that row's number, counted from 1.
    shortest: Option<(i64, i64)>,
}

impl Matrix {
    pub fn new(builder: &mut DocumentBuilder<'_>) -> Result<Self> {
        let scale = builder.begin_cells()?;
        let (cells, states) = (Rows::within(&builder.allowance, scale), builder.rule().states());
        Ok(Self { cells, states, next: [0, 0], width: 0, shortest: None })
    }

    #[inline]
    pub fn push(&mut self, state: u8, count: i64) -> Result<()> {
        if state != 0 {
            let [column, row] = self.next.map(|at| at + 1);
            let lacking = |reason| Error::Invalid(format!("row {row}, column {column}: {reason}"));
            self.cells.add(self.next, count, check_state(state.into(), self.states).map_err(lacking)?)?;
        }
        self.next[0] += count;
        Ok(())
    }

    /// How many cells this row has so far.
    pub fn row_length(&self) -> i64 {
        self.next[0]
    }

    pub fn end_row(&mut self) {
        let [length, row] = self.next;
        self.width = self.width.max(length);
        self.shortest = self.shortest.into_iter().chain([(length, row + 1)]).min();
        self.next = [0, row + 1];
    }

    /// Warns if a row is shorter than the widest. In a format that writes every dead cell, such a row has most likely
    /// lost cells.
    pub fn warn_of_short_row(&self, builder: &mut DocumentBuilder<'_>) {
        if let Some((length, row)) = self.shortest.filter(|shortest| shortest.0 < self.width) {
            let width = self.width;
            builder.warnings.push(format!("row {row} has {length} of {width} cells; the rest are taken as dead"));
        }
    }

    pub fn finish(self, builder: &mut DocumentBuilder<'_>) -> Result<()> {
        builder.layout.rectangle = Area::sized([0, 0], [self.width, self.next[1]]).to_rect();
        builder.tree = self.cells.finish()?;
        Ok(())
    }
}

/// Parses a field. Returns the cell's state, or `None` if the field is not a cell.
pub(super) fn cell_of(field: &str) -> Option<u8> {
    match field.as_bytes() {
        b"0" | b"." | b"False" | b"FALSE" | b"false" => Some(0),
        b"1" | b"O" | b"o" | b"*" | b"X" | b"x" | b"#" | b"True" | b"TRUE" | b"true" => Some(1),
        // `01` is two cells.
        [b'0', b'0'..=b'9', ..] => None,
        [b'0'..=b'9' | b'-', ..] => state_of(field.replace(',', ".").parse().ok()?),
        _ => None,
    }
}

/// Converts a number to a state, if it is a whole one from 0 to 255.
pub(super) fn state_of(number: f64) -> Option<u8> {
    Some(number as u8).filter(|&state| f64::from(state) == number)
}

pub(super) fn not_a_cell(text: Text<'_>, place: &str, field: &str) -> Error {
    text.error(
        place,
        format!("{} is not a cell; write 0 or 1, with a separator between all cells or none", quoted(field)),
    )
}

/// Reads rows with a delimiter between their cells. An empty line counts as a row only if `keeps_empty_rows`.
pub(super) fn read<'a>(
    text: Text<'_>,
    rows: impl Iterator<Item = &'a str> + Clone,
    keeps_empty_rows: bool,
    builder: &mut DocumentBuilder<'_>,
) -> Result<()> {
    let filled = rows.clone().filter(|row| !row.is_empty());
    let is_used = |delimiter: &char| filled.clone().any(|row| row.trim().contains(*delimiter));
    let mut delimiters = DELIMITERS.into_iter().filter(is_used);
    let delimiter = delimiters.next().unwrap_or(',');
    let is_mixed = delimiters.next().is_some() && has_one_character_fields(filled.clone());
    let unified: String = match is_mixed {
        true => filled.flat_map(|row| [with_one_delimiter(row, delimiter), "\n".into()]).collect(),
        false => filled.flat_map(|row| [row, "\n"]).collect(),
    };
    builder.allowance = builder.allowance.less(unified.len() as u64);
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter as u8)
        .trim(csv::Trim::All)
        .from_reader(io::Cursor::new(unified));
    let mut matrix = Matrix::new(builder)?;
    let mut record = csv::StringRecord::new();
    for row in rows.filter(|row| keeps_empty_rows || !row.is_empty()) {
        builder.allowance.check_memory((BYTES_PER_FIELD * row.len().div_ceil(2)) as u64)?;
        if !row.is_empty() && reader.read_record(&mut record).map_err(io::Error::other)? {
            let place_of = |number: usize| row.splitn(number + 1, delimiter).last().unwrap_or(row).trim_start();
            let mut first_empty = None;
            // The crate takes quotes off only where no space comes before them.
            for (number, field) in record.iter().map(|field| field.trim_matches('"')).enumerate() {
                if field.is_empty() {
                    // Spaces come in any number, and spreadsheets fill short rows with empty fields.
                    first_empty = first_empty.or((delimiter != ' ').then_some(number));
                } else if let Some(empty) = first_empty {
                    return Err(text.error(place_of(empty), "this field is empty; write 0 for a dead cell"));
                } else {
                    let state = cell_of(field).filter(|&state| state < 10 || builder.rule().states() > 2);
                    let state = state.ok_or_else(|| not_a_cell(text, place_of(number), field))?;
                    matrix.push(state, 1)?;
                }
            }
        }
        matrix.end_row();
    }
    if !keeps_empty_rows {
        matrix.warn_of_short_row(builder);
    }
    matrix.finish(builder)
}

/// Returns whether every field is at most one character and no comma is a decimal comma. All delimiters then separate
/// cells, as in MATLAB's `0,1,0;`.
fn has_one_character_fields<'a>(mut rows: impl Iterator<Item = &'a str> + Clone) -> bool {
    let has_decimal_commas = |row: &str| row.split(['\t', ';']).all(|field| matches!(field.trim(), "0,0" | "1,0"));
    rows.clone().all(|row| row.split(DELIMITERS).all(|field| field.len() <= 1)) && !rows.all(has_decimal_commas)
}

/// Rewrites a row of one-character cells so that `delimiter` is its only delimiter. A run of spaces counts as one.
fn with_one_delimiter(row: &str, delimiter: char) -> String {
    let between = delimiter.to_string();
    let fields = row.split(FIRM_DELIMITERS).map(|field| field.split_whitespace().collect::<Vec<_>>().join(&between));
    fields.collect::<Vec<_>>().join(&between)
}
