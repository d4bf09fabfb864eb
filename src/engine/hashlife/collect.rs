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

/// Returns how many places of an arena a collection keeps filled. A higher quota would forget fewer results, but make
/// collections more frequent.
fn quota(capacity: usize) -> usize {
    capacity / 16 * 11
}

/// The rank of a node that has no result. Every solved node ranks higher.
const UNSOLVED_RANK: u8 = 0;
/// The rank of a node that has been idle for as long as it was in use. Each rank above it doubles the ratio of time in
/// use to idle time.
const NEUTRAL_RANK: u8 = 1 + Stamp::BITS as u8;

/// Returns the rank of a solved node: about log2(time in use / idle time), offset to be positive.
fn rank(label: Label, now: Stamp) -> u8 {
    let doublings = |from: Stamp, to: Stamp| (u32::from(to.saturating_sub(from)) + 1).ilog2() as u8;
    NEUTRAL_RANK + doublings(label.made(), label.last_used()) - doublings(label.last_used(), now)
}

/// Marks `nodes`, and the results of those that are solved.
#[inline]
pub(super) fn mark_with_results(store: &Store, survivors: &mut Survivors, nodes: impl IntoIterator<Item = Id>) {
    for node in nodes {
        survivors.add(store, [node, store.nodes.get(node).result().unwrap_or(Id::EMPTY)]);
    }
}

/// Marks solved nodes with their results, from the highest rank down, until either arena reaches its quota.
pub(super) fn mark_promising(store: &Store, survivors: &mut Survivors) {
    let capacity = store.capacity();
    let quotas = Sizes::from_fn(|part| quota(capacity[part] - MARGIN[part]));
    let (nodes, now) = (store.nodes.all(), store.stamp());
    let ranks: Vec<u8> =
        nodes.iter().map(|node| node.result().map_or(UNSOLVED_RANK, |_| rank(node.label(), now))).collect();
    for place in (UNSOLVED_RANK + 1..2 * NEUTRAL_RANK).rev().flat_map(|rank| memchr::memrchr_iter(rank, &ranks)) {
        if survivors.leaves.count() >= quotas.leaves || survivors.nodes.count() >= quotas.nodes {
            return;
        }
        mark_with_results(store, survivors, [Id::node(place)]);
    }
}

/// Frees all squares but the survivors, and sets the store's clock back. All reservations become invalid.
pub(super) fn sweep(store: &mut Store, survivors: &Survivors, pool: &ThreadPool) {
    store.nodes.keep_only(&survivors.nodes, |id| survivors.contains(id), store.stamp() - CLOCK_START, pool);
    store.leaves.keep_only(survivors.leaves.clone());
}
