//! The two arenas, of leaves and of nodes, with the memory budget that they share.

use super::leaves::Leaves;
use super::node::{Node, Stamp};
use super::nodes::Nodes;
use super::sizes::{Part, Sizes};
use crate::error::Stop;
use crate::kernel::Scale;
use crate::kernel::bits::Leaf;
use crate::pattern::square::{Id, Quad, Squares};
use crate::platform::threads::ThreadPool;

/// The capacities of a new store. They are small, since a new page costs more than the work that a small job does in
/// it.
pub(super) const FIRST_CAPACITY: Sizes = Sizes { leaves: 256, nodes: 1536 };
/// The places that stay free in each arena after room is made, so that resuming threads can reserve some.
pub(super) const MARGIN: Sizes = Sizes { leaves: 128, nodes: 768 };
/// The time on the store's clock right after each collection. The stamps below it are for the past.
pub(super) const CLOCK_START: Stamp = 224;
/// How many times the clock ticks while new nodes fill the whole budget. A node takes the slow path of a lookup once in
/// each tick in which it is used, so a finer clock would cost more than it gains.
const TICKS_PER_BUDGET: usize = 16;
/// The memory of a typical node, with its share of the leaves.
const BYTES_PER_NODE: usize = 40;

pub(super) struct Store {
    pub leaves: Leaves,
    pub nodes: Nodes,
    /// The bytes that the leaves and the nodes may take.
    pub budget: usize,
    /// How many bits wide a cell is.
    pub scale: Scale,
}

impl Store {
    /// Allocates an empty store. Its `budget` is 0 until the caller sets it.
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

    /// Returns how many places of each arena are in use, counting those that threads have reserved but not yet filled.
    pub fn used(&self) -> Sizes {
        Sizes { leaves: self.leaves.places().used(), nodes: self.nodes.places.used() }
    }

    /// Returns the memory that each arena would take at a given capacity.
    pub fn bytes_for(capacity: Sizes) -> Sizes {
        Sizes { leaves: Leaves::bytes_for(capacity.leaves), nodes: Nodes::bytes_for(capacity.nodes) }
    }

    pub fn bytes(&self) -> Sizes {
        Self::bytes_for(self.capacity())
    }

    /// Enlarges one arena to `capacity`. Returns `None` if the system has no memory.
    pub fn grow_part(&mut self, part: Part, capacity: usize, pool: &ThreadPool) -> Option<()> {
        match part {
            Part::Leaves => self.leaves.grow(capacity),
            Part::Nodes => self.nodes.grow(capacity, pool),
        }
    }

    /// Returns whether [`populate_ahead`](Self::populate_ahead) has something to do.
    pub fn is_due_to_populate(&self) -> bool {
        self.nodes.places.due_to_populate::<Node>().or(self.leaves.places().due_to_populate::<Leaf>()).is_some()
    }

    /// Has the system clear the fresh pages that the arenas will need next, which would else hold up the thread that needs them.
    pub fn populate_ahead(&self) {
        self.nodes.populate_ahead();
        self.leaves.populate_ahead();
    }

    /// Returns the current time, which advances with the number of nodes allocated since the last collection.
    pub fn stamp(&self) -> Stamp {
        let nodes_per_tick = (self.budget / BYTES_PER_NODE / TICKS_PER_BUDGET).max(1);
        let ticks = self.nodes.places.reserved() / nodes_per_tick;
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
