//! Stepping the boxes of one tile.

use super::atlas::{Atlas, Layer};
use super::boxes::Boxes;
use super::rows::Rows;
use crate::error::Stop;
use crate::geometry::{Area, Motion, Orientation, Point, minus};
use crate::kernel::{Parity, RangedKernel, Sheet};
use crate::limits::Limits;
use crate::rule::Grid;

pub(super) struct Job {
    pub id: usize,
    pub position: Point,
    /// Outside these, the next generation equals the one before this. Each goes once it is stepped.
    pub due: Boxes,
    /// The tile's layer of the generation before this, which becomes that of the next.
    pub layer: Layer,
    /// Around the cells in which the layer has changed.
    pub changed: Vec<Area>,
    /// How many cells the kernel has read.
    pub work: usize,
}

/// What all jobs of a visit read.
pub(super) struct Visit<'a> {
    pub atlas: &'a Atlas,
    pub grid: Option<&'a Grid>,
    pub kernel: &'a RangedKernel,
    pub is_odd: bool,
    pub limits: &'a Limits,
}

/// Passes on each part of an area that shows the universe, with the motion from there to the cells that it shows.
pub(super) fn for_each_view(grid: Option<&Grid>, area: Area, mut each: impl FnMut(Area, Motion)) {
    match grid {
        Some(grid) => grid.for_each_copy(area, each),
        None => each(area, Motion::default()),
    }
}

pub(super) fn joined(ours: Option<Area>, theirs: Area) -> Option<Area> {
    Some(ours.map_or(theirs, |ours| ours.union(theirs)))
}

impl Visit<'_> {
    /// If it is stopped, what is left stays due.
    pub fn run(&self, job: &mut Job, sheet: &mut Sheet) -> Result<(), Stop> {
        let outcome = self.step_boxes(job, sheet);
        if let Some(changed) = job.changed.iter().copied().reduce(Area::union) {
            let may_have_cells = joined(job.layer.occupied, changed);
            job.layer.occupied = may_have_cells.and_then(|area| self.atlas.cells_within(area, &job.layer));
        }
        outcome
    }

    fn step_boxes(&self, job: &mut Job, sheet: &mut Sheet) -> Result<(), Stop> {
        while let Some(&due) = job.due.as_slice().last() {
            if let Some(area) = self.unsettled_part(due, &job.layer) {
                let window = area.grown(self.kernel.reach);
                self.gather(window, sheet);
                let [x, y] = minus(window.start, self.grid.map_or([0, 0], Grid::corner));
                let parity = Parity { is_odd_generation: self.is_odd, is_odd_corner: (x ^ y) & 1 == 1 };
                self.kernel.step(sheet, parity, self.limits)?;
                self.write(
                    area,
                    Rows { bytes: sheet.bytes_from([0, 0]), stride: sheet.stride(), corner: area.start },
                    job,
                );
                job.work += window.cells() as usize;
            }
            job.due.remove_last();
        }
        Ok(())
    }

    /// The box in `due` where cells can be next, or have to be erased.
    fn unsettled_part(&self, due: Area, old: &Layer) -> Option<Area> {
        let mut seen = None;
        self.for_each_source(due.grown(self.kernel.reach), |_, part, motion| {
            seen = joined(seen, motion.apply_to_area(part));
        });
        let parts = [seen.map(|seen| seen.grown(self.kernel.growth)), old.occupied].into_iter().flatten();
        parts.map(|part| part.intersection(due)).filter(|part| !part.is_empty()).reduce(Area::union)
    }

    /// Passes on each part of a tile that has cells for a window, with the motion from there to the window.
    fn for_each_source(&self, window: Area, mut each: impl FnMut(Rows<'_>, Area, Motion)) {
        for_each_view(self.grid, window, |view, motion| {
            let shown = motion.apply_to_area(view);
            for tile in self.atlas.positions_over(shown).filter_map(|position| self.atlas.find(position)) {
                let layer = &tile.layers[usize::from(self.is_odd)];
                if let Some(part) = layer.occupied.map(|cells| cells.intersection(shown)).filter(|it| !it.is_empty()) {
                    each(self.atlas.rows(tile.position, layer), part, motion.inverse());
                }
            }
        });
    }

    fn gather(&self, window: Area, sheet: &mut Sheet) {
        sheet.clear(window.size().map(|side| side as usize));
        let stride = sheet.stride();
        self.for_each_source(window, |rows, part, motion| {
            let in_sheet = |cell: Point| minus(motion.apply(cell), window.start).map(|at| at as usize);
            if motion.orientation == Orientation::SAME {
                return rows.copy(part, sheet.bytes_from_mut(in_sheet(part.start)), stride);
            }
            part.points().for_each(|cell| sheet.bytes_from_mut(in_sheet(cell))[0] = rows.bytes_from(cell)[0]);
        });
    }

    /// Changes are looked for a block at a time, so that objects that have drawn apart get boxes of their own.
    fn write(&self, area: Area, next: Rows<'_>, job: &mut Job) {
        const BLOCKS_PER_SIDE: usize = 4;
        let (block_side, old) = (self.atlas.side() / BLOCKS_PER_SIDE, self.atlas.rows(job.position, &job.layer));
        let mut changed = Boxes::default();
        for corner in
            area.rows().step_by(block_side).flat_map(|y| area.columns().step_by(block_side).map(move |x| [x, y]))
        {
            let block = Area::sized(corner, [block_side as i64; 2]).intersection(area);
            if let Some(differences) = next.differences(old, block) {
                // What is within reach of a change is stepped, and what is within reach of that is read.
                changed.add(differences, 2 * self.kernel.reach);
            }
        }
        for &part in changed.as_slice() {
            next.copy(part, &mut job.layer.bytes[self.atlas.index_of(part.start)..], self.atlas.stride());
            job.changed.push(part);
        }
    }
}
