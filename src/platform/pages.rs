//! Arrays in zeroed memory that is mapped directly from the system, and that on Linux can grow without being copied.

#[cfg(target_family = "wasm")]
use super::heap_mapping::MmapMut;
#[cfg(not(target_family = "wasm"))]
use memmap2::MmapMut;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut, Range};
use std::sync::LazyLock;

/// A type for which all-zero bytes, as in freshly mapped memory, are a valid value.
pub(crate) use bytemuck::Zeroable as Blank;

/// The smallest page size of any system, so every mapping is aligned to it.
const SMALL_PAGE: usize = 4 << 10;
/// The size of a huge page on x86-64, and on Arm with 4 KiB pages.
const HUGE_PAGE: usize = 2 << 20;
/// The size from which a mapping uses huge pages. Rounding a smaller one up to whole huge pages could double it.
const LARGE_MAPPING: usize = 2 * HUGE_PAGE;

/// Returns whether a large mapping is resized by moving its pages with `mremap`. If not, it is copied, and both copies
/// exist for a moment. Only Linux can move pages, and `LIFE_PAGES=copy` makes it copy too, for tests.
pub(crate) fn can_move_pages() -> bool {
    static CAN: LazyLock<bool> =
        LazyLock::new(|| cfg!(target_os = "linux") && std::env::var_os("LIFE_PAGES").is_none_or(|way| way != "copy"));
    *CAN
}

/// A resizable slice in its own memory mapping. New elements are zero, and elements are never dropped.
///
/// ~~~text
/// start                            end of the mapping
///   | `len` elements      | zeros    |
/// ~~~
pub(crate) struct Pages<T> {
    map: MmapMut,
    /// The first element. The pointer was taken while `map` was borrowed mutably, so elements may have interior
    /// mutability.
    start: *mut T,
    len: usize,
    owns: PhantomData<T>,
}

// SAFETY: `Pages` owns its elements as a `Vec` does.
unsafe impl<T: Send> Send for Pages<T> {}
// SAFETY: as above.
unsafe impl<T: Sync> Sync for Pages<T> {}

impl<T: Blank> Pages<T> {
    /// Maps `len` zeroed elements. Returns `None` if the system has no memory for them.
    pub fn new(len: usize) -> Option<Self> {
        const { assert!(size_of::<T>() > 0 && align_of::<T>() <= SMALL_PAGE) };
        let mut map = MmapMut::map_anon(Self::checked_bytes(len)?).ok()?;
        // Huge pages avoid most TLB misses, which are a fifth of HashLife's time.
        #[cfg(all(target_os = "linux", not(miri)))]
        if map.len() >= LARGE_MAPPING {
            let _ = map.advise(memmap2::Advice::HugePage);
        }
        Some(Self { start: map.as_mut_ptr().cast(), map, len, owns: PhantomData })
    }

    /// Returns the size in bytes of the mapping for `len` elements, or `usize::MAX` if that overflows.
    pub fn mapped_bytes(len: usize) -> usize {
        Self::checked_bytes(len).unwrap_or(usize::MAX)
    }

    /// Returns the size in bytes of the mapping for `len` elements, or `None` if no slice can be that long. Large
    /// mappings are rounded up to whole huge pages, so that the system aligns them.
    fn checked_bytes(len: usize) -> Option<usize> {
        let bytes = len.checked_mul(size_of::<T>())?.max(1);
        let rounded = if bytes >= LARGE_MAPPING { bytes.checked_next_multiple_of(HUGE_PAGE)? } else { bytes };
        isize::try_from(rounded).is_ok().then_some(rounded)
    }

    /// Changes the length to `len`. Returns `None`, and changes nothing, if the system has no memory for that.
    pub fn resize(&mut self, len: usize) -> Option<()> {
        #[cfg(target_os = "linux")]
        if self.map.len() >= LARGE_MAPPING && can_move_pages() {
            return self.remap(len);
        }
        let resized = Self::new(len)?;
        // SAFETY: both mappings hold that many elements, and are distinct.
        unsafe { self.start.copy_to_nonoverlapping(resized.start, self.len.min(len)) };
        *self = resized;
        Some(())
    }

    /// Has the system provide the memory of some elements now, so that their first use does not wait for it. This is only
    /// a hint, and other threads may be using them.
    pub fn populate(&self, _elements: Range<usize>) {
        #[cfg(all(target_os = "linux", not(miri)))]
        {
            let [start, end] = [_elements.start, _elements.end].map(|at| at.min(self.len) * size_of::<T>());
            let _ = self.map.advise_range(memmap2::Advice::PopulateWrite, start, end.saturating_sub(start));
        }
    }

    /// Shortens the slice to `len` elements. If the system cannot take back the memory of the rest, it stays mapped.
    pub fn truncate(&mut self, len: usize) {
        if len < self.len && self.resize(len).is_none() {
            self.map[len * size_of::<T>()..].fill(0);
            self.start = self.map.as_mut_ptr().cast();
            self.len = len;
        }
    }

    /// Resizes the mapping with `mremap`, which moves pages and copies no bytes.
    #[cfg(target_os = "linux")]
    fn remap(&mut self, len: usize) -> Option<()> {
        let bytes = Self::checked_bytes(len)?;
        // SAFETY: the mapping is anonymous, so all of it has memory behind it, and `&mut self`
        // shows that nothing points into it.
        unsafe { self.map.remap(bytes, memmap2::RemapOptions::new().may_move(true)).ok()? };
        if len < self.len {
            // Memory that stays mapped beyond the last element has to be zero when the slice grows again.
            self.map[len * size_of::<T>()..].fill(0);
        }
        self.start = self.map.as_mut_ptr().cast();
        self.len = len;
        Some(())
    }
}

impl<T> Deref for Pages<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: `new` checked the alignment, `checked_bytes` made room for `len` elements, and
        // each began as zeros, which are a valid `Blank`.
        unsafe { std::slice::from_raw_parts(self.start, self.len) }
    }
}

impl<T> DerefMut for Pages<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`, and the borrow is exclusive.
        unsafe { std::slice::from_raw_parts_mut(self.start, self.len) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_length_whose_bytes_overflow_is_refused() {
        let wraps_to_one_element = usize::MAX / size_of::<u64>() + 2;
        assert!(Pages::<u64>::new(wraps_to_one_element).is_none());
        for len in [3, LARGE_MAPPING / size_of::<u64>()] {
            let mut pages = Pages::<u64>::new(len).unwrap();
            assert!(pages.resize(wraps_to_one_element).is_none());
            assert_eq!(pages.len(), len);
        }
    }

    #[test]
    fn resizing_keeps_the_old_elements_and_zeroes_the_new() {
        for len in [10, LARGE_MAPPING / size_of::<u64>() + 10] {
            let mut pages = Pages::<u64>::new(len).unwrap();
            pages[len - 2] = 7;
            pages[len - 1] = 8;
            pages.resize(len - 1).unwrap();
            pages.resize(2 * len).unwrap();
            assert_eq!([pages[len - 2], pages[len - 1], pages[2 * len - 1]], [7, 0, 0]);
        }
    }
}
