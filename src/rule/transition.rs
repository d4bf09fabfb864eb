//! The plain definition of one generation, for every kind of rule.
//!
//! Each cell around a cell has a *share* in its fate, and the fate follows from the sum of those.
//!
//! ~~~text
//! a 3x3 rule      | SE | S | SW | E | centre | W | NE | N | NW |    a byte for each state
//! a ranged rule   | the total                         | centre |
//! ~~~

use super::ranged::{Counts, RangedRule};
use super::states::{Square, StateRule, decayed};
use super::table::TruthTable;
use crate::geometry::Point;
use std::sync::Arc;

pub(crate) type Share = i128;

/// Under a B0 rule, state 1 is that of the cells that differ from the background.
#[derive(Clone)]
pub(crate) enum Transition {
    Square(TruthTable, Option<Arc<StateRule>>),
    /// With the totals of births and of survivals.
    Ranged(Arc<RangedRule>, [Counts; 2]),
}

/// Under a 3x3 rule.
#[inline]
pub(super) fn square_of(shares: Share) -> Square {
    std::array::from_fn(|place| (shares >> (8 * place)) as u8)
}

impl Transition {
    /// Whether two sums of shares are seen to have one from the same cell, so that they cannot be added.
    pub fn have_a_cell_in_common(&self, a: Share, b: Share) -> bool {
        let places = if matches!(self, Self::Square(..)) { 9 } else { 1 };
        square_of(a).into_iter().zip(square_of(b)).take(places).any(|(a, b)| a != 0 && b != 0)
    }

    /// That of a state at an offset from `cell`, which is counted from the corner of a bounded grid. Empty space has none.
    #[inline]
    pub fn share(&self, cell: Point, offset: Point, state: u8) -> Share {
        match self {
            Self::Square(..) => Share::from(state) << (8 * (4 + 3 * offset[1] + offset[0])),
            Self::Ranged(rule, _) => {
                let centre = if offset == [0, 0] { state } else { 0 };
                Share::from(rule.count(cell, offset, state)) << 8 | Share::from(centre)
            }
        }
    }

    /// The next state, given the sum of all shares, the cell's own included.
    #[inline]
    pub fn fate(&self, shares: Share) -> u8 {
        let square = square_of(shares);
        match self {
            Self::Square(table, Some(more)) => more.next_state(table, &square),
            Self::Square(table, None) => table.lives(&square, |state| state != 0).into(),
            Self::Ranged(rule, lives) => {
                let (total, state) = ((shares >> 8) as i64, shares as u8);
                decayed(state, lives[usize::from(state != 0)].contains(total), rule.states())
            }
        }
    }
}
