//! Reads and writes apgcodes such as `xq4_153`: a kind, a number, and the cells in strips five rows high.
//!
//! A multi-state code has several *layers* of cells, as in `xq1_03_3`. Each holds one bit of a cell's *colour*.

use super::reading::builder::DocumentBuilder;
use super::reading::text::{Text, after_prefix};
use crate::collections::{Container, Map};
use crate::error::Result;
use crate::geometry::{Area, CellList, Point};
use crate::kernel::bits::set_bits;
use crate::pattern::measure;
use crate::pattern::scatter::UnorderedBuilder;
use crate::pattern::tree::Tree;
use crate::rule::Rule;

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";

/// Returns whether `word` has the form of an apgcode, even of a kind that holds no cells, such as `yl` or `ov_`.
pub(super) fn looks_like(word: &str) -> bool {
    let is_numbered =
        |prefix| after_prefix(word, prefix).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    let has_prefix = ["xs", "xp", "xq", "yl"].into_iter().any(is_numbered)
        || ["ov_", "zz_"].iter().any(|prefix| after_prefix(word, prefix).is_some());
    has_prefix && word.contains('_') && !word.contains(char::is_whitespace)
}

/// Reads an apgcode and any comments around it. For a still life (`xs`), checks the population that the code gives.
pub(super) fn read(text: Text<'_>, builder: &mut DocumentBuilder<'_>) -> Result<()> {
    let mut code = text.body;
    for line in text.lines() {
        if line.starts_with(['#', '!']) { builder.remark(line)? } else { code = line }
    }
    let (prefix, body) = code.split_once('_').filter(|_| code.starts_with(['x', 'X'])).ok_or_else(|| {
        text.error(code, "this code names a kind of pattern but holds no cells; only xs, xp and xq codes do")
    })?;
    let number = text.integer(&prefix[2..])?;
    let scale = builder.begin_cells()?;
    builder.tree = match builder.rule().states() {
        2 => {
            let mut cells = UnorderedBuilder::within(&builder.allowance);
            read_layer(text, body, |cell| cells.add(cell))?;
            cells.finish()?
        }
        _ => Tree::from_states(scale, read_layers(text, body, builder)?, &builder.allowance)?,
    };
    let population = measure::population(&builder.tree, builder.tree.root);
    if after_prefix(prefix, "xs").is_some() && number != population.clone().into() {
        return Err(text.error(
            code,
            format!("the code says {number} cells but holds {population}; check that all of it was copied"),
        ));
    }
    Ok(())
}

/// Returns the colour of a state, encoded as in lifelib: bit n says whether the cell is in layer n. Under Generations
/// the second layer has the dying cells, and the later layers count the generations that each has left.
fn colour_of(state: u8, rule: &Rule) -> u32 {
    if state > 1 && rule.is_generations() { 4 * (rule.states() - u32::from(state)) - 2 } else { state.into() }
}

/// Decodes the layers of a multi-state code, which are separated by `_`. Returns each cell with its state.
fn read_layers(text: Text<'_>, body: &str, builder: &DocumentBuilder<'_>) -> Result<Vec<(Point, u8)>> {
    let mut colours: Map<Point, u32> = Map::default();
    for (number, layer) in (0..).zip(body.split('_')) {
        let bit = 1u32.checked_shl(number).ok_or_else(|| text.error(layer, "no rule has so many layers"))?;
        read_layer(text, layer, |cell| {
            *colours.entry(cell).or_default() |= bit;
            builder.allowance.check_memory(colours.peak_bytes())
        })?;
    }
    let rule = builder.rule();
    let states: Map<u32, u8> = (1..rule.states()).map(|state| (colour_of(state as u8, rule), state as u8)).collect();
    let cells = colours.into_iter().map(|(cell, colour)| Some((cell, *states.get(&colour)?)));
    cells
        .collect::<Option<_>>()
        .ok_or_else(|| text.error(body, format!("the code has a state that {rule} lacks; check the rule")))
}

