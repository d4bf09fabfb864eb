//! Codes like `xq4_153`: a kind, a number, and the cells in strips five rows high.

use super::draft::Draft;
use super::text::{Text, after_prefix};
use crate::error::Result;
use crate::geometry::{Area, Point};
use crate::kernel::bits::set_bits;
use crate::pattern::scatter::Scatter;

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";

pub(super) fn looks_like(word: &str) -> bool {
    let is_numbered =
        |prefix| after_prefix(word, prefix).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    let has_prefix = ["xs", "xp", "xq", "yl"].into_iter().any(is_numbered)
        || ["ov_", "zz_"].iter().any(|prefix| after_prefix(word, prefix).is_some());
    has_prefix && word.contains('_') && !word.contains(char::is_whitespace)
}

pub(super) fn read(text: Text<'_>, draft: &mut Draft<'_>) -> Result<()> {
    let mut code = text.body;
    for line in text.lines() {
        if line.starts_with(['#', '!']) { draft.remark(line)? } else { code = line }
    }
    let (prefix, body) = code.split_once('_').filter(|_| code.starts_with(['x', 'X'])).ok_or_else(|| {
        text.error(code, "this code names a kind of pattern but holds no cells; only xs, xp and xq codes do")
    })?;
    let number = text.integer(&prefix[2..])?;
    let (mut cells, [mut x, mut y]) = (Scatter::within(&draft.allowance), [0, 0]);
    let mut population = 0u64;
    let mut digits = body
        .char_indices()
        .map(|(at, c)| c.to_digit(36).map(i64::from).ok_or_else(|| text.stray(&body[at..], "a digit or a letter")));
    while let Some(digit) = digits.next() {
        match digit? {
            column @ 0..32 => {
                set_bits(column as u64).try_for_each(|row| cells.add([x, y + row]))?;
                population += u64::from(column.count_ones());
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
    if after_prefix(prefix, "xs").is_some() && number != population.into() {
        return Err(text.error(
            code,
            format!("the code says {number} cells but holds {population}; check that all of it was copied"),
        ));
    }
    draft.tree = cells.finish()?;
    Ok(())
}

/// The part of a code after the `_`, for cells in one orientation.
pub(crate) fn body(cells: &[Point]) -> String {
    let area = Area::around(cells.iter().copied());
    let [width, height] = area.size().map(|side| side as usize);
    let mut columns = vec![0; width * height.div_ceil(5)];
    for cell in cells {
        let [x, y] = [0, 1].map(|axis| (cell[axis] - area.start[axis]) as usize);
        columns[y / 5 * width + x] |= 1 << (y % 5);
    }
    let mut body = String::new();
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
            body.push(DIGITS[column].into());
        }
        body.push('z');
    }
    body.pop();
    body
}

#[test]
fn codes_are_spelt_again_from_their_cells() {
    let published = ["xs31_0ca178b96z69d1d96", "xp30_w33z8kqrqk8zzzw33", "xp2_31a08zy0123cko"];
    // By the definition, these have 3, 39, 40 and 83 empty columns.
    let gaps = ["xs2_1x1", "xs2_1yz1", "xs2_1yz01", "xs2_1yzyzy11"];
    for code in published.into_iter().chain(gaps) {
        let cells = code.parse::<crate::pattern::Pattern>().unwrap().cells().unwrap();
        let away_from_the_origin: Vec<Point> = cells.into_iter().map(|(x, y)| [x - 7, y + 3]).collect();
        assert_eq!(body(&away_from_the_origin), code.split_once('_').unwrap().1);
    }
}
