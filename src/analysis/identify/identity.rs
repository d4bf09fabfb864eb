//! The `identify` function, which classifies a pattern, and its report.

use super::infobox::{cells_at_full_period, rule_range, symmetry};
use super::phases::survey_phases;
use crate::analysis::census::future::{Future, FutureSearch, Question};
use crate::analysis::census::kind::Kind;
use crate::analysis::census::lifespan::Replay;
use crate::analysis::census::short_cycle::cycle_of_settled;
use crate::analysis::census::small::settle_small;
use crate::analysis::growth::formula::mean_leading;
use crate::analysis::growth::output::Output;
use crate::analysis::growth::search::Growth;
use crate::analysis::objects::apgcode::EMPTY_APGCODE;
use crate::analysis::objects::names::{name, name_of_builtin};
use crate::analysis::objects::object::Object;
use crate::analysis::period::cycle::{Cycle, CycleSearch};
use crate::analysis::soup::Symmetry;
use crate::engine::Settings;
use crate::error::{Result, Stop, unless_cut_short};
use crate::geometry::Rect;
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::rule::Rule;
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Zero};
use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};
use serde_with::{DisplayFromStr, serde_as};
use std::num::NonZeroU64;
use std::time::Duration;

/// What [`identify`] found. A field is `None` where it does not apply, where the rule or the grid
/// lacks the symmetry that it needs, or where the time ran out before it.
#[serde_as]
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct Identity {
    /// How the pattern behaves in the long run.
    pub kind: Kind,
    /// The absolute generation from which the pattern behaves as `kind` says. It is not relative to `start`.
    #[serde_as(as = "Option<DisplayFromStr>")]
    pub since: Option<BigUint>,
    /// The least period. For linear growth, this is the period of the gun or the puffer.
    #[serde_as(as = "Option<DisplayFromStr>")]
    pub period: Option<BigUint>,
    /// How far the pattern moves right and down in one period.
    #[serde(flatten, serialize_with = "dx_and_dy")]
    #[cfg_attr(target_family = "wasm", tsify(type = "{ dx: string | null; dy: string | null }"))]
    pub displacement: Option<(BigInt, BigInt)>,
    /// The pattern's mod: the fewest generations after which it reappears, possibly moved, rotated or reflected.
    #[serde(rename = "mod")]
    #[serde_as(as = "Option<DisplayFromStr>")]
    pub modulus: Option<BigUint>,
    /// The speed, written as in `c/4 diagonal` or `(2,1)c/6`.
    pub speed: Option<String>,
    /// The apgcode, which is Catagolue's identifier for the object.
    pub apgcode: Option<String>,
    /// The pattern's name, if it is a built-in, or a well-known object of Life that behaves as it does in Life.
    pub name: Option<&'static str>,
    /// The mean number of cells that change in a generation.
    pub heat: Option<f64>,
    /// The fraction of an oscillator's cells that change, out of all cells that are ever alive.
    pub volatility: Option<f64>,
    /// The period of a growing pattern's population [formula](crate::analysis::formula()).
    #[serde_as(as = "Option<DisplayFromStr>")]
    pub population_period: Option<BigUint>,
    /// Whether the kind is certain. Growth rests on evidence up to `checked_to`.
    pub proved: bool,
    /// The furthest generation that was looked at, if the kind is not proved.
    #[serde_as(as = "Option<DisplayFromStr>")]
    pub checked_to: Option<BigUint>,
    /// The generation that the pattern was given at.
    #[serde_as(as = "DisplayFromStr")]
    pub start: BigUint,
    /// The fewest cells in any phase.
    #[serde_as(as = "Option<DisplayFromStr>")]
    pub min_population: Option<BigUint>,
    /// The most cells in any phase.
    #[serde_as(as = "Option<DisplayFromStr>")]
    pub max_population: Option<BigUint>,
    /// The box of all phases. For a ship it is the widest phase by the tallest, from the corner of the first.
    pub bounding_box: Option<Rect>,
    /// How many cells of an oscillator change.
    #[serde_as(as = "Option<DisplayFromStr>")]
    pub rotor: Option<BigUint>,
    /// How many cells of an oscillator are alive in every phase.
    #[serde_as(as = "Option<DisplayFromStr>")]
    pub stator: Option<BigUint>,
    /// The fraction of an oscillator's cells that have its full period, out of all cells that are ever alive.
    pub strict_volatility: Option<f64>,
    /// The symmetry that every phase has.
    #[serde_as(as = "Option<DisplayFromStr>")]
    pub symmetry: Option<Symmetry>,
    /// The isotropic rule with the fewest transitions under which the pattern has the same phases.
    #[serde_as(as = "Option<DisplayFromStr>")]
    pub min_rule: Option<Rule>,
    /// The isotropic rule with the most transitions under which the pattern has the same phases. Any rule between
    /// `min_rule` and this one gives the same phases too.
    #[serde_as(as = "Option<DisplayFromStr>")]
    pub max_rule: Option<Rule>,
    /// The objects that a gun, a puffer or a rake adds in each `period`, or else in each `population_period`.
    pub emits: Option<Vec<Object>>,
    /// The [leading coefficient](crate::analysis::Formula::leading) of a growing pattern's population formula.
    pub leading: Option<String>,
    /// If the kind is unknown: the pattern as given has no period up to this one.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(target_family = "wasm", tsify(type = "BigUint"))]
    #[serde_as(as = "Option<DisplayFromStr>")]
    pub no_period_up_to: Option<u64>,
    /// The limit that left the kind unknown, if any.
    #[serde(skip)]
    pub stop: Option<Stop>,
}

