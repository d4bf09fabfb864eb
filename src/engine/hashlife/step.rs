//! A step of 2^k generations, and what it asks of each level.
//!
//! A square of level n can see 2^(n-2) generations ahead. Levels up to k+2 use all of that: they
//! take a *full* step, whose result is the same whatever k is. Higher levels take a *short* step of
//! 2^k, so their results are kept apart by a tag.

use crate::limits::MAX_LEVEL;
use crate::pattern::square::{LEAF_LEVEL, Level};

/// Four leaves. The kernel solves this level, unless a rule reaches too far for it.
pub(super) const BASE_LEVEL: Level = LEAF_LEVEL + 1;

/// The exponent of the longest step that a square of `level` can take.
#[inline(always)]
pub(super) const fn full_exponent(level: Level) -> u32 {
    level - 2
}

/// Which step a result is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::engine) struct Tag(pub u16);

impl Tag {
    /// The full step of the square's own level.
    pub const FULL: Self = Self(0);
    /// One generation from an odd one, under a rule that alternates.
    const FROM_ODD: Self = Self(1);
    /// Any other short step has this, plus its exponent.
    const FIRST_SHORT: u16 = 2;
}
const _: () = assert!(MAX_LEVEL < (u16::MAX - Tag::FIRST_SHORT) as Level);

/// All that a step's results depend on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::engine) struct Step {
    /// It takes 2^`exponent` generations.
    pub exponent: u32,
    /// Whether it starts at an odd generation of a rule that alternates. Such a step is one
    /// generation long, so it is short at every level.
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

    /// The exponent of the generations that pass for a square of `level`.
    #[inline(always)]
    pub fn exponent_at(self, level: Level) -> u32 {
        self.exponent.min(full_exponent(level))
    }
}
