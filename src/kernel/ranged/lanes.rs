//! The integers in which sums are kept. The narrower they are, the more fit a register.

use bytemuck::Pod;

/// How many cells each loop takes. All that is in use of a few dozen bands stays in the L1 cache.
pub(super) const BAND: usize = 512;
pub(super) type Band<T> = [T; BAND];

/// Its arithmetic wraps. A sum is still right at the end if the lane can tell all its possible values apart.
pub(super) trait Lane: Pod {
    fn wrapped(number: i64) -> Self;
    fn signed(self) -> i64;
    fn unsigned(self) -> i64;
    /// As signed numbers, which is the one comparison that AVX2 has.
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
