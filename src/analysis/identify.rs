//! What a pattern is.

use super::cycle::{Cycle, CycleSearch};
use super::growth::engine_period;
use super::lab::Lab;
use super::lifespan::lifespan;
use super::phases::survey;
use super::race::{Finding, Growth, Question, Race};
use super::{Kind, names};
use crate::engine::Settings;
use crate::error::{Error, Result, Stop};
use crate::limits::Limits;
use crate::pattern::Pattern;
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Zero};

/// What [`identify`] found. A field is `None` where it does not apply, where the rule or the grid
/// lacks the symmetry that it needs, or where the time ran out before it.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Identity {
    /// How the pattern behaves in the long run.
    pub kind: Kind,
    /// The generation from which that holds.
    pub since: Option<BigUint>,
    /// The least period. For linear growth, that of the gun or the puffer.
    pub period: Option<BigUint>,
    /// How far it moves right and down in a period.
    pub displacement: Option<(BigInt, BigInt)>,
    /// The least time after which it is itself again, moved, rotated or reflected.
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
    pub population_period: Option<BigUint>,
    /// Whether the kind is certain. Growth rests on evidence up to `checked_to`.
    pub proved: bool,
    /// The furthest generation that was looked at, if the kind is not proved.
    pub checked_to: Option<BigUint>,
    /// Why the kind is unknown, if it is.
    pub stop: Option<Stop>,
}

/// Finds what a pattern is, taking all of it as one object. Some patterns never show, so set a
/// timeout: when a limit is reached the kind is [`Kind::Unknown`].
pub fn identify(pattern: &Pattern, settings: &Settings, limits: &Limits) -> Result<Identity> {
    let settings = settings.resolved();
    let mut race = Race::new(pattern, Question::WhatIsIt, &settings)?;
    let (finding, checked_to) = (race.run(limits), race.checked_to.clone());
    drop(race);
    let limits = limits.without_progress();
    // The answer is there, so the details that follow get only part of the time that is left.
    let details = limits.clone().with_timeout(limits.time_left() / 2);
    let mut identity = match finding {
        Ok(Finding::Cycle(cycle, mut search)) => periodic(&cycle, &mut search, &settings, &details)?,
        Ok(Finding::Growth(growth)) => growing(pattern, *growth, &settings, &details)?,
        Ok(Finding::Ash(ash, lulls)) => {
            let since = optional(lifespan(pattern, &ash, &lulls, &settings, &limits))?
                .map(|lifespan| pattern.generation() + lifespan);
            Identity { kind: Kind::Settles, since, proved: true, ..Identity::default() }
        }
        Err(Error::Stopped(stop)) => Identity { checked_to: Some(checked_to), stop: Some(stop), ..Identity::default() },
        Err(error) => return Err(error),
    };
    let is_isotropic = pattern.rule().is_isotropic();
    identity.speed = identity
        .period
        .as_ref()
        .zip(identity.displacement.as_ref())
        .filter(|_| is_isotropic)
        .and_then(|(period, by)| speed(period, by));
    identity.name = identity.apgcode.as_ref().and_then(|code| names::name(code, pattern.rule()));
    Ok(identity)
}

/// A detail that a limit cuts short is left out.
fn optional<T>(outcome: Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(Error::Stopped(_) | Error::TooLarge(_)) => Ok(None),
        other => other.map(Some),
    }
}

/// Whether codes and turned copies mean what they do in Life.
fn has_symmetries(pattern: &Pattern) -> bool {
    pattern.grid().is_none() && pattern.rule().is_isotropic() && !pattern.rule().has_b0()
}

fn periodic(cycle: &Cycle, search: &mut CycleSearch, settings: &Settings, limits: &Limits) -> Result<Identity> {
    let (first, is_symmetric) = (&cycle.first, has_symmetries(&cycle.first));
    let known = Identity { since: Some(first.generation().clone()), proved: true, ..Identity::default() };
    let kind = match cycle.period {
        _ if first.is_empty() => {
            return Ok(Identity { kind: Kind::Dies, apgcode: is_symmetric.then(|| "xs0_0".into()), ..known });
        }
        _ if !cycle.displacement.iter().all(Zero::is_zero) => Kind::Spaceship,
        1 => Kind::StillLife,
        _ => Kind::Oscillator,
    };
    let modulus = if is_symmetric { optional(search.modulus(cycle, limits))? } else { None };
    let survey = if first.rule().alternates() { None } else { optional(survey(cycle, settings, limits))? };
    Ok(Identity {
        kind,
        period: Some(cycle.period.into()),
        displacement: Some(cycle.displacement.clone().into()),
        modulus: modulus.map(BigUint::from),
        heat: survey.as_ref().map(|survey| survey.heat),
        volatility: survey.as_ref().filter(|_| kind != Kind::Spaceship).map(|survey| survey.volatility),
        apgcode: survey.filter(|_| is_symmetric).map(|survey| survey.apgcode),
        ..known
    })
}

fn growing(pattern: &Pattern, mut growth: Growth, settings: &Settings, limits: &Limits) -> Result<Identity> {
    let mut lab = Lab::new(pattern.rule(), settings)?;
    let mut seek = || -> Result<_> {
        // Debris may still be burning near the engine, though the population does not show it.
        for wait in [0, growth.series.len() as u64] {
            growth.field.advance(wait)?;
            if let Some(found) = engine_period(&mut growth.field, growth.law, &mut lab, limits)? {
                return Ok(Some(found));
            }
        }
        Ok(None)
    };
    let engine = optional(seek())?.flatten();
    Ok(Identity {
        kind: Kind::LinearGrowth,
        since: Some(pattern.generation() + growth.since),
        period: engine.map(|engine| engine.0.into()),
        displacement: engine.map(|(_, [dx, dy])| (dx.into(), dy.into())),
        apgcode: has_symmetries(pattern).then(|| growth.law.apgcode(&growth.series)),
        population_period: Some(growth.law.period.into()),
        checked_to: Some(growth.checked_to),
        ..Identity::default()
    })
}

fn speed(period: &BigUint, (dx, dy): &(BigInt, BigInt)) -> Option<String> {
    let (long, short) = (dx.magnitude().max(dy.magnitude()), dx.magnitude().min(dy.magnitude()));
    let divisor = long.gcd(short).gcd(period);
    let [long, short, period] = [long, short, period].map(|number| number / &divisor);
    let factor = if long.is_one() { String::new() } else { long.to_string() };
    let fraction = if period.is_one() { "c".into() } else { format!("c/{period}") };
    match &short {
        _ if long.is_zero() => None,
        short if short.is_zero() => Some(format!("{factor}{fraction} orthogonal")),
        short if *short == long => Some(format!("{factor}{fraction} diagonal")),
        short => Some(format!("({long},{short}){fraction}")),
    }
}
