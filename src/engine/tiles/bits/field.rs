//! The field of bit tiles and its *visit*: one pass of a few generations, which steps only the tiles that can change.
//!
//! Visits alternate between the phases, so each overwrites what its tiles held two visits ago.
//!
//! ~~~text
//! generation    0          8          16         24
//! aligned       A ---.                A' ---.             If A' equals A throughout a window,
//! shifted            '---> B ---------^     '---> B'      B' would equal B, which is still there.
//! ~~~
//!
//! A tile whose window has not changed in two visits is therefore skipped, provided that both visits run the same span.
//! Anything whose period divides the length of two visits, usually 16 generations, costs nothing.

use super::atlas::{Atlas, Site, TileId};
use super::boundary::Boundary;
use super::layout::{ByPhase, Phase};
use super::queue::{Change, Queue};
use super::zones::{Reach, Zones};
use crate::engine::settings::Settings;
use crate::error::{Result, Stop};
use crate::kernel::bits::Tile;
use crate::kernel::{Kernel, Span};
use crate::platform::prefetch::{CACHE_LINE, prefetch};
use crate::rule::{Grid, Rule};
use rayon::prelude::*;

/// The number of tiles in one thread's task: enough to dwarf the cost of scheduling it.
const TILES_PER_TASK: usize = 32;
/// A visit of more tiles than this is sorted, and may be split into tasks.
pub(super) const LARGE_VISIT: usize = 4 * TILES_PER_TASK;
/// A visit of more tiles than this overflows the L2 cache, so prefetching pays.
const UNCACHED_VISIT: usize = 2048;
/// How many tiles ahead to prefetch: about the latency of memory.
const PREFETCH_DISTANCE: usize = 4;
/// Empty positions are garbage collected whenever the number of all positions has grown by half plus this many. That
/// amortises the cost of scanning them all over the positions added.
const SWEEP_SLACK: usize = 64;

/// The cells of a universe, in tiles.
pub(in crate::engine) struct Field {
    pub(super) atlas: Atlas,
    pub(super) boundary: Option<Boundary>,
    /// The phase that holds the cells now. The other holds those of one visit ago.
    pub(super) phase: Phase,
    pub(super) kernel: Kernel,
    /// The tiles of `phase` that may differ from two visits ago. One that was stepped and came out the same
    /// is listed too, with no zones.
    pub(super) changes: Vec<Change>,
    pub(super) queue: Queue,
    /// Whether the rule steps even and odd generations by different tables.
    alternates: bool,
    /// Whether the current generation is odd.
    is_odd: bool,
    /// The span of the last visit that read each phase.
    last_spans: ByPhase<Option<Span>>,
    /// The count of positions at which the empty ones are next removed.
    next_sweep: usize,
    /// Whether visits run on the current thread pool.
    pub(super) is_parallel: bool,
}

impl Field {
    pub fn new(rule: &Rule, grid: Option<&Grid>, settings: &Settings) -> Result<Self> {
        Ok(Self {
            atlas: Atlas::new(settings.claim())?,
            boundary: grid.map(|grid| Boundary::new(grid, rule)),
            phase: Phase::Aligned,
            kernel: Kernel::new(rule, settings.simd)?,
            changes: Vec::new(),
            queue: Queue::default(),
            alternates: rule.alternates(),
            is_odd: false,
            last_spans: ByPhase::default(),
            next_sweep: SWEEP_SLACK,
            is_parallel: false,
        })
    }

    /// Removes all cells, and sets whether the current generation is odd.
    pub(super) fn clear(&mut self, is_odd: bool) {
        self.atlas.clear();
        self.changes.clear();
        self.queue.ids.clear();
        self.phase = Phase::Aligned;
        self.is_odd = is_odd;
        self.last_spans = ByPhase::default();
        self.next_sweep = SWEEP_SLACK;
    }

    /// The most generations that one visit can run.
    pub(super) fn generations_per_visit(&self) -> u32 {
        let can_step_ghosts = self.boundary.as_ref().is_none_or(|boundary| boundary.can_step_ghosts);
        if can_step_ghosts { Tile::HALO as u32 >> self.kernel.scale().0 } else { 1 }
    }

    /// About how many tiles a visit steps now. The first visit from each phase steps all.
    pub(super) fn active_tiles(&self) -> usize {
        if self.last_spans[self.phase].is_none() { self.atlas.len() } else { self.changes.len() }
    }

    /// Returns the kernel's description of the next `generations`: their number and their starting parity.
    pub(super) fn span(&self, generations: u32) -> Span {
        Span { generations, from_odd: self.alternates && self.is_odd }
    }

    /// Runs up to [`generations_per_visit`](Self::generations_per_visit) generations. If memory is short, the cells
    /// stay as they were, and the visit can be tried again.
    pub(super) fn visit(&mut self, generations: u32) -> Result<(), Stop> {
        let span = self.span(generations);
        self.fill_queue(span)?;
        if self.atlas.len() >= self.next_sweep {
            self.atlas.remove_empty();
            self.next_sweep = self.atlas.len() + self.atlas.len() / 2 + SWEEP_SLACK;
        }
        self.step_queue(span);
        self.last_spans[self.phase] = Some(span);
        self.phase = self.phase.other();
        self.is_odd ^= generations % 2 == 1;
        Ok(())
    }

