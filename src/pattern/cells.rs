//! A lazy iterator over a pattern's cells.

use super::assemble::leaf_area;
use super::square::{Id, Squares};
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
        Ok(placed_leaves(Arc::clone(&tree)).flat_map(move |(id, position)| {
            let [left, top] = leaf_area(position, tree.scale).start;
            let leaf = *tree.cells(id);
            (0..32).flat_map(move |y| set_bits(leaf.row(y).into()).map(move |x| (left + x, top + y as i64)))
        }))
    }
}

/// Iterates depth first over the non-empty leaves of a tree, each with its column and row among the leaves.
fn placed_leaves(tree: Arc<Tree>) -> impl Iterator<Item = (Id, Point)> {
    // A stack of squares. A leaf has its own position, and a node that of its north-west child.
    let mut pending = vec![(tree.root.id, [-1, -1])];
    std::iter::from_fn(move || {
        loop {
            let (id, [column, row]) = pending.pop()?;
            if id.is_leaf() {
                return Some((id, [column, row]));
            }
            for (corner, child) in tree.children(id).into_iter().enumerate().rev().filter(|it| !it.1.is_empty()) {
                let position = [column + corner as i64 % 2, row + corner as i64 / 2];
                pending.push((child, if child.is_leaf() { position } else { position.map(|at| 2 * at) }));
            }
        }
    })
}
