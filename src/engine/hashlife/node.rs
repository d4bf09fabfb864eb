//! A square of four squares, with its result once that is known.
//!
//! ~~~text
//! byte 0         8         16      20
//!      +---------+---------+-------+-------+
//!      | nw   ne | sw   se | state | label |
//!      +---------+---------+-------+-------+
//! ~~~
//!
//! Only a node with the tag of a full step is ever the child of another. One with any other tag is there just for
//! its result in a short step. A free place has no children.
//!
//! Threads share nodes without locks. A thread claims a node before it works on it, so that no other thread, and no
//! twin later in the batch, computes the same square:
//!
//! ~~~text
//! UNSOLVED --claim--> PENDING --solve--> SOLVED + the result's id
//!     ^------------------'
//!      abandon, as its thread unwinds
//! ~~~

use super::exchange::Sharing;
use super::step::Tag;
use crate::pattern::square::{EMPTY_QUAD, Id, Quad};
use crate::platform::pages::Blank;
use crate::platform::sync::{AtomicU32, AtomicU64};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

const UNSOLVED: u32 = 0;
const PENDING: u32 = 1;
const SOLVED: u32 = 2;

/// A time, on a clock that goes by the number of new nodes. Each collection sets it back.
pub(super) type Stamp = u8;

/// ~~~text
///  31          16 15     8 7      0
/// +--------------+--------+--------+    One comparison tells that a node is of the
/// |     tag      |  used  |  made  |    right step, and needs no new stamp.
/// +--------------+--------+--------+
/// ~~~
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Label(u32);

impl Label {
    /// For a node that is made now.
    #[inline(always)]
    pub fn new(tag: Tag, now: Stamp) -> Self {
        Self::of(tag, now, now)
    }

    #[inline(always)]
    fn of(tag: Tag, last_used: Stamp, made: Stamp) -> Self {
        Self(u32::from(tag.0) << 16 | u32::from(last_used) << 8 | u32::from(made))
    }

    #[inline(always)]
    pub fn tag(self) -> Tag {
        Tag((self.0 >> 16) as u16)
    }

    #[inline(always)]
    pub fn last_used(self) -> Stamp {
        (self.0 >> 8) as Stamp
    }

    #[inline(always)]
    pub fn made(self) -> Stamp {
        self.0 as Stamp
    }

    /// Times that would be before 0 become 0.
    pub fn set_back(self, ticks: Stamp) -> Self {
        Self::of(self.tag(), self.last_used().saturating_sub(ticks), self.made().saturating_sub(ticks))
    }
}

/// The northern and the southern pair of some children.
#[inline(always)]
pub(super) fn halves(children: Quad) -> [u64; 2] {
    bytemuck::cast(children)
}

#[inline(always)]
pub(super) fn is_empty(children: Quad) -> bool {
    let [north, south] = halves(children);
    north | south == 0
}

/// How a node begins.
#[derive(Clone, Copy)]
pub(super) struct State(u32);

impl State {
    pub const UNSOLVED: Self = Self(UNSOLVED);
    /// By the thread that makes it.
    pub const CLAIMED: Self = Self(PENDING);

    pub fn with(result: Option<Id>) -> Self {
        Self(result.map_or(UNSOLVED, |result| SOLVED + result.0))
    }
}

/// No two have the same children and tag. Those are written before any other thread can know of the node.
#[derive(Blank)]
#[repr(C)]
pub(super) struct Node {
    halves: [AtomicU64; 2],
    state: AtomicU32,
    label: AtomicU32,
}

impl Node {
    #[inline(always)]
    pub fn children(&self) -> Quad {
        bytemuck::cast([self.halves[0].load(Relaxed), self.halves[1].load(Relaxed)])
    }

    #[inline(always)]
    pub fn label(&self) -> Label {
        Label(self.label.load(Relaxed))
    }

    /// Zero if it has these children.
    #[inline(always)]
    pub fn difference_from(&self, children: Quad) -> u64 {
        let [north, south] = halves(children);
        (self.halves[0].load(Relaxed) ^ north) | (self.halves[1].load(Relaxed) ^ south)
    }

    /// Without a branch, since the answer cannot be predicted.
    #[inline(always)]
    pub fn is(&self, children: Quad, tag: Tag) -> bool {
        self.difference_from(children) | u64::from(self.label().tag().0 ^ tag.0) == 0
    }

    /// The quick way to a result: the id counts only if the number beside it is zero, which it is if the node is
    /// solved, has this label's tag and was last used at its time.
    #[inline(always)]
    pub fn peek(&self, label: Label) -> (Id, u64) {
        let (result, is_unknown) = self.state.load(Acquire).overflowing_sub(SOLVED);
        (Id(result), u64::from((self.label().0 ^ label.0) >> Stamp::BITS) + u64::from(is_unknown))
    }

    /// For a place that no other thread knows of.
    #[inline(always)]
    pub fn write(&self, children: Quad, label: Label, state: State) {
        let [north, south] = halves(children);
        self.halves[0].store(north, Relaxed);
        self.halves[1].store(south, Relaxed);
        self.state.store(state.0, Relaxed);
        self.label.store(label.0, Relaxed);
    }

    pub fn free(&self) {
        self.write(EMPTY_QUAD, Label::new(Tag::FULL, 0), State::UNSOLVED);
    }

    #[inline(always)]
    pub fn note_use(&self, stamp: Stamp) {
        let label = self.label();
        // A store that changes nothing would still take the cache line from other cores.
        if label.last_used() != stamp {
            self.label.store(Label::of(label.tag(), stamp, label.made()).0, Relaxed);
        }
    }

    /// The result's square can be read after this.
    #[inline(always)]
    pub fn result(&self) -> Option<Id> {
        self.state.load(Acquire).checked_sub(SOLVED).map(Id)
    }

    /// True if the caller now has to solve or abandon it.
    #[inline(always)]
    pub fn claim(&self, sharing: Sharing) -> bool {
        if self.state.load(Relaxed) != UNSOLVED {
            return false;
        }
        if sharing == Sharing::Shared {
            return self.state.compare_exchange(UNSOLVED, PENDING, Relaxed, Relaxed).is_ok();
        }
        self.state.store(PENDING, Relaxed);
        true
    }

    #[inline(always)]
    pub fn solve(&self, result: Id) {
        self.state.store(SOLVED + result.0, Release);
    }

    /// Lets it be claimed again, unless it was solved.
    pub fn abandon(&self) {
        if self.result().is_none() {
            self.state.store(UNSOLVED, Relaxed);
        }
    }
}
