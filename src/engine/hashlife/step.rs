//! A step of 2^k generations, and how far it advances the squares of each level.
//!
//! A square of level n determines its centre for 2^(n-2) generations. Levels up to k+2 advance by all of that: they
//! take a *full* step, whose result is the same whatever k is. Higher levels take a *short* step of 2^k. Their results
//! depend on k, so they are stored under a tag that names the step.

use crate::limits::MAX_LEVEL;
use crate::pattern::square::{LEAF_LEVEL, Level};

/// The level of a square of four leaves. The kernel solves this level, unless a rule reaches too far for it.
pub(super) const BASE_LEVEL: Level = LEAF_LEVEL + 1;

/// Returns the exponent of the longest step that a square of `level` can take.
#[inline(always)]
pub(super) const fn full_exponent(level: Level) -> u32 {
    level - 2
}

/// Identifies the kind of step that a node's result is for. The tag is part of the node's key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::engine) struct Tag(pub u16);

impl Tag {
    /// The full step of the square's own level.
    pub const FULL: Self = Self(0);
    /// A step of one generation that starts at an odd one, under a rule that alternates.
    const FROM_ODD: Self = Self(1);
    /// The tag of any other short step is this number plus the step's exponent.
    const FIRST_SHORT: u16 = 2;
}
const _: () = assert!(MAX_LEVEL < (u16::MAX - Tag::FIRST_SHORT) as Level);

/// The parameters of a step on which its results depend.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::engine) struct Step {
    /// The step takes 2^`exponent` generations.
    pub exponent: u32,
    /// Whether the step starts at an odd generation of a rule that alternates. Such a step is one generation long, so
    /// it is short at every level.
    pub from_odd: bool,
}

impl Step {
    #[inline(always)]
    pub fn is_full_at(self, level: Level) -> bool {
        self.exponent >= full_exponent(level)
    }

    #[inline(always)]
    pub fn tag_at(self, level: Level) -> Tag {
        match self {
            _ if self.is_full_at(level) => Tag::FULL,
            Self { from_odd: true, .. } => Tag::FROM_ODD,
            Self { exponent, .. } => Tag(Tag::FIRST_SHORT + exponent as u16),
        }
    }

    /// Returns the exponent of the number of generations by which this step advances a square of `level`.
    #[inline(always)]
    pub fn exponent_at(self, level: Level) -> u32 {
        self.exponent.min(full_exponent(level))
    }
}
