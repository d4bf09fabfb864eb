//! A step of 2^k generations, and what it asks of each level.
//!
//! A square of level n can see 2^(n-2) generations ahead. Levels up to k+2 use all of that: they
//! take a *full* step, whose result is the same whatever k is. Higher levels take a *short* step of
//! 2^k, so their results are kept apart by a tag.

use crate::kernel::Span;
use crate::pattern::square::{LEAF_LEVEL, Level};

/// The level that the kernel solves: four leaves.
pub(super) const BASE_LEVEL: Level = LEAF_LEVEL + 1;

/// The exponent of the longest step that a square of `level` can take.
#[inline(always)]
pub(super) const fn full_exponent(level: Level) -> u32 {
    level - 2
}

/// Which step a result is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Tag(pub u8);

impl Tag {
    /// The full step of the square's own level.
    pub const FULL: Self = Self(0);
    /// The memo has five bits for a tag.
    pub const COUNT: usize = 32;
}

/// All that a step's results depend on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct StepKind {
    /// It takes 2^`exponent` generations.
    pub exponent: u32,
    /// Whether it starts at an odd generation of a rule that alternates. Such a step is one
    /// generation long, so it is short at every level.
    pub from_odd: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Step {
    pub kind: StepKind,
    /// For the levels at which it is short.
    pub short_tag: Tag,
}

impl Step {
    #[inline(always)]
    pub fn is_full_at(self, level: Level) -> bool {
        self.kind.exponent >= full_exponent(level)
    }

    #[inline(always)]
    pub fn tag_at(self, level: Level) -> Tag {
        if self.is_full_at(level) { Tag::FULL } else { self.short_tag }
    }

    /// The exponent of the generations that pass for a square of `level`.
    #[inline(always)]
    pub fn exponent_at(self, level: Level) -> u32 {
        self.kind.exponent.min(full_exponent(level))
    }

    /// What the kernel runs.
    pub fn base_span(self) -> Span {
        Span { generations: 1 << self.exponent_at(BASE_LEVEL), from_odd: self.kind.from_odd }
    }
}

/// The kinds of step that the tags after [`Tag::FULL`] stand for, in order.
#[derive(Default)]
pub(super) struct ShortTags(Vec<StepKind>);

impl ShortTags {
    /// The kind's tag, or a new one. `None` if all are in use.
    pub fn tag_for(&mut self, kind: StepKind) -> Option<Tag> {
        let position = match self.0.iter().position(|&known| known == kind) {
            Some(position) => position,
            None if self.0.len() + 1 < Tag::COUNT => {
                self.0.push(kind);
                self.0.len() - 1
            }
            None => return None,
        };
        Some(Tag(position as u8 + 1))
    }
}
