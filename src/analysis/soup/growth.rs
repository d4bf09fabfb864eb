//! Naming the guns and puffers of a soup that does not settle.
//!
//! Each gun or puffer is cut out with whatever it touches in a window of generations, and is run alone, as in
//! apgsearch. Its code is therefore the same in every soup.

use crate::analysis::census::settle::Settler;
use crate::analysis::growth::law::{EARLIER_CHECKS, FIRST_PERIOD_LIMIT, GrowthLaw, confirmation_distance};
use crate::analysis::objects::orbit::PeriodicCluster;
use crate::engine::chronicle::CountedHashLife;
use crate::engine::{Settings, Stepper, stepper};
use crate::error::Result;
use crate::geometry::CellList;
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::rule::Rule;
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;
use std::sync::Arc;

/// The window is the soup's age divided by this, clamped to `WINDOWS`: apgsearch's first window and its longest.
const AGE_PER_WINDOW: u64 = 32;
const WINDOWS: [u64; 2] = [1280, 7680];
/// The limits on the period for two successive fits. The first fit takes a quarter of the time. The second limit is
/// apgsearch's.
const PERIOD_LIMITS: [usize; 2] = [FIRST_PERIOD_LIMIT, 4800];
/// The most work for one cluster, in tiles times generations. A puffer with a long stream of gliders takes a tenth of
/// it.
const MAX_WORK: usize = 1 << 24;
/// The generations between looks at the clock. It divides the number of populations that a fit takes.
const GENERATIONS_PER_POLL: usize = 16;
/// The most results that HashLife may compute to confirm a law, which takes some seconds. A true law needs a fraction
/// of this, while a false one can lead into endless chaos. Unlike a time, the count is the same on every machine.
const MAX_RESULTS_TO_CONFIRM: usize = 1 << 23;

/// A cluster's population from now on, if it runs alone.
enum Forecast {
    Periodic(Arc<PeriodicCluster>),
    Growing(GrowthLaw, Vec<i64>),
}

impl Forecast {
    fn population_after(&self, generations: &BigUint) -> BigInt {
        match self {
            Self::Periodic(cluster) => {
                let phase = (generations % cluster.orbit.period()).to_usize().unwrap_or_default();
                cluster.orbit.phases[phase].len().into()
            }
            Self::Growing(law, populations) => law.extrapolate(populations, generations),
        }
    }
}

/// Returns the sorted `yl` codes of a soup's guns and puffers. Returns `None` unless some cluster grows, every cluster
/// repeats or grows linearly, and the soup's population follows their sum. It advances the settler.
pub(super) fn linear_growth(
    settler: &mut Settler,
    rule: &Rule,
    settings: &Settings,
    limits: &Limits,
) -> Result<Option<Vec<String>>> {
    let age = settler.generation();
    let mut cells = CellList::default();
    let mut forecasts = Vec::new();
    let mut active = Vec::new();
    for (cluster, periodic) in settler.clusters((age / AGE_PER_WINDOW).clamp(WINDOWS[0], WINDOWS[1]), limits)? {
        cells.append(cluster.in_place());
        match periodic {
            Some(periodic) => forecasts.push(Forecast::Periodic(periodic)),
            None => active.push(&cluster.cells),
        }
    }
    // Try the small clusters first: they are quick, and a single cluster without a law ends the test.
    active.sort_by_key(|cells| cells.len());
    let mut apgcodes = Vec::new();
    for cells in active {
        let mut alone = stepper(rule, None, settings)?;
        alone.load_cells(cells)?;
        let Some((law, populations)) = find_law(&mut *alone, limits)? else {
            return Ok(None);
        };
        apgcodes.push(law.apgcode(&populations));
        forecasts.push(Forecast::Growing(law, populations));
    }
    if apgcodes.is_empty() {
        return Ok(None);
    }
    apgcodes.sort();
    let soup = Pattern::of_list(&cells, rule)?;
    let predict = |generations: &BigUint| -> BigInt {
        forecasts.iter().map(|forecast| forecast.population_after(generations)).sum()
    };
    let Ok(mut counted) = CountedHashLife::new(&soup, MAX_RESULTS_TO_CONFIRM, settings) else {
        // The rule is too wide for HashLife.
        return Ok(None);
    };
    let last_exponent = confirmation_distance(&soup, age).bits() as u32;
    for exponent in EARLIER_CHECKS.map(|halvings| last_exponent - halvings) {
        let population = counted.population_after(&soup, exponent, limits)?;
        if population.map(BigInt::from) != Some(predict(&(BigUint::from(1u8) << exponent))) {
            return Ok(None);
        }
    }
    Ok(Some(apgcodes))
}

/// Runs a stepper and fits a linear law to its population. Returns the law and the populations that it was fitted to,
/// or `None` if none fits within the budget.
fn find_law(stepper: &mut dyn Stepper, limits: &Limits) -> Result<Option<(GrowthLaw, Vec<i64>)>> {
    let mut populations = Vec::new();
    let mut work = 0;
    for period_limit in PERIOD_LIMITS {
        while populations.len() < 3 * period_limit {
            limits.check()?;
            for _ in 0..GENERATIONS_PER_POLL {
                populations.push(stepper.population() as i64);
                stepper.advance(1, limits)?;
            }
            work += GENERATIONS_PER_POLL * stepper.activity();
            if work > MAX_WORK {
                return Ok(None);
            }
        }
        if let Some(law) = GrowthLaw::fit(&populations, 1, limits)? {
            return Ok(Some((law, populations)));
        }
    }
    Ok(None)
}
