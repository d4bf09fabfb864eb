//! The crate's hash maps and sets, and lists that are used again.

use std::hash::BuildHasherDefault;

pub(crate) type Map<K, V> = hashbrown::HashMap<K, V, BuildHasherDefault<ahash::AHasher>>;
pub(crate) type Set<T> = hashbrown::HashSet<T, BuildHasherDefault<ahash::AHasher>>;

/// The first `len` elements of a list that is there to be overwritten, and so never gets shorter.
#[inline(always)]
pub(crate) fn at_least<T: Copy + Default>(list: &mut Vec<T>, len: usize) -> &mut [T] {
    if list.len() < len {
        list.resize(len, T::default());
    }
    &mut list[..len]
}
