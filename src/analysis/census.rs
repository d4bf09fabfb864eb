//! What a pattern becomes.

use super::Kind;
use super::ash::Ash;
use super::lifespan::lifespan;
use super::names::{self, Object};
use super::race::{Finding, Question, Race};
use crate::collections::Set;
use crate::engine::Settings;
use crate::error::{Error, Result, Stop};
use crate::geometry::{Area, Point, Rect};
use crate::limits::Limits;
use crate::pattern::Pattern;
use num_bigint::BigUint;
use std::collections::BTreeMap;

/// What [`census`] found. Only a pattern that settles or dies has a lifespan and objects.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Census {
    /// [`Kind::Settles`], [`Kind::Dies`], a kind of growth, or [`Kind::Unknown`].
    pub kind: Kind,
    /// The number of generations after which it is just its final objects.
    pub lifespan: Option<BigUint>,
    /// The population then, ships included.
    pub population: Option<BigUint>,
    /// The final objects, ships included, the most common first.
    pub objects: Vec<Object>,
    /// The ships that escape.
    pub ships: Vec<Ships>,
    /// The box of all but the ships, at the end of the lifespan.
    pub bounding_box: Option<Rect>,
    /// The furthest generation that was looked at, if it did not settle or die.
    pub checked_to: Option<BigUint>,
    /// Why the kind is unknown, if it is.
    pub stop: Option<Stop>,
}

/// The escaping ships of one kind that go one way.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ships {
    /// What they are, and how many.
    pub object: Object,
    /// A point of the compass, with north up: `N`, `NE`, and for oblique ships `NNE` and the like.
    pub direction: &'static str,
}

/// Runs a pattern until it is proved to have settled, and counts what is left. Some patterns never
/// do, so set a timeout: when a limit is reached the kind is [`Kind::Unknown`].
pub fn census(pattern: &Pattern, settings: &Settings, limits: &Limits) -> Result<Census> {
    let settings = settings.resolved();
    let mut checked_to = pattern.generation().clone();
    let finding = Race::new(pattern, Question::WhatDoesItBecome, &settings).and_then(|mut race| {
        let finding = race.run(limits);
        checked_to = race.checked_to;
        finding
    });
    let census = finding.and_then(|finding| match finding {
        Finding::Ash(ash, lulls) => {
            Ok(count(pattern, &ash, lifespan(pattern, &ash, &lulls, &settings, &limits.without_progress())?))
        }
        Finding::Growth(growth) => {
            let kind = if growth.law.degree == 1 { Kind::LinearGrowth } else { Kind::QuadraticGrowth };
            Ok(Census { kind, checked_to: Some(growth.checked_to), ..Census::default() })
        }
        Finding::Cycle(..) => unreachable!("a census does not look for cycles"),
    });
    match census {
        Err(Error::Stopped(stop)) => Ok(Census { checked_to: Some(checked_to), stop: Some(stop), ..Census::default() }),
        other => other,
    }
}

fn count(pattern: &Pattern, ash: &Ash, lifespan: u64) -> Census {
    let (mut objects, mut ships) = (BTreeMap::new(), BTreeMap::new());
    for (specimen, code) in
        ash.clusters.iter().flat_map(|cluster| cluster.specimen.objects.iter().map(|code| (&cluster.specimen, &**code)))
    {
        *objects.entry(code).or_default() += 1;
        if specimen.orbit.moves() {
            *ships.entry((code, direction(specimen.orbit.displacement))).or_default() += 1;
        }
    }
    let object = |code: &str, count: u64| Object::new(code, count, pattern.rule());
    Census {
        kind: if ash.clusters.is_empty() { Kind::Dies } else { Kind::Settles },
        lifespan: Some(lifespan.into()),
        population: Some(ash.cells_at(lifespan, |_| true).collect::<Set<Point>>().len().into()),
        objects: names::ranked(objects.into_iter().map(|(code, count)| object(code, count))),
        ships: ships
            .into_iter()
            .map(|((code, direction), count)| Ships { object: object(code, count), direction })
            .collect(),
        bounding_box: Area::around(ash.cells_at(lifespan, |specimen| !specimen.orbit.moves())).to_rect(),
        ..Census::default()
    }
}

fn direction([dx, dy]: Point) -> &'static str {
    // By quadrant: along y, nearer to y, diagonal, nearer to x, along x.
    const POINTS: [[&str; 5]; 4] = [
        ["S", "SSE", "SE", "ESE", "E"],
        ["S", "SSW", "SW", "WSW", "W"],
        ["N", "NNE", "NE", "ENE", "E"],
        ["N", "NNW", "NW", "WNW", "W"],
    ];
    let slant = usize::from(dx != 0)
        + usize::from(dx.abs() >= dy.abs())
        + usize::from(dx.abs() > dy.abs())
        + usize::from(dy == 0);
    POINTS[usize::from(dx < 0) + 2 * usize::from(dy < 0)][slant]
}
