//! How much memory there is in WebAssembly.

/// A module has 4 GiB of addresses. The lists that it has outgrown leave holes, and none of it is ever given back.
const MOST: u64 = 2 << 30;

/// The default memory limit in bytes. A browser does not tell what it has, so this is what most of them grant.
pub fn default_memory() -> u64 {
    MOST / 2
}

/// As much of `bytes` as there are addresses for.
pub(crate) fn addressable(bytes: u64) -> u64 {
    bytes.min(MOST)
}