/// Decodes one layer, and calls `add` for each of its cells. `0` to `v` are a column of five cells, `w` and `x` are two
/// and three empty columns, `y` with a digit n is 4 + n empty columns, and `z` starts the next strip.
fn read_layer(text: Text<'_>, body: &str, mut add: impl FnMut(Point) -> Result<()>) -> Result<()> {
    if let Some(at) = body.find('_') {
        return Err(text.error(&body[at..], "this code has layers, which need a rule of more than two states"));
    }
    let [mut x, mut y] = [0, 0];
    let mut digits = body
        .char_indices()
        .map(|(at, c)| c.to_digit(36).map(i64::from).ok_or_else(|| text.stray(&body[at..], "a digit or a letter")));
    while let Some(digit) = digits.next() {
        match digit? {
            column @ 0..32 => {
                set_bits(column as u64).try_for_each(|row| add([x, y + row]))?;
                x += 1;
            }
            gap @ (32 | 33) => x += gap - 30,
            34 => {
                x += 4 + digits
                    .next()
                    .ok_or_else(|| text.error(&body[body.len()..], "a digit or a letter must follow `y`"))??
            }
            _ => [x, y] = [0, y + 5],
        }
    }
    Ok(())
}

/// Encodes cells, in the orientation given, as the part of an apgcode after the first `_`.
pub(crate) fn body(cells: &CellList, rule: &Rule) -> String {
    let area = Area::around(cells.cells.iter().copied());
    if cells.states.is_empty() {
        return encode_layer(cells.cells.iter().copied(), area);
    }
    let colours = cells.iter().map(|(cell, state)| (cell, colour_of(state, rule)));
    let layers = u32::BITS - colours.clone().fold(1, |all, (_, colour)| all | colour).leading_zeros();
    let cells_of =
        |layer: u32| colours.clone().filter(move |(_, colour)| colour >> layer & 1 != 0).map(|(cell, _)| cell);
    (0..layers).map(|layer| encode_layer(cells_of(layer), area)).collect::<Vec<_>>().join("_")
}

/// Encodes the cells of one layer, relative to the top-left corner of `area`.
fn encode_layer(cells: impl Iterator<Item = Point>, area: Area) -> String {
    let [width, height] = area.size().map(|side| side as usize);
    let mut columns = vec![0u8; width * height.div_ceil(5)];
    for cell in cells {
        let [x, y] = [0, 1].map(|axis| (cell[axis] - area.start[axis]) as usize);
        columns[y / 5 * width + x] |= 1 << (y % 5);
    }
    let mut body = String::with_capacity(columns.len() + height);
    for strip in columns.chunks(width.max(1)) {
        let mut gap = 0;
        for &column in strip {
            if column == 0 {
                gap += 1;
                continue;
            }
            while gap >= 40 {
                body.push_str("yz");
                gap -= 39;
            }
            match std::mem::take(&mut gap) {
                gap @ 0..4 => body.push_str(["", "0", "w", "x"][gap]),
                gap => body.extend(['y', DIGITS[gap - 4].into()]),
            }
            body.push(DIGITS[usize::from(column)].into());
        }
        body.push('z');
    }
    // Drop the final strip separators. A `z` after a `y` is a digit, but is never last, since a column follows it.
    body.truncate(body.trim_end_matches('z').len());
    if body.is_empty() { "0".into() } else { body }
}

#[test]
fn codes_are_spelt_again_from_their_cells() {
    let published = ["xs31_0ca178b96z69d1d96", "xp30_w33z8kqrqk8zzzw33", "xp2_31a08zy0123cko"];
    // By the definition, these have 3, 39, 40 and 83 empty columns.
    let gaps = ["xs2_1x1", "xs2_1yz1", "xs2_1yz01", "xs2_1yzyzy11"];
    for code in published.into_iter().chain(gaps) {
        let cells = code.parse::<crate::pattern::Pattern>().unwrap().cells().unwrap();
        let away_from_the_origin: Vec<Point> = cells.into_iter().map(|(x, y)| [x - 7, y + 3]).collect();
        assert_eq!(body(&away_from_the_origin.into(), &Rule::default()), code.split_once('_').unwrap().1);
    }
}
