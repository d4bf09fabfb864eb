//! Searches whose answer is known to exist, since they are made from it.

use super::{METHODS, run};
use crate::common::{builtin, by_definition, random_cells, random_rule};
use fastrand::Rng;
use life::Pattern;
use life::search::{Outcome, PartialPattern, Search, Wanted};

#[test]
fn an_object_is_found_again_when_a_part_of_it_is_blanked() {
    let objects = [
        ("eater.rle", 1, None),
        ("pulsar.rle", 3, None),
        ("glider.cells", 4, Some("c/4d")),
        ("lwss.rle", 4, Some("2c/4")),
        ("copperhead.rle", 10, Some("c/10")),
    ];
    for (seed, (file, period, speed)) in (0..).zip(objects) {
        let (rng, object) = (&mut Rng::with_seed(seed), builtin(file).shifted(-40, 7).unwrap());
        let cells = object.cells().unwrap();
        let (x, y) = cells[rng.usize(..cells.len())];
        let hole = Pattern::from_cells((0..9).map(|at| (x + at % 3 - 1, y + at / 3 - 1))).unwrap();
        let drawing = PartialPattern::new(&object).unwrap().with_unknown(&hole).unwrap();
        let search =
            Search::completion(&drawing).with_motion(Some(period), speed.map(|it| it.parse().unwrap())).unwrap();
        for search in METHODS.iter().map(|&method| search.clone().with_method(method)) {
            let found = run(&search.clone().wanting(Wanted::All));
            assert!(found.solutions().iter().any(|solution| solution.pattern.same_cells(&object)), "{file}");
            assert_eq!(run(&search).outcome(), Outcome::Found, "{file}");
        }
    }
}

#[test]
fn the_last_generation_of_a_run_has_a_parent() {
    let side = if cfg!(feature = "sat") { 9 } else { 4 };
    for seed in 0..30 {
        let rng = &mut Rng::with_seed(seed);
        let (start, generations) = (random_cells(rng, [-3, 100], [side; 2]).with_rule(random_rule(rng)), rng.u32(1..3));
        let end = by_definition(&start, generations);
        let (Some(before), Some(after)) = (start.bounding_box(), end.bounding_box()) else { continue };
        let overhangs = [
            after.x_min() - before.x_min(),
            after.y_min() - before.y_min(),
            before.x_max() - after.x_max(),
            before.y_max() - after.y_max(),
        ];
        let margin = overhangs.into_iter().max().unwrap().try_into().unwrap_or(0);
        let found = run(&Search::parent(&end, generations).unwrap().with_margin(margin));
        assert_eq!(found.outcome(), Outcome::Found, "seed {seed}");
        assert!(by_definition(&found.solutions()[0].pattern, generations).same_cells(&end), "seed {seed}");
    }
}

#[test]
fn a_parent_that_only_lacks_room_is_not_proved_absent() {
    let found = run(&Search::parent(&"o!".parse().unwrap(), 1).unwrap().with_margin(0));
    assert_eq!((found.outcome(), found.is_proved()), (Outcome::None, false));
}

#[test]
fn unknown_cells_are_the_same_in_every_kind_of_drawing() {
    let drawings = [
        "OO\nO?",
        "2o$o?!",
        "\u{feff}!Why?\r\nOO\r\nO?\r\n",
        "#C Why?\nx = 2, y = 2\n2o$o?!",
        "x = 3, y = 2, rule = LifeHistory\n2A$ABD!",
    ];
    for text in drawings {
        let found = run(&Search::completion(&PartialPattern::read(text.as_bytes(), &Default::default()).unwrap()));
        assert_eq!(found.solutions()[0].pattern.cells().unwrap(), [(0, 0), (1, 0), (0, 1), (1, 1)], "{text}");
    }
}
