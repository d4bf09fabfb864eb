//! The leaves and the nodes, with the memory that they may use together.

use super::leaves::Leaves;
use super::node::Stamp;
use super::nodes::Nodes;
use super::sizes::{Part, Sizes};
use crate::error::Stop;
use crate::kernel::Scale;
use crate::kernel::bits::Leaf;
use crate::pattern::square::{Id, Quad, Squares};
use crate::platform::threads::Crew;

/// Small, since a new page costs more than the work that a small job does in it.
pub(super) const FIRST_CAPACITY: Sizes = Sizes { leaves: 256, nodes: 1536 };
/// The room that stays free in each part, so that threads get new places once they go on.
pub(super) const MARGIN: Sizes = Sizes { leaves: 128, nodes: 768 };
/// The time after each collection. The rest of a stamp's range is for the past.
pub(super) const CLOCK_START: Stamp = 224;
/// The clock ticks for each of this many parts of the budget that is filled with nodes. A node that is used in a
/// tick takes the slow way once, so more ticks would cost more than they tell.
const TICKS_PER_BUDGET: usize = 16;
/// A typical node with its share of the leaves.
const BYTES_PER_NODE: usize = 40;

pub(super) struct Store {
    pub leaves: Leaves,
    pub nodes: Nodes,
    /// The bytes that the leaves and the nodes may take.
    pub budget: usize,
    pub scale: Scale,
}

impl Store {
    /// It has no budget yet.
    pub fn with_capacity(capacity: Sizes) -> Result<Self, Stop> {
        Ok(Self {
            leaves: Leaves::with_capacity(capacity.leaves).ok_or(Stop::Memory)?,
            nodes: Nodes::with_capacity(capacity.nodes).ok_or(Stop::Memory)?,
            budget: 0,
            scale: Scale::BIT,
        })
    }

    pub fn capacity(&self) -> Sizes {
        Sizes { leaves: self.leaves.places().capacity(), nodes: self.nodes.places.capacity() }
    }

    /// With what threads have been allotted and have not yet filled.
    pub fn used(&self) -> Sizes {
        Sizes { leaves: self.leaves.places().used(), nodes: self.nodes.places.used() }
    }

    /// What each part would take at a capacity.
    pub fn bytes_for(capacity: Sizes) -> Sizes {
        Sizes { leaves: Leaves::bytes_for(capacity.leaves), nodes: Nodes::bytes_for(capacity.nodes) }
    }

    pub fn bytes(&self) -> Sizes {
        Self::bytes_for(self.capacity())
    }

    /// `None` if the system has no memory.
    pub fn grow_part(&mut self, part: Part, capacity: usize, crew: &Crew) -> Option<()> {
        match part {
            Part::Leaves => self.leaves.grow(capacity),
            Part::Nodes => self.nodes.grow(capacity, crew),
        }
    }

    /// The time now.
    pub fn stamp(&self) -> Stamp {
        let nodes_per_tick = (self.budget / BYTES_PER_NODE / TICKS_PER_BUDGET).max(1);
        let ticks = self.nodes.places.allotted() / nodes_per_tick;
        CLOCK_START.saturating_add(ticks.try_into().unwrap_or(Stamp::MAX))
    }
}

impl Squares for Store {
    #[inline(always)]
    fn children(&self, node: Id) -> Quad {
        self.nodes.get(node).children()
    }

    #[inline(always)]
    fn cells(&self, leaf: Id) -> &Leaf {
        self.leaves.get(leaf)
    }

    fn scale(&self) -> Scale {
        self.scale
    }
}
