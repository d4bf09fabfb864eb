//! What every report says about a pattern.

use super::value::Pattern;
use crate::geometry::Rect;
use crate::rule::Rule;
use num_bigint::BigUint;
use serde::Serialize;
use serde_with::{DisplayFromStr, serde_as};
use std::collections::BTreeMap;

/// A pattern's figures at one generation.
#[serde_as]
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct Summary {
    /// The generation that it stands at.
    #[serde_as(as = "DisplayFromStr")]
    pub generation: BigUint,
    /// The number of live cells.
    #[serde_as(as = "DisplayFromStr")]
    pub population: BigUint,
    /// Only under a rule with more than two states: the number of cells in each that occurs, from 1 up. History and
    /// Super rules have it only if their marks are counted.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[serde_as(as = "Option<BTreeMap<DisplayFromStr, DisplayFromStr>>")]
    pub states: Option<BTreeMap<u8, BigUint>>,
    /// Only under a B0 rule. The population and the box are then of the cells that differ from it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub background: Option<Background>,
    /// The smallest rectangle that holds the live cells, if there are any.
    pub bounding_box: Option<Rect>,
}

/// The state of empty space under a B0 rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub enum Background {
    /// The pattern's cells are live ones.
    Dead,
    /// The pattern's cells are dead ones.
    Alive,
}

impl Summary {
    /// Whether a summary under this rule has the count of each state. Those always add up to the population.
    pub(crate) fn has_states(rule: &Rule) -> bool {
        rule.states() > 2 && !rule.hides_marks()
    }

    pub(crate) fn new(rule: &Rule, generation: BigUint, population: BigUint, bounding_box: Option<Rect>) -> Self {
        let background = if rule.background_is_alive(generation.bit(0)) { Background::Alive } else { Background::Dead };
        Self { generation, population, states: None, background: rule.has_b0().then_some(background), bounding_box }
    }
}

impl Pattern {
    /// Its generation, population and bounding box.
    pub fn summary(&self) -> Summary {
        let summary = Summary::new(self.rule(), self.generation().clone(), self.population(), self.bounding_box());
        Summary { states: Summary::has_states(self.rule()).then(|| self.state_counts()), ..summary }
    }
}
