//! Stepping the boxes of one tile.

use super::atlas::Atlas;
use super::boxes::Boxes;
use super::layer::{BLOCK_ROWS, Column, Layer};
use crate::error::Stop;
use crate::geometry::{Area, Motion, Orientation, Point, minus};
use crate::kernel::{Parity, RangedKernel, Sheet, Strip};
use crate::limits::Limits;
use crate::rule::Grid;

pub(super) struct Job {
    pub id: usize,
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

impl Visit<'_> {
    /// If it is stopped, what is left stays due.
    pub fn run(&self, job: &mut Job, sheet: &mut Sheet) -> Result<(), Stop> {
        let outcome = self.step_boxes(job, sheet);
        if let Some(changed) = job.changed.iter().copied().reduce(Area::union) {
            job.layer.cover(changed);
            job.layer.tighten();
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
                self.write(area, sheet, job);
                job.work += window.cells() as usize;
            }
            job.due.remove_last();
        }
        Ok(())
    }

    /// The box in `due` where cells can be next, or have to be erased.
    fn unsettled_part(&self, due: Area, old: &Layer) -> Option<Area> {
        let mut seen: Option<Area> = None;
        self.for_each_source(due.grown(self.kernel.reach), |_, part, motion| {
            seen = seen.into_iter().chain([motion.apply_to_area(part)]).reduce(Area::union);
        });
        let parts = [seen.map(|seen| seen.grown(self.kernel.growth)), old.occupied].into_iter().flatten();
        parts.map(|part| part.intersection(due)).filter(|part| !part.is_empty()).reduce(Area::union)
    }

    /// Passes on each part of a tile that has cells for a window, with the motion from there to the window.
    fn for_each_source(&self, window: Area, mut each: impl FnMut(&Layer, Area, Motion)) {
        for_each_view(self.grid, window, |view, motion| {
            let shown = motion.apply_to_area(view);
            for tile in self.atlas.positions_over(shown).filter_map(|position| self.atlas.find(position)) {
                let layer = &tile.layers[usize::from(self.is_odd)];
                if let Some(part) = layer.occupied.map(|cells| cells.intersection(shown)).filter(|it| !it.is_empty()) {
                    each(layer, part, motion.inverse());
                }
            }
        });
    }

    fn gather(&self, window: Area, sheet: &mut Sheet) {
        sheet.clear(window.size().map(|side| side as usize));
        self.for_each_source(window, |layer, part, motion| {
            let in_sheet = |cell: Point| minus(motion.apply(cell), window.start).map(|at| at as usize);
            if motion.orientation != Orientation::SAME {
                return part.points().for_each(|cell| sheet.set_state(in_sheet(cell), layer.state(cell)));
            }
            for column in layer.blocks(part) {
                for plane in 0..layer.planes {
                    let strip = Strip { corner: in_sheet(column.area.start), plane };
                    self.kernel.draw(sheet, strip, layer.rows(column, plane), column.mask);
                }
            }
        });
    }

    /// The sheet holds the next generation of the area. Each block has a box for its changes, so objects that have drawn
    /// apart get boxes of their own.
    fn write(&self, area: Area, sheet: &Sheet, job: &mut Job) {
        let mut changed = Boxes::default();
        for block in job.layer.blocks(area) {
            let corner = minus(block.area.start, area.start).map(|at| at as usize);
            if let Some(differences) = self.write_block(block, corner, sheet, &mut job.layer) {
                // What is within reach of a change is stepped, and what is within reach of that is read.
                changed.add(differences, 2 * self.kernel.reach);
            }
        }
        job.changed.extend(changed.as_slice());
    }

    /// From the sheet's cell `corner` on. Returns the box of what has changed.
    fn write_block(&self, block: Column, corner: [usize; 2], sheet: &Sheet, layer: &mut Layer) -> Option<Area> {
        let height = block.area.size()[1] as usize;
        let (next, differences) = (&mut [0; BLOCK_ROWS][..height], &mut [0; BLOCK_ROWS][..height]);
        for plane in 0..layer.planes {
            self.kernel.read(sheet, Strip { corner, plane }, next);
            for ((row, next), differences) in layer.rows_mut(block, plane).iter_mut().zip(&*next).zip(&mut *differences)
            {
                let flipped = (*row ^ next << block.shift) & block.mask;
                *row ^= flipped;
                *differences |= flipped;
            }
        }
        block.box_of(differences)
    }
}
