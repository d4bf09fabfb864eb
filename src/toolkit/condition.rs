//! The conditions that a run can wait for, and their text form.

use crate::count::parse_count;
use crate::error::{Error, Result, quoted};
use crate::format::rle_body;
use crate::geometry::{Rect, parse_coordinate};
use crate::pattern::Pattern;
use num_bigint::{BigInt, BigUint};
use std::fmt;
use std::str::FromStr;

/// A test of a pattern's cells, which is true in some generations and false in others.
///
/// A condition is parsed and displayed as `empty`, `population>N`, `population<N`, `width>N`, `height>N`,
/// `live:X,Y,WxH`, `state:S:X,Y` or `contains:PATTERN`. `>=` and `<=` are parsed too, and so is `live:X,Y` for one cell.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Condition {
    /// No cell is left.
    Empty,
    /// The pattern has more cells than this.
    PopulationAbove(BigUint),
    /// The pattern has fewer cells than this.
    PopulationBelow(BigUint),
    /// The bounding box has more columns than this.
    WidthAbove(BigUint),
    /// The bounding box has more rows than this.
    HeightAbove(BigUint),
    /// Some cell within this rectangle lives.
    Live(Rect),
    /// The cell at this (x, y) is in this state. History and Super marks are states too, and a live background is in state 1.
    State(u8, [BigInt; 2]),
    /// There is a copy of this pattern, such as a [`Search`](crate::analysis::Search) finds.
    Contains(Pattern),
}

impl FromStr for Condition {
    type Err = Error;

    /// Parses a condition. The pattern after `contains:` is RLE or an apgcode.
    fn from_str(text: &str) -> Result<Self> {
        Self::parse_with(text, str::parse)
    }
}

impl Condition {
    /// Parses a condition, and gets the pattern whose name follows `contains:` from `load`.
    pub fn parse_with<E: From<Error>>(text: &str, load: impl FnOnce(&str) -> Result<Pattern, E>) -> Result<Self, E> {
        match text
            .split_once(':')
            .filter(|(word, name)| word.trim().eq_ignore_ascii_case("contains") && !name.is_empty())
        {
            Some((_, name)) => load(name.trim()).map(Self::Contains),
            None => Ok(Self::parse_plain(text)?),
        }
    }

    /// Parses a condition that names no pattern.
    fn parse_plain(text: &str) -> Result<Self> {
        let compact = text.split_whitespace().collect::<String>().to_ascii_lowercase();
        let invalid = || {
            let forms =
                "empty, population>N, population<N, width>N, height>N, live:X,Y,WxH, state:S:X,Y or contains:PATTERN";
            let lacks_comparison = ["population", "width", "height"].contains(&&*compact);
            let hint = if lacks_comparison { ", in quotes, since a shell takes < and > for itself" } else { "" };
            Error::Invalid(format!("{} is no condition; write {forms}{hint}", quoted(text)))
        };
        if compact == "empty" {
            return Ok(Self::Empty);
        } else if let Some(place) = compact.strip_prefix("live:") {
            let size = if place.matches(',').count() == 1 && !place.contains('x') { ",1x1" } else { "" };
            return format!("{place}{size}").parse().map(Self::Live);
        } else if let Some(rest) = compact.strip_prefix("state:") {
            let (state, place) = rest.split_once(':').ok_or_else(invalid)?;
            let (x, y) = place.split_once(',').ok_or_else(invalid)?;
            return Ok(Self::State(
                state.parse().map_err(|_| invalid())?,
                [parse_coordinate(x)?, parse_coordinate(y)?],
            ));
        }
        let (name, comparison) = compact.split_at(compact.find(['<', '>']).ok_or_else(invalid)?);
        let (sign, number) = comparison.split_at(1);
        let number = match (sign, number.strip_prefix('=').map(parse_count).transpose()?) {
            (_, None) => parse_count(number)?,
            ("<", Some(most)) => most + 1u8,
            (_, Some(least)) if least == BigUint::ZERO => {
                return Err(Error::Invalid(format!("{} always holds", quoted(text))));
            }
            (_, Some(least)) => least - 1u8,
        };
        match (name, sign) {
            ("population", ">") => Ok(Self::PopulationAbove(number)),
            ("population", "<") => Ok(Self::PopulationBelow(number)),
            ("width", ">") => Ok(Self::WidthAbove(number)),
            ("height", ">") => Ok(Self::HeightAbove(number)),
            _ => Err(invalid()),
        }
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => f.write_str("empty"),
            Self::PopulationAbove(count) => write!(f, "population>{count}"),
            Self::PopulationBelow(count) => write!(f, "population<{count}"),
            Self::WidthAbove(count) => write!(f, "width>{count}"),
            Self::HeightAbove(count) => write!(f, "height>{count}"),
            Self::Live(rect) => write!(f, "live:{rect}"),
            Self::State(state, [x, y]) => write!(f, "state:{state}:{x},{y}"),
            Self::Contains(needle) => match needle.moved_to_origin().and_then(|(near, _)| rle_body(&near)) {
                Ok(rle) => write!(f, "contains:{rle}"),
                Err(_) => write!(f, "contains:{}-cells", needle.population()),
            },
        }
    }
}
