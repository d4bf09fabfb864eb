//! Chance, for when the user gives no seed.

/// Twelve digits: short enough to type, and long enough that two runs do not meet.
const SEEDS: u64 = 1_000_000_000_000;

/// A seed that differs from call to call and from run to run.
pub fn fresh_seed() -> u64 {
    #[cfg(not(target_family = "wasm"))]
    return std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), 0) % SEEDS;
    // There the keys of a `RandomState` are the same in every run.
    #[cfg(target_family = "wasm")]
    return (js_sys::Math::random() * SEEDS as f64) as u64;
}
