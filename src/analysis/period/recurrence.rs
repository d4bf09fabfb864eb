//! Detects that a run has returned to an earlier state, so that a caller who examines every generation can stop.

use crate::error::Result;
use crate::pattern::Pattern;
use crate::pattern::fingerprint::fingerprint;
use num_bigint::BigUint;
use num_traits::Zero;

/// Brent's cycle detection: each state is compared with one saved state, which is replaced at doubling intervals.
#[derive(Default)]
pub(crate) struct Recurrence {
    /// The saved state, and the hash of its shape.
    kept: Option<(Pattern, u64)>,
    /// The number of states that have been compared.
    looks: u64,
}

impl Recurrence {
    /// Returns the number of generations since the saved state, if `state` repeats it. With `may_move`, a repeat in
    /// another place counts too.
    pub fn repeat_of(&mut self, state: &Pattern, may_move: bool) -> Result<Option<BigUint>> {
        let shape = fingerprint(state.tree(), state.tree().root).shape;
        if let Some((earlier, _)) = self.kept.as_ref().filter(|kept| kept.1 == shape)
            && let Some(offset) = earlier.offset_of_repeat(state)?
            && (may_move || offset.iter().all(Zero::is_zero))
        {
            return Ok(Some(state.generation() - earlier.generation()));
        }
        self.looks += 1;
        if self.looks.is_power_of_two() {
            self.kept = Some((state.clone(), shape));
        }
        Ok(None)
    }
}
