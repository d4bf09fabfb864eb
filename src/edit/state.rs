//! What a front end shows of an editor.

use super::camera::Cell;
use super::fate::Fate;
use super::pace::Pace;
use super::script::Script;
use crate::count::parse_count;
use crate::error::{Error, Result};
use crate::format::{Document, ReadOptions};
use crate::geometry::{Rect, parse_coordinate};
use crate::limits::check_generation;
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
    /// Whether the pattern has been edited since it was opened.
    pub is_edited: bool,
    /// Whether closing the editor would lose an edit.
    pub has_unsaved_edits: bool,
    /// A count of the changes to `start` and to the name, which tells a front end when to save again.
    pub revision: u64,
    /// The LifeViewer script of the pattern that was opened. An edit ends it.
    pub script: Script,
    /// A count of the undo steps that were dropped for lack of memory. Tell the user when it grows.
    pub steps_dropped: u64,
    /// Whether there is an edit or a run to take back.
    pub can_undo: bool,
    /// Whether there is an undone step to redo.
    pub can_redo: bool,
    /// Whether the pattern is at a later generation than the last edit.
    pub can_step_back: bool,
}

/// A place that a user asks to go to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    /// A generation that can be reached.
    Generation(BigUint),
    /// A cell to look at.
    Cell(Cell),
}

impl State {
    /// Reads a generation such as `1e9`, a number of generations from now such as `+100` or `-5`, or a cell such as `10, -4`.
    /// Text such as `100,200` that could be either is a generation.
    pub fn target(&self, text: &str) -> Result<Target> {
        let (text, now) = (text.trim(), self.pattern().generation());
        let generation = if let Some(ahead) = text.strip_prefix('+') {
            parse_count(ahead).map(|ahead| now + ahead)
        } else if let Some(back) = text.strip_prefix('-') {
            parse_count(back).map(|back| now - back.min(now.clone()))
        } else {
            parse_count(text)
        };
        let generation = match (generation, parse_cell(text)) {
            (Err(_), Some(cell)) => return Ok(Target::Cell(cell)),
            (generation, _) => generation?,
        };
        check_generation(&generation)?;
        self.check_reachable(&generation).map(|()| Target::Generation(generation))
    }

    /// Returns the generation that play shows next, and whether it then pauses. The script may stop or loop the run.
    pub fn next_in_play(&self, pace: Pace) -> (BigUint, bool) {
        let (first, now) = (self.start.generation(), self.pattern().generation());
        let [stop, end] = [self.script.stop, self.script.loop_length].map(|length| Some(first + length?));
        if end.as_ref() == Some(now) {
            return (first.clone(), false);
        }
        let ahead = [&stop, &end].into_iter().flatten().filter(|&mark| mark > now).cloned();
        let next = ahead.fold(now + pace.generations(), BigUint::min);
        let pauses = stop.as_ref() == Some(&next);
        (next, pauses)
    }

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

/// Reads two coordinates with a comma between them. With a space after that comma, they may have commas of their own.
fn parse_cell(text: &str) -> Option<Cell> {
    let pair = text.trim_start_matches('(').trim_end_matches(')');
    let (x, y) = pair.split_once(", ").or_else(|| pair.split_once(','))?;
    parse_coordinate(x).ok().zip(parse_coordinate(y).ok())
}
