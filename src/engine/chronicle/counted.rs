//! A HashLife whose work is counted, for answers that must not depend on the speed of the machine.

use super::envelope::Envelope;
use super::memo::Memo;
use crate::engine::Settings;
use crate::error::{ErrorKind, Result};
use crate::limits::Limits;
use crate::memory::Claim;
use crate::pattern::Pattern;
use num_bigint::BigUint;

/// A memo that never forgets and has one thread, so that it computes the same results on every machine.
pub(crate) struct CountedHashLife {
    /// No record is asked of it, so any recorder would do.
    memo: Memo<Envelope>,
    claim: Claim,
}

impl CountedHashLife {
    /// Creates one for the rule of `pattern`, which gives up after `max_results` in all.
    pub fn new(pattern: &Pattern, max_results: usize, settings: &Settings) -> Result<Self> {
        let mut memo = Memo::new(pattern, settings)?;
        memo.max_results = max_results;
        Ok(Self { memo, claim: settings.claim() })
    }

    /// Returns the population of `pattern` after 2^`exponent` generations, or `None` if that takes too many results.
    pub fn population_after(&mut self, pattern: &Pattern, exponent: u32, limits: &Limits) -> Result<Option<BigUint>> {
        // Half of what is free, since other threads may be confirming laws too.
        let memory = self.claim.bytes().max(self.claim.most() / 2);
        self.claim.set(memory);
        let later = self.memo.leap(&mut Envelope::default(), pattern, exponent, memory, limits);
        self.claim.set(self.memo.bytes());
        match later {
            Err(error) if error.kind() == ErrorKind::TooLarge => Ok(None),
            later => Ok(Some(later?.population())),
        }
    }
}
