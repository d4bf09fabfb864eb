//! One result of a search.

use crate::pattern::Pattern;
use crate::search::stamps::rle_body;
use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

/// A pattern that a search found, and that an ordinary engine has run.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// A parent or a completion where it belongs. Anything else is in its smallest phase, with its corner at (0, 0).
    pub pattern: Pattern,
    /// The number of cells.
    pub population: u32,
    /// The apgcode of a periodic pattern, if its rule has such codes.
    pub apgcode: Option<String>,
    /// The object's common name, if it has one.
    pub name: Option<&'static str>,
}

/// Returns a pattern that a search has made as one line of RLE, from the corner of its bounding box.
pub(super) fn small_rle(pattern: &Pattern) -> String {
    let rle = pattern.moved_to_origin().and_then(|(near, _)| rle_body(&near));
    rle.expect("a search's patterns are far below the limits of RLE")
}

impl Solution {
    pub(super) fn unnamed(pattern: Pattern, population: usize) -> Self {
        Self { pattern, population: population as u32, apgcode: None, name: None }
    }

    /// The cells as one line of RLE, without a header.
    pub fn rle(&self) -> String {
        small_rle(&self.pattern)
    }
}

impl Serialize for Solution {
    /// Writes the keys `rle`, `apgcode`, `name` and `population`, and the top-left corner as `x` and `y`.
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let [x, y] = self.pattern.corner();
        let mut keys = serializer.serialize_struct("Solution", 6)?;
        keys.serialize_field("rle", &self.rle())?;
        keys.serialize_field("apgcode", &self.apgcode)?;
        keys.serialize_field("name", &self.name)?;
        keys.serialize_field("population", &self.population.to_string())?;
        keys.serialize_field("x", &x.to_string())?;
        keys.serialize_field("y", &y.to_string())?;
        keys.end()
    }
}
