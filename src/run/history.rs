//! A simulation that remembers the generations just before the one that it stands at, for colours by age.

use crate::engine::{Settings, Simulation};
use crate::error::Result;
use crate::limits::Limits;
use crate::memory::Claim;
use crate::pattern::Pattern;
use num_bigint::BigUint;
use std::collections::VecDeque;

pub(super) struct History {
    pub simulation: Simulation,
    /// Oldest first.
    pub recent: VecDeque<Pattern>,
    /// How many it remembers.
    length: u32,
    /// For those.
    claim: Claim,
    pub settings: Settings,
}

impl History {
    pub fn new(pattern: &Pattern, length: u32, settings: &Settings) -> Result<Self> {
        let simulation = Simulation::new(pattern, settings)?;
        Ok(Self { simulation, recent: VecDeque::new(), length, claim: settings.claim(), settings: settings.clone() })
    }

    pub fn advance_to(&mut self, target: &BigUint, limits: &Limits) -> Result<()> {
        if self.simulation.generation() + self.length < *target {
            self.recent.clear();
            self.simulation.advance_to(&(target - self.length), limits)?;
        }
        while self.simulation.generation() < target {
            let before = self.simulation.pattern()?;
            // Drawing adds a density to each square.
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
