//! Computes what some cells contribute to the neighbourhoods around them, directly from the rule's definition. A
//! *share* is one live cell's contribution; the sum of a cell's shares decides its next state.

use crate::collections::Map;
use crate::error::Stop;
use crate::geometry::{CellList, Orientation, Point, minus, plus};
use crate::memory::{Capped, Claim};
use crate::rule::{Rule, Share, Transition};

/// A rule's transition and neighbourhood, for summing shares. The rule must not alternate between two tables.
pub(crate) struct Influence {
    pub transition: Transition,
    offsets: Vec<Point>,
    has_states: bool,
}

impl Influence {
    pub fn new(rule: &Rule) -> Self {
        let [transition, _] = rule.transitions();
        let offsets = rule.offsets(&[Orientation::SAME, Orientation::ROT_180]);
        Self { transition, offsets, has_states: rule.states() > 2 }
    }

    /// Returns the sum of the shares of `cells` at each position that has one of them in its neighbourhood.
    pub fn of(&self, cells: &CellList, claim: Claim) -> Result<Capped<Map<Point, Share>>, Stop> {
        let mut shares = Capped::<Map<Point, Share>>::new(claim);
        for (cell, state) in cells.iter() {
            for place in self.offsets.iter().map(|&offset| plus(cell, offset)) {
                *shares.with_room(1)?.entry(place).or_default() +=
                    self.transition.share(place, minus(cell, place), state);
            }
        }
        Ok(shares)
    }

    /// Returns the next generation of a small object, in reading order.
    pub fn next(&self, cells: &CellList) -> CellList {
        let shares = self.of(cells, Claim::unlimited()).expect("nothing limits it");
        let fates = shares.iter().map(|(&cell, &shares)| (cell, self.transition.fate(shares)));
        let (cells, states) = fates.filter(|&(_, state)| state != 0).unzip();
        CellList { cells, states: if self.has_states { states } else { Vec::new() } }.in_reading_order()
    }
}
