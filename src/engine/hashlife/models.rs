//! Loom tests of the lock-free protocols by which threads share the store. Loom tries the interleavings that the memory
//! model allows. `.ci/loom` runs these tests.

use super::exchange::{Exchange, IDLE, Sharing};
use super::leaves::Leaves;
use super::node::{Label, State};
use super::nodes::{NodeRequest, Nodes};
use super::places::Reservation;
use super::step::{BASE_LEVEL, Tag};
use crate::kernel::bits::Leaf;
use crate::pattern::square::{Id, Quad};
use loom::sync::Arc;
use loom::thread;

/// Room for three reservations: one for each of two threads, and one for the test itself.
const CAPACITY: usize = 192;
const QUAD: Quad = [Id(1), Id(2), Id(3), Id(4)];
/// A key whose first word equals that of `QUAD`, so that one of them, half written, could be mistaken for the other.
const OTHER_QUAD: Quad = [Id(1), Id(2), Id(0), Id(0)];

/// Runs `first` on a new thread and `second` on this one, with a shared value. Returns that value and both outcomes.
fn race<S: 'static, A: 'static, B>(shared: S, first: fn(&S) -> A, second: impl FnOnce(&S) -> B) -> (Arc<S>, A, B) {
    let shared = Arc::new(shared);
    let theirs = Arc::clone(&shared);
    let other_thread = thread::spawn(move || first(&theirs));
    let ours = second(&shared);
    (shared, other_thread.join().unwrap(), ours)
}

fn nodes() -> Nodes {
    Nodes::with_capacity(CAPACITY).unwrap()
}

/// Interns a node, and returns its id and whether it is new. Every node gets the same probe, so that all of them
/// collide in one bucket.
fn intern_as(nodes: &Nodes, children: Quad, sharing: Sharing) -> (Id, bool) {
    let probe = nodes.view().index.probe(QUAD, Tag::FULL);
    let request = NodeRequest { children, label: Label::new(Tag::FULL, 1), state: State::CLAIMED, probe };
    nodes.view().intern(request, &mut Reservation::default(), sharing).unwrap()
}

fn intern(nodes: &Nodes, children: Quad) -> (Id, bool) {
    intern_as(nodes, children, Sharing::Shared)
}

#[test]
fn one_node_gets_one_id_and_one_maker() {
    loom::model(|| {
        let (nodes, first, second) = race(nodes(), |nodes| intern(nodes, QUAD), |nodes| intern(nodes, QUAD));
        assert!(first.0 == second.0 && first.1 != second.1);
        // A duplicate left in the arena would be added to the index by its next rebuild.
        assert_eq!(nodes.all().iter().filter(|node| node.children() == QUAD).count(), 1);
    });
}

#[test]
fn two_nodes_in_one_bucket_get_two_ids_and_are_found_again() {
    loom::model(|| {
        let (nodes, (first, _), (second, _)) =
            race(nodes(), |nodes| intern(nodes, QUAD), |nodes| intern(nodes, OTHER_QUAD));
        assert_eq!([nodes.get(first).children(), nodes.get(second).children()], [QUAD, OTHER_QUAD]);
        assert_eq!([intern(&nodes, QUAD), intern(&nodes, OTHER_QUAD)], [(first, false), (second, false)]);
    });
}

#[test]
fn one_leaf_gets_one_id() {
    fn intern(leaves: &Leaves) -> Id {
        leaves.intern(&Leaf::from_rows(|_| 5), 1, &mut Reservation::default(), Sharing::Shared).unwrap()
    }
    loom::model(|| {
        let (leaves, first, second) = race(Leaves::with_capacity(CAPACITY).unwrap(), intern, intern);
        assert_eq!((first, leaves.get(first).row(0)), (second, 5));
    });
}

#[test]
fn one_thread_claims_an_abandoned_node() {
    loom::model(|| {
        let nodes = nodes();
        let (id, _) = intern(&nodes, QUAD);
        nodes.get(id).abandon();
        let claim = |(nodes, id): &(Nodes, Id)| nodes.get(*id).claim(Sharing::Shared);
        let (_, first, second) = race((nodes, id), claim, claim);
        assert_ne!(first, second);
    });
}

#[test]
fn a_result_is_whole_when_another_thread_sees_its_id() {
    loom::model(|| {
        let nodes = nodes();
        let (miss, _) = intern(&nodes, QUAD);
        race(
            (nodes, miss),
            |(nodes, miss)| nodes.get(*miss).solve(intern(nodes, OTHER_QUAD).0),
            |(nodes, miss)| {
                let (result, mismatch) = nodes.get(*miss).peek(Label::new(Tag::FULL, 1));
                assert!(mismatch != 0 || nodes.get(result).children() == OTHER_QUAD);
            },
        );
    });
}

#[test]
fn a_giver_is_alone_again_only_once_it_can_see_all_that_its_helper_did() {
    // Two protocols together have too many interleavings to try them all.
    let mut model = loom::model::Builder::new();
    model.preemption_bound = Some(4);
    model.check(|| {
        let (_, helpers_id, own_id) = race(
            (nodes(), Exchange::new(2)),
            |(nodes, exchange)| {
                exchange.offer(1, IDLE, &mut Vec::new(), || false)?;
                let (id, _) = intern_as(nodes, QUAD, exchange.sharing());
                exchange.finish_task();
                Some(id)
            },
            |(nodes, exchange)| {
                exchange.give(BASE_LEVEL, &[]);
                let (id, _) = intern_as(nodes, QUAD, exchange.sharing());
                exchange.halt();
                id
            },
        );
        assert!(helpers_id.is_none_or(|id| id == own_id));
    });
}

/// Under loom a sleep has no time limit, so this test also shows that no wakeup is lost.
#[test]
fn work_that_is_given_arrives_even_as_all_halt() {
    loom::model(|| {
        let (_, taken, was_given) = race(
            Exchange::new(2),
            |exchange| {
                let mut misses = Vec::new();
                exchange.offer(1, BASE_LEVEL + 1, &mut misses, || false).map(|level| (level, misses))
            },
            |exchange| {
                assert!(!exchange.give(BASE_LEVEL + 2, &QUAD), "work above the level on offer could deadlock");
                let was_given = exchange.give(BASE_LEVEL, &QUAD);
                exchange.halt();
                was_given
            },
        );
        assert_eq!(taken, was_given.then_some((BASE_LEVEL, QUAD.to_vec())));
    });
}
