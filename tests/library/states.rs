//! Patterns with more than two states: their rules, files, edits and analysis.

use crate::common::states::{under_a_random_rule, with_marks};
use crate::common::*;
use fastrand::Rng;
use life::analysis::identify;
use life::format::{Document, Format, ReadOptions};
use life::{Backend, Limits, Pattern, Rect};
use std::collections::BTreeMap;

fn random_pattern(rng: &mut Rng) -> Pattern {
    let (corner, size) = ([(); 2].map(|()| rng.i64(-100..100)), [(); 2].map(|()| rng.i64(1..40)));
    let cells = random_cells(rng, corner, size);
    under_a_random_rule(rng, cells)
}

fn sorted(mut cells: Vec<(i64, i64, u8)>) -> Vec<(i64, i64, u8)> {
    cells.sort_by_key(|&(x, y, _)| (y, x));
    cells
}

#[test]
fn counts_and_edits_agree_with_a_list_of_the_cells() {
    for seed in 0..100 {
        let rng = &mut Rng::with_seed(seed);
        let pattern = random_pattern(rng);
        let cells = pattern.states().unwrap();
        let mut counts = BTreeMap::<u8, life::BigUint>::new();
        cells.iter().for_each(|&(_, _, state)| *counts.entry(state).or_default() += 1u8);
        assert_eq!((pattern.state_counts(), pattern.population()), (counts, cells.len().into()), "seed {seed}");

        let [dx, dy] = [(); 2].map(|()| rng.i64(-70..70));
        let moved: Vec<_> = cells.iter().map(|&(x, y, state)| (x + dx, y + dy, state)).collect();
        assert_eq!(pattern.shifted(dx, dy).unwrap().states().unwrap(), moved, "seed {seed}");

        let window = Rect::new(dx - 40, dy - 40, 82u8, 84u8).unwrap();
        let is_inside =
            |&&(x, y, _): &&(i64, i64, u8)| (-40..=41).contains(&(x - dx)) && (-40..=43).contains(&(y - dy));
        let inside: Vec<_> = cells.iter().filter(is_inside).copied().collect();
        assert_eq!(pattern.cropped(&window).unwrap().states().unwrap(), inside, "seed {seed}");

        let last = (pattern.rule().states() - 1) as u8;
        let others = cells.iter().copied().filter(|&(x, y, _)| (x, y) != (dx, dy));
        let drawn = pattern.with_state(dx, dy, last).unwrap();
        assert_eq!(drawn.states().unwrap(), sorted(others.chain([(dx, dy, last)]).collect()), "seed {seed}");
    }
}

#[test]
fn states_are_saved_whole_or_refused() {
    for seed in 0..60 {
        let pattern = random_pattern(&mut Rng::with_seed(seed));
        for format in [Format::Rle, Format::Macrocell] {
            let saved = Document::read(&written(&pattern, format)[..], &ReadOptions::default().with_all_states());
            assert_eq!(saved.unwrap().pattern(), &pattern, "seed {seed}, {format}");
        }
    }
    let diodes = Document::from(builtin("wireworld.rle"));
    for format in [Format::Plaintext, Format::Life105, Format::Life106] {
        let message = diodes.write(&mut Vec::new(), format).unwrap_err().to_string();
        assert!(message.contains("states") && message.contains("rle and mc"), "{format}: {message}");
    }
}

#[test]
fn letters_and_prefixes_name_the_states() {
    let states = |text: &str| read(text).unwrap().pattern().states().unwrap();
    let expected = [(0, 0, 1), (2, 0, 24), (3, 0, 25), (4, 0, 25), (0, 2, 255)];
    assert_eq!(states("x = 5, y = 3, rule = /2/256\nA.X2pA2$yO!"), expected);
    assert_eq!(states("#MCell 4.20\n#GAME Generations\n#RULE /2/256\n#L A.X2\n#L aA2$jO"), expected);
    let message = read("x = 1, y = 1, rule = /2/3\nC!").unwrap_err().to_string();
    assert!(message.contains("line 2") && message.contains("state 3"), "{message}");
}

