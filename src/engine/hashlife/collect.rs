//! Freeing the squares and results that were used least recently. Ids do not change.
//!
//! A collection marks the pattern and the step in flight. Then it marks the squares of memo entries,
//! newest stamp first, until some part of the store has its quota. All else is freed.

use super::memo::{MemoEntry, MemoKey, NEWEST, Stamp};
use super::sizes::Sizes;
use super::store::{Epoch, Store};
use super::survivors::Survivors;
use super::table::scale_hash;
use crate::collections::Set;
use crate::pattern::square::{Id, Quad};

/// How much of a part stays filled: a little over half. More would forget less, but collect more often.
fn quota(capacity: usize) -> usize {
    capacity / 16 * 9
}

/// Keeps the `survivors`, the results that the squares `in_flight` have so far, and the most recent
/// other results. `tell` sees which squares survive. All allotments and reservations lapse.
pub(super) fn collect(
    store: &mut Store,
    mut survivors: Survivors,
    in_flight: impl Iterator<Item = MemoKey>,
    tell: impl FnOnce(&Survivors),
) {
    let capacity = store.capacity();
    let quotas = Sizes::from_fn(|part| quota(capacity[part]));
    let entries_before = store.memo.used();

    let needed = mark_in_flight(store, &mut survivors, in_flight);
    let cut_off = mark_recent(store, &mut survivors, quotas);
    sweep_memo(store, &survivors, &needed, cut_off, quotas.memo);
    store.squares.index.retain(|entry| survivors.contains(entry.id()));
    tell(&survivors);
    store.squares.nodes.keep_only(survivors.nodes);
    store.squares.leaves.keep_only(survivors.leaves);

    let entries_kept = store.memo.used();
    store.epoch = Epoch { entries_at_start: entries_kept, expected_gain: entries_before.saturating_sub(entries_kept) };
}

/// Marks the squares in flight and their results, without which the next attempt would not get back
/// to where the last one was. Returns the squares that have a result.
fn mark_in_flight(store: &Store, survivors: &mut Survivors, in_flight: impl Iterator<Item = MemoKey>) -> Set<Quad> {
    let mut solved = Set::default();
    for key in in_flight {
        survivors.add(&store.squares, key.quad);
        if let Some(result) = store.memo.peek(key) {
            survivors.add(&store.squares, [result]);
            solved.insert(key.quad);
        }
    }
    solved
}

/// Marks the squares of the most recent entries, until a quota is reached. Returns the stamp at which
/// that happened: all entries of newer stamps have their squares marked. That is 0 if no quota was reached,
/// and above every stamp if one was from the start.
fn mark_recent(store: &Store, survivors: &mut Survivors, quotas: Sizes) -> Stamp {
    let is_within_quotas = |survivors: &Survivors, entries: usize| {
        let leaves = survivors.leaves.count();
        let nodes = survivors.nodes.count();
        entries < quotas.memo && leaves < quotas.leaves && nodes < quotas.nodes && leaves + nodes < quotas.index
    };
    let mut entries = 0;
    let mut stamp = NEWEST + 1;
    while stamp > 0 && is_within_quotas(survivors, entries) {
        stamp -= 1;
        store.memo.scan(stamp, |entry| {
            survivors.add(&store.squares, squares_of(&entry));
            entries += 1;
            is_within_quotas(survivors, entries)
        });
    }
    stamp
}

/// Keeps the entries that are `needed` or newer than `cut_off`, and resets every stamp.
///
/// Older entries cost no squares if theirs survive anyway, so they fill what is left of the `quota`.
/// That room is spread evenly, or one end of the table would be too dense to probe.
fn sweep_memo(store: &mut Store, survivors: &Survivors, needed: &Set<Quad>, cut_off: Stamp, quota: usize) {
    /// Entries of the cut-off stamp may run this far ahead of an even spread, so that they get the
    /// room before older ones do.
    const HEAD_START: usize = 16;
    let mut kept = 0;
    store.memo.retain(|entry| {
        let stamp = std::mem::take(&mut entry.stamp);
        if !survivors.contains_all(&squares_of(entry)) {
            return false;
        }
        // Entries come in the order of their hashes, so the hash says how far the sweep has come.
        let quota_so_far = scale_hash(entry.key.hash(), quota);
        let head_start = HEAD_START * usize::from(stamp == cut_off);
        let is_kept = stamp > cut_off || kept < quota_so_far + head_start || needed.contains(&entry.key.quad);
        kept += usize::from(is_kept);
        is_kept
    });
}

fn squares_of(entry: &MemoEntry) -> [Id; 5] {
    let [nw, ne, sw, se] = entry.key.quad;
    [nw, ne, sw, se, entry.result]
}
