//! Stepping the boxes of one tile.

use super::atlas::Atlas;
use super::boxes::Boxes;
use super::layer::{BLOCK_ROWS, Layer, StripPart};
use crate::error::Stop;
use crate::geometry::{Area, Motion, Orientation, Point, minus};
use crate::kernel::{Parity, RangedKernel, Sheet, Strip};
use crate::limits::Limits;
use crate::rule::Grid;

/// The work of stepping one tile, with the data that is moved out of the tile so that one thread can write it.
pub(super) struct TileTask {
    pub id: usize,
    /// The boxes still to be stepped. Outside them, the next generation equals the previous one.
    pub due: Boxes,
    /// The tile's layer of the previous generation, which is overwritten with the next.
    pub layer: Layer,
    /// Boxes around the cells in which the layer has changed.
    pub changed: Vec<Area>,
    /// How many cells the kernel has read.
    pub work: usize,
}

/// The read-only data that all tasks of a visit share.
pub(super) struct Visit<'a> {
    pub atlas: &'a Atlas,
    pub grid: Option<&'a Grid>,
    pub kernel: &'a RangedKernel,
    pub is_odd: bool,
    pub limits: &'a Limits,
}

/// Calls `each` with each part of `area` that is on the grid or on a copy of it beyond an edge, and with the motion
/// that maps that part onto the grid. On the plane, the only part is the whole area.
pub(super) fn for_each_view(grid: Option<&Grid>, area: Area, mut each: impl FnMut(Area, Motion)) {
    match grid {
        Some(grid) => grid.for_each_copy(area, each),
        None => each(area, Motion::default()),
    }
}

impl Visit<'_> {
    /// Steps a task's boxes. After an early stop, the boxes that were not stepped stay in `due`.
    pub fn run(&self, task: &mut TileTask, sheet: &mut Sheet) -> Result<(), Stop> {
        let outcome = self.step_boxes(task, sheet);
        if let Some(changed) = task.changed.iter().copied().reduce(Area::union) {
            task.layer.cover(changed);
            task.layer.tighten();
        }
        outcome
    }

    fn step_boxes(&self, task: &mut TileTask, sheet: &mut Sheet) -> Result<(), Stop> {
        while let Some(&due) = task.due.as_slice().last() {
            if let Some(area) = self.part_to_step(due, &task.layer) {
                let window = area.grown(self.kernel.reach);
                self.gather(window, sheet);
                let [x, y] = minus(window.start, self.grid.map_or([0, 0], Grid::corner));
                let parity = Parity { is_odd_generation: self.is_odd, is_odd_corner: (x ^ y) & 1 == 1 };
                self.kernel.step(sheet, parity, self.limits)?;
                self.write(area, sheet, task);
                task.work += window.cells() as usize;
            }
            task.due.remove_last();
        }
        Ok(())
    }

    /// Returns the part of `due` that has to be stepped, if any: where cells can live next, or where `old` has cells to
    /// be erased.
    fn part_to_step(&self, due: Area, old: &Layer) -> Option<Area> {
        let mut seen: Option<Area> = None;
        self.for_each_source(due.grown(self.kernel.reach), |_, part, motion| {
            seen = seen.into_iter().chain([motion.apply_to_area(part)]).reduce(Area::union);
        });
        let parts = [seen.map(|seen| seen.grown(self.kernel.growth)), old.occupied].into_iter().flatten();
        parts.map(|part| part.intersection(due)).filter(|part| !part.is_empty()).reduce(Area::union)
    }

    /// Calls `each` with each occupied part of a layer that `window` reads, and the motion that maps it into the
    /// window.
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

    /// Unpacks the current cells of `window` into the kernel's scratch buffer.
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

    /// Copies the next generation of `area` from `sheet` into the task's layer, and records the changes. Each block
    /// gets its own box of changes, so objects that have moved apart end up in separate boxes.
    fn write(&self, area: Area, sheet: &Sheet, task: &mut TileTask) {
        let mut changed = Boxes::default();
        for block in task.layer.blocks(area) {
            let corner = minus(block.area.start, area.start).map(|at| at as usize);
            if let Some(differences) = self.write_block(block, corner, sheet, &mut task.layer) {
                // What is within reach of a change is stepped, and what is within reach of that is read.
                changed.add(differences, 2 * self.kernel.reach);
            }
        }
        task.changed.extend(changed.as_slice());
    }

    /// Copies one block from `sheet`, starting at the sheet's cell `corner`, into `layer`. Returns the bounding box of
    /// the changes, if any.
    fn write_block(&self, block: StripPart, corner: [usize; 2], sheet: &Sheet, layer: &mut Layer) -> Option<Area> {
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
