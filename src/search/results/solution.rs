//! One result of a search.

use crate::pattern::Pattern;
use crate::search::wording::small_rle;
use crate::search::{Fit, Reaction};
use serde::{Serialize, Serializer};

/// A pattern that a search found, and that an ordinary engine has run.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// A parent, a completion or a reaction where it belongs. Anything else is in its smallest phase, with its corner at (0, 0).
    pub pattern: Pattern,
    /// The number of cells.
    pub population: u32,
    /// The apgcode of a periodic pattern, if its rule has such codes.
    pub apgcode: Option<String>,
    /// The object's common name, if it has one.
    pub name: Option<&'static str>,
    /// The catalysts and what they make, in a search for catalysts.
    pub reaction: Option<Box<Reaction>>,
    /// The range of rules, in a search for rules. The pattern is under the least of them.
    pub fit: Option<Box<Fit>>,
}

impl Solution {
    pub(super) fn unnamed(pattern: Pattern, population: usize) -> Self {
        Self { pattern, population: population as u32, apgcode: None, name: None, reaction: None, fit: None }
    }

    /// Returns what solutions are sorted by: the number of any catalysts, and then the population or a fit's period.
    pub(super) fn rank(&self) -> [u32; 2] {
        let catalysts = self.reaction.as_ref().map_or(0, |reaction| reaction.catalysts.len() as u32);
        [catalysts, self.fit.as_ref().map_or(self.population, |fit| fit.period)]
    }

    /// The cells as one line of RLE, without a header.
    pub fn rle(&self) -> String {
        small_rle(&self.pattern)
    }
}

impl Serialize for Solution {
    /// Writes the keys `rle`, `apgcode`, `name` and `population`, the top-left corner as `x` and `y`, and the keys of any
    /// reaction or fit.
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Keys<'a> {
            rle: String,
            apgcode: Option<&'a str>,
            name: Option<&'a str>,
            population: String,
            x: String,
            y: String,
            #[serde(flatten)]
            reaction: Option<&'a Reaction>,
            #[serde(flatten)]
            fit: Option<&'a Fit>,
        }
        let ([x, y], population) = (self.pattern.corner().map(|at| at.to_string()), self.population.to_string());
        let (reaction, fit) = (self.reaction.as_deref(), self.fit.as_deref());
        Keys { rle: self.rle(), apgcode: self.apgcode.as_deref(), name: self.name, population, x, y, reaction, fit }
            .serialize(serializer)
    }
}
