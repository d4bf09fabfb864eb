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
