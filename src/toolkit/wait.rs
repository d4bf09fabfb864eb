//! Running to the first generation at which a condition holds.
//!
//! The search advances in spans of generations, whose length doubles. A summary of each span shows whether the
//! condition may hold somewhere in it. Such a span is run again at half the length, as in a binary search. The answer
//! for a span of one generation is exact.

use super::condition::Condition;
use super::find::Lookout;
use super::horizon::{Horizon, View};
use crate::analysis::period::recurrence::Recurrence;
use crate::count::ratio;
use crate::engine::chronicle::{Chronicler, Envelope, Populations, Span};
use crate::engine::{Settings, Simulation};
use crate::error::{Error, Result, early_stop};
use crate::geometry::Rect;
use crate::limits::Limits;
use crate::memory::Claim;
use crate::pattern::Pattern;
use crate::pattern::overlay::Overlay;
use crate::rule::check_state;
use num_bigint::{BigInt, BigUint};
use num_traits::{One, Zero};

/// The source of the summary of each span, which depends on the condition.
enum Monitor {
    /// Only the last generation of a span is tested, because a pattern that is empty stays empty.
    End,
    /// The least and the greatest population in a span are tested.
    Populations(Box<Chronicler<Populations>>),
    /// The envelope of a span is tested: every cell that is alive at any time in it.
    Envelope(Box<Chronicler<Envelope>>),
    /// The cells that can reach this one within a span are run apart, a generation at a time.
    LightCone(Rect),
    /// A span is one generation, which is searched.
    Needle(Lookout),
}

/// A resumable search for the first generation at which a condition holds.
pub(crate) struct Wait {
    condition: Condition,
    monitor: Monitor,
    /// The pattern at the generation that the search has reached. The condition held in no earlier generation.
    state: Pattern,
    is_met: bool,
    /// A separate simulation without marks, if the run keeps History or Super marks that the search does not need. This
    /// simulation runs ahead of the run's own.
    own_simulation: Option<Simulation>,
    /// Whether the pattern has repeated without meeting the condition, and so will never meet it.
    will_never_hold: bool,
    recurrence: Recurrence,
    horizon: Horizon,
    /// The most generations that the next span may have.
    max_span: BigUint,
    /// Whether the last span was discarded, to be run again at half the length.
    has_overshot: bool,
    /// The memory of `state`, of the pattern that `recurrence` has saved, and of the end of the next span.
    claim: Claim,
    settings: Settings,
}

impl Wait {
    pub fn new(condition: &Condition, pattern: &Pattern, settings: &Settings, limits: &Limits) -> Result<Self> {
        /// The generations in the first span: the most that the kernel runs in one call.
        const FIRST_SPAN: u8 = 16;
        let given = pattern;
        let pattern = &if matches!(condition, Condition::State(..)) { given.clone() } else { given.as_counted()? };
        let monitor = match condition {
            Condition::State(state, cell) => {
                check_state((*state).into(), pattern.rule().states()).map_err(|_| {
                    Error::Invalid(format!("the rule {} has no state {state} to wait for", pattern.rule()))
                })?;
                Monitor::LightCone(Rect { min: cell.clone(), max: cell.clone() })
            }
            Condition::Contains(needle) => Monitor::Needle(Lookout::new(needle, pattern, settings, limits)?),
            Condition::Empty => Monitor::End,
            Condition::PopulationBelow(count) if *count <= BigUint::one() => Monitor::End,
            Condition::PopulationAbove(_) | Condition::PopulationBelow(_) => {
                Monitor::Populations(Chronicler::new(Populations::default(), pattern, settings)?.into())
            }
            _ => Monitor::Envelope(Chronicler::new(Envelope::default(), pattern, settings)?.into()),
        };
        let mut wait = Self {
            condition: condition.clone(),
            monitor,
            state: pattern.clone(),
            is_met: false,
            own_simulation: (given.rule() != pattern.rule()).then(|| Simulation::new(pattern, settings)).transpose()?,
            will_never_hold: false,
            recurrence: Recurrence::default(),
            horizon: Horizon::new(pattern.generation()),
            max_span: FIRST_SPAN.into(),
            has_overshot: false,
            claim: settings.claim(),
            settings: settings.clone(),
        };
        wait.is_met = wait.holds_for(pattern)?;
        Ok(wait)
    }

