//! A visit: stepping only what can change.
//!
//! Each generation is written over the one before the last. Where a cell's surroundings are as they were two generations
//! ago, its next state is there already. So still lifes and oscillators of period 2 cost nothing.

use super::atlas::Atlas;
use super::work::{Job, Visit, for_each_view};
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
    pub(super) scale: Scale,
    pub(super) is_odd: bool,
    /// Boxes around all cells that differ from two generations ago.
    changes: Vec<Area>,
    /// The same for the next generation, as far as that is known.
    next_changes: Vec<Area>,
    /// The tiles that have something due.
    queue: Vec<usize>,
    /// One for each thread that has been at work at once.
    sheets: Mutex<Vec<Sheet>>,
    /// The greatest width and height that a sheet has had.
    sheet_size: [usize; 2],
    /// Of the last visit: how many tiles it stepped, and how many cells the kernel read.
    pub(super) jobs: usize,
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
            jobs: 0,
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
        self.jobs = self.changes.len();
        self.work = self.changes.iter().map(|area| area.cells() as usize).sum();
        outcome
    }

    /// Runs one generation. If it is stopped, the cells stay as they were, and the next call goes on from there.
    pub(super) fn step(&mut self, limits: &Limits) -> Result<(), Stop> {
        while let Some(&change) = self.changes.last() {
            self.wake(change.grown(self.kernel.reach))?;
            self.changes.pop();
        }
        let is_parallel = self.is_parallel && self.set_sheets_aside(rayon::current_num_threads()).is_ok();
        self.set_sheets_aside(1)?;
        let mut jobs = self.take_jobs();
        let outcome = self.run(&mut jobs, is_parallel, limits);
        (self.jobs, self.work) = (jobs.len(), jobs.iter().map(|job| job.work).sum());
        jobs.into_iter().for_each(|job| self.hand_in(job));
        outcome?;
        std::mem::swap(&mut self.changes, &mut self.next_changes);
        self.is_odd = !self.is_odd;
        Ok(())
    }

    /// Makes the cells that an area shows due.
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

    fn set_sheets_aside(&mut self, threads: usize) -> Result<(), Stop> {
        for due in self.queue.iter().flat_map(|&id| self.atlas.tiles[id].due.as_slice()) {
            let window = due.grown(self.kernel.reach).size();
            self.sheet_size = [0, 1].map(|axis| self.sheet_size[axis].max(window[axis] as usize));
        }
        self.atlas
            .set_aside(self.kernel.bytes() + threads.min(self.queue.len()) * self.kernel.bytes_for(self.sheet_size))
    }

    /// In reading order, so that a tile's neighbours are in the cache, and it mostly stays with one thread.
    fn take_jobs(&mut self) -> Vec<Job> {
        let tiles = &mut self.atlas.tiles;
        self.queue.sort_unstable_by_key(|&id| (tiles[id].position[1], tiles[id].position[0]));
        let job = |id: usize| {
            let tile = &mut tiles[id];
            let layer = std::mem::take(&mut tile.layers[usize::from(!self.is_odd)]);
            Job { id, due: std::mem::take(&mut tile.due), layer, changed: Vec::new(), work: 0 }
        };
        self.queue.drain(..).map(job).collect()
    }

    fn run(&self, jobs: &mut [Job], is_parallel: bool, limits: &Limits) -> Result<(), Stop> {
        /// Each takes some microseconds at least.
        const JOBS_PER_POLL: usize = 8;
        let visit =
            Visit { atlas: &self.atlas, grid: self.grid.as_ref(), kernel: &self.kernel, is_odd: self.is_odd, limits };
        let sheets = || self.sheets.lock().expect("nothing panics while it holds the list");
        let run = |(number, job): (usize, &mut Job)| {
            if number % JOBS_PER_POLL == JOBS_PER_POLL - 1 {
                limits.check()?;
            }
            let mut sheet = sheets().pop().unwrap_or_default();
            let outcome = visit.run(job, &mut sheet);
            sheets().push(sheet);
            outcome
        };
        match is_parallel {
            true => jobs.par_iter_mut().enumerate().with_max_len(1).try_for_each(run),
            false => jobs.iter_mut().enumerate().try_for_each(run),
        }
    }

    fn hand_in(&mut self, Job { id, due, layer, changed, .. }: Job) {
        let tile = &mut self.atlas.tiles[id];
        (tile.due, tile.layers[usize::from(!self.is_odd)]) = (due, layer);
        self.next_changes.extend(changed);
        if tile.due.is_empty() { self.atlas.remove_if_empty(id) } else { self.queue.push(id) }
    }
}
