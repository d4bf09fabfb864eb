//! Checks a growth law against every generation up to the one at which it was confirmed.
//!
//! Samples alone can miss a brief exception. For example, a glider that a distant reflector turns changes the
//! population only while it is being turned.

use super::law::GrowthLaw;
use crate::analysis::period::recurrence::Recurrence;
use crate::engine::Settings;
use crate::engine::chronicle::{Chronicler, Populations, Rhythm, Span};
use crate::error::{Result, unless_cut_short};
use crate::limits::Limits;
use crate::pattern::Pattern;
use num_bigint::BigUint;
use num_traits::Zero;
use std::time::Duration;

/// The audit's time limit. It is short because the audit only adds evidence to an existing answer. A gun takes a
/// hundredth of it.
const TIME_LIMIT: Duration = Duration::from_secs(3);

/// The outcome of an audit.
pub(crate) enum Audit {
    /// No generation up to this one breaks the law.
    HoldsTo(BigUint),
    /// The law holds up to the given generation, and fails in the next.
    FailsAfter(BigUint),
}

/// Compares a law with each generation from `state` to `checked_to`. The law was fitted to `gains`, and `state` is the
/// generation after the last of them.
pub(crate) fn audit(
    law: GrowthLaw,
    gains: &[i64],
    mut state: Pattern,
    checked_to: &BigUint,
    settings: &Settings,
    limits: &Limits,
) -> Result<Audit> {
    let changes: Vec<i64> = gains[..=2 * law.period].windows(2).map(|pair| pair[1] - pair[0]).collect();
    let (changes, next_changes) = changes.split_at(law.period);
    // Skip the audit if the changes per generation themselves grow, as with a trail of pulsars: the chronicle cannot
    // compress those, so they take as much memory as a full list.
    if law.degree > 1 || changes != next_changes {
        return Ok(Audit::HoldsTo(state.generation().clone()));
    }
    let mut rhythm = Rhythm { changes, phase: gains.len() % law.period };
    let own_limits = limits.clone().with_timeout(TIME_LIMIT.min(limits.time_left() / 2));
    let mut chronicler = Chronicler::new(Populations::default(), &state, settings)?.trusting_the_memo();
    let mut recurrence = Recurrence::default();
    while state.generation() < checked_to {
        let span = chronicler.span(&state, &(checked_to - state.generation()), &own_limits);
        let Some(Span { end, summary }) = unless_cut_short(span)? else {
            limits.check()?;
            return Ok(Audit::HoldsTo(state.generation().clone()));
        };
        let generations = end.generation() - state.generation();
        if let Some(kept) = chronicler.recorder().first_exception(&summary, &generations, rhythm) {
            return Ok(Audit::FailsAfter(state.generation() + kept));
        }
        rhythm = rhythm.after(&generations);
        state = end;
        if recurrence.repeat_of(&state, true)?.is_some_and(|cycle| (cycle % law.period).is_zero()) {
            break;
        }
    }
    Ok(Audit::HoldsTo(checked_to.clone()))
}
