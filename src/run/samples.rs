//! The generations that a run reports at.

use crate::error::{Error, Result};
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{ToPrimitive, Zero};

/// The generations at which a run reports, counted from its start. The last generation is always included.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Samples {
    /// A sample at the start, and then one every this many generations.
    Every(BigUint),
    /// The given number of samples, from generation 1 on, evenly spaced on a log scale as far as whole numbers allow.
    LogSpaced(u32),
}

/// The generations to sample, counted from the start of a run. They increase, and the last is the run's length.
pub(super) type Offsets = Box<dyn Iterator<Item = BigUint>>;

impl Samples {
    /// Returns the offsets of the samples at or after `done`, in a run of `length` generations.
    pub(super) fn offsets(&self, done: BigUint, length: BigUint) -> Result<Offsets> {
        match self {
            Self::Every(stride) if stride.is_zero() => Err(Error::Invalid("samples must be 1 or more apart".into())),
            Self::Every(stride) => Ok(every(stride.clone(), &done, length)),
            Self::LogSpaced(count) => Ok(Box::new(log_spaced(*count, length).skip_while(move |offset| *offset < done))),
        }
    }
}

fn every(stride: BigUint, done: &BigUint, length: BigUint) -> Offsets {
    let first = done.next_multiple_of(&stride).min(length.clone());
    let next = move |offset: &BigUint| (*offset < length).then(|| (offset + &stride).min(length.clone()));
    Box::new(std::iter::successors(Some(first), next))
}

/// Returns offsets from `done` that grow geometrically, for a run that may end at any time. Wherever the run ends, the
/// last gap is about 1/`parts` of its length.
#[cfg(feature = "pictures")]
pub(super) fn geometric(parts: u32, done: BigUint, length: BigUint) -> Offsets {
    let next = move |offset: &BigUint| (*offset < length).then(|| (offset + offset / parts + 1u8).min(length.clone()));
    Box::new(std::iter::successors(Some(done), next))
}

fn log_spaced(count: u32, length: BigUint) -> Offsets {
    let count = length.to_u32().map_or(count, |length| count.min(length));
    let gaps = count.saturating_sub(1);
    let decades = decimal_log(&length);
    let end = length.clone();
    let mut previous = BigUint::ZERO;
    let before_end = (0..gaps).map(move |number| {
        let ideal = power_of_ten(decades * f64::from(number) / f64::from(gaps));
        // Each sample comes after the previous one, and leaves a generation for each sample still to come.
        let latest = &length - (gaps - number);
        previous = ideal.max(&previous + 1u8).min(latest);
        previous.clone()
    });
    Box::new(before_end.chain([end]))
}

/// Returns the decimal logarithm. Working from the decimal digits makes it exact for a power of ten of any size.
fn decimal_log(number: &BigUint) -> f64 {
    const DIGITS_OF_A_FLOAT: usize = 15;
    let digits = number.to_string();
    let (leading, rest) = digits.split_at(digits.len().min(DIGITS_OF_A_FLOAT));
    leading.parse::<f64>().expect("these are digits").log10() + rest.len() as f64
}

/// Returns 10^`exponent` as a whole number, rounded to ten significant digits. A float has more, so an exponent that is
/// a whole number apart from rounding error still gives a round result.
fn power_of_ten(exponent: f64) -> BigUint {
    const DIGITS: u32 = 10;
    let zeros = (exponent as u32).saturating_sub(DIGITS - 1);
    let leading = 10f64.powf(exponent - f64::from(zeros)).round() as u64;
    BigUint::from(10u8).pow(zeros) * leading
}
