//! The envelope, and runs that wait for a condition.

use super::*;
use life::analysis::{Condition, envelope};
use life::run::Run;
use life::{BigUint, Stop, parse_count};
use std::collections::BTreeSet;
use std::time::Duration;

/// The generation at which it ended, and whether the condition holds there.
fn wait(pattern: &Pattern, condition: &str, most: impl Into<BigUint>) -> (BigUint, bool) {
    let mut run = Run::by(most).until(condition.parse().unwrap());
    let report = run.execute(pattern.clone().into(), &settings(), &Limits::default()).unwrap();
    assert_eq!(report.summary, pattern.advanced(&report.summary.generation - pattern.generation()).unwrap().summary());
    (report.summary.generation, report.met.unwrap())
}

fn check_against_history(rng: &mut Rng, pattern: &Pattern, last: u64) {
    let history = history(pattern, last);
    let found = envelope(pattern, last, &settings(), &Limits::default()).unwrap();
    let ever: Cells = history.iter().flat_map(Cells::keys).map(|&cell| (cell, 1)).collect();
    assert_eq!(cells_of(&found.pattern), ever, "{pattern}");

    // Thresholds that are just met at some time, or just not.
    let sample = &history[rng.usize(history.len() / 2..history.len())];
    let (population, (width, height)) = (sample.len(), size(sample));
    let (x, y) = rng.choice(ever.keys().copied()).unwrap_or_default();
    let spot: BTreeSet<_> = [(x, y), (x + 1, y)].into();
    type Holds<'a> = &'a dyn Fn(&Cells) -> bool;
    let conditions: [(String, Holds); 7] = [
        ("empty".into(), &|cells| cells.is_empty()),
        (format!("population>{population}"), &|cells| cells.len() > population),
        (format!("population>={}", population.max(1)), &|cells| cells.len() >= population.max(1)),
        (format!("population<={population}"), &|cells| cells.len() <= population),
        (format!("width>{}", (width - 1).max(0)), &|cells| size(cells).0 >= width.max(1)),
        (format!("height>{height}"), &|cells| size(cells).1 > height),
        (format!("live:{x},{y},2x1"), &|cells| spot.iter().any(|cell| cells.contains_key(cell))),
    ];
    for (condition, holds) in conditions {
        let first = history.iter().position(holds);
        let expected = (pattern.generation() + first.unwrap_or(last as usize), first.is_some());
        assert_eq!(wait(pattern, &condition, last), expected, "{condition} in {pattern}");
    }
}

#[test]
fn envelopes_and_waits_agree_with_every_generation_of_the_sparse_engine_under_any_rule() {
    for seed in 0..120 {
        let rng = &mut Rng::with_seed(seed);
        let soup = any_soup(rng);
        let last = short_run(rng, &soup);
        check_against_history(rng, &soup, last);
    }
}

#[test]
fn so_they_do_through_long_runs() {
    let rng = &mut Rng::with_seed(1);
    for name in ["gosper", "r-pentomino", "diehard", "space-rake@rot90", "loafer", "wireworld", "bug"] {
        let last = if name == "bug" { 40 } else { rng.u64(600..900) };
        check_against_history(rng, &load(name), last);
    }
}

#[test]
fn the_cost_follows_the_tree() {
    let gun = load("gosper");
    let (one_period, far) = (history(&gun, 29), parse_count("10^40").unwrap());
    // Each period adds five cells, so the count is first passed in the phase that first passes the rest of it.
    let periods = parse_count("10^20").unwrap();
    let (first, _) =
        (0u32..300).zip(one_period.iter().cycle()).find(|(at, cells)| cells.len() as u32 + at / 30 * 5 > 100).unwrap();
    assert_eq!(
        wait(&gun, &format!("population>{}", &periods * 5u8 + 100u8), far.clone()),
        (periods * 30u8 + first, true)
    );

    let lane =
        |generations: u64| envelope(&gun, generations, &settings(), &Limits::default()).unwrap().pattern.population();
    let near = history(&gun, 240).iter().flat_map(Cells::keys).collect::<BTreeSet<_>>().len() as u64;
    assert_eq!(lane(240 + 4_000_000_000), (near + 4_000_000_000).into(), "a glider's trail gains four cells a step");

    let glider_time = 4 * 10u64.pow(15);
    let on_its_way = wait(&load("glider"), "live:1e15,1e15,9x9", far).0;
    let nearby = history(&load("glider"), 100).iter().position(|cells| cells.keys().any(|&(x, y)| x >= 10 && y >= 10));
    assert_eq!(on_its_way, (glider_time - 40 + nearby.unwrap() as u64).into());
}

#[test]
fn a_condition_that_never_holds_ends_at_the_bound() {
    let far = parse_count("10^30").unwrap();
    let on_torus = load("glider").with_grid(Some("T10,7".parse().unwrap())).unwrap();
    let cases = [
        (load("glider"), "width>3"),
        (load("pulsar"), "population>72"),
        (load("r-pentomino"), "empty"),
        (load("gosper"), "population<36"),
        (load("gosper"), "live:-5,-5,3x100"),
        (on_torus.clone(), "population<5"),
    ];
    for (pattern, condition) in cases {
        assert_eq!(wait(&pattern, condition, far.clone()), (far.clone(), false), "{condition}");
    }
    assert_eq!(wait(&load("diehard"), "empty", far.clone()), (130u8.into(), true));
    assert_eq!(envelope(&on_torus, far, &settings(), &Limits::default()).unwrap().pattern.population(), 70u8.into());
}

#[test]
fn an_envelope_that_is_stopped_is_exact_as_far_as_it_goes() {
    let chaos = under("B2/S", "acorn");
    let limits = Limits::default().with_timeout(Duration::from_millis(100));
    let part = envelope(&chaos, 10u64.pow(9), &settings(), &limits).unwrap();
    assert_eq!(part.stop, Some(Stop::Timeout));
    assert_eq!(part.pattern, envelope(&chaos, part.last_generation, &settings(), &Limits::default()).unwrap().pattern);
}

#[test]
fn conditions_are_read_as_people_type_them() {
    for (typed, meant) in [(" Population >= 1e3", "population>999"), ("live:-3,4", "live:-3,4,1x1"), ("EMPTY", "empty")]
    {
        assert_eq!(typed.parse::<Condition>().unwrap().to_string(), meant);
    }
    for text in ["", "population", "population=3", "width<3", "population>-1", "population>=0", "live:1", "height>1.5"]
    {
        assert!(text.parse::<Condition>().is_err(), "{text}");
    }
}
