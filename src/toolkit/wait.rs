//! Running to the first generation at which a condition holds.
//!
//! The run goes in spans. One in which the condition may hold is taken again at half the length, and for a single
//! generation that is no longer a matter of "may".

use super::condition::Condition;
use crate::analysis::period::recurrence::Recurrence;
use crate::count::ratio;
use crate::engine::chronicle::{Chronicler, Envelope, Populations, Span};
use crate::engine::{Settings, Simulation};
use crate::error::{Error, Result, early_stop};
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::pattern::overlay::Overlay;
use num_bigint::{BigInt, BigUint};
use num_traits::{One, Zero};

/// How it learns what has happened in a span.
enum Monitor {
    /// What is empty stays so, and only the end of a span has to be seen.
    End,
    Populations(Box<Chronicler<Populations>>),
    Envelope(Box<Chronicler<Envelope>>),
}

pub(crate) struct Wait {
    condition: Condition,
    monitor: Monitor,
    /// Before its generation, the condition has not held.
    state: Pattern,
    is_met: bool,
    /// Where the run keeps marks and the wait does not, the wait has a simulation of its own, which goes ahead.
    own_simulation: Option<Simulation>,
    /// Whether the pattern has repeated without it, so that it never will.
    is_hopeless: bool,
    recurrence: Recurrence,
    /// The most generations that the next span may have.
    longest: BigUint,
    /// Whether the last span had to be taken again.
    has_overshot: bool,
    settings: Settings,
}

impl Wait {
    pub fn new(condition: &Condition, pattern: &Pattern, settings: &Settings) -> Result<Self> {
        /// The kernel's longest span.
        const FIRST_SPAN: u8 = 16;
        let (given, pattern) = (pattern, &pattern.as_counted()?);
        let monitor = match condition {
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
            is_hopeless: false,
            recurrence: Recurrence::default(),
            longest: FIRST_SPAN.into(),
            has_overshot: false,
            settings: settings.clone(),
        };
        wait.is_met = wait.holds_of(pattern)?;
        Ok(wait)
    }

    /// Whether the condition holds at the generation that a run has reached.
    pub fn is_met_at(&self, generation: &BigUint) -> bool {
        self.is_met && self.state.generation() == generation
    }

    /// Takes a simulation of the wait's pattern to `target`, or to where the condition first holds.
    pub fn advance_to(&mut self, simulation: &mut Simulation, target: &BigUint, limits: &Limits) -> Result<()> {
        let Some(mut own) = self.own_simulation.take() else {
            return self.lead(simulation, target, limits);
        };
        // The run first catches up, so that a search which takes all of each slice of time cannot starve it.
        let outcome =
            simulation.advance_to(own.generation(), limits).and_then(|()| self.lead(&mut own, target, limits));
        let own = self.own_simulation.insert(own);
        outcome.and_then(|()| simulation.advance_to(own.generation(), limits))
    }

    /// Like [`advance_to`](Self::advance_to), for a simulation under the same rule as the wait's own states.
    fn lead(&mut self, simulation: &mut Simulation, target: &BigUint, limits: &Limits) -> Result<()> {
        if !self.is_hopeless {
            let searched = self.search(simulation, target, limits);
            if simulation.generation() != self.state.generation() {
                simulation.load(&self.state)?;
            }
            searched?;
        }
        if self.is_hopeless { simulation.advance_to(target, limits) } else { Ok(()) }
    }

    fn search(&mut self, simulation: &mut Simulation, target: &BigUint, limits: &Limits) -> Result<()> {
        let start = self.state.generation().clone();
        while !self.is_met && !self.is_hopeless && self.state.generation() < target {
            let share = ratio(&(self.state.generation() - &start), &(target - &start));
            limits.report(self.state.generation().clone(), share);
            let most = (target - self.state.generation()).min(self.longest.clone());
            let Span { end, account: may_hold } = self.look(simulation, &most, &limits.for_part(share..share, None))?;
            let length = end.generation() - self.state.generation();
            if may_hold && !length.is_one() {
                self.longest = length / 2u8;
                self.has_overshot = true;
                continue;
            }
            // After an overshoot, the other half of that span is the likeliest place.
            if !std::mem::take(&mut self.has_overshot) {
                self.longest <<= 1u8;
            }
            self.is_met = may_hold;
            self.is_hopeless =
                !may_hold && self.recurrence.repeat_of(&end, !matches!(self.condition, Condition::Live(_)))?.is_some();
            self.state = end;
        }
        Ok(())
    }

    /// The next span, and whether the condition may hold in it.
    fn look(&mut self, simulation: &mut Simulation, most: &BigUint, limits: &Limits) -> Result<Span<bool>> {
        let (end, may_hold) = match &mut self.monitor {
            Monitor::End => {
                if simulation.generation() != self.state.generation() {
                    simulation.load(&self.state)?;
                }
                let stop = early_stop(simulation.advance(most.clone(), limits))?;
                if let Some(stop) = stop.filter(|_| simulation.generation() == self.state.generation()) {
                    return Err(Error::Stopped(stop));
                }
                let end = simulation.pattern()?;
                let may_hold = self.holds_of(&end)?;
                (end, may_hold)
            }
            Monitor::Populations(chronicler) => {
                let Span { end, account: gains } = chronicler.span(&self.state, most, limits)?;
                let population = BigInt::from(self.state.population());
                let extremes = [gains.least, gains.most].map(|gain| (gain + &population).into_parts().1);
                (end, extremes.iter().any(|extreme| self.holds_of_population(extreme)))
            }
            Monitor::Envelope(chronicler) => {
                let Span { end, account } = chronicler.span(&self.state, most, limits)?;
                let mut envelope = self.state.evolved(account, BigUint::ZERO);
                if self.state.rule().hides_marks() {
                    let allowance = self.settings.allowance(limits);
                    envelope = envelope.combined(&self.state.boundary(&allowance)?, Overlay::Difference, &allowance)?;
                }
                (end, self.holds_of(&envelope)?)
            }
        };
        Ok(Span { end, account: may_hold })
    }

    fn holds_of(&self, cells: &Pattern) -> Result<bool> {
        let side = |axis: usize| cells.bounding_box().map_or(BigUint::ZERO, |bounds| bounds.side(axis));
        Ok(match &self.condition {
            Condition::WidthAbove(columns) => side(0) > *columns,
            Condition::HeightAbove(rows) => side(1) > *rows,
            Condition::Live(rect) => {
                !cells.within(Some(rect), &self.settings.allowance(&Limits::default()))?.population().is_zero()
            }
            _ => self.holds_of_population(&cells.population()),
        })
    }

    fn holds_of_population(&self, population: &BigUint) -> bool {
        match &self.condition {
            Condition::PopulationAbove(count) => population > count,
            Condition::PopulationBelow(count) => population < count,
            _ => population.is_zero(),
        }
    }
}
