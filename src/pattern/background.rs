//! The true cells of a pattern on a live background.
//!
//! Under a B0 rule a pattern holds the cells that differ from the background, since the plane has infinitely many live
//! ones. A finite grid does not, so boards, arrays and pictures of it show its cells as they are.

use super::overlay::Overlay;
use super::square::{Intern, LEAF_LEVEL, Root};
use super::tree::Builder;
use super::value::Pattern;
use crate::allowance::Allowance;
use crate::error::Result;
use crate::geometry::Area;
use crate::kernel::Scale;
use crate::kernel::bits::Leaf;

impl Pattern {
    pub(crate) fn has_finite_grid(&self) -> bool {
        self.grid().is_some_and(|grid| grid.rect().is_some())
    }

    /// Inverts every cell of a finite grid whose background is alive. That turns the cells that differ from the
    /// background into the live ones, and the live ones back. Any other pattern is returned as it is.
    pub(crate) fn true_cells(&self, allowance: &Allowance) -> Result<Self> {
        let Some(grid) = self.grid().and_then(|grid| grid.rect()).filter(|_| self.background_is_alive()) else {
            return Ok(self.clone());
        };
        let mut builder = Builder::within(allowance, Scale::BIT);
        let cells = Area::sized([0, 0], [Leaf::SIDE; 2]).points().map(|cell| (cell.map(|at| at as usize), 1));
        let mut root = Root { id: builder.leaf(&Leaf::from_cells(Scale::BIT, cells))?, level: LEAF_LEVEL };
        // Both the root and the grid are centred, and the root is made at least twice as wide.
        while root.level <= LEAF_LEVEL.max(grid.width().max(grid.height()).bits() as u32) {
            root = Root { id: builder.node([root.id; 4])?, level: root.level + 1 };
        }
        let full = builder.finish(root)?.cropped(&grid, allowance)?;
        self.combined(&self.evolved(full, self.generation().clone()), Overlay::Xor, allowance)
    }
}
