//! Selected cells that are lifted from their pattern, to be moved, stepped or replaced.

use super::camera::Cell;
use super::paste_mode::PasteMode;
use super::proposals::check_on_plane;
use super::tools::{erased, pasted, stepped, torus_of, with_live_cells, wrapping_offset, wrapping_offsets};
use crate::allowance::Allowance;
use crate::engine::Settings;
use crate::error::Result;
use crate::geometry::{Orientation, Rect};
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::pattern::overlay::Overlay;
use crate::pattern::placement::changed_triangles;
use num_bigint::BigInt;

/// The cells of a selection, kept apart from the rest of their pattern so that what they pass over is not damaged.
#[derive(Clone, Debug)]
pub struct Excerpt {
    /// The rectangle that the lifted cells now occupy.
    pub(super) area: Rect,
    /// The pattern without the lifted cells.
    pub(super) beneath: Pattern,
    /// The lifted cells. They have no grid, so that they keep their shape beyond the edge of a torus.
    cells: Pattern,
}

impl Excerpt {
    /// The selected cells, on the unbounded plane.
    pub fn cells(&self) -> &Pattern {
        &self.cells
    }

    /// Returns the selected cells for a [`Question`](super::Question). Fails on a bounded grid, where its answers would not hold.
    pub fn cells_to_search(&self) -> Result<&Pattern> {
        check_on_plane(&self.beneath).map(|()| &self.cells)
    }

    /// Splits a pattern into the cells inside `area` and the rest. If the area `wraps`, it goes on across the edges of a torus.
    pub(super) fn lifted(pattern: &Pattern, area: Rect, wraps: bool, allowance: &Allowance) -> Result<Self> {
        let cells = pattern.within(Some(&area), allowance)?.without_grid();
        let mut lifted = Self { beneath: erased(pattern, &area, &allowance.less(cells.bytes()))?, cells, area };
        for offset in wrapping_offsets(pattern, &lifted.area).into_iter().filter(|_| wraps) {
            let piece = Self::lifted(&lifted.beneath, lifted.area.moved(&offset), false, allowance)?;
            let cells = piece.cells.moved(&offset.map(|distance| -distance), allowance)?;
            (lifted.cells, lifted.beneath) = (lifted.cells.combined(&cells, Overlay::Union, allowance)?, piece.beneath);
        }
        Ok(lifted)
    }

    pub(super) fn patterns(&self) -> [&Pattern; 2] {
        [&self.beneath, &self.cells]
    }

    /// Turns the selection, and moves its top-left cell to `to`. On a torus, it goes round when its middle crosses an edge.
    pub(super) fn moved(self, orientation: Orientation, to: Cell, allowance: &Allowance) -> Result<Self> {
        let allowance = &self.less_itself(allowance);
        let Self { area, beneath, mut cells } = self;
        let to: [BigInt; 2] = to.into();
        let turned_area = area.turned(orientation);
        let mut by = [0, 1].map(|axis| &to[axis] - &turned_area.min[axis]);
        if let Some(offset) =
            torus_of(&beneath).and_then(|torus| wrapping_offset(torus, &turned_area.moved(&by).middle()))
        {
            by = [0, 1].map(|axis| &by[axis] + &offset[axis]);
        }
        if let Some(bounds) = cells.placing_box() {
            // The cells keep their place within the rectangle, wherever that goes.
            let corner = bounds.turned(orientation).moved(&by).min;
            if cells.placing_changes_triangles(orientation, &corner)? {
                return Err(changed_triangles());
            }
            cells = cells.placed(orientation, &corner, allowance)?;
        }
        // The box around a rectangle that is turned by sixths is larger each time, so the box of the cells takes its place.
        let area = cells.occupied_box().filter(|_| orientation.sixths > 0).unwrap_or_else(|| turned_area.moved(&by));
        Ok(Self { area, beneath, cells })
    }

    /// Runs the lifted cells on their own, backwards if `generations` is negative.
    pub(super) fn stepped(self, generations: i64, settings: &Settings, limits: &Limits) -> Result<Self> {
        let cells = stepped(&self.cells, generations, settings, limits)?;
        Ok(self.holding(cells))
    }

    /// Replaces the live ones of the lifted cells, and keeps any marks.
    pub(super) fn with_live_cells(self, live: &Pattern, allowance: &Allowance) -> Result<Self> {
        let cells = with_live_cells(&self.cells, live, allowance)?;
        Ok(self.holding(cells))
    }

    /// Replaces the lifted cells. The area grows if the new ones need that.
    fn holding(self, cells: Pattern) -> Self {
        let area = cells.occupied_box().map_or_else(|| self.area.clone(), |bounds| bounds.union(&self.area));
        Self { area, cells, ..self }
    }

    /// Returns the whole pattern, with the lifted cells at their current position.
    pub(super) fn put_down(&self, allowance: &Allowance) -> Result<Pattern> {
        pasted(&self.beneath, &self.cells, PasteMode::Or, &self.less_itself(allowance))
    }

    /// Returns the pattern with only the lifted cells in it.
    pub(super) fn alone(self, allowance: &Allowance) -> Result<Pattern> {
        let beneath = self.beneath.blank().with_generation(self.beneath.generation().clone())?;
        Self { beneath, ..self }.put_down(allowance)
    }

    fn less_itself(&self, allowance: &Allowance) -> Allowance {
        allowance.less(self.beneath.bytes() + self.cells.bytes())
    }
}
