//! The data for the page's gallery of built-in patterns and its rule presets.

use crate::failure::Outcome;
use crate::settings::canvas;
use life::source::Builtin;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

/// A built-in pattern as the gallery lists it.
#[derive(serde::Serialize, tsify::Tsify)]
struct BuiltinEntry<'a> {
    name: &'a str,
    title: Option<&'a str>,
    description: Option<&'a String>,
}

/// Returns a JSON array with an entry for each built-in pattern, in the library's order.
#[wasm_bindgen]
pub fn builtins() -> String {
    let entry = |builtin: &Builtin| {
        let document = builtin.document();
        json!(BuiltinEntry { name: builtin.name(), title: document.name(), description: document.comments().first() })
    };
    Builtin::all().iter().map(entry).collect::<Value>().to_string()
}

/// Draws a built-in pattern, and returns the picture as a PNG file.
#[wasm_bindgen]
pub fn thumbnail(name: &str, width: u32, height: u32, is_dark: bool) -> Outcome<Vec<u8>> {
    /// The empty cells shown on each side, so that a block does not fill the whole picture.
    const MARGIN: u8 = 2;
    let document = Builtin::named(name).ok_or("there is no such built-in")?.document();
    let bounds = document.pattern().bounding_box().ok_or("it has no cells")?;
    let [left, top] = [bounds.x_min() - MARGIN, bounds.y_min() - MARGIN];
    let window = life::Rect::new(left, top, bounds.width() + 2 * MARGIN, bounds.height() + 2 * MARGIN);
    let canvas = canvas(is_dark).with_size(width, height).with_window(window.unwrap_or(bounds));
    let mut png = Vec::new();
    canvas.draw(document.pattern())?.write_png(&mut png)?;
    Ok(png)
}

/// Returns the canonical spelling of a rule, given its name or any other spelling.
#[wasm_bindgen(js_name = canonicalRule)]
pub fn canonical_rule(name: &str) -> Outcome<String> {
    Ok(name.parse::<life::RuleString>()?.rule.to_string())
}
