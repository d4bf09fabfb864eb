//! Recursion that cannot overflow the stack.

/// What one level may take. The kernel's largest frame is under half of this.
const BYTES_PER_LEVEL: usize = 256 << 10;
/// Enough that a new stack is seldom needed.
const NEW_STACK: usize = 16 * BYTES_PER_LEVEL;

/// Runs one level of a recursion, on a new stack if this one is nearly used up: trees can be
/// tens of thousands of levels deep.
#[inline]
pub(crate) fn deeper<T>(recurse: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(BYTES_PER_LEVEL, NEW_STACK, recurse)
}
