//! Finds a settled pattern's lifespan: the generation from which it consists of just its final objects.

use super::ash::{Ash, QuietSpan};
use crate::collections::Set;
use crate::engine::{Settings, Simulation, Stepper, stepper};
use crate::error::Result;
use crate::geometry::Point;
use crate::limits::Limits;
use crate::memory::Capped;
use crate::pattern::Pattern;
use crate::rule::Rule;

/// The generations that are replayed next if the first guess at the lifespan was too late. Each further stretch doubles.
const FIRST_REPLAY_LENGTH: u64 = 256;
/// The most work, in tiles times generations, for which a stepper reaches the start of a replay sooner than a
/// `Simulation` does.
const MOST_WORK_FOR_A_STEPPER: u64 = 1 << 14;

/// Reruns settled patterns of one rule, to find their lifespans.
pub(crate) struct Replay {
    stepper: Box<dyn Stepper>,
    /// The simulation for long advances, created when it is first needed.
    simulation: Option<Simulation>,
    rule: Rule,
    settings: Settings,
}

impl Replay {
    pub fn new(rule: &Rule, settings: &Settings) -> Result<Self> {
        let settings = settings.pooled();
        Ok(Self { stepper: stepper(rule, None, &settings)?, simulation: None, rule: rule.clone(), settings })
    }

    /// Returns the lifespan: one more than the last generation at which the pattern differs from its ash run backwards.
    ///
    /// Objects that are run backwards can pass through each other, so the two can agree and then differ
    /// again. That rules out bisection: this replays ever longer stretches, going back from the end. Only once
    /// the objects are apart for good does agreement in one generation mean agreement in all later ones.
    pub fn lifespan(
        &mut self,
        pattern: &Pattern,
        ash: &Ash,
        quiet_spans: &[QuietSpan],
        limits: &Limits,
    ) -> Result<u64> {
        let pattern = &pattern.seen_from(&ash.origin)?;
        let mut distinct_cells = Capped::new(self.settings.claim());
        let apart_since = ash.apart_since(&self.rule, limits)?;
        let (mut start, mut end) = (ash.last_seen_active, ash.generation);
        let mut length = FIRST_REPLAY_LENGTH;
        while end > 0 {
            self.go_to(pattern, start, limits)?;
            let mut last_mismatch = None;
            for generation in start..end {
                limits.check()?;
                if !equals_ash(&*self.stepper, ash, generation, generation < apart_since, &mut distinct_cells)? {
                    last_mismatch = Some(generation);
                } else if generation >= apart_since {
                    break;
                }
                self.stepper.advance(1, limits)?;
            }
            if let Some(generation) = last_mismatch {
                return Ok(generation + 1);
            }
            // If a quiet span's objects are already on their final trajectories, the pattern equals the ash throughout
            // it, so the span is skipped.
            let covers_start = |span: &&QuietSpan| (span.ash.generation..=span.until).contains(&start);
            if let Some(span) = quiet_spans.iter().filter(covers_start).find(|span| span.ash.has_same_trajectories(ash))
            {
                end = span.ash.generation;
                length = FIRST_REPLAY_LENGTH;
            } else {
                end = start;
            }
            start = end.saturating_sub(length);
            length *= 2;
        }
        Ok(0)
    }

    /// Loads the stepper with `pattern` advanced by `generations`.
    fn go_to(&mut self, pattern: &Pattern, generations: u64, limits: &Limits) -> Result<()> {
        self.stepper.load(pattern)?;
        if generations.saturating_mul(self.stepper.size() as u64) <= MOST_WORK_FOR_A_STEPPER {
            return Ok(self.stepper.advance(generations, limits)?);
        }
        let simulation = match &mut self.simulation {
            Some(simulation) => simulation.load(pattern).map(|()| simulation)?,
            none => none.insert(Simulation::new(pattern, &self.settings)?),
        };
        simulation.advance(generations, limits)?;
        self.stepper.load(&simulation.pattern()?)
    }
}

/// Returns whether the stepper holds exactly the cells that the ash has at `generation`. If its objects
/// `may_overlap` then, the ash can list a cell twice. `distinct` is scratch space.
fn equals_ash(
    stepper: &dyn Stepper,
    ash: &Ash,
    generation: u64,
    may_overlap: bool,
    distinct: &mut Capped<Set<Point>>,
) -> Result<bool> {
    let (population, listed) = (stepper.population() as usize, ash.listed_cells_at(generation));
    let holds_all = listed >= population && ash.cells_at(generation).all(|(cell, state)| stepper.state(cell) == state);
    if !holds_all || !may_overlap {
        return Ok(holds_all);
    }
    distinct.with_room(0)?.clear();
    distinct.with_room(listed)?.extend(ash.cells_at(generation).map(|(cell, _)| cell));
    Ok(distinct.len() == population)
}
