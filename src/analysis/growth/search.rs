//! Searches for a growth law in the populations of successive generations.
//!
//! ~~~text
//! generation 0       L                       4L    A law is fitted to the populations from L on. If there
//!            | skip  |          fit          |     is none, or HashLife refutes it, L doubles. If there is,
//!             \_____/ since                        it is followed back to find since when it holds.
//! ~~~
//!
//! A confirmed law is then audited. If some later generation breaks it, the search starts again from just before that.

use super::audit::{Audit, audit};
use super::law::{FIRST_PERIOD_LIMIT, GrowthLaw, confirm_prediction, confirmation_distance};
use crate::engine::Settings;
use crate::engine::chronicle::{Chronicler, Populations, Span, check_gain};
use crate::error::{Error, Result, Stop};
use crate::limits::Limits;
use crate::memory::Claim;
use crate::pattern::Pattern;
use crate::platform::clock::Instant;
use num_bigint::{BigInt, BigUint};
use std::ops::RangeInclusive;
use std::time::Duration;

/// The largest L that is tried, at which the list of populations takes 160 MB. A law that begins later can be found by
/// starting from a later generation.
const LAST_PERIOD_LIMIT: usize = FIRST_PERIOD_LIMIT << 12;
/// The time that HashLife first gets to confirm a law. That is ample for a true law, which it runs at once, and it cuts
/// off a false one, which can lead into endless chaos.
const FIRST_TIME_TO_CONFIRM: Duration = Duration::from_secs(2);

/// A law that HashLife has confirmed, and in which the audit has found no exception.
pub(crate) struct Growth {
    pub law: GrowthLaw,
    /// The state that the search began from: the pattern that was given, or a later generation of it.
    pub start: Pattern,
    /// How many generations after `start` the law begins to hold.
    pub since: usize,
    /// The population of each generation from `since` on, minus the population of `start`.
    pub gains: Vec<i64>,
    /// The furthest generation at which the law was confirmed.
    pub checked_to: BigUint,
    /// The generation up to which every generation was compared with the law.
    pub audited_to: BigUint,
}

impl Growth {
    /// Returns the first generation that the law holds for.
    pub fn first_generation(&self) -> BigUint {
        self.start.generation() + self.since
    }

    /// Returns the pattern after the law has held long enough for every kind of its output to have appeared.
    pub fn under_way(&self, settings: &Settings, limits: &Limits) -> Result<Pattern> {
        let generations = self.since + self.gains.len().min(4 * FIRST_PERIOD_LIMIT.max(self.law.period));
        self.start.advanced_within(&generations.into(), settings, limits)
    }
}

/// An incremental search for a growth law. The caller repeats [`step`](Self::step) until it finds one.
pub(crate) struct GrowthSearch {
    start: Pattern,
    first_population: BigInt,
    /// The degrees of polynomial to try.
    degrees: RangeInclusive<usize>,
    chronicler: Chronicler<Populations>,
    /// The pattern at the furthest generation that has been run.
    latest: Pattern,
    /// The population of each generation from `start` to `latest` inclusive, minus `first_population`.
    gains: Vec<i64>,
    /// The number of generations that a fit skips: L in the module's diagram. It also limits the period of a linear
    /// law.
    skipped: usize,
    /// The time that HashLife gets to confirm a law. It doubles whenever `skipped` does.
    time_to_confirm: Duration,
    time_spent: Duration,
    settings: Settings,
    claim: Claim,
}

impl GrowthSearch {
    pub fn new(pattern: &Pattern, degrees: RangeInclusive<usize>, settings: &Settings) -> Result<Self> {
        Ok(Self {
            start: pattern.clone(),
            first_population: pattern.population().into(),
            degrees,
            chronicler: Chronicler::new(Populations::listed(), pattern, settings)?,
            latest: pattern.clone(),
            gains: vec![0],
            skipped: FIRST_PERIOD_LIMIT,
            time_to_confirm: FIRST_TIME_TO_CONFIRM,
            time_spent: Duration::ZERO,
            settings: settings.clone(),
            claim: settings.claim(),
        })
    }

    pub fn generation(&self) -> &BigUint {
        self.latest.generation()
    }

    /// Returns whether the population is at least twice what it was at the start.
    pub fn has_doubled(&self) -> bool {
        self.gains.last().is_some_and(|&gain| BigInt::from(gain) >= self.first_population)
    }

    /// Returns whether the population has grown a lot, and by a good part in the second half of the run so far. Few
    /// methuselahs do that for long.
    pub fn keeps_growing(&self) -> bool {
        const MANY_CELLS: i64 = 100;
        let (latest, halfway) = (self.gains[self.gains.len() - 1], self.gains[self.gains.len() / 2]);
        self.gains.len() > 2 * FIRST_PERIOD_LIMIT && latest > MANY_CELLS && 2 * latest > 3 * halfway
    }

    /// Returns whether the search has passed the largest L, and so has failed.
    pub fn is_exhausted(&self) -> bool {
        self.skipped > LAST_PERIOD_LIMIT
    }

