//! A lazy iterator over a pattern's cells.

use super::assemble::leaf_area;
use super::square::{Id, LEAF_LEVEL, Level, Squares};
use super::tree::Tree;
use super::value::Pattern;
use crate::error::Result;
use crate::geometry::Point;
use crate::kernel::bits::set_bits;
use std::sync::Arc;

impl Pattern {
    /// Iterates over the live cells as (x, y), in no particular order. The iterator is lazy, so it suits patterns with
    /// more cells than memory holds. A cell beyond 2^62 is an error.
    ///
    /// ```
    /// let line: life::Pattern = "1000000000000000o!".parse()?;
    /// assert_eq!(line.iter_cells()?.take(3).count(), 3);
    /// # Ok::<(), life::Error>(())
    /// ```
    pub fn iter_cells(&self) -> Result<impl Iterator<Item = (i64, i64)> + use<>> {
        self.tree.check_listable()?;
        let tree = self.silhouette()?;
        let mut leaves = Leaves { tree: Arc::clone(&tree), pending: Vec::new() };
        leaves.push_children(tree.root.id, tree.root.level, [-1, -1]);
        Ok(leaves.flat_map(move |square| {
            let [left, top] = leaf_area(square.position, tree.scale).start;
            let leaf = *tree.cells(square.id);
            (0..32).flat_map(move |y| set_bits(leaf.row(y).into()).map(move |x| (left + x, top + y as i64)))
        }))
    }
}

/// One occurrence of a square in a tree.
struct PlacedSquare {
    id: Id,
    level: Level,
    /// The square's column and row among the squares of its level.
    position: Point,
}

/// A depth-first iterator over the non-empty leaves of a tree.
struct Leaves {
    tree: Arc<Tree>,
    pending: Vec<PlacedSquare>,
}

impl Leaves {
    /// Pushes the non-empty children of `parent` on the stack. `column` and `row` locate its north-west child.
    fn push_children(&mut self, parent: Id, level: Level, [column, row]: Point) {
        for (corner, id) in self.tree.children(parent).into_iter().enumerate().rev() {
            if !id.is_empty() {
                let position = [column + corner as i64 % 2, row + corner as i64 / 2];
                self.pending.push(PlacedSquare { id, level: level - 1, position });
            }
        }
    }
}

impl Iterator for Leaves {
    type Item = PlacedSquare;

    fn next(&mut self) -> Option<PlacedSquare> {
        loop {
            let square = self.pending.pop()?;
            if square.level == LEAF_LEVEL {
                return Some(square);
            }
            self.push_children(square.id, square.level, square.position.map(|at| 2 * at));
        }
    }
}
