//! What a pattern is.

use super::cycle::{Cycle, CycleSearch};
use super::emitter::find_emitter;
use super::future::{Future, FutureSearch, Question};
use super::growth::Growth;
use super::kind::Kind;
use super::lifespan::lifespan;
use super::names::name;
use super::phases::survey_phases;
use crate::engine::Settings;
use crate::error::{Error, Result, Stop};
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::serialize;
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Zero};
use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

/// What [`identify`] found. A field is `None` where it does not apply, where the rule or the grid
/// lacks the symmetry that it needs, or where the time ran out before it.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Identity {
    /// How the pattern behaves in the long run.
    pub kind: Kind,
    /// The generation from which that holds. It counts from 0, not from the start.
    #[serde(serialize_with = "serialize::optional_text")]
    pub since: Option<BigUint>,
    /// The least period. For linear growth, that of the gun or the puffer.
    #[serde(serialize_with = "serialize::optional_text")]
    pub period: Option<BigUint>,
    /// How far it moves right and down in a period.
    #[serde(flatten, serialize_with = "dx_and_dy")]
    pub displacement: Option<(BigInt, BigInt)>,
    /// The least time after which it is itself again, moved, rotated or reflected.
    #[serde(rename = "mod", serialize_with = "serialize::optional_text")]
    pub modulus: Option<BigUint>,
    /// As in `c/4 diagonal` or `(2,1)c/6`.
    pub speed: Option<String>,
    /// Its code, as Catagolue has it.
    pub apgcode: Option<String>,
    /// Its name, if it is a common object of B3/S23.
    pub name: Option<&'static str>,
    /// The mean number of cells that change in a generation.
    pub heat: Option<f64>,
    /// Among an oscillator's cells that ever live, the share that change.
    pub volatility: Option<f64>,
    /// For linear growth, the period of the population's pattern of gains.
    #[serde(serialize_with = "serialize::optional_text")]
    pub population_period: Option<BigUint>,
    /// Whether the kind is certain. Growth rests on evidence up to `checked_to`.
    pub proved: bool,
    /// The furthest generation that was looked at, if the kind is not proved.
    #[serde(serialize_with = "serialize::optional_text")]
    pub checked_to: Option<BigUint>,
    /// The generation that the pattern was given at.
    #[serde(serialize_with = "serialize::text")]
    pub start: BigUint,
    /// Why the kind is unknown, if it is.
    #[serde(skip)]
    pub stop: Option<Stop>,
}

fn dx_and_dy<S: Serializer>(displacement: &Option<(BigInt, BigInt)>, serializer: S) -> Result<S::Ok, S::Error> {
    let (dx, dy) = displacement.as_ref().map(|(dx, dy)| (dx.to_string(), dy.to_string())).unzip();
    let mut keys = serializer.serialize_struct("Displacement", 2)?;
    keys.serialize_field("dx", &dx)?;
    keys.serialize_field("dy", &dy)?;
    keys.end()
}

/// Finds what a pattern is, taking all of it as one object. Some patterns never show, so set a
/// timeout: when a limit is reached the kind is [`Kind::Unknown`].
pub fn identify(pattern: &Pattern, settings: &Settings, limits: &Limits) -> Result<Identity> {
    let settings = settings.resolved();
    let mut search = FutureSearch::new(pattern, Question::Identify, &settings)?;
    let future = search.run(limits);
    let checked_to = search.checked_to().clone();
    // What follows needs its memory.
    drop(search);

    let limits = limits.without_progress();
    // The answer is there, so details such as the heat get only part of the time that is left. A lifespan is
    // no detail: it is the generation from which the answer holds.
    let limits_of_details = limits.clone().with_timeout(limits.time_left() / 2);
    let mut identity = match future {
        Ok(Future::Repeats(cycle, mut search)) => of_cycle(&cycle, &mut search, &settings, &limits_of_details)?,
        Ok(Future::Grows(growth)) => of_growth(pattern, *growth, &settings, &limits_of_details)?,
        Ok(Future::Settles(ash, quiet_spans)) => {
            let lifespan = unless_cut_short(lifespan(pattern, &ash, &quiet_spans, &settings, &limits))?;
            let since = lifespan.map(|lifespan| pattern.generation() + lifespan);
            Identity { kind: Kind::Settles, since, proved: true, ..Identity::default() }
        }
        Err(Error::Stopped(stop)) => Identity { checked_to: Some(checked_to), stop: Some(stop), ..Identity::default() },
        Err(error) => return Err(error),
    };
    if let (Some(period), Some(displacement)) = (&identity.period, &identity.displacement)
        && pattern.rule().is_isotropic()
    {
        identity.speed = speed(period, displacement);
    }
    identity.start = pattern.generation().clone();
    identity.name = identity.apgcode.as_ref().and_then(|apgcode| name(apgcode, pattern.rule()));
    Ok(identity)
}