    /// Queues the positions that the next visit has to step. This is the only part of a visit that adds tiles, and so
    /// the only part that can fail.
    fn fill_queue(&mut self, span: Span) -> Result<(), Stop> {
        let is_freshly_loaded = self.last_spans == ByPhase::default();
        if is_freshly_loaded {
            // Every tile has yet to be copied to its ghosts.
            self.changes.clear();
            self.changes.extend(self.atlas.ids().map(|id| Change { id, zones: Zones::BODY }));
        }
        self.update_ghosts()?;
        let can_skip_tiles = self.last_spans[self.phase] == Some(span);
        if !can_skip_tiles {
            return self.queue_everything();
        }
        for &change in &self.changes {
            self.queue.wake(&mut self.atlas, change, self.phase)?;
        }
        Ok(())
    }

    /// Copies the changes near an edge to their ghosts, which then count as changed too.
    fn update_ghosts(&mut self) -> Result<(), Stop> {
        let Self { atlas, boundary: Some(boundary), changes, phase, .. } = self else {
            return Ok(());
        };
        for at in 0..changes.len() {
            let Change { id, zones } = changes[at];
            if zones != Zones::NONE && boundary.is_near(atlas.position(id)) {
                boundary.update_ghosts(atlas, id, *phase, changes)?;
            }
        }
        Ok(())
    }

    /// Queues every window that holds cells, and every tile that holds old cells to be overwritten.
    pub(super) fn queue_everything(&mut self) -> Result<(), Stop> {
        for id in 1..self.atlas.sites.len() as TileId {
            let live_cells = self.atlas.tile(id, self.phase).changes_from(&Tile::EMPTY);
            let mut zones = Zones::of(live_cells, self.phase);
            if zones == Zones::NONE && !self.atlas.tile(id, self.phase.other()).is_empty() {
                zones = Zones::BODY;
            }
            self.queue.wake(&mut self.atlas, Change { id, zones: zones.unbounded() }, self.phase)?;
        }
        Ok(())
    }

    /// Steps the queued windows into the other phase, and replaces `changes` with what that changed.
    fn step_queue(&mut self, span: Span) {
        let is_large = self.queue.ids.len() > LARGE_VISIT;
        if is_large {
            self.queue.sort(&self.atlas.sites);
        }
        self.changes.clear();
        self.changes.extend(self.queue.ids.drain(..).map(|id| Change { id, zones: Zones::NONE }));

        let (sources, targets) = self.atlas.cells.read_and_write(self.phase);
        let visit = Visit {
            kernel: &self.kernel,
            boundary: self.boundary.as_ref(),
            sites: &self.atlas.sites,
            sources,
            phase: self.phase,
            span,
            prefetches: self.changes.len() > UNCACHED_VISIT,
        };
        let whole = Task { changes: &mut self.changes, targets, first_id: 0 };
        if is_large && self.is_parallel {
            whole.split().into_par_iter().for_each(|task| visit.run(task));
        } else {
            visit.run(whole);
        }
        for change in &self.changes {
            self.atlas.sites[change.id as usize].reach = Reach::NONE;
        }
    }
}

/// The read-only data that all threads of a visit share.
struct Visit<'a> {
    kernel: &'a Kernel,
    boundary: Option<&'a Boundary>,
    sites: &'a [Site],
    /// The tiles of `phase`.
    sources: &'a [Tile],
    phase: Phase,
    span: Span,
    /// Whether the visit is large enough for prefetching to pay.
    prefetches: bool,
}

/// One thread's part of a visit, with the data that only it writes.
struct Task<'a> {
    /// The tiles to step, whose zones are to be filled in.
    changes: &'a mut [Change],
    /// The tiles of the other phase, from `first_id` on.
    targets: &'a mut [Tile],
    first_id: usize,
}

impl<'a> Task<'a> {
    /// Splits the task into tasks of [`TILES_PER_TASK`] tiles. The ids must be in rising order, so that each task gets
    /// a disjoint slice of the targets.
    fn split(self) -> Vec<Task<'a>> {
        let Self { changes, mut targets, mut first_id } = self;
        let mut tasks = Vec::new();
        for changes in changes.chunks_mut(TILES_PER_TASK) {
            let end_id = changes[changes.len() - 1].id as usize + 1;
            let (own, rest) = targets.split_at_mut(end_id - first_id);
            tasks.push(Task { changes, targets: own, first_id });
            targets = rest;
            first_id = end_id;
        }
        tasks
    }
}

impl Visit<'_> {
    /// Steps the task's tiles, and records the zones in which each has changed.
    fn run(&self, Task { changes, targets, first_id }: Task<'_>) {
        let target_phase = self.phase.other();
        for at in 0..changes.len() {
            if self.prefetches
                && let Some(later) = changes.get(at + PREFETCH_DISTANCE)
            {
                // The rest of its window has mostly been read for the tiles before it.
                let [.., south_east] = self.sites[later.id as usize].window(later.id, self.phase, self.sources).tiles;
                prefetch_tile(south_east);
                prefetch_tile(&targets[later.id as usize - first_id]);
            }
            let id = changes[at].id;
            let site = &self.sites[id as usize];
            let window = site.window(id, self.phase, self.sources);
            let target = &mut targets[id as usize - first_id];
            let changed = match (self.boundary, site.reach.side(self.phase)) {
                (Some(boundary), _) if boundary.is_near(site.position) => {
                    boundary.step(self.kernel, window, self.span, target_phase.area(site.position), target)
                }
                (_, Some(side)) => self.kernel.step_side(window, self.span, side, target),
                (_, None) => self.kernel.step_window(window, self.span, None, target),
            };
            changes[at].zones = Zones::of(changed, target_phase);
        }
    }
}

#[inline(always)]
fn prefetch_tile(tile: &Tile) {
    for line in bytemuck::bytes_of(tile).chunks(CACHE_LINE) {
        prefetch(line.as_ptr());
    }
}
