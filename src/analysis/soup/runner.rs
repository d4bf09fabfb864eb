//! Running one soup after another to its end.

use super::gliders::{GLIDER_APGCODE, gliders};
use crate::analysis::growth_law::{FIRST_PERIOD_LIMIT, GrowthLaw};
use crate::analysis::settle::{STRIDE, Settler};
use crate::engine::{Settings, SmallShips};
use crate::error::Result;
use crate::geometry::{Point, plus};
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::rule::Rule;
use std::sync::Arc;

/// A soup's budget: in generations, in the stepper's size, and in the settler's work. Each is far beyond
/// what Life's longest-lived soups take. None depends on the machine, so neither does the fate of a soup.
const MAX_GENERATIONS: u64 = 1 << 20;
const MAX_SIZE: usize = 1 << 14;
const MAX_WORK: u64 = 1 << 23;
/// From here on, at doubling generations, a soup is tested for linear growth. Few others last so long.
const FIRST_GROWTH_TEST: u64 = 1 << 15;
/// The work between looks at the clock: about a millisecond.
const WORK_PER_POLL: u64 = 10_000;
/// Puts a soup in the middle of a tile, where it can stay for a while.
const START_OFFSET: Point = [20, 20];

pub(super) enum SoupFate {
    Settled,
    /// Linearly, with its `yl` code.
    Grows(String),
    OutOfBudget,
}

pub(super) struct SoupRunner {
    settler: Settler,
    rule: Rule,
    /// Only under B3/S23, where it is known when one has escaped.
    gliders: Option<SmallShips>,
    glider_apgcode: Arc<str>,
    settings: Settings,
    limits: Limits,
}

impl SoupRunner {
    pub fn new(rule: &Rule, settings: &Settings, limits: Limits) -> Result<Self> {
        Ok(Self {
            settler: Settler::new(rule, settings)?,
            rule: rule.clone(),
            gliders: rule.is_life().then(gliders),
            glider_apgcode: GLIDER_APGCODE.into(),
            settings: settings.clone(),
            limits,
        })
    }

    pub fn run(&mut self, mut cells: Vec<Point>) -> Result<SoupFate> {
        cells.iter_mut().for_each(|cell| *cell = plus(*cell, START_OFFSET));
        self.settler.load_cells(&cells)?;
        let mut next_growth_test = FIRST_GROWTH_TEST;
        let mut next_poll = 0;
        while self.is_within_budget() {
            if self.settler.work() >= next_poll {
                self.limits.check()?;
                next_poll = self.settler.work() + WORK_PER_POLL;
            }
            if self.settler.step(&self.limits)? {
                return Ok(SoupFate::Settled);
            }
            let generation = self.settler.generation();
            // A glider takes several steps to cross a tile, so a look after every other one finds it.
            let is_even_step = (generation / STRIDE).is_multiple_of(2);
            if generation >= next_growth_test {
                next_growth_test = 2 * generation;
                if let Some(apgcode) = self.linear_growth()? {
                    return Ok(SoupFate::Grows(apgcode));
                }
            } else if is_even_step && let Some(gliders) = &self.gliders {
                self.settler.remove_escaped_gliders(gliders);
            }
        }
        Ok(SoupFate::OutOfBudget)
    }

    fn is_within_budget(&self) -> bool {
        let settler = &self.settler;
        settler.generation() < MAX_GENERATIONS && settler.work() < MAX_WORK && settler.stepper().size() < MAX_SIZE
    }

    /// The apgcodes of what the last soup settled into.
    pub fn objects(&self) -> impl Iterator<Item = &Arc<str>> {
        let in_ash = self.settler.ash().clusters.iter().flat_map(|placed| &placed.cluster.objects);
        in_ash.chain(std::iter::repeat_n(&self.glider_apgcode, self.settler.escaped_gliders() as usize))
    }

    /// Runs on for a while, and returns the soup's `yl` code if it grows linearly.
    fn linear_growth(&mut self) -> Result<Option<String>> {
        let populations = self.settler.record_populations(3 * FIRST_PERIOD_LIMIT)?;
        let Some(law) = GrowthLaw::fit(&populations, 1) else {
            return Ok(None);
        };
        let latest = Pattern::from(self.settler.stepper().tree()?).with_rule(self.rule.clone());
        let confirmed = law.confirm(&populations, &latest, &self.settings, &self.limits)?;
        Ok(confirmed.map(|_| law.apgcode(&populations)))
    }
}
