//! Running one soup after another to its end.

use super::bits::Density;
use super::gliders::{GLIDER_APGCODE, GliderLeads, glider_leads};
use super::growth::linear_growth;
use super::replicator::has_free_replicator;
use super::symmetry::Symmetry;
use super::tally::Unsettled;
use crate::analysis::census;
use crate::analysis::census::settle::Settler;
use crate::engine::Settings;
use crate::error::{ErrorKind, Result, Stop};
use crate::geometry::{CellList, Point, plus};
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::rule::Rule;
use std::sync::Arc;

/// A soup's budget: in generations, in the stepper's size, and in the settler's work. Each is far beyond
/// what Life's longest-lived soups take. None depends on the machine, so neither does the fate of a soup.
const MAX_GENERATIONS: u64 = 1 << 20;
const MAX_SIZE: usize = 1 << 14;
const MAX_WORK: u64 = 1 << 23;
/// The generation at which a soup is first tested for linear growth. The test is repeated at doubling generations. Few
/// other soups last so long.
const FIRST_GROWTH_TEST: u64 = 1 << 14;
/// The generation at which a soup is first searched for a replicator, which has by then moved well clear of the ash.
const FIRST_REPLICATOR_TEST: u64 = 1 << 11;
/// The search for a replicator is repeated whenever the soup's age has grown by one part in this many, since a
/// replicator's front stands clear of the rest only at some generations.
const REPLICATOR_TESTS_PER_AGE: u64 = 6;
/// A soup has *exploded* when it has this many cells, and one more for each generation. Ordinary ash has a few
/// hundred, and a puffer adds less than one in a generation.
const EXPLODED_POPULATION: u64 = 1 << 14;
/// The work between looks at the clock: about a millisecond.
const WORK_PER_POLL: u64 = 10_000;
/// The offset that puts a soup in the middle of a strip, so that it stays within one for a while.
const START_OFFSET: Point = [4, -8];

/// Runs soups one at a time on one thread, reusing its settler and that settler's cache.
pub(super) struct SoupRunner {
    settler: Settler,
    rule: Rule,
    /// Whether many soups explode under the rule. If so, a soup that has exploded is given up at once.
    is_explosive: bool,
    /// The table for removing escaped gliders. `None` unless the rule is known to let them escape.
    glider_leads: Option<Box<GliderLeads>>,
    /// How many gliders have been taken away from the present soup.
    escaped_gliders: usize,
    glider_apgcode: Arc<str>,
    settings: Settings,
    limits: Limits,
}

impl SoupRunner {
    pub fn new(rule: &Rule, is_explosive: bool, settings: &Settings, limits: Limits) -> Result<Self> {
        Ok(Self {
            settler: Settler::new(rule, settings)?,
            rule: rule.clone(),
            is_explosive,
            glider_leads: glider_leads(rule),
            escaped_gliders: 0,
            glider_apgcode: GLIDER_APGCODE.into(),
            settings: settings.clone(),
            limits,
        })
    }

