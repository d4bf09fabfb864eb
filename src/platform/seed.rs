//! Random seeds, for when the user gives none.

/// The number of possible seeds. Twelve digits are few enough to type, and enough that two runs get different seeds.
const SEEDS: u64 = 1_000_000_000_000;

/// Returns a seed that differs from call to call and from run to run.
pub fn fresh_seed() -> u64 {
    #[cfg(not(target_family = "wasm"))]
    return std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), 0) % SEEDS;
    // In WebAssembly the keys of a `RandomState` are the same in every run.
    #[cfg(target_family = "wasm")]
    return (js_sys::Math::random() * SEEDS as f64) as u64;
}