    /// Returns the first generation of `pattern` at which a condition holds, if there is one within so many `generations`.
    pub fn first_meeting(
        condition: &Condition,
        pattern: &Pattern,
        generations: &BigUint,
        settings: &Settings,
        limits: &Limits,
    ) -> Result<Option<Pattern>> {
        let mut wait = Self::new(condition, pattern, settings, limits)?;
        wait.search(&mut Simulation::new(&wait.state, settings)?, &(pattern.generation() + generations), limits)?;
        Ok(wait.is_met.then_some(wait.state))
    }

    /// Returns whether the condition holds at `generation`, which is the generation that the run has reached.
    pub fn is_met_at(&self, generation: &BigUint) -> bool {
        self.is_met && self.state.generation() == generation
    }

    /// Advances `simulation`, which runs the same pattern, to `target` or to the first generation at which the
    /// condition holds.
    pub fn advance_to(&mut self, simulation: &mut Simulation, target: &BigUint, limits: &Limits) -> Result<()> {
        let Some(mut own) = self.own_simulation.take() else {
            return self.search_and_advance(simulation, target, limits);
        };
        // The run first catches up, so that a search which takes all of each slice of time cannot starve it.
        let outcome = simulation
            .advance_to(own.generation(), limits)
            .and_then(|()| self.search_and_advance(&mut own, target, limits));
        let own = self.own_simulation.insert(own);
        outcome.and_then(|()| simulation.advance_to(own.generation(), limits))
    }

    /// Does the work of [`advance_to`](Self::advance_to) on a simulation that has the same rule as `self.state`.
    fn search_and_advance(&mut self, simulation: &mut Simulation, target: &BigUint, limits: &Limits) -> Result<()> {
        if !self.will_never_hold {
            let searched = self.search(simulation, target, limits);
            if simulation.generation() != self.state.generation() {
                simulation.load(&self.state)?;
            }
            searched?;
        }
        if self.will_never_hold { simulation.advance_to(target, limits) } else { Ok(()) }
    }

    /// Advances `self.state` span by span, until the condition holds, the pattern repeats or `target` is reached.
    fn search(&mut self, simulation: &mut Simulation, target: &BigUint, limits: &Limits) -> Result<()> {
        let start = self.state.generation().clone();
        while !self.is_met && !self.will_never_hold && self.state.generation() < target {
            let share = ratio(&(self.state.generation() - &start), &(target - &start));
            limits.report(self.state.generation().clone(), share);
            let most = (target - self.state.generation()).min(self.max_span.clone());
            let Span { end, summary: may_hold } =
                self.run_span(simulation, &most, &limits.for_part(share..share, None))?;
            let length = end.generation() - self.state.generation();
            if may_hold && !length.is_one() {
                self.max_span = length / 2u8;
                self.has_overshot = true;
                continue;
            }
            // After an overshoot, the other half of that span is the likeliest place.
            if !std::mem::take(&mut self.has_overshot) {
                self.max_span = (&self.max_span << 1u8).min(target.clone());
            }
            self.will_never_hold = !may_hold && self.has_shown_all(&end, limits)?;
            self.is_met = may_hold;
            self.claim.set(3 * end.tree().bytes());
            self.state = end;
        }
        Ok(())
    }

    /// Returns whether the generations up to `latest` have shown all that the condition can ever see.
    fn has_shown_all(&mut self, latest: &Pattern, limits: &Limits) -> Result<bool> {
        let may_move = !matches!(self.condition, Condition::Live(_) | Condition::State(..));
        Ok(self.recurrence.repeat_of(latest, may_move)?.is_some()
            || match &self.monitor {
                Monitor::Needle(lookout) => {
                    self.horizon.is_passed(latest, View::Anywhere(lookout.extent()), &self.settings, limits)?
                }
                // Marks may go on changing where the live cells only repeat.
                Monitor::LightCone(cell) if *latest.rule() == latest.rule().without_marks() => {
                    self.horizon.is_passed(latest, View::Cell(&cell.min), &self.settings, limits)?
                }
                _ => false,
            })
    }

