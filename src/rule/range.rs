//! Finds a pattern's rule range: the isotropic rules in which it behaves the same, from the minimum rule, with the
//! fewest transitions, to the maximum rule. This is unrelated to the range of a neighbourhood, for which see `ranged`.

use super::table::{ALL_ALIVE, TruthTable};
use super::transition::{Share, square_of};
use super::value::Rule;
use super::write::generations_name;
use crate::geometry::Orientation;

/// The set of 3x3 neighbourhoods that have occurred in a run, by their index in a truth table.
pub(crate) struct Squares([bool; ALL_ALIVE + 1]);

impl Default for Squares {
    fn default() -> Self {
        Self([false; ALL_ALIVE + 1])
    }
}

impl Squares {
    /// Adds a neighbourhood, given as the sum of the bits that each of its cells contributes. Under a live background
    /// the cells are stored inverted. Dying neighbours count as dead. A square whose centre is dying
    /// is ignored, since the table does not affect that cell.
    pub fn add(&mut self, shares: Share, is_background_alive: bool) {
        let square = square_of(shares);
        if square[4] <= 1 {
            let is_alive = |state: u8| (state == 1) != is_background_alive;
            self.0[square.into_iter().fold(0, |index, state| index << 1 | usize::from(is_alive(state)))] = true;
        }
    }
}

impl Rule {
    /// Returns whether `range` applies: the rule is isotropic, reads only the 3x3 square, and has two states or is a
    /// Generations rule.
    pub(crate) fn has_rule_range(&self) -> bool {
        !self.is_wide() && (self.states() == 2 || self.is_generations()) && self.is_isotropic()
    }

    /// Returns the minimum and the maximum isotropic rule that agree with this rule on all of `squares`.
    pub(crate) fn range(&self, squares: &Squares) -> [Self; 2] {
        let as_seen = TruthTable::from_fn(|index| squares.0[index]);
        let turned: Vec<TruthTable> = Orientation::all().map(|turn| as_seen.turned(turn)).collect();
        let has_occurred = |index: usize| turned.iter().any(|squares| squares.get(index));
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
