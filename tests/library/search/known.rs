//! Published answers, and those of other programs.

use super::{METHODS, run, ship};
use crate::common::{by_definition, data_file, read_file};
use life::search::{Outcome, Search, Wanted};
use life::{Limits, Settings};

fn outcome(search: &Search) -> Outcome {
    search.run(&Settings::default(), &Limits::default()).unwrap().outcome()
}

/// OEIS A019473 and A056613, from 4 cells on.
const STRICT: [u64; 19] =
    [2, 1, 5, 4, 9, 10, 25, 46, 121, 240, 619, 1353, 3286, 7773, 19044, 45759, 112243, 273188, 672172];
const PSEUDO: [u64; 19] = [0, 0, 0, 0, 1, 1, 7, 16, 55, 110, 279, 620, 1645, 4067, 10843, 27250, 70637, 179011, 462086];

fn check_still_lifes(all_cells: std::ops::RangeInclusive<u32>) {
    for cells in all_cells {
        let count = |search: Search| {
            search
                .with_cells(cells)
                .wanting(Wanted::Count)
                .run(&Settings::default(), &Limits::default())
                .unwrap()
                .count()
        };
        let index = cells as usize - 4;
        assert_eq!(
            [Search::still_life(), Search::pseudo_still_life()].map(count),
            [STRICT[index], PSEUDO[index]],
            "{cells} cells"
        );
    }
}

#[test]
fn still_lifes_are_as_many_as_published() {
    check_still_lifes(4..=15);
}

#[test]
#[ignore = "takes half a minute"]
fn larger_still_lifes_are_as_many_as_published() {
    check_still_lifes(16..=20);
}

#[test]
#[ignore = "takes some seconds"]
fn oscillators_of_period_2_are_as_many_as_published() {
    let search = Search::oscillator(2).with_size(9, 9).with_max_population(12).wanting(Wanted::All);
    let found = search.run(&Settings::default(), &Limits::default()).unwrap();
    let count = |cells: u32| found.solutions().iter().filter(|solution| solution.population == cells).count();
    // OEIS A056614.
    assert_eq!((1..=12).map(count).collect::<Vec<_>>(), [0, 0, 1, 0, 0, 3, 0, 1, 1, 1, 1, 6]);
}

/// The widest search in which qfind and gfind find no ship, and the narrowest in which they find one, or 0.
fn check_widths(table: &[(&str, &str, u32, u32)]) {
    for &(speed, symmetry, without, with) in table {
        let search = |width| ship(speed).with_symmetry(symmetry.parse().unwrap()).with_width(width);
        assert_eq!(outcome(&search(without)), Outcome::None, "{speed} {symmetry}");
        assert!(with == 0 || outcome(&search(with)) == Outcome::Found, "{speed} {symmetry}");
    }
}

#[test]
fn the_narrowest_ships_are_those_of_qfind() {
    check_widths(&[
        ("c/3", "odd", 13, 15),
        ("c/3", "even", 10, 12),
        ("c/3", "gutter", 15, 17),
        ("2c/4", "asymmetric", 4, 5),
        ("c/4", "odd", 11, 13),
        ("c/4", "even", 14, 16),
        ("c/4", "gutter", 15, 17),
        ("2c/5", "odd", 13, 15),
        ("2c/5", "gutter", 13, 15),
    ]);
}

#[test]
#[ignore = "takes a quarter of a minute"]
fn the_narrowest_ships_of_longer_searches_are_those_of_qfind() {
    check_widths(&[
        ("c/3", "asymmetric", 11, 12),
        ("c/4", "asymmetric", 9, 0),
        ("c/5", "asymmetric", 8, 0),
        ("c/5", "odd", 15, 0),
        ("c/5", "even", 16, 0),
        ("c/5", "gutter", 17, 0),
        ("2c/5", "asymmetric", 9, 0),
        ("2c/5", "even", 16, 18),
        ("c/10", "even", 8, 10),
    ]);
}

