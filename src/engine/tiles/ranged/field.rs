//! The field of large tiles and its *visit*: one pass of one generation, which steps only the boxes that can change.
//!
//! Each generation is written over the one before the last. Where a cell's surroundings are as they were two
//! generations ago, its next state is already in place. Still lifes and oscillators of period 2 therefore cost nothing.

use super::atlas::Atlas;
use super::work::{TileTask, Visit, for_each_view};
use crate::engine::settings::Settings;
use crate::error::{Result, Stop};
use crate::geometry::Area;
use crate::kernel::{RangedKernel, Scale, Sheet};
use crate::limits::Limits;
use crate::rule::{Grid, Rule};
use rayon::prelude::*;
use std::sync::Mutex;

/// The cells of a universe, in large tiles.
pub(in crate::engine) struct RangedField {
    pub(super) atlas: Atlas,
    grid: Option<Grid>,
    kernel: RangedKernel,
    /// The size of a cell in the leaves of a tree.
    pub(super) scale: Scale,
    /// Whether the current generation is odd. It selects each tile's current layer.
    pub(super) is_odd: bool,
    /// Boxes around all cells that differ from two generations ago.
    changes: Vec<Area>,
    /// Boxes around the cells that differ between the next generation and the previous one, as far as they are known
    /// yet.
    next_changes: Vec<Area>,
    /// The ids of the tiles that have boxes to step.
    queue: Vec<usize>,
    /// A pool of the kernel's scratch buffers, as many as there have been threads working at once.
    sheets: Mutex<Vec<Sheet>>,
    /// The greatest width and height that a sheet has had.
    sheet_size: [usize; 2],
    /// The number of tiles that the last visit stepped.
    pub(super) tiles_stepped: usize,
    /// The number of cells that the kernel read in the last visit.
    pub(super) work: usize,
    /// Whether visits run on the current thread pool.
    pub(super) is_parallel: bool,
}

impl RangedField {
    pub fn new(rule: &Rule, grid: Option<&Grid>, settings: &Settings) -> Result<Self> {
        let (kernel, scale) = (RangedKernel::new(rule, settings.simd)?, Scale::of(rule));
        Ok(Self {
            atlas: Atlas::new(rule, settings.claim()),
            grid: grid.copied(),
            kernel,
            scale,
            is_odd: false,
            changes: Vec::new(),
            next_changes: Vec::new(),
            queue: Vec::new(),
            sheets: Mutex::default(),
            sheet_size: [0, 0],
            tiles_stepped: 0,
            work: 0,
            is_parallel: false,
        })
    }

    /// Replaces the cells with those that `draw` adds, at an odd or an even generation.
    pub(super) fn replace<E>(&mut self, is_odd: bool, draw: impl FnOnce(&mut Self) -> Result<(), E>) -> Result<(), E> {
        self.atlas.clear();
        self.queue.clear();
        self.is_odd = is_odd;
        let outcome = draw(self);
        self.atlas.tiles.iter_mut().for_each(|tile| tile.layers[usize::from(is_odd)].tighten());
        // Nothing is known of the generations before, so all cells count as changed in this one and in the next.
        self.changes = self.atlas.tiles.iter().filter_map(|tile| tile.layers[usize::from(is_odd)].occupied).collect();
        self.next_changes.clone_from(&self.changes);
        self.tiles_stepped = self.changes.len();
        self.work = self.changes.iter().map(|area| area.cells() as usize).sum();
        outcome
    }

    /// Runs one generation. If it is stopped, the cells stay as they were, and the next call goes on from there.
    pub(super) fn step(&mut self, limits: &Limits) -> Result<(), Stop> {
        while let Some(&change) = self.changes.last() {
            self.wake(change.grown(self.kernel.reach))?;
            self.changes.pop();
        }
        let is_parallel = self.is_parallel && self.reserve_sheets(rayon::current_num_threads()).is_ok();
        self.reserve_sheets(1)?;
        let mut tasks = self.take_tasks();
        let outcome = self.run(&mut tasks, is_parallel, limits);
        (self.tiles_stepped, self.work) = (tasks.len(), tasks.iter().map(|task| task.work).sum());
        tasks.into_iter().for_each(|task| self.finish_task(task));
        outcome?;
        std::mem::swap(&mut self.changes, &mut self.next_changes);
        self.is_odd = !self.is_odd;
        Ok(())
    }

