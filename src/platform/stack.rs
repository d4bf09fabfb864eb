//! Grows the stack on demand, so that deep recursion cannot overflow it.

/// Whether [`deeper`] can recurse for tens of thousands of levels. A browser's stack is fixed, and holds only some
/// thousands of calls.
pub(crate) const CAN_GROW: bool = cfg!(not(target_family = "wasm"));

/// Runs one level of a recursion, on a new stack if this one is nearly used up.
#[cfg(not(target_family = "wasm"))]
#[inline]
pub(crate) fn deeper<T>(recurse: impl FnOnce() -> T) -> T {
    /// The most stack that one level of recursion may use. The kernel's largest frame is under half of this.
    const BYTES_PER_LEVEL: usize = 256 << 10;
    /// The size of each new stack, which is large enough that another is seldom needed.
    const NEW_STACK: usize = 16 * BYTES_PER_LEVEL;
    stacker::maybe_grow(BYTES_PER_LEVEL, NEW_STACK, recurse)
}

#[cfg(target_family = "wasm")]
#[inline(always)]
pub(crate) fn deeper<T>(recurse: impl FnOnce() -> T) -> T {
    recurse()
}
