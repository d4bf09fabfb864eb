//! The conditions that a run can wait for, and their text form.

use crate::count::parse_count;
use crate::error::{Error, Result, quoted};
use crate::geometry::Rect;
use num_bigint::BigUint;
use std::fmt;
use std::str::FromStr;

/// A test of a pattern's cells, which is true in some generations and false in others.
///
/// A condition is parsed and displayed as `empty`, `population>N`, `population<N`, `width>N`, `height>N` or
/// `live:X,Y,WxH`. `>=` and `<=` are parsed too, and so is `live:X,Y` for one cell.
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
}

impl FromStr for Condition {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let compact = text.split_whitespace().collect::<String>().to_ascii_lowercase();
        let invalid = || {
            let forms = "empty, population>N, population<N, width>N, height>N or live:X,Y,WxH";
            let lacks_comparison = ["population", "width", "height"].contains(&&*compact);
            let hint = if lacks_comparison { ", in quotes, since a shell takes < and > for itself" } else { "" };
            Error::Invalid(format!("{} is no condition; write {forms}{hint}", quoted(text)))
        };
        if compact == "empty" {
            return Ok(Self::Empty);
        } else if let Some(place) = compact.strip_prefix("live:") {
            let size = if place.matches(',').count() == 1 && !place.contains('x') { ",1x1" } else { "" };
            return format!("{place}{size}").parse().map(Self::Live);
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
        }
    }
}
