//! Freeing the squares that were used least recently. Ids do not change.
//!
//! A collection marks the pattern and the step in flight. Then it marks solved nodes with their results, newest
//! stamp first, until the leaves or the nodes have their quota. All else is freed.

use super::node::NEWEST;
use super::sizes::Sizes;
use super::store::Store;
use super::survivors::Survivors;
use crate::pattern::square::Id;
use crate::platform::threads::Crew;

/// How much of a part stays filled: a little over half. More would forget less, but collect more often.
fn quota(capacity: usize) -> usize {
    capacity / 16 * 9
}

/// Marks some nodes with the results that they have so far.
pub(super) fn mark_with_results(store: &Store, survivors: &mut Survivors, nodes: impl Iterator<Item = Id>) {
    for node in nodes {
        survivors.add(store, [node, store.nodes.get(node).result().unwrap_or(Id::EMPTY)]);
    }
}

/// Marks the most recent results, until a quota is reached.
pub(super) fn mark_recent(store: &Store, survivors: &mut Survivors) {
    let capacity = store.capacity();
    let quotas = Sizes::from_fn(|part| quota(capacity[part]));
    let nodes = store.nodes.all();
    for stamp in (0..=NEWEST).rev() {
        for (place, node) in nodes.iter().enumerate().filter(|(_, node)| node.label().stamp() == stamp) {
            if survivors.leaves.count() >= quotas.leaves || survivors.nodes.count() >= quotas.nodes {
                return;
            }
            if let Some(result) = node.result() {
                survivors.add(store, [Id::node(place), result]);
            }
        }
    }
}

/// Frees all but the survivors. All allotments lapse.
pub(super) fn sweep(store: &mut Store, survivors: &Survivors, crew: &Crew) {
    store.last_gain = Some(store.used().nodes.saturating_sub(survivors.nodes.count()));
    store.nodes.keep_only(survivors, crew);
    store.leaves.keep_only(survivors.leaves.clone());
}
