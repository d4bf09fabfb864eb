//! Searches for rules, against trying every rule.

use super::catalysts::load;
use super::run;
use life::analysis::{SoupFate, survey};
use life::search::{Behaviour, RuleSearch, Search};
use life::{Limits, Pattern, Rule, RuleRange, Settings};
use std::collections::BTreeMap;

const GENERATIONS: u32 = 6;

/// A totalistic rule has a bit for each birth from 0 to 8, and then one for each survival.
fn bits_of(rule: &Rule) -> u32 {
    let bits = |counts: Option<Vec<u32>>| counts.unwrap().iter().map(|count| 1 << count).sum::<u32>();
    bits(rule.births()) | bits(rule.survivals()) << 9
}

/// Returns the first generation at which the seed is back under a totalistic rule, and whether it has moved.
fn first_return(seed: &[(i64, i64)], rule: u32) -> Option<(u32, bool)> {
    let mut rows = [0u32; 20];
    seed.iter().for_each(|&(x, y)| rows[y as usize + 8] |= 1 << (x + 8));
    let corner_and_shape = |rows: &[u32; 20]| {
        let (top, left) = (rows.iter().position(|&row| row != 0)?, rows.iter().map(|row| row.trailing_zeros()).min()?);
        Some(((top, left), std::array::from_fn::<u32, 20, _>(|y| rows.get(top + y).map_or(0, |row| row >> left))))
    };
    let (start, shape) = corner_and_shape(&rows)?;
    for generation in 1..=GENERATIONS {
        let (before, near) = (rows, 8 - generation as usize..12 + generation as usize);
        for (x, y) in near.clone().flat_map(|x| near.clone().map(move |y| (x, y))) {
            let own = before[y] >> x & 1;
            let count = before[y - 1..=y + 1].iter().map(|row| (row >> (x - 1) & 7).count_ones()).sum::<u32>() - own;
            rows[y] = rows[y] & !(1 << x) | (rule >> (count + 9 * own) & 1) << x;
        }
        if let Some((corner, _)) = corner_and_shape(&rows).filter(|now| now.1 == shape) {
            return Some((generation, corner != start));
        }
    }
    None
}

fn totalistic(pattern: &Pattern) -> RuleSearch {
    RuleSearch::of(pattern).unwrap().among(RuleRange::new(None, None, true).unwrap())
}

#[test]
fn the_totalistic_rules_are_those_of_trying_every_rule() {
    for name in ["glider", "3o$bo!", "obo$bo$bo!"] {
        let (seed, cells) = (load(name), load(name).cells().unwrap());
        let fates: Vec<(u32, (u32, bool))> =
            (0..1 << 18).step_by(2).filter_map(|rule| Some((rule, first_return(&cells, rule)?))).collect();
        for (kind, moves) in [(Behaviour::Spaceship, true), (Behaviour::Oscillator, false)] {
            let wanted = fates.iter().filter(|&&(_, (period, has_moved))| has_moved == moves && (moves || period > 1));
            let expected: BTreeMap<u32, u32> = wanted.map(|&(rule, (period, _))| (rule, period)).collect();
            let mut found = BTreeMap::new();
            for solution in run(&totalistic(&seed).being(kind).with_generations(GENERATIONS).into()).solutions() {
                let fit = solution.fit.as_ref().unwrap();
                let [least, most] = [fit.range.min_rule(), fit.range.max_rule()].map(bits_of);
                let (before, rules) =
                    (found.len(), (least..=most).filter(|rule| rule & least == least && rule | most == most));
                found.extend(rules.map(|rule| (rule, fit.period)));
                assert_eq!((found.len() - before) as u128, fit.count);
            }
            assert_eq!(found, expected, "{name} as {kind:?}");
        }
        assert!(fates.iter().any(|fate| fate.1.0 > 1), "{name}");
    }
}

#[test]
fn the_glider_has_its_phases_in_256_totalistic_rules() {
    let found = run(&totalistic(&load("glider")).with_period(4).with_speed("c/4d".parse().unwrap()).into());
    let ranges = found.solutions().into_iter().map(|solution| solution.fit.as_ref().unwrap());
    let ranges: Vec<_> =
        ranges.map(|fit| (fit.range.min_rule().to_string(), fit.range.max_rule().to_string(), fit.count)).collect();
    assert!(ranges.contains(&("B3/S23".into(), "B3678/S0235678".into(), 256)), "{ranges:?}");
}

#[test]
fn a_range_that_a_search_cannot_take_is_refused() {
    let range = |least: &str, most: &str| RuleRange::new(least.parse().ok(), most.parse().ok(), false);
    assert!(range("B36/S23", "B3/S23").unwrap_err().to_string().contains("no rule has"));
    assert!(range("B2/S34H", "").unwrap_err().to_string().contains("isotropic"));
    let search = RuleSearch::of(&load("glider")).unwrap().among(range("B3/S23", "B03/S23").unwrap());
    assert!(Search::from(search).run(&Settings::default(), &Limits::default()).unwrap_err().to_string().contains("B0"));
}

#[test]
fn a_survey_gives_the_character_that_lifewiki_does_and_spellings_of_the_same_rule() {
    use SoupFate::{Dies, Explodes, Settles};
    for (text, fate, spellings) in [
        ("B3/S23", Settles, 5),
        ("B2/S", Explodes, 5),
        ("B3/S12345", Explodes, 5),
        ("B8/S8", Dies, 5),
        ("B2-a/S12", Settles, 4),
        ("/2/3", Explodes, 5),
    ] {
        let rule: Rule = text.parse().unwrap();
        let found = survey(&rule, &Settings::default(), &Limits::default()).unwrap();
        assert_eq!((found.fate, found.spellings.len()), (fate, spellings), "{found:?}");
    }
}
