//! Periodic objects that fly alone, and the times at which they would act on each other.
//!
//! Cells *clash* in a generation if the next one is not just what each group would become alone. That follows from their
//! [`Share`]s, which are what each contributes to the next state of a cell.

use crate::analysis::census::meetings::overlap;
use crate::analysis::objects::clusters::link_distance;
use crate::analysis::objects::influence::Influence;
use crate::analysis::objects::orbit::Orbit;
use crate::collections::Map;
use crate::engine::Settings;
use crate::error::Result;
use crate::geometry::{Area, CellList, Orientation, Point, minus, plus};
use crate::memory::Claim;
use crate::rule::{Rule, Share};
use num_integer::Integer;
use std::sync::Arc;

/// The cells that some others influence, grouped by the sum of the shares that they get.
pub(super) struct Surroundings(Vec<Group>);

struct Group {
    share: Share,
    /// The state that the share gives a cell by itself.
    fate: u8,
    cells: Vec<Point>,
}

/// One generation of a [`Course`].
pub(super) struct Phase {
    pub cells: CellList,
    pub bounds: Area,
    pub shares: Map<Point, Share>,
    pub surroundings: Surroundings,
}

/// An object in one orientation, through one period.
pub(super) struct Course {
    pub phases: Vec<Phase>,
    pub displacement: Point,
    /// The box of all its phases.
    swept: Area,
    _claim: Claim,
}

/// A course at a place and a time. At time 0 it is `age` generations on from its first phase, and moved by `offset`.
#[derive(Clone)]
pub(super) struct Track {
    pub course: Arc<Course>,
    pub age: i64,
    pub offset: Point,
}

/// The rule, with what is needed to tell whether cells clash under it.
pub(super) struct Physics {
    pub rule: Rule,
    pub symmetries: Vec<Orientation>,
    pub influence: Influence,
}

impl Course {
    pub fn period(&self) -> i64 {
        self.phases.len() as i64
    }

    pub fn has_velocity_of(&self, other: &Self) -> bool {
        self.displacement.map(|at| at * other.period()) == other.displacement.map(|at| at * self.period())
    }
}

impl Track {
    /// Returns the track that is in the phase `age` of a course at time 0, where the course itself lies.
    pub fn of(course: &Arc<Course>, age: i64) -> Self {
        Self { course: course.clone(), age, offset: [0, 0] }
    }

    /// Returns the phase at any time, and how far it is moved then.
    pub fn at(&self, time: i64) -> (&Phase, Point) {
        let (periods, phase) = (self.age + time).div_mod_floor(&self.course.period());
        (&self.course.phases[phase as usize], plus(self.offset, self.course.displacement.map(|at| at * periods)))
    }

    pub fn bounds_at(&self, time: i64) -> Area {
        let (phase, offset) = self.at(time);
        phase.bounds.moved(offset)
    }

    pub fn cells_at(&self, time: i64) -> CellList {
        let (phase, offset) = self.at(time);
        phase.cells.mapped(|cell| plus(cell, offset))
    }

    /// Returns the same object as it is seen from `time`, which becomes its time 0.
    pub fn seen_from(&self, time: i64) -> Self {
        Self { age: self.age + time, ..self.clone() }
    }

    /// Lists, from the latest, times up to `last` that include all at which the boxes of two tracks are within `distance`. For
    /// two of one velocity those are one common period, which shows all that they ever do.
    pub fn times_near(&self, other: &Self, distance: i64, last: i64) -> impl Iterator<Item = i64> + use<> {
        let lap = self.course.period().lcm(&other.course.period());
        let swept = |track: &Self| {
            let [first, latest] = [last - lap + 1, last].map(|time| track.course.swept.moved(track.at(time).1));
            first.union(latest)
        };
        let drift = |track: &Self| track.course.displacement.map(|at| at * (lap / track.course.period()));
        let step = minus(drift(other), drift(self));
        let laps = overlap(swept(self).grown(distance), swept(other), step);
        let laps = laps.map_or(0..0, |laps| *laps.start()..if step == [0, 0] { 1 } else { laps.end() + 1 });
        (laps.start * lap..laps.end * lap).map(move |ago| last - ago)
    }
}

/// Returns the cells of all tracks at one time.
pub(super) fn cells_at(tracks: &[Track], time: i64) -> CellList {
    let mut cells = CellList::default();
    tracks.iter().for_each(|track| cells.append(track.cells_at(time)));
    cells
}

impl Physics {
    pub fn new(rule: &Rule) -> Self {
        Self { rule: rule.clone(), symmetries: rule.symmetries(), influence: Influence::new(rule) }
    }

