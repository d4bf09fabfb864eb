//! The leaves and the nodes, with the memory that they may use together.

use super::leaves::Leaves;
use super::node::{NEWEST, Stamp};
use super::nodes::Nodes;
use super::sizes::{Part, Sizes};
use crate::error::Stop;
use crate::kernel::bits::Leaf;
use crate::pattern::square::{Id, Quad, Squares};
use crate::platform::threads::Crew;

/// Small, since a new page costs more than the work that a small job does in it.
pub(super) const FIRST_CAPACITY: Sizes = Sizes { leaves: 256, nodes: 1536 };
/// A typical node with its share of the leaves.
const BYTES_PER_NODE: usize = 40;

pub(super) struct Store {
    pub leaves: Leaves,
    pub nodes: Nodes,
    /// How many nodes were added between the last two collections, once there has been one.
    pub last_gain: Option<usize>,
    /// The bytes that the leaves and the nodes may take.
    pub budget: usize,
}

impl Store {
    /// It has no budget yet.
    pub fn with_capacity(capacity: Sizes) -> Result<Self, Stop> {
        Ok(Self {
            leaves: Leaves::with_capacity(capacity.leaves).ok_or(Stop::Memory)?,
            nodes: Nodes::with_capacity(capacity.nodes).ok_or(Stop::Memory)?,
            last_gain: None,
            budget: 0,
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

    /// The stamp for nodes that are used now. The time from one collection to the next is measured in new nodes,
    /// and cut into equal parts that are numbered from 1.
    pub fn stamp(&self) -> Stamp {
        // The first collection is expected when the budget is used up.
        let expected_gain = self.last_gain.unwrap_or(self.budget / BYTES_PER_NODE);
        let parts_passed = usize::from(NEWEST) * self.nodes.places.allotted() / expected_gain.max(1);
        (parts_passed + 1).min(NEWEST.into()) as Stamp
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
}
