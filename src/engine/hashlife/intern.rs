//! Interning (hash consing): giving each distinct square one id. Squares are interned in batches, so that their cache
//! misses overlap.

use super::exchange::Sharing;
use super::node::{Label, Stamp, State, is_empty};
use super::node_index::Probe;
use super::nodes::NodeRequest;
use super::places::Reservation;
use super::step::Tag;
use super::store::Store;
use super::table::high_half;
use crate::collections::at_least;
use crate::kernel::Scale;
use crate::kernel::bits::Leaf;
use crate::pattern::square::{Id, Intern, Quad, Squares};

/// The store has no room: it has to grow or collect before work goes on.
#[derive(Debug)]
pub(super) struct StoreFull;

/// The reservations and the scratch buffer with which one thread interns squares. They are kept from step to step.
#[derive(Default)]
pub(super) struct InternState {
    leaf_places: Reservation,
    pub node_places: Reservation,
    /// The index probes of the batch that is being looked up.
    pub probes: Vec<Probe>,
}

/// One thread's handle for adding squares to the shared store.
pub(super) struct Interner<'a> {
    pub store: &'a Store,
    pub intern_state: &'a mut InternState,
    pub sharing: Sharing,
    /// The timestamp that new nodes get.
    pub stamp: Stamp,
}

impl Interner<'_> {
    /// Interns each of `quads` as a node, and writes its id to `ids`. The squares must be above the base level.
    pub fn all_nodes(&mut self, quads: &[Quad], ids: &mut [Id]) -> Result<(), StoreFull> {
        let nodes = self.store.nodes.view();
        nodes.guess_all(quads, Tag::FULL, at_least(&mut self.intern_state.probes, quads.len()), ids);
        for (position, (id, &children)) in ids.iter_mut().zip(quads).enumerate() {
            if !nodes.get(*id).is(children, Tag::FULL) {
                *id = self.probed_node(children, self.intern_state.probes[position])?;
            }
        }
        Ok(())
    }

    /// Interns one node whose probe is already computed.
    #[inline(always)]
    fn probed_node(&mut self, children: Quad, probe: Probe) -> Result<Id, StoreFull> {
        if is_empty(children) {
            return Ok(Id::EMPTY);
        }
        let request = NodeRequest { children, label: Label::new(Tag::FULL, self.stamp), state: State::UNSOLVED, probe };
        let (id, _) = self
            .store
            .nodes
            .view()
            .intern(request, &mut self.intern_state.node_places, self.sharing)
            .ok_or(StoreFull)?;
        Ok(id)
    }

    /// Interns the leaves, and calls `done` with each one's position in `leaves` and its id. For each group it
    /// prefetches the index slots, then the leaves that those name, and only then compares cells.
    #[inline(always)]
    pub fn each_leaf(&mut self, leaves: &[Leaf], mut done: impl FnMut(usize, Id)) -> Result<(), StoreFull> {
        /// How many leaves are prefetched together: about as many cache misses as a core can have under way.
        const GROUP: usize = 32;
        let index = &self.store.leaves.index;
        for (group, leaves) in leaves.chunks(GROUP).enumerate() {
            let mut hashes = [None; GROUP];
            for (hash, leaf) in hashes.iter_mut().zip(leaves) {
                *hash = index_hash(leaf);
                index.prefetch(hash.unwrap_or(0));
            }
            if leaves.len() > 1 {
                for &hash in hashes[..leaves.len()].iter().flatten() {
                    self.store.leaves.prefetch(index.likely_id(hash));
                }
                self.store
                    .leaves
                    .load_early(hashes[..leaves.len()].iter().flatten().map(|&hash| index.likely_id(hash)));
            }
            for (position, (leaf, hash)) in leaves.iter().zip(hashes).enumerate() {
                done(group * GROUP + position, self.hashed_leaf(leaf, hash)?);
            }
        }
        Ok(())
    }

    /// Interns one leaf whose [`index_hash`] is already computed.
    #[inline(always)]
    fn hashed_leaf(&mut self, leaf: &Leaf, hash: Option<u32>) -> Result<Id, StoreFull> {
        let Some(hash) = hash else {
            return Ok(Id::EMPTY);
        };
        self.store.leaves.intern(leaf, hash, &mut self.intern_state.leaf_places, self.sharing).ok_or(StoreFull)
    }
}

/// Returns a leaf's hash for the index, or `None` for the empty leaf, which has a fixed id and is not indexed.
#[inline(always)]
fn index_hash(leaf: &Leaf) -> Option<u32> {
    (!leaf.is_empty()).then(|| high_half(leaf.hash()))
}

impl Squares for Interner<'_> {
    #[inline(always)]
    fn children(&self, node: Id) -> Quad {
        self.store.children(node)
    }

    #[inline(always)]
    fn cells(&self, leaf: Id) -> &Leaf {
        self.store.cells(leaf)
    }

    fn scale(&self) -> Scale {
        self.store.scale
    }
}

impl Intern for Interner<'_> {
    type Full = StoreFull;

    fn leaf(&mut self, cells: &Leaf) -> Result<Id, StoreFull> {
        self.hashed_leaf(cells, index_hash(cells))
    }

    fn node(&mut self, children: Quad) -> Result<Id, StoreFull> {
        self.probed_node(children, self.store.nodes.view().index.probe(children, Tag::FULL))
    }

    fn all_leaves(&mut self, leaves: &[Leaf]) -> Result<Vec<Id>, StoreFull> {
        let mut ids = Vec::with_capacity(leaves.len());
        self.each_leaf(leaves, |_, id| ids.push(id))?;
        Ok(ids)
    }
}
