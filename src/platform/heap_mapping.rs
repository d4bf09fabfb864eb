//! A substitute for `memmap2::MmapMut` in WebAssembly, which has no memory mappings and must allocate on the heap.

use std::alloc::{Layout, alloc_zeroed, dealloc};
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;

/// The alignment that a memory mapping has on other systems.
const ALIGNMENT: usize = 4 << 10;

pub(super) struct MmapMut {
    start: NonNull<u8>,
    layout: Layout,
}

impl MmapMut {
    pub fn map_anon(bytes: usize) -> Result<Self, ()> {
        let layout = Layout::from_size_align(bytes.max(1), ALIGNMENT).map_err(drop)?;
        // SAFETY: the size is not zero.
        let start = NonNull::new(unsafe { alloc_zeroed(layout) }).ok_or(())?;
        Ok(Self { start, layout })
    }
}

impl Drop for MmapMut {
    fn drop(&mut self) {
        // SAFETY: `start` was allocated with this layout.
        unsafe { dealloc(self.start.as_ptr(), self.layout) }
    }
}

impl Deref for MmapMut {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        // SAFETY: `self` owns `layout.size()` bytes, which were initialised to zero.
        unsafe { std::slice::from_raw_parts(self.start.as_ptr(), self.layout.size()) }
    }
}

impl DerefMut for MmapMut {
    fn deref_mut(&mut self) -> &mut [u8] {
        // SAFETY: as in `deref`, and the borrow is exclusive.
        unsafe { std::slice::from_raw_parts_mut(self.start.as_ptr(), self.layout.size()) }
    }
}
