//! What there is to choose from.

use crate::choices::canvas;
use crate::failure::Outcome;
use life::format::ReadOptions;
use life::source::Builtin;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

/// In the order of the built-ins.
#[wasm_bindgen]
pub fn builtins() -> String {
    let entry = |builtin: &Builtin| {
        let document = builtin.document();
        json!({ "name": builtin.name(), "title": document.name(), "description": document.comments().first() })
    };
    Builtin::all().iter().map(entry).collect::<Value>().to_string()
}

/// A PNG.
#[wasm_bindgen]
pub fn thumbnail(name: &str, width: u32, height: u32, is_dark: bool) -> Outcome<Vec<u8>> {
    /// Cells around it, so that a block is not all cell.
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

/// A rule as it is displayed.
#[wasm_bindgen(js_name = spellRule)]
pub fn spell_rule(name: &str) -> Outcome<String> {
    Ok(ReadOptions::default().with_all_states().find_rule(name)?.rule.to_string())
}
