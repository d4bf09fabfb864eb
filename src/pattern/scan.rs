//! Listing a tree's cells in reading order.

use super::assemble::leaf_area;
use super::square::{Id, LEAF_LEVEL, Level, Squares};
use super::tree::Tree;
use crate::error::{Error, Result};
use crate::geometry::Point;
use crate::kernel::bits::{set_bits, set_runs};

/// The highest root level whose coordinates stay within 2^62.
const MAX_LISTED_LEVEL: Level = 63;

impl Tree {
    /// Fails if the tree reaches too far for its cells to be listed with `i64` coordinates.
    pub fn check_listable(&self) -> Result<()> {
        if self.root.level - self.scale.0 > MAX_LISTED_LEVEL {
            return Err(Error::TooLarge("cells further than 2^62 from the origin cannot be listed".into()));
        }
        Ok(())
    }

    /// Calls `visit` for each non-empty band (row of leaves), from the top, with the band's number and its leaves, each
    /// with its column.
    pub fn for_each_band(&self, visit: &mut impl FnMut(i64, &[(i64, Id)]) -> Result<()>) -> Result<()> {
        self.check_listable()?;
        let quad = self.children(self.root.id);
        for (row, pair) in [-1, 0].into_iter().zip(quad.chunks(2)) {
            let squares: Vec<_> =
                [-1, 0].into_iter().zip(pair.iter().copied()).filter(|square| !square.1.is_empty()).collect();
            self.descend(self.root.level - 1, row, &squares, visit)?;
        }
        Ok(())
    }

    /// Visits the bands within one `row` of squares of `level`. `squares` lists that row's non-empty squares with their
    /// columns.
    fn descend(
        &self,
        level: Level,
        row: i64,
        squares: &[(i64, Id)],
        visit: &mut impl FnMut(i64, &[(i64, Id)]) -> Result<()>,
    ) -> Result<()> {
        if squares.is_empty() {
            return Ok(());
        } else if level == LEAF_LEVEL {
            return visit(row, squares);
        }
        for south in 0..2 {
            let children = |&(column, id): &(i64, Id)| {
                [0, 1].map(|east| (2 * column + east, self.children(id)[(2 * south + east) as usize]))
            };
            let half: Vec<_> = squares.iter().flat_map(children).filter(|square| !square.1.is_empty()).collect();
            self.descend(level - 1, 2 * row + south, &half, visit)?;
        }
        Ok(())
    }

    /// Calls `visit` with the first cell, the length and the state of each unbroken run of cells in one state.
    pub fn for_each_run(&self, mut visit: impl FnMut(Point, i64, u8) -> Result<()>) -> Result<()> {
        let scale = self.scale;
        self.for_each_band(&mut |band, leaves| {
            let bit_rows = leaves.iter().fold(0, |rows, leaf| rows | self.cells(leaf.1).shadows()[1]);
            for row in set_bits(scale.occupied(|_| bit_rows.into(), 0)).map(|bit| bit >> scale.0) {
                let y = leaf_area([0, band], scale).start[1] + row;
                let (mut start, mut length, mut state) = (0, 0, 0);
                for &(column, leaf) in leaves {
                    let leaf = self.cells(leaf);
                    // With more than two states, each run of bits is a single cell.
                    for (bit, more) in set_runs(leaf.occupied(scale, row as usize)) {
                        let x = scale.leaf_side() as i64 * column + (bit >> scale.0);
                        let next_state = leaf.state(scale, bit as usize >> scale.0, row as usize);
                        if length > 0 && (start + length != x || state != next_state) {
                            visit([start, y], std::mem::take(&mut length), state)?;
                        }
                        start = x - length;
                        length += more;
                        state = next_state;
                    }
                }
                visit([start, y], length, state)?;
            }
            Ok(())
        })
    }
}
