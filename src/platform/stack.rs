//! Recursion that cannot overflow the stack.

/// Whether [`deeper`] can go on for tens of thousands of levels. A browser's stack is fixed, at some thousands of calls.
pub(crate) const CAN_GROW: bool = cfg!(not(target_family = "wasm"));

/// Runs one level of a recursion, on a new stack if this one is nearly used up.
#[cfg(not(target_family = "wasm"))]
#[inline]
pub(crate) fn deeper<T>(recurse: impl FnOnce() -> T) -> T {
    /// What one level may take. The kernel's largest frame is under half of this.
    const BYTES_PER_LEVEL: usize = 256 << 10;
    /// Enough that a new stack is seldom needed.
    const NEW_STACK: usize = 16 * BYTES_PER_LEVEL;
    stacker::maybe_grow(BYTES_PER_LEVEL, NEW_STACK, recurse)
}

#[cfg(target_family = "wasm")]
#[inline(always)]
pub(crate) fn deeper<T>(recurse: impl FnOnce() -> T) -> T {
    recurse()
}
