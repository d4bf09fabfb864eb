//! Reads *boards*: plaintext with one character for each cell, in any of the symbols that people draw cells with.

use super::reading::builder::DocumentBuilder;
use super::reading::text::Text;
use super::table::Matrix;
use crate::error::Result;
use crate::limits::MAX_COORDINATE;

const DEAD: [char; 4] = ['.', '0', ' ', 'b'];
/// Symbols for a live cell that one board may mix.
const LETTERS: [char; 3] = ['O', 'o', '*'];
/// More symbols for a live cell. A board may not mix them with `LETTERS`, since either kind could then be dead.
const CROSSES: [char; 2] = ['X', 'x'];

/// Returns whether `c` is the symbol of a live or a dead cell, other than a space.
pub(super) fn is_cell(c: char) -> bool {
    c != ' ' && DEAD.contains(&c) || is_alive(c)
}

fn is_alive(c: char) -> bool {
    matches!(c, 'O' | 'o' | '*' | 'X' | 'x' | '1' | '#')
}

/// Whether the rows are in David Bell's dblife format, where a number repeats the sign after it: `10.2O`.
pub(super) fn has_counts<'a>(text: Text<'_>, rows: impl Iterator<Item = &'a str> + Clone) -> bool {
    let is_counted = |row: &str| {
        let mut numbers = row.split(|c: char| c == '.' || LETTERS.contains(&c));
        let is_count = |number: &str| {
            number.bytes().all(|byte| byte.is_ascii_digit()) && !number.starts_with('0') && number != "1"
        };
        numbers.next_back() == Some("") && numbers.all(is_count)
    };
    // Without a dot or a comment, `2O` is an RLE that has lost its end.
    let is_no_rle = text.body.trim_start().starts_with('!') || rows.clone().any(|row| row.contains('.'));
    rows.clone().any(|row| row.contains(|c: char| c.is_ascii_digit()))
        && rows.clone().any(|row| row.contains(LETTERS))
        && rows.map(str::trim).all(is_counted)
        && is_no_rle
}

/// Reads rows in dblife format, as detected by [`has_counts`].
pub(super) fn read_counted<'a>(
    text: Text<'_>,
    rows: impl Iterator<Item = &'a str>,
    builder: &mut DocumentBuilder<'_>,
) -> Result<()> {
    let mut matrix = Matrix::new(builder)?;
    for row in rows {
        for item in row.trim().split_inclusive(|c: char| !c.is_ascii_digit()) {
            let (number, sign) = item.split_at(item.len() - 1);
            let count = if number.is_empty() { 1 } else { text.coordinate(number)? };
            if count > MAX_COORDINATE - matrix.row_length() {
                return Err(text.error(item, "a row can have at most 2^62 cells; macrocell has no such limit"));
            }
            matrix.push((sign != ".").into(), count)?;
        }
        matrix.end_row();
    }
    matrix.finish(builder)
}

/// The signs of WireWorld's states, as Rosetta Code has them: empty space, a head, a tail and wire.
const WIREWORLD: &str = " Ht.";

/// Returns whether the rows are a WireWorld circuit with an electron in it.
pub(super) fn is_wireworld<'a>(mut rows: impl Iterator<Item = &'a str> + Clone) -> bool {
    let has = |sign: char| rows.clone().any(|row| row.contains(sign));
    has('.') && has('H') && rows.all(|row| row.chars().all(|sign| WIREWORLD.contains(sign)))
}

/// Reads the rows that [`is_wireworld`] has detected.
pub(super) fn read_wireworld<'a>(
    text: Text<'_>,
    rows: impl Iterator<Item = &'a str>,
    builder: &mut DocumentBuilder<'_>,
) -> Result<()> {
    builder.set_rule(text, "WireWorld")?;
    let mut matrix = Matrix::new(builder)?;
    for row in rows {
        row.chars().try_for_each(|sign| matrix.push(WIREWORLD.find(sign).unwrap_or(0) as u8, 1))?;
        matrix.end_row();
    }
    matrix.finish(builder)
}

/// Reads rows with one character for each cell, and warns about likely mistakes.
pub(super) fn read<'a>(
    text: Text<'_>,
    rows: impl Iterator<Item = &'a str> + Clone,
    builder: &mut DocumentBuilder<'_>,
) -> Result<()> {
    // Rows of 0 and 1 spell out their dead cells, so an empty line among them is no row.
    let has_zeros = rows.clone().any(|row| row.contains('0'));
    if !has_zeros && rows.clone().any(|row| row.contains("1 ")) {
        let advice = "the spaces between the 1s are read as dead cells; if they separate cells, use commas";
        builder.warnings.push(advice.into());
    }
    let mut matrix = Matrix::new(builder)?;
    for row in rows.filter(|row| !has_zeros || !row.is_empty()) {
        for (at, c) in row.char_indices() {
            if !is_alive(c) && !DEAD.contains(&c) {
                return Err(text.stray(&row[at..], "a cell; put a separator between all cells or between none"));
            }
            matrix.push(is_alive(c).into(), 1)?;
        }
        matrix.end_row();
    }
    if has_zeros {
        matrix.warn_of_short_row(builder);
    }
    matrix.finish(builder)?;
    if has_zeros && builder.tree.root.id.is_empty() && builder.warnings.is_empty() {
        builder.warnings.push("all cells are 0, which is dead; if the letter O was meant, write that".into());
    }
    Ok(())
}

/// Refuses ambiguous mixes of symbols, such as `0` with `.` or `O` with `X`, in which one cannot have its usual
/// meaning. `is_table` says that spaces separate cells.
pub(super) fn check_signs<'a>(
    text: Text<'_>,
    rows: impl Iterator<Item = &'a str> + Clone,
    is_table: bool,
) -> Result<()> {
    let mut is_used = [false; 256];
    rows.clone().flat_map(str::bytes).for_each(|byte| is_used[usize::from(byte)] = true);
    let has = |signs: &[char]| signs.iter().any(|&sign| is_used[sign as usize]);
    let refuse = |signs: &[char], reason: &str| {
        let place = rows.clone().find_map(|row| row.find(signs).map(|at| &row[at..]));
        Err(text.error(place.unwrap_or(text.body), reason))
    };
    let has_zeros_among_other_dead_cells = has(&['0']) && (has(&['.']) || has(&[' ']) && !is_table);
    let has_long_number = || rows.clone().any(|row| row.contains("10") || row.contains("11"));
    if has(&['b']) && (has(&['.', '0', ' ']) || !has(&['o'])) {
        refuse(&['b'], "this could be a live or a dead cell; `b` is dead only in rows of `b` and `o`")
    } else if has_zeros_among_other_dead_cells && !has(&['1']) {
        refuse(&['0'], "this zero would be a dead cell like those around it; was the letter O meant?")
    } else if has_zeros_among_other_dead_cells {
        refuse(
            &['.', ' '],
            "this is among 0s and 1s; write 0 for a dead cell, with a separator between all cells or none",
        )
    } else if has(&LETTERS) && has(&CROSSES) {
        refuse(&CROSSES, "the board has both O and X, and either could be the live cells; write `.` for the dead ones")
    } else if has(&LETTERS) && has_long_number() {
        refuse(&['1'], "this could be a cell or a count; write all live cells as O, or a sign after each count")
    } else {
        Ok(())
    }
}
