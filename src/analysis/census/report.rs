//! The `census` function, which lists the objects that a pattern settles into, and its report.

use super::ash::Ash;
use super::future::{Future, FutureSearch, Question};
use super::kind::Kind;
use super::lifespan::Replay;
use super::ships::{Ships, escaping_ships};
use super::small::{Settled, settle_small};
use crate::analysis::growth::output::{Output, ash_so_far};
use crate::analysis::objects::object::{Object, ranked_tally};
use crate::engine::Settings;
use crate::error::{Error, Result, Stop, unless_cut_short};
use crate::geometry::{Area, Point, Rect};
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::rule::Rule;
use num_bigint::BigUint;
use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};
use serde_with::{DisplayFromStr, serde_as};

use std::time::Duration;

/// What [`census`] found. Only a pattern that settles or dies has a lifespan and objects.
#[serde_as]
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct Census {
    /// [`Kind::Settles`], [`Kind::Dies`], a kind of growth, or [`Kind::Unknown`].
    pub kind: Kind,
    /// The number of generations from the start after which the pattern is just its final objects.
    #[serde_as(as = "Option<DisplayFromStr>")]
    pub lifespan: Option<BigUint>,
    /// The population at the end of the lifespan, ships included.
    #[serde_as(as = "Option<DisplayFromStr>")]
    pub population: Option<BigUint>,
    /// The final objects, ships included, the most common first.
    pub objects: Vec<Object>,
    /// The ships that escape.
    pub ships: Vec<Ships>,
    /// The box of all but the ships, at the end of the lifespan.
    pub bounding_box: Option<Rect>,
    /// The furthest generation that was examined, if the pattern did not settle or die.
    #[serde(flatten, serialize_with = "proved_and_checked_to")]
    #[cfg_attr(target_family = "wasm", tsify(type = "{ proved: boolean; checked_to: BigUint | null }"))]
    pub checked_to: Option<BigUint>,
    /// Why the kind is unknown, if it is.
    #[serde(rename = "complete", serialize_with = "crate::error::serialize_as_complete")]
    #[cfg_attr(target_family = "wasm", tsify(type = "boolean"))]
    pub stop: Option<Stop>,
    /// The generation that the pattern was given at.
    #[serde_as(as = "DisplayFromStr")]
    pub start: BigUint,
    /// The ash so far, if the pattern has not settled.
    pub partial: Option<PartialCensus>,
}

/// The ash so far, of a pattern that is still active. Later generations may change any of it.
#[serde_as]
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct PartialCensus {
    /// The generation of this census: where the growth becomes regular, or the furthest that the search reached.
    #[serde_as(as = "DisplayFromStr")]
    pub generation: BigUint,
    /// The objects that nothing active is near, ships included, the most common first.
    pub objects: Vec<Object>,
    /// The number of all other cells.
    #[serde_as(as = "DisplayFromStr")]
    pub active_population: BigUint,
    /// The number of generations in which the objects of `emits` are added once.
    #[serde_as(as = "Option<DisplayFromStr>")]
    pub period: Option<BigUint>,
    /// The objects that linear growth adds in each period from `generation` on.
    pub emits: Option<Vec<Object>>,
}

impl Census {
    /// The time that the front ends give [`census`] unless they are told otherwise. It is enough for the longest-lived
    /// known methuselahs.
    pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);
}

impl PartialCensus {
    fn of(state: &Pattern, settings: &Settings, limits: &Limits) -> Result<Self> {
        let (objects, active_cells) = ash_so_far(state, settings, limits)?;
        let generation = state.generation().clone();
        Ok(Self { generation, objects, active_population: active_cells.into(), period: None, emits: None })
    }
}

/// Serializes `checked_to` as two keys: itself, and `proved`, which is true if it is `None`.
fn proved_and_checked_to<S: Serializer>(checked_to: &Option<BigUint>, serializer: S) -> Result<S::Ok, S::Error> {
    let mut keys = serializer.serialize_struct("Evidence", 2)?;
    keys.serialize_field("proved", &checked_to.is_none())?;
    keys.serialize_field("checked_to", &checked_to.as_ref().map(ToString::to_string))?;
    keys.end()
}