    /// Runs some more generations, and returns the growth if a law has now been confirmed and audited. Each call is
    /// small, in generations and in time, compared with all earlier calls together.
    pub fn step(&mut self, limits: &Limits) -> Result<Option<Growth>> {
        const LEAST_GENERATIONS: usize = 16;
        const LEAST_TIME: Duration = Duration::from_millis(50);
        let (began, age) = (Instant::now(), self.gains.len() - 1);
        let most = (age / 4).max(LEAST_GENERATIONS).min(4 * self.skipped - age);
        // The list doubles as it grows.
        self.claim.raise_to(2 * (age + most) * size_of::<i64>())?;
        let turn = limits.clone().with_timeout(LEAST_TIME.max(self.time_spent / 2));
        let outcome = self.chronicler.span(&self.latest, &most.into(), &turn);
        self.time_spent += began.elapsed();
        let Span { end, summary } = match outcome {
            Err(Error::Stopped(Stop::Timeout)) => return Ok(limits.check().map(|()| None)?),
            outcome => outcome?,
        };
        let so_far = self.gains[age];
        check_gain(&(summary.least + so_far)).and(check_gain(&(summary.most + so_far)))?;
        self.gains.extend(summary.list.into_iter().map(|gain| so_far + gain));
        self.latest = end;
        if self.gains.len() <= 4 * self.skipped {
            return Ok(None);
        }
        let fitted = &self.gains[self.skipped..4 * self.skipped];
        let mut laws = self.degrees.clone().map(|degree| GrowthLaw::fit(fitted, degree, limits));
        let law = laws.find_map(Result::transpose).transpose()?;
        if let Some(law) = law
            && let Some((since, checked_to)) = self.confirm(law, limits)?
        {
            return self.audit(law, since, checked_to, limits);
        }
        self.skipped *= 2;
        self.time_to_confirm *= 2;
        Ok(None)
    }

    /// Checks a fitted law far ahead with HashLife. Returns how many generations after `start` it begins to hold and
    /// the generation that confirms it, or `None` if it is refuted or the check reaches its own limits.
    fn confirm(&self, law: GrowthLaw, limits: &Limits) -> Result<Option<(usize, BigUint)>> {
        let last_exception = (0..self.skipped).rfind(|&start| !law.holds_at_start_of(&self.gains[start..]));
        let since = last_exception.map_or(0, |last| last + 1);
        match self.check_far_ahead(law, since, &limits.clone().with_timeout(self.time_to_confirm)) {
            // Only the caller's limits end the search. The check's own time and memory just leave the law unconfirmed.
            Err(error) if error.stop().is_some() => Ok(limits.check().map(|()| None)?),
            outcome => Ok(outcome?.map(|checked_to| (since, checked_to))),
        }
    }

    /// Returns the growth if the audit finds no exception to a confirmed law. Otherwise it restarts the search.
    fn audit(&mut self, law: GrowthLaw, since: usize, checked_to: BigUint, limits: &Limits) -> Result<Option<Growth>> {
        /// How far before the exception the search restarts, since the next law may begin a little earlier. It is less
        /// than the number of generations that a new search skips.
        const GENERATIONS_BACK: usize = FIRST_PERIOD_LIMIT - 1;
        // Replace the chronicler with an empty one, to free its cache for the audit.
        self.chronicler = Chronicler::new(Populations::listed(), &self.latest, &self.settings)?;
        let gains = &self.gains[since..4 * self.skipped];
        match audit(law, gains, self.latest.clone(), &checked_to, &self.settings, limits)? {
            Audit::HoldsTo(audited_to) => {
                let mut gains = std::mem::take(&mut self.gains);
                gains.truncate(4 * self.skipped);
                gains.drain(..since);
                Ok(Some(Growth { law, start: self.start.clone(), since, gains, checked_to, audited_to }))
            }
            Audit::FailsAfter(generation) => {
                let distance = generation - self.start.generation() - GENERATIONS_BACK;
                let start = self.start.advanced_within(&distance, &self.settings, limits)?;
                *self = Self::new(&start, self.degrees.clone(), &self.settings)?;
                Ok(None)
            }
        }
    }

    /// Checks populations far beyond those that the law was fitted to. Returns the furthest generation checked, or
    /// `None` if the law fails.
    fn check_far_ahead(&self, law: GrowthLaw, since: usize, limits: &Limits) -> Result<Option<BigUint>> {
        let (gains, age) = (&self.gains[since..], self.gains.len() - 1 - since);
        if !(0..gains.len() - (law.degree + 1) * law.period).all(|start| law.holds_at_start_of(&gains[start..])) {
            return Ok(None);
        }
        let predict = |generations: &BigUint| law.extrapolate(gains, &(generations + age)) + &self.first_population;
        let distance = confirmation_distance(&self.latest, age as u64) / law.period * law.period - age;
        confirm_prediction(&self.latest, &distance, predict, &self.settings, limits)
    }
}
