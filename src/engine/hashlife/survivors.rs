//! The mark phase of garbage collection: finding all squares that are reachable from some chosen ones.

use super::marks::Marks;
use super::store::Store;
use crate::kernel::bits::Leaf;
use crate::pattern::square::{Id, Quad, Squares};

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
        let marks = if id.is_leaf() { &self.leaves } else { &self.nodes };
        marks.contains(id.index())
    }

    /// Returns whether all of `ids` are marked. It does not stop at the first unmarked one, so that the cache misses
    /// overlap.
    #[inline]
    pub fn contains_all(&self, ids: &[Id]) -> bool {
        ids.iter().fold(true, |all, &id| all & self.contains(id))
    }

    /// Marks more squares, with all their descendants.
    #[inline]
    pub fn add(&mut self, store: &Store, ids: impl IntoIterator<Item = Id>) {
        self.mark(ids);
        while let Some(node) = self.unvisited.pop() {
            self.mark(store.children(node));
        }
    }

    #[inline]
    fn mark(&mut self, ids: impl IntoIterator<Item = Id>) {
        for id in ids {
            if id.is_leaf() {
                self.leaves.insert(id.index());
            } else if self.nodes.insert(id.index()) {
                self.unvisited.push(id);
            }
        }
    }

    /// Returns the memory that it takes to copy the marked squares into a pattern.
    pub fn copy_bytes(&self) -> usize {
        /// The bytes for each square in the map from old ids to new, at the peak while that map grows.
        const MAP_BYTES: usize = 32;
        self.nodes.count() * (size_of::<Quad>() + MAP_BYTES) + self.leaves.count() * (size_of::<Leaf>() + MAP_BYTES)
    }
}
