//! Searching a grid with joined edges, such as a torus. The grid is unrolled onto the plane, with images of itself all
//! around. The copies of the needle found there are listed, and duplicates are removed.

use super::forms::Form;
use super::spots::Spot;
use crate::allowance::Allowance;
use crate::collections::Set;
use crate::error::Result;
use crate::geometry::{Area, CellList, Motion, Point, plus};
use crate::pattern::Pattern;
use crate::pattern::overlay::Overlay;
use crate::pattern::tree::Tree;
use crate::rule::Grid;

/// Returns whether `form` fits within the grid. A larger form would wrap around and overlap itself.
pub(super) fn has_room_for(grid: &Grid, form: &Form) -> bool {
    (0..2).all(|axis| form.size[axis].cast_unsigned() <= grid.area().end[axis].abs_diff(grid.area().start[axis]))
}

/// Returns the pattern on the plane, extended by the wrapped-around cells up to `depth` beyond each edge.
pub(super) fn unrolled(pattern: &Pattern, grid: &Grid, depth: i64, allowance: &Allowance) -> Result<Pattern> {
    let mut parts: Vec<(Area, Motion)> = Vec::new();
    grid.for_each_copy(grid.area().grown(depth), |part, motion| parts.push((part, motion)));
    pattern.tree().check_listable()?;
    let mut unrolled = pattern.without_grid();
    for (part, to_grid) in parts.into_iter().filter(|(_, motion)| *motion != Motion::default()) {
        let cells = pattern.without_grid().within(to_grid.apply_to_area(part).to_rect().as_ref(), allowance)?;
        if let Some(bounds) = cells.bounding_box().as_ref().and_then(Area::of_rect) {
            let back = to_grid.inverse();
            let copy = cells.placed(back.orientation, &back.apply_to_area(bounds).start.map(Into::into), allowance)?;
            unrolled = unrolled.combined(&copy, Overlay::Union, allowance)?;
        }
    }
    Ok(unrolled)
}

/// Returns `cells` moved by `corner` and wrapped into the grid. Cells beyond an edge that is not joined are dropped.
fn wrapped<'a>(grid: &'a Grid, cells: &'a CellList, corner: Point) -> impl Iterator<Item = (Point, u8)> + 'a {
    cells.iter().filter_map(move |(cell, state)| {
        let [x, y] = plus(cell, corner);
        Some((grid.resolve(x, y)?.into(), state))
    })
}

/// Removes duplicates from the copies found in the unrolled pattern, leaving one for each set of grid cells. Prefers a
/// copy whose corner is inside the grid.
pub(super) fn distinct(mut spots: Vec<Spot>, forms: &[Form], grid: &Grid) -> Vec<Spot> {
    let area = grid.area();
    // A copy wholly outside the grid may be part of a larger object that the unrolling cut off.
    spots.retain(|spot| forms[spot.form].cells.cells.iter().any(|&cell| area.contains(plus(cell, spot.corner))));
    spots.sort_by_key(|spot| !area.contains(spot.corner));
    let mut seen = Set::default();
    spots.retain(|spot| {
        let mut cells: Vec<_> = wrapped(grid, &forms[spot.form].cells, spot.corner).collect();
        cells.sort_unstable();
        let lies_on_itself = cells.windows(2).any(|pair| pair[0].0 == pair[1].0);
        !lies_on_itself && seen.insert(cells)
    });
    spots
}

/// Returns a tree with `stamps[form]` drawn at each copy, wrapped into the grid.
pub(super) fn painted(spots: &[Spot], stamps: &[CellList], pattern: &Pattern, allowance: &Allowance) -> Result<Tree> {
    let grid = pattern.grid().expect("its edges are joined");
    let count: usize = spots.iter().map(|spot| stamps[spot.form].len()).sum();
    allowance.check_memory((2 * count * size_of::<(Point, u8)>()) as u64)?;
    let cells = spots.iter().flat_map(|spot| wrapped(grid, &stamps[spot.form], spot.corner));
    Tree::from_states(pattern.tree().scale, cells.collect(), allowance)
}