impl Identity {
    /// The time that the front ends give [`identify`] unless they are told otherwise.
    pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);
}

/// Serializes a displacement as the two keys `dx` and `dy`, which are null if there is none.
fn dx_and_dy<S: Serializer>(displacement: &Option<(BigInt, BigInt)>, serializer: S) -> Result<S::Ok, S::Error> {
    let (dx, dy) = displacement.as_ref().map(|(dx, dy)| (dx.to_string(), dy.to_string())).unzip();
    let mut keys = serializer.serialize_struct("Displacement", 2)?;
    keys.serialize_field("dx", &dx)?;
    keys.serialize_field("dy", &dy)?;
    keys.end()
}

/// Classifies a pattern, treating all of it as one object. Some patterns can never be classified, so set a timeout:
/// when a limit is reached the kind is [`Kind::Unknown`].
pub fn identify(pattern: &Pattern, settings: &Settings, limits: &Limits) -> Result<Identity> {
    let (pattern, settings) = (&pattern.without_marks()?, settings.resolved());
    // A stop is reported by the general search, which meets it at once.
    if let Some(identity) = unless_cut_short(identify_small(pattern, &settings, &limits.without_progress()))?.flatten()
    {
        return Ok(completed(identity, pattern, limits));
    }
    let mut search = FutureSearch::new(pattern, Question::Identify, &settings)?;
    let future = search.run(limits);
    let checked_to = search.checked_to().clone();
    let no_period_up_to = Some(search.longest_ruled_out);
    // Free the search's memory for the measurements.
    drop(search);
    describe(
        pattern,
        future,
        Identity { checked_to: Some(checked_to), no_period_up_to, ..Identity::default() },
        &settings,
        limits,
    )
}

/// Classifies a small pattern that soon settles. Returns `None` for any other.
fn identify_small(pattern: &Pattern, settings: &Settings, limits: &Limits) -> Result<Option<Identity>> {
    let Some(settled) = settle_small(pattern, settings, limits)? else {
        return Ok(None);
    };
    if settled.ash.flies_apart() {
        return Ok(Some(identity_of_ash(pattern, Some(settled.lifespan))));
    }
    let cycle = cycle_of_settled(pattern, &settled, settings, limits)?;
    cycle.map(|cycle| identity_of_cycle(&cycle, None, settings, &for_details(limits))).transpose()
}

/// Returns the limits for details such as the heat. The kind is known by then, so they get half of the remaining time.
fn for_details(limits: &Limits) -> Limits {
    limits.clone().with_timeout(limits.time_left() / 2)
}

/// Classifies a pattern as [`identify`] does, but only tests whether it repeats after `period` generations, which is far
/// quicker for a huge one. If it does not, the kind is [`Kind::Unknown`] with no `stop`.
pub fn identify_with_period(
    pattern: &Pattern,
    period: NonZeroU64,
    settings: &Settings,
    limits: &Limits,
) -> Result<Identity> {
    let (pattern, settings) = (&pattern.without_marks()?, settings.resolved());
    let mut search = Box::new(CycleSearch::new(pattern, &settings)?);
    let unknown = Identity { start: pattern.generation().clone(), ..Identity::default() };
    match search.test(pattern, period.get(), &limits.without_progress()).transpose() {
        Some(cycle) => describe(pattern, cycle.map(|cycle| Future::Repeats(cycle, search)), unknown, &settings, limits),
        None => Ok(unknown),
    }
}

