//! The editor's edits, as functions from a pattern to the edited pattern.

use super::camera::Cell;
use super::paste_mode::PasteMode;
use crate::allowance::Allowance;
use crate::engine::Settings;
use crate::error::{Error, ErrorKind, Result};
use crate::geometry::Rect;
use crate::limits::{Limits, MAX_COORDINATE};
use crate::pattern::overlay::Overlay;
use crate::pattern::scatter::UnorderedBuilder;
use crate::pattern::{Pattern, random};
use crate::rule::{Edges, Grid, RuleString};
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;
use std::collections::{BTreeMap, BTreeSet};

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

/// Changes the rule and the grid. Cells that do not fit a new grid where they are get centred on it.
pub(super) fn with_rule_changed(pattern: &Pattern, string: &RuleString, allowance: &Allowance) -> Result<Pattern> {
    let mut cells = pattern.clone().under(string.rule.clone(), allowance)?;
    if let Some(bounds) = string.grid.and_then(|grid| cells.occupied_box().filter(|bounds| !grid.holds(bounds))) {
        let to_centre = [0, 1].map(|axis| -BigInt::from(bounds.side(axis) / 2u8) - &bounds.min[axis]);
        cells = cells.without_grid().moved(&to_centre, allowance)?;
    }
    cells.with_rule_string(string)
}

/// Runs cells on their own, backwards if `generations` is negative. Their generation number stays.
pub(super) fn stepped(cells: &Pattern, generations: i64, settings: &Settings, limits: &Limits) -> Result<Pattern> {
    if cells.rule().alternates() {
        return Err(Error::Unsupported("the rule's background flashes, so a part cannot be stepped on its own".into()));
    }
    let distance = BigUint::from(generations.unsigned_abs());
    let stepped = match generations < 0 {
        true => with_live_cells(cells, &cells.rewound(distance, settings, limits)?, &settings.allowance(limits)),
        false => cells.advanced_within(&distance, settings, limits),
    };
    stepped?.with_generation(cells.generation().clone())
}

/// Returns `live` under the rule of `marked`, with the History or Super marks of that.
pub(super) fn with_live_cells(marked: &Pattern, live: &Pattern, allowance: &Allowance) -> Result<Pattern> {
    if !marked.rule().has_marks() {
        return live.without_grid().under(marked.rule().clone(), allowance);
    }
    let (before, after) = (marked.live_cells(allowance)?, live.live_cells(allowance)?);
    let died = before.combined(&after, Overlay::Difference, allowance)?;
    let born = after.combined(&before, Overlay::Difference, allowance)?;
    marked.combined(&died, Overlay::Difference, allowance)?.combined(&born, Overlay::Union, allowance)
}

pub(super) fn torus_of(pattern: &Pattern) -> Option<&Grid> {
    pattern.grid().filter(|grid| grid.edges() == Edges::Torus)
}

/// Returns the move that takes a cell to the one that it stands for on a torus, unless it is too far out to tell.
pub(super) fn wrapping_offset(torus: &Grid, [x, y]: &[BigInt; 2]) -> Option<[BigInt; 2]> {
    let near = |at: &BigInt| at.to_i64().filter(|at| at.unsigned_abs() <= MAX_COORDINATE as u64);
    let (column, row) = torus.resolve(near(x)?, near(y)?)?;
    Some([column - x, row - y])
}

/// Returns the distinct moves that take the corners of a rectangle onto a pattern's torus. Without one, that is no move at all.
pub(super) fn wrapping_offsets(pattern: &Pattern, area: &Rect) -> BTreeSet<[BigInt; 2]> {
    area.corners().map(|corner| wrapping_offset(torus_of(pattern)?, &corner)).map(Option::unwrap_or_default).into()
}

/// Combines the cells of `stamp` with the pattern's, wrapping them on a torus. Cells in states that the rule lacks are left out.
pub(super) fn pasted(pattern: &Pattern, stamp: &Pattern, mode: PasteMode, allowance: &Allowance) -> Result<Pattern> {
    let stamp = &stamp.clone().under(pattern.rule().clone(), allowance)?;
    let cells = torus_of(pattern).map_or_else(|| Ok(stamp.clone()), |torus| wrapped(stamp, torus, allowance))?;
    let allowance = &allowance.less(cells.bytes());
    let around = || erased_under(pattern, stamp, allowance);
    let combined = match mode {
        PasteMode::Or => pattern.overlaid(&cells, Overlay::Union, allowance),
        PasteMode::Xor => pattern.overlaid(&cells, Overlay::Xor, allowance),
        PasteMode::Copy => around()?.overlaid(&cells, Overlay::Union, allowance),
        PasteMode::And => {
            around()?.overlaid(&pattern.overlaid(&cells, Overlay::Intersection, allowance)?, Overlay::Union, allowance)
        }
    };
    combined.map_err(explain_off_grid)
}

/// Erases the rectangle of a stamp. On a torus, that is a piece for each corner that wraps in its own way.
fn erased_under(pattern: &Pattern, stamp: &Pattern, allowance: &Allowance) -> Result<Pattern> {
    let Some(area) = stamp.occupied_box() else { return Ok(pattern.clone()) };
    wrapping_offsets(pattern, &area)
        .iter()
        .try_fold(pattern.clone(), |rest, offset| erased(&rest, &area.moved(offset), allowance))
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
    let random = random_cells(pattern, area, density, seed, allowance)?;
    let allowance = allowance.less(2 * random.bytes());
    let emptied = erased(pattern, area, &allowance)?;
    emptied.combined(&random, Overlay::Union, &allowance.less(emptied.bytes()))
}

/// Empties the live cells of `area`, and gives state 1 to its others that are on the grid.
pub(super) fn inverted(pattern: &Pattern, area: &Rect, allowance: &Allowance) -> Result<Pattern> {
    let solid = random_cells(pattern, area, 1.0, 0, allowance)?;
    let dead = solid.combined(&pattern.live_cells(allowance)?, Overlay::Difference, allowance)?;
    erased(pattern, area, allowance)?.combined(&dead, Overlay::Union, allowance)
}

/// Returns random cells for the part of `area` that is on the pattern's grid.
fn random_cells(pattern: &Pattern, area: &Rect, density: f64, seed: u64, allowance: &Allowance) -> Result<Pattern> {
    let area = match pattern.grid() {
        Some(grid) => &grid.part_of(area).ok_or_else(outside_grid)?,
        None => area,
    };
    Ok(random::fill_rect(area, density, seed, allowance)?.into())
}

/// Replaces an `Invalid` error with a short "outside the grid". Adding cells is invalid only for that reason, and the
/// usual message is worded for a whole file.
fn explain_off_grid(error: Error) -> Error {
    if error.kind() == ErrorKind::Invalid { outside_grid() } else { error }
}

fn outside_grid() -> Error {
    Error::Invalid("that lies outside the grid".into())
}
