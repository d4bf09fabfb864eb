//! Looking for a law of growth in the population of every generation.
//!
//! ~~~text
//! generation 0       L                       4L    A law is fitted to the populations from L on. If there
//!            | skip  |          fit          |     is none, or HashLife refutes it, L doubles. If there is,
//!             \_____/ since                        it is followed back to find since when it holds.
//! ~~~

use super::growth_law::{FIRST_PERIOD_LIMIT, GrowthLaw, record_populations};
use crate::engine::{Claim, Settings, Stepper, stepper};
use crate::error::{Error, Result};
use crate::limits::Limits;
use crate::pattern::Pattern;
use num_bigint::BigUint;
use std::time::Duration;

/// Few, so that a step stays short on a large pattern. It divides L.
const GENERATIONS_PER_STEP: usize = 8;
/// Ample for a true law, which HashLife runs at once. A false one can lead into endless chaos.
const FIRST_TIME_TO_CONFIRM: Duration = Duration::from_secs(2);

/// A law that HashLife has confirmed.
pub(super) struct Growth {
    pub law: GrowthLaw,
    /// How many generations after the pattern's own the law starts to hold.
    pub since: usize,
    /// The populations from then on.
    pub populations: Vec<i64>,
    /// The pattern after the last of them.
    pub latest: Pattern,
    pub checked_to: BigUint,
}

pub(super) struct GrowthSearch {
    start: Pattern,
    highest_degree: usize,
    stepper: Box<dyn Stepper>,
    populations: Vec<i64>,
    /// L in the picture. It is also the limit on the period of a linear law.
    skipped: usize,
    /// It doubles with L.
    time_to_confirm: Duration,
    settings: Settings,
    claim: Claim,
}

impl GrowthSearch {
    pub fn new(pattern: &Pattern, highest_degree: usize, settings: &Settings) -> Result<Self> {
        let mut stepper = stepper(pattern.rule(), None, settings)?;
        stepper.load(pattern)?;
        Ok(Self {
            start: pattern.clone(),
            highest_degree,
            stepper,
            populations: Vec::new(),
            skipped: FIRST_PERIOD_LIMIT,
            time_to_confirm: FIRST_TIME_TO_CONFIRM,
            settings: settings.clone(),
            claim: settings.claim(),
        })
    }

    /// Whether the population is twice what it was at the start.
    pub fn has_doubled(&self) -> bool {
        matches!(self.populations[..], [first, .., last] if last >= 2 * first)
    }

    /// Looks at a few more generations.
    pub fn step(&mut self, limits: &Limits) -> Result<Option<Growth>> {
        // The list doubles as it grows.
        self.claim.raise_to(2 * size_of_val(&*self.populations))?;
        record_populations(&mut *self.stepper, &mut self.populations, GENERATIONS_PER_STEP, limits)?;
        if self.populations.len() < 4 * self.skipped {
            return Ok(None);
        }
        let fitted = &self.populations[self.skipped..];
        let growth = match (1..=self.highest_degree).find_map(|degree| GrowthLaw::fit(fitted, degree)) {
            Some(law) => self.confirm(law, limits)?,
            None => None,
        };
        self.skipped *= 2;
        self.time_to_confirm *= 2;
        Ok(growth)
    }

    fn confirm(&self, law: GrowthLaw, limits: &Limits) -> Result<Option<Growth>> {
        let last_exception = (0..self.skipped).rfind(|&start| !law.holds_at_start_of(&self.populations[start..]));
        let since = last_exception.map_or(0, |last| last + 1);
        let populations = &self.populations[since..];
        let latest = self.start.evolved(self.stepper.tree()?, self.start.generation() + self.populations.len());
        match law.confirm(populations, &latest, &self.settings, &limits.clone().with_timeout(self.time_to_confirm)) {
            Ok(Some(checked_to)) => {
                Ok(Some(Growth { law, since, populations: populations.into(), latest, checked_to }))
            }
            // Only the caller's limits end the search. Its own time and memory just leave the law unconfirmed.
            Ok(None) | Err(Error::Stopped(_)) => Ok(limits.check().map(|()| None)?),
            Err(error) => Err(error),
        }
    }
}
