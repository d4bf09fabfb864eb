//! Noticing that a run has come back to a state, once all generations between have been looked at.

use crate::error::Result;
use crate::pattern::Pattern;
use crate::pattern::fingerprint::fingerprint;
use num_bigint::BigUint;
use num_traits::Zero;

/// Brent's method: each state is compared with one that is kept, and that is replaced at doubling intervals.
#[derive(Default)]
pub(crate) struct Recurrence {
    /// With the hash of its shape.
    kept: Option<(Pattern, u64)>,
    looks: u64,
}

impl Recurrence {
    /// Returns the generations since the kept state, if `state` repeats that. With `may_move`, a repeat in another place
    /// counts too.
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
