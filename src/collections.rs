//! The crate's hash maps and sets, its mixer of bits, and the memory that containers take.

use std::hash::{BuildHasherDefault, Hash};

pub(crate) type Map<K, V> = hashbrown::HashMap<K, V, BuildHasherDefault<ahash::AHasher>>;
pub(crate) type Set<T> = hashbrown::HashSet<T, BuildHasherDefault<ahash::AHasher>>;

/// A `Vec`, hash map or hash set whose memory use can be measured and predicted, so that it can obey a memory limit.
pub(crate) trait Container: Default {
    /// How many items can be added before the container has to grow.
    fn spare_capacity(&self) -> usize;

    /// The size of the container's own allocation, without anything that its items own.
    fn allocated_bytes(&self) -> usize;

    /// An upper bound on [`allocated_bytes`](Self::allocated_bytes) once room for `more` items has been reserved.
    fn bytes_after_growing(&self, more: usize) -> usize;

    fn reserve(&mut self, more: usize);

    /// Returns the container's peak memory during its next reallocation: the old allocation plus one of twice the size.
    /// Recursions over trees budget for this, because they check memory before they descend and insert on the way back.
    fn peak_bytes(&self) -> u64 {
        3 * self.allocated_bytes() as u64
    }
}

impl<T> Container for Vec<T> {
    #[inline]
    fn spare_capacity(&self) -> usize {
        self.capacity() - self.len()
    }

    fn allocated_bytes(&self) -> usize {
        self.capacity() * size_of::<T>()
    }

    fn bytes_after_growing(&self, more: usize) -> usize {
        (self.len() + more).max(2 * self.capacity()) * size_of::<T>()
    }

    fn reserve(&mut self, more: usize) {
        Vec::reserve(self, more);
    }
}

/// Implements [`Container`] for a `hashbrown` table, whose buckets are a power of two, at most 7/8 full, and each have
/// one control byte.
macro_rules! hash_container {
    ($table:ident<$key:ident $(, $value:ident)?>) => {
        impl<$key: Eq + Hash $(, $value)?> Container for $table<$key $(, $value)?> {
            #[inline]
            fn spare_capacity(&self) -> usize {
                self.capacity() - self.len()
            }

            fn allocated_bytes(&self) -> usize {
                self.allocation_size()
            }

            fn bytes_after_growing(&self, more: usize) -> usize {
                ((self.len() + more) * 8).div_ceil(7).next_power_of_two() * (size_of::<($key, $($value)?)>() + 1)
            }

            fn reserve(&mut self, more: usize) {
                $table::reserve(self, more);
            }
        }
    };
}
hash_container!(Map<K, V>);
hash_container!(Set<T>);

/// Returns the first `len` elements of a scratch buffer, growing it if needed. The buffer never shrinks, and keeps its
/// old contents for the caller to overwrite.
#[inline(always)]
pub(crate) fn at_least<T: Copy + Default>(list: &mut Vec<T>, len: usize) -> &mut [T] {
    if list.len() < len {
        list.resize(len, T::default());
    }
    &mut list[..len]
}

/// Returns the output of one step of the SplitMix64 generator from the state `state`.
pub(crate) const fn split_mix(state: u64) -> u64 {
    let z = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let z = (z ^ z >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ z >> 31
}
