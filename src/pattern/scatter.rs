//! Building a tree from cells that come in any order.
//!
//! Cells are gathered in *words*, the rows of leaves, and sorted a batch at a time. Each batch is then joined with the
//! tree so far. Memory therefore grows with the tree and not with the number of cells, whatever their order.

use super::assemble::Rows;
use super::overlay::Overlay;
use super::tree::Tree;
use crate::allowance::Allowance;
use crate::error::Result;
use crate::geometry::Point;
use crate::kernel::Scale;
use crate::kernel::bits::set_runs;

/// The smallest batch size in words: a few hundred kilobytes, which any memory limit has room for.
const MIN_BATCH: usize = 1 << 14;

/// A bit mask of 32 cells of row `y`, starting at x = 32 * `column`.
#[derive(Clone, Copy)]
struct Word {
    y: i64,
    column: i64,
    cells: u32,
}

/// A builder of a two-state tree that takes cells in any order.
pub(crate) struct UnorderedBuilder {
    allowance: Allowance,
    /// The tree of all finished batches.
    tree: Option<Tree>,
    /// The current batch, unsorted.
    words: Vec<Word>,
    /// The number of words at which the batch is merged. It grows with the tree, so that the total time of merging
    /// stays linear in the cells.
    batch_size: usize,
}

impl UnorderedBuilder {
    pub fn within(allowance: &Allowance) -> Self {
        Self { allowance: allowance.clone(), tree: None, words: Vec::new(), batch_size: MIN_BATCH }
    }

    /// Adds a live cell. Adding one twice is harmless.
    #[inline]
    pub fn add(&mut self, [x, y]: Point) -> Result<()> {
        let word = Word { y, column: x >> 5, cells: 1 << (x & 31) };
        match self.words.last_mut() {
            Some(last) if (last.y, last.column) == (word.y, word.column) => last.cells |= word.cells,
            _ => self.words.push(word),
        }
        self.allowance.step()?;
        if self.words.len() >= self.batch_size {
            let tree = self.take_tree()?;
            self.batch_size = MIN_BATCH.max(tree.bytes() as usize / size_of::<Word>());
            self.tree = Some(tree);
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<Tree> {
        self.take_tree()
    }

    /// Merges the batch with the tree so far and returns the result, leaving the builder empty.
    fn take_tree(&mut self) -> Result<Tree> {
        let mut words = std::mem::take(&mut self.words);
        words.sort_unstable_by_key(|word| (word.y, word.column));
        let earlier_bytes = self.tree.as_ref().map_or(0, Tree::bytes);
        let mut rows = Rows::within(&self.allowance.less(earlier_bytes + size_of_val(&*words) as u64), Scale::BIT);
        for Word { y, column, cells } in words {
            set_runs(cells.into()).try_for_each(|(x, length)| rows.add([32 * column + x, y], length, 1))?;
        }
        let batch = rows.finish()?;
        match self.tree.take() {
            Some(earlier) => {
                let beside_both = self.allowance.less(earlier_bytes + batch.bytes());
                earlier.combined(&batch, Overlay::Union, &beside_both)
            }
            None => Ok(batch),
        }
    }
}
