//! The crate's hash maps and sets.

use std::hash::BuildHasherDefault;

pub(crate) type Map<K, V> = hashbrown::HashMap<K, V, BuildHasherDefault<ahash::AHasher>>;
pub(crate) type Set<T> = hashbrown::HashSet<T, BuildHasherDefault<ahash::AHasher>>;
