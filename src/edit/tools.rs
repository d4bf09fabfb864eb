//! What each edit makes of a pattern.

use crate::error::{Error, ErrorKind, Result};
use crate::format::{Document, ReadOptions};
use crate::geometry::Rect;
use crate::pattern::Pattern;
use crate::rule::Edges;
use num_bigint::BigInt;
use num_traits::ToPrimitive;

/// A fill is meant to take no time, and a larger one is nearly always a view zoomed out too far.
const LONGEST_FILL_SIDE: u64 = 4096;

pub(super) fn toggled(pattern: &Pattern, x: BigInt, y: BigInt) -> Result<Pattern> {
    let is_alive = pattern.get(x.clone(), y.clone());
    pattern.with_cell(x, y, !is_alive).map_err(explain_off_grid)
}

pub(super) fn stamped(pattern: &Pattern, stamp: &Pattern) -> Result<Pattern> {
    let cells = match pattern.grid() {
        Some(torus) if torus.edges() == Edges::Torus => {
            Pattern::from_cells(stamp.cells()?.into_iter().filter_map(|(x, y)| torus.resolve(x, y)))?
        }
        _ => stamp.clone(),
    };
    pattern.union(&cells).map_err(explain_off_grid)
}

pub(super) fn erased(pattern: &Pattern, area: &Rect) -> Result<Pattern> {
    pattern.difference(&pattern.cropped(area)?)
}

pub(super) fn filled(pattern: &Pattern, area: &Rect, density: f64, seed: u64) -> Result<Pattern> {
    let area = match pattern.grid() {
        Some(grid) => &grid.part_of(area).ok_or_else(off_grid)?,
        None => area,
    };
    let sides = [area.width(), area.height()].map(|side| side.to_u64().filter(|&side| side <= LONGEST_FILL_SIDE));
    let [Some(width), Some(height)] = sides else {
        let limit = format!("a fill covers at most {LONGEST_FILL_SIDE} cells on a side; zoom in or select less");
        return Err(Error::TooLarge(limit));
    };
    let random = Document::random(width, height, density, seed, &ReadOptions::default())?;
    let in_place = random.pattern().shifted(area.x_min().clone(), area.y_min().clone())?;
    erased(pattern, area)?.union(&in_place)
}

/// Adding cells is invalid only if some are off the grid. The usual message is about a whole file.
fn explain_off_grid(error: Error) -> Error {
    if error.kind() == ErrorKind::Invalid { off_grid() } else { error }
}

fn off_grid() -> Error {
    Error::Invalid("that lies outside the grid".into())
}
