//! Prefetching: loading memory into the cache before it is needed.

/// The size of a cache line in bytes, which is what one prefetch loads.
pub(crate) const CACHE_LINE: usize = 64;

/// Prefetches the cache line that holds the start of `value`. The address does not have to be valid.
#[inline(always)]
pub(crate) fn prefetch<T>(value: *const T) {
    #[cfg(all(target_arch = "x86_64", not(miri)))]
    // SAFETY: a prefetch never faults, whatever the address, and SSE is part of x86-64.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(value.cast());
    }
    #[cfg(all(target_arch = "aarch64", not(miri)))]
    // SAFETY: a prefetch never faults, whatever the address.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) value.addr(), options(nomem, nostack, preserves_flags));
    }
    let _ = value;
}

/// Reads all `words` in WebAssembly, as a substitute for the prefetch that it lacks: a loop of nothing but loads also
/// has many cache misses in flight at once. Does nothing on other platforms.
#[inline(always)]
pub(crate) fn load_early(words: impl Iterator<Item = u32>) {
    if cfg!(target_family = "wasm") {
        std::hint::black_box(words.fold(0, |all, word| all ^ word));
    }
}
