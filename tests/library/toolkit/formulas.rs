//! Formulas of the population.

use super::*;
use life::analysis::{Formula, Kind, formula, identify};
use life::{BigInt, BigUint, Stop, parse_count};
use std::time::Duration;

fn fitted(pattern: &Pattern) -> Formula {
    formula(pattern, &settings(), &Limits::default()).unwrap()
}

fn value(formula: &Formula, generation: &BigUint) -> BigInt {
    let polynomial = &formula.polynomials[usize::try_from(generation % formula.polynomials.len()).unwrap()];
    let (mut sum, mut denominator) = (BigInt::ZERO, BigInt::from(1));
    for (power, coefficient) in (0..).zip(polynomial) {
        let (above, below) = coefficient.split_once('/').unwrap_or((coefficient, "1"));
        let [above, below] = [above, below].map(|number| number.parse::<BigInt>().unwrap());
        sum = sum * &below + above * BigInt::from(generation.pow(power)) * &denominator;
        denominator *= below;
    }
    assert_eq!(&sum % &denominator, BigInt::ZERO);
    sum / denominator
}

#[test]
fn known_patterns_have_their_formulas_from_just_the_generation_that_is_given() {
    let lap = load("lwss").with_grid(Some("T12,9".parse().unwrap())).unwrap();
    let known = [
        (load("gosper"), 1, 30u32, "1/6"),
        (load("gosper").with_generation(17u8).unwrap(), 1, 30, "1/6"),
        (load("max"), 2, 4, "1/4"),
        (load("diehard"), 0, 1, "0"),
        (load("glider"), 0, 1, "5"),
        (lap, 0, 2, "21/2"),
        // It gains 1 a generation on even generations, and 4 on odd ones.
        (under("B02a8/S012ae4", "2o$o!"), 1, 2, "5/2"),
    ];
    for (pattern, degree, period, leading) in known {
        let formula = fitted(&pattern);
        assert_eq!(
            (formula.degree, &formula.period, formula.leading.as_deref()),
            (Some(degree), &Some(period.into()), Some(leading))
        );
        let since = usize::try_from(formula.since.as_ref().unwrap() - pattern.generation()).unwrap();
        for (age, cells) in history(&pattern, since as u64 + 70).iter().enumerate().skip(since.saturating_sub(1)) {
            let holds = value(&formula, &(pattern.generation() + age)) == cells.len().into();
            assert_eq!(holds, age >= since, "{pattern} after {age}");
        }
        let far = parse_count("10^15").unwrap() + 7u8;
        assert_eq!(value(&formula, &(pattern.generation() + &far)), pattern.advanced(far).unwrap().population().into());
    }
}

#[test]
fn a_pattern_of_any_size_has_the_formula_that_it_had_when_small() {
    assert_eq!(fitted(&load("gosper@gen1e30")).polynomials, fitted(&load("gosper")).polynomials);
}

#[test]
fn a_law_that_ends_later_is_not_taken() {
    // The first glider gets to the block well after the first fit.
    let doomed = load("gosper").union(&load("block@3022,3010")).unwrap();
    let formula = fitted(&doomed);
    let since = formula.since.clone().unwrap();
    assert!(since > 11_000u32.into(), "{since}");
    for generation in [since, parse_count("1e9").unwrap()] {
        assert_eq!(value(&formula, &generation), doomed.advanced(generation).unwrap().population().into());
    }
}

#[test]
fn chaos_has_no_formula() {
    let limits = Limits::default().with_timeout(Duration::from_millis(100));
    let found = formula(&under("B2/S", "acorn"), &settings(), &limits).unwrap();
    assert_eq!((found.degree, found.stop, found.polynomials.len()), (None, Some(Stop::Timeout), 0));
}

#[test]
fn identify_knows_growth_of_either_degree_under_any_background() {
    let cases =
        [(load("max"), Kind::QuadraticGrowth, "1/4"), (under("B02a8/S012ae4", "2o$o!"), Kind::LinearGrowth, "5/2")];
    for (pattern, kind, leading) in cases {
        let found = identify(&pattern, &settings(), &Limits::default()).unwrap();
        assert_eq!((found.kind, found.leading.as_deref(), found.proved), (kind, Some(leading), false));
    }
}

#[test]
fn an_exception_between_the_fit_and_the_far_check_is_seen() {
    // A glider on its way to a Snark, which turns it and is whole again.
    let snark = "6b2o3b2o$6b2o2bob3o$10bo4bo$6b4ob2o2bo$6bo2bobobob2o$9bobobobo$10b2obobo$14bo2$2o$bo7b2o$bobo5b2o$2b2o7$\
                 12b2o$12bo$13b3o$15bo!";
    let turning = load(snark).union(&load("b2o$obo$2bo!@-4998,5020")).unwrap();
    let formula = fitted(&turning);
    assert_eq!((formula.leading.as_deref(), formula.every_generation_to), (Some("57"), Some(formula.checked_to)));
    let since = formula.since.unwrap();
    let around = history(&turning.advanced(since - 1u8).unwrap(), 1);
    assert!(around[0].len() != 57 && around[1].len() == 57);
}

#[test]
fn identify_and_formula_agree_on_when_growth_begins() {
    // A far glider meets a block long after the first fit, and both vanish or settle without changing the trend.
    let late_crash = load("glider@rot90,-3000,-3000").union(&load("block@-8000,2003")).unwrap();
    let pattern = load("gosper").union(&late_crash).unwrap();
    let by_formula = formula(&pattern, &settings(), &Limits::default()).unwrap().since.unwrap();
    assert!(by_formula > 19_000u32.into(), "{by_formula}");
    assert_eq!(life::analysis::identify(&pattern, &settings(), &Limits::default()).unwrap().since, Some(by_formula));
}
