//! Fits a periodic polynomial to populations, extrapolates it, and checks it far ahead with HashLife.

use crate::engine::{Backend, Settings, Simulation};
use crate::error::Result;
use crate::limits::Limits;
use crate::pattern::Pattern;
use md5::{Digest, Md5};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;

/// A first search for a law tries periods below this, which covers every natural gun and puffer of Life.
/// A linear law takes three times as many populations to fit.
pub(crate) const FIRST_PERIOD_LIMIT: usize = 1200;
/// A law is confirmed this many times further ahead than the pattern's diameter plus its age. By then even a slow ship
/// has hit whatever it was aimed at.
const CONFIRMATION_FACTOR: u32 = 1024;
/// The checks on the way to confirming a law, each as the number of times that the whole distance is (roughly) halved.
/// The last, 0, is the whole distance.
pub(crate) const EARLIER_CHECKS: [u32; 4] = [10, 7, 4, 0];

/// A growth law: the population, sampled every `period` generations from any start, lies on a polynomial of `degree`.
#[derive(Clone, Copy)]
pub(crate) struct GrowthLaw {
    pub period: usize,
    pub degree: usize,
}

/// Returns the forward difference of the given `order` at the start of `series`, between values `stride` apart.
pub(crate) fn difference(series: &[i64], stride: usize, order: usize) -> i64 {
    match order {
        0 => series[0],
        _ => difference(&series[stride..], stride, order - 1) - difference(series, stride, order - 1),
    }
}

impl GrowthLaw {
    /// Finds the law of this `degree` with the least period that the populations of successive generations follow.
    /// Unless the degree is 0, the populations also have to grow.
    ///
    /// A law is tested from each start in the first third of the list, or the first quarter for a quadratic law. The
    /// rest lets the test of a long period look ahead, so a law with a short period is not checked against it.
    pub fn fit(populations: &[i64], degree: usize, limits: &Limits) -> Result<Option<Self>> {
        /// Exceptions come in runs, so a long series is first tested at this many evenly spaced starts.
        const PROBES: usize = 4096;
        /// The limits are checked after a test of this many starts, which takes a good part of a millisecond.
        const STARTS_PER_CHECK: usize = 1 << 12;
        let tested = populations.len() / (degree + 2);
        // The start that refuted one period usually refutes the next, so it is tried first.
        let mut last_exception = 0;
        for law in (1..tested).map(|period| Self { period, degree }) {
            let probes = (0..tested).step_by(tested.div_ceil(PROBES)).rev();
            let starts = std::iter::once(last_exception).chain(probes).chain(0..tested);
            match starts.enumerate().find(|&(_, start)| !law.holds_at_start_of(&populations[start..])) {
                Some((tries, exception)) => {
                    last_exception = exception;
                    if tries >= STARTS_PER_CHECK || law.period % STARTS_PER_CHECK == 0 {
                        limits.check()?;
                    }
                }
                None => {
                    let leading = (0..law.period).map(|start| difference(&populations[start..], law.period, degree));
                    return Ok((degree == 0 || leading.map(i128::from).sum::<i128>() > 0).then_some(law));
                }
            }
        }
        Ok(None)
    }

    /// Returns whether the first `degree + 2` populations, taken one period apart, lie on a polynomial of `degree`.
    pub fn holds_at_start_of(self, populations: &[i64]) -> bool {
        difference(populations, self.period, self.degree + 1) == 0
    }

    /// Predicts the population `generations` after the first in the list, by Newton's forward differences.
    pub fn extrapolate(self, populations: &[i64], generations: &BigUint) -> BigInt {
        let (periods, phase) = generations.div_rem(&self.period.into());
        let (periods, phase) = (BigInt::from(periods), phase.to_usize().unwrap_or_default());
        let mut sum = BigInt::ZERO;
        let mut binomial = BigInt::from(1);
        for order in 0..=self.degree {
            sum += &binomial * difference(&populations[phase..], self.period, order);
            binomial = binomial * (&periods - order) / (order + 1);
        }
        sum
    }

    /// Returns Catagolue's code for a linear law. Its parts are `yl` and the period, the period of the gains, the sum
    /// of the gains over that, and an MD5 hash of the sums of their squares and cubes.
    pub fn apgcode(self, populations: &[i64]) -> String {
        let period = self.period;
        let gain = |start: usize, stride: usize| difference(&populations[start..], stride, 1);
        let gains_repeat_after =
            |&shift: &usize| (0..period).all(|start| gain(start, period) == gain((start + shift) % period, period));
        let gain_period = (1..period).find(gains_repeat_after).unwrap_or(period);
        // apgsearch sums in 32 bits, and lets them overflow.
        let moment = |power: u32| {
            (0..period).map(|start| (gain(start, gain_period) as i32).wrapping_pow(power)).fold(0, i32::wrapping_add)
        };
        let digest = Md5::digest(format!("{}#{}", moment(2), moment(3)));
        let hash: String = digest.iter().map(|byte| format!("{byte:02x}")).collect();
        format!("yl{period}_{gain_period}_{}_{hash}", moment(1))
    }
}

/// Returns how many generations ahead to confirm a law, for a pattern that has run for `age` generations.
pub(crate) fn confirmation_distance(pattern: &Pattern, age: u64) -> BigUint {
    let diameter = pattern.bounding_box().map_or(BigUint::ZERO, |bounds| bounds.width().max(bounds.height()));
    (diameter + age) * CONFIRMATION_FACTOR
}

/// Runs a pattern for `generations` with HashLife, and compares its population with `predict` at a few points. Returns
/// the final generation if all of them match, and otherwise `None`.
pub(crate) fn confirm_prediction(
    pattern: &Pattern,
    generations: &BigUint,
    predict: impl Fn(&BigUint) -> BigInt,
    settings: &Settings,
    limits: &Limits,
) -> Result<Option<BigUint>> {
    let mut simulation = Simulation::new(pattern, &settings.clone().with_backend(Backend::for_long_steps(pattern)))?;
    // A false law mostly fails early, and what follows it can be chaos that takes for ever.
    for halvings in EARLIER_CHECKS {
        // HashLife advances by a power of two in a single step.
        let distance =
            if halvings == 0 { generations.clone() } else { (BigUint::from(1u8) << generations.bits()) >> halvings };
        simulation.advance_to(&(pattern.generation() + &distance), limits)?;
        if predict(&distance) != simulation.population()?.into() {
            return Ok(None);
        }
    }
    Ok(Some(simulation.generation().clone()))
}
