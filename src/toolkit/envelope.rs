//! Computes the envelope of a run: every cell that is alive in any of its generations.

use crate::analysis::period::recurrence::Recurrence;
use crate::count::ratio;
use crate::engine::chronicle::{self, Chronicler, Span};
use crate::engine::{Advanced, Settings};
use crate::error::{Result, Stop};
use crate::limits::{Limits, check_generation};
use crate::pattern::Pattern;
use crate::pattern::overlay::Overlay;
use num_bigint::BigUint;

/// What [`envelope`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Envelope {
    /// The cells of the envelope, all in state 1, with the rule, grid and generation of the pattern that was given.
    pub pattern: Pattern,
    /// The last generation that the envelope covers.
    pub last_generation: BigUint,
    /// The limit that stopped the run before the requested generation, if any.
    pub stop: Option<Stop>,
}

/// Returns every cell that is not empty now or in the next `generations`. An early stop is not an error: the result
/// then covers the generations that were completed.
///
/// ```
/// let cross = life::analysis::envelope(&"3o!".parse()?, 1000u32, &Default::default(), &Default::default())?;
/// assert_eq!(cross.pattern.population(), 5u8.into());
/// # Ok::<(), life::Error>(())
/// ```
pub fn envelope(
    pattern: &Pattern,
    generations: impl Into<BigUint>,
    settings: &Settings,
    limits: &Limits,
) -> Result<Envelope> {
    let pattern = &pattern.as_counted()?;
    let target = pattern.generation() + generations.into();
    check_generation(&target)?;
    if pattern.rule().has_b0() {
        limits.note("under a B0 rule, the envelope is of the cells that have differed from the background".into());
    }
    if let Some(with_trail) = pattern.rule().with_trail() {
        // The chronicle takes twenty times as long as HashLife on the tiny leaves of a rule table.
        let start = pattern.clone().with_rule(with_trail);
        let Advanced { pattern: end, stop } = start.advanced_with(&target - start.generation(), settings, limits)?;
        let cells = end.tree().mapped(end.tree().scale, |_| 1, &settings.allowance(&Limits::default()))?;
        let pattern = pattern.evolved(cells, pattern.generation().clone());
        return Ok(Envelope { pattern, last_generation: end.generation().clone(), stop });
    }
    let allowance = settings.allowance(limits);
    let cells =
        if pattern.rule().states() > 2 { pattern.with_states_mapped(|_| 1, &allowance)? } else { pattern.clone() };
    let mut envelope = Envelope { pattern: cells, last_generation: pattern.generation().clone(), stop: None };
    if let Err(error) = envelope.extend(pattern, &target, &settings.pooled(), limits) {
        envelope.stop = Some(error.stop().ok_or(error)?);
    }
    if pattern.rule().hides_marks() {
        let allowance = settings.allowance(&Limits::default());
        let ever_alive = envelope.pattern.combined(&pattern.boundary(&allowance)?, Overlay::Difference, &allowance)?;
        envelope.pattern = ever_alive.live_cells(&allowance)?;
    }
    Ok(envelope)
}

impl Envelope {
    /// Adds the cells of every generation from `start` to `target`. Ends early if the pattern repeats in place, since
    /// no new cell can then appear.
    fn extend(&mut self, start: &Pattern, target: &BigUint, settings: &Settings, limits: &Limits) -> Result<()> {
        let mut chronicler = Chronicler::new(chronicle::Envelope::default(), start, settings)?;
        let mut recurrence = Recurrence::default();
        let mut claim = settings.claim();
        let mut state = start.clone();
        while self.last_generation < *target {
            let share = ratio(&(state.generation() - start.generation()), &(target - start.generation()));
            limits.report(state.generation().clone(), share);
            let most = target - state.generation();
            let Span { end, summary } = chronicler.span(&state, &most, &limits.for_part(share..share, None))?;
            let more = start.evolved(summary, BigUint::ZERO);
            // A span that was completed is kept even past the deadline, so this union has no limits.
            self.pattern = self.pattern.combined(&more, Overlay::Union, &settings.allowance(&Limits::default()))?;
            state = end;
            self.last_generation.clone_from(if recurrence.repeat_of(&state, false)?.is_some() {
                target
            } else {
                state.generation()
            });
            claim.set(self.pattern.tree().bytes() + 2 * state.tree().bytes());
        }
        Ok(())
    }
}
