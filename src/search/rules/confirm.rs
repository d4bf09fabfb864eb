//! Runs a result of a search for rules again on the ordinary engines.

use crate::analysis::census::small::settle_small;
use crate::engine::Settings;
use crate::error::Result;
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::search::details::fit::Fit;
use crate::search::request::partial::KnownCells;
use crate::search::request::rule_goal::{Behaviour, Fate, RuleGoal};
use crate::search::request::speed::Speed;
use crate::search::wording::does_not_work;

/// Returns the generation to which a gun of some period is followed: whole periods, in which its first ship has got clear and
/// has gone through any usual period of its own.
pub(super) fn gun_evidence(period: u32) -> u32 {
    const FLIGHT: u32 = 48;
    period * (2 + FLIGHT.div_ceil(period))
}

fn pattern_of(cells: &KnownCells) -> Result<Pattern> {
    Pattern::from_cells(cells.known().map(|(cell, _)| cell.into()))
}

impl Fit {
    /// Runs the seed under the least and the greatest rule. Returns false if it was taken for a gun, and is none.
    pub(in crate::search) fn confirm(&self, goal: &RuleGoal, settings: &Settings, limits: &Limits) -> Result<bool> {
        self.range.bounds()?;
        if !(1..=goal.generations()).contains(&self.period) || self.range.max_rule().has_b0() {
            return Err(does_not_work());
        }
        for rule in [self.range.min_rule(), self.range.max_rule()] {
            let seed = pattern_of(&goal.seed)?.with_rule(rule.clone());
            let after = |generations: u32| seed.advanced_within(&generations.into(), settings, limits);
            let works = match &goal.fate {
                Fate::Is(Behaviour::Gun) => {
                    // Going as far again shows whether the stream needs a transition that the first stretch did not.
                    let last = 2 * gun_evidence(self.period);
                    let [before, latest] = [after(last - self.period)?, after(last)?];
                    let added = settle_small(&latest.difference(&before)?, settings, limits)?;
                    let ships = added.filter(|it| it.lifespan == 0).map(|it| it.ash.clusters).unwrap_or_default();
                    if ships.is_empty() || !ships.iter().all(|it| it.moves()) || !before.difference(&latest)?.is_empty()
                    {
                        return Ok(false);
                    }
                    true
                }
                Fate::Is(_) => {
                    let offset = seed.offset_of_repeat(&after(self.period)?)?;
                    let offset = offset.map(|offset| offset.map(|at| i64::try_from(at).unwrap_or_default()));
                    offset.is_some_and(|offset| Speed::of(offset, self.period) == self.speed)
                }
                Fate::Becomes(target) => {
                    after(self.period)?.symmetric_key()?
                        == pattern_of(target)?.with_rule(rule.clone()).symmetric_key()?
                }
            };
            if !works {
                return Err(does_not_work());
            }
        }
        Ok(true)
    }
}
