//! What a rule and a rule string say about themselves.

use crate::common::*;
use life::{Neighbourhood, Rule, RuleString};

#[test]
fn a_rule_string_reads_the_same_in_a_file_and_alone() {
    let on_torus = builtin("glider.cells").with_grid(Some("T9".parse().unwrap())).unwrap();
    for text in ["B3/S23:T0,0", "B3/S23:", "23/36:P20,10", "highlife:t8", "LifeHistory:K10*,12", "B2/S34H:T0,9"] {
        let in_file = read(format!("x = 0, y = 0, rule = {text}\n!")).unwrap().pattern().rule_string();
        let string: RuleString = text.parse().unwrap();
        assert_eq!(on_torus.clone().with_rule_string(&string).unwrap().rule_string(), in_file, "{text}");
    }
    assert_eq!(on_torus.with_rule_string(&"B36/S23".parse().unwrap()).unwrap().rule_string(), "B36/S23:T9,9");
}

#[test]
fn a_rule_tells_its_counts_and_its_kind() {
    let rule = |text: &str| text.parse::<Rule>().unwrap();
    let highlife = rule("HighLife");
    assert_eq!([highlife.births(), highlife.survivals()], [Some(vec![3, 6]), Some(vec![2, 3])]);
    assert_eq!([rule("B13/S0V").births(), rule("B2/S34H").survivals()], [Some(vec![1, 3]), Some(vec![3, 4])]);
    assert_eq!(rule("B2-a/S12").births(), None);
    let kinds = ["Life", "B2/S34H", "B1/S1V"].map(|text| rule(text).neighbourhood());
    assert_eq!(kinds, [Neighbourhood::Moore, Neighbourhood::Hexagonal, Neighbourhood::VonNeumann].map(Some));
    assert_eq!(
        ["Life", "B2-a/S12", "B2/S34H", "W30"].map(|text| rule(text).is_isotropic()),
        [true, true, false, false]
    );
    assert_eq!(["Life", "B03/S23", "B0/S8"].map(|text| rule(text).has_b0()), [false, true, true]);
}

#[test]
fn rules_have_one_spelling() {
    let spellings = [
        ("Day & Night", "B3678/S34678"),
        ("conway's life", "B3/S23"),
        ("S23 / B3", "B3/S23"),
        ("b3_s23", "B3/S23"),
        ("/2", "B2/S"),
        ("B2", "B2/S"),
        ("b3s23history", "LifeHistory"),
        ("34/2h", "B2/S34H"),
        ("b2cekin/s12", "B2-a/S12"),
        ("w30", "W30"),
        ("w110", "W110"),
        ("s23b3", "B3/S23"),
        ("3/S23", "B3/S23"),
        ("B3/23", "B3/S23"),
        ("B02a8/S0", "B02a8/S0"),
        ("B2aceik/S08", "B2-n/S08"),
        ("B2-ac/S", "B2-ac/S"),
        ("B2-ace/S", "B2ikn/S"),
        ("B3-acei/S", "B3-acei/S"),
        ("B4-aceijk/S", "B4nqrtwyz/S"),
        ("B2/S345/4", "345/2/4"),
        ("B2/S345/C4", "345/2/4"),
        ("b2/s345/g4", "345/2/4"),
        ("G4/B2/S345", "345/2/4"),
        ("g4b2s345", "345/2/4"),
        ("Star Wars", "345/2/4"),
        ("Brian's Brain", "/2/3"),
        ("12/2/5h", "12/2/5H"),
        ("B2-a/S12/256", "12/2-a/256"),
        ("23/3/2", "B3/S23"),
        ("wireworld", "WireWorld"),
        ("JvN-29", "JvN29"),
        ("jvn-32", "Nobili32"),
        ("modJvN-32", "Hutton32"),
    ];
    for (text, canonical) in spellings {
        assert_eq!(text.parse::<Rule>().unwrap().to_string(), canonical);
    }
    let refusals = [
        ("B02/S/C3", "B0"),
        ("345/2/257", "256"),
        ("345/2/1", "256"),
        ("Langtons-Loops", "rule table"),
        ("W256", "0 to 255"),
        ("B5/S1V", "at most 4"),
        ("B9/S", "at most 8"),
        ("B2a/S1V", "no letters"),
        ("B2-/S", "letters must follow"),
        ("B1k/S", "it has ce"),
        ("B3/S23/x", "unknown"),
        ("B3/S2+3", "unknown"),
        ("Bx/S23", "unknown"),
        ("23", "unknown"),
        ("MAPAAAA", "not 4"),
        ("", "unknown"),
        ("B3/B3", "unknown"),
    ];
    for (text, reason) in refusals {
        assert!(text.parse::<Rule>().unwrap_err().to_string().contains(reason), "{text}");
    }
}

#[test]
fn a_rule_string_has_at_most_1000_characters() {
    assert_eq!([999, 1000].map(|digits| format!("B{}", "3".repeat(digits)).parse::<Rule>().is_ok()), [true, false]);
}

/// The rule's answer for nine cells in reading order, as the digits of a binary number.
fn next_state(rule: &Rule, digits: usize) -> bool {
    rule.next_state([8, 5, 2].map(|first| [0, 1, 2].map(|x| digits >> (first - x) & 1 != 0)))
}

#[test]
fn a_map_rule_lists_its_answers_in_reading_order() {
    // Each has one bit set, which is bit 17: the second bit of the third byte.
    let moore = format!("MAPAABA{}", "A".repeat(82));
    let hexagonal = format!("MAPAABA{}==/2", "A".repeat(18));
    let cases = [
        (&*moore, 0b000_010_001, 0b111_111_111),
        (&*hexagonal, 0b000_100_001, 0b110_111_011),
        ("MAPAABAAA", 0b010_000_010, 0b010_111_010),
    ];
    for (text, living, neighbourhood) in cases {
        let rule: Rule = text.parse().unwrap();
        for digits in 0..512 {
            assert_eq!(next_state(&rule, digits), digits & neighbourhood == living, "{text}: {digits:09b}");
        }
    }
    assert_eq!(format!("{:?}", moore.parse::<Rule>().unwrap()), format!("Rule({moore})"));
}

#[test]
fn a_wolfram_rule_reads_the_row_above_and_keeps_live_cells() {
    let rule: Rule = "W110".parse().unwrap();
    let births = (0..8).map(|above| next_state(&rule, above << 6 | 0b000_101_111));
    assert!(births.eq([false, true, true, true, false, true, true, false]));
    assert!(next_state(&rule, 0b111_010_000));
}