/// Builds the report on a pattern's `future`. If the search for that was stopped, the report is based on `unknown`.
fn describe(
    pattern: &Pattern,
    future: Result<Future>,
    unknown: Identity,
    settings: &Settings,
    limits: &Limits,
) -> Result<Identity> {
    let limits = limits.without_progress();
    let identity = match future {
        Ok(Future::Repeats(cycle, mut search)) => {
            identity_of_cycle(&cycle, Some(&mut search), settings, &for_details(&limits))?
        }
        Ok(Future::Grows(growth)) => identity_of_growth(*growth, settings, &for_details(&limits))?,
        Ok(Future::Settles(ash, quiet_spans)) => {
            // The lifespan gets all the time, because it is part of the answer: the generation from which the kind holds.
            let lifespan = unless_cut_short(
                Replay::new(pattern.rule(), settings)
                    .and_then(|mut it| it.lifespan(pattern, &ash, &quiet_spans, &limits)),
            )?;
            identity_of_ash(pattern, lifespan)
        }
        Err(error) => {
            let stop = Some(error.stop().ok_or(error)?);
            Identity { stop, ..unknown }
        }
    };
    Ok(completed(identity, pattern, &limits))
}

/// Builds the report for a pattern whose objects fly apart after its `lifespan`, if that was found.
fn identity_of_ash(pattern: &Pattern, lifespan: Option<u64>) -> Identity {
    let since = lifespan.map(|lifespan| pattern.generation() + lifespan);
    Identity { kind: Kind::Settles, since, proved: true, ..Identity::default() }
}

/// Adds the figures that every kind gets in the same way: the start, the speed and the name.
fn completed(mut identity: Identity, pattern: &Pattern, limits: &Limits) -> Identity {
    if let (Some(period), Some(displacement)) = (&identity.period, &identity.displacement)
        && pattern.rule().is_isotropic()
    {
        identity.speed = speed(period, displacement);
    }
    identity.start = pattern.generation().clone();
    let by_code = identity.apgcode.as_ref().and_then(|apgcode| name(apgcode, pattern.rule()));
    identity.name = by_code.or_else(|| name_of_builtin(pattern));
    explain_gaps(&identity, pattern, limits);
    identity
}

/// Says in a note which of the usual figures of its kind a report lacks, and why.
fn explain_gaps(identity: &Identity, pattern: &Pattern, limits: &Limits) {
    let note = |figures: &str, reason: &str| limits.note(format!("{figures} left out, since {reason}"));
    let rule = pattern.rule();
    let is_periodic = matches!(identity.kind, Kind::StillLife | Kind::Oscillator | Kind::Spaceship);
    let is_isotropic_plane = pattern.grid().is_none() && rule.is_isotropic();
    let lacks_last_figure = is_isotropic_plane && rule.has_rule_range() && identity.min_rule.is_none();
    if identity.kind == Kind::LinearGrowth && identity.period.is_none() {
        note("the period and the speed are", "no single gun or puffer was found that repeats");
    } else if identity.kind == Kind::Settles && identity.since.is_none() {
        note("the generation at which it settles is", "a limit was reached first");
    } else if is_periodic && rule.has_marks() {
        note("all figures but the period are", "the pattern has a boundary");
    } else if is_periodic && (identity.min_population.is_none() || lacks_last_figure) {
        note("some figures are", "a look at every phase would pass the limit on time or memory");
    } else if is_periodic && !is_isotropic_plane {
        note("the mod, the symmetry and the range of rules are", "they need an isotropic rule on the unbounded plane");
    }
}

/// Returns whether Catagolue would give the pattern an apgcode. That needs the unbounded plane, and a rule without B0
/// or marks that every rotation and reflection of its lattice leaves unchanged.
pub(crate) fn has_apgcode(pattern: &Pattern) -> bool {
    const SYMMETRIES_OF_A_HEXAGON: usize = 12;
    let rule = pattern.rule();
    pattern.grid().is_none()
        && !rule.has_b0()
        && !rule.has_marks()
        && (rule.is_isotropic() || rule.symmetries().len() == SYMMETRIES_OF_A_HEXAGON)
}