/// A detail that a limit cuts short is left out.
fn unless_cut_short<T>(outcome: Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(Error::Stopped(_) | Error::TooLarge(_)) => Ok(None),
        outcome => outcome.map(Some),
    }
}

/// Whether Catagolue would give it a code: all rotations and reflections of its lattice leave its rule as it is.
fn has_apgcode(pattern: &Pattern) -> bool {
    const SYMMETRIES_OF_A_HEXAGON: usize = 12;
    let rule = pattern.rule();
    pattern.grid().is_none()
        && !rule.has_b0()
        && (rule.is_isotropic() || rule.symmetries().len() == SYMMETRIES_OF_A_HEXAGON)
}

fn of_cycle(cycle: &Cycle, search: &mut CycleSearch, settings: &Settings, limits: &Limits) -> Result<Identity> {
    let first = &cycle.first;
    let has_apgcode = has_apgcode(first);
    let proved = Identity { since: Some(first.generation().clone()), proved: true, ..Identity::default() };
    if first.is_empty() {
        return Ok(Identity { kind: Kind::Dies, apgcode: has_apgcode.then(|| "xs0_0".into()), ..proved });
    }
    let kind = match cycle.period {
        _ if cycle.moves() => Kind::Spaceship,
        1 => Kind::StillLife,
        _ => Kind::Oscillator,
    };
    let has_modulus = has_apgcode && first.rule().is_isotropic();
    let modulus = if has_modulus { unless_cut_short(search.modulus(cycle, limits))? } else { None };
    let flashes = first.rule().alternates();
    let survey = if flashes { None } else { unless_cut_short(survey_phases(cycle, settings, limits))? };
    Ok(Identity {
        kind,
        period: Some(cycle.period.into()),
        displacement: Some(cycle.displacement.clone().into()),
        modulus: modulus.map(BigUint::from),
        heat: survey.as_ref().map(|survey| survey.heat),
        volatility: survey.as_ref().filter(|_| !cycle.moves()).map(|survey| survey.volatility),
        apgcode: survey.filter(|_| has_apgcode).map(|survey| survey.apgcode),
        ..proved
    })
}

fn of_growth(pattern: &Pattern, growth: Growth, settings: &Settings, limits: &Limits) -> Result<Identity> {
    let emitter = unless_cut_short(find_emitter(&growth, settings, limits))?.flatten();
    Ok(Identity {
        kind: Kind::LinearGrowth,
        since: Some(pattern.generation() + growth.since),
        period: emitter.as_ref().map(|emitter| emitter.period.into()),
        displacement: emitter.map(|emitter| emitter.displacement.map(BigInt::from).into()),
        apgcode: has_apgcode(pattern).then(|| growth.law.apgcode(&growth.populations)),
        population_period: Some(growth.law.period.into()),
        checked_to: Some(growth.checked_to),
        ..Identity::default()
    })
}

/// In lowest terms. `None` for what does not move.
fn speed(period: &BigUint, (dx, dy): &(BigInt, BigInt)) -> Option<String> {
    let long = dx.magnitude().max(dy.magnitude());
    let short = dx.magnitude().min(dy.magnitude());
    if long.is_zero() {
        return None;
    }
    let divisor = long.gcd(short).gcd(period);
    let [long, short, period] = [long, short, period].map(|number| number / &divisor);
    let factor = if long.is_one() { String::new() } else { long.to_string() };
    let fraction = if period.is_one() { "c".into() } else { format!("c/{period}") };
    Some(if short.is_zero() {
        format!("{factor}{fraction} orthogonal")
    } else if short == long {
        format!("{factor}{fraction} diagonal")
    } else {
        format!("({long},{short}){fraction}")
    })
}