#[test]
fn boxes_hold_what_they_do_for_rlifesrc() {
    let mirrored = Search::oscillator(5).with_symmetry("even".parse().unwrap());
    for found in [
        ship("c/4d").with_size(4, 4),
        Search::oscillator(3).with_size(7, 7),
        Search::oscillator(4).with_size(7, 6),
        mirrored.with_size(8, 7),
    ] {
        assert_eq!(outcome(&found), Outcome::Found, "{found:?}");
    }
    for none in [ship("c/4").with_size(9, 9), ship("2c/5").with_size(9, 9), Search::oscillator(3).with_size(7, 6)] {
        assert_eq!(outcome(&none), Outcome::None, "{none:?}");
    }
}

#[test]
#[ignore = "takes a quarter of a minute"]
fn larger_boxes_hold_what_they_do_for_rlifesrc() {
    let searches = [ship("c/3").with_size(12, 12), Search::oscillator(5).with_size(7, 6), ship("c/3").with_size(16, 5)];
    assert_eq!(searches.each_ref().map(outcome), [Outcome::None, Outcome::None, Outcome::Found]);
}

#[test]
fn a_search_without_bounds_widens_until_it_finds_one() {
    let name = |search: Search| run(&search).solutions()[0].name;
    assert_eq!([ship("c/4d"), Search::oscillator(2), ship("2c/4")].map(name), ["glider", "blinker", "LWSS"].map(Some));
    assert_eq!(run(&Search::still_life().wanting(Wanted::Smallest)).solutions()[0].population, 4);
}

#[test]
#[ignore = "needs the public data"]
fn gardens_of_eden_are_proved_to_have_no_parent() {
    let ask = |file: &str, generations| {
        let found = run(&Search::parent(
            read_file(&data_file(&format!("data/orphans/{file}.rle"))).unwrap().pattern(),
            generations,
        )
        .unwrap()
        .with_margin(6));
        (found.outcome(), found.is_proved())
    };
    for (file, generations) in [("orphan-10x10", 1), ("orphan-11x11", 1), ("orphan-33x9", 1), ("no-grandparent", 2)] {
        assert_eq!(ask(file, generations), (Outcome::None, true), "{file}");
    }
    assert!(!ask("no-grandparent", 1).1);
}

#[test]
fn a_ship_whose_halves_differ_only_by_a_trailing_spark_has_the_full_period() {
    let rule = "MAPIgAIAEAAAAAAAIAAAAAAABggAAAAAAAAAAAAAACAAAAAAAAEAAAAAAAAAAAAAAAAAAAAAAAAgAAAAAAAAAAAAA";
    let known: life::Pattern = format!("x = 0, y = 0, rule = {rule}\no$b2o$obo!").parse().unwrap();
    assert!(by_definition(&known, 4u8).key().unwrap() == known.key().unwrap());
    assert!(by_definition(&known, 2u8).key().unwrap() != known.key().unwrap());
    for &method in METHODS {
        let search = ship("4c/4").with_rule(known.rule().clone()).with_size(3, 6).with_method(method);
        assert_eq!(outcome(&search), Outcome::Found, "{method:?}");
    }
}

#[test]
fn a_rule_without_survival_has_no_still_life_of_any_size() {
    assert_eq!(run(&Search::still_life().with_rule("B3/S".parse().unwrap())).outcome(), Outcome::None);
}

#[test]
fn ships_in_a_line_count_on_a_background_that_flashes() {
    let search =
        ship("c/2").with_rule("B013456/S23".parse().unwrap()).with_size(6, 10).with_symmetry("even".parse().unwrap());
    let counts: Vec<u64> =
        METHODS.iter().map(|&it| run(&search.clone().with_method(it).wanting(Wanted::Count)).count()).collect();
    assert!(counts.iter().all(|&count| count == counts[0] && count > 0), "{counts:?}");
}
