//! A simulation that keeps its most recent generations, for colouring cells by age.

use crate::engine::{Settings, Simulation};
use crate::error::Result;
use crate::limits::Limits;
use crate::memory::Claim;
use crate::pattern::Pattern;
use num_bigint::BigUint;
use std::collections::VecDeque;

pub(super) struct History {
    pub simulation: Simulation,
    /// The generations just before the current one, oldest first.
    pub recent: VecDeque<Pattern>,
    /// The most generations that `recent` holds.
    length: u32,
    /// The memory reserved for `recent`.
    claim: Claim,
    pub settings: Settings,
}

impl History {
    pub fn new(pattern: &Pattern, length: u32, settings: &Settings) -> Result<Self> {
        let simulation = Simulation::new(pattern, settings)?;
        Ok(Self { simulation, recent: VecDeque::new(), length, claim: settings.claim(), settings: settings.clone() })
    }

    /// Advances to `target`. The last `length` generations are run one at a time and kept.
    pub fn advance_to(&mut self, target: &BigUint, limits: &Limits) -> Result<()> {
        if self.simulation.generation() + self.length < *target {
            self.recent.clear();
            self.simulation.advance_to(&(target - self.length), limits)?;
        }
        while self.simulation.generation() < target {
            let before = self.simulation.pattern()?;
            // Allow a quarter more, because drawing stores a density for each square.
            let bytes: u64 = self.recent.iter().chain([&before]).map(|pattern| pattern.tree().bytes() / 4 * 5).sum();
            self.claim.raise_to(bytes as usize)?;
            self.simulation.advance(1u8, limits)?;
            self.recent.push_back(before);
            if self.recent.len() > self.length as usize {
                self.recent.pop_front();
            }
        }
        Ok(())
    }
}
