//! The objects that are to collide, and how a collision of them is given back: shortly before they meet, with the first as it
//! was given.

use super::track::{Course, Physics, Track, cells_at};
use crate::analysis::census::short_cycle::orbit_of;
use crate::analysis::objects::clusters::link_distance;
use crate::collections::Map;
use crate::engine::Settings;
use crate::error::{Error, Result};
use crate::geometry::placing::Pose;
use crate::geometry::{Area, CellList, Motion, Orientation, minus};
use crate::limits::Limits;
use crate::memory::Capped;
use crate::pattern::Pattern;
use std::sync::Arc;

/// One of the objects, with its corner at about (0, 0).
pub(super) struct Member {
    /// The course in each distinct orientation. The first is that of the object as it was given.
    pub courses: Vec<Arc<Course>>,
    /// The orientation and the phase that give each of the object's shapes.
    poses: Capped<Map<CellList, (Orientation, u64)>>,
}

impl Member {
    /// `number` counts from 0, and names the object in the error if it is not periodic.
    pub fn new(
        pattern: &Pattern,
        number: usize,
        physics: &Physics,
        settings: &Settings,
        limits: &Limits,
    ) -> Result<Self> {
        let Some(orbit) = orbit_of(&pattern.moved_to_origin()?.0, settings, limits)? else {
            let which = ["the first pattern", "the second pattern"]
                .get(number)
                .map_or(format!("pattern {}", number + 1), |&it| it.into());
            return Err(Error::Invalid(format!(
                "{which} is no still life, oscillator or ship with a period of up to 2^14"
            )));
        };
        let mut member = Self { courses: Vec::new(), poses: Capped::new(settings.claim()) };
        for &turn in &physics.symmetries {
            limits.check()?;
            // Another orientation may be this one in another phase.
            if member.poses.contains_key(&physics.shape(&orbit.phases[0].mapped(|cell| turn.apply(cell)))) {
                continue;
            }
            let course = physics.course(&orbit, turn, settings)?;
            for (number, phase) in (0..).zip(&course.phases) {
                member.poses.claim_for_item(CellList::bytes_for(phase.cells.len()))?;
                member.poses.with_room(1)?.insert(physics.shape(&phase.cells), (turn, number));
            }
            member.courses.push(course);
        }
        Ok(member)
    }

    /// Returns the orientation and the phase in which the object has these cells, if it ever has them.
    pub fn pose_of(&self, cells: &CellList, physics: &Physics) -> Option<(Orientation, u64)> {
        self.poses.get(&physics.shape(cells)).copied()
    }

    pub fn is_copy_of(&self, other: &Self, physics: &Physics) -> bool {
        other.pose_of(&self.courses[0].phases[0].cells, physics).is_some()
    }
}

/// The objects of one collision, which first meet at time 0 or later.
pub(super) struct Lineup<'a> {
    tracks: Vec<Track>,
    members: Vec<&'a Member>,
    /// The time at which the collision is shown, and the motion that makes the first object then lie as it was given.
    start: i64,
    motion: Motion,
}

impl<'a> Lineup<'a> {
    /// Lines up a track for each of the `members`.
    pub fn new(tracks: Vec<Track>, members: Vec<&'a Member>, physics: &Physics) -> Self {
        let (first, distance) = (&tracks[0], link_distance(&physics.rule));
        let (turn, phase) = members[0].pose_of(&first.at(0).0.cells, physics).expect("the track is of that object");
        let are_apart = |&time: &i64| {
            let is_clear = |ours: &Track, theirs: &Track| {
                ours.course.has_velocity_of(&theirs.course)
                    || ours.bounds_at(time).grown(distance).intersection(theirs.bounds_at(time)).is_empty()
            };
            tracks.iter().enumerate().all(|(number, ours)| tracks[..number].iter().all(|theirs| is_clear(ours, theirs)))
        };
        let mut starts = (0..).map(|periods| -(phase as i64) - periods * first.course.period());
        let start = starts.find(are_apart).expect("objects of different velocities come apart");
        let orientation = turn.inverse();
        let corner = Area::around(first.cells_at(start).cells.into_iter().map(|cell| orientation.apply(cell))).start;
        let motion = Motion { orientation, offset: minus(members[0].courses[0].phases[0].bounds.start, corner) };
        Self { tracks, members, start, motion }
    }

    /// Returns the cells at the start, or so many generations earlier.
    pub fn cells(&self, earlier: u64) -> CellList {
        cells_at(&self.tracks, self.start - earlier as i64).mapped(|cell| self.motion.apply(cell))
    }

    /// Returns how many generations before the start all objects have been out of each other's reach for ever.
    pub fn generations_to_infinity(&self, physics: &Physics) -> u64 {
        let pairs = self
            .tracks
            .iter()
            .enumerate()
            .flat_map(|(number, ours)| self.tracks[..number].iter().map(move |it| (ours, it)));
        let earliest =
            pairs.filter_map(|(ours, theirs)| ours.times_near(theirs, link_distance(&physics.rule), self.start).last());
        (self.start - earliest.min().unwrap_or(self.start)) as u64 + 1
    }

    /// Returns where and how each object but the first lies at the start.
    pub fn poses(&self, physics: &Physics) -> impl Iterator<Item = Pose> {
        self.tracks.iter().zip(&self.members).skip(1).map(move |(track, member)| {
            let cells = track.cells_at(self.start).mapped(|cell| self.motion.apply(cell));
            let (orientation, phase) = member.pose_of(&cells, physics).expect("the track is of that object");
            Pose::new(Area::around(cells.cells).start, orientation, phase)
        })
    }
}
