//! Running one soup after another to its end.

use super::escape::Gliders;
use crate::analysis::growth::{FIRST_SPAN, Law, record};
use crate::analysis::settle::Settler;
use crate::engine::Settings;
use crate::error::Result;
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::rule::Rule;
use std::sync::Arc;

/// A soup's budget, in generations, tiles held and tiles stepped. None depends on the machine, so
/// the results do not either.
const MAX_GENERATIONS: u64 = 1 << 20;
const MAX_TILES: usize = 1 << 14;
const MAX_WORK: u64 = 1 << 23;
/// From here on, at doubling generations, a soup is tested for linear growth.
const FIRST_GROWTH_TEST: u64 = 1 << 15;
/// The work between looks at the clock: about a millisecond.
const WORK_PER_POLL: u64 = 10_000;

pub(super) enum Fate {
    Settled,
    /// With its code if it grows linearly.
    Unsettled(Option<String>),
}

pub(super) struct Pot {
    settler: Settler,
    /// Only under B3/S23.
    gliders: Option<Gliders>,
    glider_code: Arc<str>,
    released: usize,
    settings: Settings,
    limits: Limits,
}

impl Pot {
    pub fn new(rule: &Rule, settings: &Settings, limits: Limits) -> Result<Self> {
        let (settler, gliders) = (Settler::new(rule, settings)?, rule.is_life().then(Gliders::new));
        Ok(Self { settler, gliders, glider_code: "xq4_153".into(), released: 0, settings: settings.clone(), limits })
    }

    pub fn run(&mut self, cells: Vec<(i64, i64)>) -> Result<Fate> {
        // In the middle of a tile, where a small soup can stay for a while.
        self.settler.field.load_cells(cells.into_iter().map(|(x, y)| [x + 20, y + 20]))?;
        self.settler.restart(0);
        self.released = 0;
        let (mut next_growth_test, mut next_poll) = (FIRST_GROWTH_TEST, 0);
        while self.settler.generation < MAX_GENERATIONS
            && self.settler.work < MAX_WORK
            && self.settler.field.tile_count() < MAX_TILES
        {
            if self.settler.work >= next_poll {
                self.limits.check()?;
                next_poll = self.settler.work + WORK_PER_POLL;
            }
            if self.settler.step(&self.limits)? {
                return Ok(Fate::Settled);
            } else if self.settler.generation >= next_growth_test {
                next_growth_test = 2 * self.settler.generation;
                if let Some(code) = self.growth_code()? {
                    return Ok(Fate::Unsettled(Some(code)));
                }
            } else if self.settler.generation % 64 < 32 {
                while self.gliders.as_ref().is_some_and(|gliders| gliders.release_one(&mut self.settler.field)) {
                    self.released += 1;
                    self.settler.note_removed(5);
                }
            }
        }
        Ok(Fate::Unsettled(None))
    }

    /// The codes of what the last soup settled into.
    pub fn objects(&self) -> impl Iterator<Item = &Arc<str>> {
        let left = self.settler.ash.clusters.iter().flat_map(|cluster| &cluster.specimen.objects);
        left.chain(std::iter::repeat_n(&self.glider_code, self.released))
    }

    fn growth_code(&mut self) -> Result<Option<String>> {
        let mut series = Vec::new();
        record(&mut self.settler.field, &mut series, 3 * FIRST_SPAN)?;
        self.settler.generation += series.len() as u64;
        let Some(law) = Law::fit(&series, 1) else {
            return Ok(None);
        };
        let now = Pattern::from(self.settler.field.tree()?).with_rule(self.settler.lab.rule.clone());
        Ok(law.confirm(&series, &now, series.len(), &self.settings, &self.limits)?.map(|_| law.apgcode(&series)))
    }
}
