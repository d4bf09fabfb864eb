//! The WebAssembly version of `memory.rs`: how much memory the module may use.

/// The most memory to plan for: half of a module's 4 GiB of address space. Lists that have been reallocated leave holes
/// in the heap, and no memory is ever returned to the browser.
const MOST: u64 = 2 << 30;

/// Returns the default memory limit in bytes. Browsers do not report their memory, so this is what most of them grant.
pub fn default_memory() -> u64 {
    MOST / 2
}

/// Returns `bytes`, capped to what fits in the module's address space.
pub(crate) fn addressable(bytes: u64) -> u64 {
    bytes.min(MOST)
}
