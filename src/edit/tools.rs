//! What each edit makes of a pattern.

use crate::allowance::Allowance;
use crate::error::{Error, ErrorKind, Result};
use crate::geometry::{Area, Rect};
use crate::pattern::scatter::Scatter;
use crate::pattern::{Pattern, random};
use crate::rule::Edges;
use num_bigint::BigInt;
use num_traits::ToPrimitive;

/// A fill is meant to take no time, and a larger one is nearly always a view zoomed out too far.
const LONGEST_FILL_SIDE: u64 = 4096;

pub(super) fn toggled(pattern: &Pattern, x: BigInt, y: BigInt, allowance: &Allowance) -> Result<Pattern> {
    let cell = Pattern::from_cells([(0, 0)])?.shifted(x, y)?;
    pattern.combined(&cell, |ours, theirs| ours ^ theirs, allowance).map_err(explain_off_grid)
}

pub(super) fn stamped(pattern: &Pattern, stamp: &Pattern, allowance: &Allowance) -> Result<Pattern> {
    let cells = match pattern.grid() {
        Some(torus) if torus.edges() == Edges::Torus => {
            let mut wrapped = Scatter::within(allowance);
            stamp.tree().for_each_run(|[start, y], length| {
                (start..start + length)
                    .filter_map(|x| torus.resolve(x, y))
                    .try_for_each(|cell| wrapped.add(cell.into()))
            })?;
            wrapped.finish()?.into()
        }
        _ => stamp.clone(),
    };
    pattern
        .combined(&cells, |ours, theirs| ours | theirs, &allowance.less(cells.tree().bytes()))
        .map_err(explain_off_grid)
}

pub(super) fn erased(pattern: &Pattern, area: &Rect, allowance: &Allowance) -> Result<Pattern> {
    let part = pattern.within(Some(area), allowance)?;
    pattern.combined(&part, |ours, theirs| ours & !theirs, &allowance.less(part.tree().bytes()))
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
    emptied.combined(&in_place, |ours, theirs| ours | theirs, &allowance.less(emptied.tree().bytes()))
}

/// Adding cells is invalid only if some are off the grid. The usual message is about a whole file.
fn explain_off_grid(error: Error) -> Error {
    if error.kind() == ErrorKind::Invalid { off_grid() } else { error }
}

fn off_grid() -> Error {
    Error::Invalid("that lies outside the grid".into())
}
