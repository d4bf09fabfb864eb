//! Stepping only the tiles that can change.
//!
//! A visit overwrites what a tile held two visits ago. If nothing in its window has changed since
//! then, and the span is the same, it would get the same cells: so it is left alone. Anything with
//! a period that divides 16 generations costs nothing.

use super::atlas::{self, Atlas, Number, Phase, Site, window_offset};
use super::boundary::Boundary;
use crate::error::{Result, Stop};
use crate::geometry::Point;
use crate::kernel::bits::Tile;
use crate::kernel::{Kernel, Simd, Span, prefetch};
use crate::rule::{Grid, Rule};
use rayon::prelude::*;

/// Both phases, the site, the map at its emptiest and the lists.
const TILE_BYTES: u64 = 2 * size_of::<Tile>() as u64 + 176;
/// The leaves that a tile's cells take when they are handed back, with the means to build them.
const EXPORT_BYTES: u64 = 640;
/// Tiles in one thread's task: enough to dwarf the cost of handing it over.
const TASK: usize = 128;

/// Which windows see a change in a tile: bits 0 to 2 for its links, and bit 3 for its own.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Reach(u8);

impl Reach {
    const OWN: Self = Self(8);

    #[inline(always)]
    fn of(difference: [u64; 6], phase: Phase) -> Self {
        let (columns, bands) = if phase == 0 { (0xffff, 0) } else { (0xffff << 32, 4) };
        let (anywhere, in_rows) =
            (difference.iter().fold(0, |any, band| any | band), difference[bands] | difference[bands + 1]);
        Self(
            u8::from(anywhere & columns != 0)
                | u8::from(in_rows != 0) << 1
                | u8::from(in_rows & columns != 0) << 2
                | u8::from(anywhere != 0) << 3,
        )
    }
}

pub(crate) struct Field {
    pub(super) atlas: Atlas,
    pub(super) boundary: Option<Boundary>,
    pub(super) phase: Phase,
    pub(super) kernel: Kernel,
    alternates: bool,
    is_odd: bool,
    /// The tiles that may differ from two visits ago.
    changes: Vec<(Number, Reach)>,
    queue: Vec<Number>,
    /// The span of the last visit from each phase.
    spans: [Option<Span>; 2],
    /// The count of tiles at which the empty ones are next removed.
    next_sweep: usize,
    /// Whether visits run on the current thread pool.
    pub(super) is_parallel: bool,
}

impl Field {
    pub fn new(rule: &Rule, grid: Option<&Grid>, simd: Option<Simd>, memory: u64) -> Result<Self> {
        let mut field = Self {
            atlas: Atlas::new()?,
            boundary: grid.map(|grid| Boundary::new(grid, rule)),
            phase: 0,
            kernel: Kernel::new(rule, simd)?,
            alternates: rule.alternates(),
            is_odd: false,
            changes: Vec::new(),
            queue: Vec::new(),
            spans: [None; 2],
            next_sweep: 0,
            is_parallel: false,
        };
        field.set_memory(memory);
        Ok(field)
    }

    pub(super) fn set_memory(&mut self, bytes: u64) {
        self.atlas.limit = (bytes / (TILE_BYTES + EXPORT_BYTES)) as usize;
    }

    /// The most that it may take.
    pub fn memory(&self) -> u64 {
        self.atlas.limit as u64 * (TILE_BYTES + EXPORT_BYTES)
    }

    pub(super) fn bytes(&self) -> u64 {
        self.atlas.sites.len() as u64 * TILE_BYTES
    }

    /// Empties it, at an odd or an even generation.
    pub(super) fn clear(&mut self, is_odd: bool) {
        self.atlas.clear();
        self.changes.clear();
        self.queue.clear();
        (self.phase, self.is_odd, self.spans, self.next_sweep) = (0, is_odd, [None; 2], 64);
    }

    /// The most generations that one visit can run.
    pub fn longest_visit(&self) -> u32 {
        self.boundary.as_ref().map_or(Tile::HALO as u32, |boundary| boundary.longest_visit)
    }

    pub fn tile_count(&self) -> usize {
        self.atlas.len()
    }

    /// How many tiles the last visit stepped, or more.
    pub fn activity(&self) -> usize {
        if self.spans[self.phase].is_none() { self.atlas.len() } else { self.changes.len() }
    }

