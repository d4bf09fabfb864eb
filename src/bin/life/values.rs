//! Parsers for the values of command-line options.

use life::{BigUint, Edges, Grid, parse_count, parse_size};
use std::time::Duration;

type Parsed<T> = Result<T, String>;

pub fn count(text: &str) -> Parsed<BigUint> {
    parse_count(text).map_err(|error| error.to_string())
}

fn narrowed<T: TryFrom<BigUint>>(number: BigUint) -> Parsed<T> {
    T::try_from(number).map_err(|_| "the number is too large".into())
}

fn nonzero<T: TryFrom<BigUint>>(number: BigUint) -> Parsed<T> {
    if number == BigUint::ZERO { Err("it must be 1 or more".into()) } else { narrowed(number) }
}

pub fn positive<T: TryFrom<BigUint>>(text: &str) -> Parsed<T> {
    nonzero(count(text)?)
}

pub fn picture_size(text: &str) -> Parsed<(u32, u32)> {
    let (width, height) = parse_size(text).map_err(|error| error.to_string())?;
    Ok((nonzero(width)?, nonzero(height)?))
}

/// Parses a grid's `WxH`. A side of 0 is infinite.
pub fn grid_size(text: &str) -> Parsed<(u64, u64)> {
    let (width, height) = parse_size(text).map_err(|error| error.to_string())?;
    let grid = Grid::new(Edges::Torus, narrowed(width)?, narrowed(height)?).map_err(|error| error.to_string())?;
    Ok((grid.width(), grid.height()))
}

/// Parses a fraction, written as a number from 0 to 1 or as a percentage.
pub fn share(text: &str) -> Parsed<f64> {
    let (number, whole) = text.trim().strip_suffix('%').map_or((text, 1.0), |number| (number, 100.0));
    match number.trim().parse::<f64>().map(|number| number / whole) {
        Ok(share @ 0.0..=1.0) => Ok(share),
        _ => Err("write a number from 0 to 1, like 0.35 or 35%".into()),
    }
}

/// Parses a time such as `500ms` or `2h`. A bare number is seconds.
pub fn duration(text: &str) -> Parsed<Duration> {
    const TOO_LONG: [&str; 8] = ["M", "month", "months", "y", "yr", "yrs", "year", "years"];
    if text.split(|c: char| !c.is_alphabetic()).any(|unit| TOO_LONG.contains(&unit)) {
        return Err("months and years are not taken, and `M` would be months; ten minutes is 10m".into());
    }
    let in_seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let with_zero = if text.starts_with('.') { format!("0{text}") } else { text.into() };
    let duration = in_seconds.or_else(|| humantime::parse_duration(&with_zero).ok());
    duration.ok_or_else(|| "write a time like 500ms, 30s, 10m or 2h".into())
}

/// Formats a default time for `--help`.
pub fn format_duration(time: Duration) -> String {
    humantime::format_duration(time).to_string()
}
