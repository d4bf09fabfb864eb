//! The steps that Undo and Redo go over.
//!
//! ~~~text
//!   undo steps, oldest first      now      redo steps, nearest first
//!   [edit] [edit] [run] [edit]    [ ]      [run] [jump]
//! ~~~
//!
//! Each step holds a whole snapshot of the editor, so any step can be dropped without spoiling the others.

use super::excerpt::Excerpt;
use super::script::Script;
use crate::collections::Map;
use crate::format::Document;
use crate::geometry::Rect;
use crate::pattern::Pattern;
use crate::pattern::tree::Tree;
use std::collections::VecDeque;

/// The most undo steps: more than anyone goes back one by one, and few enough to weigh them all in each frame.
const MOST_STEPS: usize = 1000;

/// What a user was looking at.
#[derive(Clone, Debug, Default)]
pub(super) struct Bookmark {
    pub selection: Option<Rect>,
    /// The camera's [viewpoint](super::Camera::viewpoint), if the camera is to go there.
    pub viewpoint: Option<String>,
}

/// All that Undo or Redo restores.
pub(super) struct Snapshot {
    pub document: Document,
    pub start: Pattern,
    pub floating: Option<Excerpt>,
    pub script: Script,
    pub is_edited: bool,
    pub has_unsaved_edits: bool,
    pub bookmark: Bookmark,
}

/// What a step of Undo takes back.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cause {
    Edit,
    /// Any number of steps and jumps in time, one after another.
    Run,
    /// A reset, or the opening of a pattern.
    Restart,
}

pub(super) struct Step {
    pub cause: Cause,
    pub snapshot: Snapshot,
    /// The memory of the snapshot's comments, which each snapshot has a copy of.
    text_bytes: u64,
}

impl Step {
    pub fn new(cause: Cause, snapshot: Snapshot) -> Self {
        let text_bytes = snapshot.document.remarks().map(|line| (size_of::<String>() + line.len()) as u64).sum();
        Self { cause, snapshot, text_bytes }
    }

    fn patterns(&self) -> impl Iterator<Item = &Pattern> {
        let Snapshot { document, start, floating, .. } = &self.snapshot;
        [document.pattern(), start].into_iter().chain(floating.iter().flat_map(Excerpt::patterns))
    }
}

/// The memory of some patterns' trees, by their addresses, so that a shared tree counts once.
#[derive(Default)]
pub(super) struct TreeSizes(Map<*const Tree, u64>);

impl TreeSizes {
    pub fn of<'a>(patterns: impl IntoIterator<Item = &'a Pattern>) -> Self {
        Self(patterns.into_iter().map(|pattern| (std::ptr::from_ref(pattern.tree()), pattern.bytes())).collect())
    }

    /// Returns the bytes of the trees that are not among the `others`.
    pub fn beyond(&self, others: &Self) -> u64 {
        self.0.iter().filter(|(tree, _)| !others.0.contains_key(*tree)).map(|(_, bytes)| bytes).sum()
    }
}

#[derive(Default)]
pub(super) struct History {
    /// The nearest step of each list is its last.
    pub undo: VecDeque<Step>,
    pub redo: VecDeque<Step>,
    /// The number of steps that were dropped for their size.
    pub dropped: u64,
}

impl History {
    pub fn push(&mut self, step: Step) {
        push_bounded(&mut self.undo, step, MOST_STEPS);
    }

    pub fn steps_mut(&mut self) -> impl Iterator<Item = &mut Step> {
        self.undo.iter_mut().chain(&mut self.redo)
    }

    pub fn patterns(&self) -> impl Iterator<Item = &Pattern> {
        self.undo.iter().chain(&self.redo).flat_map(Step::patterns)
    }

    pub fn text_bytes(&self) -> u64 {
        self.undo.iter().chain(&self.redo).map(|step| step.text_bytes).sum()
    }

    /// Returns the patterns of the nearest edit in each direction, which is never dropped.
    pub fn needed_patterns(&self) -> impl Iterator<Item = &Pattern> {
        [&self.undo, &self.redo]
            .into_iter()
            .filter_map(|steps| steps.get(nearest_edit(steps)?))
            .flat_map(Step::patterns)
    }

    /// Drops the furthest of the steps that take the most beyond the `needed` trees, so that small old ones stay. Returns
    /// whether there was a step to drop.
    pub fn drop_largest(&mut self, needed: &TreeSizes) -> bool {
        let largest = |steps: &VecDeque<Step>| {
            let bytes = |step: &Step| step.text_bytes + TreeSizes::of(step.patterns()).beyond(needed);
            let others = steps.iter().enumerate().filter(|&(place, _)| Some(place) != nearest_edit(steps));
            // Steps within a factor of two count as equally large, and the last of equal maxima wins.
            others
                .rev()
                .filter_map(|(place, step)| Some((bytes(step).checked_ilog2()?, place)))
                .max_by_key(|&(size, _)| size)
        };
        let lists = [&mut self.undo, &mut self.redo];
        let chosen =
            lists.into_iter().filter_map(|steps| Some((largest(steps)?, steps))).max_by_key(|((size, _), _)| *size);
        let is_dropped = chosen.and_then(|((_, place), steps)| steps.remove(place)).is_some();
        self.dropped += u64::from(is_dropped);
        is_dropped
    }
}

fn nearest_edit(steps: &VecDeque<Step>) -> Option<usize> {
    steps.iter().rposition(|step| step.cause != Cause::Run)
}

/// Appends `newest`, and drops the oldest items until at most `most` remain.
pub(super) fn push_bounded<T>(list: &mut VecDeque<T>, newest: T, most: usize) {
    list.push_back(newest);
    list.drain(..list.len().saturating_sub(most));
}
