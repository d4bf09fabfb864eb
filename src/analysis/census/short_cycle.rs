//! The cycles of small objects, such as needles and ships, which are found by settling them.

use super::small::{Settled, settle_small};
use crate::analysis::objects::orbit::{Orbit, first_phases, translation};
use crate::analysis::period::cycle::{Cycle, CycleSearch};
use crate::engine::Settings;
use crate::error::Result;
use crate::geometry::Point;
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::rule::Rule;
use num_bigint::BigInt;
use num_integer::Integer;

/// The longest period that counts as short. Each phase of such a period can be listed.
const LONGEST_SHORT_PERIOD: u64 = 1 << 14;

/// Finds the cycle of a pattern that is periodic now or soon, with a period of up to 2^14. The answer does not depend
/// on the machine, and the search soon gives up on a pattern that grows.
pub(crate) fn short_cycle(pattern: &Pattern, settings: &Settings, limits: &Limits) -> Result<Option<Cycle>> {
    let limits = limits.without_progress();
    match settle_small(pattern, settings, &limits)? {
        Some(settled) => cycle_of_settled(pattern, &settled, settings, &limits),
        None => CycleSearch::new(pattern, &settings.pooled())?.run_up_to(LONGEST_SHORT_PERIOD, &limits),
    }
}

/// Returns the phases and the displacement of a pattern near the origin, if it has cells and a short period as it stands.
pub(crate) fn orbit_of(pattern: &Pattern, settings: &Settings, limits: &Limits) -> Result<Option<Orbit>> {
    let cycle = if pattern.is_empty() { None } else { short_cycle(pattern, settings, limits)? };
    let Some(cycle) = cycle.filter(|cycle| cycle.starts_with(pattern)) else { return Ok(None) };
    let displacement = cycle.displacement.map(|at| i64::try_from(at).expect("nothing goes far in a short period"));
    Ok(Some(Orbit { phases: first_phases(pattern, cycle.period, settings, limits)?, displacement }))
}

/// Returns the cycle of a pattern that has settled, or `None` if its objects fly apart or the period is not short.
pub(crate) fn cycle_of_settled(
    pattern: &Pattern,
    settled: &Settled,
    settings: &Settings,
    limits: &Limits,
) -> Result<Option<Cycle>> {
    let Some((period, displacement)) = short_period(settled, pattern.rule()) else {
        return Ok(None);
    };
    let first = pattern.advanced_within(&settled.lifespan.into(), settings, limits)?;
    Ok(Some(Cycle { first, period, displacement: displacement.map(BigInt::from) }))
}

/// Returns the least period of a settled pattern as a whole, and its displacement. Returns `None` if its objects fly
/// apart, or if their common period is above [`LONGEST_SHORT_PERIOD`].
pub(crate) fn short_period(Settled { ash, lifespan }: &Settled, rule: &Rule) -> Option<(u64, Point)> {
    match &ash.clusters[..] {
        [] => return Some((1, [0, 0])),
        [only] => return Some((only.cluster.orbit.period(), only.cluster.orbit.displacement)),
        _ if ash.flies_apart() => return None,
        _ => {}
    }
    let mut periods = ash.clusters.iter().map(|placed| placed.cluster.orbit.period());
    let common =
        periods.try_fold(1, |all, period| Some(period.lcm(&all)).filter(|&all| all <= LONGEST_SHORT_PERIOD))?;
    // Two ships may take each other's places, so the whole can repeat sooner than its parts do.
    let first = ash.phase_at(*lifespan, rule);
    let repeats = |period: u64| Some((period, translation(&first, &ash.phase_at(lifespan + period, rule), rule)?));
    (1..=common).filter(|&period| common.is_multiple_of(period)).find_map(repeats)
}
