//! The two parts of the store, and an amount for each.

use std::ops::{Index, IndexMut};

/// One of the store's two arenas, with its index.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    Leaves,
    Nodes,
}

impl Part {
    pub const BOTH: [Self; 2] = [Self::Leaves, Self::Nodes];
}

/// A number of squares, or of bytes, for each part.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Sizes {
    pub leaves: usize,
    pub nodes: usize,
}

impl Sizes {
    pub fn from_fn(amount: impl Fn(Part) -> usize) -> Self {
        Self { leaves: amount(Part::Leaves), nodes: amount(Part::Nodes) }
    }

    pub fn total(self) -> usize {
        self.leaves + self.nodes
    }
}

impl Index<Part> for Sizes {
    type Output = usize;

    fn index(&self, part: Part) -> &usize {
        match part {
            Part::Leaves => &self.leaves,
            Part::Nodes => &self.nodes,
        }
    }
}

impl IndexMut<Part> for Sizes {
    fn index_mut(&mut self, part: Part) -> &mut usize {
        match part {
            Part::Leaves => &mut self.leaves,
            Part::Nodes => &mut self.nodes,
        }
    }
}
