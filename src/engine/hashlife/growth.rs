//! The growth policy: how far each part of the store (the leaf arena or the node arena) grows when it is full.

use super::sizes::{Part, Sizes};
use super::store::{MARGIN, Store};
use crate::pattern::square::Id;
use crate::platform::pages::can_move_pages;
use crate::platform::threads::ThreadPool;

const MEBIBYTE: usize = 1 << 20;

/// A part of fewer bytes than this grows fourfold, since otherwise it would interrupt a short run many times.
const SMALL_PART: usize = 8 * MEBIBYTE;
const SMALL_PART_FACTOR: usize = 4;
/// A part grows fourfold only while the budget is over this many times its size, in whole mebibytes, so that the other
/// part is not starved. Under a budget of less than 128 MiB, no part does.
const BUDGET_PER_SMALL_PART: usize = 128;
/// The growth factor of any other part. Of the new room, only that in the index takes memory before it is used.
const USUAL_FACTOR: usize = 2;
/// Growing by less than the capacity divided by this is not worth the rehashing. A collection frees more.
const LEAST_GROWTH_DIVISOR: usize = 32;

/// Returns the capacities that would hold the squares in use, `extra` more, and the margin.
pub(super) fn needed(store: &Store, extra: Sizes) -> Sizes {
    let used = store.used();
    Sizes::from_fn(|part| used[part] + extra[part] + MARGIN[part])
}

/// Grows the parts that are nearly full, or would be with `extra` more squares. Returns false if one of them cannot
/// grow enough.
pub(super) fn grow(store: &mut Store, extra: Sizes, pool: &ThreadPool) -> bool {
    let needed = needed(store, extra);
    // No part grows past its share of the budget, so that both fill up together.
    let budget_per_need = store.budget as f64 / Store::bytes_for(needed).total() as f64;
    Part::BOTH.into_iter().all(|part| {
        let share = (needed[part] as f64 * budget_per_need) as usize;
        needed[part] <= store.capacity()[part]
            || next_capacity(store, part, needed[part], share).and_then(|to| store.grow_part(part, to, pool)).is_some()
    })
}

/// Returns a capacity for `part` of at least `needed`, and if possible at most `share`, that fits the budget. Returns
/// `None` if there is none.
fn next_capacity(store: &Store, part: Part, needed: usize, share: usize) -> Option<usize> {
    let old = store.capacity()[part];
    let least = needed.max(old + old / LEAST_GROWTH_DIVISOR);
    let mut capacity = store.capacity();
    capacity[part] = (old * growth_factor(store, part)).min(share).max(least).min(Id::LIMIT);
    let old_copy = if can_move_pages() { 0 } else { store.bytes()[part] };
    let fits = |capacity: Sizes| Store::bytes_for(capacity).total() + old_copy <= store.budget;
    while !fits(capacity) && capacity[part] > least {
        capacity[part] = least.midpoint(capacity[part]);
    }
    (fits(capacity) && capacity[part] >= needed).then_some(capacity[part])
}

fn growth_factor(store: &Store, part: Part) -> usize {
    let bytes = store.bytes()[part];
    let is_small_beside_budget = bytes / MEBIBYTE < store.budget / BUDGET_PER_SMALL_PART / MEBIBYTE;
    if bytes < SMALL_PART && is_small_beside_budget { SMALL_PART_FACTOR } else { USUAL_FACTOR }
}
