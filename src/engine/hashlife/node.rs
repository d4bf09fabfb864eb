//! A quadtree node: the ids of its four children, and its result once that is known.
//!
//! ~~~text
//! byte 0         8         16      20
//!      +---------+---------+-------+-------+
//!      | nw   ne | sw   se | state | label |
//!      +---------+---------+-------+-------+
//! ~~~
//!
//! The label holds a [`Tag`], which says what step the result is for. Only a node with the tag of a full step is ever
//! the child of another. A node with any other tag exists only to hold a result for a short step. A free place in the
//! arena holds a node whose children are all empty.
//!
//! Threads share nodes without locks. A thread claims a node before it works on it, so that a square is not computed
//! again by another thread, or for a duplicate later in the same batch:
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
use std::hint::select_unpredictable;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

const UNSOLVED: u32 = 0;
const PENDING: u32 = 1;
const SOLVED: u32 = 2;

/// A coarse timestamp, by which garbage collection ranks nodes. The clock ticks as nodes are allocated, and each
/// collection sets it back so that it fits a byte. See `Store::stamp`.
pub(super) type Stamp = u8;

/// A node's tag, with the times at which the node was last used and was made.
///
/// ~~~text
///  31          16 15     8 7      0
/// +--------------+--------+--------+    One comparison tells that a node is of the
/// |     tag      |  used  |  made  |    right step, and needs no new stamp.
/// +--------------+--------+--------+
/// ~~~
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Label(u32);

impl Label {
    /// Returns the label of a node that is made at the time `now`.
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

    /// Returns the label with both times `ticks` earlier. Times that would be before 0 become 0.
    pub fn set_back(self, ticks: Stamp) -> Self {
        Self::of(self.tag(), self.last_used().saturating_sub(ticks), self.made().saturating_sub(ticks))
    }
}

/// Returns the four children as two words: the northern pair and the southern pair.
#[inline(always)]
pub(super) fn halves(children: Quad) -> [u64; 2] {
    bytemuck::cast(children)
}

/// Returns whether all four children are the empty square.
#[inline(always)]
pub(super) fn is_empty(children: Quad) -> bool {
    let [north, south] = halves(children);
    north | south == 0
}

/// The value that a node's `state` field starts with: unsolved, claimed, or solved with a result.
#[derive(Clone, Copy)]
pub(super) struct State(u32);

impl State {
    pub const UNSOLVED: Self = Self(UNSOLVED);
    /// The node is already claimed by the thread that makes it.
    pub const CLAIMED: Self = Self(PENDING);

    /// Returns the solved state if there is a result, and otherwise the unsolved state.
    pub fn from_result(result: Option<Id>) -> Self {
        Self(result.map_or(UNSOLVED, |result| SOLVED + result.0))
    }
}

/// One entry of the node arena. No two nodes have the same children and tag, and both are written before any other
/// thread can learn the node's id.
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

    /// Returns zero if the node has these children, and otherwise some other number. It takes no branch.
    #[inline(always)]
    pub fn difference_from(&self, children: Quad) -> u64 {
        let [north, south] = halves(children);
        (self.halves[0].load(Relaxed) ^ north) | (self.halves[1].load(Relaxed) ^ south)
    }

    /// Returns whether the node has these children and this tag. It takes no branch, since the CPU cannot predict the
    /// answer.
    #[inline(always)]
    pub fn is(&self, children: Quad, tag: Tag) -> bool {
        self.difference_from(children) | u64::from(self.label().tag().0 ^ tag.0) == 0
    }

    /// The fast path to a node's result. Returns the result and a mismatch word, and the result is valid only if that
    /// word is zero. It is zero if the node is solved, has the tag of `label`, and was last used at the time in
    /// `label`.
    #[inline(always)]
    pub fn peek(&self, label: Label) -> (Id, u64) {
        let (result, is_unknown) = self.state.load(Acquire).overflowing_sub(SOLVED);
        (Id(result), u64::from((self.label().0 ^ label.0) >> Stamp::BITS) + u64::from(is_unknown))
    }

    /// Overwrites the whole node. No other thread may be using its place.
    #[inline(always)]
    pub fn write(&self, children: Quad, label: Label, state: State) {
        let [north, south] = halves(children);
        self.halves[0].store(north, Relaxed);
        self.halves[1].store(south, Relaxed);
        self.state.store(state.0, Relaxed);
        self.label.store(label.0, Relaxed);
    }

    /// Makes this place in the arena a free one.
    pub fn free(&self) {
        self.write(EMPTY_QUAD, Label::new(Tag::FULL, 0), State::UNSOLVED);
    }

    /// Frees the node unless it `survives`, forgets its result unless it `keeps_result`, and sets its times back by `ticks`.
    /// This function has no branches, since the CPU cannot predict the two flags. The caller must be the only thread that
    /// uses the node.
    #[inline(always)]
    pub fn sweep(&self, survives: bool, keeps_result: bool, ticks: Stamp) {
        let mask = u64::from(survives).wrapping_neg();
        self.halves.iter().for_each(|half| half.store(half.load(Relaxed) & mask, Relaxed));
        let state = self.state.load(Relaxed);
        self.state.store(select_unpredictable(survives & keeps_result & (state >= SOLVED), state, UNSOLVED), Relaxed);
        self.label
            .store(select_unpredictable(survives, self.label().set_back(ticks), Label::new(Tag::FULL, 0)).0, Relaxed);
    }

    /// Records that the node was used at the time `stamp`.
    #[inline(always)]
    pub fn note_use(&self, stamp: Stamp) {
        let label = self.label();
        // A store that changes nothing would still take the cache line from other cores.
        if label.last_used() != stamp {
            self.label.store(Label::of(label.tag(), stamp, label.made()).0, Relaxed);
        }
    }

    /// Returns the node's result, if it is solved. The acquiring load makes the result's square safe to read.
    #[inline(always)]
    pub fn result(&self) -> Option<Id> {
        self.state.load(Acquire).checked_sub(SOLVED).map(Id)
    }

    /// Tries to claim an unsolved node. Returns whether it did, in which case the caller must solve or abandon the
    /// node.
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

    /// Publishes the result of a node that this thread has claimed.
    #[inline(always)]
    pub fn solve(&self, result: Id) {
        self.state.store(SOLVED + result.0, Release);
    }

    /// Releases the claim on the node, so that it can be claimed again. A solved node stays solved.
    pub fn abandon(&self) {
        if self.result().is_none() {
            self.state.store(UNSOLVED, Relaxed);
        }
    }
}
