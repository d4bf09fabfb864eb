//! What every report says about a pattern.

use super::value::Pattern;
use crate::geometry::Rect;
use crate::rule::Rule;
use crate::serialize;
use num_bigint::BigUint;
use serde::{Serialize, Serializer};
use std::collections::BTreeMap;

/// A pattern's figures at one generation.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The generation that it stands at.
    #[serde(serialize_with = "serialize::text")]
    pub generation: BigUint,
    /// The number of cells that are not empty.
    #[serde(serialize_with = "serialize::text")]
    pub population: BigUint,
    /// Only under a rule with more than two states: the number of cells in each that occurs, from 1 up.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "counts_as_text")]
    pub states: Option<BTreeMap<u8, BigUint>>,
    /// Only under a B0 rule. The population and the box are then of the cells that differ from it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub background: Option<Background>,
    /// The smallest rectangle that holds the live cells, if there are any.
    pub bounding_box: Option<Rect>,
}

fn counts_as_text<S: Serializer>(counts: &Option<BTreeMap<u8, BigUint>>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(counts.iter().flatten().map(|(state, count)| (state.to_string(), count.to_string())))
}

/// The state of empty space under a B0 rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Background {
    /// The pattern's cells are live ones.
    Dead,
    /// The pattern's cells are dead ones.
    Alive,
}

impl Summary {
    pub(crate) fn new(rule: &Rule, generation: BigUint, population: BigUint, bounding_box: Option<Rect>) -> Self {
        let background = if rule.background_is_alive(generation.bit(0)) { Background::Alive } else { Background::Dead };
        Self { generation, population, states: None, background: rule.has_b0().then_some(background), bounding_box }
    }
}

impl Pattern {
    /// Its generation, population and bounding box.
    pub fn summary(&self) -> Summary {
        let summary = Summary::new(self.rule(), self.generation().clone(), self.population(), self.bounding_box());
        Summary { states: (self.rule().states() > 2).then(|| self.state_counts()), ..summary }
    }
}