    /// Marks an area to be stepped, and queues its tiles. Parts beyond a grid's edge are mapped to the cells that they
    /// are copies of.
    fn wake(&mut self, area: Area) -> Result<(), Stop> {
        let Self { atlas, queue, grid, kernel, .. } = self;
        let mut outcome = Ok(());
        for_each_view(grid.as_ref(), area, |view, motion| {
            let shown = motion.apply_to_area(view);
            outcome = outcome.and_then(|()| {
                for position in atlas.positions_over(shown) {
                    let (id, part) = (atlas.find_or_add(position)?, shown.intersection(atlas.area(position)));
                    let due = &mut atlas.tiles[id].due;
                    if due.is_empty() {
                        queue.push(id);
                    }
                    due.add(part, kernel.reach);
                }
                Ok(())
            });
        });
        outcome
    }

    /// Reserves memory for the kernel, and for a scratch buffer per thread that fits the largest queued box.
    fn reserve_sheets(&mut self, threads: usize) -> Result<(), Stop> {
        for due in self.queue.iter().flat_map(|&id| self.atlas.tiles[id].due.as_slice()) {
            let window = due.grown(self.kernel.reach).size();
            self.sheet_size = [0, 1].map(|axis| self.sheet_size[axis].max(window[axis] as usize));
        }
        self.atlas.reserve(self.kernel.bytes() + threads.min(self.queue.len()) * self.kernel.bytes_for(self.sheet_size))
    }

    /// Empties the queue into one task per tile. The tasks are in reading order, so that a tile's neighbours are in the
    /// cache and the tile mostly stays with one thread.
    fn take_tasks(&mut self) -> Vec<TileTask> {
        let tiles = &mut self.atlas.tiles;
        self.queue.sort_unstable_by_key(|&id| (tiles[id].position[1], tiles[id].position[0]));
        let task = |id: usize| {
            let tile = &mut tiles[id];
            let layer = std::mem::take(&mut tile.layers[usize::from(!self.is_odd)]);
            TileTask { id, due: std::mem::take(&mut tile.due), layer, changed: Vec::new(), work: 0 }
        };
        self.queue.drain(..).map(task).collect()
    }

    /// Runs the tasks, on the current thread pool if `is_parallel`.
    fn run(&self, tasks: &mut [TileTask], is_parallel: bool, limits: &Limits) -> Result<(), Stop> {
        /// The number of tasks between checks of the limits. Each task takes at least some microseconds.
        const TASKS_PER_POLL: usize = 8;
        let visit =
            Visit { atlas: &self.atlas, grid: self.grid.as_ref(), kernel: &self.kernel, is_odd: self.is_odd, limits };
        let sheets = || self.sheets.lock().expect("nothing panics while it holds the list");
        let run = |(number, task): (usize, &mut TileTask)| {
            if number % TASKS_PER_POLL == TASKS_PER_POLL - 1 {
                limits.check()?;
            }
            let mut sheet = sheets().pop().unwrap_or_default();
            let outcome = visit.run(task, &mut sheet);
            sheets().push(sheet);
            outcome
        };
        match is_parallel {
            true => tasks.par_iter_mut().enumerate().with_max_len(1).try_for_each(run),
            false => tasks.iter_mut().enumerate().try_for_each(run),
        }
    }

    /// Moves a task's layer back into its tile and collects its changes. A tile with boxes left is queued again, and an
    /// empty one is removed.
    fn finish_task(&mut self, TileTask { id, due, layer, changed, .. }: TileTask) {
        let tile = &mut self.atlas.tiles[id];
        (tile.due, tile.layers[usize::from(!self.is_odd)]) = (due, layer);
        self.next_changes.extend(changed);
        if tile.due.is_empty() { self.atlas.remove_if_empty(id) } else { self.queue.push(id) }
    }
}
