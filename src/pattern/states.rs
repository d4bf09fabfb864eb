//! A pattern's cells by their states, for rules that have more than two.

use super::measure;
use super::overlay::Overlay;
use super::tree::Tree;
use super::value::Pattern;
use crate::allowance::Allowance;
use crate::error::{Error, Result};
use crate::geometry::CellList;
use crate::kernel::Scale;
use crate::rule::{Rule, check_state};
use num_bigint::{BigInt, BigUint};
use std::collections::BTreeMap;

impl Pattern {
    /// Builds a pattern of the given (x, y, state) cells under a rule. If a cell is given twice, its last state counts.
    /// A state that the rule lacks is an error.
    ///
    /// ```
    /// let wire = life::Pattern::from_states("WireWorld".parse()?, [(0, 0, 2), (1, 0, 1), (2, 0, 3)])?;
    /// assert_eq!(wire.advanced(1u8)?.states()?, [(0, 0, 3), (1, 0, 2), (2, 0, 1)]);
    /// # Ok::<(), life::Error>(())
    /// ```
    pub fn from_states(rule: Rule, cells: impl IntoIterator<Item = (i64, i64, u8)>) -> Result<Self> {
        let checked = |(x, y, state): (i64, i64, u8)| {
            Self::check_listed(x, y)?;
            check_state(state.into(), rule.states()).map(|state| ([x, y], state)).map_err(Error::Invalid)
        };
        let cells = cells.into_iter().map(checked).collect::<Result<_>>()?;
        let tree = Tree::from_states(Scale::of(&rule), cells, &Allowance::default())?;
        Self::of_tree(tree, rule, &Allowance::default())
    }

    /// Builds a pattern of a list of cells, as [`from_states`](Self::from_states) does.
    pub(crate) fn of_list(cells: &CellList, rule: &Rule) -> Result<Self> {
        Self::from_states(rule.clone(), cells.iter().map(|([x, y], state)| (x, y, state)))
    }

    /// Returns the cells that are not empty, in reading order.
    pub(crate) fn to_list(&self) -> Result<CellList> {
        let (cells, states) = self.listed(|x, y, state| ([x, y], state))?.into_iter().unzip();
        Ok(CellList { cells, states: if self.rule().states() > 2 { states } else { Vec::new() } })
    }

    /// The cells that are not empty as (x, y, state), in reading order. More than 2^28 of them are refused.
    pub fn states(&self) -> Result<Vec<(i64, i64, u8)>> {
        self.listed(|x, y, state| (x, y, state))
    }

    /// The state of the cell (`x`, `y`). Empty space has state 0.
    pub fn state(&self, x: impl Into<BigInt>, y: impl Into<BigInt>) -> u8 {
        measure::state_at(self.tree(), self.tree().root, [x.into(), y.into()])
    }

    /// Returns a copy with one cell set to `state`. Each call copies the tree, so add many cells with
    /// [`from_states`](Self::from_states) and [`union`](Self::union).
    pub fn with_state(&self, x: impl Into<BigInt>, y: impl Into<BigInt>, state: u8) -> Result<Self> {
        let cell = Self::from_states(self.rule().clone(), [(0, 0, state.max(1))])?
            .moved(&[x.into(), y.into()], &Allowance::default())?;
        self.combined(&cell, if state == 0 { Overlay::Difference } else { Overlay::Union }, &Allowance::default())
    }

    /// How many cells there are in each state that occurs, from 1 up.
    pub fn state_counts(&self) -> BTreeMap<u8, BigUint> {
        measure::state_counts(self.tree(), self.tree().root)
    }
}
