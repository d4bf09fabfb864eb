//! The proof that a pattern has settled: it is periodic clusters, of which no two can ever meet.
//!
//! Clusters are found by watching a *window* of generations, and joining any cells that share a neighbour in it. So
//! during the window, each cluster runs as it would alone. Clusters of one velocity repeat together, so a window as
//! long as their periods shows all that they will ever do. Any other two are judged by their bounding boxes.

use super::meetings::first_overlap;
use crate::analysis::objects::cluster_cache::ClusterCache;
use crate::analysis::objects::clusters::{Cluster, link_distance};
use crate::analysis::objects::object::Tally;
use crate::analysis::objects::orbit::{PERIODS_ALWAYS_TRIED, PeriodicCluster, Velocity};
use crate::error::Result;
use crate::geometry::{Area, CellList, Point, minus, plus};
use crate::limits::Limits;
use crate::rule::Rule;
use num_integer::Integer;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

/// A periodic cluster and its position: `origin` is added to the cells of its orbit.
#[derive(Clone)]
pub(crate) struct PlacedCluster {
    pub origin: Point,
    pub cluster: Arc<PeriodicCluster>,
}

/// The periodic clusters that remain of a pattern, as they are at `generation`.
#[derive(Clone, Default)]
pub(crate) struct Ash {
    pub generation: u64,
    /// The offset from the clusters' coordinates, which are small, to those of the pattern that they came from.
    pub origin: [num_bigint::BigInt; 2],
    pub clusters: Vec<PlacedCluster>,
    /// A guess at a generation shortly before the pattern settled. It only says where to look first for the lifespan.
    pub last_seen_active: u64,
}

/// The generations from that of `ash` to `until`, in which its clusters were proved to keep apart.
pub(crate) struct QuietSpan {
    pub ash: Ash,
    pub until: u64,
}

/// The outcome of one attempt to prove that a pattern has settled.
pub(crate) enum Verdict {
    Settled,
    /// Some cluster did not return to itself.
    Active,
    /// The proof needs a window of this length, to show that clusters of the same velocity never interact.
    NeedsWindow(u64),
    /// Two clusters may touch within these generations from now, and none do earlier.
    MayMeet(RangeInclusive<u64>),
}

impl PlacedCluster {
    pub fn moves(&self) -> bool {
        self.cluster.orbit.moves()
    }

    /// Returns the cluster's cells after running alone for `generations`, which may be negative.
    fn cells_after(&self, generations: i64) -> impl Iterator<Item = (Point, u8)> {
        self.cluster.orbit.cells_after(generations).map(|(cell, state)| (plus(cell, self.origin), state))
    }

    /// Returns the box that the cluster sweeps in one *lap* of `lap_length` generations. If the cluster moves, that
    /// length must be a multiple of its period.
    fn lap(&self, lap_length: u64) -> Area {
        let PeriodicCluster { orbit, swept_area, .. } = &*self.cluster;
        let first_period = swept_area.moved(self.origin);
        if !self.moves() {
            return first_period;
        }
        first_period.union(first_period.moved(orbit.displacement_after((lap_length / orbit.period()) as i64 - 1)))
    }

    /// Returns the cluster's period and its displacement in one period. All stationary clusters are given period 1, so
    /// that they compare equal.
    fn pace(&self) -> (u64, Point) {
        let orbit = &self.cluster.orbit;
        (if orbit.moves() { orbit.period() } else { 1 }, orbit.displacement)
    }
}

