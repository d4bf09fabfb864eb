//! The mark phase of garbage collection: finding all squares that are reachable from some chosen ones.

use super::marks::Marks;
use super::store::Store;
use crate::kernel::bits::Leaf;
use crate::pattern::square::{Id, Quad};
use std::hint::select_unpredictable;

/// The leaves and the nodes that have been marked.
pub(super) struct Survivors {
    pub leaves: Marks,
    pub nodes: Marks,
    /// Marked nodes whose children are still to be marked.
    unvisited: Vec<Id>,
}

impl Survivors {
    /// Marks `roots` and all their descendants.
    pub fn of(store: &Store, roots: impl IntoIterator<Item = Id>) -> Self {
        let mut survivors = Self {
            leaves: Marks::new(store.capacity().leaves),
            nodes: Marks::new(store.capacity().nodes),
            unvisited: Vec::new(),
        };
        survivors.add(store, roots);
        survivors
    }

    #[inline]
    pub fn contains(&self, id: Id) -> bool {
        select_unpredictable(id.is_leaf(), &self.leaves, &self.nodes).contains(id.index())
    }

    /// Returns whether all of `ids` are marked. It does not stop at the first unmarked one, so that the cache misses
    /// overlap.
    #[inline]
    pub fn contains_all(&self, ids: &[Id]) -> bool {
        ids.iter().fold(true, |all, &id| all & self.contains(id))
    }

    /// Marks more squares, with all their descendants.
    pub fn add(&mut self, store: &Store, ids: impl IntoIterator<Item = Id>) {
        /// How many nodes are prefetched together: enough to keep as many cache misses under way as a core can.
        const GROUP: usize = 128;
        let nodes = store.nodes.view();
        let mut next: Vec<Id> = ids.into_iter().collect();
        while !next.is_empty() {
            self.mark(&next);
            let group = self.unvisited.len().saturating_sub(GROUP)..;
            self.unvisited[group.clone()].iter().for_each(|&node| nodes.prefetch(node));
            next.clear();
            self.unvisited.drain(group).for_each(|node| next.extend(nodes.get(node).children()));
        }
    }

    /// Marks some squares, and adds the nodes among them that are new to `unvisited`.
    fn mark(&mut self, ids: &[Id]) {
        // Each id is written, and kept only if the end then moves past it. A branch would often be guessed wrong.
        let mut end = self.unvisited.len();
        self.unvisited.extend(ids);
        for &id in ids {
            let marks = select_unpredictable(id.is_leaf(), &mut self.leaves, &mut self.nodes);
            self.unvisited[end] = id;
            end += usize::from(marks.insert(id.index()) & !id.is_leaf());
        }
        self.unvisited.truncate(end);
    }

    /// Returns the memory that it takes to copy the marked squares into a pattern.
    pub fn copy_bytes(&self) -> usize {
        /// The bytes for each square in the map from old ids to new, at the peak while that map grows.
        const MAP_BYTES: usize = 32;
        self.nodes.count() * (size_of::<Quad>() + MAP_BYTES) + self.leaves.count() * (size_of::<Leaf>() + MAP_BYTES)
    }
}
