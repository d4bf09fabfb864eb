//! Enumerates the distinct ways in which objects that come from infinity can meet.
//!
//! ~~~text
//! time   ... -2  -1   0   1   2  ...  delay
//! first  -------------+
//! second -------------+=======+==========     The first clash of any objects is at time 0. Each further object *arrives*
//! third  ---------------------+               at its own first clash with the reaction of those before it.
//! ~~~
//!
//! Three objects may also clash where no two of them do. So two that only *brush* at time 0, by influencing a common cell,
//! are kept for a third to arrive at that cell. Two meetings are the same if their cells at time 0 are, in some orientation.

use super::lineup::Member;
use super::track::{Course, Physics, Surroundings, Track, cells_at, least};
use crate::collections::{Map, Set};
use crate::engine::{Settings, map_on_all_cores};
use crate::error::{Error, Result, Stop};
use crate::geometry::{CellList, Point, minus};
use crate::limits::Limits;
use crate::memory::{Capped, Claim};
use std::sync::Arc;

/// The most ways that are tried. They take 5 GB to list, and a core takes about an hour to run them.
const MOST_WAYS: u64 = 1 << 26;

/// Some objects that have met, as the last to arrive and the meeting of those before it.
pub(super) struct Meeting {
    before: Option<Arc<Self>>,
    track: Track,
    /// The number of the object that the track is of.
    member: u8,
    /// The number of the track's course among that object's.
    course: u8,
    arrival: u32,
    is_only_a_brush: bool,
}

impl Meeting {
    /// Makes the meeting of one object, for others to arrive at.
    pub fn of(track: Track, member: usize) -> Self {
        Self { before: None, track, member: member as u8, course: 0, arrival: 0, is_only_a_brush: false }
    }

    fn latest_first(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |meeting| meeting.before.as_deref())
    }

    /// Returns the tracks in the order of their objects' numbers.
    pub fn tracks(&self) -> Vec<Track> {
        let mut all: Vec<&Self> = self.latest_first().collect();
        all.sort_by_key(|meeting| meeting.member);
        all.into_iter().map(|meeting| meeting.track.clone()).collect()
    }

    /// Returns whether the last object arrives together with the one before. Only then can another order give the meeting too.
    fn is_tied(&self) -> bool {
        self.before.as_ref().is_some_and(|before| before.arrival == self.arrival)
    }

    fn key(&self, physics: &Physics) -> CellList {
        least(physics.shapes(&cells_at(&self.tracks(), 0), &physics.symmetries))
    }
}

/// What is to meet, and by when.
pub(super) struct Enumeration<'a> {
    pub members: &'a [Member],
    pub physics: &'a Physics,
    /// The latest time at which an object may arrive.
    pub delay: u32,
}