/// Builds the report for a pattern that repeats as a whole. Figures that reach a limit are left out.
fn identity_of_cycle(
    cycle: &Cycle,
    search: Option<&mut CycleSearch>,
    settings: &Settings,
    limits: &Limits,
) -> Result<Identity> {
    let first = &cycle.first;
    let has_apgcode = has_apgcode(first);
    let proved = Identity { since: Some(first.generation().clone()), proved: true, ..Identity::default() };
    if first.population().is_zero() {
        return Ok(Identity { kind: Kind::Dies, apgcode: has_apgcode.then(|| EMPTY_APGCODE.into()), ..proved });
    }
    let kind = match cycle.period {
        _ if cycle.moves() => Kind::Spaceship,
        1 => Kind::StillLife,
        _ => Kind::Oscillator,
    };
    let mut identity = Identity {
        kind,
        period: Some(cycle.period.into()),
        displacement: Some(cycle.displacement.clone().into()),
        ..proved
    };
    // The figures below would count the cells of a boundary, which are no part of the object.
    if first.rule().has_marks() {
        return Ok(identity);
    }
    let is_isotropic_plane = first.grid().is_none() && first.rule().is_isotropic();
    /// HashLife hardly ever gets through half of a longer period, which is that of many oscillators side by side.
    const LONGEST_PERIOD_FOR_MOD: u64 = 1 << 48;
    if has_apgcode && is_isotropic_plane && cycle.period <= LONGEST_PERIOD_FOR_MOD {
        identity.modulus = unless_cut_short(cycle.modulus(search, settings, limits))?.map(BigUint::from);
    }
    let mut ever_alive = None;
    if let Some(survey) = unless_cut_short(survey_phases(cycle, settings, limits))? {
        identity.apgcode = has_apgcode.then_some(survey.apgcode);
        identity.min_population = Some((*survey.populations.start()).into());
        identity.max_population = Some((*survey.populations.end()).into());
        identity.bounding_box = survey.bounding_box;
        // Where the background flashes, every cell changes.
        if !first.rule().alternates() {
            identity.heat = Some(survey.heat);
            ever_alive = (!cycle.moves()).then_some(survey.ever_alive);
        }
        identity.volatility = ever_alive.map(|cells| survey.rotor as f64 / cells as f64);
        identity.rotor = ever_alive.map(|_| survey.rotor.into());
        identity.stator = ever_alive.map(|cells| (cells - survey.rotor).into());
    }
    if is_isotropic_plane && !first.rule().is_triangular() {
        identity.symmetry = unless_cut_short(symmetry(first, settings, limits))?;
    }
    if let Some(cells) = ever_alive {
        let at_full_period = unless_cut_short(cells_at_full_period(cycle, settings, limits))?;
        identity.strict_volatility = at_full_period.map(|count| count as f64 / cells as f64);
    }
    // The rule range is the most expensive figure, so it is skipped if even the survey of phases reached a limit.
    if is_isotropic_plane && first.rule().has_rule_range() && identity.min_population.is_some() {
        let range = unless_cut_short(rule_range(cycle, settings, limits))?;
        (identity.min_rule, identity.max_rule) = range.map(<(Rule, Rule)>::from).unzip();
    }
    Ok(identity)
}

/// Builds the report for a growing pattern, including its gun or puffer and what that emits.
fn identity_of_growth(growth: Growth, settings: &Settings, limits: &Limits) -> Result<Identity> {
    let law = growth.law;
    let mut identity = Identity {
        kind: Kind::of_growth(law.degree),
        since: Some(growth.first_generation()),
        apgcode: (law.degree == 1 && has_apgcode(&growth.start)).then(|| law.apgcode(&growth.gains)),
        population_period: Some(law.period.into()),
        leading: Some(mean_leading(&growth).to_string()),
        checked_to: Some(growth.checked_to.clone()),
        ..Identity::default()
    };
    let Output { emitter, emits, .. } = Output::of(&growth, settings, limits)?;
    identity.emits = emits;
    identity.period = emitter.as_ref().map(|emitter| emitter.period.into());
    identity.displacement = emitter.map(|emitter| emitter.displacement.into());
    Ok(identity)
}

/// Formats a speed in lowest terms, as in `c/4 diagonal`. Returns `None` if the displacement is zero.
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