#[test]
fn an_mcell_board_is_a_grid_with_the_cells_in_its_middle() {
    let document = read("#MCell 4.20\n#RULE /2/3\n#BOARD 10x7\n#WRAP 1\n#D A remark\n#L AB$.A").unwrap();
    assert_eq!(
        (document.pattern().rule_string(), document.comments()),
        ("/2/3:T10,7".into(), &["A remark".into()][..])
    );
    assert_eq!(document.pattern().states().unwrap(), [(-1, 0, 1), (0, 0, 2), (0, 1, 1)]);
}

/// Golly 3.3 has neither rule, so these are worked out from the description of each.
#[test]
fn super_and_investigator_mark_cells_as_described() {
    // The rule, a cell, its neighbours, and its next state.
    let cases: [(&str, u8, &[u8], u8); 23] = [
        ("LifeSuper", 9, &[1, 1], 9),
        ("LifeSuper", 9, &[1], 10),
        ("LifeSuper", 5, &[], 4),
        ("LifeSuper", 13, &[], 0),
        ("LifeSuper", 3, &[1, 1, 6], 4),
        ("LifeSuper", 7, &[1, 1, 6], 0),
        ("LifeSuper", 8, &[9, 9, 9], 7),
        ("LifeSuper", 0, &[9, 9, 9], 9),
        ("LifeSuper", 2, &[3, 15, 15], 15),
        ("LifeSuper", 0, &[7, 11, 11], 11),
        ("LifeSuper", 0, &[7, 15, 17], 13),
        ("LifeSuper", 0, &[9, 11, 11], 1),
        ("LifeSuper", 16, &[1], 14),
        ("LifeSuper", 24, &[18], 18),
        // The first neighbour is a corner, which only the second string names.
        ("B/S01234VHistory", 1, &[6], 1),
        ("B/S012345678History", 1, &[6], 2),
        ("LifeInvestigator", 1, &[1, 2], 0),
        ("LifeInvestigator", 1, &[4, 18], 1),
        ("LifeInvestigator", 0, &[9], 1),
        ("LifeInvestigator", 0, &[4, 4, 17], 1),
        ("LifeInvestigator", 0, &[4, 4, 18], 0),
        ("LifeInvestigator", 0, &[15, 4, 4], 0),
        ("LifeInvestigator", 20, &[], 19),
    ];
    for (rule, cell, neighbours, expected) in cases {
        let above = (-1..).zip(neighbours).map(|(x, &state)| (x, -1, state));
        let pattern = Pattern::from_states(with_marks(rule), above.chain([(0, 0, cell)])).unwrap();
        assert_eq!(by_definition(&pattern, 1u8).state(0, 0), expected, "{rule}: {cell}, {neighbours:?}");
    }
}

#[test]
fn a_period_is_that_of_the_states_and_not_of_the_occupied_cells() {
    let found = |pattern: &Pattern| identify(pattern, &on(Backend::Auto), &Limits::default()).unwrap();
    // The clock is a loop of six cells.
    assert_eq!(found(&builtin("wireworld.rle")).period, Some(6u8.into()));
    // As lifelib spells it.
    let ship: Pattern = "x = 2, y = 2, rule = /2/3\n2A$2B!".parse().unwrap();
    assert_eq!(found(&ship).apgcode.unwrap(), "xq1_03_3");
    let options = ReadOptions::default().with_rule(ship.rule().clone());
    let spelt = Document::read(&b"xq1_03_3"[..], &options).unwrap();
    assert_eq!(spelt.pattern().states().unwrap(), [(0, 0, 2), (1, 0, 1), (0, 1, 2), (1, 1, 1)]);
}

#[test]
fn doubtful_states_are_refused_or_pointed_out() {
    let refusals = [
        ("[M2]\n#R 345/2/4\n*$\n1 2 3 0 0\n2 2 0 0 0\n3 3 0 0 0\n4 1 4 0 0", "cannot follow leaves of two"),
        ("[M2]\n#R Hutton32\n#R JvN29\n1 2 3 0 0", "a second rule"),
        ("x = 1, y = 1, rule = B2S345C4\no!", "a slash before the C4"),
        ("2B$2A!", "give its rule"),
    ];
    for (text, cause) in refusals {
        let message = read(text).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    // Under two states, MCell's higher ones are the ages of live cells.
    assert_eq!("#MCell 4.20\n#L AB".parse::<Pattern>().unwrap(), "2o!".parse().unwrap());
    assert!(read("#R Lava\nx = 1, y = 1\no!").unwrap().warnings()[0].contains("only a comment"));
}
