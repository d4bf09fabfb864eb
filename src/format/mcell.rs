//! Reads MCell (Mirek's Cellebration) files: a key on each line, and the cells as RLE on the `#L` lines.

use super::reading::builder::DocumentBuilder;
use super::reading::layout::Position;
use super::reading::text::{Text, after_prefix};
use crate::error::Result;
use crate::geometry::Point;
use crate::limits::MAX_COORDINATE;
use crate::pattern::assemble::Rows;
use crate::pattern::measure;
use crate::rule::{Edges, Grid};
use num_bigint::BigInt;

/// The values of `#GAME` for which `#RULE` is a rule string that this library can parse.
const GAMES: [&str; 3] = ["Life", "Generations", "Larger than Life"];

/// Returns the text after `key` on each line that starts with that key.
fn values<'a>(text: Text<'a>, key: &str) -> impl Iterator<Item = &'a str> {
    let is_whole_key = |rest: &&str| rest.is_empty() || rest.starts_with(char::is_whitespace);
    text.lines().filter_map(move |line| after_prefix(line, key).filter(is_whole_key)).map(str::trim_start)
}

pub(super) fn read(text: Text<'_>, builder: &mut DocumentBuilder<'_>) -> Result<()> {
    if let Some(line) = text.lines().find(|line| !line.starts_with('#')) {
        return Err(text.stray(line, "a key such as `#L` at the start of each line of an MCell file"));
    }
    if values(text, "#l").next().is_none() {
        return Err(text.error(text.end(), "an MCell file has its cells on `#L` lines; it may be cut short"));
    }
    let for_golly = values(text, "#golly").next();
    let is_foreign = |game: &&str| !GAMES.iter().any(|known| known.eq_ignore_ascii_case(game));
    if let Some(game) =
        values(text, "#game").find(is_foreign).filter(|_| for_golly.is_none() && !builder.options.names_a_rule())
    {
        return Err(text.error(game, "this game of MCell is not supported; give a rule that does the same"));
    }
    if let Some(rule) = for_golly.or_else(|| values(text, "#rule").next()) {
        builder.set_rule(text, rule)?;
    }
    for comment in values(text, "#d") {
        builder.remark(&format!("#C {comment}"))?;
    }
    let scale = builder.begin_cells()?;
    let mut cells = RunDecoder {
        rows: Rows::within(&builder.allowance, scale),
        at: [0, 0],
        count: None,
        high_part: 0,
        highest_state: 0,
    };
    values(text, "#l").try_for_each(|line| cells.read(text, line, builder))?;
    if cells.highest_state >= builder.rule().states() {
        builder.warnings.push(format!("cells in states that {} lacks are taken as state 1", builder.rule()));
    }
    if cells.count.is_some() || cells.high_part > 0 {
        return Err(text.error(text.end(), "the last run has no state; the file may be cut short"));
    }
    builder.tree = cells.rows.finish()?;
    values(text, "#board").next().map_or(Ok(()), |size| place_on_board(text, size, builder))
}

/// Sets the grid from `#BOARD` and `#WRAP`, and positions the pattern as Golly does: it ends up centred if its first
/// row and column hold cells.
fn place_on_board(text: Text<'_>, size: &str, builder: &mut DocumentBuilder<'_>) -> Result<()> {
    let sides = size
        .split_once(['x', 'X'])
        .and_then(|(width, height)| width.trim().parse().ok().zip(height.trim().parse().ok()));
    let (width, height) = sides.ok_or_else(|| text.error(size, "expected the size of the board, as in 60x40"))?;
    let edges = if values(text, "#wrap").next() == Some("1") { Edges::Torus } else { Edges::Dead };
    let board = Grid::new(edges, width, height).map_err(|error| text.error(size, error.to_string()))?;
    builder.layout.grid = Some(board);
    if let Some(bounds) = measure::bounding_box(&builder.tree, builder.tree.root) {
        let margin = |axis: usize| (BigInt::from([width, height][axis]) + 1 - BigInt::from(bounds.side(axis))) >> 1;
        builder.layout.position = Position::At([0, 1].map(|axis| margin(axis) + board.corner()[axis]));
    }
    Ok(())
}

/// The state of the run-length decoder, which is kept between lines because a run may span two of them.
struct RunDecoder {
    rows: Rows,
    /// The position of the next cell.
    at: Point,
    /// The digits of the next run's length that have been read so far.
    count: Option<i64>,
    /// The amount that a prefix letter from `a` to `j` adds to the next state.
    high_part: u32,
    highest_state: u32,
}

impl RunDecoder {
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
                    self.highest_state = self.highest_state.max(state);
                    // MCell colours the cells of a two-state rule by their age.
                    let state = if state < builder.rule().states() { state } else { 1 };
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
