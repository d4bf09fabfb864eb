//! Evidence that a pattern grows for ever, and the period of the gun or puffer behind it.

use super::clusters::Clusters;
use super::lab::{Lab, difference, moved};
use crate::engine::tiles::Field;
use crate::engine::{Backend, Settings, Simulation};
use crate::error::Result;
use crate::geometry::Point;
use crate::limits::Limits;
use crate::pattern::Pattern;
use md5::{Digest, Md5};
use num_bigint::{BigInt, BigUint};

/// A law is fitted to three times this many populations at first, and its period is below this.
pub(super) const FIRST_SPAN: usize = 1200;
/// What returns to itself within this many generations is output, and no part of the engine.
const OUTPUT_PATIENCE: u64 = 30;

/// A population that, every `period` generations, lies on a polynomial of `degree`.
#[derive(Clone, Copy)]
pub(super) struct Law {
    pub period: usize,
    pub degree: usize,
}

/// The difference of an order, between values `stride` apart, at the start of a series.
fn difference_of(series: &[i64], stride: usize, order: usize) -> i64 {
    match order {
        0 => series[0],
        _ => difference_of(&series[stride..], stride, order - 1) - difference_of(series, stride, order - 1),
    }
}

impl Law {
    /// The law of growth with the least period that a series of populations follows.
    pub fn fit(series: &[i64], degree: usize) -> Option<Self> {
        let span = series.len() / (degree + 2);
        let law = (1..span)
            .map(|period| Self { period, degree })
            .find(|law| (0..span).all(|at| law.holds_at(&series[at..])))?;
        ((0..law.period).map(|at| difference_of(&series[at..], law.period, degree)).sum::<i64>() > 0).then_some(law)
    }

    pub fn holds_at(self, series: &[i64]) -> bool {
        difference_of(series, self.period, self.degree + 1) == 0
    }

    /// Checks the law, which holds from the start of `series`, far beyond the pattern's diameter:
    /// a gun may be aimed at something. `pattern` is the state `age` generations into the series.
    /// Returns the generation that was checked.
    pub fn confirm(
        self,
        series: &[i64],
        pattern: &Pattern,
        age: usize,
        settings: &Settings,
        limits: &Limits,
    ) -> Result<Option<BigUint>> {
        let diameter = pattern.bounding_box().map_or(BigUint::ZERO, |bounds| bounds.width().max(bounds.height()));
        let periods = ((diameter + age) << 10u8) / self.period;
        let (mut predicted, mut binomial) = (BigInt::ZERO, BigInt::from(1));
        for order in 0..=self.degree {
            predicted += &binomial * difference_of(series, self.period, order);
            binomial = binomial * (BigInt::from(periods.clone()) - order) / (order + 1);
        }
        let mut simulation = Simulation::new(pattern, &settings.clone().with_backend(Backend::HashLife))?;
        simulation.advance(periods * self.period - age, limits)?;
        Ok((predicted == simulation.population()?.into()).then(|| simulation.generation().clone()))
    }

    /// The `yl` code of a linear law.
    pub fn apgcode(self, series: &[i64]) -> String {
        let gain = |at: usize, stride: usize| difference_of(&series[at..], stride, 1);
        let is_period = |&step: &usize| {
            (0..self.period).all(|at| gain(at, self.period) == gain((at + step) % self.period, self.period))
        };
        let step = (1..self.period).find(is_period).unwrap_or(self.period);
        let moment = |power: u32| (0..self.period).map(|at| i128::from(gain(at, step)).pow(power)).sum::<i128>();
        let hash: String =
            Md5::digest(format!("{}#{}", moment(2), moment(3))).iter().map(|byte| format!("{byte:02x}")).collect();
        format!("yl{}_{step}_{}_{hash}", self.period, moment(1))
    }
}

/// Adds a field's population to a series, and steps it, `count` times.
pub(super) fn record(field: &mut Field, series: &mut Vec<i64>, count: usize) -> Result<()> {
    for _ in 0..count {
        series.push(field.population() as i64);
        field.visit(1)?;
    }
    Ok(())
}

/// The period and displacement of what is left when a growing field's output is taken away, if
/// that repeats. They can differ from the population's.
pub(super) fn engine_period(
    field: &mut Field,
    law: Law,
    lab: &mut Lab,
    limits: &Limits,
) -> Result<Option<(u64, Point)>> {
    let mut clusters = Clusters::default();
    let mut cores: Vec<Vec<Point>> = Vec::new();
    let mut extend_to = |cores: &mut Vec<Vec<Point>>, last: usize| -> Result<()> {
        while cores.len() <= last {
            clusters.find(field, 0, limits)?;
            let mut core = Vec::new();
            for (first, cells) in clusters.iter() {
                if lab.examine(cells, OUTPUT_PATIENCE, limits)?.is_none() {
                    core.extend(cells.iter().map(|&cell| moved(cell, first)));
                }
            }
            cores.push(core);
            field.visit(1)?;
        }
        Ok(())
    };
    let shift = |from: &[Point], to: &[Point]| {
        let by = difference(*to.first()?, *from.first()?);
        to.iter().copied().eq(from.iter().map(|&cell| moved(cell, by))).then_some(by)
    };
    for period in 1..=(8 * law.period).max(256) {
        extend_to(&mut cores, period)?;
        if let Some(by) = shift(&cores[0], &cores[period]) {
            extend_to(&mut cores, 2 * period)?;
            if (1..=period).all(|at| shift(&cores[at], &cores[at + period]) == Some(by)) {
                return Ok(Some((period as u64, by)));
            }
        }
    }
    Ok(None)
}
