//! Run-length encoding: `bo$2bo$3o!` under a header `x = 3, y = 3, rule = B3/S23`.

use super::document::Document;
use super::kind::Format;
use super::reading::builder::{DocumentBuilder, MAX_COMMENTS};
use super::reading::layout::Position;
use super::reading::rule_file::{embedded_text, rle_header, section_start};
use super::reading::short_runs::ShortRuns;
use super::reading::text::{Text, after_key, after_prefix, is_gap};
use super::writing::listing;
use crate::error::{Error, Result};
use crate::geometry::{Point, Rect};
use crate::kernel::Scale;
use crate::limits::MAX_COORDINATE;
use crate::pattern::Pattern;
use crate::pattern::assemble::Rows;
use num_bigint::BigUint;
use num_traits::Zero;
use std::io::Write;

/// The longest line of cells that is written, by the convention of the format.
const LINE_LENGTH: usize = 70;

/// Returns the rule string of a line such as `#r 23/3`.
fn after_rule_tag(line: &str) -> Option<&str> {
    line.strip_prefix("#r").filter(|rest| rest.starts_with(char::is_whitespace))
}

/// Returns any rule file that stands above the `header`, as forum posts have it. The comments above the rule and right above
/// the header are the pattern's.
fn rule_above<'a>(text: Text<'a>, header: &'a str) -> Option<Text<'a>> {
    let above = text.before(header);
    let first = section_start(above)?;
    let last = above.lines().filter(|line| !line.starts_with('#')).last()?;
    Some(above.before(&last[last.len()..]).after(&first[..0]))
}

pub(super) fn read(text: Text<'_>, builder: &mut DocumentBuilder<'_>) -> Result<()> {
    let header = rle_header(text);
    let rule_above = header.and_then(|header| rule_above(text, header));
    let is_outside_rule =
        |line: &&str| rule_above.is_none_or(|rule| !rule.body.as_bytes().as_ptr_range().contains(&line.as_ptr()));
    let is_preamble = |line: &&str| header.map_or(line.starts_with('#'), |header| line.as_ptr() < header.as_ptr());
    let (mut rest, mut size, mut rule) = (text, <[BigUint; 2]>::default(), None);
    let (mut position, mut at_top, mut remarks) = (None, true, Vec::new());
    for line in text.lines().take_while(is_preamble).filter(is_outside_rule) {
        let extension = after_prefix(line, "#cxrle").filter(|_| at_top);
        at_top = extension.is_some();
        match (extension, after_rule_tag(line).or_else(|| after_key(line, "rule"))) {
            (Some(fields), _) => read_extension(text, fields, &mut position, builder)?,
            (_, Some(string)) => rule = Some(string),
            _ if line.starts_with('#') => remarks.push(line),
            _ if line.contains('$') && line.ends_with('!') => {
                builder.warnings.push("cells above the header were skipped as a title".into())
            }
            _ => {}
        }
        rest = text.after(line);
    }
    if let Some(header) = header {
        let own_rule;
        (size, own_rule) = read_header(text, header)?;
        rest = text.after(header);
        // As in Golly, the last line that gives a rule before the cells is the one that counts.
        let rule_below = rest.lines().take_while(|line| line.starts_with('#')).filter_map(after_rule_tag).last();
        rule = rule_below.or(own_rule).or(rule);
    }
    let rule_start = section_start(rest);
    let embedded = rule_start.map(|line| rest.after(&line[..0])).or(rule_above);
    builder.set_rule_from(text, rule.unwrap_or(text.end()), embedded)?;
    // If the rule in use has a file, saving embeds that file again, so the embedded text is cut off here.
    // Otherwise the text stays a part of the afterword.
    if let Some(line) = rule_start.filter(|_| embedded_text(builder.rule()).is_some()) {
        rest = rest.before(line);
    }
    remarks.into_iter().try_for_each(|line| builder.remark(line))?;
    let body = Body::read(rest, builder)?;
    body.check(rest, &size, builder)?;
    let [width, height] = [0, 1].map(|axis| size[axis].clone().max(body.extent[axis].unsigned_abs().into()));
    builder.layout.rectangle = Rect::new(0, 0, width, height).filter(|_| !size.iter().any(Zero::is_zero));
    body.keep_afterword(builder)?;
    builder.layout.position = position.unwrap_or(Position::ByHeader(size));
    builder.tree = body.rows.finish()?;
    Ok(())
}

/// Splits off the first word, which ends at whitespace or at a comma.
fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    text.split_at(text.find(is_gap).unwrap_or(text.len()))
}

