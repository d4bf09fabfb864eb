//! Every distinct square, once: the arenas give a square by its id, and the index gives the id.

use super::arena::{Allotment, Arena};
use super::index::Index;
use super::sizes::Sizes;
use super::table::Packing;
use crate::kernel::bits::Leaf;
use crate::pattern::square::{EMPTY_QUAD, Id, Quad, Squares, hash_quad};
use crate::platform::pages::Blank;

pub(super) struct SquareStore {
    pub leaves: Arena<Leaf>,
    pub nodes: Arena<Quad>,
    /// Lists leaves and nodes alike.
    pub index: Index,
}

impl SquareStore {
    /// `None` if the system has no memory.
    pub fn with_capacity(capacity: Sizes, packing: Packing) -> Option<Self> {
        Some(Self {
            leaves: Arena::with_capacity(capacity.leaves)?,
            nodes: Arena::with_capacity(capacity.nodes)?,
            index: Index::with_capacity(capacity.index, packing)?,
        })
    }
}

impl Squares for SquareStore {
    #[inline(always)]
    fn children(&self, node: Id) -> Quad {
        *self.nodes.get(node.index())
    }

    #[inline(always)]
    fn cells(&self, leaf: Id) -> &Leaf {
        self.leaves.get(leaf.index())
    }
}

/// The places that one thread may fill. They outlast a step, and lapse in a collection.
#[derive(Default)]
pub(super) struct Allotments {
    leaves: Allotment,
    nodes: Allotment,
}

/// What differs between storing a leaf and storing a node.
pub(super) trait Square: Blank + Copy + PartialEq {
    const IS_LEAF: bool;

    /// `None` for the empty square, which has its id without being stored.
    fn index_hash(&self) -> Option<u32>;
    fn id_at(place: usize) -> Id;
    fn arena(squares: &SquareStore) -> &Arena<Self>;
    fn allotment(allotments: &mut Allotments) -> &mut Allotment;
}

impl Square for Leaf {
    const IS_LEAF: bool = true;

    #[inline(always)]
    fn index_hash(&self) -> Option<u32> {
        (!self.is_empty()).then(|| high_half(self.hash()))
    }

    #[inline(always)]
    fn id_at(place: usize) -> Id {
        Id::leaf(place)
    }

    #[inline(always)]
    fn arena(squares: &SquareStore) -> &Arena<Leaf> {
        &squares.leaves
    }

    #[inline(always)]
    fn allotment(allotments: &mut Allotments) -> &mut Allotment {
        &mut allotments.leaves
    }
}

impl Square for Quad {
    const IS_LEAF: bool = false;

    #[inline(always)]
    fn index_hash(&self) -> Option<u32> {
        (*self != EMPTY_QUAD).then(|| high_half(hash_quad(*self)))
    }

    #[inline(always)]
    fn id_at(place: usize) -> Id {
        Id::node(place)
    }

    #[inline(always)]
    fn arena(squares: &SquareStore) -> &Arena<Quad> {
        &squares.nodes
    }

    #[inline(always)]
    fn allotment(allotments: &mut Allotments) -> &mut Allotment {
        &mut allotments.nodes
    }
}

/// The better mixed half of a hash that ends in a multiplication.
#[inline(always)]
pub(super) fn high_half(hash: u64) -> u32 {
    (hash >> 32) as u32
}
