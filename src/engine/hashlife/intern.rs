//! Giving each distinct square one id, many at a time, so that their cache misses overlap.

use super::exchange::Sharing;
use super::node::{Label, Stamp, State, is_empty};
use super::node_index::Probe;
use super::nodes::Wanted;
use super::places::Allotment;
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

/// What one thread needs to add squares. It outlasts a step.
#[derive(Default)]
pub(super) struct Desk {
    leaf_places: Allotment,
    pub node_places: Allotment,
    /// Those of the batch that is being looked up.
    pub probes: Vec<Probe>,
}

/// One thread's way to add squares.
pub(super) struct Interner<'a> {
    pub store: &'a Store,
    pub desk: &'a mut Desk,
    pub sharing: Sharing,
    /// For new nodes.
    pub stamp: Stamp,
}

impl Interner<'_> {
    /// Fills in the ids of some squares above the base level.
    pub fn all_nodes(&mut self, quads: &[Quad], ids: &mut [Id]) -> Result<(), StoreFull> {
        let nodes = self.store.nodes.view();
        nodes.guess_all(quads, Tag::FULL, at_least(&mut self.desk.probes, quads.len()), ids);
        for (position, (id, &children)) in ids.iter_mut().zip(quads).enumerate() {
            if !nodes.get(*id).is(children, Tag::FULL) {
                *id = self.probed_node(children, self.desk.probes[position])?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn probed_node(&mut self, children: Quad, probe: Probe) -> Result<Id, StoreFull> {
        if is_empty(children) {
            return Ok(Id::EMPTY);
        }
        let wanted = Wanted { children, label: Label::new(Tag::FULL, self.stamp), state: State::UNSOLVED, probe };
        let (id, _) =
            self.store.nodes.view().intern(wanted, &mut self.desk.node_places, self.sharing).ok_or(StoreFull)?;
        Ok(id)
    }

    /// Passes each leaf's position in the list and its id to `done`. It asks for the slots of the
    /// index, then for the leaves that those name, and only then compares.
    #[inline(always)]
    pub fn each_leaf(&mut self, leaves: &[Leaf], mut done: impl FnMut(usize, Id)) -> Result<(), StoreFull> {
        /// About as many cache misses as a core can have under way.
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

    #[inline(always)]
    fn hashed_leaf(&mut self, leaf: &Leaf, hash: Option<u32>) -> Result<Id, StoreFull> {
        let Some(hash) = hash else {
            return Ok(Id::EMPTY);
        };
        self.store.leaves.intern(leaf, hash, &mut self.desk.leaf_places, self.sharing).ok_or(StoreFull)
    }
}

/// `None` for the empty leaf, which has its id without being listed.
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
