//! Proves that a run has shown everything that fits a small window. A pattern whose ships fly away never repeats as a whole,
//! but once they are far enough from the rest, no window sees anything new after one more period.

use crate::analysis::census::settle::Settler;
use crate::analysis::objects::inventory::check_separable;
use crate::engine::Settings;
use crate::error::Result;
use crate::limits::Limits;
use crate::pattern::Pattern;
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;

/// The generations before the first attempt at the proof. Most small reactions have settled by then.
const FIRST_WAIT: u64 = 256;

/// What a condition sees of a pattern.
#[derive(Clone, Copy)]
pub(super) enum View<'a> {
    /// Every square with so many cells on a side.
    Anywhere(i64),
    /// The cell at this (x, y).
    Cell(&'a [BigInt; 2]),
}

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

    /// Returns whether all that is in `view` in any generation after `latest` was so in a generation up to it.
    pub fn is_passed(&mut self, latest: &Pattern, view: View, settings: &Settings, limits: &Limits) -> Result<bool> {
        if self.last.is_none() && *latest.generation() >= &self.start + &self.wait {
            let found = generations_to_horizon(latest, view, &self.wait, settings, &limits.without_progress())?;
            self.last = found.map(|generations| latest.generation() + generations);
            self.wait <<= 1u8;
        }
        Ok(self.last.as_ref().is_some_and(|last| latest.generation() >= last))
    }
}

/// Runs a pattern for about `effort` generations. If it settles, and its ships then bring nothing new into `view`,
/// returns the generations until then plus a common period.
fn generations_to_horizon(
    pattern: &Pattern,
    view: View,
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
            let has_nothing_new = match view {
                View::Anywhere(side) => ash.first_meeting(1, side, limits)?.is_none(),
                View::Cell(cell) => ash.ships_have_left(cell),
            };
            return Ok(has_nothing_new.then(|| period + ash.generation));
        }
    }
    Ok(None)
}
