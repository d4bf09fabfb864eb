//! How far each part of the store grows when it is full.

use super::sizes::{Part, Sizes};
use super::store::{FIRST_CAPACITY, Store};
use crate::pattern::square::Id;
use crate::platform::pages::can_move_pages;

const MEBIBYTE: usize = 1 << 20;

/// A part under this size grows fourfold: it would otherwise break off a short run many times.
const SMALL_PART: usize = 8 * MEBIBYTE;
const SMALL_PART_FACTOR: f64 = 4.0;
/// But only while the budget is this many times the part, in whole mebibytes, so that no other part is starved.
/// Under a budget of less than 128 MiB, nothing does.
const BUDGET_PER_SMALL_PART: usize = 128;
/// A table under this size doubles. It is rehashed as it grows, so it takes larger strides than an arena.
const MEDIUM_TABLE: usize = 128 * MEBIBYTE;
const MEDIUM_TABLE_FACTOR: f64 = 2.0;
/// Any other part, whose unused room would be much of the peak memory.
const USUAL_FACTOR: f64 = 1.5;
/// To grow by less than one part in this many is not worth the pass. A collection does more.
const LEAST_GROWTH_DIVISOR: usize = 32;
/// Leaves a table, at any load, fewer buckets than its hash can tell apart.
const MAX_TABLE_ENTRIES: usize = u32::MAX as usize / 2;

/// Grows the parts that are nearly full, or would be with `extra`. False if one of them cannot.
pub(super) fn grow(store: &mut Store, extra: Sizes) -> bool {
    let used = store.used();
    // The margin lets threads get new places once they go on.
    let needed = Sizes::from_fn(|part| used[part] + extra[part] + FIRST_CAPACITY[part] / 2);
    // No part grows past its share of the budget, so that all fill up together.
    let budget_per_need = store.budget() as f64 / store.bytes_for(needed).total() as f64;
    for part in Part::ALL {
        if needed[part] <= store.capacity()[part] {
            continue;
        }
        let share = (needed[part] as f64 * budget_per_need) as usize;
        let grown =
            next_capacity(store, part, needed[part], share).and_then(|capacity| store.grow_part(part, capacity));
        if grown.is_none() {
            return false;
        }
    }
    true
}

/// A capacity for `part` of at least `needed`, and if possible at most `share`, that fits the budget.
fn next_capacity(store: &Store, part: Part, needed: usize, share: usize) -> Option<usize> {
    let old = store.capacity()[part];
    let least = needed.max(old + old / LEAST_GROWTH_DIVISOR);
    let most = if part.is_table() { MAX_TABLE_ENTRIES } else { Id::LIMIT };
    let wanted = (old as f64 * growth_factor(store, part)) as usize;

    let mut capacity = store.capacity();
    capacity[part] = wanted.min(share).max(least).min(most);
    let old_copy = if can_move_pages() { 0 } else { store.bytes()[part] };
    let fits = |capacity: Sizes| store.bytes_for(capacity).total() + old_copy <= store.budget();
    while !fits(capacity) && capacity[part] > least {
        capacity[part] = least.midpoint(capacity[part]);
    }
    (fits(capacity) && capacity[part] >= needed).then_some(capacity[part])
}

fn growth_factor(store: &Store, part: Part) -> f64 {
    let bytes = store.bytes()[part];
    let is_small_beside_budget = bytes / MEBIBYTE < store.budget() / BUDGET_PER_SMALL_PART / MEBIBYTE;
    if bytes < SMALL_PART && is_small_beside_budget {
        SMALL_PART_FACTOR
    } else if bytes < MEDIUM_TABLE && part.is_table() {
        MEDIUM_TABLE_FACTOR
    } else {
        USUAL_FACTOR
    }
}
