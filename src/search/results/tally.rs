//! The solutions that a search keeps, each once.

use super::solution::Solution;
use super::verifier::Verified;
use crate::search::request::plan::{Search, Wanted};
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

/// The memory of a solution beside its tree: its entry, its key, its apgcode, and its line in a report. Each of its
/// catalysts takes about as much again.
const BYTES_PER_SOLUTION: u64 = 768;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(in crate::search) struct Tally {
    /// The solutions by their ranks and keys.
    pub solutions: BTreeMap<([u32; 2], Vec<u8>), Solution>,
    /// The number of solutions that were only counted.
    pub unlisted: u64,
    /// An estimate of the memory that the solutions take.
    pub bytes: u64,
}

impl Tally {
    pub fn count(&self) -> u64 {
        self.unlisted + self.solutions.len() as u64
    }

    pub fn least_population(&self) -> Option<u32> {
        self.solutions.first_key_value().map(|(_, solution)| solution.population)
    }

    /// Adds solutions, and keeps what `search` wants of all so far.
    pub fn add(&mut self, more: Vec<Verified>, search: &Search) {
        for verified in more {
            let Verified::Listed { key, solution } = verified else {
                self.unlisted += 1;
                continue;
            };
            match self.solutions.entry((solution.rank(), key)) {
                Entry::Vacant(entry) => {
                    let catalysts = u64::from(entry.key().0[0]);
                    self.bytes += BYTES_PER_SOLUTION * (1 + catalysts) + entry.insert(solution).pattern.bytes();
                }
                // The orientation that is shown must not depend on which was found first.
                Entry::Occupied(mut entry) if solution.pattern.key().ok() < entry.get().pattern.key().ok() => {
                    entry.insert(solution);
                }
                Entry::Occupied(_) => {}
            }
            if matches!(search.wanted, Wanted::First | Wanted::Smallest) && self.solutions.len() > 1 {
                self.solutions.pop_last();
                self.bytes = 0;
            }
        }
    }
}
