//! The *strip*: a tall bitmap of two-state cells, laid out so that any run of its rows loads straight into registers.
//!
//! A strip is 24 cells wide and 128 high. Four consecutive rows are a *group*, and the words are sorted by their row
//! within the group:
//!
//! ~~~text
//!            group 0   group 1  ...  group 31              bit  0..3    4..27     28..31
//! words   0  row 0     row 4         row 124             a word  empty   24 cells  empty
//!        32  row 1     row 5         row 125
//!        64  row 2     row 6         row 126             The empty bits are where a window has the
//!        96  row 3     row 7         row 127             cells of the strips to the west and the east.
//!       128  padding
//! ~~~
//!
//! So four loads, from any group on, give a lane to each group, and the rows above and below a register are other
//! whole registers. The padding lets such a load run past the last group.

use super::bits::Leaf;
use bytemuck::{Pod, Zeroable};

/// A set of a strip's groups, with a bit for each from the top.
pub(crate) type Groups = u32;

/// The most words in a vector of any instruction set.
pub(super) const WIDEST_VECTOR: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Strip([u32; Strip::HEIGHT + WIDEST_VECTOR]);

/// The groups of a strip in which something holds, such as a change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Extent {
    /// The groups in which it holds within a rim's width of the strip's west edge.
    pub west: Groups,
    /// The groups in which it holds at all.
    pub anywhere: Groups,
    pub east: Groups,
}

impl Strip {
    pub const WIDTH: usize = 24;
    pub const HEIGHT: usize = 128;
    /// The rows of a group. A window reaches this far beyond the cells that it is stepped for, in every direction, so
    /// this is also the most generations that it can run.
    pub const RIM: usize = 4;
    pub const GROUPS: usize = Self::HEIGHT / Self::RIM;
    /// A *quarter* is the part of a strip that is as high as a leaf.
    pub const GROUPS_PER_QUARTER: usize = Leaf::SIDE as usize / Self::RIM;
    pub const EMPTY: Self = Self([0; Self::HEIGHT + WIDEST_VECTOR]);
    /// The bits of a word that hold cells.
    pub(super) const CELLS: u32 = ((1 << Self::WIDTH) - 1) << Self::RIM;
    /// The bits of the cells that the windows of the strip to the west read.
    pub(super) const WEST_RIM: u32 = ((1 << Self::RIM) - 1) << Self::RIM;
    pub(super) const EAST_RIM: u32 = Self::WEST_RIM << (Self::WIDTH - Self::RIM);

    /// Returns the cells of row `y`, with column 0 as bit 0.
    #[inline(always)]
    pub fn row(&self, y: usize) -> u32 {
        self.words_from(y % Self::RIM, y / Self::RIM)[0] >> Self::RIM
    }

    /// Brings the `cells` of row `y` to life. Those beyond the strip's width are dropped.
    #[inline(always)]
    pub fn add_to_row(&mut self, y: usize, cells: u32) {
        self.words_from_mut(y % Self::RIM, y / Self::RIM)[0] |= cells << Self::RIM & Self::CELLS;
    }

    /// Returns one of the four quarters of the strip's height, as the first 24 columns of a leaf.
    #[inline]
    pub fn leaf(&self, quarter: usize) -> Leaf {
        let mut leaf = Leaf::EMPTY;
        for (row, bands) in leaf.0.iter_mut().enumerate() {
            let words = self.words_from(row % Self::RIM, quarter % 4 * Self::GROUPS_PER_QUARTER);
            // A leaf's band of eight rows is two groups.
            (0..4).for_each(|band| bands[band] = words[2 * band + row / Self::RIM] >> Self::RIM);
        }
        leaf
    }

    /// Brings the cells in the first 24 columns of a leaf to life, in one of the four quarters of the strip's height.
    #[inline]
    pub fn add_leaf(&mut self, quarter: usize, leaf: &Leaf) {
        for (row, bands) in leaf.0.iter().enumerate() {
            let words = self.words_from_mut(row % Self::RIM, quarter % 4 * Self::GROUPS_PER_QUARTER);
            (0..4).for_each(|band| words[2 * band + row / Self::RIM] |= bands[band] << Self::RIM & Self::CELLS);
        }
    }

    /// Returns the union of a group's rows.
    #[inline(always)]
    pub fn columns_of(&self, group: usize) -> u32 {
        (0..Self::RIM).fold(0, |columns, row| columns | self.words_from(row, group)[0]) >> Self::RIM
    }

    pub fn clear_group(&mut self, group: usize) {
        (0..Self::RIM).for_each(|row| self.words_from_mut(row, group)[0] = 0);
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    /// Returns the words of one row of each group, from the group `first` on. At least a vector's worth follow.
    #[inline(always)]
    pub(super) fn words_from(&self, row: usize, first: usize) -> &[u32] {
        &self.0[row * Self::GROUPS + first % Self::GROUPS..]
    }

    #[inline(always)]
    pub(super) fn words_from_mut(&mut self, row: usize, first: usize) -> &mut [u32] {
        &mut self.0[row * Self::GROUPS + first % Self::GROUPS..]
    }
}

impl Default for Strip {
    fn default() -> Self {
        Self::EMPTY
    }
}
