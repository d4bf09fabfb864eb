//! Mark-and-sweep garbage collection, which frees the squares that are least likely to be used again. Ids do not
//! change.
//!
//! A collection first marks the pattern and the step in flight. Then it marks solved nodes with their results, the most
//! promising first, until the leaves or the nodes reach their quota. Everything else is freed.
//!
//! Most nodes are used only just after they are made, and a few are used again and again. So nodes are ranked by how
//! long they have stayed in use, divided by how long they have now been idle:
//!
//! ~~~text
//! made             last used      now
//!  |----- in use -----|--- idle ---|
//! ~~~
//!
//! Ranking by the idle time alone (least recently used) causes two to five times as many misses.

use super::node::{Label, Stamp};
use super::sizes::Sizes;
use super::store::{CLOCK_START, MARGIN, Store};
use super::survivors::Survivors;
use crate::pattern::square::Id;
use crate::platform::threads::ThreadPool;
use std::hint::select_unpredictable;

/// Returns how many places of an arena a collection keeps filled. A higher quota would forget fewer results, but make
/// collections more frequent.
fn quota(capacity: usize) -> usize {
    capacity / 16 * 9
}

/// The rank of a node that has no result. Every solved node ranks higher.
const UNSOLVED_RANK: u8 = 0;
/// The rank of a node that has been idle for as long as it was in use. Each rank above it doubles the ratio of time in
/// use to idle time.
const NEUTRAL_RANK: u8 = 1 + Stamp::BITS as u8;

/// Returns the rank of a solved node: about log2(time in use / idle time), offset to be positive.
fn rank(label: Label, now: Stamp) -> u8 {
    /// A table of log2(ticks + 1) for each number of ticks, since the instruction for log2 is slow on baseline x86-64.
    const DOUBLINGS: [u8; 1 << Stamp::BITS] = {
        let (mut doublings, mut time) = ([0; 1 << Stamp::BITS], 0);
        while time < doublings.len() {
            doublings[time] = (time + 1).ilog2() as u8;
            time += 1;
        }
        doublings
    };
    let doublings = |from: Stamp, to: Stamp| DOUBLINGS[usize::from(to.saturating_sub(from))];
    NEUTRAL_RANK + doublings(label.made(), label.last_used()) - doublings(label.last_used(), now)
}

/// Marks `nodes`, and the results of those that are solved.
#[inline]
pub(super) fn mark_with_results(store: &Store, survivors: &mut Survivors, nodes: impl IntoIterator<Item = Id>) {
    let with_result = |node: Id| [node, store.nodes.get(node).result().unwrap_or(Id::EMPTY)];
    survivors.add(store, nodes.into_iter().flat_map(with_result));
}

/// Marks solved nodes with their results, from the highest rank down, until either arena reaches its quota.
pub(super) fn mark_promising(store: &Store, survivors: &mut Survivors) {
    let capacity = store.capacity();
    let quotas = Sizes::from_fn(|part| quota(capacity[part] - MARGIN[part]));
    let (nodes, now) = (store.nodes.all(), store.stamp());
    let ranks: Vec<u8> = nodes
        .iter()
        .map(|node| select_unpredictable(node.result().is_some(), rank(node.label(), now), UNSOLVED_RANK))
        .collect();
    // Nodes are marked a part of the arena at a time, so that their cache misses overlap. A part is a small share of the
    // arena, since a quota may be exceeded by that much.
    const PARTS: usize = 256;
    let part_length = nodes.len().div_ceil(PARTS);
    let mut chosen = Vec::new();
    for rank in (UNSOLVED_RANK + 1..2 * NEUTRAL_RANK).rev() {
        for (number, part) in ranks.chunks(part_length).enumerate().rev() {
            if survivors.leaves.count() >= quotas.leaves || survivors.nodes.count() >= quotas.nodes {
                return;
            }
            chosen.extend(memchr::memchr_iter(rank, part).map(|at| Id::node(number * part_length + at)));
            chosen.iter().for_each(|&node| store.nodes.view().prefetch(node));
            mark_with_results(store, survivors, chosen.drain(..));
        }
    }
}

/// Frees all squares but the survivors, and sets the store's clock back. All reservations become invalid.
pub(super) fn sweep(store: &mut Store, survivors: &Survivors, pool: &ThreadPool) {
    store.nodes.keep_only(&survivors.nodes, |id| survivors.contains(id), store.stamp() - CLOCK_START, pool);
    store.leaves.keep_only(survivors.leaves.clone());
}