    /// Returns whether the rule is explosive: whether more than one of a few fixed soups explodes early.
    pub fn finds_rule_explosive(&mut self) -> Result<bool> {
        /// The number of soups tried: enough to catch a rule under which one soup in four explodes, in milliseconds.
        const SOUPS: u32 = 16;
        /// How long each soup runs. Slow explosions, as in B37/S23, have shown by then.
        const GENERATIONS: u64 = 1 << 14;
        /// The population above which an unsettled soup counts as an explosion: several times the largest ash of rules
        /// that are searched, such as B3/S238.
        const MOST_ASH: u64 = 1 << 13;
        self.is_explosive = true;
        let mut explosions = 0;
        for number in 0..SOUPS {
            let fate = self
                .run_until(Symmetry::default().cells(&number.to_string(), Density::HALF, false).into(), GENERATIONS)?;
            explosions += u32::from(fate == Some(Unsettled::OutOfBudget) && self.settler.population() > MOST_ASH);
            if explosions > 1 {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Runs a soup, and returns why it was given up, or `None` if it settled.
    pub fn run(&mut self, cells: CellList) -> Result<Option<Unsettled>> {
        self.run_until(cells, MAX_GENERATIONS)
    }

    /// Runs a soup until it settles, grows linearly, replicates, or runs out of budget, memory or generations.
    fn run_until(&mut self, cells: CellList, last_generation: u64) -> Result<Option<Unsettled>> {
        match self.settle(cells, last_generation) {
            Err(error) if error.kind() == ErrorKind::Memory => Ok(Some(Unsettled::OutOfMemory)),
            fate => fate,
        }
    }

    fn settle(&mut self, mut cells: CellList, last_generation: u64) -> Result<Option<Unsettled>> {
        cells.cells.iter_mut().for_each(|cell| *cell = plus(*cell, START_OFFSET));
        self.settler.load_cells(&cells)?;
        self.escaped_gliders = 0;
        // Under an explosive rule the first growth test waits twice as long. It is slow on an explosion, and most explosions
        // have been given up by then.
        let mut next_growth_test = FIRST_GROWTH_TEST << u32::from(self.is_explosive);
        let mut next_replicator_test = FIRST_REPLICATOR_TEST;
        let mut next_poll = 0;
        while self.settler.generation() < last_generation && self.is_within_budget() {
            if self.settler.work() >= next_poll {
                self.limits.check()?;
                next_poll = self.settler.work() + WORK_PER_POLL;
            }
            if self.settler.step(&self.limits)? {
                return Ok(None);
            }
            let generation = self.settler.generation();
            if generation >= next_growth_test {
                next_growth_test = 2 * generation;
                if let Some(apgcodes) = linear_growth(&mut self.settler, &self.rule, &self.settings, &self.limits)? {
                    return Ok(Some(Unsettled::Grows(apgcodes)));
                }
            } else if generation >= next_replicator_test {
                next_replicator_test = generation + generation / REPLICATOR_TESTS_PER_AGE;
                // Life has no natural replicator, and taking an explosion apart costs more than running it.
                if !self.is_explosive
                    && !self.rule.is_life()
                    && has_free_replicator(&mut self.settler, &self.rule, &self.settings, &self.limits)?
                {
                    return Ok(Some(Unsettled::Replicates));
                }
            } else if let Some(leads) = &self.glider_leads {
                self.escaped_gliders += self.settler.remove_escaped_ships(&|shape| leads[shape]);
            }
        }
        Ok(Some(Unsettled::OutOfBudget))
    }

    fn is_within_budget(&self) -> bool {
        let settler = &self.settler;
        settler.work() < MAX_WORK && settler.stepper().size() < MAX_SIZE && !(self.is_explosive && self.has_exploded())
    }

    fn has_exploded(&self) -> bool {
        self.settler.population() > EXPLODED_POPULATION + self.settler.generation()
    }

    /// Returns upper bounds on the lifespan and the final population of the last soup, which has settled. They cost next to nothing.
    pub fn bounds_on_figures(&self) -> [u64; 2] {
        /// The cells of a glider.
        const GLIDER: usize = 5;
        let ash = self.settler.ash();
        let most_cells =
            ash.clusters.iter().filter_map(|placed| placed.cluster.orbit.phases.iter().map(CellList::len).max());
        [ash.generation, (most_cells.sum::<usize>() + GLIDER * self.escaped_gliders) as u64]
    }

    /// Returns the lifespan and the final population of a soup that settles, as a census has them, or `None` if that does not fit
    /// the memory.
    pub fn figures(&self, cells: &CellList) -> Result<Option<[u64; 2]>> {
        let found = census(&Pattern::of_list(cells, &self.rule)?, &self.settings, &self.limits)?;
        match found.stop {
            Some(Stop::Memory) => Ok(None),
            Some(stop) => Err(stop.into()),
            None => {
                Ok(Some([found.lifespan, found.population].map(|it| it.and_then(|it| it.try_into().ok()).unwrap_or(0))))
            }
        }
    }

    /// Returns the apgcodes of the objects that the last soup settled into, including the gliders that were removed.
    pub fn objects(&self) -> impl Iterator<Item = &Arc<str>> {
        let in_ash = self.settler.ash().clusters.iter().flat_map(|placed| &placed.cluster.objects);
        in_ash.chain(std::iter::repeat_n(&self.glider_apgcode, self.escaped_gliders))
    }
}
