//! The editor's edits, as functions from a pattern to the edited pattern.

use super::camera::Cell;
use crate::allowance::Allowance;
use crate::error::{Error, ErrorKind, Result};
use crate::geometry::{Area, Orientation, Rect};
use crate::pattern::overlay::Overlay;
use crate::pattern::placement::changed_triangles;
use crate::pattern::scatter::UnorderedBuilder;
use crate::pattern::{Pattern, random};
use crate::rule::{Edges, Grid, RuleString};
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;
use std::collections::BTreeMap;

/// The longest side of a random fill. A fill should be instant, and a larger one nearly always comes from a view that
/// is zoomed out too far.
const LONGEST_FILL_SIDE: u64 = 4096;

/// Sets one cell to `state`, or empties it if it already has that state.
pub(super) fn toggled(pattern: &Pattern, x: BigInt, y: BigInt, state: u8, allowance: &Allowance) -> Result<Pattern> {
    let cell = Pattern::from_states(pattern.rule().clone(), [(0, 0, state)])?.moved(&[x, y], allowance)?;
    pattern.combined(&cell, Overlay::Xor, allowance).map_err(explain_off_grid)
}

/// Sets `cells` to `state`, skipping any outside the grid. Fails if all are outside.
pub(super) fn painted(pattern: &Pattern, cells: &[Cell], state: u8, allowance: &Allowance) -> Result<Pattern> {
    let (left, top) = cells.first().cloned().unwrap_or_default();
    let from_first = |(x, y): &Cell| Some(((x - &left).to_i64()?, (y - &top).to_i64()?, state.max(1)));
    let too_far = || Error::TooLarge("the cells of one stroke must lie within 2^62 of each other".into());
    let near: Vec<_> = cells.iter().map(from_first).collect::<Option<_>>().ok_or_else(too_far)?;
    let stroke = Pattern::from_states(pattern.rule().clone(), near)?.moved(&[left, top], allowance)?;
    let on_grid = stroke.within(pattern.grid().and_then(|grid| grid.area().to_rect()).as_ref(), allowance)?;
    if on_grid.is_empty() && !stroke.is_empty() {
        return Err(outside_grid());
    }
    pattern.combined(&on_grid, if state == 0 { Overlay::Difference } else { Overlay::Union }, allowance)
}

/// Cells that are being moved. They are kept apart from the rest, so that what they pass over is not damaged.
#[derive(Clone)]
pub(super) struct FloatingSelection {
    /// The rectangle that the moving cells now occupy.
    pub area: Rect,
    /// The pattern without the moving cells.
    pub beneath: Pattern,
    /// The moving cells. They have no grid, so that they keep their shape beyond the edge of a torus.
    pub cells: Pattern,
}

impl FloatingSelection {
    /// Splits a pattern into the cells inside `area` and the rest.
    pub fn lifted(pattern: &Pattern, area: Rect, allowance: &Allowance) -> Result<Self> {
        let cells = pattern.within(Some(&area), allowance)?.without_grid();
        Ok(Self { beneath: erased(pattern, &area, &allowance.less(cells.bytes()))?, cells, area })
    }

    /// Turns the selection, and moves its top-left cell to `to`.
    pub fn moved(self, orientation: Orientation, to: Cell, allowance: &Allowance) -> Result<Self> {
        let Self { area, beneath, mut cells } = self;
        let to: [BigInt; 2] = to.into();
        let turned_area = area.turned(orientation);
        let by = [0, 1].map(|axis| &to[axis] - &turned_area.min[axis]);
        if let Some(bounds) = cells.placing_box() {
            // The cells keep their place within the rectangle, wherever that goes.
            let corner = bounds.turned(orientation).moved(&by).min;
            if cells.placing_changes_triangles(orientation, &corner)? {
                return Err(changed_triangles());
            }
            cells = cells.placed(orientation, &corner, &allowance.less(beneath.bytes() + cells.bytes()))?;
        }
        Ok(Self { area: turned_area.moved(&by), beneath, cells })
    }

