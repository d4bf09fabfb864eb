//! Searches that cannot be run, each of which is refused at once with its cause.

use super::ship;
use life::search::{PartialPattern, Search, Speed, Wanted};
use life::{Limits, Pattern, Settings};
use std::time::Duration;

#[test]
fn a_refusal_names_its_cause() {
    let under = |search: Search, rule: &str| search.with_rule(rule.parse().unwrap());
    let symmetric = |search: Search, name: &str| search.with_symmetry(name.parse().unwrap());
    let block: Pattern = "2o$2o!".parse().unwrap();
    let cases = [
        (ship("2c/3"), "speed limit of B3/S23"),
        (ship("c/3d"), "speed limit of B3/S23"),
        (ship("(2,1)c/5"), "speed limit of B3/S23"),
        (under(ship("3c/2"), "B2/S"), "speed limit of B2/S"),
        (symmetric(ship("c/4d"), "even"), "cannot have even symmetry"),
        (symmetric(ship("c/4"), "C2_4"), "cannot have C2_4 symmetry"),
        (symmetric(under(Search::oscillator(2), "B2/S34H"), "odd"), "lacks odd symmetry"),
        (ship("c/3").with_glide(), "a glide needs"),
        (ship("c/3").with_width(13), "up to 12 wide"),
        (symmetric(ship("c/3"), "gutter").with_width(27), "up to 25 wide"),
        (ship("c/4d").with_width(5), "an orthogonal speed"),
        (under(ship("c/2"), "B2/S/3").with_width(5), "Generations"),
        (under(ship("c/2"), "WireWorld"), "a rule table"),
        (under(ship("c/2"), "Bosco"), "wider neighbourhood"),
        (under(Search::oscillator(3), "B013/S2"), "every period is even"),
        (ship("c/3").with_width(12).wanting(Wanted::All), "give a size"),
        (Search::oscillator(2).wanting(Wanted::Count), "give a size"),
        (Search::oscillator(1), "still life"),
        (Search::oscillator(1001), "1,000 generations"),
        (Search::oscillator(2).with_size(u32::MAX, u32::MAX), "2^22 cells"),
        (Search::still_life().with_cells(65), "64 cells"),
        (Search::parent(&block, 1).unwrap().with_margin(u32::MAX), "2^22 cells"),
        (Search::parent(&Pattern::default(), 1).unwrap(), "empty"),
        (Search::completion(&PartialPattern::new(&block).unwrap()), "no unknown cells"),
    ];
    for (search, cause) in cases {
        let outcome = search.run(&Settings::default(), &Limits::default().with_timeout(Duration::from_secs(5)));
        assert!(outcome.as_ref().is_err_and(|error| error.to_string().contains(cause)), "{search:?}: {outcome:?}");
    }
}

#[test]
fn speeds_are_read_as_people_write_them() {
    let spelt = |text: &str| text.parse::<Speed>().ok().map(|speed| speed.to_string());
    for text in ["c/4d", "C/4 Diagonal", "(1,1)c/4", "1c/4d"] {
        assert_eq!(spelt(text).as_deref(), Some("c/4 diagonal"));
    }
    assert_eq!(
        ["(1, 2)c/6", "2c/4o", "c"].map(|text| spelt(text).unwrap()),
        ["(2,1)c/6", "2c/4 orthogonal", "c/1 orthogonal"]
    );
    assert_eq!(["", "c/", "c/0", "0c/3", "c3", "c/4x", "(1,1)c/4d", "c/-3"].map(spelt), [const { None }; 8]);
}
