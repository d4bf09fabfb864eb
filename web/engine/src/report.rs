//! The records that the page displays. They cross as JSON, and `tsify` declares their types in the bindings.

use crate::view_state::corners;
use life::Summary;
use life::edit::State;
use life::render::Theme;
use serde::Serialize;
use serde_json::json;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

/// The library's types that have a JSON form of their own. Large numbers are decimal text.
#[wasm_bindgen(typescript_custom_section)]
const SPELLED_BY_HAND: &str = r#"
export type BigUint = string;
type Rule = string;
type Symmetry = string;
export type Rect = Record<"x_min" | "y_min" | "x_max" | "y_max" | "width" | "height", string>;
"#;

/// The properties of the pattern that change only with an edit.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct About<'a> {
    name: Option<&'a str>,
    comments: &'a [String],
    rule: String,
    grid: Option<String>,
    has_hexagons: bool,
    /// The colour of each state, indexed by state.
    colours: Vec<[u8; 3]>,
    /// The generation of the last edit.
    start: String,
    can_undo: bool,
    can_redo: bool,
}

impl<'a> About<'a> {
    pub fn of(state: &'a State, theme: Theme) -> Self {
        let (document, pattern) = (&state.document, state.pattern());
        Self {
            name: document.name(),
            comments: document.comments(),
            rule: pattern.rule().to_string(),
            grid: pattern.grid().map(ToString::to_string),
            has_hexagons: pattern.rule().has_hexagonal_cells(),
            colours: theme.state_colours(pattern.rule()),
            start: state.start.generation().to_string(),
            can_undo: state.can_undo,
            can_redo: state.can_redo,
        }
    }
}

/// The statistics that change with each step.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Figures<'a> {
    summary: &'a Summary,
    /// The corners of the bounded grid, or else of the cells and marks, as the JSON that `Viewport.fit` takes.
    extent: Option<String>,
    /// The population at each recent step.
    populations: Vec<f64>,
    /// The generation of the first of those.
    populations_since: Option<String>,
    step_milliseconds: Option<f64>,
    /// A phrase for what the pattern has been seen to do, such as "moves, period 4".
    fate: Option<String>,
}

impl<'a> Figures<'a> {
    pub fn of(state: &'a State) -> Self {
        Self {
            summary: &state.summary,
            extent: state.extent().as_ref().map(|extent| json!(corners(extent)).to_string()),
            populations: state.populations.iter().map(|&(_, population)| population).collect(),
            populations_since: state.populations.front().map(|(generation, _)| generation.to_string()),
            step_milliseconds: state.step_time.map(|time| time.as_secs_f64() * 1e3),
            fate: state.fate.as_ref().map(ToString::to_string),
        }
    }
}

/// Where and how to draw a frame's bitmap.
#[derive(Serialize, Tsify)]
pub struct Layout {
    /// The columns and the rows of the bitmap.
    pub size: (u32, u32),
    /// The left, top, width and height of the area that the frame covers, as `Viewport.place` takes them.
    pub area: [f64; 4],
    /// The colour around the frame.
    pub surround: [u8; 3],
    /// The colour of the grid lines, if there are any.
    pub lines: Option<[u8; 3]>,
    /// The centre and the scale that the frame was rendered at.
    pub viewpoint: String,
    /// The width of the smallest dot, in device pixels.
    pub grain: u8,
}