impl Ash {
    /// Tries to prove that `clusters`, found in a window of `window` generations, have settled. They replace the clusters
    /// of this ash, which is incomplete if one of them is not periodic.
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
        Ok(self.first_meeting(1, link_distance(cache.rule()), limits)?.map_or(Verdict::Settled, Verdict::MayMeet))
    }

    /// Returns whether every ship is past a cell along an axis on which it moves, so that none ever covers that cell.
    pub fn ships_have_left(&self, cell: &[num_bigint::BigInt; 2]) -> bool {
        self.clusters.iter().filter(|placed| placed.moves()).all(|ship| {
            let (swept, displacement) = (ship.cluster.swept_area.moved(ship.origin), ship.cluster.orbit.displacement);
            (0..2).any(|axis| {
                let at = &cell[axis] - &self.origin[axis];
                displacement[axis] > 0 && at < swept.start[axis].into()
                    || displacement[axis] < 0 && at >= swept.end[axis].into()
            })
        })
    }

    /// Returns the generation from which the clusters of a settled ash, run backwards, are certain not to touch.
    pub fn apart_since(&self, rule: &Rule, limits: &Limits) -> Result<u64> {
        let last_meeting = self.first_meeting(-1, link_distance(rule), limits)?;
        Ok(last_meeting.map_or(0, |ago| self.generation.saturating_sub(*ago.start())))
    }

    /// Returns the generations from now in which two clusters of different velocities may first touch, or `None` if
    /// none ever can. `direction` is 1 to look into the future, and -1 to look into the past.
    pub fn first_meeting(
        &self,
        direction: i64,
        link_distance: i64,
        limits: &Limits,
    ) -> Result<Option<RangeInclusive<u64>>> {
        let mut paces: Vec<(u64, Point)> = Vec::new();
        for pace in self.clusters.iter().map(PlacedCluster::pace) {
            if !paces.contains(&pace) {
                paces.push(pace);
            }
        }
        let mut meetings = Vec::new();
        for (number, &ours) in paces.iter().enumerate() {
            for &theirs in &paces[..number] {
                let lap_length = ours.0.lcm(&theirs.0);
                let per_lap =
                    |(period, displacement): (u64, Point)| displacement.map(|at| at * (lap_length / period) as i64);
                let laps = |pace| self.clusters.iter().filter(move |it| it.pace() == pace).map(|it| it.lap(lap_length));
                let targets = laps(theirs).map(|area| area.grown(link_distance));
                let overlap = first_overlap(
                    laps(ours).collect(),
                    targets.collect(),
                    minus(per_lap(ours), per_lap(theirs)).map(|at| at * direction),
                    limits,
                )?;
                // A lap that starts n laps ago reaches to within n - 1 laps of now.
                let start_of = |lap: u64| lap.saturating_sub((direction < 0).into()).saturating_mul(lap_length);
                meetings.extend(overlap.map(|laps| start_of(*laps.start() as u64)..=start_of(*laps.end() as u64 + 1)));
            }
        }
        Ok(meetings.into_iter().min_by_key(|meeting| *meeting.start()))
    }

    /// Returns the window that the proof needs. Stationary clusters are compared by all the cells that they ever
    /// have, which the longest period shows. Ships of one velocity are compared phase by phase, which takes a common
    /// multiple of their periods.
    fn window_needed(&self) -> u64 {
        let mut longest_in_place = 1;
        let mut common_to_ships: Vec<(Velocity, u64)> = Vec::new();
        for orbit in self.clusters.iter().map(|placed| &placed.cluster.orbit) {
            let period = orbit.period();
            if !orbit.moves() {
                longest_in_place = longest_in_place.max(period);
                continue;
            }
            let velocity = orbit.velocity();
            match common_to_ships.iter_mut().find(|ships| ships.0 == velocity) {
                Some((_, common)) => *common = (*common / common.gcd(&period)).saturating_mul(period),
                None => common_to_ships.push((velocity, period)),
            }
        }
        common_to_ships.iter().map(|ships| ships.1).fold(longest_in_place, u64::max)
    }

    pub fn tally(&self) -> Tally {
        let mut tally = Tally::new();
        for apgcode in self.clusters.iter().flat_map(|placed| &placed.cluster.objects) {
            *tally.entry(apgcode.clone()).or_default() += 1;
        }
        tally
    }

    /// Returns the cells at any generation, with each cluster run alone. A cell is listed twice where two overlap.
    pub fn cells_at(&self, generation: u64) -> impl Iterator<Item = (Point, u8)> {
        let time = self.time_to(generation);
        self.clusters.iter().flat_map(move |cluster| cluster.cells_after(time))
    }

    /// Returns the number of cells that [`cells_at`](Self::cells_at) lists.
    pub fn listed_cells_at(&self, generation: u64) -> usize {
        let time = self.time_to(generation);
        self.clusters.iter().map(|placed| placed.cluster.orbit.phase_after(time).len()).sum()
    }

    /// Returns the cells at a generation from which the clusters keep apart, in reading order.
    pub fn phase_at(&self, generation: u64, rule: &Rule) -> CellList {
        let (cells, states) = self.cells_at(generation).unzip();
        CellList { cells, states: if rule.states() > 2 { states } else { Vec::new() } }.in_reading_order()
    }

    /// Returns the cells at any generation of the clusters that do not move.
    pub fn stationary_cells_at(&self, generation: u64) -> impl Iterator<Item = (Point, u8)> {
        let time = self.time_to(generation);
        self.clusters.iter().filter(|cluster| !cluster.moves()).flat_map(move |cluster| cluster.cells_after(time))
    }

    fn time_to(&self, generation: u64) -> i64 {
        generation as i64 - self.generation as i64
    }

    /// Returns whether two ashes have the same cells at every generation. Cells of one velocity evolve as a whole, so
    /// it makes no difference how a longer or a shorter window has grouped them.
    pub fn has_same_trajectories(&self, other: &Self) -> bool {
        let moving_cells = |ash: &Self| -> BTreeSet<((Point, u8), Velocity)> {
            let time = ash.time_to(self.generation);
            let cells_of = |placed: &PlacedCluster| {
                let velocity = placed.cluster.orbit.velocity();
                placed.cells_after(time).map(|cell| (cell, velocity)).collect::<Vec<_>>()
            };
            ash.clusters.iter().flat_map(cells_of).collect()
        };
        moving_cells(self) == moving_cells(other)
    }

    /// Returns whether the clusters move at different velocities, so that the whole never repeats.
    pub fn flies_apart(&self) -> bool {
        self.clusters.windows(2).any(|pair| pair[0].cluster.orbit.velocity() != pair[1].cluster.orbit.velocity())
    }
}

#[test]
fn ships_in_one_lane_have_the_same_trajectories_as_one_cluster_or_as_two() {
    let glider = [[0, 0], [1, 1], [-1, 2], [0, 2], [1, 2]];
    let mut cache = ClusterCache::new(&crate::Rule::default(), &crate::Settings::default()).unwrap();
    let mut ash_of = |clusters: &[Cluster]| {
        let mut ash = Ash::default();
        assert!(matches!(ash.judge(clusters, 4, &mut cache, &Limits::default()).unwrap(), Verdict::Settled));
        ash
    };
    let apart = |distance: i64| [0, distance].map(|at| Cluster { origin: [at, at], cells: glider.to_vec().into() });
    let as_one =
        ash_of(&[Cluster { origin: [0, 0], cells: [glider, glider.map(|cell| plus(cell, [9, 9]))].concat().into() }]);
    assert!(as_one.has_same_trajectories(&ash_of(&apart(9))));
    assert!(!as_one.has_same_trajectories(&ash_of(&apart(10))));
}