/// Reads the fields of a `#CXRLE` line, with any spacing around `=` and `,`.
fn read_extension(
    text: Text<'_>,
    fields: &str,
    position: &mut Option<Position>,
    builder: &mut DocumentBuilder<'_>,
) -> Result<()> {
    let mut rest = fields.trim_start();
    while !rest.is_empty() {
        let after = if let Some(value) = after_key(rest, "pos") {
            let (x, after) = first_word(value);
            let comma = after.trim_start().strip_prefix(',');
            let (y, after) = first_word(comma.ok_or_else(|| text.error(value, "expected Pos=x,y"))?);
            *position = Some(Position::At([text.integer(x)?, text.integer(y)?]));
            after
        } else if let Some(value) = after_key(rest, "gen") {
            let (generation, after) = first_word(value);
            builder.set_generation(text, generation)?;
            after
        } else {
            rest.trim_start_matches(|c: char| !c.is_whitespace())
        };
        rest = after.trim_start();
        if rest.starts_with(',') && !rest[1..].starts_with(char::is_whitespace) {
            return Err(text.stray(rest, "a space before the next field; write numbers without commas"));
        }
    }
    Ok(())
}

/// Parses the line `x = 3, y = 3, rule = B3/S23`. Returns the width and height, and the rule string if there is one.
fn read_header<'a>(text: Text<'_>, header: &'a str) -> Result<([BigUint; 2], Option<&'a str>)> {
    let mut rest = header;
    let mut side = |key: &str| {
        let value = after_key(rest, key)
            .ok_or_else(|| text.stray(rest, &format!("`{key} =` in a header like x = 3, y = 3, rule = B3/S23")))?;
        let (word, after) = first_word(value);
        rest = after.trim_start_matches(is_gap);
        // Some programs write a negative size if they do not know it.
        Ok::<_, Error>(BigUint::try_from(text.integer(word)?).unwrap_or_default())
    };
    let size = [side("x")?, side("y")?];
    // Xlife's offsets, which Golly and LifeViewer skip too.
    while let Some(value) = after_key(rest, "h").or_else(|| after_key(rest, "v")) {
        let (word, after) = first_word(value);
        text.integer(word)?;
        rest = after.trim_start_matches(is_gap);
    }
    match after_key(rest, "rule") {
        Some(rule) if rule.ends_with('!') => {
            Err(text.error(rule, "the cells have run into the rule; start them on a new line"))
        }
        Some(rule) => Ok((size, Some(rule.trim_end_matches(',')).filter(|rule| !rule.is_empty()))),
        None if rest.is_empty() => Ok((size, None)),
        None => Err(text.stray(rest, "`rule =` or the end of the header's line")),
    }
}

/// The decoded runs of an RLE, with what is needed to check them against the header.
struct Body<'a> {
    rows: Rows,
    /// One past the last live cell on each axis.
    extent: Point,
    /// How many rows have had a cell written, alive or not.
    rows_written: i64,
    /// What follows the `!`, if there is one.
    trailer: Option<&'a str>,
    /// The position of the first `B` or `O` that was read as `b` or `o`.
    first_capital: Option<&'a str>,
    /// Whether a multi-state tag, such as `.` or `A`, has occurred. `B` and `O` are then states too.
    has_state_letters: bool,
    /// Whether `x`, `y` or `z` has occurred as a tag by itself. Each is read as a live cell.
    has_lone_letters: bool,
}

