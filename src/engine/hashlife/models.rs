//! The protocols that threads share the store by, tried by loom in every order that the memory model
//! allows. `.ci/loom` runs these.

use super::exchange::Exchange;
use super::index::Sharing;
use super::intern::Interner;
use super::memo::{Label, Lookup, Memo, Miss};
use super::sizes::Sizes;
use super::squares::{Allotments, SquareStore};
use super::step::{BASE_LEVEL, Tag};
use super::table::Packing;
use crate::pattern::square::{Id, Quad, Squares};
use loom::sync::Arc;
use loom::thread;

/// Every key gets this hash, so that all of them meet in one bucket.
const HASH: u32 = 1;
const QUAD: Quad = [Id(1), Id(2), Id(3), Id(4)];
/// Its first word is that of `QUAD`, so a half-written key could be taken for it.
const OTHER_QUAD: Quad = [Id(1), Id(2), Id(0), Id(0)];

/// Runs both on threads of their own, with a shared value.
fn race<S: 'static, A: 'static, B>(shared: S, first: fn(&S) -> A, second: impl FnOnce(&S) -> B) -> (Arc<S>, A, B) {
    let shared = Arc::new(shared);
    let theirs = Arc::clone(&shared);
    let other_thread = thread::spawn(move || first(&theirs));
    let ours = second(&shared);
    (shared, other_thread.join().unwrap(), ours)
}

/// With room for an allotment to each of two threads.
fn square_store() -> SquareStore {
    SquareStore::with_capacity(Sizes { leaves: 1, nodes: 128, index: 128, memo: 0 }, Packing::Dense).unwrap()
}

fn intern(store: &SquareStore, quad: Quad) -> Id {
    Interner { squares: store, allotments: &mut Allotments::default(), sharing: Sharing::Shared }
        .intern(&quad, Some(HASH))
        .unwrap()
}

fn memo() -> Memo {
    Memo::with_capacity(2, Packing::Dense).unwrap()
}

fn look_up(memo: &Memo, quad: Quad) -> Lookup {
    memo.look_up(quad, Label::new(Tag::FULL, 1), HASH, Sharing::Shared)
}

fn claim(memo: &Memo, quad: Quad) -> Option<Miss> {
    if let Lookup::Claimed(slot) = look_up(memo, quad) { Some(Miss { quad, slot }) } else { None }
}

#[test]
fn one_square_gets_one_id() {
    loom::model(|| {
        let (store, first, second) = race(square_store(), |store| intern(store, QUAD), |store| intern(store, QUAD));
        assert_eq!(first, second);
        assert_eq!(store.children(first), QUAD);
    });
}

#[test]
fn two_squares_with_one_hash_get_two_ids() {
    loom::model(|| {
        let (store, first, second) =
            race(square_store(), |store| intern(store, QUAD), |store| intern(store, OTHER_QUAD));
        assert_eq!([store.children(first), store.children(second)], [QUAD, OTHER_QUAD]);
        assert_eq!([intern(&store, QUAD), intern(&store, OTHER_QUAD)], [first, second]);
    });
}

#[test]
fn one_thread_claims_a_key() {
    loom::model(|| {
        let (_, first, second) = race(memo(), |memo| claim(memo, QUAD), |memo| claim(memo, QUAD));
        assert_ne!(first.is_some(), second.is_some());
    });
}

#[test]
fn two_keys_in_one_line_keep_their_own_results() {
    loom::model(|| {
        let (memo, (), ()) = race(
            memo(),
            |memo| memo.solve(&claim(memo, QUAD).unwrap(), Id(7)),
            |memo| memo.solve(&claim(memo, OTHER_QUAD).unwrap(), Id(8)),
        );
        assert!(matches!(look_up(&memo, QUAD), Lookup::Solved(Id(7))));
        assert!(matches!(look_up(&memo, OTHER_QUAD), Lookup::Solved(Id(8))));
    });
}

#[test]
fn one_thread_claims_an_abandoned_key() {
    loom::model(|| {
        let memo = memo();
        memo.abandon(&claim(&memo, QUAD).unwrap());
        let (_, first, second) = race(memo, |memo| claim(memo, QUAD), |memo| claim(memo, QUAD));
        assert_ne!(first.is_some(), second.is_some());
    });
}

#[test]
fn a_result_is_whole_when_another_thread_sees_its_id() {
    loom::model(|| {
        let memo = memo();
        let miss = claim(&memo, QUAD).unwrap();
        race(
            (square_store(), memo, miss),
            |(store, memo, miss)| memo.solve(miss, intern(store, OTHER_QUAD)),
            |(store, memo, _)| {
                let result = match look_up(memo, QUAD) {
                    Lookup::Solved(result) => Some(result),
                    Lookup::Pending(slot) => memo.result(slot),
                    Lookup::Claimed(_) => panic!("it was claimed twice"),
                };
                assert!(result.is_none_or(|result| store.children(result) == OTHER_QUAD));
            },
        );
    });
}

#[test]
fn work_that_is_given_arrives_even_as_all_halt() {
    loom::model(|| {
        let (_, taken, was_given) = race(
            Exchange::new(2),
            |exchange| {
                let mut misses = Vec::new();
                exchange.offer(1, BASE_LEVEL + 1, &mut misses, || false).map(|level| (level, misses[0].quad))
            },
            |exchange| {
                let misses = [Miss { quad: QUAD, ..Miss::default() }];
                assert!(!exchange.give(BASE_LEVEL + 2, &misses), "work above the level on offer could deadlock");
                let was_given = exchange.give(BASE_LEVEL, &misses);
                exchange.halt();
                was_given
            },
        );
        assert_eq!(taken, was_given.then_some((BASE_LEVEL, QUAD)));
    });
}