    /// Returns the pattern after `generations` from `self.state`, or after as many as the limits allow.
    fn run_plainly(&self, simulation: &mut Simulation, generations: BigUint, limits: &Limits) -> Result<Pattern> {
        if simulation.generation() != self.state.generation() {
            simulation.load(&self.state)?;
        }
        match early_stop(simulation.advance(generations, limits))? {
            Some(stop) if simulation.generation() == self.state.generation() => Err(Error::Stopped(stop)),
            _ => simulation.pattern(),
        }
    }

    /// Returns whether the condition, which is about one `cell`, holds in any of the next `generations`.
    fn holds_within(&self, cell: &Rect, generations: u32, limits: &Limits) -> Result<bool> {
        let reach = BigInt::from(self.state.rule().reach() * i64::from(generations));
        let cone =
            Rect { min: cell.min.each_ref().map(|at| at - &reach), max: cell.max.each_ref().map(|at| at + &reach) };
        let cone = Some(&cone).filter(|_| !self.state.grid().is_some_and(|grid| grid.has_joined_edges()));
        let mut near = self.state.within(cone, &self.settings.allowance(limits))?;
        for _ in 0..generations {
            near = near.advanced_within(&BigUint::one(), &self.settings, limits)?;
            if self.holds_for(&near)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Runs at most `most` generations from `self.state`. Returns the last one, and whether the condition may hold in
    /// that span.
    fn run_span(&mut self, simulation: &mut Simulation, most: &BigUint, limits: &Limits) -> Result<Span<bool>> {
        let (end, may_hold) = match &mut self.monitor {
            Monitor::End | Monitor::Needle(_) => {
                let length = if matches!(self.monitor, Monitor::End) { most.clone() } else { BigUint::one() };
                let end = self.run_plainly(simulation, length, limits)?;
                let may_hold = self.holds_for(&end)?;
                (end, may_hold)
            }
            Monitor::LightCone(cell) => {
                /// The longest span. Its cone is a few tiles, and a large pattern takes far longer to read than to step so far.
                const LONGEST: u32 = 64;
                let (cell, length) = (cell.clone(), u32::try_from(most).unwrap_or(LONGEST).min(LONGEST));
                let end = self.run_plainly(simulation, length.into(), limits)?;
                let length = u32::try_from(end.generation() - self.state.generation()).expect("it is at most that");
                (end, self.holds_within(&cell, length, &limits.without_progress())?)
            }
            Monitor::Populations(chronicler) => {
                let Span { end, summary: gains } = chronicler.span(&self.state, most, limits)?;
                let population = BigInt::from(self.state.population());
                let extremes = [gains.least, gains.most].map(|gain| (gain + &population).into_parts().1);
                (end, extremes.iter().any(|extreme| self.holds_for_population(extreme)))
            }
            Monitor::Envelope(chronicler) => {
                let Span { end, summary } = chronicler.span(&self.state, most, limits)?;
                let mut envelope = self.state.evolved(summary, BigUint::ZERO);
                if self.state.rule().hides_marks() {
                    let allowance = self.settings.allowance(limits);
                    envelope = envelope.combined(&self.state.boundary(&allowance)?, Overlay::Difference, &allowance)?;
                }
                (end, self.holds_for(&envelope)?)
            }
        };
        Ok(Span { end, summary: may_hold })
    }

    /// Returns whether the condition holds for `cells`, which are one generation or the envelope of a span.
    fn holds_for(&self, cells: &Pattern) -> Result<bool> {
        let side = |axis: usize| cells.bounding_box().map_or(BigUint::ZERO, |bounds| bounds.side(axis));
        Ok(match &self.condition {
            Condition::WidthAbove(columns) => side(0) > *columns,
            Condition::HeightAbove(rows) => side(1) > *rows,
            Condition::Live(rect) => {
                !cells.within(Some(rect), &self.settings.allowance(&Limits::default()))?.population().is_zero()
            }
            Condition::State(state, [x, y]) => {
                cells.state(x.clone(), y.clone()) ^ u8::from(cells.background_is_alive()) == *state
            }
            _ => match &self.monitor {
                Monitor::Needle(lookout) => lookout.sees_a_copy(cells, &self.settings.allowance(&Limits::default()))?,
                _ => self.holds_for_population(&cells.population()),
            },
        })
    }

    fn holds_for_population(&self, population: &BigUint) -> bool {
        match &self.condition {
            Condition::PopulationAbove(count) => population > count,
            Condition::PopulationBelow(count) => population < count,
            _ => population.is_zero(),
        }
    }
}
