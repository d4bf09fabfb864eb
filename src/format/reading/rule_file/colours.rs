//! The `@COLORS` section. As in Golly, a line that makes no sense is skipped.

use super::lines::statements;
use crate::format::reading::text::Text;
use crate::rule::states::{Colours, blend};

/// Reads lines of `state r g b`, and lines of two colours, which give a gradient over all states above 0.
pub(super) fn read(text: Text<'_>, states: u32) -> Colours {
    let mut colours = Colours::new();
    let last = (states - 1) as u8;
    for line in statements(text) {
        let numbers: Vec<u8> = line.split_whitespace().map_while(|word| word.parse().ok()).take(6).collect();
        match numbers[..] {
            [r1, g1, b1, r2, g2, b2] => {
                let share = |state: u8| f64::from(state - 1) / f64::from((last - 1).max(1));
                colours.extend((1..=last).map(|state| (state, blend([r1, g1, b1], [r2, g2, b2], share(state)))));
            }
            [state, red, green, blue, ..] if state <= last => drop(colours.insert(state, [red, green, blue])),
            _ => {}
        }
    }
    colours
}

/// Returns the text of a `@COLORS` section, or an empty string if there are no colours.
pub(super) fn section(colours: &Colours) -> String {
    let lines = colours.iter().map(|(state, [red, green, blue])| format!("{state} {red} {green} {blue}\n"));
    (!colours.is_empty()).then(|| "@COLORS\n".into()).into_iter().chain(lines).collect()
}
