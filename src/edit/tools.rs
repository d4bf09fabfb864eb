//! What each edit makes of a pattern.

use crate::allowance::Allowance;
use crate::error::{Error, ErrorKind, Result};
use crate::geometry::{Area, Rect};
use crate::pattern::overlay::Overlay;
use crate::pattern::scatter::Scatter;
use crate::pattern::{Pattern, random};
use crate::rule::{Edges, Grid};
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;
use std::collections::BTreeMap;

/// A fill is meant to take no time, and a larger one is nearly always a view zoomed out too far.
const LONGEST_FILL_SIDE: u64 = 4096;

/// A cell that has the state already is emptied.
pub(super) fn toggled(pattern: &Pattern, x: BigInt, y: BigInt, state: u8, allowance: &Allowance) -> Result<Pattern> {
    let cell = Pattern::from_states(pattern.rule().clone(), [(0, 0, state)])?.shifted(x, y)?;
    pattern.combined(&cell, Overlay::Xor, allowance).map_err(explain_off_grid)
}

pub(super) fn stamped(pattern: &Pattern, stamp: &Pattern, allowance: &Allowance) -> Result<Pattern> {
    let cells = match pattern.grid() {
        Some(torus) if torus.edges() == Edges::Torus => wrapped(stamp, torus, allowance)?,
        _ => stamp.clone(),
    };
    pattern.combined(&cells, Overlay::Union, &allowance.less(cells.tree().bytes())).map_err(explain_off_grid)
}

/// The laps of a torus are laid over each other.
fn wrapped(stamp: &Pattern, torus: &Grid, allowance: &Allowance) -> Result<Pattern> {
    let mut by_state: BTreeMap<u8, Scatter> = BTreeMap::new();
    stamp.tree().for_each_run(|[start, y], length, state| {
        let scatter = by_state.entry(state).or_insert_with(|| Scatter::within(allowance));
        (start..start + length).filter_map(|x| torus.resolve(x, y)).try_for_each(|cell| scatter.add(cell.into()))
    })?;
    let mut all = Pattern::default().with_rule(stamp.rule().clone());
    for (state, cells) in by_state {
        let layer = all.evolved(cells.finish()?.mapped(all.tree().scale, |_| state, allowance)?, BigUint::ZERO);
        all = all.combined(&layer, Overlay::Union, allowance)?;
    }
    Ok(all)
}

pub(super) fn erased(pattern: &Pattern, area: &Rect, allowance: &Allowance) -> Result<Pattern> {
    let part = pattern.within(Some(area), allowance)?;
    pattern.combined(&part, Overlay::Difference, &allowance.less(part.tree().bytes()))
}

pub(super) fn filled(
    pattern: &Pattern,
    area: &Rect,
    density: f64,
    seed: u64,
    allowance: &Allowance,
) -> Result<Pattern> {
    let area = match pattern.grid() {
        Some(grid) => &grid.part_of(area).ok_or_else(off_grid)?,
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
    emptied.combined(&in_place, Overlay::Union, &allowance.less(emptied.tree().bytes()))
}

/// Adding cells is invalid only if some are off the grid. The usual message is about a whole file.
fn explain_off_grid(error: Error) -> Error {
    if error.kind() == ErrorKind::Invalid { off_grid() } else { error }
}

fn off_grid() -> Error {
    Error::Invalid("that lies outside the grid".into())
}
