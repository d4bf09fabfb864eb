//! What a front end shows of an editor.

use super::fate::Fate;
use crate::error::{Error, Result};
use crate::format::{Document, ReadOptions};
use crate::geometry::Rect;
use crate::pattern::{Pattern, Summary};
use crate::rule::{RuleParts, RuleString};
use num_bigint::BigUint;
use std::collections::VecDeque;
use std::time::Duration;

/// A snapshot of an editor for display. A copy is cheap, since it shares the cells.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct State {
    /// The pattern, with its name and comments.
    pub document: Document,
    /// The pattern's generation, population and bounding box.
    pub summary: Summary,
    /// The pattern as it was opened or last edited.
    pub start: Pattern,
    /// The last few hundred generations shown since `start`, oldest first, each with its population.
    pub populations: VecDeque<(BigUint, f64)>,
    /// How long the last step took.
    pub step_time: Option<Duration>,
    /// What the pattern does from now on, once that is known.
    pub fate: Option<Fate>,
    /// Whether closing the editor would lose an edit.
    pub has_unsaved_edits: bool,
    /// Whether there is an edit to take back.
    pub can_undo: bool,
    /// Whether there is an undone edit to redo.
    pub can_redo: bool,
    /// Whether the pattern is at a later generation than the last edit.
    pub can_step_back: bool,
}

impl State {
    /// The pattern of the document.
    pub fn pattern(&self) -> &Pattern {
        self.document.pattern()
    }

    /// Returns the pattern's [`extent`](Pattern::extent). On the plane and without marks, that is the summary's
    /// bounding box, which saves a walk of the tree.
    pub fn extent(&self) -> Option<Rect> {
        let pattern = self.pattern();
        if pattern.grid().is_some() || pattern.rule().hides_marks() {
            pattern.extent()
        } else {
            self.summary.bounding_box.clone()
        }
    }

    /// Fails for a generation before the last edit.
    pub fn check_reachable(&self, generation: &BigUint) -> Result<()> {
        let first = self.start.generation();
        if generation < first {
            return Err(Error::Invalid(format!(
                "it was opened or edited at generation {first}, and cannot go further back"
            )));
        }
        Ok(())
    }

    /// Reads a rule string as `options` do. The name of the rule in use means that rule, wherever its file came from.
    pub fn find_rule(&self, text: &str, options: &ReadOptions) -> Result<RuleString> {
        let current = self.pattern().rule();
        let parts = RuleParts::of(text);
        if parts.rule == current.to_string() { parts.with_rule(current.clone()) } else { options.find_rule(text) }
    }
}
