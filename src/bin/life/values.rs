//! Reading the values of options.

use life::{BigInt, BigUint, Edges, Grid, Rect, Rule, parse_count};
use std::time::Duration;

type Parsed<T> = Result<T, String>;

pub fn count(text: &str) -> Parsed<BigUint> {
    parse_count(text).map_err(|error| error.to_string())
}

pub fn small_count<T: TryFrom<BigUint>>(text: &str) -> Parsed<T> {
    T::try_from(count(text)?).map_err(|_| "the number is too large".into())
}

pub fn positive<T: TryFrom<BigUint>>(text: &str) -> Parsed<T> {
    if count(text)? == BigUint::ZERO { Err("it must be 1 or more".into()) } else { small_count(text) }
}

fn pair<T>(text: &str, side: fn(&str) -> Parsed<T>) -> Parsed<(T, T)> {
    let (width, height) = text.split_once(['x', 'X', '\u{d7}']).ok_or("write a size as WxH, like 640x480")?;
    Ok((side(width)?, side(height)?))
}

pub fn size<T: TryFrom<BigUint>>(text: &str) -> Parsed<(T, T)> {
    pair(text, positive)
}

/// A side of 0 is infinite.
pub fn grid_size(text: &str) -> Parsed<(u64, u64)> {
    let (width, height) = pair(text, small_count)?;
    Grid::new(Edges::Torus, width, height).map(|_| (width, height)).map_err(|error| error.to_string())
}

pub fn window(text: &str) -> Parsed<Rect> {
    let coordinate = |text: &str| -> Parsed<BigInt> {
        text.trim()
            .strip_prefix('-')
            .map_or_else(|| count(text).map(BigInt::from), |rest| Ok(-BigInt::from(count(rest)?)))
    };
    let [x, y, sides] = text.split(',').collect::<Vec<_>>()[..] else {
        return Err("write a window as X,Y,WxH, like -50,-50,100x100".into());
    };
    let (width, height) = size::<BigUint>(sides)?;
    Rect::new(coordinate(x)?, coordinate(y)?, width, height).ok_or_else(|| "a window needs a cell".into())
}

/// From 0 to 1, or a percentage.
pub fn share(text: &str) -> Parsed<f64> {
    let (number, whole) = text.trim().strip_suffix('%').map_or((text, 1.0), |number| (number, 100.0));
    let share = number.trim().parse::<f64>().ok().map(|number| number / whole);
    share
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or_else(|| "write a number from 0 to 1, like 0.35 or 35%".into())
}

/// A bare number is seconds.
pub fn duration(text: &str) -> Parsed<Duration> {
    let in_seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    in_seconds
        .or_else(|| {
            humantime::parse_duration(&if text.starts_with('.') { format!("0{text}") } else { text.into() }).ok()
        })
        .ok_or_else(|| "write a time like 500ms, 30s, 10m or 2h".into())
}

/// A unit is needed: other programs mean megabytes by a bare number.
pub fn bytes(text: &str) -> Parsed<u64> {
    let size = text.parse::<bytesize::ByteSize>().ok().map(|size| size.0);
    size.filter(|&bytes| bytes >= 1_000_000)
        .ok_or_else(|| "write a size of a megabyte or more with its unit, like 500MiB or 4GiB".into())
}

pub fn edges(text: &str) -> Parsed<Edges> {
    let all = [Edges::Dead, Edges::Torus, Edges::Mirror, Edges::Klein, Edges::Cross, Edges::Sphere];
    let named = all.into_iter().find(|edges| format!("{edges:?}").eq_ignore_ascii_case(text));
    named.ok_or_else(|| "write dead, torus, mirror, klein, cross or sphere".into())
}

/// A rule with an optional grid suffix.
pub fn rule_and_grid(text: &str) -> life::Result<(Rule, Option<Grid>)> {
    let (rule, grid) = text.split_once(':').map_or((text, None), |(rule, grid)| (rule, Some(grid)));
    Ok((rule.parse()?, grid.map(str::parse).transpose()?))
}
