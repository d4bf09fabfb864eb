//! Runs a reaction again on the ordinary engines, and finds out whether it is clean and how soon it can be repeated.

use super::setup::symmetric_input;
use crate::analysis::census::ships::escaping_ships;
use crate::analysis::census::short_cycle::orbit_of;
use crate::analysis::census::small::{Settled, settle_small};
use crate::engine::{Settings, Stepper};
use crate::error::Result;
use crate::geometry::{CellList, Point};
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::search::details::reaction::Reaction;
use crate::search::request::catalyst_goal::CatalystGoal;
use crate::search::request::plan::Search;
use crate::search::wording::does_not_work;

/// The generations after a reaction has settled in which its ships get clear of where the next one can reach.
const TIME_TO_CLEAR: u32 = 64;

pub(in crate::search) struct Confirmer<'a> {
    goal: &'a CatalystGoal,
    rule: &'a Rule,
    /// The cells of the input with their images, sorted.
    input: Vec<Point>,
    settings: Settings,
    limits: &'a Limits,
}

/// A run from which the product is taken away.
struct Run {
    start: Pattern,
    /// The generation at which the product is taken away, and its cells then. Without a product they are 0 and none.
    removal: u32,
    product: Pattern,
    /// What is left then.
    rest: Pattern,
}

impl<'a> Confirmer<'a> {
    pub fn new(search: &'a Search, goal: &'a CatalystGoal, settings: &Settings, limits: &'a Limits) -> Self {
        Self { goal, rule: &search.rule, input: symmetric_input(search, goal).0, settings: settings.clone(), limits }
    }

    fn pattern(&self, cells: &[Point]) -> Result<Pattern> {
        Ok(Pattern::from_cells(cells.iter().map(|&cell| cell.into()))?.with_rule(self.rule.clone()))
    }

    fn advanced(&self, pattern: &Pattern, generations: u32) -> Result<Pattern> {
        pattern.advanced_within(&generations.into(), &self.settings, self.limits)
    }

    /// Checks a reaction that starts from `cells`, and fills in its ships and its repeat time. Returns false if it is not
    /// clean and had to be.
    pub fn confirm(&self, cells: &CellList, reaction: &mut Reaction, stepper: &mut dyn Stepper) -> Result<bool> {
        let catalysts: Vec<Point> =
            cells.cells.iter().copied().filter(|it| self.input.binary_search(it).is_err()).collect();
        let last = reaction.output.iter().map(|output| output.generation).fold(reaction.recovered, u32::max);
        if catalysts.is_empty() || catalysts.len() + self.input.len() != cells.len() || last > self.goal.generations {
            return Err(does_not_work());
        }
        stepper.load_cells(&catalysts.clone().into())?;
        stepper.advance(reaction.recovered.into(), self.limits)?;
        let recovered = stepper.places();
        stepper.load_cells(cells)?;
        stepper.advance(reaction.recovered.into(), self.limits)?;
        if recovered.into_iter().any(|cell| stepper.state(cell) == 0) {
            return Err(does_not_work());
        } else if self.goal.makes.is_none() && !self.goal.is_clean {
            return Ok(true);
        }
        let (run, catalysts) = (self.run(cells, reaction)?, self.pattern(&catalysts)?);
        if let Some(Settled { ash, lifespan }) = settle_small(&run.rest, &self.settings, self.limits)? {
            let left: Vec<Point> = ash.stationary_cells_at(ash.generation).map(|cell| cell.0).collect();
            let left = self.pattern(&left)?.moved(&ash.origin, &self.settings.allowance(self.limits))?;
            if left.same_cells(&self.advanced(&catalysts, run.removal + ash.generation as u32)?) {
                reaction.ships = Some(escaping_ships(&ash, -i64::from(run.removal), self.rule));
                reaction.repeat_time = self.repeat_time(&run, &catalysts, run.removal + lifespan as u32)?;
            }
        }
        Ok(reaction.ships.is_some() || !self.goal.is_clean)
    }

    /// Runs a reaction until its product has been untouched for long enough, and takes that away.
    fn run(&self, cells: &CellList, reaction: &Reaction) -> Result<Run> {
        let start = self.pattern(&cells.cells)?;
        let (removal, product) = match (&self.goal.makes, &reaction.output) {
            (None, None) => (0, start.blank()),
            (Some(wish), Some(output)) => {
                let placed = output.pose.placing().apply(
                    &self.pattern(&wish.cells(&self.input))?,
                    &self.settings,
                    self.limits,
                )?;
                (output.generation + wish.lasts(), self.advanced(&placed, wish.lasts())?)
            }
            _ => return Err(does_not_work()),
        };
        let rest = without(&self.advanced(&start, removal)?, &product)?.ok_or_else(does_not_work)?;
        Ok(Run { start, removal, product, rest })
    }

    /// Returns the least delay from which on a second input gives the same product and ships again. `settled` is the generation
    /// at which one reaction is over.
    fn repeat_time(&self, run: &Run, catalysts: &Pattern, settled: u32) -> Result<Option<u32>> {
        let Some(orbit) = orbit_of(catalysts, &self.settings, self.limits)? else { return Ok(None) };
        let (period, quiet) = (orbit.period() as u32, settled + TIME_TO_CLEAR);
        let (input, second_alone) = (self.pattern(&self.input)?, self.advanced(&run.rest, quiet - run.removal)?);
        let works = |delay: u32| -> Result<bool> {
            let both = match delay.checked_sub(run.removal) {
                Some(wait) => Some(self.advanced(&self.advanced(&run.rest, wait)?.union(&input)?, run.removal)?),
                None => {
                    let both = self.advanced(&self.advanced(&run.start, delay)?.union(&input)?, run.removal - delay)?;
                    without(&both, &run.product)?.map(|rest| self.advanced(&rest, delay)).transpose()?
                }
            };
            let Some(rest) = both.map(|both| without(&both, &run.product)).transpose()?.flatten() else {
                return Ok(false);
            };
            let expected = self.advanced(&second_alone, delay)?.union(&second_alone)?;
            Ok(self.advanced(&rest, quiet - run.removal)?.same_cells(&expected))
        };
        let mut least = None;
        for delay in (1..=quiet.div_ceil(period)).rev().map(|periods| periods * period) {
            if !works(delay)? {
                break;
            }
            least = Some(delay);
        }
        Ok(least)
    }
}

/// Returns a pattern without the cells of a `part`, or `None` if it lacks one of them.
fn without(whole: &Pattern, part: &Pattern) -> Result<Option<Pattern>> {
    part.difference(whole)?.is_empty().then(|| whole.difference(part)).transpose()
}
