//! What a pattern becomes.

use super::ash::Ash;
use super::future::{Future, FutureSearch, Question};
use super::kind::Kind;
use super::lifespan::lifespan;
use super::object::{Object, ranked};
use crate::collections::Set;
use crate::engine::Settings;
use crate::error::{Error, Result, Stop};
use crate::geometry::{Area, Point, Rect};
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::serialize;
use num_bigint::BigUint;
use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};
use std::cmp::Ordering;
use std::collections::BTreeMap;

/// What [`census`] found. Only a pattern that settles or dies has a lifespan and objects.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Census {
    /// [`Kind::Settles`], [`Kind::Dies`], a kind of growth, or [`Kind::Unknown`].
    pub kind: Kind,
    /// The number of generations from the start after which it is just its final objects.
    #[serde(serialize_with = "serialize::optional_text")]
    pub lifespan: Option<BigUint>,
    /// The population then, ships included.
    #[serde(serialize_with = "serialize::optional_text")]
    pub population: Option<BigUint>,
    /// The final objects, ships included, the most common first.
    pub objects: Vec<Object>,
    /// The ships that escape.
    pub ships: Vec<Ships>,
    /// The box of all but the ships, at the end of the lifespan.
    pub bounding_box: Option<Rect>,
    /// The furthest generation that was looked at, if it did not settle or die.
    #[serde(flatten, serialize_with = "proved_and_checked_to")]
    pub checked_to: Option<BigUint>,
    /// Why the kind is unknown, if it is.
    #[serde(rename = "complete", serialize_with = "serialize::is_none")]
    pub stop: Option<Stop>,
    /// The generation that the pattern was given at.
    #[serde(serialize_with = "serialize::text")]
    pub start: BigUint,
}

fn proved_and_checked_to<S: Serializer>(checked_to: &Option<BigUint>, serializer: S) -> Result<S::Ok, S::Error> {
    let mut keys = serializer.serialize_struct("Evidence", 2)?;
    keys.serialize_field("proved", &checked_to.is_none())?;
    keys.serialize_field("checked_to", &checked_to.as_ref().map(ToString::to_string))?;
    keys.end()
}

/// The escaping ships of one kind that go one way.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Ships {
    /// What they are, and how many.
    #[serde(flatten)]
    pub object: Object,
    /// A point of the compass, with north up: `N`, `NE`, and for oblique ships `NNE` and the like.
    pub direction: &'static str,
}

/// Runs a pattern until it is proved to have settled, and counts what is left. Some patterns never
/// do, so set a timeout: when a limit is reached the kind is [`Kind::Unknown`].
pub fn census(pattern: &Pattern, settings: &Settings, limits: &Limits) -> Result<Census> {
    let mut checked_to = pattern.generation().clone();
    let census = match take_census(pattern, &settings.resolved(), limits, &mut checked_to) {
        Err(Error::Stopped(stop)) => Census { checked_to: Some(checked_to), stop: Some(stop), ..Census::default() },
        outcome => outcome?,
    };
    Ok(Census { start: pattern.generation().clone(), ..census })
}

/// It sets `checked_to` even if it is stopped.
fn take_census(pattern: &Pattern, settings: &Settings, limits: &Limits, checked_to: &mut BigUint) -> Result<Census> {
    let mut search = FutureSearch::new(pattern, Question::Census, settings)?;
    let future = search.run(limits);
    checked_to.clone_from(search.checked_to());
    // What follows needs its memory.
    drop(search);
    match future? {
        Future::Settles(ash, quiet_spans) => {
            let lifespan = lifespan(pattern, &ash, &quiet_spans, settings, &limits.without_progress())?;
            Ok(count_objects(&ash, lifespan, pattern.rule()))
        }
        Future::Grows(growth) => {
            let kind = if growth.law.degree == 1 { Kind::LinearGrowth } else { Kind::QuadraticGrowth };
            Ok(Census { kind, checked_to: Some(growth.checked_to), ..Census::default() })
        }
        Future::Repeats(..) => unreachable!("a census does not look for cycles"),
    }
}

fn count_objects(ash: &Ash, lifespan: u64, rule: &Rule) -> Census {
    let mut counts: BTreeMap<&str, u64> = BTreeMap::new();
    let mut ship_counts: BTreeMap<(&str, &'static str), u64> = BTreeMap::new();
    for placed in &ash.clusters {
        for apgcode in &placed.cluster.objects {
            *counts.entry(apgcode).or_default() += 1;
            if placed.moves() {
                *ship_counts.entry((apgcode, direction(placed.cluster.orbit.displacement))).or_default() += 1;
            }
        }
    }
    let objects = counts.into_iter().map(|(apgcode, count)| Object::new(apgcode, count, rule));
    let ships = ship_counts
        .into_iter()
        .map(|((apgcode, direction), count)| Ships { object: Object::new(apgcode, count, rule), direction });
    Census {
        kind: if ash.clusters.is_empty() { Kind::Dies } else { Kind::Settles },
        lifespan: Some(lifespan.into()),
        population: Some(ash.cells_at(lifespan).map(|(cell, _)| cell).collect::<Set<Point>>().len().into()),
        objects: ranked(objects),
        ships: ships.collect(),
        bounding_box: Area::around(ash.stationary_cells_at(lifespan).map(|(cell, _)| cell)).to_rect(),
        ..Census::default()
    }
}

/// The point of the compass that a ship heads for.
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
