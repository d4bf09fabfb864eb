//! Life 1.05, which has blocks of rows, and Life 1.06, which has a cell to a line. Older files have such lines under any
//! header.

use super::document::Document;
use super::kind::Format;
use super::reading::builder::DocumentBuilder;
use super::reading::pieces::PieceReader;
use super::reading::text::{Text, after_prefix, starts_with_letter};
use super::writing::listing;
use crate::error::Result;
use crate::geometry::Point;
use crate::limits::MAX_COORDINATE;
use crate::pattern::assemble::leaf_area;
use crate::pattern::scatter::UnorderedBuilder;
use crate::pattern::square::Squares;
use std::io::Write;

/// A streaming reader of Life 1.05 and Life 1.06.
pub(super) struct LineReader {
    format: Format,
    cells: UnorderedBuilder,
    /// Where the next row of a block starts.
    corner: Point,
    /// The indentation of the first row, which all other rows must match.
    indent: Option<usize>,
}

impl LineReader {
    pub fn new(format: Format, builder: &DocumentBuilder<'_>) -> Self {
        Self { format, cells: UnorderedBuilder::within(&builder.allowance), corner: [0, 0], indent: None }
    }

    fn read_row(&mut self, text: Text<'_>, indented: &str) -> Result<()> {
        let indent = indented.len() - indented.trim_start().len();
        if *self.indent.get_or_insert(indent) != indent {
            return Err(text.error(indented, "this row is not indented as the first is; write `.` for a dead cell"));
        }
        let row = indented.trim();
        for (at, c) in row.char_indices().filter(|cell| cell.1 != '.') {
            let cell = [self.corner[0] + at as i64, self.corner[1]];
            if !matches!(c, '*' | 'O' | 'o') {
                return Err(text.stray(&row[at..], "`.` (dead) or `*` (alive)"));
            } else if cell[0].max(cell[1]) > MAX_COORDINATE {
                return Err(text.error(&row[at..], "this cell lies past 2^62; macrocell has no such limit"));
            }
            self.cells.add(cell)?;
        }
        self.corner[1] += 1;
        Ok(())
    }
}

impl PieceReader for LineReader {
    fn read(&mut self, text: Text<'_>, builder: &mut DocumentBuilder<'_>) -> Result<()> {
        let has_blocks = self.format == Format::Life105;
        for indented in text.body.lines() {
            let line = indented.trim();
            if line.is_empty() || after_prefix(line, "#life").is_some() {
                continue;
            } else if let Some(rule) = after_letter(line, "#r") {
                builder.set_rule(text, rule)?;
            } else if let Some(place) = after_letter(line, "#p").filter(|_| has_blocks) {
                self.corner = if place.is_empty() { [0, 0] } else { read_pair(text, place)? };
            } else if line.starts_with('#') || has_blocks && line.starts_with('!') {
                builder.remark(line)?;
            } else if has_blocks && !line.starts_with(|c: char| c == '-' || c.is_ascii_digit()) {
                self.read_row(text, indented)?;
            } else {
                self.cells.add(read_pair(text, line)?)?;
            }
        }
        Ok(())
    }

    fn finish(self, _: Text<'_>, builder: &mut DocumentBuilder<'_>) -> Result<()> {
        builder.tree = self.cells.finish()?;
        Ok(())
    }
}

/// Returns what follows `mark` on a line like `#P 1 2`, or `None` for a comment like `#Puffer`.
fn after_letter<'a>(line: &'a str, mark: &str) -> Option<&'a str> {
    let is_word = |rest: &str| starts_with_letter(rest) && !rest.contains('/');
    after_prefix(line, mark).filter(|rest| !is_word(rest))
}

fn read_pair(text: Text<'_>, line: &str) -> Result<Point> {
    let mut words = line.split_whitespace();
    match (words.next(), words.next(), words.next()) {
        (Some(x), Some(y), None) => Ok([text.coordinate(x)?, text.coordinate(y)?]),
        _ => Err(text.error(line, "expected two whole numbers, x and y, with a space between")),
    }
}

fn write_header(document: &Document, output: &mut dyn Write, format: Format) -> Result<()> {
    let pattern = document.pattern();
    listing::check_position(pattern, format)?;
    writeln!(output, "#Life {}", if format == Format::Life105 { "1.05" } else { "1.06" })?;
    document.write_remarks(output, ["#D Name:", "#D Author:", "#D"])?;
    document.write_afterword(output, "#D")?;
    Ok(writeln!(output, "#R {}", document.rule_string())?)
}

/// Writes Life 1.05, with a block for each leaf, which keeps lines short and skips empty space.
pub(super) fn write_blocks(document: &Document, output: &mut dyn Write) -> Result<()> {
    write_header(document, output, Format::Life105)?;
    let tree = document.pattern().silhouette()?;
    tree.for_each_band(&mut |band, leaves| {
        for &(column, leaf) in leaves {
            let [x, y] = leaf_area([column, band], tree.scale).start;
            let cells = tree.cells(leaf);
            let [columns, rows] = cells.shadows();
            let (left, top) = (columns.trailing_zeros(), rows.trailing_zeros());
            writeln!(output, "#P {} {}", x + i64::from(left), y + i64::from(top))?;
            for row in (top..=rows.ilog2()).map(|y| cells.row(y as usize) >> left) {
                let line: String = (0..=(row | 1).ilog2()).map(|x| if row >> x & 1 != 0 { '*' } else { '.' }).collect();
                writeln!(output, "{line}")?;
            }
        }
        Ok(())
    })
}

/// Writes Life 1.06, with a line for each live cell.
pub(super) fn write_list(document: &Document, output: &mut dyn Write) -> Result<()> {
    write_header(document, output, Format::Life106)?;
    document
        .pattern()
        .tree()
        .for_each_run(|[x, y], length, _| Ok((x..x + length).try_for_each(|x| writeln!(output, "{x} {y}"))?))
}
