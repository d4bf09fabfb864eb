//! A cell's next state as a function of its neighbourhood, for every kind of rule.
//!
//! Each cell in a neighbourhood contributes a number, its *share*, and the next state of the centre (its *fate*)
//! follows from the sum of the shares. That sum is laid out as follows, with the lowest byte on the right:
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

/// One cell's contribution to the next state of a cell, or a sum of such contributions.
pub(crate) type Share = i128;

/// A rule's transition function for one generation. Under a B0 rule, state 1 means "differs from the background".
#[derive(Clone)]
pub(crate) enum Transition {
    /// A rule of the 3x3 square: its two-state table, and its definition for more states if it has one.
    Square(TruthTable, Option<Arc<StateRule>>),
    /// A ranged rule, with its totals for birth and for survival.
    Ranged(Arc<RangedRule>, [Counts; 2]),
}

/// Unpacks a sum of shares under a 3x3 rule into the states of the nine cells.
#[inline]
pub(super) fn square_of(shares: Share) -> Square {
    std::array::from_fn(|place| (shares >> (8 * place)) as u8)
}

impl Transition {
    /// Returns whether two sums both include a share from the same cell, so that they cannot be added. Under a ranged
    /// rule this can be detected only for the centre cell.
    pub fn have_a_cell_in_common(&self, a: Share, b: Share) -> bool {
        let places = if matches!(self, Self::Square(..)) { 9 } else { 1 };
        square_of(a).into_iter().zip(square_of(b)).take(places).any(|(a, b)| a != 0 && b != 0)
    }

    /// Returns the share of a neighbour in `state` at `offset` from `cell`, which is 0 for an empty neighbour. On a
    /// bounded grid, `cell` is relative to the grid's corner.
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

    /// Returns a cell's next state, given the sum of all shares, including the cell's own.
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
