//! Random fills. A seed gives the same cells on every platform and in every release.

use super::tree::Tree;
use crate::allowance::Allowance;
use crate::collections::split_mix;
use crate::error::{Error, Result};
use crate::geometry::{Area, Rect};

/// The density is rounded to this many binary digits.
const DIGITS: u32 = 24;
const MAX_CELLS: u128 = 1 << 38;
const MAX_SIDE: u64 = 1 << 24;

/// Refuses a fill that is too large, before anything is made.
pub(crate) fn check_size(width: u64, height: u64, allowance: &Allowance) -> Result<()> {
    /// The memory for one leaf, its share of the nodes above it, and the overhead of building.
    const LEAF_BYTES: u64 = 232;
    if width.min(height) == 0 {
        Err(Error::Invalid("a random fill needs a width and a height above 0".into()))
    } else if width.max(height) > MAX_SIDE || u128::from(width) * u128::from(height) > MAX_CELLS {
        Err(Error::TooLarge("a random fill can have at most 2^38 cells, and 2^24 on a side".into()))
    } else {
        allowance.check_memory(width.div_ceil(32) * height.div_ceil(32) * LEAF_BYTES)
    }
}

/// Builds a tree in which each cell of `area` is alive with probability `density`.
pub(crate) fn fill(area: Area, density: f64, seed: u64, allowance: &Allowance) -> Result<Tree> {
    check_density(density)?;
    let threshold = threshold(density);
    Tree::from_bitmap(area, allowance, |row, column| word(seed, row, column, threshold))
}

/// Fills a rectangle anywhere on the plane, as an editor does.
pub(crate) fn fill_rect(area: &Rect, density: f64, seed: u64, allowance: &Allowance) -> Result<Tree> {
    /// The longest side. Such a fill should be instant, and a larger one nearly always comes from a view that is zoomed out
    /// too far.
    const LONGEST_SIDE: i64 = 4096;
    let sides = [area.width(), area.height()].map(|side| i64::try_from(side).ok().filter(|&side| side <= LONGEST_SIDE));
    let [Some(width), Some(height)] = sides else {
        return Err(Error::TooLarge(format!(
            "that can cover at most {LONGEST_SIDE} cells on a side; zoom in or select less"
        )));
    };
    let random = fill(Area::sized([0, 0], [width, height]), density, seed, allowance)?;
    random.shifted(&area.min, &allowance.less(random.bytes()))
}

pub(crate) fn check_density(density: f64) -> Result<()> {
    match (0.0..=1.0).contains(&density) {
        true => Ok(()),
        false => Err(Error::Invalid(format!("a density must be from 0 to 1, not {density}"))),
    }
}

/// Returns a density in the form that [`word`] takes.
pub(crate) fn threshold(density: f64) -> u32 {
    (density * f64::from(1 << DIGITS)).round() as u32
}

/// Returns 64 cells, each alive with probability `threshold` / 2^24. `docs/formats.md` specifies this function, so its
/// output must not change.
pub(crate) fn word(seed: u64, row: u64, column: u64, threshold: u32) -> u64 {
    if threshold >> DIGITS != 0 {
        return u64::MAX;
    }
    let state = split_mix(split_mix(split_mix(seed) ^ row) ^ column);
    (threshold.trailing_zeros()..DIGITS).fold(0, |cells, digit| {
        let coins = split_mix(state ^ u64::from(digit));
        if threshold >> digit & 1 != 0 { cells | coins } else { cells & coins }
    })
}
