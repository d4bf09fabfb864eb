//! The squares that a collection keeps: some chosen ones, with all that is in them.

use super::marks::Marks;
use super::store::Store;
use crate::kernel::bits::Leaf;
use crate::pattern::square::{Id, Quad, Squares};

pub(super) struct Survivors {
    pub leaves: Marks,
    pub nodes: Marks,
    /// Marked nodes whose children are still to be marked.
    unvisited: Vec<Id>,
}

impl Survivors {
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

    /// It looks at all of them, which lets the cache misses overlap.
    #[inline]
    pub fn contains_all(&self, ids: &[Id]) -> bool {
        ids.iter().fold(true, |all, &id| all & self.contains(id))
    }

    /// Adds squares with all that is in them.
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

    /// The memory that it takes to copy them into a pattern.
    pub fn copy_bytes(&self) -> usize {
        /// For each square, in the map from old ids to new, while that grows.
        const MAP_BYTES: usize = 32;
        self.nodes.count() * (size_of::<Quad>() + MAP_BYTES) + self.leaves.count() * (size_of::<Leaf>() + MAP_BYTES)
    }
}
