//! Converts the page's settings into the library's types, and declares those types that cross as text.

use life::Settings;
use life::render::Theme;

/// Returns the default engine settings with a memory limit in bytes.
pub fn settings(memory: u64) -> Settings {
    Settings::default().with_memory(memory)
}

pub fn theme(is_dark: bool) -> Theme {
    if is_dark { Theme::Dark } else { Theme::Light }
}

/// The library's types that have a JSON form of their own. Large numbers are decimal text.
#[wasm_bindgen::prelude::wasm_bindgen(typescript_custom_section)]
const SPELLED_BY_HAND: &str = r#"
export type BigUint = string;
type Rule = string;
type Symmetry = string;
export type Rect = Record<"x_min" | "y_min" | "x_max" | "y_max" | "width" | "height", string>;
"#;
