//! The shapes that a copy of the needle can have, and what replaces each.

use crate::analysis::objects::orbit::{Phases, first_phases};
use crate::collections::Set;
use crate::engine::Settings;
use crate::error::{Error, Result};
use crate::geometry::{Area, CellList, Orientation, Point};
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::rule::Rule;
use num_bigint::BigInt;

/// In all forms together. With the empty cells around them, that is a few hundred megabytes.
const MAX_CELLS: usize = 1 << 22;
/// A needle and its replacement are listed, in coordinates that must not overflow.
const MAX_DISTANCE: u64 = 1 << 56;

pub(super) struct Form {
    /// In reading order, as seen from the top-left corner of their box.
    pub cells: CellList,
    pub size: Point,
    pub orientation: Orientation,
    pub phase: u64,
    /// Where that corner is once the needle has been advanced, and turned about (0, 0).
    turned_corner: Point,
}

/// The first phases of a pattern, as seen from `origin`.
pub(super) fn phases(
    pattern: &Pattern,
    origin: &[BigInt; 2],
    count: u64,
    settings: &Settings,
    limits: &Limits,
) -> Result<Phases> {
    let near = pattern.moved(&origin.each_ref().map(|at| -at), &settings.allowance(limits))?;
    let is_far = |at: &BigInt| *at.magnitude() > MAX_DISTANCE.into();
    if near.bounding_box().is_some_and(|bounds| bounds.min.iter().chain(&bounds.max).any(is_far)) {
        return Err(Error::TooLarge("a needle and its replacement can be at most 2^56 cells wide".into()));
    }
    if near.population() * count > MAX_CELLS.into() {
        return Err(too_many_cells());
    }
    first_phases(&near, count, settings, limits)
}

fn too_many_cells() -> Error {
    Error::TooLarge(
        "a needle or its replacement can have at most 2^22 cells, in all its phases and orientations".into(),
    )
}

impl Form {
    fn new(cells: &CellList, orientation: Orientation, phase: u64) -> Self {
        let turned = cells.mapped(|cell| orientation.apply(cell));
        let area = Area::around(turned.cells.iter().copied());
        let cells = turned.seen_from(area.start).in_reading_order();
        Self { cells, size: area.size(), orientation, phase, turned_corner: area.start }
    }

    /// Whether x + y is odd at the form's corner, when the needle is where it was given. On triangles, a copy has to agree.
    pub fn has_odd_corner(&self) -> bool {
        (self.turned_corner[0] + self.turned_corner[1]) % 2 != 0
    }

    /// Each shape once, in the first orientation that gives it.
    pub fn all<'a>(
        phases: impl Iterator<Item = (u64, &'a CellList)> + Clone,
        orientations: Vec<Orientation>,
        rule: &Rule,
        limits: &Limits,
    ) -> Result<Vec<Self>> {
        let (mut forms, mut shapes, mut total) = (Vec::new(), Set::default(), 0);
        for orientation in orientations {
            for (phase, cells) in phases.clone() {
                limits.check()?;
                let form = Self::new(cells, orientation, phase);
                if shapes.insert((form.cells.clone(), rule.is_triangular() && form.has_odd_corner())) {
                    total += form.cells.len();
                    forms.push(form);
                }
                if total > MAX_CELLS {
                    return Err(too_many_cells());
                }
            }
        }
        Ok(forms)
    }

    /// What takes its place, as seen from its corner. A rigid replacement keeps its place beside the needle, and any
    /// other has the same corner.
    pub fn replacement(&self, phases: &[CellList], is_rigid: bool) -> CellList {
        let cells = &phases[self.phase as usize];
        match is_rigid {
            true => cells.mapped(|cell| self.orientation.apply(cell)).seen_from(self.turned_corner),
            false => Self::new(cells, self.orientation, self.phase).cells,
        }
    }
}
