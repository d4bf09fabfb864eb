//! Proves that a run has shown everything that fits a small window. A pattern whose ships fly away never repeats as a whole,
//! but once they are far enough from the rest, no window sees anything new after one more period.

use crate::analysis::census::settle::Settler;
use crate::analysis::objects::inventory::check_separable;
use crate::engine::Settings;
use crate::error::Result;
use crate::limits::Limits;
use crate::pattern::Pattern;
use num_bigint::BigUint;
use num_integer::Integer;

/// The generations before the first attempt at the proof. Most small reactions have settled by then.
const FIRST_WAIT: u64 = 256;

pub(super) struct Horizon {
    start: BigUint,
    /// The generations from the start to the next attempt. They double, so that the attempts cost little of the whole.
    wait: BigUint,
    /// The generation after which there is nothing new, once that is known.
    last: Option<BigUint>,
}

impl Horizon {
    pub fn new(start: &BigUint) -> Self {
        Self { start: start.clone(), wait: FIRST_WAIT.into(), last: None }
    }

    /// Returns whether each square of `side` cells, in any generation after `latest`, is like one in a generation up to it.
    pub fn is_passed(&mut self, latest: &Pattern, side: i64, settings: &Settings, limits: &Limits) -> Result<bool> {
        if self.last.is_none() && *latest.generation() >= &self.start + &self.wait {
            let found = generations_to_horizon(latest, side, &self.wait, settings, &limits.without_progress())?;
            self.last = found.map(|generations| latest.generation() + generations);
            self.wait <<= 1u8;
        }
        Ok(self.last.as_ref().is_some_and(|last| latest.generation() >= last))
    }
}

/// Runs a pattern for about `effort` generations. If it settles, and its ships then stay over `side` cells from all that moves
/// otherwise, returns the generations until then plus a common period.
fn generations_to_horizon(
    pattern: &Pattern,
    side: i64,
    effort: &BigUint,
    settings: &Settings,
    limits: &Limits,
) -> Result<Option<BigUint>> {
    let pattern = pattern.without_marks()?;
    if check_separable(&pattern, "settling").is_err() {
        return Ok(None);
    }
    let mut settler = Settler::new(pattern.rule(), settings)?;
    settler.load(&pattern)?;
    while BigUint::from(settler.generation()) < *effort {
        limits.check()?;
        if settler.step(limits)? {
            let ash = settler.ash();
            let periods = ash.clusters.iter().map(|placed| BigUint::from(placed.cluster.orbit.period()));
            let period = periods.fold(BigUint::from(1u8), |all, period| all.lcm(&period));
            return Ok(ash.first_meeting(1, side, limits)?.is_none().then(|| period + ash.generation));
        }
    }
    Ok(None)
}
