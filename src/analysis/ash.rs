//! The proof that a field has settled: periodic clusters, of which no two can ever meet.

use super::clusters::Clusters;
use super::lab::{Lab, Specimen, difference, moved};
use crate::error::Result;
use crate::geometry::{Area, Point};
use crate::limits::Limits;
use num_integer::Integer;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

/// The least number of generations that a cluster gets to return to itself.
const PATIENCE: u64 = 64;

/// A periodic cluster, with its first cell at `first`.
#[derive(Clone)]
pub(super) struct Placed {
    pub first: Point,
    pub specimen: Arc<Specimen>,
}

/// All that is left of a pattern, as it stands at `generation`.
#[derive(Clone, Default)]
pub(super) struct Ash {
    pub generation: u64,
    pub clusters: Vec<Placed>,
}

/// A stretch from `ash.generation` on, in which its clusters were proved to keep apart.
pub(super) struct Lull {
    pub ash: Ash,
    pub until: u64,
}

pub(super) enum Verdict {
    Settled,
    /// Some cluster did not return to itself.
    Active,
    /// Clusters of one velocity are only known to keep apart if they are linked through this long.
    NeedsWindow(u64),
    /// Two clusters may touch within these generations from now, and none do earlier.
    Meeting(RangeInclusive<u64>),
}

impl Placed {
    /// The box that it sweeps in a multiple of its period, and how far it moves meanwhile.
    fn course(&self, time: u64) -> (Area, Point) {
        let Specimen { orbit, sweep, .. } = &*self.specimen;
        let after = |laps: u64| orbit.displacement.map(|at| at * laps as i64);
        let (laps, sweep) = (time / orbit.period(), sweep.moved(self.first));
        if orbit.moves() { (sweep.union(sweep.moved(after(laps - 1))), after(laps)) } else { (sweep, [0, 0]) }
    }

    /// When a ship and another cluster may touch, judged by their boxes.
    fn meeting(&self, other: &Self) -> Option<RangeInclusive<u64>> {
        let (ours, theirs) = (&self.specimen.orbit, &other.specimen.orbit);
        let time = if theirs.moves() { ours.period().lcm(&theirs.period()) } else { ours.period() };
        let ((ours, our_move), (theirs, their_move)) = (self.course(time), other.course(time));
        let (closing, theirs) = (difference(our_move, their_move), theirs.grown(2));
        let (mut first, mut last) = (0, i64::MAX);
        for (axis, closing) in closing.into_iter().enumerate() {
            // The boxes overlap on this axis while we have moved by between `least` and `most`.
            let (least, most) = (theirs.start[axis] - ours.end[axis] + 1, theirs.end[axis] - ours.start[axis] - 1);
            let (least, most, speed) = if closing < 0 { (-most, -least, -closing) } else { (least, most, closing) };
            if most < 0 || speed == 0 && least > 0 {
                return None;
            } else if speed > 0 {
                (first, last) = (first.max(Integer::div_ceil(&least, &speed)), last.min(most / speed));
            }
        }
        (closing != [0, 0] && first <= last)
            .then(|| (first as u64).saturating_mul(time)..=(last as u64 + 1).saturating_mul(time))
    }
}

impl Ash {
    /// Judges clusters that were linked through `window` generations, and keeps them.
    pub fn judge(&mut self, clusters: &Clusters, window: u64, lab: &mut Lab, limits: &Limits) -> Result<Verdict> {
        self.clusters.clear();
        let (mut longest_still, mut of_ships) = (1, 1u64);
        for (first, cells) in clusters.iter() {
            let Some(specimen) = lab.examine(cells, window.max(PATIENCE), limits)? else {
                return Ok(Verdict::Active);
            };
            match specimen.orbit.period() {
                period if specimen.orbit.moves() => {
                    of_ships = (of_ships / of_ships.gcd(&period)).saturating_mul(period)
                }
                period => longest_still = longest_still.max(period),
            }
            self.clusters.push(Placed { first, specimen });
        }
        if longest_still.max(of_ships) > window {
            return Ok(Verdict::NeedsWindow(longest_still.max(of_ships)));
        }
        let mut earliest = None;
        for ship in self.clusters.iter().filter(|cluster| cluster.specimen.orbit.moves()) {
            limits.check()?;
            earliest = self
                .clusters
                .iter()
                .filter_map(|other| ship.meeting(other))
                .chain(earliest)
                .min_by_key(|meeting| *meeting.start());
        }
        Ok(earliest.map_or(Verdict::Settled, Verdict::Meeting))
    }

    /// The cells of the clusters that `keep` accepts, each run alone to another generation.
    pub fn cells_at(&self, generation: u64, keep: impl Fn(&Specimen) -> bool) -> impl Iterator<Item = Point> {
        let (time, kept) = (
            generation as i64 - self.generation as i64,
            self.clusters.iter().filter(move |cluster| keep(&cluster.specimen)),
        );
        kept.flat_map(move |cluster| cluster.specimen.orbit.at(time).map(|cell| moved(cell, cluster.first)))
    }

    /// Whether both are the same clusters on the same courses.
    pub fn has_courses_of(&self, other: &Self) -> bool {
        let courses = |ash: &Self| -> BTreeSet<Vec<Point>> {
            let time = self.generation as i64 - ash.generation as i64;
            ash.clusters
                .iter()
                .map(|cluster| cluster.specimen.orbit.at(time).map(|cell| moved(cell, cluster.first)).collect())
                .collect()
        };
        courses(self) == courses(other)
    }

    /// Whether its parts move at different velocities, so that the whole never repeats.
    pub fn flies_apart(&self) -> bool {
        self.clusters.windows(2).any(|pair| {
            let [a, b] = [&pair[0].specimen.orbit, &pair[1].specimen.orbit];
            a.displacement.map(|at| at * b.period() as i64) != b.displacement.map(|at| at * a.period() as i64)
        })
    }
}
