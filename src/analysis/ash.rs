//! The proof that a pattern has settled: it is periodic clusters, of which no two can ever meet.
//!
//! Two clusters share no neighbour during the window through which they were found, so in it each runs
//! as it would alone. If they have one velocity they repeat together, and a window of their periods shows
//! all that they will ever do. Any other two are judged by their boxes.

use super::cluster_cache::ClusterCache;
use super::clusters::Cluster;
use super::orbit::{PeriodicCluster, Velocity};
use crate::error::Result;
use crate::geometry::{Area, Point, minus, plus};
use crate::limits::Limits;
use num_integer::Integer;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

/// Every cluster gets at least this long to return to itself, which covers the common oscillators. A
/// longer period shows only once the window has grown to it.
const PERIODS_ALWAYS_TRIED: u64 = 64;
/// Cells this far apart share a neighbour.
const REACH: i64 = 2;

/// A periodic cluster, with its first cell at `origin`.
#[derive(Clone)]
pub(super) struct PlacedCluster {
    pub origin: Point,
    pub cluster: Arc<PeriodicCluster>,
}

/// All that is left of a pattern, as it stands at `generation`.
#[derive(Clone, Default)]
pub(super) struct Ash {
    pub generation: u64,
    pub clusters: Vec<PlacedCluster>,
}

/// The generations from that of `ash` to `until`, in which its clusters were proved to keep apart.
pub(super) struct QuietSpan {
    pub ash: Ash,
    pub until: u64,
}

pub(super) enum Verdict {
    Settled,
    /// Some cluster did not return to itself.
    Active,
    /// Clusters of one velocity are only known to keep apart if they are linked through this long a window.
    NeedsWindow(u64),
    /// Two clusters may touch within these generations from now, and none do earlier.
    MayMeet(RangeInclusive<u64>),
}

/// A cluster's motion, in laps of some multiple of its period.
struct Course {
    /// The box that it sweeps in the first lap.
    first_box: Area,
    /// How far that box moves from one lap to the next.
    per_lap: Point,
}

impl PlacedCluster {
    pub fn moves(&self) -> bool {
        self.cluster.orbit.moves()
    }

    /// Its cells some generations later or earlier, if it runs alone.
    fn cells_after(&self, generations: i64) -> impl Iterator<Item = Point> {
        self.cluster.orbit.cells_after(generations).map(|cell| plus(cell, self.origin))
    }

    /// `lap_length` is a multiple of its period if it moves. If not, it has no displacement, and any will do.
    fn course(&self, lap_length: u64) -> Course {
        let PeriodicCluster { orbit, swept_area, .. } = &*self.cluster;
        let periods = (lap_length / orbit.period()) as i64;
        let first_period = swept_area.moved(self.origin);
        let last_period = first_period.moved(orbit.displacement_after(periods - 1));
        Course { first_box: first_period.union(last_period), per_lap: orbit.displacement_after(periods) }
    }

    /// The generations from now in which this ship may touch a cluster of another velocity.
    fn meeting_with(&self, other: &Self) -> Option<RangeInclusive<u64>> {
        let period = self.cluster.orbit.period();
        let lap_length = if other.moves() { period.lcm(&other.cluster.orbit.period()) } else { period };
        let ours = self.course(lap_length);
        let theirs = other.course(lap_length);
        let target = theirs.first_box.grown(REACH);
        let velocity = minus(ours.per_lap, theirs.per_lap);
        if velocity == [0, 0] {
            return None;
        }
        let mut first_lap = 0;
        let mut last_lap = i64::MAX;
        for (axis, step) in velocity.into_iter().enumerate() {
            // The boxes overlap on this axis while ours has moved by between these two.
            let least = target.start[axis] - ours.first_box.end[axis] + 1;
            let most = target.end[axis] - ours.first_box.start[axis] - 1;
            let laps = laps_within(least..=most, step)?;
            first_lap = first_lap.max(*laps.start());
            last_lap = last_lap.min(*laps.end());
        }
        let start_of = |lap_number: u64| lap_number.saturating_mul(lap_length);
        (first_lap <= last_lap).then(|| start_of(first_lap as u64)..=start_of(last_lap as u64 + 1))
    }
}

/// The laps at which something that moves by `step` in each has come a distance within `distances`. `None`
/// if no lap from now on can be among them.
fn laps_within(distances: RangeInclusive<i64>, step: i64) -> Option<RangeInclusive<i64>> {
    let (least, most) = distances.into_inner();
    match step {
        0 => (least <= 0 && 0 <= most).then_some(0..=i64::MAX),
        1.. => (most >= 0).then(|| Integer::div_ceil(&least, &step)..=most / step),
        _ => (least <= 0).then(|| Integer::div_ceil(&-most, &-step)..=least / step),
    }
}