impl Enumeration<'_> {
    /// Returns each distinct meeting of all the objects once, with the claim on their memory.
    pub fn all(&self, settings: &Settings, limits: &Limits) -> Result<(Vec<Meeting>, Claim)> {
        let alone = |member: usize| {
            let course = &self.members[member].courses[0];
            (0..course.period()).map(move |age| Meeting::of(Track::of(course, age), member))
        };
        let mut meetings: Vec<Meeting> = self.unused(&[]).flat_map(alone).collect();
        let mut claim = settings.claim();
        for placed in 1..self.members.len() {
            let parents: Vec<Arc<Meeting>> = meetings.into_iter().map(Arc::new).collect();
            if placed > 1 {
                self.check_size(&parents, self.members.len() - placed, limits)?;
            }
            let job = |_, parent, _: &Settings, limits: &Limits, is_full: bool| match is_full {
                true => Err(Stop::Memory.into()),
                false => self.children(parent, limits),
            };
            let bytes = |children: &Vec<Meeting>| 2 * size_of_val(&children[..]) as u64;
            let children = map_on_all_cores(parents.iter(), || job, bytes, settings, &limits.without_progress())?;
            claim.raise_to(claim.bytes() as usize + children.iter().map(bytes).sum::<u64>() as usize)?;
            meetings = children.into_iter().flatten().collect();
            // Of equal meetings, the one with the first orientation of the last object is kept.
            meetings.sort_by_key(|meeting| meeting.course);
            meetings = self.distinct(meetings, Meeting::is_tied, settings.claim(), limits)?;
        }
        Ok((meetings, claim))
    }

    /// Lists the numbers of the objects that are not `used`, but only the first of several copies.
    fn unused<'a>(&'a self, used: &'a [usize]) -> impl Iterator<Item = usize> + 'a {
        let free = move |end: usize| (0..end).filter(move |member| !used.contains(member));
        let is_copy = |ours: usize, theirs: usize| self.members[ours].is_copy_of(&self.members[theirs], self.physics);
        free(self.members.len()).filter(move |&member| !free(member).any(|earlier| is_copy(member, earlier)))
    }

    /// Refuses at once if a sample of the `parents` shows that the `missing` objects would give too many ways.
    fn check_size(&self, parents: &[Arc<Meeting>], missing: usize, limits: &Limits) -> Result<()> {
        /// The parents that are sampled, which takes milliseconds and is right within a factor of about two.
        const SAMPLE: usize = 16;
        let met: Vec<&Arc<Meeting>> = parents.iter().filter(|parent| !parent.is_only_a_brush).collect();
        let sample = met.iter().step_by(met.len().div_ceil(SAMPLE).max(1));
        let counts = sample.map(|parent| Ok(self.children(parent, limits)?.len())).collect::<Result<Vec<_>>>()?;
        let children = counts.iter().sum::<usize>() as f64 / counts.len().max(1) as f64;
        // Each further object has only the time after the one before it, as if they were sorted.
        let ways = (1..=missing).fold(met.len() as f64, |ways, number| ways * children / number as f64);
        if ways > MOST_WAYS as f64 {
            let advice = "at most 2^26 can be tried; shorten the delay, or leave an object out";
            return Err(Error::TooLarge(format!("the objects can meet in about {ways:.0e} ways, and {advice}")));
        }
        Ok(())
    }

    /// Drops each meeting that `may_repeat` an earlier one, and does.
    fn distinct(
        &self,
        all: Vec<Meeting>,
        may_repeat: fn(&Meeting) -> bool,
        claim: Claim,
        limits: &Limits,
    ) -> Result<Vec<Meeting>> {
        let (mut seen, mut kept) = (Capped::<Set<CellList>>::new(claim), Vec::with_capacity(all.len()));
        for meeting in all {
            if may_repeat(&meeting) {
                limits.check()?;
                let key = meeting.key(self.physics);
                if seen.contains(&key) {
                    continue;
                }
                seen.claim_for_item(CellList::bytes_for(key.len()))?;
                seen.with_room(1)?.insert(key);
            }
            kept.push(meeting);
        }
        Ok(kept)
    }

    /// Returns the meetings with one more object. Only tied ones may repeat.
    fn children(&self, parent: &Arc<Meeting>, limits: &Limits) -> Result<Vec<Meeting>> {
        let used: Vec<usize> = parent.latest_first().map(|meeting| meeting.member.into()).collect();
        let is_alone = used.len() == 1;
        // The first two can be taken in either order.
        let members = self.unused(&used).filter(|&member| !is_alone || member > used[0]);
        let courses: Vec<_> = members
            .flat_map(|member| (0..).zip(&self.members[member].courses).map(move |it| (member as u8, it.0, it.1)))
            .collect();
        let last = if is_alone || parent.is_only_a_brush { 0 } else { self.delay };
        let children =
            parent.with_arrivals(&courses, last, is_alone && self.members.len() > 2, self.physics, limits)?;
        let cells = cells_at(&parent.tracks(), 0);
        let own_shape = self.physics.shape(&cells);
        let is_symmetric = self.physics.shapes(&cells, &self.physics.symmetries[1..]).any(|shape| shape == own_shape);
        if is_symmetric {
            self.distinct(children, |it| !it.is_tied(), Claim::unlimited(), limits)
        } else {
            Ok(children)
        }
    }
}

impl Meeting {
    /// Returns this meeting with each track that arrives after its last one, up to the time `last`. Each of the `courses` comes
    /// with its object's number and its own. With `may_brush`, the tracks that only brush this meeting are listed too.
    pub fn with_arrivals(
        self: &Arc<Self>,
        courses: &[(u8, u8, &Arc<Course>)],
        last: u32,
        may_brush: bool,
        physics: &Physics,
        limits: &Limits,
    ) -> Result<Vec<Self>> {
        let (tracks, mut meetings) = (self.tracks(), Vec::new());
        // The tracks that have clashed with the reaction, each as its course, its phase at time 0 and its offset then.
        let mut clashed = Set::<(usize, i64, Point)>::default();
        let mut cells = cells_at(&tracks, 0);
        for time in 0..=last {
            let ours = self.surroundings(&cells, &tracks, physics)?;
            for (number, &(member, course_number, course)) in courses.iter().enumerate() {
                for (phase, theirs) in (0..).zip(&course.phases) {
                    limits.check()?;
                    for (offset, is_only_a_brush) in physics.contacts(&ours, &theirs.surroundings, may_brush) {
                        let track = Track { offset, ..Track::of(course, phase - i64::from(time)) };
                        let is_first =
                            last == 0 || clashed.insert((number, track.age.rem_euclid(course.period()), track.at(0).1));
                        if is_first
                            && time >= self.arrival
                            && !physics.has_clashed(&track, &tracks, i64::from(time.min(1)) - 1)
                        {
                            let before = Some(self.clone());
                            meetings.push(Self {
                                before,
                                track,
                                member,
                                course: course_number,
                                arrival: time,
                                is_only_a_brush,
                            });
                        }
                    }
                }
            }
            if time < last {
                cells = physics.influence.next(&cells);
            }
        }
        Ok(meetings)
    }

    /// Returns the cells at which another object can clash with the `cells` of this meeting's reaction.
    fn surroundings(&self, cells: &CellList, tracks: &[Track], physics: &Physics) -> Result<Surroundings> {
        let mut shares: Map<Point, _> = physics.influence.of(cells, Claim::unlimited())?.into_parts().0;
        if self.is_only_a_brush {
            let influences = |track: &Track, cell: Point| {
                let (phase, offset) = track.at(0);
                phase.shares.contains_key(&minus(cell, offset))
            };
            shares.retain(|&cell, _| tracks.iter().all(|track| influences(track, cell)));
        }
        Ok(physics.surroundings(&shares))
    }
}