    /// Runs up to [`longest_visit`](Self::longest_visit) generations, or none if memory is short.
    pub fn visit(&mut self, generations: u32) -> Result<(), Stop> {
        let span = self.span(generations);
        self.queue_for(span)?;
        if self.atlas.len() >= self.next_sweep {
            self.atlas.remove_empty();
            self.next_sweep = self.atlas.len() + self.atlas.len() / 2 + 64;
        }
        if self.queue.len() > 2 * TASK {
            self.sort_queue();
        }
        self.changes.clear();
        self.changes.extend(self.queue.drain(..).map(|number| (number, Reach::default())));
        self.step_changes(span);
        self.spans[self.phase] = Some(span);
        (self.phase, self.is_odd) = (1 - self.phase, self.is_odd != (generations % 2 == 1));
        self.changes.iter().for_each(|change| self.atlas.sites[change.0 as usize].is_queued = false);
        Ok(())
    }

    /// For short stretches on the unbounded plane: nothing can interrupt it.
    pub fn advance(&mut self, generations: u64) -> Result<(), Stop> {
        let longest = Tile::HALO as u64;
        (0..generations.div_ceil(longest))
            .try_for_each(|visit| self.visit((generations - visit * longest).min(longest) as u32))
    }

    /// Calls `found` with the corner of each tile that matters, its cells now, and the union of its
    /// states through up to 8 generations. For the unbounded plane only. No time passes.
    pub fn trace(&mut self, generations: u32, mut found: impl FnMut(Point, &Tile, &Tile)) -> Result<(), Stop> {
        self.queue_everything()?;
        for &number in &self.queue {
            let site = &self.atlas.sites[number as usize];
            let window = site.window(number, self.phase, &self.atlas.cells[self.phase]);
            let [now, union] = self.kernel.trace_window(window, self.span(generations));
            found(atlas::area(site.place, 1 - self.phase).start, &now, &union);
        }
        Ok(())
    }

    /// The tiles that the last visit changed, by their corners.
    pub fn changed_tiles(&self) -> impl Iterator<Item = (Point, &Tile)> {
        self.changes.iter().filter(|change| change.1 != Reach::default()).map(|change| self.at_corner(change.0))
    }

    /// Every tile by its corner, with its ghosts.
    pub fn tiles(&self) -> impl Iterator<Item = (Point, &Tile)> {
        self.atlas.numbers().map(|number| self.at_corner(number))
    }

    fn at_corner(&self, number: Number) -> (Point, &Tile) {
        (
            atlas::area(self.atlas.sites[number as usize].place, self.phase).start,
            &self.atlas.cells[self.phase][number as usize],
        )
    }

    /// Empties a tile whose cells touch no others, and did not a visit ago. What they came from
    /// then vanishes in the next visit, which wakes this tile for the one after.
    pub fn erase_tile(&mut self, corner: Point) {
        let number = self.atlas.find(atlas::place_of(corner, self.phase));
        let cells = std::mem::take(&mut self.atlas.cells[self.phase][number as usize]);
        self.changes.push((number, Reach::of(cells.difference(&Tile::EMPTY), self.phase)));
    }

    fn span(&self, generations: u32) -> Span {
        Span { generations, from_odd: self.alternates && self.is_odd }
    }

    /// Lists the tiles to visit, and adds those that are missing. It can be done over after a failure.
    fn queue_for(&mut self, span: Span) -> Result<(), Stop> {
        let is_first = self.spans == [None; 2];
        if is_first {
            self.changes = self.atlas.numbers().map(|number| (number, Reach::OWN)).collect();
        }
        self.cast_ghosts()?;
        if self.spans[self.phase] != Some(span) {
            return self.queue_everything();
        }
        (0..self.changes.len()).try_for_each(|at| self.wake(self.changes[at]))
    }

    fn cast_ghosts(&mut self) -> Result<(), Stop> {
        let Self { atlas, boundary: Some(boundary), changes, phase, .. } = self else {
            return Ok(());
        };
        for at in 0..changes.len() {
            let (number, reach) = changes[at];
            if reach != Reach::default() && boundary.is_near(atlas.sites[number as usize].place) {
                boundary.cast_ghosts(atlas, number, *phase, |ghost, difference| {
                    changes.push((ghost, Reach::of(difference, *phase)))
                })?;
            }
        }
        Ok(())
    }

