//! Freeing the squares that are least likely to be used again. Ids do not change.
//!
//! A collection marks the pattern and the step in flight. Then it marks solved nodes with their results, the most
//! promising first, until the leaves or the nodes have their quota. All else is freed.
//!
//! Most nodes are used only just after they are made, and a few are used again and again. So a node's *promise* is how
//! long it has stayed in use, over how long it has now been idle:
//!
//! ~~~text
//! made             last used      now
//!  |----- in use -----|--- idle ---|
//! ~~~
//!
//! To go by the idle time alone takes two to five times as many misses.

use super::node::{Label, Stamp};
use super::sizes::Sizes;
use super::store::{CLOCK_START, MARGIN, Store};
use super::survivors::Survivors;
use crate::pattern::square::Id;
use crate::platform::threads::Crew;

/// How much of a part stays filled. More would forget less, but collect more often.
fn quota(capacity: usize) -> usize {
    capacity / 16 * 11
}

/// The rank of a node that has no result. Any other is higher.
const WORTHLESS: u8 = 0;
/// The rank of a node that has been idle for as long as it was in use. Each rank above it is twice as promising.
const EVEN: u8 = 1 + Stamp::BITS as u8;

fn rank(label: Label, now: Stamp) -> u8 {
    let doublings = |from: Stamp, to: Stamp| (u32::from(to.saturating_sub(from)) + 1).ilog2() as u8;
    EVEN + doublings(label.made(), label.last_used()) - doublings(label.last_used(), now)
}

/// Marks some nodes with the results that they have so far.
#[inline]
pub(super) fn mark_with_results(store: &Store, survivors: &mut Survivors, nodes: impl IntoIterator<Item = Id>) {
    for node in nodes {
        survivors.add(store, [node, store.nodes.get(node).result().unwrap_or(Id::EMPTY)]);
    }
}

/// Marks the most promising results, until a quota is reached.
pub(super) fn mark_promising(store: &Store, survivors: &mut Survivors) {
    let capacity = store.capacity();
    let quotas = Sizes::from_fn(|part| quota(capacity[part] - MARGIN[part]));
    let (nodes, now) = (store.nodes.all(), store.stamp());
    let ranks: Vec<u8> =
        nodes.iter().map(|node| node.result().map_or(WORTHLESS, |_| rank(node.label(), now))).collect();
    for place in (WORTHLESS + 1..2 * EVEN).rev().flat_map(|rank| memchr::memrchr_iter(rank, &ranks)) {
        if survivors.leaves.count() >= quotas.leaves || survivors.nodes.count() >= quotas.nodes {
            return;
        }
        mark_with_results(store, survivors, [Id::node(place)]);
    }
}

/// Frees all but the survivors. All allotments lapse.
pub(super) fn sweep(store: &mut Store, survivors: &Survivors, crew: &Crew) {
    store.nodes.keep_only(&survivors.nodes, |id| survivors.contains(id), store.stamp() - CLOCK_START, crew);
    store.leaves.keep_only(survivors.leaves.clone());
}
