//! The generations that a run reports at, counted from its start.

use life::BigUint;
use num_traits::ToPrimitive;

pub type Samples = Box<dyn Iterator<Item = BigUint>>;

/// The start, every multiple of `stride`, and the end.
pub fn every(stride: BigUint, length: BigUint) -> Samples {
    let next = move |at: &BigUint| (*at < length).then(|| (at + &stride).min(length.clone()));
    Box::new(std::iter::successors(Some(BigUint::ZERO), next))
}

/// `count` generations from 1 to `length`, evenly spaced in log scale as far as whole numbers allow.
pub fn logarithmic(count: u32, length: BigUint) -> Samples {
    /// Fewer than a float has, so that a power of ten comes out exact.
    const DIGITS: u32 = 10;
    let (digits, mut last) = (length.to_string(), BigUint::ZERO);
    let leading = digits.len().min(15);
    let decades = digits[..leading].parse::<f64>().unwrap_or(1.0).log10() + (digits.len() - leading) as f64;
    let count = length.to_u32().map_or(count, |length| count.min(length));
    let end = length.clone();
    let inner = (0..count.saturating_sub(1)).map(move |at| {
        let log = decades * f64::from(at) / f64::from(count - 1);
        let scale = (log as u32).saturating_sub(DIGITS - 1);
        let ideal = BigUint::from(10u8).pow(scale) * 10f64.powf(log - f64::from(scale)).round() as u64;
        last = ideal.max(&last + 1u8).min(&length - (count - 1 - at));
        last.clone()
    });
    Box::new(inner.chain([end]))
}
