//! Formats numbers and times for people to read.

use std::fmt::Display;
use std::time::Duration;

/// Formats an integer with commas between its thousands.
pub fn grouped(number: impl Display) -> String {
    let text = number.to_string();
    let mut grouped = String::new();
    for (position, digit) in text.char_indices() {
        let starts_group = (text.len() - position).is_multiple_of(3);
        if starts_group && grouped.ends_with(|c: char| c.is_ascii_digit()) {
            grouped.push(',');
        }
        grouped.push(digit);
    }
    grouped
}

/// Formats an integer to fit a line: in full if it is short, and otherwise like `1.234e56`.
pub fn abridged(number: impl Display) -> String {
    /// The most digits that fit the viewer's panel, with their commas.
    const MOST_DIGITS: usize = 15;
    let text = number.to_string();
    let (sign, digits) = text.split_at(usize::from(text.starts_with('-')));
    if digits.len() <= MOST_DIGITS {
        return grouped(text);
    }
    format!("{sign}{}.{}e{}", &digits[..1], &digits[1..4], digits.len() - 1)
}

pub fn time(taken: Duration) -> String {
    match taken.as_secs_f64() {
        seconds @ ..1.0 => format!("{:.1} ms", seconds * 1e3),
        seconds @ ..120.0 => format!("{seconds:.2} s"),
        _ => humantime::format_duration(Duration::from_secs(taken.as_secs())).to_string(),
    }
}
