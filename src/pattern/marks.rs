//! Separating the live cells of a History or Super pattern from its marks: trails, labels and the boundary.
//!
//! Every reader, save, edit and run keeps the marks. Measurements and analysis are about the live cells only, and
//! get those from this file.

use super::overlay::Overlay;
use super::value::Pattern;
use crate::allowance::Allowance;
use crate::error::{Error, Result};
use crate::geometry::Area;
use crate::rule::Grid;
use crate::rule::states::{BOUNDARY, blocks_birth_beside_boundary, unmarked};

impl Pattern {
    /// Returns the live cells of a History or Super pattern, under its two-state rule. They have the same future
    /// without the trails and labels. Any other pattern is returned as it is.
    ///
    /// The boundary, state 6, kills its neighbours, so it stays. The result is then under a variant of the rule that
    /// leaves no trails.
    ///
    /// ```
    /// let marked: life::Pattern = "x = 5, y = 1, rule = LifeHistory\nBACEB!".parse()?;
    /// assert_eq!(marked.without_marks()?, "b3o!".parse()?);
    /// # Ok::<(), life::Error>(())
    /// ```
    pub fn without_marks(&self) -> Result<Self> {
        let allowance = &Allowance::default();
        if !self.rule().has_marks() {
            return Ok(self.clone());
        }
        let boundary = self.boundary(allowance)?;
        if boundary.is_empty() {
            return self.live_cells(allowance);
        }
        let blockers = self.only(blocks_birth_beside_boundary, allowance)?.without_grid();
        for offset in Area::within(1).points().filter(|_| !blockers.is_empty()) {
            let beside = blockers.moved(&offset.map(Into::into), allowance)?;
            // A neighbour across the joined edge of a grid is not looked at, and may be a boundary cell.
            let crosses_an_edge = |grid: &Grid| beside.occupied_box().is_some_and(|bounds| !grid.holds(&bounds));
            let may_touch = self.grid().is_some_and(|grid| grid.has_joined_edges() && crosses_an_edge(grid));
            if may_touch || !beside.combined(&boundary, Overlay::Intersection, allowance)?.is_empty() {
                let reason = "a mark beside the boundary can stop a birth; advance the pattern by one generation first";
                return Err(Error::Unsupported(reason.into()));
            }
        }
        self.with_states_mapped(unmarked, allowance)?.under(self.rule().without_trails(), allowance)
    }

    /// Returns a pattern that has the same population and bounding box as this one in every generation, with as few
    /// states as possible.
    pub(crate) fn as_counted(&self) -> Result<Self> {
        if self.rule().hides_marks() { self.without_marks() } else { Ok(self.clone()) }
    }

    /// Returns the cells that the population counts in this generation. Unlike [`as_counted`](Self::as_counted), this
    /// leaves out the boundary.
    pub(crate) fn counted_cells(&self) -> Result<Self> {
        if self.rule().hides_marks() { self.live_cells(&Allowance::default()) } else { Ok(self.clone()) }
    }

    /// Returns only the live cells, under the two-state rule. The boundary is dropped, which may change the future.
    pub(crate) fn live_cells(&self, allowance: &Allowance) -> Result<Self> {
        if self.rule().has_marks() {
            self.clone().under(self.rule().without_marks(), allowance)
        } else {
            Ok(self.clone())
        }
    }

    /// Returns only the boundary cells. A rule without marks has none.
    pub(crate) fn boundary(&self, allowance: &Allowance) -> Result<Self> {
        if self.rule().has_marks() { self.only(|state| state == BOUNDARY, allowance) } else { Ok(self.blank()) }
    }

    /// Returns a copy whose population and bounding box include the marks.
    pub(crate) fn counting_marks(&self) -> Self {
        self.clone().with_rule(self.rule().counting_marks())
    }

    /// Combines two patterns cell by cell. Unlike in [`combined`](Self::combined), the live cells come out as they
    /// would without marks: a mark on a dead cell never covers a live cell, or counts as one.
    pub(crate) fn overlaid(&self, other: &Self, overlay: Overlay, allowance: &Allowance) -> Result<Self> {
        if !self.rule().has_marks() {
            return self.combined(other, overlay, allowance);
        }
        let marks_and_live = |pattern: Self| -> Result<[Self; 2]> {
            Ok([pattern.only(|state| state % 2 == 0, allowance)?, pattern.only(|state| state % 2 == 1, allowance)?])
        };
        let [our_marks, ours] = marks_and_live(self.without_grid())?;
        let [their_marks, theirs] = marks_and_live(other.without_grid().under(self.rule().clone(), allowance)?)?;
        let mut live = ours.combined(&theirs, overlay, allowance)?;
        if matches!(overlay, Overlay::Xor) {
            // Two live cells cancel even if their states differ.
            let shared = ours.combined(&theirs, Overlay::Intersection, allowance)?;
            live = live.combined(&shared, Overlay::Difference, allowance)?;
        }
        let marks = our_marks.combined(&their_marks, overlay, allowance)?;
        marks.combined(&live, Overlay::Union, allowance)?.with_grid(self.grid().copied())
    }

    /// Returns only the cells whose state satisfies `is_kept`.
    fn only(&self, is_kept: impl Fn(u8) -> bool, allowance: &Allowance) -> Result<Self> {
        self.with_states_mapped(|state| if is_kept(state) { state } else { 0 }, allowance)
    }

    /// Returns a copy with `new_state` applied to the state of each non-empty cell.
    pub(crate) fn with_states_mapped(&self, new_state: impl Fn(u8) -> u8, allowance: &Allowance) -> Result<Self> {
        Ok(self.evolved(self.tree.mapped(self.tree.scale, new_state, allowance)?, self.generation().clone()))
    }
}
