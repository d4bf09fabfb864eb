//! Every distinct square, once: the arenas give a square by its id, and the index gives the id.

use super::arena::{Arena, Claim};
use super::index::Index;
use super::sizes::Sizes;
use super::table::Packing;
use crate::kernel::bits::Leaf;
use crate::pattern::square::{EMPTY_QUAD, Id, Quad, Squares, hash_quad};

const LEAF_WORDS: usize = size_of::<Leaf>() / size_of::<u64>();
const NODE_WORDS: usize = size_of::<Quad>() / size_of::<u64>();

pub(super) struct SquareStore {
    pub leaves: Arena<LEAF_WORDS>,
    pub nodes: Arena<NODE_WORDS>,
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
        bytemuck::cast(self.nodes.read(node.index()))
    }

    #[inline(always)]
    fn cells(&self, leaf: Id) -> Leaf {
        bytemuck::cast(self.leaves.read(leaf.index()))
    }
}

/// The places that one thread may fill. They outlast a step, and lapse in a collection.
#[derive(Default)]
pub(super) struct Claims {
    leaves: Claim,
    nodes: Claim,
}

/// What differs between storing a leaf and storing a node, each of `WORDS` words.
pub(super) trait Square<const WORDS: usize> {
    const IS_LEAF: bool;

    /// `None` for the empty square, which has its id without being stored.
    fn index_hash(&self) -> Option<u32>;
    fn to_words(&self) -> [u64; WORDS];
    fn id_at(place: usize) -> Id;
    fn arena(store: &SquareStore) -> &Arena<WORDS>;
    fn claim(claims: &mut Claims) -> &mut Claim;
}

impl Square<LEAF_WORDS> for Leaf {
    const IS_LEAF: bool = true;

    #[inline(always)]
    fn index_hash(&self) -> Option<u32> {
        (!self.is_empty()).then(|| high_half(self.hash()))
    }

    #[inline(always)]
    fn to_words(&self) -> [u64; LEAF_WORDS] {
        *self.words()
    }

    #[inline(always)]
    fn id_at(place: usize) -> Id {
        Id::leaf(place)
    }

    #[inline(always)]
    fn arena(store: &SquareStore) -> &Arena<LEAF_WORDS> {
        &store.leaves
    }

    #[inline(always)]
    fn claim(claims: &mut Claims) -> &mut Claim {
        &mut claims.leaves
    }
}

impl Square<NODE_WORDS> for Quad {
    const IS_LEAF: bool = false;

    #[inline(always)]
    fn index_hash(&self) -> Option<u32> {
        (*self != EMPTY_QUAD).then(|| high_half(hash_quad(*self)))
    }

    #[inline(always)]
    fn to_words(&self) -> [u64; NODE_WORDS] {
        bytemuck::cast(*self)
    }

    #[inline(always)]
    fn id_at(place: usize) -> Id {
        Id::node(place)
    }

    #[inline(always)]
    fn arena(store: &SquareStore) -> &Arena<NODE_WORDS> {
        &store.nodes
    }

    #[inline(always)]
    fn claim(claims: &mut Claims) -> &mut Claim {
        &mut claims.nodes
    }
}

/// The better mixed half of a hash that ends in a multiplication.
#[inline(always)]
pub(super) fn high_half(hash: u64) -> u32 {
    (hash >> 32) as u32
}
