//! The `@NAMES` and `@ICONS` sections. They change no cell, so whatever makes no sense in them is skipped.

use super::lines::statements;
use crate::collections::Map;
use crate::error::printable;
use crate::format::reading::text::Text;
use crate::rule::states::Rgb;
use crate::rule::states::icons::{IconSet, in_circle, in_diamond};
use std::collections::BTreeMap;

/// The most characters of a name that are kept, which is what fits beside a cursor.
const LONGEST_NAME: usize = 60;
/// The longest side of an icon. Golly's have up to 31 pixels.
const LONGEST_SIDE: usize = 64;

/// Reads lines of a state and its name.
pub(super) fn read_names(text: Text<'_>) -> BTreeMap<u8, String> {
    let entry = |line: &str| {
        let (state, name) = line.split_once(char::is_whitespace)?;
        Some((state.parse().ok()?, printable(name.trim()).chars().take(LONGEST_NAME).collect()))
    };
    statements(text).filter_map(entry).collect()
}

/// Reads a named shape, or pictures in XPM, each of which is a column of square icons.
pub(super) fn read_icons(text: Text<'_>) -> Vec<IconSet> {
    let set = |line: &str| match line {
        "circles" => Some(IconSet::of_shapes(1, |_, point| in_circle(point))),
        "diamonds" => Some(IconSet::of_shapes(1, |_, point| in_diamond(point))),
        "XPM" => read_xpm(text.after(line).lines().take_while(|&line| line != "XPM")),
        _ => None,
    };
    /// The most sets that are read. Golly has three sizes.
    const MOST_SETS: usize = 8;
    text.lines().filter_map(set).take(MOST_SETS).collect()
}

/// Reads the quoted lines of one XPM picture:
///
/// ~~~text
/// "7 14 2 1"       width, height, colours, characters for a pixel
/// ". c #000000"    a line for each colour
/// "..BBB.."        a line for each row
/// ~~~
fn read_xpm<'a>(lines: impl Iterator<Item = &'a str>) -> Option<IconSet> {
    let mut lines = lines.filter_map(|line| line.strip_prefix('"')?.split('"').next());
    let header: Vec<usize> = lines.next()?.split_whitespace().map_while(|word| word.parse().ok()).collect();
    let [side @ 1..=LONGEST_SIDE, height, colours, length @ 1..=2, ..] = header[..] else { return None };
    let entry = |line: &'a str| Some((line.as_bytes().get(..length)?, colour(line.split_whitespace().last()?)));
    let palette: Map<&[u8], Rgb> = lines.by_ref().take(colours).map(entry).collect::<Option<_>>()?;
    let rows = lines.take(height.min(side * usize::from(u8::MAX))).map(str::as_bytes);
    let pixels: Vec<Rgb> =
        rows.flat_map(|row| row.chunks(length)).map(|key| palette.get(key).copied()).collect::<Option<_>>()?;
    (!pixels.is_empty() && pixels.len().is_multiple_of(side * side)).then_some(IconSet { side: side as u32, pixels })
}

/// Reads `#RRGGBB` or `#RRRRGGGGBBBB`. Anything else, such as `None`, is black, which is transparent.
fn colour(word: &str) -> Rgb {
    let digits = word.trim_start_matches('#');
    let channel = |number: usize| u8::from_str_radix(digits.get(number * (digits.len() / 3)..)?.get(..2)?, 16).ok();
    [0, 1, 2].map(|number| channel(number).unwrap_or_default())
}
