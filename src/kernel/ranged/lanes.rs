//! The integer types in which sums are kept. The narrower the type, the more lanes fit in a register.

use bytemuck::Pod;

/// The number of cells that each loop processes. It is small enough that the parts in use of a few dozen chunks stay in
/// the L1 cache.
pub(super) const CHUNK: usize = 512;
pub(super) type Chunk<T> = [T; CHUNK];

/// An integer type with wrapping arithmetic. A sum that overflows on the way is still correct at the end, provided that
/// the type has a distinct value for each possible result.
pub(super) trait Lane: Pod {
    fn wrapped(number: i64) -> Self;
    fn signed(self) -> i64;
    fn unsigned(self) -> i64;
    /// Compares as signed numbers, which is the only ordering comparison that AVX2 has.
    fn is_below(self, other: Self) -> bool;
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
}

#[rustfmt::skip]
macro_rules! lanes {
    ($($lane:ty),*) => {$(
        impl Lane for $lane {
            #[inline(always)] fn wrapped(number: i64) -> Self { number as Self }
            #[inline(always)] fn signed(self) -> i64 { self.cast_signed().into() }
            #[inline(always)] fn unsigned(self) -> i64 { self.into() }
            #[inline(always)] fn is_below(self, other: Self) -> bool { self.cast_signed() < other.cast_signed() }
            #[inline(always)] fn plus(self, other: Self) -> Self { self.wrapping_add(other) }
            #[inline(always)] fn minus(self, other: Self) -> Self { self.wrapping_sub(other) }
            #[inline(always)] fn times(self, other: Self) -> Self { self.wrapping_mul(other) }
        }
    )*};
}
lanes!(u8, u16, u32);
