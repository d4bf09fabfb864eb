//! What a front end shows of an editor.

use super::fate::Fate;
use crate::format::Document;
use crate::pattern::{Pattern, Summary};
use std::collections::VecDeque;
use std::time::Duration;

/// An editor as it stands. A copy is cheap, since it shares the cells.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct State {
    /// The pattern, with its name and comments.
    pub document: Document,
    /// Its generation, population and bounding box.
    pub summary: Summary,
    /// The last few hundred populations that were shown since the last edit, oldest first.
    pub populations: VecDeque<f64>,
    /// How long the last step took.
    pub step_time: Option<Duration>,
    /// What it does from now on, once that is known.
    pub fate: Option<Fate>,
    /// Whether closing the editor would lose an edit.
    pub has_unsaved_edits: bool,
    /// Whether there is an edit to take back.
    pub can_undo: bool,
    /// Whether it is at a later generation than the last edit.
    pub can_step_back: bool,
}

impl State {
    /// The pattern of the document.
    pub fn pattern(&self) -> &Pattern {
        self.document.pattern()
    }
}
