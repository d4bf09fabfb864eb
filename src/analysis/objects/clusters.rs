//! Cutting a pattern into clusters that cannot act on each other.
//!
//! Two cells are *linked* if they are at most twice the rule's reach apart on both axes, so that some cell may have
//! both as neighbours. To show that clusters do not interact during a *window* of generations, every cell that is alive
//! at any time in the window counts. The work goes row by row:
//!
//! ~~~text
//! oo.ooo..o....o     three trails: cells side by side, or with a gap of one
//! [-------]    []    two segments: trails that are linked, here at a reach of 2
//! ~~~
//!
//! Each segment is then joined with the segments near it in the rows above.

use super::disjoint_sets::DisjointSets;
use crate::engine::{Settings, Stepper, Trail};
use crate::error::Stop;
use crate::geometry::{CellList, Point, minus, plus};
use crate::kernel::bits::set_bits;
use crate::limits::Limits;
use crate::memory::{Capped, Claim};
use crate::rule::Rule;

/// Returns the greatest distance, on either axis, between two linked cells.
pub(crate) fn link_distance(rule: &Rule) -> i64 {
    2 * rule.reach()
}

/// Returns the shortest window, in generations, that is worth trying under a rule.
pub(crate) fn first_window(rule: &Rule) -> u64 {
    /// The period of a glider, which covers nearly all of Life's ash.
    const USUAL: u64 = 4;
    /// Under a wide rule, common oscillators and ships have periods of hundreds.
    const WIDE: u64 = 256;
    if rule.is_wide() { WIDE } else { USUAL }
}

/// Linked cells of one row, from the column `start` up to but not including `end`.
#[derive(Clone, Copy)]
struct Segment {
    y: i64,
    start: i64,
    end: i64,
}

/// The cells of a cluster that live at the start of the window.
#[derive(Default)]
pub(crate) struct Cluster {
    /// The rule's anchor for the cluster's first cell in reading order.
    pub origin: Point,
    /// The cluster's cells in reading order, relative to `origin`.
    pub cells: CellList,
}

impl Cluster {
    /// Returns the cluster's cells at their absolute positions.
    pub fn in_place(&self) -> CellList {
        self.cells.mapped(|cell| plus(cell, self.origin))
    }
}

/// Finds the clusters of a stepper's cells. It keeps its lists between calls, to reuse their allocations.
pub(crate) struct ClusterFinder {
    rule: Rule,
    trails: Capped<Vec<Trail>>,
    segment_of_trail: Capped<Vec<usize>>,
    segments: Capped<Vec<Segment>>,
    /// The clusters. Only the first `found` come from the last call; the others are kept for their allocations.
    clusters: Capped<Vec<Cluster>>,
    found: usize,
    /// The memory claim for the clusters' cells, and for the temporary data of one call.
    claim: Claim,
}

impl ClusterFinder {
    pub fn new(rule: &Rule, settings: &Settings) -> Self {
        Self {
            rule: rule.clone(),
            trails: Capped::new(settings.claim()),
            segment_of_trail: Capped::new(settings.claim()),
            segments: Capped::new(settings.claim()),
            clusters: Capped::new(settings.claim()),
            found: 0,
            claim: settings.claim(),
        }
    }

    /// Returns the clusters from the last call of [`find`](Self::find).
    pub fn clusters(&self) -> &[Cluster] {
        &self.clusters[..self.found]
    }

