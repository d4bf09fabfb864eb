//! A population that grows by a polynomial, and the evidence that it will go on doing so.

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
/// One population is checked, this many times as far out as the pattern is large or old. By then even a slow ship
/// has met whatever it was aimed at.
const CONFIRMATION_FACTOR: u32 = 1024;
/// It is checked on the way too, after about the whole distance halved so many times.
const EARLIER_CHECKS: [u32; 4] = [10, 7, 4, 0];

/// Taken every `period` generations, from any start, the population lies on a polynomial of `degree`.
#[derive(Clone, Copy)]
pub(crate) struct GrowthLaw {
    pub period: usize,
    pub degree: usize,
}

/// The finite difference of an order, between values `stride` apart, at the start of a series.
pub(crate) fn difference(series: &[i64], stride: usize, order: usize) -> i64 {
    match order {
        0 => series[0],
        _ => difference(&series[stride..], stride, order - 1) - difference(series, stride, order - 1),
    }
}

impl GrowthLaw {
    /// The law with the least period that the populations of successive generations follow. Unless its degree is 0,
    /// they have to grow.
    ///
    /// It is tested from each generation of the first third, or quarter for a quadratic law. The rest is room for
    /// the test of a long period to look ahead, so a short one says nothing about it.
    pub fn fit(populations: &[i64], degree: usize, limits: &Limits) -> Result<Option<Self>> {
        /// Exceptions come in stretches, so a long series is first tested at so many starts all over it.
        const PROBES: usize = 4096;
        /// A test that gets through so many starts has taken a good part of a millisecond.
        const STARTS_PER_CHECK: usize = 1 << 12;
        let tested = populations.len() / (degree + 2);
        // What has refuted one period mostly refutes the next.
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

    pub fn holds_at_start_of(self, populations: &[i64]) -> bool {
        difference(populations, self.period, self.degree + 1) == 0
    }

    /// The population some generations after the first, by Newton's forward differences.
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

    /// Catagolue's code for a linear law: `yl`, the period, the period of the gains, and then the sum of
    /// the gains over that, and a hash of the sums of their squares and cubes.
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

/// How far ahead to check a pattern that has run for `age` generations.
pub(crate) fn reach(pattern: &Pattern, age: u64) -> BigUint {
    let diameter = pattern.bounding_box().map_or(BigUint::ZERO, |bounds| bounds.width().max(bounds.height()));
    (diameter + age) * CONFIRMATION_FACTOR
}

/// Runs a pattern for some generations with HashLife, and returns where that ends if its population is then as predicted.
pub(crate) fn follows(
    pattern: &Pattern,
    generations: &BigUint,
    predict: impl Fn(&BigUint) -> BigInt,
    settings: &Settings,
    limits: &Limits,
) -> Result<Option<BigUint>> {
    let mut simulation = Simulation::new(pattern, &settings.clone().with_backend(Backend::for_long_steps(pattern)))?;
    // A false law mostly fails early, and what follows it can be chaos that takes for ever.
    for halvings in EARLIER_CHECKS {
        // A power of two is one step.
        let distance =
            if halvings == 0 { generations.clone() } else { (BigUint::from(1u8) << generations.bits()) >> halvings };
        simulation.advance_to(&(pattern.generation() + &distance), limits)?;
        if predict(&distance) != simulation.population()?.into() {
            return Ok(None);
        }
    }
    Ok(Some(simulation.generation().clone()))
}
