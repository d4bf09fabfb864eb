//! The rules that agree on some squares, from the one with the fewest transitions to the one with the most.

use super::table::{ALL_ALIVE, TruthTable, oriented};
use super::transition::{Share, square_of};
use super::value::Rule;
use super::write::generations_name;
use crate::geometry::Orientation;

/// Which 3x3 squares have occurred, by their index in a table.
pub(crate) struct Squares([bool; ALL_ALIVE + 1]);

impl Default for Squares {
    fn default() -> Self {
        Self([false; ALL_ALIVE + 1])
    }
}

impl Squares {
    /// Adds the square that has this sum of shares. A dying cell is no neighbour, and has its fate whatever the table.
    pub fn add(&mut self, shares: Share, is_background_alive: bool) {
        let square = square_of(shares);
        if square[4] <= 1 {
            let is_alive = |state: u8| (state == 1) != is_background_alive;
            self.0[square.into_iter().fold(0, |index, state| index << 1 | usize::from(is_alive(state)))] = true;
        }
    }
}

impl Rule {
    /// Whether it is an isotropic rule of the 3x3 square, with two states or as Generations.
    pub(crate) fn has_range(&self) -> bool {
        !self.is_wide() && (self.states() == 2 || self.is_generations()) && self.is_isotropic()
    }

    /// The least and the greatest isotropic rule that do with these squares what it does.
    pub(crate) fn range(&self, squares: &Squares) -> [Self; 2] {
        let has_occurred =
            |index: usize| Orientation::all().any(|turn| squares.0[oriented(index, |cell| turn.apply(cell))]);
        [false, true].map(|otherwise| {
            let table =
                TruthTable::from_fn(|index| if has_occurred(index) { self.table.get(index) } else { otherwise });
            match self.states() {
                2 => Self::of_table(table),
                states => generations_name(&table, states).parse().expect("empty space has occurred, so it has no B0"),
            }
        })
    }
}
