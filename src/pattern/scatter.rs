//! Building a tree from cells that come in any order.
//!
//! Cells are gathered in *words*, the rows of leaves, and sorted a batch at a time. Each batch is then joined with the
//! tree so far. So memory follows the tree and not the cells, in whatever order they come.

use super::assemble::Rows;
use super::overlay::Overlay;
use super::tree::Tree;
use crate::allowance::Allowance;
use crate::error::Result;
use crate::geometry::Point;
use crate::kernel::Scale;
use crate::kernel::bits::set_runs;

/// The least number of words in a batch: a few hundred kilobytes, which any memory limit has room for.
const LEAST_BATCH: usize = 1 << 14;

/// Cells of one row, from the column 32 * `column` on.
#[derive(Clone, Copy)]
struct Word {
    y: i64,
    column: i64,
    cells: u32,
}

pub(crate) struct Scatter {
    allowance: Allowance,
    /// Of the batches so far.
    tree: Option<Tree>,
    words: Vec<Word>,
    /// As large as the tree so far, so that adding batches to it takes time in proportion to the cells.
    batch_size: usize,
}

impl Scatter {
    pub fn within(allowance: &Allowance) -> Self {
        Self { allowance: allowance.clone(), tree: None, words: Vec::new(), batch_size: LEAST_BATCH }
    }

    /// A cell may be added more than once.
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
            self.batch_size = LEAST_BATCH.max(tree.bytes() as usize / size_of::<Word>());
            self.tree = Some(tree);
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<Tree> {
        self.take_tree()
    }

    /// All cells so far.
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
