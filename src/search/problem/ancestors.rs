//! The problem of a pattern that becomes a given one after some generations.

use super::lattice::{CellRule, Lattice};
use super::value::Problem;
use crate::error::Result;
use crate::memory::Claim;
use crate::search::request::partial::KnownCells;

/// Returns the problem of an ancestor within `margin` cells of the target's rectangle. Without a margin, only the cells
/// of that rectangle have to come out right, so a problem with no solution proves that there is no ancestor at all.
pub(in crate::search) fn ancestors(
    rule: CellRule,
    target: &KnownCells,
    generations: usize,
    margin: Option<i64>,
    claim: &mut Claim,
) -> Result<Problem> {
    let rectangle = target.area();
    // The cells of a generation that can be alive, or that can affect the rectangle.
    let extent = |generation: usize| match margin {
        Some(margin) => rectangle.grown(margin + generation as i64),
        None => rectangle.grown((generations - generation) as i64),
    };
    let (whole, [width, height]) = (extent(0).union(extent(generations)), rectangle.size());
    let mut lattice = Lattice::new(rule, whole, generations, usize::from(width <= height), claim)?;
    (0..=generations).for_each(|generation| lattice.confine(generation, extent(generation)));
    extent(generations).points().for_each(|cell| lattice.fix(cell, generations, target.state_at(cell).unwrap_or(0)));
    Ok(lattice.with_steps(|cell, generation| extent(generation + 1).contains(cell)).finish(1))
}