impl Ash {
    /// Judges clusters that were linked through `window` generations. Unless one is active, they become
    /// this ash.
    pub fn judge(
        &mut self,
        clusters: &[Cluster],
        window: u64,
        cache: &mut ClusterCache,
        limits: &Limits,
    ) -> Result<Verdict> {
        self.clusters.clear();
        for Cluster { origin, cells } in clusters {
            match cache.periodic(cells, window.max(PERIODS_ALWAYS_TRIED), limits)? {
                Some(cluster) => self.clusters.push(PlacedCluster { origin: *origin, cluster }),
                None => return Ok(Verdict::Active),
            }
        }
        let needed = self.window_needed();
        if needed > window {
            return Ok(Verdict::NeedsWindow(needed));
        }
        let mut earliest = None;
        for ship in self.clusters.iter().filter(|cluster| cluster.moves()) {
            limits.check()?;
            let meetings = self.clusters.iter().filter_map(|other| ship.meeting_with(other));
            earliest = meetings.chain(earliest).min_by_key(|meeting| *meeting.start());
        }
        Ok(earliest.map_or(Verdict::Settled, Verdict::MayMeet))
    }

    /// A cluster that stays in place shows every cell that it ever has within its own period. Ships have
    /// to be seen through a common period of them all.
    fn window_needed(&self) -> u64 {
        let mut longest_in_place = 1;
        let mut common_to_ships = 1u64;
        for placed in &self.clusters {
            let period = placed.cluster.orbit.period();
            if placed.moves() {
                common_to_ships = (common_to_ships / common_to_ships.gcd(&period)).saturating_mul(period);
            } else {
                longest_in_place = longest_in_place.max(period);
            }
        }
        longest_in_place.max(common_to_ships)
    }

    /// The cells at any generation, with each cluster run alone. Where two overlap, a cell comes twice.
    pub fn cells_at(&self, generation: u64) -> impl Iterator<Item = Point> {
        let time = self.time_to(generation);
        self.clusters.iter().flat_map(move |cluster| cluster.cells_after(time))
    }

    /// The same without the ships.
    pub fn stationary_cells_at(&self, generation: u64) -> impl Iterator<Item = Point> {
        let time = self.time_to(generation);
        self.clusters.iter().filter(|cluster| !cluster.moves()).flat_map(move |cluster| cluster.cells_after(time))
    }

    fn time_to(&self, generation: u64) -> i64 {
        generation as i64 - self.generation as i64
    }

    /// Whether both have the same cells at every generation. Cells of one velocity evolve as a whole, so it makes no
    /// difference how a longer or a shorter window has grouped them.
    pub fn has_courses_of(&self, other: &Self) -> bool {
        let moving_cells = |ash: &Self| -> BTreeSet<(Point, Velocity)> {
            let time = ash.time_to(self.generation);
            let cells_of = |placed: &PlacedCluster| {
                let velocity = placed.cluster.orbit.velocity();
                placed.cells_after(time).map(|cell| (cell, velocity)).collect::<Vec<_>>()
            };
            ash.clusters.iter().flat_map(cells_of).collect()
        };
        moving_cells(self) == moving_cells(other)
    }

    /// Whether its parts move at different velocities, so that the whole never repeats.
    pub fn flies_apart(&self) -> bool {
        self.clusters.windows(2).any(|pair| pair[0].cluster.orbit.velocity() != pair[1].cluster.orbit.velocity())
    }
}

#[test]
fn ships_in_one_lane_have_the_same_courses_as_one_cluster_or_as_two() {
    let glider = [[0, 0], [1, 1], [-1, 2], [0, 2], [1, 2]];
    let mut cache = ClusterCache::new(&crate::Rule::default(), &crate::Settings::default()).unwrap();
    let mut ash_of = |clusters: &[Cluster]| {
        let mut ash = Ash::default();
        assert!(matches!(ash.judge(clusters, 4, &mut cache, &Limits::default()).unwrap(), Verdict::Settled));
        ash
    };
    let apart = |distance: i64| [0, distance].map(|at| Cluster { origin: [at, at], cells: glider.into() });
    let as_one = ash_of(&[Cluster { origin: [0, 0], cells: [glider, glider.map(|cell| plus(cell, [9, 9]))].concat() }]);
    assert!(as_one.has_courses_of(&ash_of(&apart(9))));
    assert!(!as_one.has_courses_of(&ash_of(&apart(10))));
}
