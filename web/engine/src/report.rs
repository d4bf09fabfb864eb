//! The editor's state as JSON, for the page to display. `src/engine/types.ts` declares the same records.

use crate::view_state::corners;
use life::edit::State;
use life::render::Theme;
use serde_json::{Value, json};

/// Returns the `About` record: the properties that change only with an edit.
pub fn about(state: &State, theme: Theme) -> Value {
    let (document, pattern) = (&state.document, state.pattern());
    json!({
        "name": document.name(),
        "comments": document.comments(),
        "rule": pattern.rule().to_string(),
        "grid": pattern.grid().map(ToString::to_string),
        "hasHexagons": pattern.rule().has_hexagonal_cells(),
        "colours": theme.state_colours(pattern.rule()),
        "start": state.start.generation().to_string(),
        "canUndo": state.can_undo,
        "canRedo": state.can_redo,
    })
}

/// Returns the `Figures` record: the statistics that change with each step.
pub fn figures(state: &State) -> Value {
    // `Pattern::extent` would walk the tree again, for a box that the summary has.
    let extent = state.pattern().grid().and_then(|grid| grid.rect()).or_else(|| state.summary.bounding_box.clone());
    json!({
        "summary": state.summary,
        "extent": extent.as_ref().map(|extent| json!(corners(extent)).to_string()),
        "populations": state.populations.iter().map(|(_, population)| population).collect::<Vec<_>>(),
        "populationsSince": state.populations.front().map(|(generation, _)| generation.to_string()),
        "stepMilliseconds": state.step_time.map(|time| time.as_secs_f64() * 1e3),
        "fate": state.fate.as_ref().map(ToString::to_string),
    })
}
