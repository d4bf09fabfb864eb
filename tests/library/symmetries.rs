//! Every tool turns patterns by the rule's own symmetries, and by no others.

use crate::common::states::{rule_of, table as random_table};
use crate::common::*;
use fastrand::Rng;
use life::analysis::{Placing, Search, UpTo, census, diff, objects};
use life::format::{Document, ReadOptions};
use life::{Backend, Limits, Orientation, Pattern, Rule};

const TRIANGLES: &str = "R1,C2,S3-5,B4,NL";

fn under(rule: &str, cells: &str) -> Pattern {
    cells.parse::<Pattern>().unwrap().with_rule(rule.parse().unwrap())
}

fn placed(pattern: &Pattern, placing: &str) -> life::Result<Pattern> {
    placing.parse::<Placing>().unwrap().apply(pattern, &on(Backend::Auto), &Limits::default())
}

fn is_same(first: &Pattern, second: &Pattern, up_to: UpTo) -> bool {
    diff(first, second, up_to, &on(Backend::Auto), &Limits::default()).unwrap().same
}

/// The definition of a symmetry, tried on random cells: turning and stepping can be done in either order.
fn commutes(rule: &Rule, turn: Orientation, rng: &mut Rng) -> bool {
    let cells = (0..1500).map(|_| (rng.i64(0..40), rng.i64(0..40), rng.u32(..rule.states()) as u8));
    let soup = Pattern::from_states(rule.clone(), cells).unwrap();
    let step = |pattern: &Pattern| run(pattern, &on(Backend::Tiles), 1u8);
    is_same(&step(&soup.oriented(turn).unwrap()), &step(&soup).oriented(turn).unwrap(), UpTo::Shift)
}

#[test]
fn a_rule_lists_the_turns_that_commute_with_a_step() {
    let counts =
        [("B3/S23", 8), ("B2/S34H", 12), ("12/2o/5H", 12), ("W30", 1), ("W90", 2), ("WireWorld", 8), ("JvN29", 1)];
    for (rule, count) in counts {
        assert_eq!(rule.parse::<Rule>().unwrap().symmetries().len(), count, "{rule}");
    }
    // Each of the four lines is an image of the first, and the header does not say so.
    let head = "@RULE Cross\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n";
    let symmetries = |lines: &str| rule_of(&format!("{head}{lines}")).unwrap().symmetries().len();
    assert_eq!(["010002\n001002\n000102\n000012", "012002\n001202\n000122\n020012"].map(symmetries), [8, 4]);
    for seed in 0..40 {
        let rng = &mut Rng::with_seed(seed);
        let rule = if seed % 2 == 0 { Ok(random_rule(rng)) } else { rule_of(&random_table(rng)) }.unwrap();
        assert!(rule.symmetries().into_iter().all(|turn| commutes(&rule, turn, rng)), "seed {seed}");
    }
}

#[test]
fn find_counts_what_a_census_does_on_hexagons() {
    let (settings, limits) = (&on(Backend::Auto), &Limits::default());
    let soup = Document::random(200, 200, 0.5, 1, &ReadOptions::default()).unwrap();
    let soup = soup.pattern().clone().with_rule("B2/S34H".parse().unwrap());
    let ash = soup.advanced(3000u32).unwrap();
    let counted = census(&ash, settings, limits).unwrap().objects;
    let dominoes = counted.iter().find(|object| object.apgcode == "xp2_3").unwrap().count;
    let found = Search::new(&"xp2_3".parse().unwrap()).run(&ash, settings, limits).unwrap();
    assert!(dominoes > 20 && found.count == dominoes.into(), "{dominoes} and {}", found.count);
    for object in objects(&ash, 0u8, None, settings, limits).unwrap().objects {
        let made = placed(&under("B2/S34H", &object.apgcode), &object.placing().unwrap().to_string()).unwrap();
        assert!(made.difference(&ash).unwrap().is_empty(), "{object:?}");
    }
}

#[test]
fn diff_tells_apart_what_only_the_square_would_call_the_same() {
    let object = under("B2/S34H", "xp4_29");
    assert!(!is_same(&object, &placed(&object, "rot90").unwrap(), UpTo::Symmetry));
    assert!(is_same(&object, &placed(&object, "swap120,7,7").unwrap(), UpTo::Symmetry));
    assert_eq!(placed(&object, "rot60,rot120,rot180,0,0").unwrap(), placed(&object, "0,0").unwrap());
    assert!(placed(&builtin("glider.cells"), "rot60").unwrap_err().to_string().contains("hexagons"));
}

#[test]
fn a_triangle_keeps_its_kind() {
    let soup = random_cells(&mut Rng::with_seed(2), [0, 0], [10, 8]).with_rule(TRIANGLES.parse().unwrap());
    let population = |pattern: &Pattern| by_definition(pattern, 5u8).population();
    for turn in ["same", "flipx", "flipy", "rot180"] {
        let [first, second] = [4, 5].map(|x| placed(&soup, &format!("{turn},{x},0")));
        assert!(first.is_ok() != second.is_ok(), "{turn}");
        assert_eq!(population(&first.or(second).unwrap()), population(&soup), "{turn}");
    }
    assert!(soup.shifted(1, 0).is_err() && soup.oriented(Orientation::ROT_90).is_err());
    let three_triangles = under(TRIANGLES, "o5bo6bo!");
    let search = Search::new(&under(TRIANGLES, "o!")).exact();
    assert_eq!(search.run(&three_triangles, &on(Backend::Auto), &Limits::default()).unwrap().count, 2u8.into());
}
