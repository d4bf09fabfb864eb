//! Collision detection: finds when any of many boxes that move together first overlaps any of many stationary boxes.
//!
//! Each set of boxes is split recursively into *groups*, which form a bounding volume hierarchy. A pair of groups is
//! skipped if their bounding boxes never overlap, or overlap too late, or if they lie in different *lanes*: lines in
//! the direction of the motion. So the cost grows with the number of boxes, not with the number of pairs.

use crate::error::Stop;
use crate::geometry::{Area, Point};
use crate::limits::Limits;
use num_integer::Integer;
use std::ops::RangeInclusive;

/// A group of up to so many boxes is not halved. That covers a soup's ash.
const SMALL_GROUP: usize = 16;

/// The numbers of the steps from now at which two boxes overlap.
type Steps = RangeInclusive<i64>;

/// A node of the bounding volume hierarchy.
struct Group<'a> {
    bounds: Area,
    /// The least and the greatest lane of any corner. A point's lane is its cross product with the step.
    lanes: [i128; 2],
    parts: Parts<'a>,
}

enum Parts<'a> {
    Boxes(&'a [Area]),
    Halves(Box<[Group<'a>; 2]>),
}

impl<'a> Group<'a> {
    fn of(boxes: &'a mut [Area], step: Point) -> Self {
        let bounds = boxes.iter().copied().reduce(Area::union).unwrap_or(Area::EMPTY);
        let lane = |x: i64, y: i64| i128::from(x) * i128::from(step[1]) - i128::from(y) * i128::from(step[0]);
        let mut lanes = [i128::MAX, i128::MIN];
        for &Area { start: [left, top], end: [right, bottom] } in &*boxes {
            for corner in [lane(left, top), lane(right, top), lane(left, bottom), lane(right, bottom)] {
                lanes = [lanes[0].min(corner), lanes[1].max(corner)];
            }
        }
        if boxes.len() <= SMALL_GROUP {
            return Self { bounds, lanes, parts: Parts::Boxes(boxes) };
        }
        let longer_axis = usize::from(bounds.size()[1] > bounds.size()[0]);
        let middle = boxes.len() / 2;
        boxes.select_nth_unstable_by_key(middle, |area| area.start[longer_axis]);
        let halves = <[_; 2]>::from(boxes.split_at_mut(middle)).map(|half| Self::of(half, step));
        Self { bounds, lanes, parts: Parts::Halves(Box::new(halves)) }
    }

    fn size(&self) -> i64 {
        self.bounds.size().into_iter().max().unwrap_or_default()
    }
}

/// Returns the steps of the earliest overlap, when the `moving` boxes advance by `step` at a time. Returns `None` if
/// they never overlap a `standing` box, or if `step` is zero.
pub(crate) fn first_overlap(
    mut moving: Vec<Area>,
    mut standing: Vec<Area>,
    step: Point,
    limits: &Limits,
) -> Result<Option<Steps>, Stop> {
    let mut search = Search { step, first: None, limits };
    if step != [0, 0] {
        search.compare(&Group::of(&mut moving, step), &Group::of(&mut standing, step))?;
    }
    Ok(search.first)
}

/// A branch-and-bound search for the earliest overlap. `first` holds the earliest found so far.
struct Search<'a> {
    step: Point,
    first: Option<Steps>,
    limits: &'a Limits,
}

impl Search<'_> {
    /// Returns the overlap of two boxes, if it starts before the earliest found so far.
    fn earlier_overlap(&self, moving: Area, standing: Area) -> Option<Steps> {
        overlap(moving, standing, self.step)
            .filter(|steps| self.first.as_ref().is_none_or(|first| steps.start() < first.start()))
    }

    fn compare(&mut self, moving: &Group<'_>, standing: &Group<'_>) -> Result<(), Stop> {
        let shares_a_lane = moving.lanes[0] <= standing.lanes[1] && standing.lanes[0] <= moving.lanes[1];
        if !shares_a_lane || self.earlier_overlap(moving.bounds, standing.bounds).is_none() {
            return Ok(());
        }
        let mut pairs = match (&moving.parts, &standing.parts) {
            (Parts::Boxes(ours), Parts::Boxes(theirs)) => {
                for (&our, &their) in ours.iter().flat_map(|our| theirs.iter().map(move |their| (our, their))) {
                    self.first = self.earlier_overlap(our, their).or(self.first.take());
                }
                return Ok(());
            }
            (Parts::Halves(halves), Parts::Boxes(_)) => halves.each_ref().map(|half| (half, standing)),
            (Parts::Halves(halves), _) if moving.size() > standing.size() => {
                halves.each_ref().map(|half| (half, standing))
            }
            (_, Parts::Halves(halves)) => halves.each_ref().map(|half| (moving, half)),
        };
        self.limits.check()?;
        // The nearer pair goes first, since what it finds may dismiss the other.
        pairs.sort_by_key(|(ours, theirs)| overlap(ours.bounds, theirs.bounds, self.step).map(|steps| *steps.start()));
        pairs.into_iter().try_for_each(|(ours, theirs)| self.compare(ours, theirs))
    }
}

/// Returns the steps from now at which a moving box overlaps a stationary one, if there are any.
pub(crate) fn overlap(moving: Area, standing: Area, step: Point) -> Option<Steps> {
    let (mut first, mut last) = (0, i64::MAX);
    for (axis, step) in step.into_iter().enumerate() {
        // The boxes overlap on this axis while the distance moved is between `least` and `most`.
        let least = standing.start[axis] - moving.end[axis] + 1;
        let most = standing.end[axis] - moving.start[axis] - 1;
        let steps = steps_within(least..=most, step)?;
        first = first.max(*steps.start());
        last = last.min(*steps.end());
    }
    (first <= last).then_some(first..=last)
}

/// Returns the numbers of steps for which the distance moved is within `distances`. Returns `None` if the motion cannot
/// reach those distances from now on.
fn steps_within(distances: RangeInclusive<i64>, step: i64) -> Option<Steps> {
    let (least, most) = distances.into_inner();
    match step {
        0 => (least <= 0 && 0 <= most).then_some(0..=i64::MAX),
        1.. => (most >= 0).then(|| Integer::div_ceil(&least, &step)..=most / step),
        _ => (least <= 0).then(|| Integer::div_ceil(&-most, &-step)..=least / step),
    }
}

#[test]
fn it_finds_what_moving_every_box_step_by_step_finds() {
    let mut met = 0;
    for seed in 0..60 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let step = [rng.i64(-3..=3), rng.i64(1..=2)];
        let mut boxes = || -> Vec<Area> {
            let count = rng.usize(1..60);
            (0..count)
                .map(|_| Area::sized([rng.i64(-2000..2000), rng.i64(0..300)], [rng.i64(1..6), rng.i64(1..6)]))
                .collect()
        };
        let (moving, standing) = (boxes(), boxes());
        let overlaps_after = |&steps: &i64| {
            let mut moved = moving.iter().map(|area| area.moved(step.map(|at| at * steps)));
            moved.any(|ours| standing.iter().any(|&theirs| !ours.intersection(theirs).is_empty()))
        };
        let expected = (0..310).find(overlaps_after);
        let found = first_overlap(moving, standing, step, &Limits::default()).unwrap();
        assert_eq!(found.map(|steps| *steps.start()), expected, "seed {seed}");
        met += usize::from(expected.is_some());
    }
    assert!((10..55).contains(&met), "{met}");
}
