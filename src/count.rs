//! Parses counts and sizes as people type them, and converts big integers to floats.

use crate::error::{Error, Result, quoted};
use crate::limits::{MAX_DIGITS, MAX_GENERATION_DIGITS, check_generation};
use bytesize::ByteSize;
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{ToPrimitive, Zero};

/// Parses a memory limit such as `4GiB` and returns it in bytes. Less than a megabyte is refused, because a bare number
/// means megabytes in other programs and would be misread here as bytes.
pub fn parse_memory(text: &str) -> Result<u64> {
    let size = text.parse::<ByteSize>().ok().filter(|&size| size >= ByteSize::mb(1)).map(|size| size.as_u64());
    size.ok_or_else(|| Error::Invalid("write a size of a megabyte or more with its unit, like 500MiB or 4GiB".into()))
}

/// Reads an exact count: `1000`, `1,000,000`, `1_000`, `1e9`, `2.5e6`, `2^64` or `10^1000`.
///
/// ```
/// assert_eq!(life::parse_count("2.5e6")?, 2_500_000u32.into());
/// assert!(life::parse_count("1.5").is_err());
/// # Ok::<(), life::Error>(())
/// ```
pub fn parse_count(text: &str) -> Result<BigUint> {
    let invalid = || {
        let forms = "1000, 1,000,000, 1e9, 2.5e6 or 2^64";
        Error::Invalid(format!("{} is not a whole number from 0 up; write it like {forms}", quoted(text)))
    };
    let too_large = || Error::TooLarge(format!("a count can have at most {MAX_GENERATION_DIGITS} digits"));
    if text.len() > 2 * MAX_DIGITS {
        return Err(too_large());
    }
    let whole = |digits: &str| grouped_digits(digits).ok_or_else(invalid);
    let power = |base: BigUint, exponent: &str| {
        let exponent = whole(exponent)?.to_u32().ok_or_else(too_large)?;
        let fits = log10(&base) * f64::from(exponent) <= MAX_DIGITS as f64 || exponent == 0;
        if fits { Ok(base.pow(exponent)) } else { Err(too_large()) }
    };
    let text = text.trim();
    let count = if let Some((base, exponent)) = text.split_once('^') {
        power(whole(base)?, exponent)?
    } else if let Some((mantissa, exponent)) = text.split_once(['e', 'E']) {
        let (units, decimals) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        if !decimals.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(invalid());
        }
        let scale = power(10u8.into(), exponent.strip_prefix('+').unwrap_or(exponent))?;
        let scaled = whole(&format!("{}{decimals}", whole(units)?))? * scale;
        let (count, rest) = scaled.div_rem(&BigUint::from(10u8).pow(decimals.len() as u32));
        rest.is_zero().then_some(count).ok_or_else(invalid)?
    } else {
        whole(text)?
    };
    check_generation(&count).map_err(|_| too_large())?;
    Ok(count)
}

/// Reads a size, `WxH`, whose sides are counts: `640x480` or `1e6x2^10`. A side may be 0.
///
/// ```
/// assert_eq!(life::parse_size("1e3x20")?, (1000u32.into(), 20u32.into()));
/// # Ok::<(), life::Error>(())
/// ```
pub fn parse_size(text: &str) -> Result<(BigUint, BigUint)> {
    match text.split_once(['x', 'X', '\u{d7}']) {
        Some((width, height)) => Ok((parse_count(width)?, parse_count(height)?)),
        None => Err(Error::Invalid("write a size as WxH, like 640x480".into())),
    }
}

/// Parses decimal digits with optional `,` or `_` separators. Commas must group by thousands, since `1,5` is one and a
/// half in much of the world.
fn grouped_digits(text: &str) -> Option<BigUint> {
    let is_digits = |group: &str| !group.is_empty() && group.bytes().all(|byte| byte.is_ascii_digit());
    let grouped = text.split(',').skip(1).all(|group| group.len() == 3);
    (grouped && text.split([',', '_']).all(is_digits)).then(|| text.replace([',', '_'], "").parse().ok())?
}

/// Returns the nearest float, or infinity if the number is too large for one.
pub(crate) fn to_float(number: &BigUint) -> f64 {
    number.to_f64().unwrap_or(f64::INFINITY)
}

/// Returns the decimal logarithm, even of a number beyond the range of a float.
pub(crate) fn log10(number: &BigUint) -> f64 {
    let dropped = number.bits().saturating_sub(64);
    (number >> dropped).to_f64().unwrap_or(0.0).log10() + dropped as f64 * std::f64::consts::LOG10_2
}

/// Returns the quotient as a float, even if both operands are beyond the range of a float.
pub(crate) fn ratio(numerator: &BigUint, denominator: &BigUint) -> f64 {
    let dropped = denominator.bits().saturating_sub(64);
    to_float(&(numerator >> dropped)) / to_float(&(denominator >> dropped))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_is_exact() {
        let spellings = [
            ("1000", "1000"),
            ("1,000,000", "1000000"),
            ("1_000", "1000"),
            ("1E+9", "1000000000"),
            ("2.50e1", "25"),
            ("2^64", "18446744073709551616"),
            ("1.000000000000000001e18", "1000000000000000001"),
            ("0", "0"),
        ];
        for (text, value) in spellings {
            assert_eq!(parse_count(text).unwrap().to_string(), value);
        }
        assert_eq!(parse_count("10^10000").unwrap().to_string().len(), 10_001);
    }

    #[test]
    fn fractions_signs_and_giants_are_refused() {
        for text in ["", "1.5", "-1", "1e9x", "1,5", "1.25e1", "1e-3", "e9", "2^", "1,", "1.000"] {
            assert!(matches!(parse_count(text), Err(Error::Invalid(_))), "{text}");
        }
        for text in ["10^10001", "9^999999999", "1e99999999999999"] {
            assert!(matches!(parse_count(text), Err(Error::TooLarge(_))), "{text}");
        }
    }
}