impl<'a> Body<'a> {
    fn read(text: Text<'a>, builder: &mut DocumentBuilder<'_>) -> Result<Self> {
        let scale = builder.begin_cells()?;
        let mut body = Self {
            rows: Rows::within(&builder.allowance, scale),
            extent: [0, 0],
            rows_written: 0,
            trailer: None,
            first_capital: None,
            has_state_letters: false,
            has_lone_letters: false,
        };
        let (bytes, place) = (text.body.as_bytes(), |at: usize| &text.body[at..]);
        let too_far =
            |at: usize| text.error(place(at), "a run or an offset can be at most 2^62; macrocell has no such limit");
        let (mut at, mut x, mut y, mut count) = (0, 0i64, 0i64, None::<i64>);
        let mut last_length = 0;
        while let Some(&byte) = bytes.get(at) {
            if count.is_none()
                && scale == Scale::BIT
                && x < MAX_COORDINATE - i64::from(u64::BITS)
                && let Some(ShortRuns { length, cells, width }) = ShortRuns::at_start_of(&bytes[at..], last_length)
            {
                last_length = length;
                body.rows.add_bits([x, y], cells)?;
                if let Some(last) = cells.checked_ilog2() {
                    body.extent = [body.extent[0].max(x + i64::from(last) + 1), y + 1];
                }
                (at, x, body.rows_written) = (at + length, x + i64::from(width), y + 1);
                continue;
            }
            let here = at;
            at += 1;
            let state = match byte {
                b'b' | b'o' | b'$' => u8::from(byte == b'o'),
                b'0'..=b'9' => {
                    let longer =
                        count.unwrap_or(0).checked_mul(10).and_then(|tens| tens.checked_add((byte - b'0').into()));
                    count = Some(longer.ok_or_else(|| too_far(here))?);
                    continue;
                }
                b'\n' | b' ' | b'\t' => continue,
                b'#' if text.body[..here].trim_end_matches([' ', '\t']).ends_with('\n') => {
                    let line = place(here).lines().next().unwrap_or_default();
                    builder.remark(line)?;
                    at = here + line.len();
                    continue;
                }
                b'!' if count.is_none() => {
                    body.trailer = Some(place(at));
                    break;
                }
                _ => {
                    let (state, length) = body.letter(text, place(here), builder)?;
                    at = here + length;
                    state
                }
            };
            let length = count.take().unwrap_or(1);
            if length == 0 {
                return Err(text.error(place(here), "a count must be 1 or more"));
            } else if length > MAX_COORDINATE - if byte == b'$' { y } else { x } {
                return Err(too_far(here));
            } else if byte == b'$' {
                (x, y) = (0, y + length);
                continue;
            } else if state != 0 {
                body.rows.add([x, y], length, state)?;
                body.extent = [body.extent[0].max(x + length), y + 1];
            }
            (x, body.rows_written) = (x + length, y + 1);
        }
        if count.is_some() {
            Err(text.error(text.end(), "a count has no tag after it; the file may be cut short"))
        } else {
            Ok(body)
        }
    }

    /// Reads any tag but `b`, `o` and `$`. Returns its state, and its length in bytes.
    #[inline(never)]
    fn letter(&mut self, text: Text<'_>, place: &'a str, builder: &DocumentBuilder<'_>) -> Result<(u8, usize)> {
        let first = place.as_bytes()[0];
        let second = place.get(1..).unwrap_or_default().trim_start();
        let (state, length) = match (first, second.bytes().next()) {
            (b'B' | b'O', _) if builder.has_plain_cells() => {
                self.first_capital.get_or_insert(place);
                return Ok(((first == b'O').into(), 1));
            }
            (b'.', _) => (0, 1),
            (b'A'..=b'X', _) => (u64::from(first - b'A') + 1, 1),
            (b'p'..=b'y', Some(low @ b'A'..=b'X')) => {
                (24 * u64::from(first - b'o') + u64::from(low - b'A') + 1, place.len() - second.len() + 1)
            }
            (b'x'..=b'z', _) => {
                self.has_lone_letters = true;
                (1, 1)
            }
            _ => {
                let cells = if builder.has_plain_cells() {
                    "`b` (dead), `o` (alive)"
                } else {
                    "`.` (empty), a state from `A` on"
                };
                let expected = format!("{cells} or `$` (next row), each after an optional count, or a final `!`");
                return Err(text.stray(place, &expected));
            }
        };
        self.has_state_letters = true;
        Ok((builder.cell(text, place, state)?, length))
    }

    fn has_second_pattern(&self) -> bool {
        self.trailer.is_some_and(|rest| rest.lines().any(|line| after_key(line, "x").is_some()))
    }

    /// Keeps the text after the `!` for a later save.
    fn keep_afterword(&self, builder: &mut DocumentBuilder<'_>) -> Result<()> {
        if !self.has_second_pattern() {
            let lines = self
                .trailer
                .unwrap_or_default()
                .trim_start_matches([' ', '\t'])
                .lines()
                .map(str::trim_end)
                .filter(|line| !line.is_empty());
            builder.extras.afterword =
                lines.take(MAX_COMMENTS).map(|line| builder.kept(line)).collect::<Result<_>>()?;
        }
        Ok(())
    }