    /// Queues every tile that holds cells or is about to be overwritten, and all that they reach.
    fn queue_everything(&mut self) -> Result<(), Stop> {
        for number in 1..self.atlas.sites.len() {
            let mut reach = Reach::of(self.atlas.cells[self.phase][number].difference(&Tile::EMPTY), self.phase);
            if reach == Reach::default() && !self.atlas.cells[1 - self.phase][number].is_empty() {
                reach = Reach::OWN;
            }
            self.wake((number as Number, reach))?;
        }
        Ok(())
    }

    #[inline(always)]
    fn wake(&mut self, (number, reach): (Number, Reach)) -> Result<(), Stop> {
        let Site { place, links, .. } = self.atlas.sites[number as usize];
        let links = links[1 - self.phase];
        let mut readers = [links[0], links[1], links[2], number];
        let is_missing = |link: usize| u8::from(links[link] == 0) << link;
        let missing = reach.0 & (is_missing(0) | is_missing(1) | is_missing(2));
        if missing != 0 {
            for link in (0..3).filter(|link| missing >> link & 1 != 0) {
                let offset = window_offset(1 - self.phase, link);
                readers[link] = self.atlas.add([place[0] + offset[0], place[1] + offset[1]])?;
            }
        }
        // Without branches, which would be guessed wrong half the time.
        let (start, mut added) = (self.queue.len(), 0);
        self.queue.extend(readers);
        for (link, reader) in readers.into_iter().enumerate() {
            let (is_queued, is_reached) = (&mut self.atlas.sites[reader as usize].is_queued, reach.0 >> link & 1 != 0);
            self.queue[start + added] = reader;
            added += usize::from(is_reached & !*is_queued);
            *is_queued |= is_reached;
        }
        self.queue.truncate(start + added);
        Ok(())
    }

    /// In the order of memory, for the prefetcher and so that tasks get separate stretches.
    fn sort_queue(&mut self) {
        if self.queue.len() * 16 < self.atlas.sites.len() {
            return self.queue.sort_unstable();
        }
        let mut count = 0;
        self.queue.push(0);
        for (number, site) in (0..).zip(&self.atlas.sites) {
            self.queue[count] = number;
            count += usize::from(site.is_queued);
        }
        self.queue.truncate(count);
    }

    /// Steps each tile in `changes`, and notes how far its change reaches.
    fn step_changes(&mut self, span: Span) {
        const AHEAD: usize = 4;
        let Self { atlas: Atlas { cells: [even, odd], sites, .. }, kernel, boundary, phase, changes, .. } = self;
        let (sources, targets, phase) = if *phase == 0 { (&**even, &mut **odd, 0) } else { (&**odd, &mut **even, 1) };
        let is_large = changes.len() > 16 * TASK;
        // `targets` starts at tile `first`.
        let run = |(changes, first, targets): (&mut [(Number, Reach)], usize, &mut [Tile])| {
            for at in 0..changes.len() {
                if let Some(&(later, _)) = changes.get(at + AHEAD).filter(|_| is_large) {
                    let newest = sites[later as usize].window(later, phase, sources).tiles[3];
                    for tile in [newest, &targets[later as usize - first]] {
                        tile.0.as_flattened().chunks(8).for_each(|line| prefetch(line.as_ptr()));
                    }
                }
                let number = changes[at].0;
                let (site, tile) = (&sites[number as usize], &mut targets[number as usize - first]);
                let window = site.window(number, phase, sources);
                let difference = match boundary.as_ref().filter(|boundary| boundary.is_near(site.place)) {
                    Some(boundary) => boundary.step(kernel, window, span, atlas::area(site.place, 1 - phase), tile),
                    None => kernel.step_window(window, span, None, tile),
                };
                changes[at].1 = Reach::of(difference, 1 - phase);
            }
        };
        if !self.is_parallel || changes.len() <= 2 * TASK {
            return run((changes, 0, targets));
        }
        let (mut rest, mut first, mut tasks) = (targets, 0, Vec::new());
        for task in changes.chunks_mut(TASK) {
            let (end, own);
            end = task[task.len() - 1].0 as usize + 1;
            (own, rest) = rest.split_at_mut(end - first);
            tasks.push((task, std::mem::replace(&mut first, end), own));
        }
        tasks.into_par_iter().for_each(run);
    }
}
