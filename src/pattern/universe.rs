//! The rule and the grid of a pattern, behind one shared pointer.
//!
//! Stored inline they would be larger than the cells of a small pattern, and a script may keep millions of patterns.

use crate::rule::{Grid, Rule};
use std::sync::Arc;

/// A shared rule and grid. Life on the plane is `None`, so that threads have no reference count to contend for.
#[derive(Clone, Default)]
pub(super) struct Universe(Option<Arc<(Rule, Option<Grid>)>>);

impl Universe {
    pub fn new(rule: Rule, grid: Option<Grid>) -> Self {
        let is_default = rule.is_plain_life() && grid.is_none();
        Self((!is_default).then(|| Arc::new((rule, grid))))
    }

    #[inline]
    pub fn rule(&self) -> &Rule {
        static LIFE: Rule = Rule::PLAIN_LIFE;
        self.0.as_deref().map_or(&LIFE, |(rule, _)| rule)
    }

    #[inline]
    pub fn grid(&self) -> Option<&Grid> {
        self.0.as_deref()?.1.as_ref()
    }

    pub fn with_rule(&self, rule: Rule) -> Self {
        Self::new(rule, self.grid().copied())
    }

    pub fn with_grid(self, grid: Option<Grid>) -> Self {
        if grid.as_ref() == self.grid() { self } else { Self::new(self.rule().clone(), grid) }
    }
}
