//! The fixed limits on the size of input, which no option raises.

use crate::error::{Error, Result};
use crate::platform::stack;
use num_bigint::BigUint;

/// A generation has at most this many digits.
pub(crate) const MAX_GENERATION_DIGITS: usize = if stack::CAN_GROW { 10_001 } else { 401 };
/// The highest level of a quadtree: room for a signal at the speed of light to travel for the longest run, many times
/// over.
pub(crate) const MAX_LEVEL: u32 = if stack::CAN_GROW { 40_000 } else { 1400 };
/// The most digits of a number in a file: enough for any coordinate in the deepest tree.
pub(crate) const MAX_DIGITS: usize = 12_100;
/// The largest coordinate of a cell that is listed, as opposed to held in a tree.
pub(crate) const MAX_COORDINATE: i64 = 1 << 62;

/// Refuses a generation that has too many digits.
pub(crate) fn check_generation(generation: &BigUint) -> Result<()> {
    let digits = MAX_GENERATION_DIGITS as u32;
    // A decimal digit takes over three bits, so this test lets ordinary numbers skip computing the power of ten.
    let may_be_too_long = generation.bits() > u64::from(3 * digits);
    if may_be_too_long && *generation >= BigUint::from(10u8).pow(digits) {
        return Err(Error::TooLarge(format!("a generation can have at most {digits} digits")));
    }
    Ok(())
}
