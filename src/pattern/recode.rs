//! Mapping a tree's states and changing its scale (the bits for each cell), as a change of rule needs.

use super::measure;
use super::square::{Id, Intern, LEAF_LEVEL, Level, Squares};
use super::transform::{Rebuilder, Transform};
use super::tree::{Builder, Tree};
use crate::allowance::Allowance;
use crate::error::Result;
use crate::kernel::Scale;
use crate::kernel::bits::Leaf;

/// The transform that maps each cell's state and stores it at a new `scale`.
struct Recode<'a> {
    source: &'a Builder,
    scale: Scale,
    /// The new state, indexed by the old state.
    new_states: [u8; 256],
}

/// A square of the source, or a part of one of its leaves.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Part {
    id: Id,
    /// The base-2 logarithm of the part's width in cells.
    size: Level,
    /// The position of the part's top-left cell within its leaf, or (0, 0) for a whole square.
    corner: [usize; 2],
}

impl Recode<'_> {
    /// Returns the new state of the cell (`x`, `y`) of a part.
    fn state(&self, Part { mut id, size, corner }: Part, x: usize, y: usize) -> u8 {
        let scale = self.source.scale();
        for half in (LEAF_LEVEL - scale.0..size).rev() {
            id = self.source.children(id)[(x >> half & 1) + 2 * (y >> half & 1)];
        }
        let [x, y] = [corner[0] + x, corner[1] + y].map(|at| at % scale.leaf_side());
        self.new_states[usize::from(self.source.cells(id).state(scale, x, y))]
    }
}

impl Transform for Recode<'_> {
    type Key = Part;

    fn scale(&self) -> Scale {
        self.scale
    }

    fn is_empty(&self, part: Part) -> bool {
        part.id.is_empty()
    }

    fn leaf(&self, part: Part) -> Leaf {
        Leaf::from_states(self.scale, |x, y| self.state(part, x, y))
    }

    fn children(&self, Part { id, size, corner: [x, y] }: Part, _: Level) -> [Part; 4] {
        let size = size - 1;
        [0, 1, 2, 3].map(|corner| match id.is_leaf() {
            true => Part { id, size, corner: [x + ((corner % 2) << size), y + ((corner / 2) << size)] },
            false => Part { id: self.source.children(id)[corner], size, corner: [0, 0] },
        })
    }
}

impl Tree {
    /// Returns a copy at `scale`, with `new_state` applied to the state of each non-empty cell.
    pub fn mapped(&self, scale: Scale, new_state: impl Fn(u8) -> u8, allowance: &Allowance) -> Result<Self> {
        let new_states = std::array::from_fn(|state| if state == 0 { 0 } else { new_state(state as u8) });
        let mut source = Builder::within(allowance, self.scale);
        let root = self.add_to(&mut source)?;
        // Padding makes sure that the new root is larger than a leaf.
        let root = source.padded(root, LEAF_LEVEL + 1 + self.scale.0)?;
        let whole = Part { id: root.id, size: root.level - self.scale.0, corner: [0, 0] };
        Rebuilder::new(Recode { source: &source, scale, new_states }, &allowance.less(source.bytes()))
            .make_tree(whole, whole.size + scale.0)
    }

    /// Returns the highest state of any cell, or 0 if the tree is empty.
    pub fn highest_state(&self) -> u8 {
        match self.scale {
            Scale::BIT => (!self.root.id.is_empty()).into(),
            _ => measure::state_counts(self, self.root).into_keys().last().unwrap_or(0),
        }
    }
}
