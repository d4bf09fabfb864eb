//! Converts the page's settings into the library's types.

use life::Settings;
use life::render::{Canvas, Theme};

/// Returns the default engine settings with a memory limit in bytes.
pub fn settings(memory: u64) -> Settings {
    Settings::default().with_memory(memory)
}

pub fn theme(is_dark: bool) -> Theme {
    if is_dark { Theme::Dark } else { Theme::Light }
}

pub fn canvas(is_dark: bool) -> Canvas {
    Canvas::default().with_theme(theme(is_dark))
}
