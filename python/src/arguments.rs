//! Converts Python arguments to the library's types.

use crate::errors::{Outcome, bad_input};
use crate::pattern::Pattern;
use life::analysis::Placing;
use life::{BigInt, BigUint, parse_count, parse_memory};
use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyString, PyTuple};
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

pub type Value<'py> = Bound<'py, PyAny>;

/// Extracts any type that PyO3 converts by itself.
pub fn plain<'py, T: FromPyObjectOwned<'py>>(value: &Value<'py>) -> Outcome<T> {
    Ok(value.extract().map_err(Into::<PyErr>::into)?)
}

/// Parses a Python string with the library's `FromStr` for `T`.
pub fn parsed<T: FromStr<Err = life::Error>>(value: &Value<'_>) -> Outcome<T> {
    Ok(plain::<String>(value)?.parse()?)
}

/// Extracts an integer of any size.
pub fn integer(value: &Value<'_>) -> Outcome<BigInt> {
    // Try `i64` first, since extracting a big number takes several calls into Python.
    value.extract::<i64>().map(BigInt::from).or_else(|_| plain(value))
}

/// Extracts a count: an int from 0 up, a string such as "2^64", or a float such as 1e9.
pub fn count(value: &Value<'_>) -> Outcome<BigUint> {
    /// The largest float accepted. A larger one is seldom the number that was typed: 1e23 is not 10**23.
    const LAST_EXACT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
    if value.is_instance_of::<PyString>() {
        return Ok(parse_count(&plain::<String>(value)?)?);
    } else if value.is_instance_of::<PyFloat>() {
        let number: f64 = plain(value)?;
        if number.fract() != 0.0 || !(0.0..=LAST_EXACT).contains(&number) {
            return Err(bad_input(format_args!("{value} is no exact count; write an int from 0 up, like 10**100")));
        }
        return Ok((number as u64).into());
    }
    integer(value)?.try_into().map_err(|_| bad_input("the number cannot be negative"))
}

/// Extracts a [`count`] that must fit the type `T`.
pub fn narrow<T: TryFrom<BigUint>>(value: &Value<'_>) -> Outcome<T> {
    fitted(count(value)?)
}

pub fn positive<T: TryFrom<BigUint>>(value: &Value<'_>) -> Outcome<T> {
    let number = count(value)?;
    if number == BigUint::ZERO { Err(bad_input("the number must be 1 or more")) } else { fitted(number) }
}

fn fitted<T: TryFrom<BigUint>>(number: BigUint) -> Outcome<T> {
    number.try_into().map_err(|_| bad_input("the number is too large"))
}

/// Extracts exactly `N` items from a tuple, a list or an array. `meaning` names them in the error.
pub fn items<'py, const N: usize>(value: &Value<'py>, meaning: &str) -> Outcome<[Value<'py>; N]> {
    let items: Vec<_> = value.try_iter()?.take(N + 1).collect::<PyResult<_>>()?;
    items.try_into().map_err(|_| bad_input(format_args!("{N} numbers are needed: {meaning}")))
}

/// Extracts a list of names or paths. A single one counts as a list of one.
pub fn one_or_many<'py>(value: &Value<'py>) -> Outcome<Vec<Value<'py>>> {
    if path(value).is_ok() { Ok(vec![value.clone()]) } else { plain(value) }
}

pub fn cell(value: &Value<'_>) -> Outcome<(BigInt, BigInt)> {
    // A tuple is the usual form, and needs no iterator.
    let pair = value.cast::<PyTuple>().ok().and_then(|pair| pair.extract::<(Value<'_>, Value<'_>)>().ok());
    let [x, y] = pair.map_or_else(|| items(value, "x and y"), |pair| Ok(pair.into()))?;
    Ok((integer(&x)?, integer(&y)?))
}

/// Extracts a placing: its steps as text, or the (x, y) at which to put the top-left corner.
pub fn placing(value: &Value<'_>) -> Outcome<Placing> {
    if value.is_instance_of::<PyString>() {
        return Ok(plain::<String>(value)?.trim_start_matches('@').parse()?);
    }
    cell(value).map(|(x, y)| Placing::at(x, y))
}

fn size<T>(value: &Value<'_>, side: fn(&Value<'_>) -> Outcome<T>) -> Outcome<(T, T)> {
    let [width, height] = items(value, "a width and a height")?;
    Ok((side(&width)?, side(&height)?))
}

pub fn picture_size(value: &Value<'_>) -> Outcome<(u32, u32)> {
    size(value, positive)
}

/// Extracts a grid's (width, height). A side of 0 is unbounded.
pub fn grid_size(value: &Value<'_>) -> Outcome<(u64, u64)> {
    size(value, narrow)
}

pub fn share(value: &Value<'_>) -> Outcome<f64> {
    let share = plain(value)?;
    if (0.0..=1.0).contains(&share) { Ok(share) } else { Err(bad_input(format_args!("{value} is not from 0 to 1"))) }
}

/// Extracts a time in seconds. Infinity becomes `Duration::MAX`, which means never.
pub fn seconds(value: &Value<'_>) -> Outcome<Duration> {
    match plain::<f64>(value)? {
        seconds @ 0.0.. => Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)),
        _ => Err(bad_input(format_args!("{value} is not a number of seconds from 0 up"))),
    }
}

/// Extracts a memory size: a number of bytes, or a string with a unit.
pub fn bytes(value: &Value<'_>) -> Outcome<u64> {
    let text = value.extract::<String>().or_else(|_| count(value).map(|bytes| bytes.to_string()))?;
    Ok(parse_memory(&text)?)
}

pub fn path(value: &Value<'_>) -> Outcome<PathBuf> {
    plain(value)
}

/// Extracts the cells of a Pattern.
pub fn cells_of(value: &Value<'_>) -> Outcome<life::Pattern> {
    Ok(plain::<Bound<'_, Pattern>>(value)?.get().cells.clone())
}

/// Extracts the cells of one Pattern, or of each in an iterable.
pub fn one_or_more(value: &Value<'_>) -> Outcome<Vec<life::Pattern>> {
    match value.cast::<Pattern>() {
        Ok(only) => Ok(vec![only.get().cells.clone()]),
        Err(_) => value.try_iter()?.map(|item| cells_of(&item?)).collect(),
    }
}
