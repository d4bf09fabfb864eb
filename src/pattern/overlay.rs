//! The ways to make one pattern of two, cell by cell.

use super::square::{Id, Intern};
use crate::collections::Map;
use crate::kernel::Scale;
use crate::kernel::bits::Leaf;
use crate::platform::stack::deeper;

/// A set operation on the cells of two patterns.
#[derive(Clone, Copy)]
pub(crate) enum Overlay {
    /// Keeps the cells of either pattern. Where both have a cell, the second pattern's state wins.
    Union,
    /// Keeps the cells whose states differ, in the second pattern's state if it has a cell there.
    Xor,
    /// Keeps the first pattern's cells where the second has a cell in any state.
    Intersection,
    /// Keeps the first pattern's cells where the second has none.
    Difference,
}

impl Overlay {
    /// Returns the resulting state of one cell, given its state in the first pattern and in the second.
    pub(super) fn state(self, ours: u8, theirs: u8) -> u8 {
        match self {
            Self::Xor if ours == theirs => 0,
            Self::Union | Self::Xor if theirs != 0 => theirs,
            Self::Intersection if theirs == 0 => 0,
            Self::Difference if theirs != 0 => 0,
            _ => ours,
        }
    }

    /// Overlays two squares of one level in a store, and returns the resulting square. `known` caches the result for
    /// each pair of nodes. `check` is called before each new pair, and can stop the work with an error.
    pub fn squares<S: Intern>(
        self,
        store: &mut S,
        [ours, theirs]: [Id; 2],
        known: &mut Map<[Id; 2], Id>,
        check: &impl Fn(&S, &Map<[Id; 2], Id>) -> Result<(), S::Full>,
    ) -> Result<Id, S::Full> {
        if ours.is_empty() || theirs.is_empty() || ours == theirs {
            // Every cell then has the same fate, so the result is one of the two, or empty.
            let is_kept = self.state((!ours.is_empty()).into(), (!theirs.is_empty()).into()) != 0;
            let nonempty = if ours.is_empty() { theirs } else { ours };
            return Ok(if is_kept { nonempty } else { Id::EMPTY });
        } else if ours.is_leaf() {
            return store.leaf(&self.leaf(store.scale(), store.cells(ours), store.cells(theirs)));
        } else if let Some(&id) = known.get(&[ours, theirs]) {
            return Ok(id);
        }
        check(store, known)?;
        let mut children = store.children(ours);
        for (child, other) in children.iter_mut().zip(store.children(theirs)) {
            *child = deeper(|| self.squares(store, [*child, other], known, check))?;
        }
        let id = store.node(children)?;
        known.insert([ours, theirs], id);
        Ok(id)
    }

    pub(super) fn leaf(self, scale: Scale, ours: &Leaf, theirs: &Leaf) -> Leaf {
        match (scale, self) {
            (Scale::BIT, Self::Union) => ours.merged(theirs, |ours, theirs| ours | theirs),
            (Scale::BIT, Self::Xor) => ours.merged(theirs, |ours, theirs| ours ^ theirs),
            (Scale::BIT, Self::Intersection) => ours.merged(theirs, |ours, theirs| ours & theirs),
            (Scale::BIT, Self::Difference) => ours.merged(theirs, |ours, theirs| ours & !theirs),
            _ => Leaf::from_states(scale, |x, y| self.state(ours.state(scale, x, y), theirs.state(scale, x, y))),
        }
    }
}
