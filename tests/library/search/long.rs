//! Threads, shards, checkpoints and limits.

use super::{run, ship};
use life::format::Destination;
use life::search::{Findings, Outcome, Search, Wanted};
use life::{Limits, Settings, Stop};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::time::Duration;

/// Searches of every method whose results do not depend on which solution comes first.
fn exhaustive_searches() -> Vec<Search> {
    let parents = Search::parent(&"2o$2o!".parse().unwrap(), 1).unwrap().with_margin(1);
    vec![
        ship("c/4").with_width(8),
        ship("c/2").with_rule("B2n3/S23-q".parse().unwrap()).with_size(9, 7).wanting(Wanted::All),
        ship("2c/4").with_size(7, 8).wanting(Wanted::All),
        Search::oscillator(2).with_size(6, 6).wanting(Wanted::Count),
        Search::oscillator(2).with_size(6, 5).with_seed(3).wanting(Wanted::All),
        Search::oscillator(4).with_size(6, 6).wanting(Wanted::Smallest),
        Search::still_life().with_cells(13).wanting(Wanted::Count),
        Search::pseudo_still_life().with_max_population(12).wanting(Wanted::All),
        parents.wanting(Wanted::All),
    ]
}

/// Returns the JSON of a report, without the partial ship, of which several may be the longest.
fn essence(findings: &Findings) -> serde_json::Value {
    let mut json = serde_json::to_value(findings).unwrap();
    json["partial"].take();
    json
}

#[test]
fn any_threads_give_the_same_results() {
    for search in
        exhaustive_searches().into_iter().chain([ship("c/4").with_width(16).with_symmetry("even".parse().unwrap())])
    {
        let threaded = search.run(&Settings::default().with_threads(5), &Limits::default()).unwrap();
        assert_eq!(threaded.to_json(), run(&search).to_json(), "{search:?}");
    }
}

#[test]
fn shards_add_up_to_the_whole() {
    for search in exhaustive_searches() {
        let shard = |index| run(&search.clone().with_shard(format!("{index}/3").parse().unwrap()));
        let shards =
            [3, 1, 2].map(|index| Findings::from_json(serde_json::to_vec(&shard(index)).unwrap().as_slice()).unwrap());
        let partial_sum = Findings::merge(shards[..2].to_vec()).unwrap();
        assert_eq!(partial_sum.outcome(), Outcome::Stopped, "{search:?}");
        assert!(Findings::merge([shards[0].clone(), partial_sum.clone()]).is_err());
        let in_steps =
            Findings::merge([Findings::from_json(partial_sum.to_json().as_bytes()).unwrap(), shards[2].clone()]);
        assert_eq!(essence(&in_steps.unwrap()), essence(&run(&search)), "{search:?}");
        assert_eq!(essence(&Findings::merge(shards).unwrap()), essence(&run(&search)), "{search:?}");
    }
}

#[test]
fn some_shard_finds_what_the_whole_search_does() {
    let parent = Search::parent(&"bo$2bo$3o!".parse().unwrap(), 1).unwrap().with_margin(1);
    for search in [
        ship("c/3").with_width(12).with_symmetry("even".parse().unwrap()),
        parent.clone(),
        parent.wanting(Wanted::Smallest),
    ] {
        let shards = (1..=3).map(|index| run(&search.clone().with_shard(format!("{index}/3").parse().unwrap())));
        let (sum, whole) = (Findings::merge(shards).unwrap(), run(&search));
        assert_eq!((sum.outcome(), sum.count()), (Outcome::Found, 1), "{search:?}");
        assert!(
            !sum.to_json().contains("smallest") || sum.solutions()[0].population == whole.solutions()[0].population
        );
    }
}

#[test]
fn a_search_that_is_stopped_again_and_again_gives_the_same_results() {
    for search in exhaustive_searches() {
        let folder = tempfile::tempdir().unwrap();
        let run_a_few_rounds = || {
            let (cancel, reports) = (Arc::new(AtomicBool::new(false)), AtomicU32::new(0));
            let limits = Limits::default().with_cancel(cancel.clone());
            let limits = limits.with_progress(move |_| cancel.store(reports.fetch_add(1, Relaxed) >= 7, Relaxed));
            let file = Destination::file(folder.path().join("search.json")).unwrap();
            search.run_with_checkpoint(file, Duration::MAX, &Settings::default(), &limits).unwrap()
        };
        let last = std::iter::repeat_with(run_a_few_rounds).take(5000).find(|findings| findings.stop().is_none());
        assert_eq!(essence(&last.unwrap()), essence(&run(&search)), "{search:?}");
        assert_eq!(folder.path().read_dir().unwrap().count(), 1, "{search:?}");
    }
}

#[test]
fn a_limit_is_never_reported_as_none() {
    let soup = life::format::Document::random(40, 40, 0.5, 1, &Default::default()).unwrap();
    let endless = [
        ship("c/7").with_width(12),
        Search::oscillator(19).with_size(20, 20),
        Search::still_life().with_cells(40).wanting(Wanted::Count),
    ];
    for search in endless.into_iter().chain([Search::parent(soup.pattern(), 4).unwrap()]) {
        let timed =
            search.run(&Settings::default(), &Limits::default().with_timeout(Duration::from_millis(200))).unwrap();
        assert_eq!((timed.outcome(), timed.stop(), timed.is_proved()), (Outcome::Stopped, Some(Stop::Timeout), false));
    }
    let capped = ship("c/7").with_width(12).run(&Settings::default().with_memory(1 << 20), &Limits::default()).unwrap();
    assert_eq!((capped.outcome(), capped.stop()), (Outcome::Stopped, Some(Stop::Memory)));
}

#[test]
fn a_saved_result_that_does_not_work_is_refused() {
    let json = run(&Search::still_life().with_cells(5)).to_json();
    assert!(Findings::from_json(json.as_bytes()).is_ok());
    let rle = run(&Search::still_life().with_cells(5)).solutions()[0].rle();
    assert!(Findings::from_json(json.replace(&rle, "5o!").as_bytes()).is_err());
}