    /// Returns the course of an `orbit` that is turned about the cell (0, 0).
    pub fn course(&self, orbit: &Orbit, turn: Orientation, settings: &Settings) -> Result<Arc<Course>> {
        let (mut phases, mut claim) = (Vec::new(), settings.claim());
        for cells in orbit.phases.iter().map(|phase| phase.mapped(|cell| turn.apply(cell))) {
            let (shares, shares_claim) = self.influence.of(&cells, settings.claim())?.into_parts();
            // The surroundings take about as much as the shares.
            let bytes = size_of::<Phase>() + CellList::bytes_for(cells.len()) + 2 * shares_claim.bytes() as usize;
            claim.raise_to(claim.bytes() as usize + bytes)?;
            let (bounds, surroundings) = (Area::around(cells.cells.iter().copied()), self.surroundings(&shares));
            phases.push(Phase { cells, bounds, shares, surroundings });
        }
        let swept = phases.iter().map(|phase| phase.bounds).reduce(Area::union).expect("a period has a phase");
        Ok(Arc::new(Course { phases, displacement: turn.apply(orbit.displacement), swept, _claim: claim }))
    }

    pub fn surroundings<'a>(&self, shares: impl IntoIterator<Item = (&'a Point, &'a Share)>) -> Surroundings {
        let mut groups = Map::<Share, Vec<Point>>::default();
        shares.into_iter().for_each(|(&cell, &share)| groups.entry(share).or_default().push(cell));
        let group = |(share, cells)| Group { share, fate: self.influence.transition.fate(share), cells };
        Surroundings(groups.into_iter().map(group).collect())
    }

    /// Returns whether two sums of shares clash, given the state that each gives its cell alone.
    fn do_shares_clash(&self, [ours, theirs]: [(Share, u8); 2]) -> bool {
        let transition = &self.influence.transition;
        // Objects that overlap have clashed before, and the sum of their shares would mean nothing.
        let overlap = ours.1 != 0 && theirs.1 != 0 || transition.have_a_cell_in_common(ours.0, theirs.0);
        overlap || transition.fate(ours.0 + theirs.0) != ours.1.max(theirs.1)
    }

    /// Returns, in order, the offsets of `theirs` at which it clashes with `ours`. With `may_brush`, those at which the two
    /// only influence a common cell are listed too, and each offset comes with whether it is one of those.
    pub fn contacts(&self, ours: &Surroundings, theirs: &Surroundings, may_brush: bool) -> Vec<(Point, bool)> {
        let mut offsets = Map::<Point, bool>::default();
        for (ours, theirs) in ours.0.iter().flat_map(|ours| theirs.0.iter().map(move |theirs| (ours, theirs))) {
            let is_clash = self.do_shares_clash([(ours.share, ours.fate), (theirs.share, theirs.fate)]);
            for &our in ours.cells.iter().filter(|_| is_clash || may_brush) {
                let all = theirs.cells.iter().map(|&their| minus(our, their));
                all.filter(|&it| self.rule.anchor(it) == it)
                    .for_each(|it| *offsets.entry(it).or_insert(true) &= !is_clash);
            }
        }
        let mut offsets: Vec<_> = offsets.into_iter().collect();
        offsets.sort_unstable();
        offsets
    }

    /// Returns whether a track clashes at any time up to `last` with one of the `others`, or with all of them together.
    pub fn has_clashed(&self, track: &Track, others: &[Track], last: i64) -> bool {
        let distance = link_distance(&self.rule);
        others.iter().any(|other| {
            let is_near =
                |&time: &i64| !track.bounds_at(time).grown(distance).intersection(other.bounds_at(time)).is_empty();
            track.times_near(other, distance, last).filter(is_near).any(|time| self.clashes_at(track, others, time))
        })
    }

    fn clashes_at(&self, track: &Track, others: &[Track], time: i64) -> bool {
        let (phase, offset) = track.at(time);
        let others: Vec<(&Phase, Point)> = others.iter().map(|other| other.at(time)).collect();
        phase.surroundings.0.iter().any(|Group { share, fate, cells }| {
            let clashes =
                |theirs| self.do_shares_clash([(*share, *fate), (theirs, self.influence.transition.fate(theirs))]);
            cells.iter().any(|&cell| {
                let shares = others.iter().filter_map(|(other, by)| other.shares.get(&minus(plus(cell, offset), *by)));
                let mut total = 0;
                shares.into_iter().any(|&theirs| {
                    total += theirs;
                    clashes(theirs) || total != theirs && clashes(total)
                })
            })
        })
    }

    /// Returns the cells in reading order, relative to the anchor of the first, so that translated copies compare equal.
    pub fn shape(&self, cells: &CellList) -> CellList {
        let sorted = cells.in_reading_order();
        sorted.seen_from(self.rule.anchor(sorted.cells[0]))
    }

    /// Lists the [`shape`](Self::shape) of some cells under each of some turns.
    pub fn shapes<'a>(&'a self, cells: &'a CellList, turns: &'a [Orientation]) -> impl Iterator<Item = CellList> + 'a {
        turns.iter().map(|turn| self.shape(&cells.mapped(|cell| turn.apply(cell))))
    }
}

/// Returns the least of some shapes, which stands for all of them.
pub(super) fn least(shapes: impl Iterator<Item = CellList>) -> CellList {
    shapes.min_by(|a, b| (&a.cells, &a.states).cmp(&(&b.cells, &b.states))).expect("there is a shape")
}
