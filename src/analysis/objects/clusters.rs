//! Cutting a pattern into clusters that cannot act on each other.
//!
//! Two cells are *linked* if they are at most twice the rule's reach apart on both axes, so that some cell may have both
//! as neighbours. To be sure over a *window* of generations, every cell that lives at any time in it
//! counts. The work goes row by row:
//!
//! ~~~text
//! oo.ooo..o     three trails: cells side by side
//! [----]  []    two segments: trails that are linked, here at a reach of 1
//! ~~~
//!
//! Each segment is then joined with the segments near it in the rows above.

use super::disjoint_sets::DisjointSets;
use crate::engine::{Claim, Settings, Stepper, Trail};
use crate::error::Stop;
use crate::geometry::{CellList, Point, minus, plus};
use crate::kernel::bits::set_bits;
use crate::limits::Limits;
use crate::rule::Rule;

/// The furthest that two linked cells are apart.
pub(crate) fn link_distance(rule: &Rule) -> i64 {
    2 * rule.reach()
}

/// The shortest window that is worth trying.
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
    /// The rule's anchor for the first of them in reading order.
    pub origin: Point,
    /// All of them in reading order, as seen from the origin.
    pub cells: CellList,
}

impl Cluster {
    /// Its cells where they lie.
    pub fn in_place(&self) -> CellList {
        self.cells.mapped(|cell| plus(cell, self.origin))
    }
}

/// Its lists are kept from one call to the next, for their allocations.
pub(crate) struct ClusterFinder {
    rule: Rule,
    trails: Vec<Trail>,
    segment_of_trail: Vec<usize>,
    segments: Vec<Segment>,
    /// Only the first `found` are of the last call.
    clusters: Vec<Cluster>,
    found: usize,
    claim: Claim,
}

impl ClusterFinder {
    pub fn new(rule: &Rule, settings: &Settings) -> Self {
        let (trails, segment_of_trail, segments, clusters) = Default::default();
        Self { rule: rule.clone(), trails, segment_of_trail, segments, clusters, found: 0, claim: settings.claim() }
    }

    /// What the last call of [`find`](Self::find) found.
    pub fn clusters(&self) -> &[Cluster] {
        &self.clusters[..self.found]
    }

    /// Finds the clusters of the cells as they are, linked through the next `window` generations.
    /// A long window advances the stepper, and it returns by how many generations.
    pub fn find(&mut self, stepper: &mut dyn Stepper, window: u64, limits: &Limits) -> Result<u64, Stop> {
        /// In the stepper's list while that grows, and in its cluster.
        const BYTES_PER_CELL_WITH_STATE: usize = 64;
        // A long window advances the stepper, so the states are read first.
        let bytes_held =
            if stepper.has_states() { stepper.population() as usize * BYTES_PER_CELL_WITH_STATE } else { 0 };
        self.claim.raise_to(bytes_held)?;
        let with_states = stepper.has_states().then(|| stepper.cells());
        let advanced = self.gather_trails(stepper, window, bytes_held, limits)?;
        self.make_segments();
        let cluster_of_segment = self.link_segments();
        self.gather_cells(&cluster_of_segment);
        if let Some(CellList { cells, states }) = with_states {
            let state_at = |[x, y]: Point| states[cells.partition_point(|&[column, row]| (row, column) < (y, x))];
            for Cluster { origin, cells: list } in &mut self.clusters[..self.found] {
                list.states = list.cells.iter().map(|&cell| state_at(plus(cell, *origin))).collect();
            }
        }
        Ok(advanced)
    }

    fn gather_trails(
        &mut self,
        stepper: &mut dyn Stepper,
        window: u64,
        bytes_held: usize,
        limits: &Limits,
    ) -> Result<u64, Stop> {
        /// Each trail, with its share of the segments, the sets and the cells.
        const BYTES_PER_TRAIL: usize = 120;
        self.trails.clear();
        let looked_ahead = stepper.look_ahead(window, &mut self.trails)?;
        let mut advanced = 0;
        if looked_ahead < window {
            stepper.advance(looked_ahead, limits)?;
            // Later cells link clusters, but are not among their cells.
            let bytes_so_far = bytes_held + size_of_val(&*self.trails);
            let mut may_hold = |bytes: usize| self.claim.raise_to(bytes_so_far + bytes);
            advanced = looked_ahead + stepper.sweep(window - looked_ahead, &mut self.trails, limits, &mut may_hold)?;
        }
        self.claim.raise_to(bytes_held + self.trails.len() * BYTES_PER_TRAIL)?;
        Ok(advanced)
    }

    /// Puts the trails in reading order, and joins those that overlap or are linked.
    fn make_segments(&mut self) {
        // One wide number compares without a branch, which a pair does not.
        self.trails.sort_unstable_by_key(|trail| (i128::from(trail.y) << 64) + i128::from(trail.start));
        let link_distance = link_distance(&self.rule);
        self.segments.clear();
        self.segment_of_trail.clear();
        for &Trail { y, start, end, .. } in &self.trails {
            match self.segments.last_mut() {
                Some(last) if last.y == y && start < last.end + link_distance => last.end = last.end.max(end),
                _ => self.segments.push(Segment { y, start, end }),
            }
            self.segment_of_trail.push(self.segments.len() - 1);
        }
    }

    /// Returns each segment's cluster, numbered in reading order.
    fn link_segments(&self) -> Vec<usize> {
        let segments = &self.segments;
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

    fn gather_cells(&mut self, cluster_of_segment: &[usize]) {
        self.found = 0;
        for (trail, &segment) in self.trails.iter().zip(&self.segment_of_trail) {
            let number = cluster_of_segment[segment];
            if number == self.found {
                if number == self.clusters.len() {
                    self.clusters.push(Cluster::default());
                }
                self.clusters[number].cells.cells.clear();
                self.found += 1;
            }
            let Cluster { origin, cells: CellList { cells, .. } } = &mut self.clusters[number];
            for bit in set_bits(trail.alive_now) {
                let cell = [trail.start + bit, trail.y];
                if cells.is_empty() {
                    *origin = self.rule.anchor(cell);
                }
                cells.push(minus(cell, *origin));
            }
        }
    }
}