    /// Checks the body against the header's size. Returns an error for what is wrong, and adds warnings for oddities.
    fn check(&self, text: Text<'_>, size: &[BigUint; 2], builder: &mut DocumentBuilder<'_>) -> Result<()> {
        let [width, height] = size;
        if let Some(capital) = self.first_capital.filter(|_| self.has_state_letters) {
            let state = u64::from(capital.as_bytes()[0] - b'A') + 1;
            builder.cell(text, capital, state)?;
        }
        if self.trailer.is_none() && (BigUint::from(self.rows_written as u64) < *height || self.rows_written == 0) {
            let message = format!(
                "the pattern stops after {} of {height} rows without a `!`; the file is cut short",
                self.rows_written
            );
            return Err(text.error(text.end(), message));
        }
        let cells = &text.body[..text.body.len() - self.trailer.map_or(0, str::len)];
        if self.rows_written == 1 && *height != 1u8.into() && has_short_lines_of_tags(cells) {
            return Err(text.error(
                cells.trim_start(),
                "these lines look like rows; end each with `$`, or leave out the header and the `!`",
            ));
        }
        let overflows =
            (0..2).any(|axis| !size[axis].is_zero() && size[axis] < self.extent[axis].unsigned_abs().into());
        let oddities = [
            (self.trailer.is_none(), "the pattern has no closing `!`, so its end may be missing".into()),
            (overflows, format!("cells lie beyond the header's size of {width} x {height}; they are kept")),
            (self.has_second_pattern(), "a second pattern follows the `!`; only the first is read".into()),
            (self.has_lone_letters, "the tags x, y and z are read as live cells".into()),
        ];
        builder.warnings.extend(oddities.into_iter().filter(|oddity| oddity.0).map(|oddity| oddity.1));
        Ok(())
    }
}

/// Returns whether RLE text has several lines of only `b` and `o`, too short to be one row that was wrapped.
fn has_short_lines_of_tags(cells: &str) -> bool {
    let is_short_row = |line: &str| line.len() < LINE_LENGTH - 10 && line.chars().all(|c| "bo!".contains(c));
    cells.split_whitespace().all(is_short_row) && cells.lines().filter(|line| line.contains(['b', 'o'])).count() > 1
}

pub(super) fn write(document: &Document, output: &mut dyn Write) -> Result<()> {
    let pattern = document.pattern();
    let bounds = pattern.occupied_box();
    listing::check_count(&pattern.occupied_count(), Format::Rle)?;
    let (near, area) = listing::framed(pattern, bounds.as_ref(), Format::Rle)?;
    let ([x, y], [width, height]) = (bounds.map(|bounds| bounds.min).unwrap_or_default(), area.size());
    writeln!(output, "#CXRLE Pos={x},{y} Gen={}", pattern.generation())?;
    document.write_remarks(output, ["#N", "#O", "#C"])?;
    writeln!(output, "x = {width}, y = {height}, rule = {}", document.rule_string())?;
    write_body(&near, area.start, output)?;
    document.extras.afterword.iter().try_for_each(|line| writeln!(output, "{line}"))?;
    Ok(output.write_all(embedded_text(pattern.rule()).unwrap_or_default().as_bytes())?)
}

/// Returns the multi-state tag for a state: `.` for 0, then `A` to `X`, then `pA` to `yO`.
fn tag_of(state: u32) -> Vec<u8> {
    match state.checked_sub(1).map(|number| [(number / 24) as u8, (number % 24) as u8]) {
        None => vec![b'.'],
        Some([0, low]) => vec![b'A' + low],
        Some([high, low]) => vec![b'o' + high, b'A' + low],
    }
}

/// Writes the runs and the final `!`, with `corner` as the top-left cell, wrapping lines between runs.
fn write_body(pattern: &Pattern, corner: Point, output: &mut dyn Write) -> Result<()> {
    let mut line = Vec::new();
    let mut item = |count: i64, tag: &[u8]| -> Result<()> {
        let start = line.len();
        match count {
            0 => return Ok(()),
            1 => {}
            2..10 => line.push(b'0' + count as u8),
            _ => write!(line, "{count}")?,
        }
        line.extend(tag);
        if line.len() > LINE_LENGTH {
            line.insert(start, b'\n');
            output.write_all(line.drain(..=start).as_slice())?;
        }
        Ok(())
    };
    let tags: Vec<Vec<u8>> = match pattern.rule().states() {
        2 => vec![b"b".into(), b"o".into()],
        states => (0..states).map(tag_of).collect(),
    };
    let mut cursor = corner;
    pattern.tree().for_each_run(|[x, y], length, state| {
        item(y - cursor[1], b"$")?;
        item(x - if y == cursor[1] { cursor[0] } else { corner[0] }, &tags[0])?;
        cursor = [x + length, y];
        item(length, &tags[usize::from(state)])
    })?;
    item(1, b"!")?;
    line.push(b'\n');
    Ok(output.write_all(&line)?)
}
