//! The ships that escape from a pattern, by kind and direction.

use super::ash::Ash;
use crate::analysis::objects::object::Object;
use crate::analysis::objects::orbit::PeriodicCluster;
use crate::geometry::placing::{Placing, Pose};
use crate::geometry::{Area, Point, plus};
use crate::rule::Rule;
use serde::Serialize;
use std::cmp::Ordering;
use std::collections::BTreeMap;

/// The escaping ships of one kind that go one way.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct Ships {
    /// The kind of ship, and how many there are.
    #[serde(flatten)]
    pub object: Object,
    /// A point of the compass, with north up: `N`, `NE`, and for oblique ships `NNE` and the like.
    pub direction: &'static str,
    /// The steps that put each ship's apgcode where the ship would be at the start, had it always flown. There are none
    /// if the apgcode encodes no cells, or on a triangular grid.
    #[cfg_attr(target_family = "wasm", tsify(type = "string[]"))]
    pub placings: Vec<Placing>,
}

/// Lists the ships of an ash, with their placings at a generation that may be negative.
pub(crate) fn escaping_ships(ash: &Ash, generation: i64, rule: &Rule) -> Vec<Ships> {
    let time = generation - ash.generation as i64;
    let mut pending: Vec<(Point, &PeriodicCluster)> =
        ash.clusters.iter().filter(|placed| placed.moves()).map(|placed| (placed.origin, &*placed.cluster)).collect();
    let mut groups: BTreeMap<(&str, &'static str), (u64, Vec<Pose>)> = BTreeMap::new();
    while let Some((origin, ship)) = pending.pop() {
        if !ship.parts.is_empty() {
            pending.extend(ship.parts.iter().map(|(offset, part)| (plus(origin, *offset), &**part)));
            continue;
        }
        let (count, poses) = groups.entry((&ship.objects[0], direction(ship.orbit.displacement))).or_default();
        *count += 1;
        poses.extend(ship.turn_from_apgcode(rule).map(|(orientation, phase)| {
            let corner = plus(origin, Area::around(ship.orbit.cells_after(time).map(|cell| cell.0)).start);
            let phase = (phase as i64 + time).rem_euclid(ship.orbit.period() as i64) as u64;
            Pose::new([0, 1].map(|axis| &ash.origin[axis] + corner[axis]), orientation, phase)
        }));
    }
    let ships = |((apgcode, direction), (count, mut poses)): (_, (u64, Vec<Pose>))| {
        poses.sort_by(|a, b| (&a.y, &a.x).cmp(&(&b.y, &b.x)));
        Ships {
            object: Object::new(apgcode, count, rule),
            direction,
            placings: poses.iter().map(Pose::placing).collect(),
        }
    };
    groups.into_iter().map(ships).collect()
}

/// Returns the compass direction of a ship's displacement.
fn direction([dx, dy]: Point) -> &'static str {
    let [along_y, nearer_y, diagonal, nearer_x, along_x] = match [dx < 0, dy < 0] {
        [false, false] => ["S", "SSE", "SE", "ESE", "E"],
        [true, false] => ["S", "SSW", "SW", "WSW", "W"],
        [false, true] => ["N", "NNE", "NE", "ENE", "E"],
        [true, true] => ["N", "NNW", "NW", "WNW", "W"],
    };
    match dx.abs().cmp(&dy.abs()) {
        Ordering::Less if dx == 0 => along_y,
        Ordering::Less => nearer_y,
        Ordering::Equal => diagonal,
        Ordering::Greater if dy == 0 => along_x,
        Ordering::Greater => nearer_x,
    }
}
