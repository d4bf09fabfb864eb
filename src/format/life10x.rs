//! Life 1.05, which has blocks of rows, and Life 1.06, which has a cell to a line.

use super::document::Document;
use super::draft::Draft;
use super::kind::Format;
use super::listing;
use super::text::{Text, after_prefix, starts_with_letter};
use crate::error::Result;
use crate::geometry::Point;
use crate::limits::MAX_COORDINATE;
use crate::pattern::assemble::leaf_area;
use crate::pattern::square::Squares;
use crate::pattern::tree::{Tree, past_memory};
use std::io::Write;

/// Handles the lines that both versions share, and passes the others to `read_line`.
fn read_lines(
    text: Text<'_>,
    draft: &mut Draft<'_>,
    mut read_line: impl FnMut(&str, &mut dyn FnMut(Point) -> Result<()>) -> Result<bool>,
) -> Result<()> {
    let (mut cells, memory) = (Vec::new(), draft.memory);
    let room = |cells: &[Point]| memory.checked_sub(size_of_val(cells) as u64).ok_or_else(|| past_memory(memory));
    for line in text.lines().filter(|line| after_prefix(line, "#life").is_none()) {
        let mut add = |cell: Point| {
            cells.push(cell);
            room(&cells).map(drop)
        };
        if let Some(rule) = after_letter(line, "#r") {
            draft.set_rule(text, rule)?;
        } else if !read_line(line, &mut add)? {
            draft.remark(line);
        }
    }
    let memory = room(&cells)?;
    draft.tree = Tree::from_cells(cells, memory)?;
    Ok(())
}

/// The rest of a line like `#P 1 2`, as opposed to a comment like `#Puffer`.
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

pub(super) fn read_blocks(text: Text<'_>, draft: &mut Draft<'_>) -> Result<()> {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let rows = text.body.lines().filter(|line| line.trim_start().starts_with(|c| c != '#' && c != '!'));
    let shared = rows.clone().map(indent).min();
    if let Some(row) = rows.into_iter().find(|row| Some(indent(row)) != shared) {
        return Err(text.error(row, "this row is indented more than the others; write `.` for a dead cell"));
    }
    let mut corner = [0, 0];
    read_lines(text, draft, |line, add| {
        if let Some(place) = after_letter(line, "#p") {
            corner = if place.is_empty() { [0, 0] } else { read_pair(text, place)? };
            return Ok(true);
        } else if line.starts_with(['#', '!']) {
            return Ok(false);
        }
        for (at, c) in line.char_indices().filter(|cell| cell.1 != '.') {
            let cell = [corner[0] + at as i64, corner[1]];
            if !"*Oo".contains(c) {
                return Err(text.stray(&line[at..], "`.` (dead) or `*` (alive)"));
            } else if cell[0].max(cell[1]) > MAX_COORDINATE {
                return Err(text.error(&line[at..], "this cell lies past 2^62; macrocell has no such limit"));
            }
            add(cell)?;
        }
        corner[1] += 1;
        Ok(true)
    })
}

pub(super) fn read_list(text: Text<'_>, draft: &mut Draft<'_>) -> Result<()> {
    read_lines(
        text,
        draft,
        |line, add| if line.starts_with('#') { Ok(false) } else { add(read_pair(text, line)?).map(|()| true) },
    )
}

fn write_header(document: &Document, output: &mut dyn Write, format: Format) -> Result<()> {
    let pattern = document.pattern();
    listing::check_position(pattern, format)?;
    writeln!(output, "#Life {}", if format == Format::Life105 { "1.05" } else { "1.06" })?;
    document.write_remarks(output, "#D Name:", "#D")?;
    Ok(writeln!(output, "#R {}", pattern.rule_string())?)
}

/// Writes each leaf as a block, which keeps lines short and skips empty space.
pub(super) fn write_blocks(document: &Document, output: &mut dyn Write) -> Result<()> {
    write_header(document, output, Format::Life105)?;
    let tree = document.pattern().tree();
    tree.for_each_band(&mut |band, leaves| {
        for &(column, leaf) in leaves {
            let [x, y] = leaf_area([column, band]).start;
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

pub(super) fn write_list(document: &Document, output: &mut dyn Write) -> Result<()> {
    write_header(document, output, Format::Life106)?;
    document
        .pattern()
        .tree()
        .for_each_run(|[x, y], length| Ok((x..x + length).try_for_each(|x| writeln!(output, "{x} {y}"))?))
}
