//! The edits that the page asks for, and the library's action for each.

use super::view_state::{parse_cell, parse_rect};
use crate::failure::Outcome;
use crate::reader::read_snapshot;
use life::edit::{Action, Editor, Excerpt, View};
use life::format::ReadOptions;
use life::fresh_seed;
use serde::Deserialize;
use tsify::Tsify;

/// An edit as the page sends it. An edit that needs a position or an area takes it from the session's view.
#[derive(Deserialize, Tsify)]
#[serde(tag = "do", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Edit {
    Reset,
    Undo,
    Redo,
    /// Draws the stroke in a state, or else in the one that `Session::begin_stroke` chose.
    Stroke {
        #[tsify(optional)]
        state: Option<u8>,
    },
    /// Places the stamp at the cursor, or with `is_in_place` where its cells were when they were copied.
    Stamp {
        mode: String,
        is_in_place: bool,
    },
    Fill {
        density: f64,
    },
    Erase,
    /// Erases an area that has been copied, unless the pattern has changed since that generation and revision.
    Cut {
        area: String,
        generation: String,
        revision: u64,
    },
    EraseOutside,
    Invert,
    /// Shrinks the selection to its cells.
    Shrink,
    Move {
        orientation: String,
        by: [String; 2],
    },
    StepPart {
        generations: i32,
    },
    /// Puts a result of a search, as a macrocell file, in the place of the cells that it is about.
    Substitute {
        macrocell: String,
    },
    Rename {
        name: String,
    },
    /// Changes the rule. With `is_from_file`, the name is looked up afresh even if it names the current rule, since a
    /// rule file that was just imported may redefine it.
    SetRule {
        rule: String,
        #[serde(default)]
        is_from_file: bool,
    },
}

/// What the session remembers from earlier calls for the sake of a later edit.
#[derive(Default)]
pub struct Pending {
    /// The state that the stroke under way draws in.
    pub stroke_state: u8,
    /// The cells that the last search was about.
    pub searched: Option<Excerpt>,
}

impl Edit {
    /// Returns the action for this edit, or `None` if it only changes the view.
    pub fn into_action(
        self,
        editor: &Editor,
        view: &mut View,
        pending: &Pending,
        options: &ReadOptions,
    ) -> Outcome<Option<Action>> {
        const NO_SELECTION: &str = "select some cells first";
        let (state, selection) = (editor.state(), view.selection().ok_or(NO_SELECTION));
        Ok(Some(match self {
            Self::Reset => Action::Reset,
            Self::Undo => Action::Undo,
            Self::Redo => Action::Redo,
            Self::Stroke { state } => view.end_stroke(state.unwrap_or(pending.stroke_state)),
            Self::Stamp { mode, is_in_place } => {
                let cells = if is_in_place { view.stamp.clone() } else { view.placed_stamp() };
                Action::Paste(cells.ok_or("choose a pattern to stamp first")?, mode.parse()?)
            }
            Self::Fill { density } => {
                let area = view.area_to_fill(state.pattern()).ok_or("the window is too small")?;
                Action::Fill { area, density, seed: fresh_seed() }
            }
            Self::Erase => Action::Erase(selection?),
            Self::Cut { area, generation, revision }
                if (&generation, revision) == (&state.summary.generation.to_string(), state.revision) =>
            {
                Action::Erase(parse_rect(&area)?)
            }
            Self::Cut { .. } => return Err("the pattern has changed, so the cells were only copied".into()),
            Self::EraseOutside => Action::EraseOutside(selection?),
            Self::Invert => Action::Invert(selection?),
            Self::Shrink => return Ok(view.shrink_selection(editor.excerpt(selection?)?.cells()).map(|()| None)?),
            // The view is a copy, so that the outline moves only if the cells do.
            Self::Move { orientation, by } => {
                view.clone().move_selection(orientation.parse()?, parse_cell(&by)?).ok_or(NO_SELECTION)?
            }
            Self::StepPart { generations } => Action::StepPart(selection?, generations.into()),
            Self::Substitute { macrocell } => {
                let searched = pending.searched.clone().ok_or("search again first")?;
                Action::Substitute(searched.into(), read_snapshot(macrocell.as_bytes())?.pattern().clone())
            }
            Self::Rename { name } => Action::Rename(name),
            Self::SetRule { rule, is_from_file: true } => Action::SetRule(options.find_rule(&rule)?),
            Self::SetRule { rule, .. } => Action::SetRule(state.find_rule(rule.trim(), options)?),
        }))
    }
}