    /// Finds the clusters of the current cells, linked through the next `window` generations. A long window advances
    /// the stepper. Returns the number of generations that it advanced.
    pub fn find(&mut self, stepper: &mut dyn Stepper, window: u64, limits: &Limits) -> Result<u64, Stop> {
        // The clusters hold every cell in lists that double. With states, so does one list of them all.
        let cell_bytes = CellList::bytes_for(stepper.population() as usize) * (2 + usize::from(stepper.has_states()));
        self.claim.raise_to(cell_bytes)?;
        // A long window advances the stepper, so the states are read first.
        let with_states = stepper.has_states().then(|| stepper.cells());
        let advanced = self.gather_trails(stepper, window, limits)?;
        self.make_segments()?;
        self.claim.raise_to(cell_bytes + self.segments.len() * size_of::<usize>())?;
        let cluster_of_segment = self.link_segments();
        self.gather_cells(&cluster_of_segment)?;
        if let Some(CellList { cells, states }) = with_states {
            let state_at = |[x, y]: Point| states[cells.partition_point(|&[column, row]| (row, column) < (y, x))];
            for Cluster { origin, cells: list } in &mut self.clusters.as_mut_slice()[..self.found] {
                list.states = list.cells.iter().map(|&cell| state_at(plus(cell, *origin))).collect();
            }
        }
        Ok(advanced)
    }

    /// Lists the cells that live at any time in the window. Returns by how many generations that advanced the stepper.
    fn gather_trails(&mut self, stepper: &mut dyn Stepper, window: u64, limits: &Limits) -> Result<u64, Stop> {
        self.trails.clear();
        let looked_ahead = stepper.look_ahead(window, &mut self.trails)?;
        if looked_ahead == window {
            return Ok(0);
        }
        stepper.advance(looked_ahead, limits)?;
        // Later cells link clusters, but are not among their cells.
        Ok(looked_ahead + stepper.sweep(window - looked_ahead, &mut self.trails, limits)?)
    }

    /// Puts the trails in reading order, and joins those that overlap or are linked.
    fn make_segments(&mut self) -> Result<(), Stop> {
        // One wide number compares without a branch, which a pair does not.
        self.trails.as_mut_slice().sort_unstable_by_key(|trail| (i128::from(trail.y) << 64) + i128::from(trail.start));
        let link_distance = link_distance(&self.rule);
        self.segments.clear();
        self.segment_of_trail.clear();
        for &Trail { y, start, end, .. } in self.trails.iter() {
            match self.segments.as_mut_slice().last_mut() {
                Some(last) if last.y == y && start < last.end + link_distance => last.end = last.end.max(end),
                _ => self.segments.push(Segment { y, start, end })?,
            }
            self.segment_of_trail.push(self.segments.len() - 1)?;
        }
        Ok(())
    }

    /// Returns each segment's cluster, numbered in reading order.
    fn link_segments(&self) -> Vec<usize> {
        let segments = &self.segments[..];
        let mut sets = DisjointSets::new(segments.len());
        let link_distance = link_distance(&self.rule);
        for rows_up in 1..=link_distance {
            // The first segment that is neither above that row nor too far left in it. It only moves on.
            let mut first_near = 0;
            for (number, &Segment { y, start, end }) in segments.iter().enumerate() {
                let row = y - rows_up;
                while (segments[first_near].y, segments[first_near].end + link_distance) <= (row, start) {
                    first_near += 1;
                }
                let is_near = |&other: &usize| segments[other].y == row && segments[other].start < end + link_distance;
                for other in (first_near..number).take_while(is_near) {
                    sets.join(number, other);
                }
            }
        }
        sets.into_set_numbers()
    }

    /// Fills `clusters` with the cells of each trail that are alive at the start of the window.
    fn gather_cells(&mut self, cluster_of_segment: &[usize]) -> Result<(), Stop> {
        self.found = 0;
        for (trail, &segment) in self.trails.iter().zip(self.segment_of_trail.iter()) {
            let number = cluster_of_segment[segment];
            if number == self.found {
                if number == self.clusters.len() {
                    // Even one cell gets an allocation for four.
                    self.clusters.push_owning(CellList::bytes_for(4), Cluster::default)?;
                }
                self.clusters.as_mut_slice()[number].cells.cells.clear();
                self.found += 1;
            }
            let Cluster { origin, cells: CellList { cells, .. } } = &mut self.clusters.as_mut_slice()[number];
            for bit in set_bits(trail.alive_now) {
                let cell = [trail.start + bit, trail.y];
                if cells.is_empty() {
                    *origin = self.rule.anchor(cell);
                }
                cells.push(minus(cell, *origin));
            }
        }
        Ok(())
    }
}
