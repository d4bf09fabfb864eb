//! What a few cells are to each cell around them, by the plain definition of the rule.

use crate::collections::Map;
use crate::error::Stop;
use crate::geometry::{CellList, Orientation, Point, minus, plus};
use crate::memory::{Capped, Claim};
use crate::rule::{Rule, Share, Transition};

/// For a rule that does not alternate.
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

    /// The sum of the cells' shares in each cell that has one of them in its neighbourhood.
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
