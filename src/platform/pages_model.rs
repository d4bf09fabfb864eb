//! The version of `pages.rs` for the loom model checker. Loom's atomics are objects that have to be constructed one by
//! one, so zeroed memory will not do.

use std::ops::{Deref, DerefMut};

pub(crate) use std::default::Default as Blank;

pub(crate) fn can_move_pages() -> bool {
    true
}

pub(crate) struct Pages<T>(Vec<T>);

impl<T: Blank> Pages<T> {
    pub fn new(len: usize) -> Option<Self> {
        Some(Self((0..len).map(|_| T::default()).collect()))
    }

    pub fn mapped_bytes(len: usize) -> usize {
        len * size_of::<T>()
    }

    pub fn populate(&self, _: std::ops::Range<usize>) {}

    pub fn truncate(&mut self, len: usize) {
        self.0.truncate(len);
    }

    pub fn resize(&mut self, len: usize) -> Option<()> {
        self.0.resize_with(len, T::default);
        Some(())
    }
}

impl<T> Deref for Pages<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> DerefMut for Pages<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}
