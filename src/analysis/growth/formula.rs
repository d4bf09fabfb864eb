//! The `formula` function, which reports the population as a function of the generation.

use super::law::difference;
use super::search::{Growth, GrowthSearch};
use crate::engine::Settings;
use crate::error::{Result, Stop};
use crate::limits::{Limits, TimeBar};
use crate::pattern::Pattern;
use num_bigint::{BigInt, BigUint};
use num_rational::BigRational;
use num_traits::{One, ToPrimitive, Zero};
use serde::Serialize;
use serde_with::{DisplayFromStr, serde_as};
use std::time::Duration;

const HIGHEST_DEGREE: usize = 3;

/// What [`formula`] found. The result rests on evidence, and is never proved. Fractions are in lowest terms, as in
/// `-7/12` or `36`.
#[serde_as]
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Formula {
    /// The highest power of the generation. If nothing fits, this and the next three are `None`.
    pub degree: Option<u32>,
    /// The formula's period, which is the number of polynomials.
    #[serde_as(as = "Option<DisplayFromStr>")]
    pub period: Option<BigUint>,
    /// The first generation that the formula holds for. It is absolute, not relative to the pattern's generation.
    #[serde_as(as = "Option<DisplayFromStr>")]
    pub since: Option<BigUint>,
    /// The coefficient of the highest power. If the polynomials differ in that, it is their mean.
    pub leading: Option<String>,
    /// One polynomial for each value of the generation modulo the period, as its coefficients from the constant term
    /// up.
    pub polynomials: Vec<Vec<String>>,
    /// The furthest generation at which the formula was confirmed. If nothing fits, this is how far the search went.
    #[serde_as(as = "DisplayFromStr")]
    pub checked_to: BigUint,
    /// The generation up to which the formula was compared with every generation. It equals `checked_to` unless that
    /// would take long, as it does where the changes from one generation to the next keep growing.
    #[serde_as(as = "Option<DisplayFromStr>")]
    pub every_generation_to: Option<BigUint>,
    /// The limit that ended the search, if one did.
    #[serde(skip)]
    pub stop: Option<Stop>,
}

/// Fits a polynomial of degree up to 3 to the population, for each remainder of the generation by a period.
///
/// The search covers up to 20 million generations, and finds a period and a start of up to a quarter of that. Chaos can
/// make it very slow, so set a timeout. Reaching a limit is not an error.
///
/// ```
/// let gun = life::source::Builtin::named("gosper").unwrap().document();
/// let formula = life::analysis::formula(gun.pattern(), &Default::default(), &Default::default())?;
/// assert_eq!(formula.polynomials[0], ["36", "1/6"]);
/// # Ok::<(), life::Error>(())
/// ```
pub fn formula(pattern: &Pattern, settings: &Settings, limits: &Limits) -> Result<Formula> {
    let (settings, unobserved) = (settings.pooled(), limits.without_progress());
    let mut bar = TimeBar::start(limits);
    let mut checked_to = pattern.generation().clone();
    let mut fit = || -> Result<Option<Growth>> {
        let mut search = GrowthSearch::new(&pattern.as_counted()?, 0..=HIGHEST_DEGREE, &settings)?;
        while !search.is_exhausted() {
            if let Some(growth) = search.step(&unobserved)? {
                return Ok(Some(growth));
            }
            checked_to.clone_from(search.generation());
            bar.report(&checked_to);
        }
        Ok(None)
    };
    let stop = match fit() {
        Ok(Some(growth)) => return Ok(Formula::of(growth)),
        Ok(None) => None,
        Err(error) => Some(error.stop().ok_or(error)?),
    };
    Ok(Formula { checked_to, stop, ..Formula::default() })
}

impl Formula {
    /// The time that the front ends give [`formula`] unless they are told otherwise.
    pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);

    fn of(growth: Growth) -> Self {
        let (law, since) = (growth.law, growth.first_generation());
        let population = BigInt::from(growth.start.population());
        let spell = |phase: usize| {
            let mut polynomial = polynomial(&growth, phase, &(&since + phase).into());
            polynomial[0] += &population;
            polynomial.iter().map(ToString::to_string).collect()
        };
        let mut polynomials: Vec<Vec<String>> = (0..law.period).map(spell).collect();
        polynomials.rotate_right((&since % law.period).to_usize().expect("it is below the period"));
        let constant = if law.degree == 0 { population } else { BigInt::ZERO };
        Self {
            degree: Some(law.degree as u32),
            period: Some(law.period.into()),
            since: Some(since),
            leading: Some((mean_leading(&growth) + constant).to_string()),
            polynomials,
            checked_to: growth.checked_to,
            every_generation_to: Some(growth.audited_to),
            stop: None,
        }
    }
}

/// Returns the leading coefficient of the polynomials for the gains, averaged over the phases of the period.
pub(crate) fn mean_leading(Growth { law, gains, .. }: &Growth) -> BigRational {
    let sum: BigInt =
        (0..law.period).map(|phase| BigInt::from(difference(&gains[phase..], law.period, law.degree))).sum();
    let factorial: usize = (1..=law.degree).product();
    BigRational::new(sum, BigInt::from(law.period).pow(law.degree as u32 + 1) * factorial)
}

/// Returns the coefficients, from the constant term up, of the polynomial for the gains in one `phase` of the period.
/// `first` is the first generation in that phase. Uses Newton's forward differences.
fn polynomial(Growth { law, gains, .. }: &Growth, phase: usize, first: &BigInt) -> Vec<BigRational> {
    let mut sum = vec![BigRational::zero(); law.degree + 1];
    // The binomial coefficient C((generation - first) / period, order), as a polynomial in the generation.
    let mut binomial = vec![BigRational::one()];
    for order in 0..=law.degree {
        let weight = BigInt::from(difference(&gains[phase..], law.period, order));
        sum.iter_mut().zip(&binomial).for_each(|(total, coefficient)| *total += coefficient * &weight);
        let (root, divisor) = (first + order * law.period, BigInt::from((order + 1) * law.period));
        let mut next = vec![BigRational::zero(); binomial.len() + 1];
        for (power, coefficient) in binomial.iter().enumerate() {
            next[power + 1] += coefficient / &divisor;
            next[power] -= coefficient * &root / &divisor;
        }
        binomial = next;
    }
    sum
}
