//! The four parts of the store, and an amount for each.

use std::ops::{Index, IndexMut};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    Leaves,
    Nodes,
    Index,
    Memo,
}

impl Part {
    pub const ALL: [Self; 4] = [Self::Leaves, Self::Nodes, Self::Index, Self::Memo];

    /// Whether it is a hash table. The others are arenas.
    pub fn is_table(self) -> bool {
        matches!(self, Self::Index | Self::Memo)
    }
}

/// A number of entries, or of bytes, for each part.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Sizes {
    pub leaves: usize,
    pub nodes: usize,
    pub index: usize,
    pub memo: usize,
}

impl Sizes {
    /// What some new squares take: a place in an arena and an entry in the index, each.
    pub fn for_squares(leaves: usize, nodes: usize) -> Self {
        Self { leaves, nodes, index: leaves + nodes, memo: 0 }
    }

    pub fn from_fn(amount: impl Fn(Part) -> usize) -> Self {
        let [leaves, nodes, index, memo] = Part::ALL.map(amount);
        Self { leaves, nodes, index, memo }
    }

    pub fn total(self) -> usize {
        self.leaves + self.nodes + self.index + self.memo
    }
}

impl Index<Part> for Sizes {
    type Output = usize;

    fn index(&self, part: Part) -> &usize {
        match part {
            Part::Leaves => &self.leaves,
            Part::Nodes => &self.nodes,
            Part::Index => &self.index,
            Part::Memo => &self.memo,
        }
    }
}

impl IndexMut<Part> for Sizes {
    fn index_mut(&mut self, part: Part) -> &mut usize {
        match part {
            Part::Leaves => &mut self.leaves,
            Part::Nodes => &mut self.nodes,
            Part::Index => &mut self.index,
            Part::Memo => &mut self.memo,
        }
    }
}
