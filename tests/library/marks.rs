//! History and Super marks are kept by every reader, save and edit, and left out by every question.

use crate::common::*;
use fastrand::Rng;
use life::analysis::{Kind, Operation, Search, UpTo, census, combine, diff, envelope, formula, identify, objects};
use life::format::{Document, Format, ReadOptions};
use life::run::Run;
use life::{Backend, Limits, Pattern, Rect, Settings};
use std::collections::BTreeSet;

type Cells = BTreeSet<(i64, i64)>;

/// The definition of a live cell: its state is odd.
fn odd_cells(pattern: &Pattern) -> Cells {
    pattern.states().unwrap().into_iter().filter(|cell| cell.2 % 2 == 1).map(|(x, y, _)| (x, y)).collect()
}

/// A small soup of every state of History or Super. Every third seed has boundary cells.
fn marked_soup(seed: u64) -> Pattern {
    let rng = &mut Rng::with_seed(seed);
    let rule: life::Rule = ["LifeHistory", "B36/S23Super"][seed as usize % 2].parse().unwrap();
    let mut cells: Vec<_> =
        (0..90).map(|_| (rng.i64(0..12), rng.i64(0..12), rng.u32(1..rule.states()) as u8)).collect();
    cells.retain(|cell| cell.2 != 6 || seed.is_multiple_of(3));
    // After one generation no label is left beside the boundary.
    by_definition(&Pattern::from_states(rule, cells).unwrap(), 1u8)
}

fn with_trail(name: &str, generations: u32) -> Pattern {
    builtin(name).with_rule("LifeHistory".parse().unwrap()).advanced(generations).unwrap()
}

#[test]
fn every_reader_keeps_every_state() {
    let all = [(0, 0, 1), (1, 0, 2), (2, 0, 3), (3, 0, 6)];
    let rle = "x = 4, y = 1, rule = LifeHistory\nABCF!";
    let macrocell = written(read(rle).unwrap().pattern(), Format::Macrocell);
    for file in [rle.as_bytes(), b"#MCell 4.20\n#GOLLY LifeHistory\n#L ABCF", &macrocell] {
        let under = |options: ReadOptions| Document::read(file, &options).unwrap().pattern().clone();
        let named = |rule: &str| under(ReadOptions::default().with_rule_name(rule).unwrap());
        let (plain, counted) = (under(ReadOptions::default()), under(ReadOptions::default().with_all_states()));
        assert_eq!((plain.states().unwrap(), plain.population()), (all.into(), 2u8.into()));
        assert_eq!((plain.bounding_box(), plain.cells().unwrap()), (Rect::new(0, 0, 3u8, 1u8), vec![(0, 0), (2, 0)]));
        assert_eq!((counted.population(), counted.bounding_box()), (4u8.into(), Rect::new(0, 0, 4u8, 1u8)));
        assert_eq!(named("B36/S23Super").states().unwrap(), all);
        for without_marks in ["B3/S23", "WireWorld"] {
            assert_eq!(named(without_marks).states().unwrap(), [(0, 0, 1), (2, 0, 1)], "{without_marks}");
        }
    }
}

#[test]
fn a_rule_file_wins_over_the_meaning_of_its_name() {
    let table = "@RULE SeedsHistory\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\n1,0,0,2";
    let options = ReadOptions::default().with_rule_file("SeedsHistory.rule", table).unwrap();
    let cell = Document::read(&b"x = 1, y = 1, rule = SeedsHistory\nA!"[..], &options).unwrap();
    assert_eq!((cell.pattern().rule().states(), cell.pattern().advanced(1u8).unwrap().population()), (3, 1u8.into()));
}

#[test]
fn the_live_cells_have_the_same_future_without_marks() {
    for seed in 0..60 {
        let soup = marked_soup(seed);
        let expected = odd_cells(&by_definition(&soup, 20u8));
        let later = soup.without_marks().unwrap().advanced(20u8).unwrap();
        assert_eq!(Cells::from_iter(later.cells().unwrap()), expected, "seed {seed}");
        let report = Run::by(20u8).execute(soup.into(), &on(Backend::Auto), &Limits::default()).unwrap();
        let live = Pattern::from_cells(expected).unwrap();
        assert_eq!((report.summary.population, report.summary.bounding_box), (live.population(), live.bounding_box()));
    }
    let label_beside_boundary: Pattern = "x = 3, y = 2, rule = LifeSuper\n3A$.HF!".parse().unwrap();
    assert!(label_beside_boundary.without_marks().unwrap_err().to_string().contains("advance the pattern"));
}

