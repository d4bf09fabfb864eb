//! A population that grows by a polynomial, and the evidence that it will go on doing so.

use crate::engine::{Backend, Settings, Simulation, Stepper};
use crate::error::Result;
use crate::limits::Limits;
use crate::pattern::Pattern;
use md5::{Digest, Md5};
use num_bigint::{BigInt, BigUint};

/// A first search for a law tries periods below this, which covers every natural gun and puffer of Life.
/// A linear law takes three times as many populations to fit.
pub(super) const FIRST_PERIOD_LIMIT: usize = 1200;
/// One population is checked, this many times as far out as the pattern is large or old. By then even a slow ship
/// has met whatever it was aimed at.
const CONFIRMATION_FACTOR: u32 = 1024;

/// Taken every `period` generations, from any start, the population lies on a polynomial of `degree`.
#[derive(Clone, Copy)]
pub(super) struct GrowthLaw {
    pub period: usize,
    pub degree: usize,
}

/// The finite difference of an order, between values `stride` apart, at the start of a series.
fn difference(series: &[i64], stride: usize, order: usize) -> i64 {
    match order {
        0 => series[0],
        _ => difference(&series[stride..], stride, order - 1) - difference(series, stride, order - 1),
    }
}

impl GrowthLaw {
    /// The law with the least period that the populations of successive generations follow, if they grow.
    ///
    /// It is tested from each generation of the first third, or quarter for a quadratic law. The rest is room for
    /// the test of a long period to look ahead, so a short one says nothing about it.
    pub fn fit(populations: &[i64], degree: usize) -> Option<Self> {
        let tested = populations.len() / (degree + 2);
        let mut laws = (1..tested).map(|period| Self { period, degree });
        let law = laws.find(|law| (0..tested).all(|start| law.holds_at_start_of(&populations[start..])))?;
        let leading_term: i64 =
            (0..law.period).map(|start| difference(&populations[start..], law.period, degree)).sum();
        (leading_term > 0).then_some(law)
    }

    pub fn holds_at_start_of(self, populations: &[i64]) -> bool {
        difference(populations, self.period, self.degree + 1) == 0
    }

    /// Checks one population far beyond those that the law holds for, with HashLife. `pattern` is the state after
    /// the last of them. Returns the generation that was checked, if the law is right there.
    pub fn confirm(
        self,
        populations: &[i64],
        pattern: &Pattern,
        settings: &Settings,
        limits: &Limits,
    ) -> Result<Option<BigUint>> {
        let age = populations.len();
        let diameter = pattern.bounding_box().map_or(BigUint::ZERO, |bounds| bounds.width().max(bounds.height()));
        let periods = (diameter + age) * CONFIRMATION_FACTOR / self.period;
        let predicted = self.extrapolate(populations, &periods.clone().into());
        let mut simulation = Simulation::new(pattern, &settings.clone().with_backend(Backend::HashLife))?;
        simulation.advance(periods * self.period - age, limits)?;
        let holds = predicted == simulation.population()?.into();
        Ok(holds.then(|| simulation.generation().clone()))
    }

    /// The population some periods after the first, by Newton's forward differences.
    fn extrapolate(self, populations: &[i64], periods: &BigInt) -> BigInt {
        let mut sum = BigInt::ZERO;
        let mut binomial = BigInt::from(1);
        for order in 0..=self.degree {
            sum += &binomial * difference(populations, self.period, order);
            binomial = binomial * (periods - order) / (order + 1);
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
        let moment =
            |power: u32| (0..period).map(|start| i128::from(gain(start, gain_period)).pow(power)).sum::<i128>();
        let digest = Md5::digest(format!("{}#{}", moment(2), moment(3)));
        let hash: String = digest.iter().map(|byte| format!("{byte:02x}")).collect();
        format!("yl{period}_{gain_period}_{}_{hash}", moment(1))
    }
}

/// Adds the population to a list and advances one generation, so many times.
pub(super) fn record_populations(
    stepper: &mut dyn Stepper,
    populations: &mut Vec<i64>,
    generations: usize,
) -> Result<()> {
    for _ in 0..generations {
        populations.push(stepper.population() as i64);
        stepper.advance(1)?;
    }
    Ok(())
}