/// Runs a pattern until it is proved to have settled, and counts what is left. Some patterns never
/// do, so set a timeout: when a limit is reached the kind is [`Kind::Unknown`].
pub fn census(pattern: &Pattern, settings: &Settings, limits: &Limits) -> Result<Census> {
    let mut checked_to = pattern.generation().clone();
    let census = match take_census(&pattern.without_marks()?, settings, limits, &mut checked_to) {
        Ok(census) => census,
        Err(error) => {
            Census { checked_to: Some(checked_to), stop: Some(error.stop().ok_or(error)?), ..Census::default() }
        }
    };
    Ok(Census { start: pattern.generation().clone(), ..census })
}

/// Does the work of [`census`], but returns a stop as an error. It updates `checked_to` even if it is stopped.
fn take_census(pattern: &Pattern, settings: &Settings, limits: &Limits, checked_to: &mut BigUint) -> Result<Census> {
    /// The time left is divided by this to get the time reserved for a partial census, in case the search fails.
    const PARTS_OF_TIME: u32 = 10;
    /// The time limit for a partial census. It is short because that is only part of the answer.
    const LONGEST_FOR_PARTIAL: Duration = Duration::from_secs(10);
    if let Some(Settled { ash, lifespan }) = settle_small(pattern, settings, &limits.without_progress())? {
        return Ok(count_objects(&ash, lifespan, pattern.rule()));
    }
    let settings = &settings.resolved();
    let mut search = FutureSearch::new(pattern, Question::Census, settings)?;
    let time_for_partial = (limits.time_left() / PARTS_OF_TIME).min(LONGEST_FOR_PARTIAL);
    let future = search.run_reserving(time_for_partial, limits);
    checked_to.clone_from(search.checked_to());
    let is_out_of_time = matches!(future, Err(Error::Stopped(Stop::Timeout))) && limits.check().is_ok();
    let latest = if is_out_of_time { search.latest_state()? } else { None };
    // Free the search's memory for the work below.
    drop(search);
    let limits = limits.without_progress();
    let limits_of_partial = limits.clone().with_timeout(LONGEST_FOR_PARTIAL);
    let partial_of = |state: Result<Pattern>| {
        unless_cut_short(state.and_then(|state| PartialCensus::of(&state, settings, &limits_of_partial)))
    };
    if let Some(latest) = latest {
        let (checked_to, partial) = (Some(checked_to.clone()), partial_of(Ok(latest))?);
        return Ok(Census { checked_to, stop: Some(Stop::Timeout), partial, ..Census::default() });
    }
    match future? {
        Future::Settles(ash, quiet_spans) => {
            let lifespan = Replay::new(pattern.rule(), settings)?.lifespan(pattern, &ash, &quiet_spans, &limits)?;
            Ok(count_objects(&ash, lifespan, pattern.rule()))
        }
        Future::Grows(growth) => {
            let mut partial =
                partial_of(growth.start.advanced_within(&growth.since.into(), settings, &limits_of_partial))?;
            if let Some(partial) = &mut partial {
                let Output { period, emits, .. } = Output::of(&growth, settings, &limits_of_partial)?;
                partial.period = emits.is_some().then(|| period.into());
                partial.emits = emits;
            }
            let kind = Kind::of_growth(growth.law.degree);
            Ok(Census { kind, checked_to: Some(growth.checked_to), partial, ..Census::default() })
        }
        Future::Repeats(..) => unreachable!("a census does not look for cycles"),
    }
}

/// Builds the census of a pattern that has settled into `ash`.
fn count_objects(ash: &Ash, lifespan: u64, rule: &Rule) -> Census {
    // Objects of different velocities may overlap at the lifespan, before they have come apart.
    let mut cells: Vec<Point> = ash.cells_at(lifespan).map(|(cell, _)| cell).collect();
    cells.sort_unstable();
    let population = cells.chunk_by(PartialEq::eq).count();
    Census {
        kind: if ash.clusters.is_empty() { Kind::Dies } else { Kind::Settles },
        lifespan: Some(lifespan.into()),
        population: Some(population.into()),
        objects: ranked_tally(&ash.tally(), rule),
        ships: escaping_ships(ash, 0, rule),
        bounding_box: Area::around(ash.stationary_cells_at(lifespan).map(|(cell, _)| cell))
            .to_rect()
            .map(|bounds| bounds.moved(&ash.origin)),
        ..Census::default()
    }
}
