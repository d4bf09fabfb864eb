//! The forms of the needle: its distinct shapes over all phases and orientations, and the replacement for each.

use crate::allowance::Allowance;
use crate::analysis::objects::orbit::{Phases, first_phases};
use crate::collections::Set;
use crate::engine::Settings;
use crate::error::{Error, Result};
use crate::geometry::{Area, CellList, Orientation, Point};
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::rule::Rule;
use num_bigint::BigInt;

/// The most cells in all forms together. With the empty cells around them, they take a few hundred megabytes.
const MAX_CELLS: usize = 1 << 22;
/// The largest coordinate in a needle or its replacement. Their cells are listed as `i64` points, which must not
/// overflow.
const MAX_DISTANCE: u64 = 1 << 56;

/// The needle in one phase and orientation.
pub(crate) struct Form {
    /// The cells in reading order, relative to the top-left corner of their bounding box.
    pub cells: CellList,
    pub size: Point,
    pub orientation: Orientation,
    pub phase: u64,
    /// The position of the bounding box's top-left corner after the needle is advanced and turned about (0, 0).
    turned_corner: Point,
}

/// Returns the cells of the first `count` generations of `pattern`, relative to `origin`. Refuses a pattern that is too
/// wide or has too many cells.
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
    check_memory((near.population() * count).try_into().unwrap_or(usize::MAX), &settings.allowance(limits))?;
    first_phases(&near, count, settings, limits)
}

/// Fails unless so many `cells` of forms fit the memory, with the copies that turning and sorting them makes.
fn check_memory(cells: usize, allowance: &Allowance) -> Result<()> {
    const COPIES: u64 = 4;
    let refusal = |_| Error::beyond_memory("the needle", allowance.memory());
    allowance.check_memory(COPIES * CellList::bytes_for(cells) as u64).map_err(refusal)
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

    /// Returns whether x + y is odd at the form's corner, when the needle is where it was given. On a triangular grid a
    /// copy must have the same parity.
    pub fn has_odd_corner(&self) -> bool {
        (self.turned_corner[0] + self.turned_corner[1]) % 2 != 0
    }

    /// Returns each distinct shape once, in the first orientation that gives it.
    pub fn all<'a>(
        phases: impl Iterator<Item = (u64, &'a CellList)> + Clone,
        orientations: Vec<Orientation>,
        rule: &Rule,
        allowance: &Allowance,
    ) -> Result<Vec<Self>> {
        let (mut forms, mut shapes, mut total) = (Vec::new(), Set::default(), 0);
        for orientation in orientations {
            for (phase, cells) in phases.clone() {
                allowance.limits().check()?;
                check_memory(total + cells.len(), allowance)?;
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

    /// Returns the cells that replace this form, relative to its corner, given the `phases` of the replacement. A rigid
    /// replacement keeps its position relative to the needle. Any other gets the same top-left corner as the form.
    pub fn replacement(&self, phases: &[CellList], is_rigid: bool) -> CellList {
        let cells = &phases[self.phase as usize];
        match is_rigid {
            true => cells.mapped(|cell| self.orientation.apply(cell)).seen_from(self.turned_corner),
            false => Self::new(cells, self.orientation, self.phase).cells,
        }
    }
}
