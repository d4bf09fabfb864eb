//! The longest-lived soups of a search, and those with the largest final populations.

use std::cmp::Reverse;

/// The soups that each list holds.
const PLACES: usize = 3;

/// A soup by its number, with its lifespan and its final population.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Entry {
    pub number: u64,
    pub figures: [u64; 2],
}

/// The leading soups by each of the two figures, the best first. Of equal ones, the lower number leads.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Records([Vec<Entry>; 2]);

impl Entry {
    fn rank(&self, figure: usize) -> (Reverse<u64>, u64) {
        (Reverse(self.figures[figure]), self.number)
    }
}

impl Records {
    pub fn lists(&self) -> &[Vec<Entry>; 2] {
        &self.0
    }

    /// Returns whether an entry would get into a list.
    pub fn would_take(&self, entry: Entry) -> bool {
        (0..2).any(|figure| self.0[figure].get(PLACES - 1).is_none_or(|last| entry.rank(figure) < last.rank(figure)))
    }

    pub fn add(&mut self, entry: Entry) {
        for (figure, list) in self.0.iter_mut().enumerate() {
            if let Err(place) = list.binary_search_by_key(&entry.rank(figure), |other| other.rank(figure)) {
                list.insert(place, entry);
                list.truncate(PLACES);
            }
        }
    }
}
