//! Zeroed memory straight from the system, which can grow without a copy.

use bytemuck::Zeroable;
use memmap2::MmapMut;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

const HUGE_PAGE: usize = 2 << 20;

/// A slice whose new elements are zero. Elements are never dropped.
pub(super) struct Pages<T> {
    map: MmapMut,
    /// Taken from `map` while it was borrowed mutably, so elements may have interior mutability.
    start: *mut T,
    len: usize,
    owns: PhantomData<T>,
}

// SAFETY: this owns its elements as a `Vec` does.
unsafe impl<T: Send> Send for Pages<T> {}
// SAFETY: as above.
unsafe impl<T: Sync> Sync for Pages<T> {}

impl<T: Zeroable> Pages<T> {
    /// `None` if the system has no memory.
    pub fn new(len: usize) -> Option<Self> {
        let mut map = MmapMut::map_anon(Self::mapped_bytes(len)).ok()?;
        Self::advise(&map);
        Some(Self { start: map.as_mut_ptr().cast(), map, len, owns: PhantomData })
    }

    /// Large mappings are whole huge pages, so that the system aligns them.
    pub fn mapped_bytes(len: usize) -> usize {
        let bytes = (len * size_of::<T>()).max(1);
        if bytes >= 2 * HUGE_PAGE { bytes.next_multiple_of(HUGE_PAGE) } else { bytes }
    }

    /// Huge pages spare most TLB misses, which are a fifth of HashLife's time.
    fn advise(map: &MmapMut) {
        #[cfg(target_os = "linux")]
        if map.len() >= 2 * HUGE_PAGE {
            let _ = map.advise(memmap2::Advice::HugePage);
        }
        let _ = map;
    }

    /// Has the system supply the pages of the elements from `first` on, on several threads. In a
    /// virtual machine a new page can cost more than all that is then done in it.
    pub fn touch_from(&self, first: usize, threads: usize) {
        let start = (first * size_of::<T>()).next_multiple_of(HUGE_PAGE);
        let share = (self.map.len().saturating_sub(start) / threads).next_multiple_of(HUGE_PAGE);
        #[cfg(target_os = "linux")]
        if threads > 1 && share > HUGE_PAGE {
            let map = &self.map;
            let touch = move |from: usize| {
                drop(map.advise_range(memmap2::Advice::PopulateWrite, from, share.min(map.len() - from)))
            };
            std::thread::scope(|scope| {
                for from in (start..map.len()).step_by(share).skip(1) {
                    let _ = std::thread::Builder::new().spawn_scoped(scope, move || touch(from));
                }
                touch(start);
            });
        }
        let _ = share;
    }

    /// Elements that are cut off must be zero already. `None` if the system has no memory.
    pub fn resize(&mut self, len: usize) -> Option<()> {
        #[cfg(target_os = "linux")]
        if self.map.len() >= 2 * HUGE_PAGE {
            // SAFETY: the mapping is anonymous, so all of it has memory behind it, and `&mut self`
            // shows that nothing points into it.
            unsafe { self.map.remap(Self::mapped_bytes(len), memmap2::RemapOptions::new().may_move(true)).ok()? };
            (self.start, self.len) = (self.map.as_mut_ptr().cast(), len);
            return Some(());
        }
        let resized = Self::new(len)?;
        // SAFETY: both mappings hold that many elements, and are distinct.
        unsafe { self.start.copy_to_nonoverlapping(resized.start, self.len.min(len)) };
        *self = resized;
        Some(())
    }
}

impl<T> Deref for Pages<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: the mapping is page-aligned, holds `len` elements, and began as valid zeros.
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
