//! A set of rectangles to be stepped, which are merged whenever stepping one larger rectangle is cheaper.

use crate::geometry::Area;

/// The fixed overhead of stepping a box, expressed as a number of cells.
const CELLS_PER_BOX: i64 = 2048;

/// A few rectangles that together cover some cells. They may overlap.
#[derive(Default)]
pub(super) struct Boxes(Vec<Area>);

impl Boxes {
    /// Adds `area`, merging it with any box where that lowers the cost of stepping. `halo` is the width of the border
    /// that is read around each box.
    pub fn add(&mut self, mut area: Area, halo: i64) {
        let cost = |area: Area| area.grown(halo).cells() + CELLS_PER_BOX;
        while let Some(near) = self.0.iter().position(|&other| cost(other.union(area)) <= cost(other) + cost(area)) {
            area = area.union(self.0.swap_remove(near));
        }
        self.0.push(area);
        // One box around all may be cheaper, even though no merge of two boxes is.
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
