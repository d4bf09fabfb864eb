//! The records that the page displays. They cross as JSON, and `tsify` declares their types in the bindings.

use super::pace::Speed;
use super::view_state::corners_text;
use life::Summary;
use life::edit::State;
use life::render::Theme;
use serde::Serialize;

use tsify::Tsify;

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
    /// The name of each state that has one, indexed by state.
    state_names: Vec<Option<&'a str>>,
    script: Playing,
    /// Whether the pattern has been edited since it was opened.
    is_edited: bool,
    /// The generation of the last edit.
    start: String,
}

/// What the pattern's script says about playing it.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
struct Playing {
    speed: Option<Speed>,
    starts: bool,
    follows: bool,
    sets_view: bool,
    /// The cells by which the camera moves in each generation.
    track: Option<[f64; 2]>,
}

impl<'a> About<'a> {
    pub fn of(state: &'a State, theme: Theme) -> Self {
        let (document, pattern, script) = (&state.document, state.pattern(), state.script);
        Self {
            name: document.name(),
            comments: document.comments(),
            rule: pattern.rule().to_string(),
            grid: pattern.grid().map(ToString::to_string),
            has_hexagons: pattern.rule().has_hexagonal_cells(),
            colours: theme.state_colours(pattern.rule()),
            start: state.start.generation().to_string(),
            state_names: (0..pattern.rule().states()).map(|number| pattern.rule().state_name(number as u8)).collect(),
            script: Playing {
                speed: script.pace.map(Speed::from),
                starts: script.starts,
                follows: script.follows,
                sets_view: script.sets_view(),
                track: script.track,
            },
            is_edited: state.is_edited,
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
    can_undo: bool,
    can_redo: bool,
    /// A count of the undo steps that were dropped for lack of memory.
    steps_dropped: u64,
}

impl<'a> Figures<'a> {
    pub fn of(state: &'a State) -> Self {
        Self {
            summary: &state.summary,
            extent: state.extent().as_ref().map(corners_text),
            populations: state.populations.iter().map(|&(_, population)| population).collect(),
            populations_since: state.populations.front().map(|(generation, _)| generation.to_string()),
            step_milliseconds: state.step_time.map(|time| time.as_secs_f64() * 1e3),
            fate: state.fate.as_ref().map(ToString::to_string),
            can_undo: state.can_undo,
            can_redo: state.can_redo,
            steps_dropped: state.steps_dropped,
        }
    }
}

/// Where and how to draw a frame's bitmap.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Layout {
    /// The columns and the rows of the bitmap.
    pub size: (u32, u32),
    /// The left, top, width and height of the area that the frame covers, as `Viewport.place` takes them.
    pub area: [f64; 4],
    /// The colour around the frame.
    pub surround: [u8; 3],
    /// The colour of the grid lines, if there are any.
    pub lines: Option<[u8; 3]>,
    /// The colour of every tenth grid line.
    pub major_lines: [u8; 3],
    /// About the nearest cell of the pattern, if none is in the frame.
    pub nearest: Option<[String; 2]>,
    /// The centre and the scale that the frame was rendered at.
    pub viewpoint: String,
    /// The width of the smallest dot, in device pixels.
    pub grain: u8,
}

/// What an edit has done besides changing cells.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Aftermath {
    pub warning: Option<String>,
    /// Whether the start pattern or the name has changed, and so needs saving.
    pub is_change: bool,
    /// The corners of the selection now, as the JSON that `Viewport.select` takes.
    pub selection: Option<String>,
    /// The centre and the scale that the page should show, if the edit has moved the camera.
    pub viewpoint: Option<String>,
}

/// Where a user has asked to go.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Destination {
    Generation(String),
    Cell([String; 2]),
}
