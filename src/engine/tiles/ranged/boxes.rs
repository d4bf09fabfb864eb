//! A few boxes that cover some cells, as large as it pays to make them.

use crate::geometry::Area;

/// To step a box of any size costs as much as so many cells more.
const CELLS_PER_BOX: i64 = 2048;

/// They may overlap.
#[derive(Default)]
pub(super) struct Boxes(Vec<Area>);

impl Boxes {
    /// Joins it with those that it is cheaper to step with, given the rim that will be read around a box.
    pub fn add(&mut self, mut area: Area, rim: i64) {
        let cost = |area: Area| area.grown(rim).cells() + CELLS_PER_BOX;
        while let Some(near) = self.0.iter().position(|&other| cost(other.union(area)) <= cost(other) + cost(area)) {
            area = area.union(self.0.swap_remove(near));
        }
        self.0.push(area);
        // Many can be dearer than one, though no two of them are.
        let all = self.0.iter().copied().fold(area, Area::union);
        if cost(all) < self.0.iter().copied().map(cost).sum() {
            self.0.clear();
            self.0.push(all);
        }
    }

    pub fn as_slice(&self) -> &[Area] {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn remove_last(&mut self) {
        self.0.pop();
    }
}