    /// Returns the whole pattern, with the moving cells at their current position.
    pub fn put_down(&self, allowance: &Allowance) -> Result<Pattern> {
        stamped(&self.beneath, &self.cells, &allowance.less(self.beneath.bytes() + self.cells.bytes()))
    }
}

/// Changes the rule and the grid. Cells that do not fit a new grid where they are get centred on it.
pub(super) fn with_rule_changed(pattern: &Pattern, string: &RuleString, allowance: &Allowance) -> Result<Pattern> {
    let mut cells = pattern.clone().under(string.rule.clone(), allowance)?;
    if let Some(bounds) = string.grid.and_then(|grid| cells.occupied_box().filter(|bounds| !grid.holds(bounds))) {
        let to_centre = [0, 1].map(|axis| -BigInt::from(bounds.side(axis) / 2u8) - &bounds.min[axis]);
        cells = cells.without_grid().moved(&to_centre, allowance)?;
    }
    cells.with_rule_string(string)
}

/// Adds the cells of `stamp`, wrapping them on a torus.
pub(super) fn stamped(pattern: &Pattern, stamp: &Pattern, allowance: &Allowance) -> Result<Pattern> {
    let cells = match pattern.grid() {
        Some(torus) if torus.edges() == Edges::Torus => wrapped(stamp, torus, allowance)?,
        _ => stamp.clone(),
    };
    pattern.overlaid(&cells, Overlay::Union, &allowance.less(cells.bytes())).map_err(explain_off_grid)
}

/// Wraps a stamp's cells around a torus. Cells that land on the same place are laid over each other.
fn wrapped(stamp: &Pattern, torus: &Grid, allowance: &Allowance) -> Result<Pattern> {
    let mut by_state: BTreeMap<u8, UnorderedBuilder> = BTreeMap::new();
    stamp.tree().for_each_run(|[start, y], length, state| {
        let scatter = by_state.entry(state).or_insert_with(|| UnorderedBuilder::within(allowance));
        (start..start + length).filter_map(|x| torus.resolve(x, y)).try_for_each(|cell| scatter.add(cell.into()))
    })?;
    let mut all = Pattern::default().with_rule(stamp.rule().clone());
    for (state, cells) in by_state {
        let layer = all.evolved(cells.finish()?.mapped(all.tree().scale, |_| state, allowance)?, BigUint::ZERO);
        all = all.overlaid(&layer, Overlay::Union, allowance)?;
    }
    Ok(all)
}

pub(super) fn erased(pattern: &Pattern, area: &Rect, allowance: &Allowance) -> Result<Pattern> {
    let part = pattern.within(Some(area), allowance)?;
    pattern.combined(&part, Overlay::Difference, &allowance.less(part.bytes()))
}

/// Replaces the part of `area` that is on the grid with random cells.
pub(super) fn filled(
    pattern: &Pattern,
    area: &Rect,
    density: f64,
    seed: u64,
    allowance: &Allowance,
) -> Result<Pattern> {
    let area = match pattern.grid() {
        Some(grid) => &grid.part_of(area).ok_or_else(outside_grid)?,
        None => area,
    };
    let sides = [area.width(), area.height()].map(|side| side.to_u64().filter(|&side| side <= LONGEST_FILL_SIDE));
    let [Some(width), Some(height)] = sides else {
        let limit = format!("a fill covers at most {LONGEST_FILL_SIDE} cells on a side; zoom in or select less");
        return Err(Error::TooLarge(limit));
    };
    let random = random::fill(Area::sized([0, 0], [width as i64, height as i64]), density, seed, allowance)?;
    let in_place = random.shifted(&area.min, &allowance.less(random.bytes()))?.into();
    let allowance = allowance.less(2 * random.bytes());
    let emptied = erased(pattern, area, &allowance)?;
    emptied.combined(&in_place, Overlay::Union, &allowance.less(emptied.bytes()))
}

/// Replaces an `Invalid` error with a short "outside the grid". Adding cells is invalid only for that reason, and the
/// usual message is worded for a whole file.
fn explain_off_grid(error: Error) -> Error {
    if error.kind() == ErrorKind::Invalid { outside_grid() } else { error }
}

fn outside_grid() -> Error {
    Error::Invalid("that lies outside the grid".into())
}