#[test]
fn waits_and_envelopes_are_about_the_live_cells() {
    let (settings, limits) = (on(Backend::Auto), Limits::default());
    for seed in 0..12 {
        let soup = marked_soup(seed);
        let step = |state: &Pattern| Some(by_definition(state, 1u8));
        let states: Vec<Pattern> = std::iter::successors(Some(soup.clone()), step).take(31).collect();
        let ever: Cells = states.iter().flat_map(odd_cells).collect();
        let found = envelope(&soup, 30u8, &settings, &limits).unwrap().pattern;
        assert_eq!(Cells::from_iter(found.cells().unwrap()), ever, "seed {seed}");
        type Holds = fn(&Cells) -> bool;
        let conditions: [(&str, Holds); 2] =
            [("population<18", |cells| cells.len() < 18), ("live:5,5", |cells| cells.contains(&(5, 5)))];
        for (condition, holds) in conditions {
            let first = states.iter().find(|state| holds(&odd_cells(state)));
            let mut wait = Run::by(30u8).until(condition.parse().unwrap()).keeping_pattern();
            let report = wait.execute(soup.clone().into(), &settings, &limits).unwrap();
            assert_eq!(report.met, Some(first.is_some()), "seed {seed}, {condition}");
            assert_eq!(report.pattern.as_ref(), first.or(states.last()), "seed {seed}, {condition}");
        }
    }
}

#[test]
fn a_question_gets_the_answer_for_the_live_cells() {
    let (settings, limits) = (&Settings::default(), &Limits::default());
    let (glider, gun) = (with_trail("glider.cells", 40), with_trail("gosper.rle", 60));
    assert_eq!(identify(&glider, settings, limits).unwrap().apgcode.as_deref(), Some("xq4_153"));
    assert_eq!(census(&with_trail("r-pentomino.cells", 3), settings, limits).unwrap().lifespan, Some(1100u32.into()));
    assert_eq!(formula(&gun, settings, limits).unwrap().polynomials[0], ["36", "1/6"]);
    assert_eq!(objects(&glider, 0u8, None, settings, limits).unwrap().objects[0].name, Some("glider"));
    let deleted = Search::new(&glider).replacing_with(&Pattern::default()).run(&gun, settings, limits).unwrap();
    assert_eq!((deleted.count, deleted.pattern.population()), (2u8.into(), 36u8.into()));
    assert_eq!(deleted.pattern.state_counts()[&2], gun.state_counts()[&2]);

    let fenced_blinker: Pattern = "x = 7, y = 1, rule = LifeHistory\n3A3.F!".parse().unwrap();
    let identity = identify(&fenced_blinker, settings, limits).unwrap();
    assert_eq!((identity.kind, identity.period), (Kind::Oscillator, Some(2u8.into())));
    assert!(census(&fenced_blinker, settings, limits).unwrap_err().to_string().contains("state 6"));
}

#[test]
fn combining_keeps_marks_and_gives_the_live_cells_of_two_states() {
    for seed in (0..40).step_by(2) {
        let (first, second) = (marked_soup(seed), marked_soup(seed + 100));
        let (ours, theirs) = (odd_cells(&first), odd_cells(&second));
        let expected = [&ours | &theirs, &ours & &theirs, &ours ^ &theirs, &ours - &theirs];
        for (operation, live) in
            [Operation::Or, Operation::And, Operation::Xor, Operation::Minus].into_iter().zip(expected)
        {
            let both = combine(&[first.clone(), second.clone()], operation, &on(Backend::Auto), &Limits::default());
            assert_eq!(odd_cells(&both.unwrap()), live, "seed {seed}, {operation:?}");
        }
    }
    let (block, glider) = (builtin("block.cells").shifted(-9, 0).unwrap(), with_trail("glider.cells", 8));
    let both = combine(&[block, glider.clone()], Operation::Or, &on(Backend::Auto), &Limits::default()).unwrap();
    assert_eq!((both.rule(), &both.state_counts()[&2]), (glider.rule(), &glider.state_counts()[&2]));
}

#[test]
fn diff_compares_marks_and_says_when_only_they_differ() {
    let verdict = |first: &Pattern, second: &Pattern, up_to: UpTo| {
        let found = diff(first, second, up_to, &on(Backend::Auto), &Limits::default()).unwrap();
        (found.same, found.only_marks_differ)
    };
    let (marked, plain) = (with_trail("glider.cells", 8), builtin("glider.cells"));
    assert_eq!(verdict(&marked, &plain.advanced(8u8).unwrap(), UpTo::Nothing), (false, true));
    assert_eq!(verdict(&marked, &plain, UpTo::Nothing), (false, false));
    assert_eq!(verdict(&marked, &plain.advanced(1u8).unwrap(), UpTo::Phase), (false, true));
    assert_eq!(verdict(&marked, &marked.shifted(3, 4).unwrap(), UpTo::Shift), (true, false));
    assert_eq!(verdict(&marked, &marked.advanced(1u8).unwrap(), UpTo::Phase), (true, false));
}
