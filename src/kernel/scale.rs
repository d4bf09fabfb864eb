//! How cells with more than two states are stored: each as a small square of bits.
//!
//! ~~~text
//! scale 0    scale 1    scale 2      scale 3
//!    0        0 1       0 1 2 3      0 1 2 3 4 5 6 7      The digits are the bits of a cell's state,
//!             2 3       4 5 6 7      . . . . . . . .      and the dots are always clear.
//!                       . . . .      :             :
//!                       . . . .      . . . . . . . .
//! ~~~
//!
//! A multi-state pattern is therefore an ordinary bitmap, 2^scale times as wide. Trees, tiles and HashLife's store
//! hold, move, cut and compare it as they do any other. Only code that reads a cell's state has to know the scale.

use super::bits::{Leaf, Tile, low_bits, set_bits};
use crate::rule::Rule;

/// The base-2 logarithm of a cell's side in bits. Methods that read a bitmap take it as a function `row`, which returns
/// the row of bits with a given number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Scale(pub u32);

impl Scale {
    /// The scale of two-state rules, where a cell is one bit.
    pub const BIT: Self = Self(0);

    pub fn of(rule: &Rule) -> Self {
        match rule.states() {
            2 => Self::BIT,
            // These rules are stepped a cell at a time. That is so slow that it pays for HashLife to cache squares as
            // small as 8x8 cells, and for the tile engine to skip unchanged tiles as small as 6x6.
            _ if !rule.is_generations() => Self(3),
            ..=16 => Self(1),
            _ => Self(2),
        }
    }

    /// Returns the side of a cell, in bits.
    #[inline(always)]
    pub const fn side(self) -> usize {
        1 << self.0
    }

    /// Returns the side of a leaf, in cells.
    #[inline(always)]
    pub const fn leaf_side(self) -> usize {
        Leaf::SIDE as usize >> self.0
    }

    /// Returns how many of a cell's rows of bits hold a part of its state.
    #[inline(always)]
    pub const fn rows_used(self) -> usize {
        let for_a_byte = 8 >> self.0;
        if for_a_byte < self.side() { for_a_byte } else { self.side() }
    }

    /// Returns a mask of the first bit of each cell in a row of bits.
    #[inline(always)]
    pub const fn first_bits(self) -> u64 {
        u64::MAX / ((1 << self.side()) - 1)
    }

    /// Returns the bits of `state` that are stored in row `row` of a cell.
    #[inline(always)]
    pub fn part_of(self, state: u8, row: usize) -> u64 {
        u64::from(state) >> (row << self.0) & low_bits(self.side() as i64)
    }

    /// Returns the state of the cell (`x`, `y`) of a bitmap.
    #[inline(always)]
    pub fn state(self, row: impl Fn(usize) -> u64, x: usize, y: usize) -> u8 {
        let part = |number: usize| row((y << self.0) + number) >> (x << self.0) & low_bits(self.side() as i64);
        (0..self.rows_used()).fold(0, |state, number| state | part(number) << (number << self.0)) as u8
    }

    /// Returns a mask with the first bit of each non-empty cell in cell row `y` of a bitmap.
    #[inline(always)]
    pub fn occupied(self, row: impl Fn(usize) -> u64, y: usize) -> u64 {
        let any_row = (0..self.rows_used()).fold(0, |bits, number| bits | row((y << self.0) + number));
        (0..self.0).fold(any_row, |bits, halving| bits | bits >> (1 << halving)) & self.first_bits()
    }

    /// Lists the `[x, y]` and the state of each non-empty cell, in reading order, of a bitmap that is `height` bits
    /// high.
    #[inline]
    pub fn cells(self, row: impl Fn(usize) -> u64 + Copy, height: i64) -> impl Iterator<Item = ([usize; 2], u8)> {
        (0..height as usize >> self.0).flat_map(move |y| {
            let columns = set_bits(self.occupied(row, y)).map(move |bit| bit as usize >> self.0);
            columns.map(move |x| ([x, y], self.state(row, x, y)))
        })
    }

    /// Counts the non-empty cells of a bitmap that is `height` bits high.
    #[inline(always)]
    pub fn population(self, row: impl Fn(usize) -> u64 + Copy, height: i64) -> u32 {
        (0..height as usize >> self.0).map(|y| self.occupied(row, y).count_ones()).sum()
    }

    /// Draws `state` in the cell (`x`, `y`): calls `add` with the number of each row of bits and the bits to set in it.
    #[inline(always)]
    pub fn draw(self, [x, y]: [usize; 2], state: u8, mut add: impl FnMut(usize, u64)) {
        for number in 0..self.rows_used() {
            add((y << self.0) + number, self.part_of(state, number) << (x << self.0));
        }
    }
}

impl Leaf {
    #[inline(always)]
    pub fn state(&self, scale: Scale, x: usize, y: usize) -> u8 {
        scale.state(|y| self.row(y).into(), x, y)
    }

    /// Returns a mask with the first bit of each non-empty cell in cell row `y`.
    #[inline(always)]
    pub fn occupied(&self, scale: Scale, y: usize) -> u64 {
        scale.occupied(|y| self.row(y).into(), y)
    }

    /// Lists the `[x, y]` and the state of each non-empty cell, in reading order.
    pub fn cells(&self, scale: Scale) -> impl Iterator<Item = ([usize; 2], u8)> {
        scale.cells(|y| self.row(y).into(), Self::SIDE)
    }

    /// Counts the non-empty cells.
    pub fn population(&self, scale: Scale) -> u32 {
        match scale {
            Scale::BIT => self.words().iter().map(|word| word.count_ones()).sum(),
            _ => scale.population(|y| self.row(y).into(), Self::SIDE),
        }
    }

    /// Makes a leaf from cells and their states. No cell may be given twice.
    pub fn from_cells(scale: Scale, cells: impl Iterator<Item = ([usize; 2], u8)>) -> Self {
        let mut leaf = Self::EMPTY;
        cells.for_each(|(cell, state)| scale.draw(cell, state, |y, bits| *leaf.row_mut(y) |= bits as u32));
        leaf
    }

    pub fn from_states(scale: Scale, state: impl Fn(usize, usize) -> u8) -> Self {
        let places = (0..scale.leaf_side()).flat_map(|y| (0..scale.leaf_side()).map(move |x| [x, y]));
        Self::from_cells(scale, places.map(|[x, y]| ([x, y], state(x, y))))
    }
}

impl Tile {
    /// Returns a two-state copy of the tile, with one bit for each non-empty cell and the same top-left corner.
    #[inline]
    pub fn silhouette(&self, scale: Scale) -> Self {
        if scale == Scale::BIT {
            return *self;
        }
        let mut silhouette = Self::EMPTY;
        scale.cells(|y| self.row(y), Self::SIDE).for_each(|([x, y], _)| *silhouette.row_mut(y) |= 1 << x);
        silhouette
    }
}
