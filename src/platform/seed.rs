//! Chance, for when the user gives no seed.

use std::hash::{BuildHasher, RandomState};

/// Twelve digits: short enough to type, and long enough that two runs do not meet.
const SEEDS: u64 = 1_000_000_000_000;

/// A seed that differs from call to call and from run to run.
pub fn fresh_seed() -> u64 {
    RandomState::new().hash_one(0) % SEEDS
}
