//! Reads MCell (Mirek's Cellebration) files: a key on each line, and the cells as RLE on the `#L` lines.

use super::games::{Translation, translate};
use crate::error::Result;
use crate::format::reading::builder::DocumentBuilder;
use crate::format::reading::layout::Position;
use crate::format::reading::text::{Text, after_prefix};
use crate::geometry::Point;
use crate::limits::MAX_COORDINATE;
use crate::pattern::assemble::Rows;
use crate::pattern::measure;
use crate::rule::{Edges, Grid};
use num_bigint::BigInt;

/// Returns the text after `key` on each line that starts with that key.
fn values<'a>(text: Text<'a>, key: &str) -> impl Iterator<Item = &'a str> {
    text.lines().filter_map(move |line| value(line, key)).map(str::trim_start)
}

fn value<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    after_prefix(line, key).filter(|rest| rest.is_empty() || rest.starts_with(char::is_whitespace))
}

pub(in crate::format) fn read(text: Text<'_>, builder: &mut DocumentBuilder<'_>) -> Result<()> {
    let mut is_in_comment = false;
    for line in text.lines() {
        // A mail program may have wrapped a comment.
        is_in_comment = value(line, "#d").is_some() || is_in_comment && !line.starts_with('#');
        if is_in_comment {
            builder.remark(&value(line, "#d").map_or_else(|| format!("#C {line}"), |rest| format!("#C{rest}")))?;
        } else if !line.starts_with('#') {
            return Err(text.stray(line, "a key such as `#L` at the start of each line of an MCell file"));
        }
    }
    if values(text, "#l").next().is_none() {
        return Err(text.error(text.end(), "an MCell file has its cells on `#L` lines; it may be cut short"));
    }
    let translation = set_rule(text, builder)?;
    let scale = builder.begin_cells()?;
    let mut cells = RunDecoder {
        rows: Rows::within(&builder.allowance, scale),
        at: [0, 0],
        count: None,
        high_part: 0,
        translation: &translation,
    };
    values(text, "#l").try_for_each(|line| cells.read(text, line, builder))?;
    if cells.count.is_some() || cells.high_part > 0 {
        return Err(text.error(text.end(), "the last run has no state; the file may be cut short"));
    }
    builder.tree = cells.rows.finish()?;
    values(text, "#board").next().map_or(Ok(()), |size| place_on_board(text, size, translation.walls, builder))
}

/// Sets the rule from `#GOLLY`, or else from `#GAME` and `#RULE`. Returns how the rest of the file is to be read.
fn set_rule(text: Text<'_>, builder: &mut DocumentBuilder<'_>) -> Result<Translation> {
    let is_replaced = builder.options.names_a_rule();
    if let Some(line) = values(text, "#div").find(|line| line.contains("#SYSTEM,act=1")).filter(|_| !is_replaced) {
        return Err(text.error(
            line,
            "MCell's diversities, which change cells during a run, are not supported; give a rule to run without them",
        ));
    }
    let (Some(place), None) = (values(text, "#rule").next(), values(text, "#golly").next()) else {
        values(text, "#golly").take(1).try_for_each(|rule| builder.set_rule(text, rule))?;
        return Ok(Translation::default());
    };
    let game = values(text, "#game").next();
    let translation = match translate(game.unwrap_or("Life"), &values(text, "#rule").collect::<String>()) {
        Ok(translation) => translation,
        Err(_) if is_replaced => return Ok(Translation::default()),
        Err(reason) => return Err(text.error(game.unwrap_or(place), reason)),
    };
    match &translation.rule {
        Some(rule) => {
            let file = translation.rule_file.as_deref().map(|file| Text::piece(file, 0));
            builder
                .set_rule_from(Text::piece(rule, 0), rule, file)
                .map_err(|error| error.about("the rule that MCell's translates to"))?;
        }
        None => builder.set_rule(text, place)?,
    }
    Ok(translation)
}

/// Sets the grid from `#BOARD` and `#WRAP`, and positions the pattern as Golly does: it ends up centred if its first
/// row and column hold cells.
fn place_on_board(text: Text<'_>, size: &str, walls: Option<Edges>, builder: &mut DocumentBuilder<'_>) -> Result<()> {
    let sides = size
        .split_once(['x', 'X'])
        .and_then(|(width, height)| width.trim().parse().ok().zip(height.trim().parse().ok()));
    let (width, height) = sides.ok_or_else(|| text.error(size, "expected the size of the board, as in 60x40"))?;
    let edges = if values(text, "#wrap").next() == Some("1") { Edges::Torus } else { walls.unwrap_or(Edges::Dead) };
    let board = Grid::new(edges, width, height).map_err(|error| text.error(size, error.to_string()))?;
    builder.layout.grid = Some(board);
    if let Some(bounds) = measure::bounding_box(&builder.tree, builder.tree.root) {
        let margin = |axis: usize| (BigInt::from([width, height][axis]) + 1 - BigInt::from(bounds.side(axis))) >> 1;
        builder.layout.position = Position::At([0, 1].map(|axis| margin(axis) + board.corner()[axis]));
    }
    Ok(())
}

/// The state of the run-length decoder, which is kept between lines because a run may span two of them.
struct RunDecoder<'a> {
    rows: Rows,
    /// The position of the next cell.
    at: Point,
    /// The digits of the next run's length that have been read so far.
    count: Option<i64>,
    /// The amount that a prefix letter from `a` to `j` adds to the next state.
    high_part: u32,
    translation: &'a Translation,
}

impl RunDecoder<'_> {
    fn read(&mut self, text: Text<'_>, line: &str, builder: &DocumentBuilder<'_>) -> Result<()> {
        const LETTERS: u32 = 24;
        for (index, byte) in line.bytes().enumerate() {
            let too_far = || text.error(&line[index..], "a run or an offset can be at most 2^62");
            let state = match byte {
                b'A'..=b'X' => Some(std::mem::take(&mut self.high_part) + u32::from(byte - b'A') + 1),
                b' ' | b'\t' => continue,
                _ if self.high_part > 0 => return Err(text.stray(&line[index..], "a capital from A to X")),
                b'0'..=b'9' => {
                    let tens = self.count.unwrap_or(0).checked_mul(10);
                    self.count =
                        Some(tens.and_then(|tens| tens.checked_add((byte - b'0').into())).ok_or_else(too_far)?);
                    continue;
                }
                b'a'..=b'j' => {
                    self.high_part = LETTERS * u32::from(byte - b'a' + 1);
                    continue;
                }
                b'.' => Some(0),
                b'$' => None,
                _ => {
                    return Err(
                        text.stray(&line[index..], "`.`, a state from `A` to `X` or `$`, each after an optional count")
                    );
                }
            };
            let (length, [x, y]) = (self.count.take().unwrap_or(1), self.at);
            if length > MAX_COORDINATE - x.max(y) {
                return Err(too_far());
            }
            match state {
                Some(state) => {
                    let state = self.translation.state(state, builder.rule().states());
                    self.rows.add(self.at, length, builder.cell(text, &line[index..], state.into())?)?;
                }
                None if length == 0 => continue,
                None => {}
            }
            self.at = if state.is_some() { [x + length, y] } else { [0, y + length] };
        }
        Ok(())
    }
}
