//! A result of a search for rules.

use crate::rule::RuleRange;
use crate::search::request::speed::Speed;
use serde::{Deserialize, Serialize};
use serde_with::{DisplayFromStr, serde_as};

/// A range of rules under which a pattern does what a search asks.
#[serde_as]
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Fit {
    /// The rules. The pattern goes through the same phases under all of them.
    #[serde(flatten)]
    pub range: RuleRange,
    /// The number of rules in the range.
    #[serde_as(as = "DisplayFromStr")]
    pub count: u128,
    /// The period, or the generation at which the pattern becomes the target.
    #[serde_as(as = "DisplayFromStr")]
    pub period: u32,
    /// A ship's distance in its period.
    pub speed: Option<Speed>,
}

impl Fit {
    pub(in crate::search) fn new(range: RuleRange, period: u32, speed: Option<Speed>) -> Self {
        Self { count: range.count(), range, period, speed }
    }
}
