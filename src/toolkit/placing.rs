//! Applies the steps of a placing to a pattern.

use crate::engine::Settings;
use crate::error::{Error, Result};
use crate::geometry::Orientation;
use crate::geometry::placing::{Placing, Step};
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::pattern::placement::changed_triangles;
use crate::rule::Grid;

impl Placing {
    /// Applies the steps to `pattern` and returns the result.
    ///
    /// On a bounded grid, cells that are put beyond a joined edge wrap around, and cells beyond any other edge are an
    /// error. Other errors are a placing that turns triangles upside down, and a hexagonal rotation under a rule whose
    /// cells are not hexagons.
    pub fn apply(&self, pattern: &Pattern, settings: &Settings, limits: &Limits) -> Result<Pattern> {
        let (grid, allowance) = (pattern.grid().copied(), settings.allowance(limits));
        let mut placed = pattern.without_grid();
        // One step may leave the triangles upside down, if a later one puts that right.
        let mut is_upside_down = false;
        let finished = |placed: Pattern, is_upside_down: bool| match is_upside_down {
            true => Err(changed_triangles()),
            false => on_grid(placed, grid),
        };
        for step in &self.0 {
            let (orientation, corner) = match step {
                Step::Advance(generations) => {
                    placed = finished(placed, is_upside_down)?
                        .advanced_within(generations, settings, limits)?
                        .without_grid();
                    continue;
                }
                Step::Rewind(generations) => {
                    placed = finished(placed, is_upside_down)?
                        .rewound(generations.clone(), settings, limits)?
                        .without_grid();
                    continue;
                }
                Step::Turn(orientation) => (*orientation, placed.corner()),
                Step::MoveTo(corner) => (Orientation::SAME, corner.clone()),
            };
            if orientation.sixths > 0 && !placed.rule().has_hexagonal_cells() {
                return Err(Error::Invalid(format!(
                    "{orientation} is a turn of hexagons, and {} has none",
                    placed.rule()
                )));
            }
            is_upside_down ^= placed.placing_changes_triangles(orientation, &corner)?;
            placed = placed.placed(orientation, &corner, &allowance)?;
        }
        finished(placed, is_upside_down)
    }
}

/// Puts a pattern back on `grid`, wrapping any cells that lie beyond a joined edge.
fn on_grid(pattern: Pattern, grid: Option<Grid>) -> Result<Pattern> {
    let sticks_out = |grid: &Grid| pattern.occupied_box().is_some_and(|bounds| !grid.holds(&bounds));
    let Some(joined) = grid.filter(|grid| grid.has_joined_edges() && sticks_out(grid)) else {
        return pattern.with_grid(grid);
    };
    let wrap = |(x, y, state)| joined.resolve(x, y).map(|(x, y)| (x, y, state));
    let wrapped = Pattern::from_states(pattern.rule().clone(), pattern.states()?.into_iter().filter_map(wrap))?;
    wrapped.with_generation(pattern.generation().clone())?.with_grid(grid)
}
