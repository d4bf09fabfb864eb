//! The basic figures that every report gives about a pattern.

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
    /// The pattern's generation.
    #[serde_as(as = "DisplayFromStr")]
    pub generation: BigUint,
    /// The number of live cells.
    #[serde_as(as = "DisplayFromStr")]
    pub population: BigUint,
    /// The number of cells in each state that occurs, from 1 up. Present only under a rule with more than two states,
    /// and under History and Super rules only if their marks are counted.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[serde_as(as = "Option<BTreeMap<DisplayFromStr, DisplayFromStr>>")]
    pub states: Option<BTreeMap<u8, BigUint>>,
    /// The state of empty space. Present only under a B0 rule, where the population and the bounding box describe the
    /// cells that differ from the background.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub background: Option<Background>,
    /// The number of cells that are truly alive. Present only under a B0 rule on a finite grid.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[serde_as(as = "Option<DisplayFromStr>")]
    pub live_cells: Option<BigUint>,
    /// The smallest rectangle that holds the live cells, if there are any.
    pub bounding_box: Option<Rect>,
}

/// The state of empty space under a B0 rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub enum Background {
    /// Empty space is dead, and the pattern's cells are the live ones.
    Dead,
    /// Empty space is alive, and the pattern's cells are the dead ones.
    Alive,
}

impl Summary {
    /// Returns whether a summary under `rule` has a count for each state. The counts always add up to the population.
    pub(crate) fn has_states(rule: &Rule) -> bool {
        rule.states() > 2 && !rule.hides_marks()
    }

    /// Makes the summary of a pattern with the rule and the grid of `like`.
    pub(crate) fn new(like: &Pattern, generation: BigUint, population: BigUint, bounding_box: Option<Rect>) -> Self {
        let rule = like.rule();
        let background = if rule.background_is_alive(generation.bit(0)) { Background::Alive } else { Background::Dead };
        let grid = like.grid().and_then(|grid| grid.rect()).filter(|_| rule.has_b0());
        let live_cells = grid.map(|grid| match background {
            Background::Alive => grid.width() * grid.height() - &population,
            Background::Dead => population.clone(),
        });
        Self {
            generation,
            population,
            live_cells,
            states: None,
            background: rule.has_b0().then_some(background),
            bounding_box,
        }
    }
}

impl Pattern {
    /// Returns the pattern's generation, population and bounding box.
    pub fn summary(&self) -> Summary {
        let summary = Summary::new(self, self.generation().clone(), self.population(), self.bounding_box());
        Summary { states: Summary::has_states(self.rule()).then(|| self.state_counts()), ..summary }
    }
}
